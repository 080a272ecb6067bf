import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../env/core/errors.ts";
import { CONSTANTS, createRace, DT, POLICIES, runSolo, stepRace, summary } from "../../../env/sprint/index.ts";
import { imbalance, noKeys, ride, rideUntil } from "./support.ts";

const sitUp = () => ({ ease: true });

test("two riders who touch no key hold 40 km/h, 1.1 m apart", () => {
  const { you, rival, margin } = ride({ rival: noKeys }, noKeys);
  expect(you.time).toBeCloseTo(45, 6);
  expect(margin).toBeCloseTo(1.1 / (40 / 3.6), 6);
  expect([you.metresLed, rival.metresLed]).toEqual([expect.closeTo(500, 6), 0]);
});

test("a summary has no margin while the race is under way, and is fixed once it is done", () => {
  const race = createRace();
  stepRace(race, 5, {});
  expect(summary(race)).toMatchObject({ margin: null, won: false, you: { time: null } });
  stepRace(race, 120, {});
  const final = summary(race);
  stepRace(race, DT, { gas: true });
  expect(summary(race)).toEqual(final);
});

test("a rider who never pedals rolls at the lowest speed until the time limit", () => {
  // Three laps, because a rider can freewheel two.
  const { race, you } = ride({ constants: { laps: 3 } }, sitUp);
  expect(race.time).toBeCloseTo(120, 9);
  expect(you).toMatchObject({ finished: false, finishSpeed: 2, work: 0 });
  expect(you.time).toBeCloseTo(120 + race.you.distanceLeft / 2, 9);
  expect(you.floorEnergy).toBeGreaterThan(0);
  expect(imbalance(you)).toBeCloseTo(0, 5);
});

test("frames of any length give the race that steps of DT give", () => {
  const keys = { gas: true, lane: 1 };
  const frames = fc.array(fc.double({ min: 0, max: 0.7, noNaN: true }), { minLength: 20, maxLength: 80 });
  const agrees = fc.property(frames, (lengths) => {
    const [framed, stepped] = [createRace(), createRace()];
    for (const seconds of lengths) stepRace(framed, seconds, keys);
    const owed = lengths.reduce((sum, seconds) => sum + seconds) - framed.time;
    expect(owed).toBeGreaterThan(-1e-8);
    expect(owed).toBeLessThan(DT);
    while (stepped.tick < framed.tick) stepRace(stepped, DT, keys);
    expect(summary(framed)).toEqual(summary(stepped));
  });
  fc.assert(agrees, { seed: 3, numRuns: 30 });
});

test("legs scale the rival's peak power and CP, and not yours", () => {
  const gas = () => ({ gas: true });
  const race = createRace({ legs: 1.2, rival: gas, start: "follow", constants: { laps: 8, timeLimit: 600 } });
  stepRace(race, DT, gas());
  expect([race.you.power, race.hidden.rival.power]).toEqual([expect.closeTo(1550, 6), expect.closeTo(1860, 6)]);
  stepRace(race, 90, gas());
  expect([race.you.power, race.hidden.rival.power]).toEqual([expect.closeTo(340, 1), expect.closeTo(408, 1)]);
});

test("with a delay, a policy sees the gap, speed and lane of that long ago", () => {
  const race = createRace({ delay: 0.5, start: "follow", rival: () => ({ gas: true, lane: 1 }) });
  stepRace(race, 1, {});
  const { position, speed, lane } = race.hidden.rival;
  const gap = race.you.position - position;
  stepRace(race, 0.5, {});
  expect(race.view.rival).toMatchObject({ speed, lane });
  expect(race.view.observation.gap).toBeCloseTo(gap, 9);
  expect(race.view.observation.speed).toBe(race.you.speed);
});

test("the seed changes the start only with jitter", () => {
  const startOf = (seed, jitter) => createRace({ seed, jitter }).observation;
  expect(startOf(1, 0)).toEqual(startOf(2, 0));
  expect(startOf(1, 1)).toEqual(startOf(1, 1));
  expect(startOf(1, 1).gap).not.toBe(startOf(2, 1).gap);
});

test("gas overrules ease", () => {
  const race = rideUntil(
    createRace(),
    () => ({ gas: true, ease: true }),
    ({ tick }) => tick === 1,
  );
  expect(race.you.power).toBeCloseTo(1550, 6);
});

describe("constants", () => {
  test("change a race, and leave the defaults alone", () => {
    const before = ride({}, POLICIES["lead-and-jump"]).margin;
    const constants = { laps: 1, startSpeed: 10, draftShare: 0, cda: 0.3, crr: 0, eta: 1 };
    const { you, rival } = ride({ rival: noKeys, constants }, noKeys);
    expect(you.time).toBeCloseTo(25, 6);
    expect(you.work / you.metresRidden).toBeCloseTo(0.5 * 1.21 * 0.3 * 100, 6);
    expect(rival.saved).toBe(0);
    expect(CONSTANTS.laps).toBe(2);
    expect(ride({}, POLICIES["lead-and-jump"]).margin).toBe(before);
  });

  test("reach runSolo, and are read again when the same object changes", () => {
    const constants = { startSpeed: 10 };
    expect(runSolo({ distance: 100, constants }).time).toBeCloseTo(10, 6);
    constants.startSpeed = 5;
    expect(runSolo({ distance: 100, constants }).time).toBeCloseTo(20, 6);
  });
});

describe("nonsense is refused, by name", () => {
  const refuses = (action, message) => {
    expect(action).toThrow(InputError);
    expect(action).toThrow(message);
  };

  test.each([
    [undefined, "not undefined"],
    [null, "not null"],
    ["gas", 'not "gas"'],
    [[true], "an array"],
    [noKeys, "a function"],
    [Promise.resolve({}), "a promise"],
    [{ gass: true }, 'the key "gass"'],
    [{ gas: "yes" }, 'gas "yes"'],
    [{ gas: NaN }, "gas NaN"],
    [{ ease: 0.5 }, "ease 0.5"],
    [{ lane: 2 }, "lane 2"],
    [{ lane: 1n }, "lane 1"],
  ])("the input %o", (input, message) => {
    refuses(() => stepRace(createRace(), DT, input), message);
    refuses(() => stepRace(createRace({ rival: () => input }), DT, {}), message);
  });

  test.each([NaN, -1, undefined])("a step of %s", (seconds) => {
    refuses(() => stepRace(createRace(), seconds, {}), "seconds");
  });

  test.each([
    [{ seed: 1.5 }, "seed"],
    [{ rival: "patiant" }, "rival"],
    [{ start: "second" }, "start"],
    [{ legs: 0 }, "legs"],
    [{ jitter: 2 }, "jitter"],
    [{ delay: -1 }, "delay"],
    [{ sead: 1 }, 'did you mean "seed"'],
    [{ constants: { mas: 80 } }, 'did you mean "mass"'],
    [{ constants: { peakPower: 200 } }, "constants.peakPower"],
    [{ constants: { turnRadius: 40 } }, "constants.turnRadius"],
  ])("the options %j", (options, message) => refuses(() => createRace(options), message));

  test.each([
    [{}, "distance"],
    [{ distance: 10, u0: 8 }, "u0"],
    [{ distance: 10, v0: 0 }, "v0"],
  ])("the solo ride %j", (options, message) => refuses(() => runSolo(options), message));
});
