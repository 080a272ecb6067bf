import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { furnish } from "./project.mjs";

/** Keeps what the programs print on the release, the files that each command writes, and the Python package. */
export function pinPrograms({ release, derny, project, out, writeJson }) {
  let folders = 0;
  function freshFolder() {
    const cwd = join(project, `user-${folders++}`);
    furnish(cwd, out, release);
    return cwd;
  }
  function print(file, args, env) {
    return JSON.parse(execFileSync(file, args, { cwd: freshFolder(), env: { ...process.env, ...env } }));
  }
  writeJson("printed/library.json", print(process.execPath, ["library.mjs"]));

  const filter = (path) => !path.includes("__pycache__");
  cpSync(join(release, "python/derny"), join(out, "python/derny"), { recursive: true, filter });
  const env = { PYTHONPATH: join(out, "python"), DERNY_COMMAND: join(release, "dist/scripts/derny.js") };
  writeJson("printed/python.json", print(process.env.DERNY_PYTHON ?? "python3", ["-B", "program.py"], env));

  const commands = JSON.parse(readFileSync(join(out, "programs/commands.json"), "utf8")).alone.map((line) => {
    const cwd = freshFolder();
    const before = readdirSync(cwd);
    const printed = JSON.parse(derny([...line.split(" "), "--json"], { cwd }).stdout.replaceAll(`${cwd}/`, ""));
    const writes = readdirSync(cwd, { withFileTypes: true })
      .filter(({ name }) => !before.includes(name))
      .flatMap((made) =>
        made.isFile() ? made.name : readdirSync(join(cwd, made.name)).map((name) => `${made.name}/${name}`),
      );
    return { line, printed, writes };
  });
  writeJson("printed/commands.json", commands);
}
