#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

int thread_sum(int);
void bump(uint8_t *, int16_t *, int32_t *, int64_t *, double *), shuffle_bytes(char *, uint8_t);
void copy_some(int *, const int *, uint8_t, uint8_t);
int8_t chain(int8_t *);
bool is_nan_or_positive_subnormal(double);

__thread int foreign = 8;
static _Alignas(8) struct { int64_t wide; double real; int32_t word; uint8_t guard, byte; int16_t half; } shared;

static void *work(void *unused) {
  assert(thread_sum(1) == 21 && thread_sum(0) == 36);
  for (int i = 0; i < 10000; i++) bump(&shared.byte, &shared.half, &shared.word, &shared.wide, &shared.real);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, work, 0);
  work(0);
  pthread_join(thread, 0);
  assert(shared.guard == 0 && shared.byte == 20000 % 256 && shared.half == -20000 && shared.word == 40000);
  assert(shared.wide == 20000 * 0x100000001 && shared.real == 20000);

  _Alignas(4) int8_t bytes[4] = {1, 2, 3, 4};
  assert(chain(bytes + 2) == -14 && !memcmp(bytes, (int8_t[]){1, 2, -97, 4}, 4));

  _Alignas(4) char got[100], want[100];
  for (int i = 0; i < 100; i++) got[i] = want[i] = i + 1;
  shuffle_bytes(got, 0xab);
  memmove(want + 3, want, 23);
  memcpy(want + 41, want, 7);
  memset(want, 0xab, 11);
  memset(want + 64, 0, 29);
  assert(!memcmp(got, want, 100));

  int to[4] = {0};
  copy_some(to, (int[]){1, 2, 3, 4}, 5, 7);
  assert(!memcmp(to, (int[]){1, 9, 3, 0}, sizeof to));
  copy_some(0, 0, 0, 0);

  assert(is_nan_or_positive_subnormal(-NAN) && is_nan_or_positive_subnormal(0x1p-1030));
  assert(!is_nan_or_positive_subnormal(-0x1p-1030) && !is_nan_or_positive_subnormal(INFINITY));
  assert(!is_nan_or_positive_subnormal(0) && !is_nan_or_positive_subnormal(1));
}
