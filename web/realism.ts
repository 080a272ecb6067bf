import { type Rider, wPrimeFloor } from "../env/pacing/rider.ts";
import { DEFAULT_BRAKING } from "../env/pacing/road.ts";
import { kilojoules, percent } from "./format.ts";

/** Each realism option that is on: its field, and what it means for this rider. */
export function realismInWords(rider: Rider): [field: keyof Rider, meaning: string][] {
  const { wind, windFrom, temperature, cornering, braking = DEFAULT_BRAKING, topSpeed = 0, maxNp = 0 } = rider;
  const meanings: [keyof Rider, string][] = [
    ["windFrom", `Wind of ${wind} m/s from ${windFrom}°`],
    ["temperature", `${temperature} °C at the start, and thinner air higher up`],
    ["cornering", `Corners at up to ${cornering} m/s², braking at ${braking} m/s²`],
    ["topSpeed", `Top speed of ${(3.6 * topSpeed).toFixed(0)} km/h`],
    ["fade", `Peak power fades with W′, by an exponent of ${rider.fade}`],
    ["maxNp", `Normalised power capped at ${maxNp} W, ${percent(maxNp / rider.cp, 0)} of CP`],
    ["reserve", `${kilojoules(wPrimeFloor(rider))} of W′ kept in reserve`],
  ];
  return meanings.filter(([field]) => rider[field] !== undefined);
}
