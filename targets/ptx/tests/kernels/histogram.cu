// Counts bytes by class, through a table in constant memory and counters in shared memory.
#include "device.h"

constexpr int Classes = 8;
__constant__ signed char class_of_nibble[16] = {0, 1, 1, 2, 3, 5, -1, 7, 4, 4, 6, -1, 2, 0, 7, 3};

extern "C" __global__ void histogram(const unsigned char *bytes, long n, bool high, int *counts) {
  __shared__ int local[Classes];
  if (threadIdx.x < Classes)
    local[threadIdx.x] = 0;
  __syncthreads();
  for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int found = class_of_nibble[high ? bytes[i] >> 4 : bytes[i] & 15];
    if (found >= 0)
      __nvvm_atom_add_gen_i(&local[found], 1);
  }
  __syncthreads();
  if (threadIdx.x < Classes)
    __nvvm_atom_add_gen_i(&counts[threadIdx.x], local[threadIdx.x]);
}
