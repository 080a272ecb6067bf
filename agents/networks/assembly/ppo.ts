// PPO's work on each sample. It repeats learning/ppo.ts and learning/distributions.ts operation for operation. The
// softmax has two rows side by side in a vector.
import { doubleAt, rowBytesOf } from "./products";
import { exp, log } from "./series";

// `scratch` holds these arrays of doubles, `part` bytes apart. The first three have a vector for each pair of rows and
// each action, and the others an entry for each row.
const LOGS = 0;
const PROBABILITIES = 1;
const SPARE = 2;
const TOTALS = 3;
const LOG_TOTALS = 4;
const ENTROPIES = 5;
const LOG_RATIOS = 6;
const WEIGHTS = 7;
// A Gaussian has these in the place of the first two, with an entry for each row and each action.
const LOG_SPREADS = LOGS;
const SPREADS = PROBABILITIES;

const HALF_LOG_TWO_PI = 0.9189385332046727;

/** Where a row's entry for action 0 lies in an array with a vector for each action. */
function placeOf(row: i32, actions: i32): usize {
  return <usize>((row >> 1) * actions * 16 + (row & 1) * 8);
}

function softmax(logits: usize, rows: i32, actions: i32, scratch: usize, part: usize): void {
  const rowBytes = rowBytesOf(actions);
  const pairBytes = <usize>actions * 16;
  const pairs = <usize>(rows + 1) >> 1;
  const logs = scratch + LOGS * part;
  const probabilities = scratch + PROBABILITIES * part;
  const totals = scratch + TOTALS * part;
  for (let pair: usize = 0; pair < pairs; pair++, logits += 2 * rowBytes) {
    const first = logs + pair * pairBytes;
    let highest = f64x2.splat(-Infinity);
    for (let at = first, from = logits; at < first + pairBytes; at += 16, from += 4) {
      const both = f64x2.promote_low_f32x4(v128.load32_lane(from + rowBytes, v128.load32_zero(from), 1));
      highest = f64x2.pmax(highest, both);
      v128.store(at, both);
    }
    for (let at = first; at < first + pairBytes; at += 16) v128.store(at, f64x2.sub(v128.load(at), highest));
  }
  exp(logs, probabilities, scratch + SPARE * part, pairs * pairBytes);
  for (let pair: usize = 0, at = probabilities; pair < pairs; pair++) {
    let total = f64x2.splat(0);
    for (const end = at + pairBytes; at < end; at += 16) total = f64x2.add(total, v128.load(at));
    v128.store(totals + 16 * pair, total);
  }
  log(totals, scratch + LOG_TOTALS * part, scratch + SPARE * part, 16 * pairs);
  for (let pair: usize = 0, at: usize = 0; pair < pairs; pair++) {
    const total = v128.load(totals + 16 * pair);
    const logTotal = v128.load(scratch + LOG_TOTALS * part + 16 * pair);
    let entropy = f64x2.splat(0);
    for (const end = at + pairBytes; at < end; at += 16) {
      const logProbability = f64x2.sub(v128.load(logs + at), logTotal);
      const probability = f64x2.div(v128.load(probabilities + at), total);
      entropy = f64x2.sub(entropy, f64x2.mul(probability, logProbability));
      v128.store(logs + at, logProbability);
      v128.store(probabilities + at, probability);
    }
    v128.store(scratch + ENTROPIES * part + 16 * pair, entropy);
  }
}

/** Draws an action for each row of logits. `draws` holds a uniform number for each, and gets the action in its place. */
export function drawSoftmax(
  logits: usize,
  rows: i32,
  actions: i32,
  scratch: usize,
  part: usize,
  draws: usize,
  choices: usize,
  logProbabilities: usize,
): void {
  softmax(logits, rows, actions, scratch, part);
  for (let row = 0; row < rows; row++) {
    const place = scratch + placeOf(row, actions);
    let left = load<f64>(draws + 8 * row);
    let action = 0;
    // What is left only falls, so counting needs no branch that the processor could guess wrong.
    for (let i = 0; i < actions - 1; i++) {
      left -= load<f64>(place + PROBABILITIES * part + 16 * i);
      action += <i32>(left >= 0);
    }
    store<f64>(draws + 8 * row, <f64>action);
    store<f32>(choices + 4 * row, <f32>action);
    store<f64>(logProbabilities + 8 * row, load<f64>(place + LOGS * part + 16 * action));
  }
}

/** From each row's log ratio, the clipped objective's slope with respect to its log probability. Adds to `sums`. */
function weighRows(
  rows: i32,
  scratch: usize,
  part: usize,
  indices: usize,
  advantages: usize,
  clip: f64,
  sums: usize,
): void {
  const weights = scratch + WEIGHTS * part;
  const entropies = scratch + ENTROPIES * part;
  exp(scratch + LOG_RATIOS * part, weights, scratch + SPARE * part, 8 * rows);

  let entropySum = load<f64>(sums);
  let clipped = 0;
  for (let row = 0; row < rows; row++) {
    const ratio = load<f64>(weights + 8 * row);
    const advantage = load<f64>(advantages + 8 * load<u32>(indices + 4 * row));
    const isGain = <i32>(advantage > 0);
    const isClipped = (isGain & <i32>(ratio > 1 + clip)) | ((1 - isGain) & <i32>(ratio < 1 - clip));
    store<i64>(weights + 8 * row, reinterpret<i64>((-ratio * advantage) / <f64>rows) & <i64>(isClipped - 1));
    entropySum += load<f64>(entropies + 8 * row);
    clipped += isClipped;
  }
  store<f64>(sums, entropySum);
  store<f64>(sums, load<f64>(sums, 8) + <f64>clipped, 8);
}

/**
 * Writes to `errors` the gradient of the clipped objective and the entropy bonus, for the rollout's rows that
 * `indices` lists. It adds their entropy to the double at `sums`, and how many were clipped to the next.
 */
export function softmaxGradient(
  logits: usize,
  errors: usize,
  rows: i32,
  actions: i32,
  scratch: usize,
  part: usize,
  indices: usize,
  choices: usize,
  oldLogProbabilities: usize,
  advantages: usize,
  clip: f64,
  entropyWeight: f64,
  sums: usize,
): void {
  softmax(logits, rows, actions, scratch, part);
  const weights = scratch + WEIGHTS * part;
  const entropies = scratch + ENTROPIES * part;
  const chosen = scratch + TOTALS * part;
  for (let row = 0; row < rows; row++) {
    const index = load<u32>(indices + 4 * row);
    const choice = load<f32>(choices + 4 * index);
    const logProbability = load<f64>(scratch + LOGS * part + placeOf(row, actions) + 16 * <i32>choice);
    store<f64>(scratch + LOG_RATIOS * part + 8 * row, logProbability - load<f64>(oldLogProbabilities + 8 * index));
    store<f64>(chosen + 8 * row, choice);
  }
  weighRows(rows, scratch, part, indices, advantages, clip, sums);

  const rowBytes = rowBytesOf(actions);
  const bonus = f64x2.splat(-entropyWeight / <f64>rows);
  const one = f64x2.splat(1);
  for (let row = 0, at = scratch; row < rows; row += 2, errors += 2 * rowBytes) {
    const weight = v128.load(weights + 8 * row);
    const entropy = v128.load(entropies + 8 * row);
    const choice = v128.load(chosen + 8 * row);
    let action = f64x2.splat(0);
    for (let to = errors; to < errors + 4 * actions; to += 4, at += 16, action = f64x2.add(action, one)) {
      const probability = v128.load(at + PROBABILITIES * part);
      const ofChoice = f64x2.mul(weight, f64x2.sub(v128.and(one, f64x2.eq(action, choice)), probability));
      const ofEntropy = f64x2.mul(f64x2.mul(bonus, probability), f64x2.add(v128.load(at + LOGS * part), entropy));
      const slopes = f32x4.demote_f64x2_zero(f64x2.sub(ofChoice, ofEntropy));
      v128.store32_lane(to, slopes, 0);
      v128.store32_lane(to + rowBytes, slopes, 1);
    }
  }
}

function findSpreads(outputs: usize, rows: i32, count: i32, scratch: usize, part: usize): void {
  const rowBytes = rowBytesOf(2 * count);
  for (let row = 0, to = scratch + LOG_SPREADS * part; row < rows; row++, outputs += rowBytes) {
    for (let i = 0; i < count; i++, to += 8) store<f64>(to, doubleAt(outputs + 4 * (count + i)));
  }
  exp(scratch + LOG_SPREADS * part, scratch + SPREADS * part, scratch + SPARE * part, 8 * rows * count);
}

/**
 * `drawSoftmax` for rows of means and then log spreads, `width` numbers in all. `draws` holds a normal number for each
 * mean, and gets the choice in its place.
 */
export function drawGaussian(
  outputs: usize,
  rows: i32,
  width: i32,
  scratch: usize,
  part: usize,
  draws: usize,
  choices: usize,
  logProbabilities: usize,
): void {
  const count = width / 2;
  findSpreads(outputs, rows, count, scratch, part);
  for (let row = 0, at = scratch; row < rows; row++, outputs += rowBytesOf(width)) {
    let logProbability: f64 = 0;
    for (let i = 0; i < count; i++, at += 8, draws += 8, choices += 4) {
      const mean = doubleAt(outputs + 4 * i);
      const spread = load<f64>(at + SPREADS * part);
      const choice = <f32>(mean + spread * load<f64>(draws));
      const z = (<f64>choice - mean) / spread;
      logProbability = logProbability - (z * z) / 2 - load<f64>(at + LOG_SPREADS * part) - HALF_LOG_TWO_PI;
      store<f64>(draws, choice);
      store<f32>(choices, choice);
    }
    store<f64>(logProbabilities + 8 * row, logProbability);
  }
}

/** `softmaxGradient` for the same rows. */
export function gaussianGradient(
  outputs: usize,
  errors: usize,
  rows: i32,
  width: i32,
  scratch: usize,
  part: usize,
  indices: usize,
  choices: usize,
  oldLogProbabilities: usize,
  advantages: usize,
  clip: f64,
  entropyWeight: f64,
  sums: usize,
): void {
  const count = width / 2;
  const rowBytes = rowBytesOf(width);
  const standardised = TOTALS * part;
  findSpreads(outputs, rows, count, scratch, part);
  for (let row = 0, at = scratch; row < rows; row++, outputs += rowBytes) {
    const index = load<i32>(indices + 4 * row);
    let logProbability: f64 = 0;
    let logSpreads: f64 = 0;
    for (let i = 0; i < count; i++, at += 8) {
      const z =
        (doubleAt(choices + 4 * (index * count + i)) - doubleAt(outputs + 4 * i)) / load<f64>(at + SPREADS * part);
      const logSpread = load<f64>(at + LOG_SPREADS * part);
      logProbability = logProbability - (z * z) / 2 - logSpread - HALF_LOG_TWO_PI;
      logSpreads += logSpread;
      store<f64>(at + standardised, z);
    }
    store<f64>(scratch + LOG_RATIOS * part + 8 * row, logProbability - load<f64>(oldLogProbabilities + 8 * index));
    store<f64>(scratch + ENTROPIES * part + 8 * row, logSpreads + <f64>count * (HALF_LOG_TWO_PI + 0.5));
  }
  weighRows(rows, scratch, part, indices, advantages, clip, sums);

  const bonus = -entropyWeight / <f64>rows;
  for (let row = 0, at = scratch; row < rows; row++, errors += rowBytes) {
    const weight = load<f64>(scratch + WEIGHTS * part + 8 * row);
    for (let i = 0; i < count; i++, at += 8) {
      const z = load<f64>(at + standardised);
      store<f32>(errors + 4 * i, <f32>((weight * z) / load<f64>(at + SPREADS * part)));
      store<f32>(errors + 4 * (count + i), <f32>(weight * (z * z - 1) + bonus));
    }
  }
}

/** Writes the gradient of half the mean squared error of the values, and gives `sum` plus the squared errors. */
export function valueGradient(values: usize, errors: usize, rows: i32, indices: usize, returns: usize, sum: f64): f64 {
  for (let row = 0; row < rows; row++) {
    const at = row * rowBytesOf(1);
    const error = <f64>load<f32>(values + at) - load<f64>(returns + 8 * load<u32>(indices + 4 * row));
    store<f32>(errors + at, <f32>(error / <f64>rows));
    sum += error * error;
  }
  return sum;
}
