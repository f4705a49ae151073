// Each thread sorts a row in local memory and summarizes it. This takes direct, indirect and
// recursive calls, and structures as arguments and results.
#include "device.h"

constexpr int Most = 24;

struct Options { short width; char order; double scale; };
struct Summary { int first; short steps; double median; };
using Order = bool (*)(int, int);

static __device__ __noinline__ bool rising(int a, int b) { return a < b; }
static __device__ __noinline__ bool falling(int a, int b) { return a > b; }
__device__ Order orders[] = {rising, falling};

static __device__ __noinline__ short sort(int *row, int n, Order before) {
  if (n < 2)
    return 0;
  short steps = sort(row, n - 1, before);
  int last = row[n - 1], at = n - 1;
  while (at > 0 && before(last, row[at - 1]))
    at--;
  __builtin_memmove(row + at + 1, row + at, (n - 1 - at) * sizeof(int));
  row[at] = last;
  return steps + (n - 1 - at);
}

__device__ __noinline__ Summary summarize(const int *source, Options options) {
  int row[Most];
  __builtin_memcpy(row, source, options.width * sizeof(int));
  short steps = sort(row, options.width, orders[options.order]);
  return {row[0], steps, row[options.width / 2] * options.scale};
}

extern "C" __global__ void medians(const int *rows, Options options, double *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Summary summary = summarize(rows + i * options.width, options);
  out[3 * i] = summary.first;
  out[3 * i + 1] = summary.steps;
  out[3 * i + 2] = summary.median;
}
