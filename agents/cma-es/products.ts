/**
 * Adds the dot product of row i of `a` and row j of `b` to `out[i][j]`. All three are flat, row by row.
 * With `lowerHalf`, entries above the diagonal are left undefined. Most of a full search's own time is spent here:
 * working on 2 × 4 entries at once keeps eight sums in registers and loads each number less often.
 */
export function addRowProducts(
  out: Float64Array,
  a: Float64Array,
  b: Float64Array,
  rowLength: number,
  lowerHalf = false,
): void {
  const rows = (a.length / rowLength) | 0;
  const columns = (b.length / rowLength) | 0;
  for (let i = 0; i < rows; i += 2) {
    const end = lowerHalf ? Math.min(i + 2, columns) : columns;
    const a0 = i * rowLength;
    const a1 = a0 + rowLength;
    let j = 0;
    for (; i + 1 < rows && j < end && j + 4 <= columns; j += 4) {
      const b0 = j * rowLength;
      const b1 = b0 + rowLength;
      const b2 = b1 + rowLength;
      const b3 = b2 + rowLength;
      let s00 = 0;
      let s01 = 0;
      let s02 = 0;
      let s03 = 0;
      let s10 = 0;
      let s11 = 0;
      let s12 = 0;
      let s13 = 0;
      for (let k = 0; k < rowLength; k++) {
        // `| 0` spares the compiler an overflow check on each index.
        const x0 = a[(a0 + k) | 0];
        const x1 = a[(a1 + k) | 0];
        const y0 = b[(b0 + k) | 0];
        const y1 = b[(b1 + k) | 0];
        const y2 = b[(b2 + k) | 0];
        const y3 = b[(b3 + k) | 0];
        s00 += x0 * y0;
        s01 += x0 * y1;
        s02 += x0 * y2;
        s03 += x0 * y3;
        s10 += x1 * y0;
        s11 += x1 * y1;
        s12 += x1 * y2;
        s13 += x1 * y3;
      }
      const top = i * columns + j;
      const bottom = top + columns;
      out[top] += s00;
      out[top + 1] += s01;
      out[top + 2] += s02;
      out[top + 3] += s03;
      out[bottom] += s10;
      out[bottom + 1] += s11;
      out[bottom + 2] += s12;
      out[bottom + 3] += s13;
    }
    for (; j < end; j++) {
      out[i * columns + j] += dot(a, a0, b, j * rowLength, rowLength);
      if (i + 1 < rows) out[(i + 1) * columns + j] += dot(a, a1, b, j * rowLength, rowLength);
    }
  }
}

export function dot(a: Float64Array, aStart: number, b: Float64Array, bStart: number, length: number): number {
  let total = 0;
  for (let k = 0; k < length; k++) total += a[aStart + k] * b[bStart + k];
  return total;
}
