// A Node addon with AVX2 twins of `multiply` and `adam` from ../assembly, which says what their arguments mean. They
// work on WebAssembly's memory and do the same operations in the same order, eight floats at a time, so they give the
// same bits. That needs -ffp-contract=off: a fused multiply-add rounds once where WebAssembly rounds twice.
#include <immintrin.h>
#include <math.h>
#include <node_api.h>
#include <stddef.h>
#include <stdint.h>

// Only these functions use the new instructions, so the addon can load on any x86-64 processor and check for them.
#define KERNEL static __attribute__((target("avx2,bmi")))
#define INLINED KERNEL inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

enum { LANES = 8, BLOCK = 64 };
// With fewer rows or less depth, finding the zeros costs more than skipping them saves. A is then usually a network's
// inputs, which have few zeros anyway.
enum { LEAST_SPARSE = 24 };

// A block of a product. Strides are in floats. Its terms are added to the rows at `start`.
typedef struct {
  const float *a, *b, *start, *gates;
  float *c;
  size_t a_row, a_column, start_row, width;
  int rows, depth;
  float floor;
} Block;

INLINED __m256i is_not_zero(const float *values) {
  return _mm256_castps_si256(_mm256_cmp_ps(_mm256_loadu_ps(values), _mm256_setzero_ps(), _CMP_NEQ_UQ));
}

INLINED void mask_rows(Block block, uint64_t *masks) {
  // Packing works within each half of a vector, and this undoes the order that it leaves.
  const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  for (int row = 0; row < block.rows; row++) {
    uint64_t mask = 0;
    for (int k = 0; k < block.depth; k += 32) {
      const float *at = block.a + row * block.a_row + k;
      __m256i low = _mm256_packs_epi32(is_not_zero(at), is_not_zero(at + 8));
      __m256i high = _mm256_packs_epi32(is_not_zero(at + 16), is_not_zero(at + 24));
      __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, high), in_order);
      mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << k;
    }
    masks[row] = mask & (UINT64_MAX >> (BLOCK - block.depth));
  }
}

INLINED void mask_columns(Block block, uint64_t *masks) {
  for (int row = 0; row < block.rows; row += LANES) {
    const float *a = block.a + row;
    __m256i low = _mm256_setzero_si256(), high = low;
    int k = block.depth - 1;
    for (; k >= 32; k--) high = _mm256_sub_epi32(_mm256_add_epi32(high, high), is_not_zero(a + k * block.a_column));
    for (; k >= 0; k--) low = _mm256_sub_epi32(_mm256_add_epi32(low, low), is_not_zero(a + k * block.a_column));
    __m256i even = _mm256_unpacklo_epi32(low, high), odd = _mm256_unpackhi_epi32(low, high);
    _mm256_storeu_si256((__m256i *)(masks + row), _mm256_permute2x128_si256(even, odd, 0x20));
    _mm256_storeu_si256((__m256i *)(masks + row + 4), _mm256_permute2x128_si256(even, odd, 0x31));
  }
}

INLINED void finish(Block block, size_t at, __m256 sum) {
  if (block.gates) {
    sum = _mm256_and_ps(sum, _mm256_cmp_ps(_mm256_loadu_ps(block.gates + at), _mm256_setzero_ps(), _CMP_GT_OQ));
  } else {
    sum = _mm256_max_ps(_mm256_set1_ps(block.floor), sum);
  }
  _mm256_storeu_ps(block.c + at, sum);
}

// One row by `vectors` at a time, from column `x`, over only the terms in the row's mask.
INLINED void sparse_strip(Block block, size_t x, const uint64_t *masks, const int vectors) {
  for (int row = 0; row < block.rows; row++) {
    const float *a = block.a + row * block.a_row;
    __m256 sums[8];
    UNROLLED for (int v = 0; v < vectors; v++) {
      sums[v] = _mm256_loadu_ps(block.start + row * block.start_row + x + v * LANES);
    }
    for (uint64_t mask = masks[row]; mask; mask &= mask - 1) {
      size_t k = _tzcnt_u64(mask);
      __m256 factor = _mm256_broadcast_ss(a + k * block.a_column);
      const float *b = block.b + x + k * block.width;
      UNROLLED for (int v = 0; v < vectors; v++) sums[v] += factor * _mm256_loadu_ps(b + v * LANES);
    }
    UNROLLED for (int v = 0; v < vectors; v++) finish(block, row * block.width + x + v * LANES, sums[v]);
  }
}

// `height` rows by `vectors`, which is at most eight sums, over every term.
INLINED void dense_tile(Block block, int row, size_t x, const int height, const int vectors) {
  __m256 sums[8];
  UNROLLED for (int i = 0; i < height * vectors; i++) {
    sums[i] = _mm256_loadu_ps(block.start + (row + i / vectors) * block.start_row + x + i % vectors * LANES);
  }
  const float *a = block.a + row * block.a_row, *b = block.b + x;
  for (int k = 0; k < block.depth; k++, a += block.a_column, b += block.width) {
    UNROLLED for (int i = 0; i < height * vectors; i++) {
      sums[i] += _mm256_set1_ps(a[i / vectors * block.a_row]) * _mm256_loadu_ps(b + i % vectors * LANES);
    }
  }
  UNROLLED for (int i = 0; i < height * vectors; i++) {
    finish(block, (row + i / vectors) * block.width + x + i % vectors * LANES, sums[i]);
  }
}

INLINED void dense_strip(Block block, size_t x, const int vectors) {
  int row = 0;
  for (; row + 8 / vectors <= block.rows; row += 8 / vectors) dense_tile(block, row, x, 8 / vectors, vectors);
  for (; row < block.rows; row++) dense_tile(block, row, x, 1, vectors);
}

KERNEL void multiply_block(Block block) {
  uint64_t masks[BLOCK];
  size_t x = 0;
  if (block.width >= 4 * LANES && block.depth >= LEAST_SPARSE && block.rows >= LEAST_SPARSE) {
    if (block.a_column == 1) mask_rows(block, masks);
    else mask_columns(block, masks);
    for (; x + 8 * LANES <= block.width; x += 8 * LANES) sparse_strip(block, x, masks, 8);
    for (; x + 4 * LANES <= block.width; x += 4 * LANES) sparse_strip(block, x, masks, 4);
  }
  for (; x + 4 * LANES <= block.width; x += 4 * LANES) dense_strip(block, x, 4);
  for (; x + 2 * LANES <= block.width; x += 2 * LANES) dense_strip(block, x, 2);
  if (x < block.width) dense_strip(block, x, 1);
}

static void multiply(Block whole) {
  for (int k = 0; k < whole.depth; k += BLOCK) {
    int is_last = k + BLOCK >= whole.depth;
    for (int row = 0; row < whole.rows; row += BLOCK) {
      Block block = whole;
      block.a += row * whole.a_row + k * whole.a_column;
      block.b += k * whole.width;
      block.c += row * whole.width;
      if (k > 0) block.start = block.c, block.start_row = whole.width;
      block.rows = whole.rows - row < BLOCK ? whole.rows - row : BLOCK;
      block.depth = is_last ? whole.depth - k : BLOCK;
      block.floor = is_last ? whole.floor : -INFINITY;
      block.gates = is_last && whole.gates ? whole.gates + row * whole.width : NULL;
      multiply_block(block);
    }
  }
}

INLINED __m256 flushed(__m256 values) {
  __m256 size = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), values);
  return _mm256_and_ps(values, _mm256_cmp_ps(size, _mm256_set1_ps(1e-30f), _CMP_GT_OQ));
}

KERNEL void adam(float *weights, size_t count, float scale, float first_gain, float second_gain, float step_size,
                 float epsilon) {
  for (float *at = weights; at < weights + count; at += LANES) {
    __m256 gradient = _mm256_loadu_ps(at + count) * scale;
    __m256 first = _mm256_loadu_ps(at + 2 * count), second = _mm256_loadu_ps(at + 3 * count);
    first += first_gain * (gradient - first);
    second += second_gain * (gradient * gradient - second);
    _mm256_storeu_ps(at, _mm256_loadu_ps(at) - first * step_size / (_mm256_sqrt_ps(second) + epsilon));
    _mm256_storeu_ps(at + 2 * count, flushed(first));
    _mm256_storeu_ps(at + 3 * count, flushed(second));
  }
}

// Each number passed to an addon costs a call into Node, so the arguments wait at the start of the memory, as doubles.
// The one true argument is a view of that memory.
typedef struct {
  double *arguments;
  double bytes;
} Memory;

enum { MOST_ARGUMENTS = 11, OVERRUN_BYTES = 128 };

static Memory memory_of(napi_env env, napi_callback_info info) {
  size_t count = 1, length = 0;
  napi_value view;
  napi_typedarray_type type = napi_int8_array;
  void *data = NULL;
  napi_get_cb_info(env, info, &count, &view, NULL, NULL);
  napi_get_typedarray_info(env, view, &type, &length, &data, NULL, NULL);
  if (type == napi_float64_array && length >= MOST_ARGUMENTS) return (Memory){data, 8.0 * length};
  napi_throw_type_error(env, NULL, "a native kernel needs a Float64Array of the kernels' memory");
  return (Memory){NULL, 0};
}

// WebAssembly traps outside its memory. Native code has to check.
static int fits(Memory memory, double address, double bytes) {
  return address >= 0 && bytes >= 0 && address + bytes + OVERRUN_BYTES <= memory.bytes;
}

static float *floats_at(Memory memory, double address) { return (float *)((char *)memory.arguments + (size_t)address); }

static napi_value refuse(napi_env env) {
  napi_throw_range_error(env, NULL, "a native kernel was asked to work outside its memory");
  return NULL;
}

static napi_value call_multiply(napi_env env, napi_callback_info info) {
  Memory memory = memory_of(env, info);
  if (!memory.arguments) return NULL;
  const double *in = memory.arguments;
  double a = in[0], a_row = in[1], a_column = in[2], b = in[3], biases = in[4], c = in[5];
  double rows = in[6], depth = in[7], columns = in[8], floor = in[9], gates = in[10];
  if (rows < 1) return NULL;
  if (!(depth >= 1 && fits(memory, 0, 4 * columns) && a_row >= 0 && a_column >= 4)) return refuse(env);
  size_t width = ((size_t)columns + LANES - 1) / LANES * LANES;
  if (!(fits(memory, a, (rows - 1) * a_row + (depth - 1) * a_column + 4) && fits(memory, b, 4 * depth * width) &&
        fits(memory, biases, 4 * width) && fits(memory, c, 4 * rows * width) && fits(memory, gates, 4 * rows * width))) {
    return refuse(env);
  }
  multiply((Block){.a = floats_at(memory, a),
                   .b = floats_at(memory, b),
                   .start = floats_at(memory, biases),
                   .gates = gates ? floats_at(memory, gates) : NULL,
                   .c = floats_at(memory, c),
                   .a_row = (size_t)a_row / 4,
                   .a_column = (size_t)a_column / 4,
                   .width = width,
                   .rows = rows,
                   .depth = depth,
                   .floor = floor});
  return NULL;
}

static napi_value call_adam(napi_env env, napi_callback_info info) {
  Memory memory = memory_of(env, info);
  if (!memory.arguments) return NULL;
  const double *in = memory.arguments;
  if (!fits(memory, in[0], 4 * in[1])) return refuse(env);
  adam(floats_at(memory, in[0]), (size_t)in[1] / 4, in[2], in[3], in[4], in[5], in[6]);
  return NULL;
}

// On a processor without these instructions, the addon exports nothing.
NAPI_MODULE_INIT() {
  const napi_property_descriptor functions[] = {
      {.utf8name = "multiply", .method = call_multiply},
      {.utf8name = "adam", .method = call_adam},
  };
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) {
    napi_define_properties(env, exports, 2, functions);
  }
  return exports;
}
