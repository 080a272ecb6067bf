import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { execute } from "../support/cli.ts";
import { projectOf, RELEASES } from "./support.ts";

/** What later releases owe: every number, flag and name. They may add fields, reword sentences and say who they are. */
function owed(value, key = "") {
  if (Array.isArray(value)) return value.map((each) => owed(each, key));
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, owed(each, key)]));
  }
  if (typeof value === "string" && (key === "derny" || value.split(" ").length > 4)) return expect.any(String);
  return value;
}

/** Later releases may add boards after the pinned ones, and bring more baselines to those. */
function withoutNewBoards(printed, pinned) {
  if (!pinned.boards) return printed;
  const entries = printed.entries.filter(({ id, origin }) => origin || pinned.entries.some((old) => old.id === id));
  return { ...printed, boards: printed.boards.slice(0, pinned.boards.length), entries };
}

describe.each(RELEASES)("programs written for $version", (release) => {
  const names = release.json("names.json");
  const source = (name) => readFileSync(release.fixture("programs", name), "utf8");

  test("use every export, command, flag and Python name of that release", () => {
    const unused = (text, prefix, list) => list.filter((name) => !new RegExp(`\\b${prefix}\\.${name}\\b`).test(text));
    for (const [module, { values, types }] of Object.entries(names.modules)) {
      const prefix = module.split("/").at(-1);
      expect(unused(source("library.mjs"), prefix, values)).toEqual([]);
      expect(unused(source("types.mts"), prefix, types)).toEqual([]);
    }
    expect(unused(source("program.py"), "derny", names.python)).toEqual([]);
    const lines = Object.values(release.json("programs/commands.json")).flat();
    for (const [command, flags] of Object.entries(names.commands)) {
      const words = lines.filter((line) => line.split(" ")[0] === command).flatMap((line) => line.split(" "));
      expect([...words, "--json", "--help", "--version"]).toEqual(expect.arrayContaining([command, ...flags]));
    }
  });

  test.concurrent("get the same values from the library", async ({ expect }) => {
    const { stdout, stderr } = await execute(process.execPath, ["library.mjs"], { cwd: projectOf(release).path() });
    expect(stdout, stderr).not.toBe("");
    expect(JSON.parse(stdout)).toMatchObject(owed(release.json("printed/library.json")));
  });

  test.concurrent("compile against the built types", async ({ expect }) => {
    const compiled = await execute(resolve("node_modules/.bin/tsc"), ["-p", projectOf(release).path()]);
    expect(compiled).toMatchObject({ status: 0, stdout: "" });
  });

  test.concurrent("get help and the version", async ({ expect }) => {
    const { derny } = projectOf(release);
    expect((await derny("--version")).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
    const { stdout } = await derny("--help");
    for (const command of Object.keys(names.commands)) expect(stdout).toContain(`derny ${command}`);
  });

  test.concurrent.for(release.json("printed/commands.json"))("derny $line", async (pinned, { expect }) => {
    const { json, path } = projectOf(release);
    // What --realistic chooses may improve, and --defaults brings back a release's own choices.
    const defaults = pinned.line.includes("--realistic") ? ["--defaults", release.version] : [];
    const printed = JSON.stringify(await json(...pinned.line.split(" "), ...defaults)).replaceAll(`${path()}/`, "");
    expect(withoutNewBoards(JSON.parse(printed), pinned.printed)).toMatchObject(owed(pinned.printed));
    expect(pinned.writes.filter((name) => !existsSync(path(name)))).toEqual([]);
  });

  const realistic = release.json("printed/commands.json").filter(({ line }) => line.includes("--realistic"));
  test.concurrent.for(realistic)("keep each field and given value of $line", async ({ line, printed }, { expect }) => {
    const now = await projectOf(release).json(...line.split(" "));
    expect(Object.keys(now)).toEqual(expect.arrayContaining(Object.keys(printed)));
    expect(now).toMatchObject({ finished: true, rider: printed.rider });
  });
});

describe.concurrent.each(RELEASES)("files stored by $version", (release) => {
  test.for([
    ["rider", "road.csv --rider files/rider.json --plan climb-recover"],
    ["challenge", "--plan files/challenge.json"],
  ])("a %s file gives the same ride", async ([name, line], { expect }) => {
    const ridden = await projectOf(release).json("ride", ...line.split(" "));
    expect(ridden).toMatchObject(owed(release.json("files/rides.json")[name]));
  });

  test("boards make a site with every entry", async ({ expect }) => {
    const { json, path } = projectOf(release);
    expect(await json("site", "ranked", "--boards", "files/leaderboard.json")).toMatchObject({ warnings: [] });
    const page = readFileSync(path("site/index.html"), "utf8");
    expect(page).toContain(`reused from a file of derny ${release.version}`);
    for (const { id } of release.json("files/leaderboard.json").entries) expect(page).toContain(id);
  });
});
