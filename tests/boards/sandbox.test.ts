import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { policiesModule } from "../../dist/agents/export/source.js";
import { createRide, finishRide, summary as rideSummary } from "../../dist/env/pacing/ride.js";
import { createRace, finishRace, summary } from "../../dist/env/sprint/race.js";
import { rowPolicyOf } from "../../dist/env/sprint/row-policy.js";
import { loadPolicies, loadPolicy } from "../../dist/experiments/host/code.js";
import { sha256 } from "../../dist/experiments/store/files.js";
import { scratchFolder } from "../support/cli.ts";

const path = scratchFolder();
let files = 0;
const fileOf = (policy, before = "") =>
  path(`${files++}.mjs`, `${before}\nexport const POLICIES = { mine: ${policy} };`);
const load = async (file, trust = false) => (await loadPolicy(file, undefined, { trust })).policy;
const race = (policy, rules = "fair") => summary(finishRace(createRace({ rules, seed: 4, jitter: 1 }), policy));
const ride = (policy) => rideSummary(finishRide(createRide({ course: "rolling-12km", blocks: 9 }), policy));

describe("sandboxed and trusted rides give the same bits", () => {
  test.each([
    ["live fields", "({ you, tick }) => ({ gas: you.distanceLeft < 170, lane: tick < 90 ? 1 : 0 })"],
    ["a kept observation", "({ observation: now }) => ({ gas: now.speed < (last ?? now).speed, ease: !(last = now) })"],
    ["the reused rival", "({ rival }) => ({ gas: rival.speed === last?.speed, ease: !(last = rival) })"],
    [
      "results of changing kinds",
      "({ tick }) => [{ gas: 1 }, { gas: undefined }, { lane: -1, gas: true }, KEYS[6]][tick % 4]",
    ],
    ["a reused result", "({ tick }) => Object.assign((last ??= {}), tick < 700 ? { gas: tick > 300 } : { lane: 1 })"],
    ["its last input", "({ lastInput, tick }) => (tick % 60 ? lastInput : KEYS[(KEYS.indexOf(lastInput) + 3) % 7])"],
    ["one of derny's scripts", 'SCRIPTS["climb-and-dive"]'],
  ])("in a race, with %s", async (_, policy) => {
    const file = fileOf(policy, 'import { KEYS, POLICIES as SCRIPTS } from "derny/sprint"; let last;');
    const [sandboxed, trusted] = [await load(file), await load(file, true)];
    expect(race(sandboxed, "original")).toEqual(race(trusted, "original"));
  });

  test("in a ride, which shows every bit of the power, with the course and the ghost", async () => {
    const file = fileOf(
      "({ rider, course, ghost, edges, block, gap, recovering, observation }) => " +
        "({ power: rider.cp * (1 + course.elevation[block] / 1e3) - gap / ghost.time.length + recovering + " +
        "Object.values(observation).reduce((a, b) => a + Math.tanh(b)), untilM: edges[block] })",
    );
    expect(ride(await load(file))).toEqual(ride(await load(file, true)));
  });

  test("with each of derny's modules, such as in a trial ride of its own", async () => {
    const file = fileOf(
      `({ rider }) => {
        const trial = createRide({ course: "flat-4km", rider: { ...rider }, blocks: 40, stepSeconds: 1 });
        rideBlock(trial, { power: 333 });
        return [trial.time, exp(1.3), make("CartPole-v1").reset({ seed: 3 }).observation[2], createCmaEs.length];
      }`,
      `import { createRide, rideBlock } from "derny/pacing"; import { exp } from "derny/agent";
      import { make } from "derny/env"; import { createCmaEs } from "derny/cma-es";`,
    );
    const { view } = createRide({ course: "flat-4km", rider: { mass: 71 } });
    expect((await load(file))(view)).toEqual((await load(file, true))(view));
  });

  test("in every function of Math", async () => {
    const file = fileOf(
      `({ x }) => [x ** 1.7, Number(3n ** 4n), -0, ...Object.getOwnPropertyNames(Math).sort()
        .filter((name) => /^[a-z]/.test(name) && !/random|f16|sum/.test(name)).map((name) => Math[name](x, 0.3))]`,
    );
    const [sandboxed, trusted] = [await load(file), await load(file, true)];
    for (let x = -0.93; x < 40; x += 0.377) expect(sandboxed({ x })).toEqual(trusted({ x }));
  });
});

describe("limits", () => {
  test.each([
    ["for (;;) try { new Uint8Array(1e7).fill(1); } catch {}", /over 500 million steps of work.*--trust/],
    ["Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)", /over 500 million steps of work/],
    ["for (const all = []; ; ) try { all.push(new Float64Array(1e6)); } catch {}", /over 64 MB of memory/],
    ["for (const text = JSON.stringify(['result', 'x'.repeat(5e6)]); ; ) sandboxHost(text)", /steps of work/],
    ["sandboxSlots.transfer()", /not a function/],
    ["const dive = () => dive() + 1; dive()", /stack overflow/],
    ["Date.now()", /'Date' is not defined: the sandbox has no files, network or clock/],
    ["Math.random()", /Math\.random.*race\.coin/],
    ['throw new Error("a\\n\\u001b[2Jb" + "c".repeat(1e5))', /^a \[2Jbc{400,500}$/],
  ])("%s fails with its cause, and the next episode is sound", async (fault, cause) => {
    const policy = await load(fileOf(`({ isFaulty }) => { if (isFaulty) { ${fault} } return 7; }`));
    expect(() => policy({ isFaulty: true })).toThrow(cause);
    expect(policy({ isFaulty: false })).toBe(7);
  });

  test("work is counted over a whole episode, and runs out at the same call each time", async () => {
    const policy = await load(fileOf("() => bytes.fill(1).fill(2).length", "const bytes = new Uint8Array(40e6);"));
    function callsAllowed() {
      const view = {};
      let calls = 0;
      expect(() => {
        for (; ; calls++) policy(view);
      }).toThrow("steps of work");
      return calls;
    }
    // A step for each 16 bytes, and a few for the call.
    expect([callsAllowed(), callsAllowed()]).toEqual([99, 99]);
  });

  test("a file of over 4 MB is refused, with its helpers", async () => {
    path("large.mjs", `// ${"x".repeat(3 << 20)}`);
    const file = fileOf("() => 0", `import "./large.mjs"; // ${"x".repeat(2 << 20)}`);
    await expect(load(file)).rejects.toThrow("over 4 MB of code");
  });
});

test("a policy that asks the host for itself learns only what its view holds", async () => {
  const asking = (request) => load(fileOf(`() => sandboxHost(JSON.stringify(${request}))`));
  const { view } = createRace();
  for (const field of ["hidden", "constructor", "__proto__"]) {
    const policy = await asking(`["look", 0, "${field}"]`);
    expect(() => policy(view)).toThrow(`its view has no ${field}`);
  }
  const reach = await load(fileOf('(race) => race.constructor.constructor("return typeof process")()'));
  expect(reach(view)).toBe("undefined");
});

describe("imports", () => {
  mkdirSync(path("entry/node_modules/kit"), { recursive: true });
  mkdirSync(path("entry/redirect"));
  path("secret.mjs", "export default 41; hunter2 hunter2");
  path("secret.json", "41");
  path("entry/own.json", "42");
  path("entry/node_modules/kit/index.js", "export default 41");
  path("entry/redirect/package.json", { main: "../../secret.json" });
  symlinkSync(path("secret.json"), path("entry/link.json"));
  const importing = (name) =>
    load(
      path(
        "entry/mine.mjs",
        `import answer from ${JSON.stringify(name)}; export const POLICIES = { mine: () => answer };`,
      ),
    );

  test("may come from the entry's folder", async () => expect((await importing("./own.json"))({})).toBe(42));

  test.each([
    "../secret.mjs",
    "../absent.mjs",
    "./link.json",
    "./redirect",
    "kit",
    "./node_modules/kit",
    "node:fs",
    "derny",
    "derny/../secret.json",
    path("entry/own.json"),
  ])("may not be case %#", async (name) => {
    const { message } = await importing(name).catch((error) => error);
    expect(message).toMatch(/(only files in its own folder|a link that leaves its folder).*--trust/);
    expect(message).not.toContain("hunter2");
  });
});

describe("a stranger's data", () => {
  const PUBLISHED = "results/sprint-fair-ppo/policies.data.json";
  const original = () => JSON.parse(readFileSync(PUBLISHED, "utf8")).policies[0];

  /** Whether the first policy is on the fast path, when the data is sealed to a module that `shown` generates. */
  async function isFast(policies, shown = policies) {
    const module = policiesModule(shown);
    const seal = sha256(JSON.stringify([1, sha256(module), policies]));
    path("sealed.data.json", { version: 1, seal, policies });
    return rowPolicyOf(Object.values(await loadPolicies(path("sealed.mjs", module)))[0]) !== null;
  }
  function edited(edit) {
    const named = original();
    edit(named.source);
    return named;
  }

  test("rides on the fast path, as its module does in the sandbox", async () => {
    expect(await isFast([original()])).toBe(true);
    copyFileSync(path("sealed.mjs"), path("alone.mjs"));
    expect(race(await load(path("sealed.mjs")))).toEqual(race(await load(path("alone.mjs"))));
  });

  test("is ignored if it differs from the module, holds code or may overflow", async () => {
    expect(await isFast([edited(({ network }) => network.weights.reverse())], [original()])).toBe(false);
    expect(
      await isFast([edited(({ controls }) => Object.assign(controls, { code: "const policy = () => ({});" }))]),
    ).toBe(false);
    expect(await isFast([edited(({ network }) => network.weights.fill(1e300))])).toBe(false);
    expect(await isFast([original(), { name: "b", source: "Math.max = () => 0; const policy = () => ({});" }])).toBe(
      false,
    );
  });
});
