#include <assert.h>
#include <limits.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

int classify(int), classify_halves(uint64_t, uint64_t), interpret(const char *), hop(bool, bool);
int survive(jmp_buf, int), frames(int), count_down(int, int);
char *caller_address(void);

void jump_back(jmp_buf buffer) { _longjmp(buffer, 1); }

void observe(char *place, int alignment) {
  assert((uintptr_t)place % alignment == 0);
  if (place) place[0] = place[999] = 1;
}

static int expected_class(int x) {
  if (x == INT_MIN || x == 1 || x == 1000 || x == 1003 || x == 1009 || x == 1020) return 1;
  if (x == -3 || x == 4 || x == INT_MAX) return 2;
  if (x == -2 || x == 2) return 3;
  return x == -1 || (x >= 5000 && x <= 5002) ? 4 : 0;
}

int main(void) {
  for (unsigned x = -100; x != 6000; x++) {
    assert(classify(x) == expected_class(x));
    assert(classify(x + INT_MAX) == expected_class(x + INT_MAX));
  }
  assert(classify_halves(0, 1) == 1 && classify_halves(-1, -1) == 2 && classify_halves(-1, 0) == 0);
  assert(interpret("\1\2\1\1\2") == 13);
  assert(hop(false, true) == 10 && hop(true, false) == 20 && hop(true, true) == 31);
  jmp_buf buffer;
  assert(survive(buffer, 7) == 21);
  assert(frames(2000) == 60);
  assert((uintptr_t)(caller_address() - (char *)main) < 4096);
  assert(count_down(5000000, 0) == 10000000);
}
