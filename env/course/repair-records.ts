/** Mends how a file lays out its records, before they are cleaned as a course or as a ride. */
import { metresBetween } from "./geometry.ts";
import { counted, hasPosition, type Purpose, READINGS, type Reading, type Sample } from "./recording.ts";

/** Two exports of one recording may round a point differently. */
const SAME_PLACE_M = 5;
const MOST_POINTS_A_SECOND = 10;
/** A reading is carried to other records across no longer a gap than this. */
const LONGEST_GAP_S = 30;
const LONGEST_GAP_RECORDS = 10;

function isSameRecord(a: Sample, b: Sample): boolean {
  const differs = (key: Reading, by: number): boolean => Math.abs(a[key] - b[key]) >= by;
  if (hasPosition(a) !== hasPosition(b) || differs("distance", SAME_PLACE_M) || differs("watts", 1)) return false;
  return !hasPosition(a) || metresBetween(a, b) < SAME_PLACE_M;
}

/**
 * Drops the points at which the clock goes back to a time and a place that the file has already given. Laps are safe:
 * they pass the same places at later times, or with no times at all.
 */
export function withoutRepeats(samples: Sample[], warnings: string[]): Sample[] {
  const bySecond = new Map<number, Sample[]>();
  let latest = -Infinity;
  let isRepeating = false;
  const kept = samples.filter((sample) => {
    if (Number.isNaN(sample.seconds)) return true;
    const second = Math.round(sample.seconds);
    const earlier = bySecond.get(second) ?? [];
    isRepeating = (isRepeating || sample.seconds < latest) && earlier.some((other) => isSameRecord(other, sample));
    if (isRepeating) return false;
    latest = Math.max(latest, sample.seconds);
    if (earlier.length < MOST_POINTS_A_SECOND) bySecond.set(second, [...earlier, sample]);
    return true;
  });
  const dropped = samples.length - kept.length;
  if (dropped > 0) warnings.push(`dropped ${counted(dropped, "point")} repeating earlier ones, with the same times`);
  return kept;
}

type Test = (sample: Sample) => boolean;

/** Whether the records that have one thing mostly lack the other. */
function mostlyLack(samples: Sample[], has: Test, hasOther: Test): boolean {
  const having = samples.filter(has);
  return samples.some(hasOther) && having.filter(hasOther).length < having.length / 2;
}

function isSplit(samples: Sample[], purpose: Purpose): boolean {
  const hasPlace: Test = samples.some(hasPosition) ? hasPosition : ({ distance }) => distance >= 0;
  const hasHeight: Test = ({ elevation }) => Number.isFinite(elevation);
  const hasPower: Test = ({ watts }) => watts >= 0;
  const areApart = (a: Test, b: Test): boolean => mostlyLack(samples, a, b) && mostlyLack(samples, b, a);
  return areApart(hasPlace, hasHeight) || (purpose === "ride" && areApart(hasPlace, hasPower));
}

/** Records of one moment become one, unless they differ in some reading. */
function mergeMoments(samples: Sample[]): Sample[] {
  const merged: Sample[] = [];
  for (const sample of samples) {
    const last = merged.at(-1);
    const agrees = last && READINGS.every((key) => !(Math.abs(last[key] - sample[key]) > 0));
    if (!agrees || !Object.is(last.seconds, sample.seconds)) merged.push(sample);
    else for (const key of READINGS) if (Number.isNaN(last[key])) last[key] = sample[key];
  }
  return merged;
}

/** Interpolates each reading, in place, to the records between two that have it. */
function shareReadings(samples: Sample[]): void {
  for (const key of READINGS) {
    const isAngle = key === "latitude" || key === "longitude";
    const known = [...samples.keys()].filter((i) =>
      isAngle ? hasPosition(samples[i]) : !Number.isNaN(samples[i][key]),
    );
    known.slice(1).forEach((to, k) => {
      const [from, first, last] = [known[k], samples[known[k]], samples[to]];
      const gapS = last.seconds - first.seconds;
      const isNear = gapS > 0 ? gapS <= LONGEST_GAP_S : to - from <= LONGEST_GAP_RECORDS;
      // Longitudes that leap have crossed the antimeridian.
      if (!isNear || (isAngle && Math.abs(last.longitude - first.longitude) > 180)) return;
      for (let i = from + 1; i < to; i++) {
        const byTime = (samples[i].seconds - first.seconds) / gapS;
        const share = byTime >= 0 && byTime <= 1 ? byTime : (i - from) / (to - from);
        if (Number.isNaN(samples[i][key])) samples[i][key] = first[key] + share * (last[key] - first[key]);
      }
    });
  }
}

/** Some devices write a record for each sensor. This gives every record all the readings, and may change them. */
export function withJoinedRecords(samples: Sample[], purpose: Purpose): Sample[] {
  if (!isSplit(samples, purpose)) return samples;
  const merged = mergeMoments(samples);
  shareReadings(merged);
  return merged;
}
