import { expect, test } from "vitest";
import { referenceRace } from "./reference-engine.mjs";
import { ride, seeds } from "./support.ts";

// The reference steps speed where the engine steps energy, and may pull out a tick apart.
const TOLERANCES = { time: 0.005, work: 20, wPrimeLeft: 20, saved: 20 };
const MARGIN_TOLERANCE_S = 0.002;

test.each([
  ["standard", 46, 170],
  ["patient", 46, 170],
  ["patient", 40, 110],
])("against %s, leading at %d km/h to %d m, the engine agrees with the reference", (rival, kmh, jumpAtM) => {
  const script = ({ you }) => ({ gas: you.speed < kmh / 3.6 || you.distanceLeft <= jumpAtM });
  for (const seed of seeds(8)) {
    const result = ride({ seed, rival }, script);
    const reference = referenceRace(result.race.hidden.mind.personality, kmh, jumpAtM);
    expect(Math.abs(result.margin - reference.margin)).toBeLessThan(MARGIN_TOLERANCE_S);
    for (const rider of ["you", "rival"]) {
      for (const [entry, tolerance] of Object.entries(TOLERANCES)) {
        const difference = Math.abs(result[rider][entry] - reference[rider][entry]);
        expect(difference, `seed ${seed}, ${rider}.${entry}`).toBeLessThan(tolerance);
      }
    }
  }
});
