import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { execute, scratchFolder } from "../support/cli.ts";
import { examplesIn, runInProject } from "../support/examples.ts";
import { commandsIn, provideFiles } from "./manual.ts";

const path = scratchFolder();
const timeout = 1_800_000;
const COMMANDS = commandsIn("README.md", "docs/for-riders.md");

/** Uses derny/env and derny/cma-es itself, and derny/agent through a plug-in. */
const PROGRAM = `import { run } from "derny";
import "./portable-program.mjs";
const { result } = await run({
  name: "pole",
  plugins: ["reinforce.ts"],
  environment: { id: "CartPole-v1" },
  agent: { type: "reinforce" },
  budget: { steps: 40000 },
});
console.log(JSON.stringify([JSON.parse(globalThis.outcome).search.best[0], result.trials[0].test.score]));`;

async function tarball() {
  const { stdout } = await execute("npm", ["pack", "--silent", "--pack-destination", path()]);
  return path(stdout.trim().split("\n").at(-1));
}

test("the README and the riders' guide have commands to run", () => {
  const names = COMMANDS.map((command) => command.split(" ")[1]);
  expect(names).toEqual(expect.arrayContaining(["pace", "rider", "fit", "review", "race", "reproduce", "site"]));
});

describe.each([
  ["tarball", async () => ["--ignore-scripts", await tarball()]],
  ["git", () => [`git+file://${resolve(".")}`]],
])("installed elsewhere from a %s", { timeout }, (name, source) => {
  const cwd = path(name);
  const env = { ...process.env, PATH: `${join(cwd, "node_modules/.bin")}${delimiter}${process.env.PATH}` };

  async function succeeds(command) {
    provideFiles(command, cwd);
    const { status, stdout, stderr } = await execute("sh", ["-ec", command], { cwd, env });
    expect(status, stderr).toBe(0);
    return stdout;
  }
  const json = async (command) => JSON.parse(await succeeds(`${command} --json`));

  beforeAll(async () => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, "package.json"), "{}");
    const install = await execute("npm", ["install", ...(await source())], { cwd });
    expect(install.status, install.stderr).toBe(0);
  }, timeout);

  test.each(COMMANDS)("%s", async (command) => {
    expect(await succeeds(command)).not.toBe("");
  });

  test("the researcher's guide runs", async () => {
    const endings = await runInProject(
      examplesIn("docs/for-researchers.md"),
      cwd,
      join(cwd, "node_modules/.bin/derny"),
    );
    for (const { code, status, stderr } of endings) expect(status, `${code}\n${stderr}`).toBe(0);
    for (const file of ["worst.html", "figures/scores.svg"]) expect(existsSync(join(cwd, file))).toBe(true);
  });

  // npm packs a git checkout as it packs the tarball, so the rest is tried on one of them.
  if (name === "git") return;

  test("the attack that the researcher's guide names runs, on a small budget", async () => {
    await succeeds("derny exploit runs/first/policies.mjs --agent ppo --steps 4096 --seeds 0..1");
  });

  test("the published policies, specs and runs answer to their names", async () => {
    const byPath = await json(`derny race "${resolve("results/sprint-champion/policies.mjs")}" --seeds 0..2`);
    expect(await json("derny race champion --seeds 0..2")).toMatchObject({ races: 3, meanMargin: byPath.meanMargin });
    expect(await json("derny race sprint-tactics --rival sprint-league --seeds 0")).toMatchObject({ races: 1 });
    expect((await json("derny run pacing-optimal")).dir).toMatch(/^runs/);
  });

  test("the package holds no binary, and training compiles its own, with WebAssembly's results", async () => {
    const files = readdirSync(join(cwd, "node_modules/derny"), { recursive: true });
    expect(files.filter((file) => file.endsWith(".node"))).toEqual([]);
    async function train(choice) {
      const run = `derny run cartpole-ppo --seed 0 --set budget.steps=5000 --out ${choice}`;
      const { dir } = await json(`DERNY_CACHE=cache DERNY_KERNELS=${choice} ${run}`);
      return JSON.parse(readFileSync(resolve(cwd, dir, "run.json"), "utf8"));
    }
    const [widest, portable] = [await train("auto"), await train("wasm")];
    expect(portable).toMatchObject({ digest: widest.digest, kernels: ["wasm"] });
    if (process.env.DERNY_EXPECT_NATIVE === "1") expect(widest.kernels[0]).toMatch(/^avx/);
  });

  test.skipIf(!process.env.DERNY_PYTHON)(
    "pip installs the Python package from it, which finds its command",
    async () => {
      const python = process.env.DERNY_PYTHON;
      await succeeds(
        `${python} -m pip install --no-deps --no-build-isolation --target site ./node_modules/derny/python`,
      );
      const program = "import derny; print(derny.DernyEnv('Sprint-v2').action_space)";
      const options = { cwd: path(), env: { ...process.env, PYTHONPATH: join(cwd, "site") } };
      expect(await execute(python, ["-c", program], options)).toMatchObject({ status: 0, stdout: "Discrete(9)\n" });
    },
  );

  test("TensorFlow.js is not installed, and the command that its absence names makes it train", async () => {
    expect(existsSync(join(cwd, "node_modules/@tensorflow/tfjs-core"))).toBe(false);
    const run = "derny run cartpole-ppo --seed 0 --set agent.backend=tfjs-wasm --set budget.steps=5000";
    const { status, stderr } = await execute("sh", ["-c", run], { cwd, env });
    expect([status, stderr]).toEqual([2, expect.stringContaining('"npm install @tensorflow/')]);
    await succeeds(/"(npm install .*?)"/.exec(stderr)[1]);
    await succeeds(run);
  });

  test("a program uses the entry points, and a plug-in in TypeScript", async () => {
    copyFileSync("tests/fixtures/portable-program.mjs", join(cwd, "portable-program.mjs"));
    copyFileSync("tests/fixtures/reinforce.mjs", join(cwd, "reinforce.ts"));
    writeFileSync(join(cwd, "program.mjs"), PROGRAM);
    const [firstCoordinate, score] = JSON.parse(await succeeds("node program.mjs"));
    expect(firstCoordinate).toBeCloseTo(1, 4);
    expect(score).toBeGreaterThan(475);
  });
});
