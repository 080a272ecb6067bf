/** Mends how a file lays out its records, before they are cleaned as a course or as a ride. */
import { hasPosition, type Purpose, READINGS, type Sample } from "./recording.ts";

/** A reading is carried to other records across no longer a gap than this. */
const LONGEST_GAP_S = 30;
const LONGEST_GAP_RECORDS = 10;
/** A position that stays the same while the odometer adds this much is no longer being measured. */
const FROZEN_M = 200;

/** A receiver that lost its fix may repeat its last position. This clears those, in place. */
export function clearFrozenPositions(samples: Sample[]): void {
  for (let first = 0, end = 1; first < samples.length; first = end++) {
    const { latitude, longitude, distance } = samples[first];
    while (samples[end]?.latitude === latitude && samples[end].longitude === longitude) end++;
    if (!(samples[end - 1].distance - distance > FROZEN_M)) continue;
    for (let i = first + 1; i < end; i++) Object.assign(samples[i], { latitude: NaN, longitude: NaN });
  }
}

type Test = (sample: Sample) => boolean;

/** The share of the records with one thing that lack the other. */
function lackingShare(samples: Sample[], has: Test, hasOther: Test): number {
  const having = samples.filter(has);
  return 1 - having.filter(hasOther).length / having.length;
}

function isSplit(samples: Sample[], purpose: Purpose): boolean {
  const hasPlace: Test = samples.some(hasPosition) ? hasPosition : ({ distance }) => distance >= 0;
  const hasHeight: Test = ({ elevation }) => Number.isFinite(elevation);
  const hasPower: Test = ({ watts }) => watts >= 0;
  const apartShare = (other: Test): number =>
    Math.min(lackingShare(samples, hasPlace, other), lackingShare(samples, other, hasPlace));
  // Joining would also fill a ride's real gaps in power, so a ride needs stronger signs.
  if (purpose === "course") return apartShare(hasHeight) > 0.1;
  return apartShare(hasHeight) > 0.5 || apartShare(hasPower) > 0.5;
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
  // One sensor's records may all come after another's.
  const isTimed = samples.every(({ seconds }) => Number.isFinite(seconds));
  const merged = mergeMoments(isTimed ? samples.toSorted((a, b) => a.seconds - b.seconds) : samples);
  shareReadings(merged);
  return merged;
}
