import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { selfPlayAgent } from "../../dist/agents/self-play/self-play-agent.js";
import { sprintDuel } from "../../dist/agents/sprint/duels.js";
import { sparringPartner } from "../../dist/agents/sprint/sparring.js";
import { createDuel, make } from "../../dist/env/index.js";
import { createRace, KEYS, stepRace, summary } from "../../dist/env/sprint/index.js";
import { fairOptionsSchema } from "../../dist/env/sprint/options.js";
import { decodeCheckpoint } from "../../dist/experiments/store/checkpoint.js";
import { migrate } from "../../dist/experiments/store/migrate.js";

/** This seed draws the environment's rival, and not the sparring partner. */
const START = { options: { raceSeed: 9 } };
const REWARD = { ticksPerDecision: 36, shaping: true, marginScale: 0.5 };
const formsOf = (options) => sprintDuel({ id: "Sprint-v2", options: fairOptionsSchema.parse(options) });
const rowOf = ({ observations }, row) => observations.slice(17 * row, 17 * (row + 1));

test("self-play rides the duel's race in one slot, and the environment's in another", () => {
  // This rival keeps its keys between decisions, so a second player's action would show.
  const rival = (race) => (race.tick % 120 ? race.lastInput : KEYS[(race.tick / 120) % 6]);
  const options = { ...REWARD, rivals: [{ rival, start: "follow", legs: 1.1 }] };
  const [duel, env, forms] = [createDuel(REWARD), make("Sprint-v2", options), formsOf(options)];
  const simulator = forms.simulate([false, true]);
  for (const game of [duel, env]) game.reset(START);
  for (const slot of [0, 1]) simulator.reset(slot, START);
  for (let step = 0; step < 60; step++) {
    const [first, second] = [step % 7, (step >> 2) % 9];
    const [both, alone] = [duel.step({ rider_0: first, rider_1: second }), env.step(first)];
    simulator.step([first, second, first, second], [forms.actionRepeat, forms.actionRepeat]);
    expect([0, 1, 2].map((row) => rowOf(simulator, row))).toEqual([
      ...Object.values(both.observations),
      alone.observation,
    ]);
    expect([...simulator.rewards.slice(0, 3)]).toEqual([...Object.values(both.rewards), alone.reward]);
  }
});

test("the sparring partner rides four in five of the rivals' races, from both starts", () => {
  const simulator = formsOf({ rivals: [{ rival: "racer", weight: 3 }] }).simulate([true]);
  const met = { "sparring lead": 0, "sparring follow": 0, "racer lead": 0 };
  for (let raceSeed = 0; raceSeed < 1000; raceSeed++) {
    simulator.reset(0, { options: { raceSeed } });
    const { rival, start } = simulator.races[0].setup;
    met[`${rival === sparringPartner ? "sparring" : rival} ${start}`] += 1 / 1000;
  }
  expect(Object.values(met)).toEqual([0.4, 0.4, 0.2].map((share) => expect.closeTo(share, 1)));
});

test("the sparring partner sprints from where its coin says, and rides the same on the fast path", () => {
  const ride = (coin, rival) => {
    const race = createRace({ rules: "fair", start: "follow", coins: [coin, 0], rival });
    let sprintFromM = null;
    while (!race.done) {
      stepRace(race, 0.1, {});
      sprintFromM = race.rivalSide.lastInput.gas ? (sprintFromM ?? race.hidden.rival.distanceLeft) : null;
    }
    return { sprintFromM, ...summary(race) };
  };
  // These coins leave every other part of the plan at its lowest, or half way: no surges, and no fight for the front.
  for (const [coin, metres] of [
    [0, 200],
    [0.5, 330],
  ]) {
    const plain = ride(coin, (view) => sparringPartner(view));
    expect(Math.abs(plain.sprintFromM - metres)).toBeLessThan(5);
    expect(ride(coin, sparringPartner)).toEqual(plain);
  }
});

test("each critic is shown its own rider's advantage over the other", () => {
  const simulator = formsOf(REWARD).simulate([false]);
  simulator.reset(0, START);
  // The first rider sprints down the track, and the second coasts up it.
  simulator.step([4, 8], [20]);
  const shown = new Float32Array(10);
  for (const row of [0, 1]) simulator.writePrivileged(row, shown, 5 * row);
  const [wPrime, speed, height, otherPower, earned] = shown;
  expect(wPrime).toBeCloseTo(4 * (rowOf(simulator, 0)[1] - 1), 6);
  expect(speed).toBeCloseTo((rowOf(simulator, 0)[0] - rowOf(simulator, 1)[0]) / 1.5, 6);
  expect([Math.sign(height), otherPower, earned]).toEqual([-1, 0, Math.fround(simulator.rewards[0])]);
  expect([...shown.slice(5)]).toEqual([-wPrime, -speed, -height, expect.closeTo(0.95, 1), -earned]);
});

test("a run that 0.2.0 left unfinished goes on, with each attacker at its own rhythm", async () => {
  const read = (file) => readFileSync(`tests/fixtures/0.2.0/interrupted/self-play/${file}`, "utf8");
  const spec = migrate("spec", JSON.parse(read("spec.json")));
  const [{ id, ...options }, { type: _type, ...settings }] = [spec.environment, spec.agent];
  const state = decodeCheckpoint(read("unfinished/trial-0.checkpoint")).agent;
  const rhythms = (attackers) => attackers.map(({ actionRepeat }) => actionRepeat);
  expect(state.pool.length).toBeGreaterThan(0);
  const task = { environment: { id, options }, game: { duel: sprintDuel }, seed: 0, steps: 2 * spec.budget.steps };
  while (state.attacks.length < 5)
    await selfPlayAgent.advance(state, { ...task, settings: selfPlayAgent.settings.parse(settings) });
  expect([state.pool, state.attacks].map(rhythms)).toEqual(Array(2).fill([1, 3, 3, 1, 3]));
});
