import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { execute, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const points = Array.from(
  { length: 40 },
  (_, i) => `<trkpt lat="${45 + i / 2000}" lon="6"><ele>${100 + 2 * i}</ele></trkpt>`,
);

/** Uses derny/env and derny/cma-es itself, and derny/agent through a plug-in. */
const PROGRAM = `import { run } from "derny";
import "./portable-program.mjs";
const { result } = await run({
  name: "pole",
  plugins: ["reinforce.mjs"],
  environment: { id: "CartPole-v1" },
  agent: { type: "reinforce" },
  budget: { steps: 40000 },
});
console.log(JSON.stringify([JSON.parse(globalThis.outcome).search.best[0], result.trials[0].test.score]));`;

async function tarball() {
  const { stdout } = await execute("npm", ["pack", "--silent", "--pack-destination", path()]);
  return path(stdout.trim().split("\n").at(-1));
}

test.each([
  ["tarball", tarball],
  ["git", () => `git+file://${resolve(".")}`],
])(
  "installed from a %s elsewhere, derny paces a GPX file and serves its entry points",
  { timeout: 600_000 },
  async (name, source) => {
    const cwd = path(name);
    mkdirSync(cwd);
    writeFileSync(join(cwd, "package.json"), "{}");
    writeFileSync(join(cwd, "some.gpx"), `<gpx><trk><trkseg>${points.join("")}</trkseg></trk></gpx>`);
    const install = await execute("npm", ["install", await source()], { cwd });
    expect(install.status, install.stderr).toBe(0);
    const { stdout, stderr } = await execute(join(cwd, "node_modules/.bin/derny"), ["pace", "some.gpx", "--json"], {
      cwd,
    });
    expect(stdout, stderr).not.toBe("");
    const { time, baselines } = JSON.parse(stdout);
    expect(time).toBeLessThan(baselines.bestConstant);

    for (const file of ["portable-program.mjs", "reinforce.mjs"])
      copyFileSync(`tests/fixtures/${file}`, join(cwd, file));
    writeFileSync(join(cwd, "program.mjs"), PROGRAM);
    const program = await execute(process.execPath, ["program.mjs"], { cwd });
    expect(program.status, program.stderr).toBe(0);
    const [firstCoordinate, score] = JSON.parse(program.stdout);
    expect(firstCoordinate).toBeCloseTo(1, 4);
    expect(score).toBeGreaterThan(475);
  },
);
