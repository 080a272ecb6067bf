import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execute, scratchFolder } from "../support/cli.ts";

/** The build under test. DERNY_PACKAGE names another, to show that a release passes its own pin. */
export const PACKAGE = resolve(process.env.DERNY_PACKAGE ?? ".");

/** Each folder of tests/fixtures that is named for a version. */
export const RELEASES = readdirSync("tests/fixtures")
  .filter((name) => /^\d+\.\d+\.\d+$/.test(name))
  .map((version) => {
    const fixture = (...names) => resolve("tests/fixtures", version, ...names);
    return { version, fixture, json: (...names) => readJson(fixture(...names)) };
  });

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

const scratch = scratchFolder();
let projects = 0;

/** A user's folder, with the files that the release was given. Commands run inside it. */
export function projectOf({ fixture }) {
  const cwd = scratch(`project-${projects++}`);
  cpSync(fixture("inputs"), cwd, { recursive: true });
  const derny = (...args) => execute(process.execPath, [join(PACKAGE, "dist/scripts/derny.js"), ...args], { cwd });
  return {
    path: (...names) => join(cwd, ...names),
    copy: (from, to) => cpSync(fixture(from), join(cwd, to), { recursive: true }),
    derny,
    async json(...args) {
      const { status, stdout, stderr } = await derny(...args, "--json");
      if (status !== 0) throw new Error(`derny ${args.join(" ")} exits ${status}: ${stdout}${stderr}`);
      return JSON.parse(stdout);
    },
  };
}
