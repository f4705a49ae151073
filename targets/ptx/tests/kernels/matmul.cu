// c = a * b for square matrices, a tile of each at a time.
#include "device.h"

constexpr int Tile = 8;

extern "C" __global__ void matmul(int n, const float *a, const float *b, float *c) {
  __shared__ float left[Tile][Tile], right[Tile][Tile];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * Tile + x, row = blockIdx.y * Tile + y;
  float sum = 0;
  for (int start = 0; start < n; start += Tile) {
    left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    right[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < Tile; k++)
      sum = __builtin_fmaf(left[y][k], right[k][x], sum);
    __syncthreads();
  }
  if (row < n && column < n)
    c[row * n + column] = sum;
}
