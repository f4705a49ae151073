struct point { int x; long y; };
volatile int sink;

__attribute__((noinline)) int leaf(int value) {
  sink = value;
  return value + 1;
}

static inline __attribute__((always_inline)) int middle(int factor) {
  int product = leaf(factor * 3);
  return product * factor;
}

__attribute__((noinline)) int outer(int count, struct point *where) {
  int local = count + 5;
  sink = local;
  where->y += middle(local);
  sink = count;
  return local + count;
}

int main(void) {
  struct point origin = { 7, 8 };
  return outer(sink + 2, &origin) != 9;
}
