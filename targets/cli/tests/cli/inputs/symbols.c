// Checks what symbols.ll defines.

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

extern int number, tentative, placed, order;
extern int64_t zeros[1000], second_zero;
extern __thread int per_thread, per_thread_zero;
extern const struct { const char *text; char small; const int *last; } pointers;
int overridden = 2;
int jump(int), thread_sum(void), shared(int), also_shared(int), outer(int (*)(void), int);
double (*address_of_scale(void))(double);
const char *relative_text(void);

static _Unwind_Reason_Code count(struct _Unwind_Context *context, void *frames) {
  ++*(int *)frames;
  return _URC_NO_REASON;
}

static int depth(void) {
  int frames = 0;
  _Unwind_Backtrace(count, &frames);
  return frames;
}

int main(void) {
  assert(number == 7 && tentative == 0 && placed == 9 && order == 123);
  assert((uintptr_t)zeros % 64 == 0 && zeros[999] == 0 && second_zero == 0);
  assert(!strcmp(pointers.text, "a\"b\\\n\3771\t") && pointers.small == 3 && *pointers.last == 4);
  assert(relative_text() == pointers.text);
  assert(jump(0) == 2 && jump(1) == -2);
  per_thread_zero += per_thread;
  assert(thread_sum() == 10);
  assert(address_of_scale()(2) == 5);
  assert(shared(0) == 10 && shared(3) == 43 && also_shared(4) == 54 && shared(5) == -1);
  assert(outer(depth, 100) == depth() + 2);
  puts("ok");
}
