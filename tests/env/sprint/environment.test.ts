import { expect, test } from "vitest";
import { checkEnv, make } from "../../../env/index.ts";
import { createRace, DT, KEYS, stepRace, summary } from "../../../env/sprint/index.ts";
import { drawLineup, sprintOptionsSchema } from "../../../env/sprint/options.ts";

test.each([{}, { rivals: [{ rival: "patient", start: "follow" }, { rival: "late-jump" }], jitter: 1, delay: 0.25 }])(
  "Sprint-v1 passes the checker with %j",
  (options) => expect(() => checkEnv(make("Sprint-v1", options))).not.toThrow(),
);

test("an episode is the plain loop with each key held for twelve ticks, and returns its margin", () => {
  const env = make("Sprint-v1", { rivals: [{ rival: "patient" }] });
  const { names } = env.observationSpace;
  expect(names).toEqual(Object.keys(createRace().observation));
  const race = createRace({ seed: 7, rival: "patient" });
  env.reset({ options: { raceSeed: 7 } });
  let total = 0;
  for (let decision = 0; !race.done; decision++) {
    const action = decision % 7;
    for (let tick = 0; tick < 12; tick++) stepRace(race, DT, KEYS[action]);
    const step = env.step(action);
    total += step.reward;
    expect([...step.observation]).toEqual(names.map((name) => race.observation[name]));
    expect([step.terminated, step.truncated]).toEqual([race.done, false]);
  }
  expect(total).toBe(summary(race).margin);
});

test("lineups are drawn by weight", () => {
  const options = sprintOptionsSchema.parse({ rivals: [{ weight: 3 }, { rival: "patient" }] });
  const patient = Array.from({ length: 4000 }, (_, seed) => drawLineup(options, seed)).filter(
    ({ rival }) => rival === "patient",
  );
  expect(patient.length / 4000).toBeCloseTo(0.25, 1);
});
