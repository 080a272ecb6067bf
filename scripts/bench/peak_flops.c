// Prints how many 32-bit multiplications and additions one core does in a CPU second, on vectors of LANES floats that
// never leave the registers. They are not fused, as the kernels' are not.
#include <stdio.h>
#include <time.h>

typedef float Vector __attribute__((vector_size(4 * LANES)));
enum { CHAINS = 7, ROUNDS = 20000000 };

int main(void) {
  volatile float given = 1;
  Vector one = (Vector){0} + given, sums[CHAINS], products[CHAINS], total = {0};
  for (int i = 0; i < CHAINS; i++) sums[i] = one * given, products[i] = one * given;
  clock_t started = clock();
  for (int round = 0; round < ROUNDS; round++) {
    _Pragma("GCC unroll 7") for (int i = 0; i < CHAINS; i++) sums[i] += one, products[i] *= one;
  }
  double seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
  for (int i = 0; i < CHAINS; i++) total += sums[i] + products[i];
  printf("%f\n", 2.0 * LANES * CHAINS * ROUNDS / seconds);
  // Using the results keeps the compiler from dropping the loop.
  return total[0] < 0;
}
