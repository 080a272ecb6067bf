import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const docs = readdirSync("docs")
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const proseOf = (page) => readFileSync(page, "utf8").replace(/^```[\s\S]*?^```$/gm, "");

/** A page's links to this repository's files. A link to the page itself has only an anchor. */
function linksIn(page) {
  const targets = [...proseOf(page).matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => target);
  return targets
    .filter((target) => !/^https?:/.test(target))
    .map((target) => {
      const [path, anchor] = target.split("#");
      return { target, file: path ? posix.join(posix.dirname(page), path) : page, anchor };
    });
}

/** GitHub makes an anchor of a heading in lower case, without punctuation, and with a hyphen for each space. */
const anchorsIn = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(["README.md", "CHANGELOG.md", ...docs])("the links in %s lead somewhere", (page) => {
  const dead = linksIn(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor !== undefined && !anchorsIn(file).includes(anchor)),
  );
  expect(dead.map(({ target }) => target)).toEqual([]);
});

test("the README links to every page", () => {
  const linked = linksIn("README.md").map(({ file }) => file);
  expect(docs.filter((page) => !linked.includes(page))).toEqual([]);
});

test("the page of commands lists those that derny has", () => {
  const built = JSON.parse(readFileSync("dist/scripts/cli/commands.json", "utf8"));
  const listed = [...proseOf("docs/commands.md").matchAll(/\[`(\w+)`\]/g)].map(([, name]) => name);
  expect(listed.sort()).toEqual(built.map(({ usage }) => usage.split(" ")[0]).sort());
});

test("what the pages take from the schemas and from results/ is up to date", () => {
  const { status, stderr } = spawnSync(process.execPath, ["dist/scripts/docs.js", "--check"], { encoding: "utf8" });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});
