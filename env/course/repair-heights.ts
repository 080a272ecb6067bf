import { InputError } from "../core/errors.ts";
import { interpolate } from "../core/math.ts";
import { MAX_ELEVATION_M, MIN_ELEVATION_M } from "./limits.ts";
import { counted, kilometres, type Sample } from "./recording.ts";

/** Between two points a road climbs no more than the noise plus this grade. */
const NOISE_M = 5;
const STEEPEST_GRADE = 0.4;
const LONGEST_SPIKE = { samples: 3, metres: 200 };
const LONE_STEP_M = 1000;
/** Fewer samples than this give no ground for calling one of them wrong. */
const FEWEST_FOR_SPIKES = 8;

/** A cliff is spread until it is no steeper than this, if that takes no more road than this. */
const SPREAD_CLIFF = { grade: 0.15, metres: 1500, samples: 1000 };
/** A route whose heights lie further apart than this says little of its hills. */
const LONGEST_SHAPED_LEG_M = 2000;

const hasHeight = ({ elevation }: Sample): boolean => elevation >= MIN_ELEVATION_M && elevation <= MAX_ELEVATION_M;

/** 1 for a rise that no road makes, -1 for such a fall, otherwise 0. */
function cliffBetween(from: Sample, to: Sample): number {
  const rise = to.elevation - from.elevation;
  return Math.abs(rise) > NOISE_M + STEEPEST_GRADE * (to.distance - from.distance) ? Math.sign(rise) : 0;
}

/** Splits before each sample for which `isBreak` holds. */
function splitAt(samples: Sample[], isBreak: (before: Sample, sample: Sample) => boolean): Sample[][] {
  const runs: Sample[][] = [];
  samples.forEach((sample, i) => {
    if (i === 0 || isBreak(samples[i - 1], sample)) runs.push([]);
    runs[runs.length - 1].push(sample);
  });
  return runs;
}

const lastOf = (run: Sample[]): Sample => run[run.length - 1];

/** Zeros beyond a cliff are an altimeter with no reading yet, however long they last. */
function falseZeros(samples: Sample[]): Sample[] {
  const runs = splitAt(samples, (before, sample) => (before.elevation === 0) !== (sample.elevation === 0));
  const isCutOff = (run: Sample[], i: number): boolean =>
    (i === 0 || cliffBetween(lastOf(runs[i - 1]), run[0]) !== 0) &&
    (i === runs.length - 1 || cliffBetween(lastOf(run), runs[i + 1][0]) !== 0);
  return runs.length < 2 ? [] : runs.filter((run, i) => run[0].elevation === 0 && isCutOff(run, i)).flat();
}

/** Short runs between cliffs, after which the road resumes, and short runs cut off at either end. */
function spikes(samples: Sample[]): Sample[] {
  const runs = splitAt(samples, (before, sample) => cliffBetween(before, sample) !== 0);
  const isShort = (first: Sample, last: Sample, count: number): boolean =>
    count < samples.length / 4 &&
    (count <= LONGEST_SPIKE.samples || last.distance - first.distance <= LONGEST_SPIKE.metres);
  const found: Sample[][] = [];
  for (let i = 1; i < runs.length; i++) {
    let count = 0;
    let resumes = -1;
    for (let end = i; resumes < 0 && end < Math.min(runs.length, i + 10); end++) {
      count += runs[end].length;
      if (!isShort(runs[i][0], lastOf(runs[end]), count)) break;
      const next = runs[end + 1]?.[0];
      if (!next || cliffBetween(lastOf(runs[i - 1]), next) === 0) resumes = end + 1;
    }
    if (resumes >= 0) {
      found.push(...runs.slice(i, resumes));
      i = resumes;
    } else if (i === 1 && isShort(runs[0][0], lastOf(runs[0]), runs[0].length)) found.push(runs[0]);
  }
  // Where much of the file is cliffs, its units are wrong, and the slope check says so.
  return runs.length > samples.length / 2 ? [] : found.flat();
}

/** Gives `holes` the height of a straight line between their neighbours, and level road beyond the last of those. */
function fill(part: Sample[], holes: Set<Sample>): void {
  const known = part.filter((sample) => !holes.has(sample));
  const distances = known.map(({ distance }) => distance);
  const heights = known.map(({ elevation }) => elevation);
  for (const sample of part) {
    if (holes.has(sample)) sample.elevation = interpolate(distances, heights, sample.distance);
  }
}

/** Sheer steps with no other cliff near them, where an altimeter was reset. Among other cliffs, a step is noise. */
function lastingSteps(part: Sample[]): Sample[] {
  const cliffs = [...part.keys()].filter((i) => i > 0 && cliffBetween(part[i - 1], part[i]) !== 0);
  const isSheer = (from: Sample, to: Sample): boolean =>
    Math.abs(to.elevation - from.elevation) > 3 * NOISE_M + to.distance - from.distance;
  const isNear = (i: number, other?: number): boolean =>
    other !== undefined && Math.abs(part[other].distance - part[i].distance) < LONE_STEP_M;
  return cliffs
    .filter((i, k) => isSheer(part[i - 1], part[i]) && !isNear(i, cliffs[k - 1]) && !isNear(i, cliffs[k + 1]))
    .map((i) => part[i]);
}

/** Shifts the heights from each of `joins` onwards, so that it is level with the sample before it. */
function joinHeights(samples: Sample[], joins: Set<Sample>): void {
  let offsetM = 0;
  for (let i = 1; i < samples.length; i++) {
    if (joins.has(samples[i])) offsetM = samples[i - 1].elevation - samples[i].elevation;
    samples[i].elevation += offsetM;
  }
}

const located = (samples: Sample[], noun: string): string =>
  `${counted(samples.length, noun)}, the first at ${kilometres(samples[0].distance)}`;

/** The stretch around the cliff before sample `at` that is gentle enough as a straight slope. It grows where it is flatter. */
function gentleStretch(samples: Sample[], at: number): [first: number, last: number] | undefined {
  const gradeOf = (first: number, last: number): number => {
    const [from, to] = [samples[first], samples[last]];
    const lengthM = to?.distance - from?.distance;
    const fits = lengthM <= SPREAD_CLIFF.metres && last - first <= SPREAD_CLIFF.samples;
    return fits ? Math.abs(to.elevation - from.elevation) / lengthM : Infinity;
  };
  let [first, last] = [at - 1, at];
  while (gradeOf(first, last) > SPREAD_CLIFF.grade) {
    const [earlier, later] = [gradeOf(first - 1, last), gradeOf(first, last + 1)];
    if (Math.min(earlier, later) === Infinity) return undefined;
    if (earlier <= later) first--;
    else last++;
  }
  return [first, last];
}

/**
 * An altimeter that stuck for a while catches up in a leap. The height that it gains is real, but belongs to the road
 * around the leap. This spreads it there, in place, and gives whether it found any.
 */
export function spreadCliffs(samples: Sample[], warnings: string[]): boolean {
  const spread: Sample[] = [];
  for (let i = 1; i < samples.length; i++) {
    const stretch = cliffBetween(samples[i - 1], samples[i]) !== 0 && gentleStretch(samples, i);
    if (!stretch) continue;
    const part = samples.slice(stretch[0], stretch[1] + 1);
    const [from, to] = [part[0], lastOf(part)];
    const lineAt = (metres: number) =>
      interpolate([from.distance, to.distance], [from.elevation, to.elevation], metres);
    const leapM = Math.abs(samples[i].elevation - samples[i - 1].elevation);
    // A line that strays further than the leap itself would cut through a real hill.
    if (part.some(({ distance, elevation }) => Math.abs(lineAt(distance) - elevation) > leapM)) continue;
    for (const sample of part) sample.elevation = lineAt(sample.distance);
    spread.push(samples[i]);
  }
  if (spread.length > 0) warnings.push(`spread ${located(spread, "elevation leap")}, over the road around`);
  return spread.length > 0;
}

/** Shape points never have heights, so they only deserve a warning where the route's own points are far apart. */
function warnOfShapedLegs(samples: Sample[], warnings: string[]): void {
  const legs = splitAt(samples, (_, sample) => !sample.isShapePoint);
  const longestM = legs.reduce((longest, leg) => Math.max(longest, lastOf(leg).distance - leg[0].distance), 0);
  if (longestM <= LONGEST_SHAPED_LEG_M) return;
  warnings.push(`the route has no elevation for up to ${kilometres(longestM)} at a time; export it as a track`);
}

/**
 * Gives every sample a believable height, in place. `isAuthored` says that a person wrote the profile, so zeros and
 * steps are meant. With `keepsHeights`, spikes are reported and left.
 */
export function repairHeights(
  samples: Sample[],
  { isAuthored, keepsHeights }: { isAuthored: boolean; keepsHeights: boolean },
  warnings: string[],
): void {
  const known = samples.filter(hasHeight);
  if (known.length < 2) {
    const range = samples.some(({ elevation }) => elevation > MAX_ELEVATION_M) ? ` below ${MAX_ELEVATION_M} m` : "";
    throw new InputError(`the file has no elevation${range}; export it with elevation data`);
  }
  if (!isAuthored && known.every(({ elevation }) => elevation === known[0].elevation)) {
    if (known[0].elevation === 0) throw new InputError("every elevation is 0; export the file with elevation data");
    warnings.push(`every elevation is ${known[0].elevation} m, so the file may have no real heights`);
  }
  const parts = splitAt(samples, (before, sample) => before.distance === sample.distance);
  const missing = samples.filter((sample) => !hasHeight(sample));
  const wrong = parts.flatMap((part) => {
    const measured = part.filter(hasHeight);
    if (measured.length < FEWEST_FOR_SPIKES) return [];
    const zeros = new Set(falseZeros(measured));
    const suspects = new Set([...zeros, ...spikes(measured.filter((sample) => !zeros.has(sample)))]);
    return measured.filter((sample) => suspects.has(sample));
  });
  const holes = new Set(keepsHeights ? missing : [...missing, ...wrong]);
  for (const part of parts) {
    if (part.some((sample) => !holes.has(sample))) fill(part, holes);
    else for (const sample of part) sample.elevation = known[0].elevation;
  }
  const steps = isAuthored || keepsHeights ? [] : parts.flatMap(lastingSteps);
  joinHeights(samples, new Set([...steps, ...parts.map((part) => part[0])]));
  const lost = missing.filter(({ isShapePoint }) => !isShapePoint);
  if (lost.length > 0) warnings.push(`filled in a missing or impossible elevation at ${located(lost, "point")}`);
  if (lost.length < missing.length) warnOfShapedLegs(samples, warnings);
  if (wrong.length > 0) {
    const action = keepsHeights ? "smoothing is off, so kept" : "repaired";
    warnings.push(`${action} an elevation spike at ${located(wrong, "point")}`);
  }
  if (steps.length > 0)
    warnings.push(`levelled ${located(steps, "sudden elevation step")}, by shifting the later heights`);
}
