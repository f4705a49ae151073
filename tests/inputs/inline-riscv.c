int increment(int *, int);
long classify(double), calls(long), scaled(long);

int main(void) {
  int word = -200;
  if (increment(&word, 3) != -100 || word != -197 || classify(-0.0) != 8) return 1;
  return calls(5) != -5 || scaled(5) != 40 || scaled(0) != -1;
}
