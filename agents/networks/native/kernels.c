// A Node addon with wider twins of `multiply` and `adam` from ../assembly, which says what their arguments mean. They
// work on WebAssembly's memory and do the same operations in the same order, 8 or 16 floats at a time, so they give the
// same bits. That needs -ffp-contract=off: a fused multiply-add rounds once where WebAssembly rounds twice.
#include <immintrin.h>
#include <math.h>
#include <node_api.h>
#include <stddef.h>
#include <stdint.h>

enum { BLOCK = 64, ROW_PADDING = 8 };

// A block of a product. Strides are in floats. Its terms are added to the rows at `start`.
typedef struct {
  const float *a, *b, *start, *gates;
  float *c;
  size_t a_row, a_column, start_row, width;
  int rows, depth;
  float floor;
} Block;

// Counted in loads: skipping zeros takes one more for each term that is left, and loses about 80 on each row, mostly
// where the processor guesses wrong how many terms it has.
static int skipping_pays(const Block *block, int terms, int vectors) {
  return terms * (vectors + 1) + 80 * block->rows < block->rows * block->depth * vectors;
}

#define NAMED(name) name##_avx2
#define TARGET "avx2,bmi,popcnt"
#define LANES 8
#define SUMS 8
#define INTRINSIC(name) _mm256_##name
#define NOT_ZERO_BITS(values) _mm256_movemask_ps(_mm256_cmp_ps(values, _mm256_setzero_ps(), _CMP_NEQ_UQ))
#include "vectors.h"

#define NAMED(name) name##_avx512
#define TARGET "avx512f,avx512dq,bmi,popcnt"
#define LANES 16
#define SUMS 16
#define INTRINSIC(name) _mm512_##name
#define NOT_ZERO_BITS(values) _mm512_cmp_ps_mask(values, _mm512_setzero_ps(), _CMP_NEQ_UQ)
#include "vectors.h"

typedef struct {
  const char *name;
  void (*multiply_block)(const Block *block, size_t x);
  void (*adam)(float *weights, size_t count, const double *factors);
} Width;

static const Width AVX2 = {"avx2", multiply_block_avx2, adam_avx2};
static const Width AVX512 = {"avx512", multiply_block_avx512, adam_avx512};

static void multiply(const Width *width, Block whole) {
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
      width->multiply_block(&block, 0);
    }
  }
}

// Each number passed to an addon costs a call into Node, so the arguments wait at the start of the memory, as doubles.
// The one true argument is a view of that memory.
typedef struct {
  double *arguments;
  double bytes;
  const Width *width;
} Memory;

enum { MOST_ARGUMENTS = 11, OVERRUN_BYTES = 128 };

static Memory memory_of(napi_env env, napi_callback_info info) {
  size_t count = 1, length = 0;
  napi_value view;
  napi_typedarray_type type = napi_int8_array;
  void *data = NULL, *width = NULL;
  napi_get_cb_info(env, info, &count, &view, NULL, &width);
  napi_get_typedarray_info(env, view, &type, &length, &data, NULL, NULL);
  if (type == napi_float64_array && length >= MOST_ARGUMENTS) return (Memory){data, 8.0 * length, width};
  napi_throw_type_error(env, NULL, "a native kernel needs a Float64Array of the kernels' memory");
  return (Memory){NULL, 0, NULL};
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
  size_t width = ((size_t)columns + ROW_PADDING - 1) / ROW_PADDING * ROW_PADDING;
  if (!(fits(memory, a, (rows - 1) * a_row + (depth - 1) * a_column + 4) && fits(memory, b, 4 * depth * width) &&
        fits(memory, biases, 4 * width) && fits(memory, c, 4 * rows * width) && fits(memory, gates, 4 * rows * width))) {
    return refuse(env);
  }
  Block whole = {.a = floats_at(memory, a),
                 .b = floats_at(memory, b),
                 .start = floats_at(memory, biases),
                 .gates = gates ? floats_at(memory, gates) : NULL,
                 .c = floats_at(memory, c),
                 .a_row = (size_t)a_row / 4,
                 .a_column = (size_t)a_column / 4,
                 .width = width,
                 .rows = rows,
                 .depth = depth,
                 .floor = floor};
  multiply(memory.width, whole);
  return NULL;
}

static napi_value call_adam(napi_env env, napi_callback_info info) {
  Memory memory = memory_of(env, info);
  if (!memory.arguments) return NULL;
  const double *in = memory.arguments;
  if (!fits(memory, in[0], 4 * in[1])) return refuse(env);
  memory.width->adam(floats_at(memory, in[0]), (size_t)in[1] / 4, in + 2);
  return NULL;
}

static void export_width(napi_env env, napi_value exports, const Width *width) {
  const napi_property_descriptor functions[] = {
      {.utf8name = "multiply", .method = call_multiply, .data = (void *)width},
      {.utf8name = "adam", .method = call_adam, .data = (void *)width},
  };
  napi_value kernels;
  napi_create_object(env, &kernels);
  napi_define_properties(env, kernels, 2, functions);
  napi_set_named_property(env, exports, width->name, kernels);
}

// The addon exports only the widths that this processor has.
NAPI_MODULE_INIT() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi")) return exports;
  export_width(env, exports, &AVX2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) export_width(env, exports, &AVX512);
  return exports;
}
