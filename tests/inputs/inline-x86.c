extern int from_module;
int subtract(int, int), early(int, int), highest_leaf(void), survive(int, int), in_memory(int *, int);
int swap_bytes(int), keeps_no_flags(int, int), sign(int), bare(void);
unsigned char is_below(int, int);
double root(double);

int main(void) {
  int word = 0;
  if (from_module != 77 || subtract(9, 3) != 5 || early(2, 3) != 35 || highest_leaf() < 1) return 1;
  if (survive(3, 4) != 21 || in_memory(&word, 2) != 7 || word != -7) return 2;
  if (!is_below(1, -1) || is_below(2, 1) || swap_bytes(0x11223344) != 0x11224432) return 3;
  if (root(2.25) != 1.5 || keeps_no_flags(3, 8) != 5 || bare() != 9) return 4;
  return sign(5) != 1 || sign(0) != 0 || sign(-3) != -7 ? 5 : 0;
}
