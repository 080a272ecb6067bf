// DQN's work on each sample. It repeats learning/replay.ts and learning/dqn.ts operation for operation.
import { doubleAt, rowBytesOf } from "./products";

const GOES_ON = 0;
const TERMINATED = 2;

/**
 * Sums the return that starts at each of the replay's rows in `indices`. The discount for the value after it goes to
 * `discounts`. Each index becomes the row of the observation that the return leads to, among the replay's
 * observations followed by its next observations.
 */
export function sumReturns(
  rewards: usize,
  endings: usize,
  capacity: i32,
  newest: i32,
  copies: i32,
  returnSteps: i32,
  discount: f64,
  indices: usize,
  rows: i32,
  returns: usize,
  discounts: usize,
): void {
  // These loads miss the cache. In a loop of their own, many of them are under way at once.
  for (let row = 0; row < rows; row++) {
    const first = load<i32>(indices + 4 * row);
    store<f64>(returns + 8 * row, load<f32>(rewards + 4 * first));
    store<i32>(discounts + 8 * row, load<u8>(endings + first));
  }
  for (let row = 0; row < rows; row++) {
    let last = load<i32>(indices + 4 * row);
    let total = load<f64>(returns + 8 * row);
    let ending = load<i32>(discounts + 8 * row);
    let weight = discount;
    let age = newest - last + (capacity & ((newest - last) >> 31));
    for (let steps = 1; steps < returnSteps && ending === GOES_ON && age >= copies; steps++, age -= copies) {
      last += copies;
      if (last >= capacity) last -= capacity;
      total += weight * <f64>load<f32>(rewards + 4 * last);
      ending = load<u8>(endings + last);
      weight *= discount;
    }
    // Within an episode, a step's next observation is also the following step's own, which lies nearer in memory.
    const following = last + copies - (last + copies >= capacity ? capacity : 0);
    store<i32>(indices + 4 * row, ending === GOES_ON && age >= copies ? following : capacity + last);
    store<f64>(returns + 8 * row, total);
    store<f64>(discounts + 8 * row, ending === TERMINATED ? 0 : weight);
  }
}

function qOf(outputs: usize, action: i32, actions: i32, duelling: bool): f64 {
  const own = doubleAt(outputs + 4 * action);
  if (!duelling) return own;
  let advantages: f64 = 0;
  for (let i = 0; i < actions; i++) advantages += doubleAt(outputs + 4 * i);
  return doubleAt(outputs + 4 * actions) + own - advantages / <f64>actions;
}

/** Adds to each return the discounted Q, among `targetOutputs`, of the action that is best among `chooserOutputs`. */
export function addNextValues(
  chooserOutputs: usize,
  targetOutputs: usize,
  rows: i32,
  actions: i32,
  duelling: bool,
  returns: usize,
  discounts: usize,
): void {
  const rowBytes = rowBytesOf(actions + <i32>duelling);
  for (let row = 0; row < rows; row++, chooserOutputs += rowBytes, targetOutputs += rowBytes) {
    // The best action is kept in a vector, where choosing needs no branch that the processor could guess wrong.
    let highest = v128.load32_zero(chooserOutputs);
    let best = i32x4.splat(0);
    for (let i = 1; i < actions; i++) {
      const output = v128.load32_zero(chooserOutputs + 4 * i);
      best = i32x4.max_s(best, v128.and(i32x4.splat(i), f32x4.gt(output, highest)));
      highest = f32x4.pmax(highest, output);
    }
    const value = inline.always(qOf(targetOutputs, i32x4.extract_lane(best, 0), actions, duelling));
    store<f64>(returns + 8 * row, load<f64>(returns + 8 * row) + load<f64>(discounts + 8 * row) * value);
  }
}

/** Writes to `errors` the gradient of the mean Huber loss, and gives that loss. */
export function huberGradient(
  outputs: usize,
  errors: usize,
  rows: i32,
  actions: i32,
  duelling: bool,
  played: usize,
  returns: usize,
): f64 {
  const rowBytes = rowBytesOf(actions + <i32>duelling);
  // Scalar min and max would branch.
  const lowest = f64x2.splat(-1);
  const highest = f64x2.splat(1);
  let loss: f64 = 0;
  for (let row = 0; row < rows; row++, outputs += rowBytes, errors += rowBytes) {
    const action = load<i32>(played + 4 * row);
    const error = inline.always(qOf(outputs, action, actions, duelling)) - load<f64>(returns + 8 * row);
    const clipped = f64x2.extract_lane(f64x2.pmin(f64x2.pmax(f64x2.splat(error), lowest), highest), 0);
    loss += clipped * (error - clipped / 2);
    const slope = clipped / <f64>rows;
    const shared: f32 = duelling ? <f32>(-slope / <f64>actions) : 0;
    for (let i = 0; i < actions; i++) store<f32>(errors + 4 * i, shared);
    store<f32>(errors + 4 * action, <f32>(<f64>shared + slope));
    if (duelling) store<f32>(errors + 4 * actions, <f32>slope);
  }
  return loss / <f64>rows;
}
