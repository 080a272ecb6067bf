import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { expect, test } from "vitest";

const ROOT = new URL("../", import.meta.url);
const PORTABLE_LAYERS = ["env", "agents", "planning"];
/** Imports run only from later in this list to earlier. */
const ORDER = [
  ...PORTABLE_LAYERS,
  ...["store", "host", "games", "run", "boards", "compare", "bridge"].map((part) => `experiments/${part}`),
  "web",
  "library",
  "index.ts",
  "scripts",
];
const placeOf = (path: string): number => ORDER.findIndex((part) => `${path}/`.startsWith(`${part}/`));
/** Pages draw what they are given. Besides types, they take from `experiments` only the sandbox, and these formats of stored data. */
const FOR_PAGES = /^experiments\/(store\/(records|spec|migrate|leaderboard)|host\/sandbox\/index)\.ts$/;

const SOURCES = new Map(
  ["env", "agents", "planning", "experiments", "web", "library", "scripts"]
    .flatMap((folder) => readdirSync(new URL(folder, ROOT), { recursive: true }).map((name) => `${folder}/${name}`))
    .concat("index.ts")
    .filter((path) => path.endsWith(".ts"))
    .map((path) => [path.replaceAll("\\", "/"), readFileSync(new URL(path, ROOT), "utf8")]),
);

/** What ECMAScript specifies to the bit. Any other use of `Math`, aliases included, is refused. */
const EXACT_MATH = "sqrt|abs|min|max|floor|ceil|round|trunc|sign|fround|imul|clz32|[A-Z][A-Z0-9_]*";
const UNPORTABLE = new RegExp(
  [
    String.raw`\*\*`,
    String.raw`\bMath\b(?!\.(?:${EXACT_MATH})\b)(?:\.\w+)?`,
    String.raw`(?<![.\w])(?:Date|Buffer|Worker|Intl|setTimeout|setInterval)\b`,
    String.raw`\b(?:performance|process|crypto)(?=\.\w)`,
  ].join("|"),
  "g",
);
/** Course readers convert a file's own timestamps, which reads no clock. */
const TIMESTAMP_CONVERSION = /\bDate\.parse\b|\bnew Date\((?!\))|: Date\b(?![.(])/g;
const QUOTED = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const TEXT_OR_COMMENT = new RegExp(String.raw`(${QUOTED.source}|\x60(?:\\[^]|[^\x60\\])*\x60)|//.*|/\*[^]*?\*/`, "g");
const IMPORT = /\b(?:import|export)\s+(type\s)?[\w\s{},*$]*?\bfrom\s*"([^"]+)"|\bimport\s*\(?\s*"([^"]+)"/g;

const withoutComments = (source: string): string => source.replace(TEXT_OR_COMMENT, (_, text) => text ?? " ");

const importsOf = (path: string, source: string) =>
  [...withoutComments(source).matchAll(IMPORT)].map(([, typeOnly, from, bare]) => {
    const specifier = from ?? bare;
    const isOwn = specifier.startsWith(".") && !specifier.endsWith(".json");
    return { typeOnly, specifier, target: isOwn ? posix.join(posix.dirname(path), specifier) : undefined };
  });

function faultsIn(path: string, source: string): string[] {
  const isPortable = PORTABLE_LAYERS.includes(path.split("/")[0]);
  // Templates stay in: they hold expressions, and the source of exported policies.
  let checked = withoutComments(source).replace(QUOTED, '""');
  if (path.startsWith("env/course/")) checked = checked.replace(TIMESTAMP_CONVERSION, " ");
  const refused = importsOf(path, source).filter(({ typeOnly, specifier, target }) => {
    if (!target) return isPortable && (isBuiltin(specifier) || specifier === "derny");
    if (path.startsWith("web/") && target.startsWith("experiments/")) return !typeOnly && !FOR_PAGES.test(target);
    return placeOf(target) < 0 || placeOf(target) > placeOf(path);
  });
  return [...((isPortable && checked.match(UNPORTABLE)) || []), ...refused.map(({ specifier }) => specifier)];
}

/** The first circle of files that import each other, if only for types. */
function cycleIn(sources: Map<string, string>): string[] | undefined {
  const cleared = new Set<string>();
  function follow(path: string, trail: string[]): string[] | undefined {
    if (trail.includes(path)) return [...trail.slice(trail.indexOf(path)), path];
    if (cleared.has(path)) return undefined;
    for (const { target } of importsOf(path, sources.get(path) ?? "")) {
      const cycle = target && follow(target, [...trail, path]);
      if (cycle) return cycle;
    }
    cleared.add(path);
  }
  return [...sources.keys()].map((path) => follow(path, [])).find(Boolean);
}

test("env, agents and planning are portable, and imports run one way", () => {
  expect([...SOURCES.keys()]).toContain("env/core/math.ts");
  const faults = [...SOURCES].flatMap(([path, source]) => faultsIn(path, source).map((fault) => `${path}: ${fault}`));
  expect(faults).toEqual([]);
});

test("no files import each other", () => {
  expect(cycleIn(SOURCES)).toBeUndefined();
  const circle = {
    "a.ts": 'import "./x/b.ts";',
    "x/b.ts": 'import "./c.ts";',
    "x/c.ts": 'import type { B } from "./b.ts";',
  };
  expect(cycleIn(new Map(Object.entries(circle)))).toEqual(["x/b.ts", "x/c.ts", "x/b.ts"]);
});

test("only the migrations name a release", () => {
  const naming = [...SOURCES]
    .filter(([, source]) => /(?<![\d.])0\.\d+\.\d+(?!\.?\d)/.test(source))
    .map(([path]) => path);
  expect(naming).toContain("experiments/store/migrations/releases.ts");
  expect(naming.filter((path) => !path.startsWith("experiments/store/migrat"))).toEqual([]);
});

test.each([
  ["env/a.ts", "const y = x ** 2;", "**"],
  ["env/a.ts", 'const url = "a://b"; x **= 2;', "**"],
  ["env/a.ts", "Math.pow(x, 2)", "Math.pow"],
  ["env/a.ts", "Math.log2(x)", "Math.log2"],
  ["env/a.ts", "const { tanh } = Math;", "Math"],
  ["agents/a.ts", "const policy = `return Math.exp(x)`;", "Math.exp"],
  ["agents/a.ts", "Math.random()", "Math.random"],
  ["agents/a.ts", "Date.parse(text)", "Date"],
  ["env/course/a.ts", "new Date()", "Date"],
  ["env/course/a.ts", "({ at: Date.now() })", "Date"],
  ["agents/a.ts", "performance.now()", "performance"],
  ["env/a.ts", 'import { readFileSync } from "node:fs";', "node:fs"],
  ["env/a.ts", 'await import("fs")', "fs"],
  ["env/core/a.ts", 'import type {\n  A,\n} from "../../agents/a.ts";', "../../agents/a.ts"],
  ["agents/a.ts", 'export * from "../experiments/a.ts";', "../experiments/a.ts"],
  ["index.ts", 'export { run } from "./scripts/a.ts";', "./scripts/a.ts"],
  ["experiments/a.ts", 'import "../web/a.ts";', "../web/a.ts"],
  ["experiments/store/a.ts", 'import type { Trial } from "../run/a.ts";', "../run/a.ts"],
  ["experiments/run/a.ts", 'import "../unlisted/a.ts";', "../unlisted/a.ts"],
  ["web/a.ts", 'import { run } from "../experiments/a.ts";', "../experiments/a.ts"],
])("the check catches, in %s, %j", (path, source, fault) => {
  expect(faultsIn(path, source)).toEqual([fault]);
});

test.each([
  ["env/a.ts", '/** Not Math.pow. */ Math.sqrt(Math.PI); // no Date\nconst column = "Date";'],
  ["web/a.ts", 'import type { Result } from "../experiments/a.ts"; Math.pow(2, 3);'],
])("the check allows, in %s, %j", (path, source) => {
  expect(faultsIn(path, source)).toEqual([]);
});
