// Matrix products. Each entry is its bias plus its terms, added one by one in the order of depth. Blocking and vector
// width only change which entries are computed together, so they cannot change a bit. ../native/vectors.h is the twin
// of this file.
//
// About half of a ReLU layer's values are zero, and so are their errors. Adding zero changes no sum, so wide products
// skip those terms.

/** Rows and depth are cut into blocks of this many: one bit each in a mask, and few enough to stay in the cache. */
const BLOCK = 64;
const STRIP_BYTES: usize = 128;
/** For each row of a block of A, a bit for each entry that is not zero. */
const MASKS = memory.data(BLOCK * 8, 16);
const UNREAD = memory.data(32, 16);

function maskRows(a: usize, aRowStride: usize, rows: i32, depth: i32): void {
  const zero = f32x4.splat(0);
  const inDepth = <u64>-1 >> (BLOCK - depth);
  for (let row = 0; row < rows; row++, a += aRowStride) {
    let mask: u64 = 0;
    for (let k = 0; k < depth; k += 16) {
      const at = a + 4 * k;
      const low = i16x8.narrow_i32x4_s(f32x4.ne(v128.load(at), zero), f32x4.ne(v128.load(at, 16), zero));
      const high = i16x8.narrow_i32x4_s(f32x4.ne(v128.load(at, 32), zero), f32x4.ne(v128.load(at, 48), zero));
      mask |= (<u64>i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) << k;
    }
    store<u64>(MASKS + 8 * row, mask & inDepth);
  }
}

/** The same masks for a transposed A, whose rows lie side by side. */
function maskColumns(a: usize, aColumnStride: usize, rows: i32, depth: i32): void {
  const zero = f32x4.splat(0);
  for (let row = 0; row < rows; row += 4, a += 16) {
    let low = zero;
    let high = zero;
    let k = depth - 1;
    // A true comparison is −1, so subtracting it sets the lowest bit.
    for (; k >= 32; k--) high = i32x4.sub(i32x4.add(high, high), f32x4.ne(v128.load(a + k * aColumnStride), zero));
    for (; k >= 0; k--) low = i32x4.sub(i32x4.add(low, low), f32x4.ne(v128.load(a + k * aColumnStride), zero));
    v128.store(MASKS + 8 * row, v128.shuffle<u32>(low, high, 0, 4, 1, 5));
    v128.store(MASKS + 8 * row, v128.shuffle<u32>(low, high, 2, 6, 3, 7), 16);
  }
}

function addProduct(sum: v128, factor: v128, values: v128): v128 {
  return f32x4.add(sum, f32x4.mul(factor, values));
}

/** `toGates` leads from an entry of C to its gate, or is 0 if there are none. */
function finish(at: usize, sum: v128, floor: v128, toGates: usize): void {
  if (toGates) v128.store(at, v128.and(sum, f32x4.gt(v128.load(at + toGates), f32x4.splat(0))));
  else v128.store(at, f32x4.pmax(sum, floor));
}

/** One row by 32 columns at a time, over only the terms in the row's mask. */
function sparseStrip(
  a: usize,
  aRowStride: usize,
  aColumnStride: usize,
  b: usize,
  start: usize,
  startStride: usize,
  c: usize,
  rowBytes: usize,
  rows: i32,
  floor: v128,
  toGates: usize,
): void {
  for (let row = 0; row < rows; row++, a += aRowStride, start += startStride, c += rowBytes) {
    let sum0 = v128.load(start);
    let sum1 = v128.load(start, 16);
    let sum2 = v128.load(start, 32);
    let sum3 = v128.load(start, 48);
    let sum4 = v128.load(start, 64);
    let sum5 = v128.load(start, 80);
    let sum6 = v128.load(start, 96);
    let sum7 = v128.load(start, 112);
    for (let mask = load<u64>(MASKS + 8 * row); mask; mask &= mask - 1) {
      const k = <usize>ctz(mask);
      const factor = v128.load32_splat(a + k * aColumnStride);
      const at = b + k * rowBytes;
      sum0 = addProduct(sum0, factor, v128.load(at));
      sum1 = addProduct(sum1, factor, v128.load(at, 16));
      // V8 would load all eight vectors before using any, and run out of registers. These stores make it use two first.
      v128.store(UNREAD, sum0);
      v128.store(UNREAD, sum1, 16);
      sum2 = addProduct(sum2, factor, v128.load(at, 32));
      sum3 = addProduct(sum3, factor, v128.load(at, 48));
      sum4 = addProduct(sum4, factor, v128.load(at, 64));
      sum5 = addProduct(sum5, factor, v128.load(at, 80));
      sum6 = addProduct(sum6, factor, v128.load(at, 96));
      sum7 = addProduct(sum7, factor, v128.load(at, 112));
    }
    finish(c, sum0, floor, toGates);
    finish(c + 16, sum1, floor, toGates);
    finish(c + 32, sum2, floor, toGates);
    finish(c + 48, sum3, floor, toGates);
    finish(c + 64, sum4, floor, toGates);
    finish(c + 80, sum5, floor, toGates);
    finish(c + 96, sum6, floor, toGates);
    finish(c + 112, sum7, floor, toGates);
  }
}

/** Four rows by eight columns at a time, or by four unless `isDouble`. */
function denseStrip(
  isDouble: bool,
  a: usize,
  aRowStride: usize,
  aColumnStride: usize,
  b: usize,
  start: usize,
  startStride: usize,
  c: usize,
  rowBytes: usize,
  rows: i32,
  depth: i32,
  floor: v128,
  toGates: usize,
): void {
  const bEnd = b + <usize>depth * rowBytes;
  while (rows > 0) {
    // Each of the last few rows fills all four places by itself.
    const apart: usize = rows >= 4 ? 1 : 0;
    const aStep = apart * aRowStride;
    const startStep = apart * startStride;
    const cStep = apart * rowBytes;
    let left0 = v128.load(start);
    let left1 = v128.load(start + startStep);
    let left2 = v128.load(start + 2 * startStep);
    let left3 = v128.load(start + 3 * startStep);
    let right0 = v128.load(start, 16);
    let right1 = v128.load(start + startStep, 16);
    let right2 = v128.load(start + 2 * startStep, 16);
    let right3 = v128.load(start + 3 * startStep, 16);
    for (let atA = a, atB = b; atB < bEnd; atA += aColumnStride, atB += rowBytes) {
      const left = v128.load(atB);
      const right = isDouble ? v128.load(atB, 16) : left;
      let factor = v128.load32_splat(atA);
      left0 = addProduct(left0, factor, left);
      if (isDouble) right0 = addProduct(right0, factor, right);
      factor = v128.load32_splat(atA + aStep);
      left1 = addProduct(left1, factor, left);
      if (isDouble) right1 = addProduct(right1, factor, right);
      factor = v128.load32_splat(atA + 2 * aStep);
      left2 = addProduct(left2, factor, left);
      if (isDouble) right2 = addProduct(right2, factor, right);
      factor = v128.load32_splat(atA + 3 * aStep);
      left3 = addProduct(left3, factor, left);
      if (isDouble) right3 = addProduct(right3, factor, right);
    }
    finish(c, left0, floor, toGates);
    finish(c + cStep, left1, floor, toGates);
    finish(c + 2 * cStep, left2, floor, toGates);
    finish(c + 3 * cStep, left3, floor, toGates);
    if (isDouble) {
      finish(c + 16, right0, floor, toGates);
      finish(c + 16 + cStep, right1, floor, toGates);
      finish(c + 16 + 2 * cStep, right2, floor, toGates);
      finish(c + 16 + 3 * cStep, right3, floor, toGates);
    }
    const done = 1 + 3 * apart;
    rows -= <i32>done;
    a += done * aRowStride;
    start += done * startStride;
    c += done * rowBytes;
  }
}

/** Adds a block's terms to the rows at `start`, which are the biases or the sums so far. */
function multiplyBlock(
  a: usize,
  aRow: usize,
  aColumn: usize,
  b: usize,
  start: usize,
  startRow: usize,
  c: usize,
  rows: i32,
  depth: i32,
  columns: i32,
  least: f32,
  toGates: usize,
): void {
  const rowBytes = rowBytesOf(columns);
  const floor = f32x4.splat(least);
  if (rowBytes >= STRIP_BYTES) {
    if (aColumn === 4) maskRows(a, aRow, rows, depth);
    else maskColumns(a, aColumn, rows, depth);
  }
  let x: usize = 0;
  for (; x + STRIP_BYTES <= rowBytes; x += STRIP_BYTES) {
    sparseStrip(a, aRow, aColumn, b + x, start + x, startRow, c + x, rowBytes, rows, floor, toGates);
  }
  for (; x + 16 < <usize>columns * 4; x += 32) {
    inline.always(
      denseStrip(true, a, aRow, aColumn, b + x, start + x, startRow, c + x, rowBytes, rows, depth, floor, toGates),
    );
  }
  if (x < rowBytes) {
    inline.always(
      denseStrip(false, a, aRow, aColumn, b + x, start + x, startRow, c + x, rowBytes, rows, depth, floor, toGates),
    );
  }
}

/** One float as a double. The scalar conversion would wait for whatever its register last held. */
export function doubleAt(at: usize): f64 {
  return f64x2.extract_lane(f64x2.promote_low_f32x4(v128.load32_zero(at)), 0);
}

/** Rows are padded with zeros to a multiple of eight floats. */
export function rowBytesOf(columns: i32): usize {
  return <usize>((columns + 7) & ~7) * 4;
}

/**
 * C = A·B plus a row of biases. A is read through two strides, one of which is 4, so its transpose costs nothing.
 * If `gates` is 0, no entry is less than `floor`. Otherwise `gates` is laid out like C, and an entry is zero unless
 * its gate is positive, which is the gradient of ReLU.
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
  columns: i32,
  floor: f32,
  gates: usize,
): void {
  const rowBytes = rowBytesOf(columns);
  for (let k = 0; k < depth; k += BLOCK) {
    const isLast = k + BLOCK >= depth;
    for (let row = 0; row < rows; row += BLOCK) {
      const sums = c + row * rowBytes;
      multiplyBlock(
        a + row * aRowStride + k * aColumnStride,
        aRowStride,
        aColumnStride,
        b + k * rowBytes,
        k ? sums : biases,
        k ? rowBytes : 0,
        sums,
        min(rows - row, BLOCK),
        min(depth - k, BLOCK),
        columns,
        isLast ? floor : -Infinity,
        isLast && gates ? gates - c : 0,
      );
    }
  }
}

/** Works in tiles of four by four, so it may read and write up to three rows more than it is asked to. */
export function transpose(from: usize, to: usize, rows: i32, columns: i32): void {
  const fromRowBytes = rowBytesOf(columns);
  const toRowBytes = rowBytesOf(rows);
  for (let row = 0; row < rows; row += 4, from += 4 * fromRowBytes, to += 16) {
    for (let source = from, target = to; source < from + 4 * columns; source += 16, target += 4 * toRowBytes) {
      const row0 = v128.load(source);
      const row1 = v128.load(source + fromRowBytes);
      const row2 = v128.load(source + 2 * fromRowBytes);
      const row3 = v128.load(source + 3 * fromRowBytes);
      const upperLeft = v128.shuffle<f32>(row0, row1, 0, 4, 1, 5);
      const upperRight = v128.shuffle<f32>(row0, row1, 2, 6, 3, 7);
      const lowerLeft = v128.shuffle<f32>(row2, row3, 0, 4, 1, 5);
      const lowerRight = v128.shuffle<f32>(row2, row3, 2, 6, 3, 7);
      v128.store(target, v128.shuffle<f64>(upperLeft, lowerLeft, 0, 2));
      v128.store(target + toRowBytes, v128.shuffle<f64>(upperLeft, lowerLeft, 1, 3));
      v128.store(target + 2 * toRowBytes, v128.shuffle<f64>(upperRight, lowerRight, 0, 2));
      v128.store(target + 3 * toRowBytes, v128.shuffle<f64>(upperRight, lowerRight, 1, 3));
    }
  }
}

/** Copies the rows of `from` that `indices` lists, one after another. It may write 12 bytes past the last. */
export function gather(from: usize, indices: usize, to: usize, rows: i32, width: i32): void {
  const rowBytes = <usize>width * 4;
  for (let row = 0; row < rows; row++, to += rowBytes) {
    const source = from + load<u32>(indices + 4 * row) * rowBytes;
    for (let at: usize = 0; at < rowBytes; at += 16) v128.store(to + at, v128.load(source + at));
  }
}
