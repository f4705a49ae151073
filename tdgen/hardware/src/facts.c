/* Prints what the tests must know of the C compiler. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

struct large { long words[10]; };
static volatile long second;
static void two_words(void *first, long next) { (void)first; second = next; }
static void (*volatile callee)() = (void (*)())two_words;

struct pair { double first, second; };
static struct pair room, other;

/* It never returns, since its caller has the wrong idea of its result. */
static struct pair finish(struct pair *first) {
  printf(" %d\n", first == &room);
  fflush(stdout);
  exit(0);
}

int main(void) {
  static const union { short number; char bytes[2]; } one = {1};
  static struct large large;
  /* If a large struct goes as its address, the word after it arrives as the second argument. */
  ((void (*)(struct large, long))callee)(large, 12345);
  printf("tdgen facts %d %d %d %d %d", (int)sizeof(void *) * 8, one.bytes[0] == 0, DBL_MANT_DIG,
         LDBL_MANT_DIG, second == 12345);
  /* If a pair is returned through a hidden first argument, the real one comes second. */
  callee = (void (*)())finish;
  ((void (*)(struct pair *, struct pair *))callee)(&room, &other);
  return 0;
}
