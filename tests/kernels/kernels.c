// Loops that clang vectorizes, and arithmetic on short vectors. `main NAME` runs one, and prints a sum.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 4096 };
#define KERNEL __attribute__((noinline)) static void

typedef float Pair __attribute__((vector_size(8)));
typedef float Quad __attribute__((vector_size(16)));
typedef uint8_t Bytes __attribute__((vector_size(16)));

float f[N], g[N], h[N];
double d[N], e[N];
int32_t i32[N], j32[N];
int16_t i16[N], j16[N];
uint8_t a8[4 * N], b8[4 * N], c8[4 * N];
uint64_t total;

KERNEL saxpy(void) {
  for (int i = 0; i < N; i++) h[i] = 1.5f * f[i] + g[i];
}

KERNEL polynomial(void) {
  for (int i = 0; i < N; i++) e[i] = ((d[i] * 0.25 + 1.5) * d[i] - 2.0) * d[i] + 0.125;
}

KERNEL clamp(void) {
  for (int i = 0; i < N; i++) h[i] = f[i] < 10.0f ? 10.0f : f[i] > 200.0f ? 200.0f : f[i];
}

KERNEL pairs(void) {
  for (int i = 0; i < N; i += 2) {
    Pair a, b;
    memcpy(&a, f + i, 8), memcpy(&b, g + i, 8);
    Pair turned = a * b[0] + __builtin_shufflevector(a, a, 1, 0) * (Pair){-b[1], b[1]};
    memcpy(h + i, &turned, 8);
  }
}

KERNEL cross_products(void) {
  for (int i = 0; i < N; i += 4) {
    Quad a, b;
    memcpy(&a, f + i, 16), memcpy(&b, g + i, 16);
    Quad c = __builtin_shufflevector(a, a, 1, 2, 0, 3) * __builtin_shufflevector(b, b, 2, 0, 1, 3) -
             __builtin_shufflevector(a, a, 2, 0, 1, 3) * __builtin_shufflevector(b, b, 1, 2, 0, 3);
    memcpy(h + i, &c, 16);
  }
}

KERNEL blend(void) {
  for (int i = 0; i < 4 * N; i++) c8[i] = (a8[i] * 77 + b8[i] * 179) >> 8;
}

KERNEL blur(void) {
  for (int i = 1; i < 4 * N - 1; i++) c8[i] = (a8[i - 1] + 2 * a8[i] + a8[i + 1] + 2) >> 2;
}

KERNEL threshold(void) {
  for (int i = 0; i < 4 * N; i++) c8[i] = a8[i] > b8[i] ? 255 : a8[i] >> 1;
}

KERNEL bytes_to_floats(void) {
  for (int i = 0; i < N; i++) h[i] = a8[i] * (1.0f / 255);
}

KERNEL sum(void) {
  int32_t all = 0;
  for (int i = 0; i < N; i++) all += i32[i] ^ j32[i];
  total += all;
}

KERNEL dot_product(void) {
  int32_t all = 0;
  for (int i = 0; i < N; i++) all += i16[i] * j16[i];
  total += all;
}

KERNEL greatest(void) {
  int32_t most = 0;
  for (int i = 0; i < N; i++) most = i32[i] > most ? i32[i] : most;
  total += most;
}

KERNEL count_equal(void) {
  int32_t count = 0;
  for (int i = 0; i < 4 * N; i++) count += a8[i] == b8[i];
  total += count;
}

KERNEL interleave_bytes(void) {
  for (int i = 0; i < 2 * N; i++) c8[2 * i] = a8[i], c8[2 * i + 1] = b8[i];
}

KERNEL swap_channels(void) {
  for (int i = 0; i < 4 * N; i += 16) {
    Bytes x;
    memcpy(&x, a8 + i, 16);
    x = __builtin_shufflevector(x, x, 2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15);
    memcpy(c8 + i, &x, 16);
  }
}

#define NAMED(kernel) {#kernel, kernel}
static const struct {
  const char *name;
  void (*run)(void);
} kernels[] = {
    NAMED(saxpy), NAMED(polynomial), NAMED(clamp), NAMED(pairs), NAMED(cross_products),
    NAMED(blend), NAMED(blur), NAMED(threshold), NAMED(bytes_to_floats), NAMED(sum),
    NAMED(dot_product), NAMED(greatest), NAMED(count_equal), NAMED(interleave_bytes),
    NAMED(swap_channels),
};

int main(int argc, char **argv) {
  uint32_t seed = 1;
  for (int i = 0; i < 4 * N; i++) {
    seed = seed * 1664525 + 1013904223;
    a8[i] = seed >> 24, b8[i] = seed >> 16;
    d[i % N] = f[i % N] = a8[i], g[i % N] = b8[i];
    i32[i % N] = seed >> 14, j32[i % N] = seed >> 15, i16[i % N] = a8[i] - 128, j16[i % N] = b8[i];
  }
  for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
    if (argc < 2) puts(kernels[k].name);
    if (argc < 2 || strcmp(argv[1], kernels[k].name)) continue;
    for (int turn = 0; turn < 30000; turn++) {
      kernels[k].run();
      __asm__ volatile("" ::: "memory");
    }
    for (int i = 0; i < N; i++) total = total * 31 + (int64_t)h[i] + (int64_t)e[i] + c8[4 * i + i % 4];
    printf("%llu\n", (unsigned long long)total);
  }
  return 0;
}
