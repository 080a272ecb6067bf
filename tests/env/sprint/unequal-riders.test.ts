import { describe, expect, test } from "vitest";
import { modelOf } from "../../../env/sprint/model.ts";
import { POLICIES } from "../../../env/sprint/policies.ts";
import { createRace, finishRace, Race, STARTS, setUpRace, summary } from "../../../env/sprint/race.ts";

const [first, second] = [POLICIES["banking-rush"], POLICIES["late-kick"]];
const ride = (race, policy = first) => summary(finishRace(race, policy));

describe.each([
  { constants: { peakPower: 1700 }, delay: 0.2 },
  { constants: { wPrime: 15_000 }, delay: 0.2 },
  { constants: {}, delay: 0.5 },
])("riders who differ by $constants and a delay of $delay", ({ constants, delay }) => {
  const model = modelOf(constants, "fair");
  const yours = { model, delay };
  const theirs = { rivalModel: model, rivalDelay: delay };

  test.each(["racer", second])("the change given to both is the race with that option", (rival) => {
    for (const start of STARTS) {
      const options = { rules: "fair", seed: 3, start, rival };
      const both = ride(new Race({ ...setUpRace(options), ...yours, ...theirs }));
      expect(both).toEqual(ride(createRace({ ...options, constants, delay })));
      expect(both).not.toEqual(ride(createRace(options)));
    }
  });

  test("the change acts on the rival as it does on you", () => {
    for (const [start, otherStart] of [STARTS, [...STARTS].reverse()]) {
      const setup = setUpRace({ rules: "fair", seed: 3, start, rival: second });
      const asYou = ride(new Race({ ...setup, ...yours, rivalModel: setup.model, rivalDelay: setup.delay }));
      const asRival = ride(new Race({ ...setup, ...theirs, start: otherStart, rival: first }), second);
      expect([asRival.rival, asRival.you]).toEqual([asYou.you, asYou.rival]);
    }
  });
});
