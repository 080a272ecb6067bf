// The kernels at one width. kernels.c includes this once for each, after defining:
//   NAMED(name)            a name of this width's own
//   TARGET                 the instructions. Only these functions use them, so the addon loads on any x86-64 processor
//   LANES                  the floats in a vector
//   SUMS                   how many vectors of sums fit in the registers
//   INTRINSIC(name)        the intrinsic of this width
//   NOT_ZERO_BITS(values)  a bit for each float that is not zero
#define KERNEL static __attribute__((target(TARGET)))
#define INLINED KERNEL inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
#define Floats NAMED(Floats)
#define Bits NAMED(Bits)
#define AT(address) (*(Floats *)(address))
#define SPLAT INTRINSIC(set1_ps)
// A comparison gives −1 where it is true.
#define ZERO_UNLESS(comparison, values) ((Floats)((Bits)(values) & (Bits)(comparison)))

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));

INLINED void NAMED(mask_rows)(Block block, uint64_t *masks) {
  for (int row = 0; row < block.rows; row++) {
    uint64_t mask = 0;
    UNROLLED for (int k = 0; k < BLOCK; k += LANES) {
      if (k < block.depth) mask |= (uint64_t)NOT_ZERO_BITS(AT(block.a + row * block.a_row + k)) << k;
    }
    masks[row] = mask & (UINT64_MAX >> (BLOCK - block.depth));
  }
}

INLINED void NAMED(mask_columns)(Block block, uint64_t *masks) {
  for (int row = 0; row < block.rows; row += LANES) {
    const float *a = block.a + row;
    Bits low = {0}, high = {0};
    int k = block.depth - 1;
    for (; k >= 32; k--) high += high - (Bits)(AT(a + k * block.a_column) != 0);
    for (; k >= 0; k--) low += low - (Bits)(AT(a + k * block.a_column) != 0);
    for (int i = 0; i < LANES; i++) masks[row + i] = (uint64_t)high[i] << 32 | low[i];
  }
}

INLINED void NAMED(finish)(Block block, size_t at, Floats sum) {
  if (block.gates) AT(block.c + at) = ZERO_UNLESS(AT(block.gates + at) > 0, sum);
  else AT(block.c + at) = INTRINSIC(max_ps)(SPLAT(block.floor), sum);
}

// One row by `vectors` at a time, from column `x`, over only the terms in the row's mask.
INLINED void NAMED(sparse_strip)(Block block, size_t x, const uint64_t *masks, const int vectors) {
  for (int row = 0; row < block.rows; row++) {
    const float *a = block.a + row * block.a_row;
    Floats sums[8];
    UNROLLED for (int v = 0; v < vectors; v++) sums[v] = AT(block.start + row * block.start_row + x + v * LANES);
    for (uint64_t mask = masks[row]; mask; mask &= mask - 1) {
      size_t k = _tzcnt_u64(mask);
      Floats factor = SPLAT(a[k * block.a_column]);
      const float *b = block.b + x + k * block.width;
      UNROLLED for (int v = 0; v < vectors; v++) sums[v] += factor * AT(b + v * LANES);
    }
    UNROLLED for (int v = 0; v < vectors; v++) NAMED(finish)(block, row * block.width + x + v * LANES, sums[v]);
  }
}

// `height` rows by `vectors`, over every term.
INLINED void NAMED(dense_tile)(Block block, int row, size_t x, const int height, const int vectors) {
  Floats sums[SUMS];
  UNROLLED for (int i = 0; i < height * vectors; i++) {
    sums[i] = AT(block.start + (row + i / vectors) * block.start_row + x + i % vectors * LANES);
  }
  const float *a = block.a + row * block.a_row, *b = block.b + x;
  for (int k = 0; k < block.depth; k++, a += block.a_column, b += block.width) {
    UNROLLED for (int i = 0; i < height * vectors; i++) {
      sums[i] += SPLAT(a[i / vectors * block.a_row]) * AT(b + i % vectors * LANES);
    }
  }
  UNROLLED for (int i = 0; i < height * vectors; i++) {
    NAMED(finish)(block, (row + i / vectors) * block.width + x + i % vectors * LANES, sums[i]);
  }
}

INLINED void NAMED(dense_strip)(Block block, size_t x, const int vectors) {
  const int height = vectors == 1 ? 8 : SUMS / vectors;
  int row = 0;
  for (; row + height <= block.rows; row += height) NAMED(dense_tile)(block, row, x, height, vectors);
  if (height > 4 && row + 4 <= block.rows) NAMED(dense_tile)(block, row, x, 4, vectors), row += 4;
  for (; row < block.rows; row++) NAMED(dense_tile)(block, row, x, 1, vectors);
}

// The block's columns from `x` on.
KERNEL void NAMED(multiply_block)(const Block *given, size_t x) {
  const Block block = *given;
  uint64_t masks[BLOCK];
  const int vectors = block.width - x >= 8 * LANES ? 8 : 4;
  // Looking for zeros is not worth it in a few rows, or if it would not pay to skip even two terms in three.
  if (x + 4 * LANES <= block.width && block.rows >= LANES && skipping_pays(given, block.rows * block.depth / 3, vectors)) {
    if (block.a_column == 1) NAMED(mask_rows)(block, masks);
    else NAMED(mask_columns)(block, masks);
    int terms = 0;
    for (int row = 0; row < block.rows; row++) terms += __builtin_popcountll(masks[row]);
    if (skipping_pays(given, terms, vectors)) {
      for (; x + 8 * LANES <= block.width; x += 8 * LANES) NAMED(sparse_strip)(block, x, masks, 8);
      for (; x + 4 * LANES <= block.width; x += 4 * LANES) NAMED(sparse_strip)(block, x, masks, 4);
    }
  }
  for (; x + 4 * LANES <= block.width; x += 4 * LANES) NAMED(dense_strip)(block, x, 4);
  for (; x + 2 * LANES <= block.width; x += 2 * LANES) NAMED(dense_strip)(block, x, 2);
  for (; x + LANES <= block.width; x += LANES) NAMED(dense_strip)(block, x, 1);
  // Rows are padded to eight floats, so half of a wider vector may be left.
  if (LANES > ROW_PADDING && x < block.width) multiply_block_avx2(given, x);
}

INLINED Floats NAMED(flushed)(Floats values) { return ZERO_UNLESS((Floats)((Bits)values & INT32_MAX) > 1e-30f, values); }

KERNEL void NAMED(adam)(float *weights, size_t count, const double *factors) {
  float scale = factors[0], first_gain = factors[1], second_gain = factors[2], step_size = factors[3];
  float epsilon = factors[4];
  for (float *at = weights; at < weights + count; at += LANES) {
    Floats gradient = AT(at + count) * scale, first = AT(at + 2 * count), second = AT(at + 3 * count);
    first += first_gain * (gradient - first);
    second += second_gain * (gradient * gradient - second);
    AT(at) -= first * step_size / (INTRINSIC(sqrt_ps)(second) + epsilon);
    AT(at + 2 * count) = NAMED(flushed)(first);
    AT(at + 3 * count) = NAMED(flushed)(second);
  }
}

#undef NAMED
#undef TARGET
#undef LANES
#undef SUMS
#undef INTRINSIC
#undef NOT_ZERO_BITS
