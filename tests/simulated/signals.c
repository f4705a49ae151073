/* clang -O1 -S -emit-llvm --target=riscv32, less the triple, the layout and the attributes. */

int putchar(int);
void *memcpy(void *, const void *, __SIZE_TYPE__);

static unsigned next(unsigned *seed) { return *seed = *seed * 1664525 + 1013904223; }

static void print(const void *start, int size) {
  for (const unsigned char *byte = start; size--;) putchar(*byte++);
}

static const short taps[8] = {-310, 1207, 5120, 10367, 10367, 5120, 1207, -310};

void fir(unsigned seed, int count) {
  short samples[64];
  for (int i = 0; i < count; i++) samples[i] = next(&seed) >> 16;
  for (int i = 0; i + 8 <= count; i++) {
    int sum = 0;
    for (int tap = 0; tap < 8; tap++) sum += taps[tap] * samples[i + tap];
    print(&sum, sizeof sum);
  }
}

unsigned crc(int count) {
  static const char text[] = "123456789";
  unsigned sum = -1;
  for (int i = 0; i < count; i++) {
    sum ^= text[i];
    for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}

static void merge_sort(int *items, int count) {
  if (count < 2) return;
  int half = count / 2, merged[count];
  merge_sort(items, half);
  merge_sort(items + half, count - half);
  for (int to = 0, left = 0, right = half; to < count; to++)
    merged[to] = right == count || (left < half && items[left] <= items[right]) ? items[left++] : items[right++];
  memcpy(items, merged, count * sizeof *items);
}

void sort(unsigned seed, int count) {
  int items[100];
  for (int i = 0; i < count; i++) items[i] = (int)next(&seed) % 1000;
  merge_sort(items, count);
  print(items, count * sizeof *items);
}

/* More values than registers are alive across a call. */
unsigned crowded(unsigned seed) {
#define SIX(do, row) do(row##0) do(row##1) do(row##2) do(row##3) do(row##4) do(row##5)
#define ALL(do) SIX(do, a) SIX(do, b) SIX(do, c) SIX(do, d)
#define DRAW(name) unsigned name = next(&seed); putchar(name);
#define MIX(name) seed = seed * seed + name;
  ALL(DRAW)
  ALL(MIX)
  return seed;
}
