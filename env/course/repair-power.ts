/** Mends what power meters get wrong: spikes, and readings lost on the way to the head unit. */
import { counted, type Sample } from "./recording.ts";

/** Above any track sprinter. A meter's "no value" of 65535 W is caught by this too. */
const IMPOSSIBLE_WATTS = 2600;
/** A real sprint takes a few seconds to build and to fade. A spike leaps from ordinary power and straight back. */
const SPIKE = { watts: 900, timesNeighbours: 3, samples: 2 };
/** Power is a fair guess across a hole this long. A longer one stays unknown. */
const LONGEST_FILLED_S = 15;
/** Zeros this brief, amid real effort and while the pedals turn, are lost readings. */
const FALSE_ZEROS = { samples: 3, neighbourWatts: 100, cadence: 40 };

/** The first index of each run of samples that pass the test, and the index after its end. */
function runsOf(samples: Sample[], test: (sample: Sample) => boolean): [from: number, to: number][] {
  const runs: [number, number][] = [];
  samples.forEach((sample, i) => {
    if (!test(sample)) return;
    const last = runs.at(-1);
    if (last?.[1] === i) last[1]++;
    else runs.push([i, i + 1]);
  });
  return runs;
}

function spikesIn(samples: Sample[]): Set<Sample> {
  const leaps = runsOf(samples, ({ watts }) => watts > SPIKE.watts).flatMap(([from, to]) => {
    const neighbour = Math.max(samples[from - 1]?.watts || 0, samples[to]?.watts || 0);
    const run = to - from <= SPIKE.samples ? samples.slice(from, to) : [];
    return run.filter(({ watts }) => watts > SPIKE.timesNeighbours * neighbour);
  });
  return new Set([...leaps, ...samples.filter(({ watts }) => watts > IMPOSSIBLE_WATTS)]);
}

function falseZerosIn(samples: Sample[]): Sample[] {
  return runsOf(samples, ({ watts }) => watts === 0).flatMap(([from, to]) => {
    const isAmidEffort = Math.min(samples[from - 1]?.watts, samples[to]?.watts) > FALSE_ZEROS.neighbourWatts;
    const run = isAmidEffort && to - from <= FALSE_ZEROS.samples ? samples.slice(from, to) : [];
    return run.every(({ cadence }) => cadence > FALSE_ZEROS.cadence) ? run : [];
  });
}

/** Repairs the watts in place. The samples are in order of time. What cannot be repaired is left as NaN. */
export function repairPower(samples: Sample[], warnings: string[]): void {
  for (const sample of samples) {
    if (sample.watts < 0) sample.watts = NaN;
    // Some devices write no power while the rider coasts.
    if (Number.isNaN(sample.watts) && sample.cadence === 0) sample.watts = 0;
  }
  const spikes = spikesIn(samples);
  for (const sample of [...spikes, ...falseZerosIn(samples)]) sample.watts = NaN;
  let dropouts = 0;
  for (const [from, to] of runsOf(samples, ({ watts }) => Number.isNaN(watts))) {
    const [before, after] = [samples[from - 1] ?? samples[to], samples[to] ?? samples[from - 1]];
    if (!before || samples[to - 1].seconds - samples[from].seconds >= LONGEST_FILLED_S) continue;
    const hole = samples.slice(from, to);
    for (const sample of hole) sample.watts = (before.watts + after.watts) / 2;
    if (!hole.every((sample) => spikes.has(sample))) dropouts++;
  }
  if (spikes.size > 0) warnings.push(`removed ${counted(spikes.size, "power spike")}`);
  if (dropouts > 0) warnings.push(`filled in ${counted(dropouts, "short dropout")} of the power meter`);
}
