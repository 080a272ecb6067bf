// The optimiser's step, over all of a network's weights at once.

function addSquares(sums: v128, values: v128): v128 {
  return f32x4.add(sums, f32x4.mul(values, values));
}

/** `bytes` is a multiple of 64. Four sums are under way at once, since each addition waits for the last. */
export function sumOfSquares(values: usize, bytes: usize): f32 {
  let sums0 = f32x4.splat(0);
  let sums1 = sums0;
  let sums2 = sums0;
  let sums3 = sums0;
  for (let at = values; at < values + bytes; at += 64) {
    sums0 = addSquares(sums0, v128.load(at));
    sums1 = addSquares(sums1, v128.load(at, 16));
    sums2 = addSquares(sums2, v128.load(at, 32));
    sums3 = addSquares(sums3, v128.load(at, 48));
  }
  const sums = f32x4.add(f32x4.add(sums0, sums1), f32x4.add(sums2, sums3));
  return (
    f32x4.extract_lane(sums, 0) +
    f32x4.extract_lane(sums, 1) +
    f32x4.extract_lane(sums, 2) +
    f32x4.extract_lane(sums, 3)
  );
}

/** A dead unit's moments would decay into subnormal numbers, on which many processors crawl. */
function flushed(values: v128): v128 {
  return v128.and(values, f32x4.gt(f32x4.abs(values), f32x4.splat(1e-30)));
}

/** The weights, their gradients and the two moments lie one after another, `bytes` apart. */
export function adam(
  weights: usize,
  bytes: usize,
  gradientScale: f32,
  firstGain: f32,
  secondGain: f32,
  stepSize: f32,
  epsilon: f32,
): void {
  for (let at = weights; at < weights + bytes; at += 16) {
    const gradient = f32x4.mul(v128.load(at + bytes), f32x4.splat(gradientScale));
    let first = v128.load(at + 2 * bytes);
    let second = v128.load(at + 3 * bytes);
    first = f32x4.add(first, f32x4.mul(f32x4.splat(firstGain), f32x4.sub(gradient, first)));
    second = f32x4.add(second, f32x4.mul(f32x4.splat(secondGain), f32x4.sub(f32x4.mul(gradient, gradient), second)));
    const change = f32x4.div(
      f32x4.mul(first, f32x4.splat(stepSize)),
      f32x4.add(f32x4.sqrt(second), f32x4.splat(epsilon)),
    );
    v128.store(at, f32x4.sub(v128.load(at), change));
    v128.store(at + 2 * bytes, flushed(first));
    v128.store(at + 3 * bytes, flushed(second));
  }
}
