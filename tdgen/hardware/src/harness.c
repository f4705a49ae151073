/* Runs each check on its inputs, and compares what it leaves in the state with what it should.
   It needs no arguments, files or signals, so that it runs on a bare board. See check.rs. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#ifdef __unix__
#include <unistd.h>
#endif

#define CELLS 160
#define CELL 16
#define AT(type, cell) (*(volatile type *)(tdgen_state + CELL * (cell)))
enum { GIVE, WANT, MASK, RELOCATE, CALL, COMPARE, START, END };

typedef void function(unsigned char *);
extern function *const tdgen_checks[];
extern const unsigned char tdgen_script[];

unsigned char tdgen_state[CELLS * CELL] __attribute__((aligned(64)));
char tdgen_array[0x100] __attribute__((aligned(16))) = {1};
#if HAS_THREAD_LOCALS
__thread long tdgen_thread_padding[3] = {1};
__thread char tdgen_thread_array[0x100] __attribute__((aligned(16))) = {1};
#else
static char tdgen_thread_array[1] = {1};
#endif

/* What checks call. */

void tdgen_mark(unsigned char *state) { state[CELL] = 1; }

uintptr_t tdgen_zero(void) { return 0; }

/* IR declares each name in one way, so each other way has an alias. */
#define ALIAS(name, suffix) __typeof__(name) name##suffix __attribute__((alias(#name)));
extern ALIAS(tdgen_array, _elsewhere)
extern ALIAS(tdgen_mark, _elsewhere)
extern ALIAS(tdgen_mark, _eagerly)
#if HAS_THREAD_LOCALS
extern __thread ALIAS(tdgen_thread_array, 0)
extern __thread ALIAS(tdgen_thread_array, 1)
extern __thread ALIAS(tdgen_thread_array, 2)
extern __thread ALIAS(tdgen_thread_array, 3)
#endif

void tdgen_misalignment(void) {
  volatile char local __attribute__((aligned(__BIGGEST_ALIGNMENT__))) = 0;
  volatile uintptr_t address = (uintptr_t)&local;
  AT(char, 1) = address % __BIGGEST_ALIGNMENT__;
}

#define EIGHT(do, n) do(n##0) do(n##1) do(n##2) do(n##3) do(n##4) do(n##5) do(n##6) do(n##7)
#define MANY(do) EIGHT(do, 0) EIGHT(do, 01) EIGHT(do, 02) EIGHT(do, 03)
#define READ(n) uintptr_t word##n = words[n]; double real##n = reals[n];
#define WRITE(n) words[n] = word##n; reals[n] = real##n;
static volatile uintptr_t words[32];
static volatile double reals[32];

/* Uses every register that it may. */
void tdgen_use_registers(void) { MANY(READ) MANY(WRITE) }

static __attribute__((noinline)) void hold(function *callee) { MANY(READ) callee(tdgen_state); MANY(WRITE) }

/* Counts the values that are lost when C keeps all it can in registers across a call. */
void tdgen_count_losses(function *callee) {
  static volatile int n, losses;
  for (n = 0; n < 32; n++) words[n] = n + 100, reals[n] = n + 0.1;
  hold(callee);
  for (n = losses = 0; n < 32; n++) losses += (words[n] != n + 100u) + (reals[n] - n < 0.05 || !(reals[n] - n < 0.15));
  AT(char, 1) = losses + (tdgen_thread_array[0] != 1);
}

/* The script. Its variables are not in registers, which a faulty check may overwrite. */

static unsigned char wanted[CELLS * CELL], mask[CELLS * CELL];
static const unsigned char *volatile next = tdgen_script;
static volatile int check = -1, trial, cells, has_failed;

static void print_cell(const unsigned char *array, int cell) {
  int n;
  putchar(' ');
  for (n = 0; n < CELL; n++) printf("%02x", array[cell * CELL + n]);
}

static void compare(void) {
  int n;
  for (n = 0; n < cells * CELL && !has_failed; n++)
    if ((tdgen_state[n] ^ wanted[n]) & mask[n]) {
      has_failed = 1;
      printf("tdgen differs %d %d %d", check, trial, n / CELL);
      print_cell(wanted, n / CELL);
      print_cell(tdgen_state, n / CELL);
      putchar('\n');
    }
  trial++;
}

static void fill(void) {
  int n;
  for (n = 0; n < cells * CELL; n++) tdgen_state[n] = (n * 37 + n / CELL * 11 + trial * 101) | 2;
}

static void relocate(unsigned char *place, int base) {
  uintptr_t bases[] = {(uintptr_t)tdgen_state, (uintptr_t)tdgen_array, (uintptr_t)tdgen_thread_array,
                       (uintptr_t)tdgen_mark, (uintptr_t)tdgen_use_registers}, address;
  memcpy(&address, place, sizeof address);
  address += bases[base];
  memcpy(place, &address, sizeof address);
}

static __attribute__((noinline)) int step(void) {
  unsigned char *const arrays[] = {tdgen_state, wanted, mask};
  const unsigned char *at = next++;
  switch (*at) {
  case START:
    cells = *next++, trial = has_failed = 0;
    printf("tdgen starts %d\n", ++check);
    fflush(stdout);
#ifdef __unix__
    alarm(PATIENCE); /* A script that runs an emulator may not pass on the order to end. */
#endif
    fill();
    return 1;
  case RELOCATE:
    relocate(arrays[at[1]] + at[2] * CELL + at[3], at[4]);
    next += 4;
    return 1;
  case CALL:
    memcpy(wanted, tdgen_state, cells * CELL);
    memset(mask, 0xff, cells * CELL);
    tdgen_checks[check](tdgen_state);
    return 1;
  case COMPARE:
    compare();
    fill();
    return 1;
  case END:
    return 0;
  default:
    memcpy(arrays[*at] + at[1] * CELL, at + 3, at[2]);
    next += 2 + at[2];
    return 1;
  }
}

int main(void) {
  while (step()) {}
  puts("tdgen ends");
  fflush(stdout);
  return 0;
}
