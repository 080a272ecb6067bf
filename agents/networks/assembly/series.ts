// exp and log from env/core/math.ts, operation for operation, over arrays of doubles. Each is a chain of operations
// that wait for one another, so they run in passes that keep many chains going at once.

const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
/** Adding this to a small whole number leaves that number in the lowest bits of the sum. */
const TO_LOW_BITS = 4503599627370496.0;

// biome-ignore format: The terms are 1 / n!.
const EXP_SERIES = memory.data<f64>([
  1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800,
  1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800.0,
]);
// biome-ignore format: The terms are 1 / (2n + 1).
const ATANH_SERIES = memory.data<f64>([
  1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21,
]);
// The engine rebuilds a vector constant at each use, which is slower than loading it.
const CONSTANTS = memory.data<f64>([-746.0, 710.0, 0.5, 1.0, Math.LOG2E, LN2_HIGH, LN2_LOW, TO_LOW_BITS + 1023]);

function constant(index: usize): v128 {
  return v128.load64_splat(CONSTANTS + 8 * index);
}

/** Replaces each x by its polynomial, by Horner's rule. It may run 80 bytes past the end. */
function polynomial(terms: usize, count: usize, values: usize, bytes: usize): void {
  for (let at = values; at < values + bytes; at += 96) {
    const x0 = v128.load(at);
    const x1 = v128.load(at, 16);
    const x2 = v128.load(at, 32);
    const x3 = v128.load(at, 48);
    const x4 = v128.load(at, 64);
    const x5 = v128.load(at, 80);
    let term = terms + 8 * (count - 1);
    let sum0 = v128.load64_splat(term);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    let sum4 = sum0;
    let sum5 = sum0;
    do {
      term -= 8;
      const coefficient = v128.load64_splat(term);
      sum0 = f64x2.add(f64x2.mul(sum0, x0), coefficient);
      sum1 = f64x2.add(f64x2.mul(sum1, x1), coefficient);
      sum2 = f64x2.add(f64x2.mul(sum2, x2), coefficient);
      sum3 = f64x2.add(f64x2.mul(sum3, x3), coefficient);
      sum4 = f64x2.add(f64x2.mul(sum4, x4), coefficient);
      sum5 = f64x2.add(f64x2.mul(sum5, x5), coefficient);
    } while (term > terms);
    v128.store(at, sum0);
    v128.store(at, sum1, 16);
    v128.store(at, sum2, 32);
    v128.store(at, sum3, 48);
    v128.store(at, sum4, 64);
    v128.store(at, sum5, 80);
  }
}

/** Writes the exponential of each double in `from` to `to`. `spare` is as long, and is overwritten. */
export function exp(from: usize, to: usize, spare: usize, bytes: usize): void {
  const lowest = constant(0);
  const highest = constant(1);
  const half = constant(2);
  const one = constant(3);
  const log2E = constant(4);
  const ln2High = constant(5);
  const ln2Low = constant(6);
  const toExponent = constant(7);
  for (let at: usize = 0; at < bytes; at += 16) {
    // The series itself gives 0 and infinity at these limits.
    const x = f64x2.pmin(f64x2.pmax(v128.load(from + at), lowest), highest);
    // JavaScript's Math.round, which takes a half upwards.
    const exact = f64x2.mul(x, log2E);
    const above = f64x2.ceil(exact);
    const doublings = f64x2.sub(above, v128.and(one, f64x2.gt(f64x2.sub(above, half), exact)));
    v128.store(spare + at, doublings);
    v128.store(to + at, f64x2.sub(f64x2.sub(x, f64x2.mul(doublings, ln2High)), f64x2.mul(doublings, ln2Low)));
  }
  polynomial(EXP_SERIES, 14, to, bytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const doublings = v128.load(spare + at);
    const some = f64x2.floor(f64x2.mul(doublings, half));
    const first = i64x2.shl(f64x2.add(some, toExponent), 52);
    const second = i64x2.shl(f64x2.add(f64x2.sub(doublings, some), toExponent), 52);
    v128.store(to + at, f64x2.mul(f64x2.mul(v128.load(to + at), first), second));
  }
}

function doublingsOf(x: f64): i64 {
  return <i64>(reinterpret<u64>(x * Math.SQRT2) >> 52) - 1023;
}

/** The same for the logarithm, of doubles from 1e-300 to 1e300. NaN gives NaN. */
export function log(from: usize, to: usize, spare: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 8) {
    const x = load<f64>(from + at);
    const mantissa = x * reinterpret<f64>((1023 - doublingsOf(x)) << 52);
    const ratio = (mantissa - 1) / (mantissa + 1);
    store<f64>(spare + at, ratio);
    store<f64>(to + at, ratio * ratio);
  }
  polynomial(ATANH_SERIES, 11, to, bytes);
  for (let at: usize = 0; at < bytes; at += 8) {
    const doublings = <f64>doublingsOf(load<f64>(from + at));
    const series = 2 * load<f64>(spare + at) * load<f64>(to + at);
    store<f64>(to + at, doublings * LN2_HIGH + (series + doublings * LN2_LOW));
  }
}
