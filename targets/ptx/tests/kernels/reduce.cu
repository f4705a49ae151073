// Sums integers: by a tree in shared memory, then within one warp, then with an atomic.
#include "device.h"

constexpr int Threads = 128;

extern "C" __global__ __attribute__((launch_bounds(Threads)))
void reduce(const int *values, int n, int *total) {
  __shared__ int partial[Threads];
  int t = threadIdx.x, i = blockIdx.x * Threads + t;
  partial[t] = i < n ? values[i] : 0;
  __syncthreads();
  for (int half = blockDim.x / 2; half >= 32; half /= 2) {
    if (t < half)
      partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t >= 32)
    return;
  int sum = partial[t];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __nvvm_shfl_sync_down_i32(-1, sum, distance, 31);
  if (t == 0)
    __nvvm_atom_add_gen_i(total, sum);
}
