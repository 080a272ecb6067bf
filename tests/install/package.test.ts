import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { execute, scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
const points = Array.from(
  { length: 40 },
  (_, i) => `<trkpt lat="${45 + i / 2000}" lon="6"><ele>${100 + 2 * i}</ele></trkpt>`,
);

async function tarball() {
  const { stdout } = await execute("npm", ["pack", "--silent", "--pack-destination", path()]);
  return path(stdout.trim().split("\n").at(-1));
}

test.each([
  ["tarball", tarball],
  ["git", () => `git+file://${resolve(".")}`],
])("installed from a %s elsewhere, derny paces a GPX file", { timeout: 600_000 }, async (name, source) => {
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
});
