// When arguments fill every free register, an indirect call in tail position stays a call.
// RUN: on i686; runs -mregparm=3 -ffreestanding
__attribute__((noinline)) static int sum(int a, int b, int c) { return a + b + c; }
int (*volatile pointer)(int, int, int) = sum;
__attribute__((noinline)) int relay(int a, int b, int c) { return pointer(c, a, b); }
int main(void) { return relay(1, 2, 3) != 6; }
