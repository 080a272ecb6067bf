// AssemblyScript. Pointers and strides are in bytes. Each sum runs in one fixed order, with no fused or relaxed
// operation, so every machine gives the same bits.

/**
 * C = A·B, plus a row of biases unless `biases` is 0, and no less than `floor`. A is read through two strides, so
 * its transpose costs nothing. B and C have `rowBytes` to a row, a multiple of 32.
 */
export function multiply(
  a: usize,
  aRowStride: usize,
  aColumnStride: usize,
  b: usize,
  biases: usize,
  c: usize,
  rows: i32,
  depth: i32,
  rowBytes: usize,
  floor: f32,
): void {
  const bEnd = b + <usize>depth * rowBytes;
  const zero = f32x4.splat(0);
  // Blocks of 4 rows by 8 columns: eight sums, which is what the registers hold.
  for (; rows >= 4; rows -= 4, a += 4 * aRowStride, c += 4 * rowBytes) {
    for (let column: usize = 0; column < rowBytes; column += 32) {
      let left0 = biases ? v128.load(biases + column) : zero;
      let right0 = biases ? v128.load(biases + column, 16) : zero;
      let left1 = left0;
      let right1 = right0;
      let left2 = left0;
      let right2 = right0;
      let left3 = left0;
      let right3 = right0;
      let atA = a;
      let atB = b + column;
      do {
        const left = v128.load(atB);
        const right = v128.load(atB, 16);
        let factor = v128.load32_splat(atA);
        left0 = f32x4.add(left0, f32x4.mul(factor, left));
        right0 = f32x4.add(right0, f32x4.mul(factor, right));
        factor = v128.load32_splat(atA + aRowStride);
        left1 = f32x4.add(left1, f32x4.mul(factor, left));
        right1 = f32x4.add(right1, f32x4.mul(factor, right));
        factor = v128.load32_splat(atA + 2 * aRowStride);
        left2 = f32x4.add(left2, f32x4.mul(factor, left));
        right2 = f32x4.add(right2, f32x4.mul(factor, right));
        factor = v128.load32_splat(atA + 3 * aRowStride);
        left3 = f32x4.add(left3, f32x4.mul(factor, left));
        right3 = f32x4.add(right3, f32x4.mul(factor, right));
        atA += aColumnStride;
        atB += rowBytes;
      } while (atB < bEnd);
      storeEight(c + column, left0, right0, floor);
      storeEight(c + rowBytes + column, left1, right1, floor);
      storeEight(c + 2 * rowBytes + column, left2, right2, floor);
      storeEight(c + 3 * rowBytes + column, left3, right3, floor);
    }
  }
  for (; rows > 0; rows--, a += aRowStride, c += rowBytes) {
    for (let column: usize = 0; column < rowBytes; column += 32) {
      let left = biases ? v128.load(biases + column) : zero;
      let right = biases ? v128.load(biases + column, 16) : zero;
      for (let atA = a, atB = b + column; atB < bEnd; atA += aColumnStride, atB += rowBytes) {
        const factor = v128.load32_splat(atA);
        left = f32x4.add(left, f32x4.mul(factor, v128.load(atB)));
        right = f32x4.add(right, f32x4.mul(factor, v128.load(atB, 16)));
      }
      storeEight(c + column, left, right, floor);
    }
  }
}

function storeEight(at: usize, left: v128, right: v128, floor: f32): void {
  v128.store(at, f32x4.pmax(left, f32x4.splat(floor)));
  v128.store(at, f32x4.pmax(right, f32x4.splat(floor)), 16);
}

export function transpose(
  from: usize,
  fromRowBytes: usize,
  to: usize,
  toRowBytes: usize,
  rows: i32,
  columns: i32,
): void {
  for (let row = 0; row < rows; row++, from += fromRowBytes, to += 4) {
    for (let source = from, target = to; source < from + 4 * columns; source += 4, target += toRowBytes) {
      store<f32>(target, load<f32>(source));
    }
  }
}

export function sumRows(matrix: usize, sums: usize, rows: i32, rowBytes: usize): void {
  const end = matrix + <usize>rows * rowBytes;
  for (let column: usize = 0; column < rowBytes; column += 16) {
    let sum = f32x4.splat(0);
    for (let at = matrix + column; at < end; at += rowBytes) sum = f32x4.add(sum, v128.load(at));
    v128.store(sums + column, sum);
  }
}

/** The gradient of ReLU: zero where the unit was off. */
export function gate(gradients: usize, activations: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const isOn = f32x4.gt(v128.load(activations + at), f32x4.splat(0));
    v128.store(gradients + at, v128.and(v128.load(gradients + at), isOn));
  }
}

export function sumOfSquares(values: usize, bytes: usize): f32 {
  let sums = f32x4.splat(0);
  for (let at = values; at < values + bytes; at += 16) sums = f32x4.add(sums, f32x4.mul(v128.load(at), v128.load(at)));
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
