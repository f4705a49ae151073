int is_below(int, int), add_to(int *, int), is_zero(int);
double twice(double);

int main(void) {
  int word = 3;
  if (!is_below(1, -1) || is_below(2, 1) || add_to(&word, 4) != 263) return 1;
  return twice(twice(1.5)) != 6 || !is_zero(0) || is_zero(7);
}
