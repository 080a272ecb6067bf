import seedrandom from "seedrandom";
import { log } from "./math.ts";

/** Draws uniformly from [0, 1). */
export type Stream = () => number;

/**
 * The stream named by (seed, purpose, index). Streams with different names are independent, so work that
 * derives one per generation or episode has no generator to checkpoint and no order to depend on.
 */
export function createStream(seed: number, purpose: string, index = 0): Stream {
  return seedrandom.alea(`${seed}/${purpose}/${index}`);
}

export const uniform = (stream: Stream, low: number, high: number): number => low + (high - low) * stream();

/** An integer from 0 to `count - 1`. */
export const integer = (stream: Stream, count: number): number => Math.floor(stream() * count);

/** Fills `out` with standard normal draws, by Marsaglia's polar method. */
export function fillNormal(stream: Stream, out: Float64Array | Float32Array | number[]): void {
  for (let i = 0; i < out.length; ) {
    const x = 2 * stream() - 1;
    const y = 2 * stream() - 1;
    const radiusSquared = x * x + y * y;
    if (radiusSquared >= 1 || radiusSquared === 0) continue;
    const scale = Math.sqrt((-2 * log(radiusSquared)) / radiusSquared);
    out[i++] = x * scale;
    if (i < out.length) out[i++] = y * scale;
  }
}

/** Seeds of races, generated courses and generated riders. Training never meets these. */
export const TEST_SEEDS = { first: 0, count: 1000 } as const;
export const VALIDATION_SEEDS = { first: 1000, count: 1000 } as const;
const FIRST_TRAINING_SEED = VALIDATION_SEEDS.first + VALIDATION_SEEDS.count;

/** A seed outside the test and validation sets. It has 52 bits, so the sets of two runs do not overlap. */
export function deriveSeed(seed: number, purpose: string, index = 0): number {
  const stream = createStream(seed, purpose, index);
  return FIRST_TRAINING_SEED + integer(stream, 0x100000) * 0x100000000 + integer(stream, 0x100000000);
}
