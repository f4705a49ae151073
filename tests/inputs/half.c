#include <assert.h>

union bits { unsigned word; float value; };
float second(int, float, float);
unsigned ninth(float, float, float, float, float, float, float, float, float);

int main(void) {
  union bits one = {0xffff3c00}, two = {0xffff4000};
  float x = one.value;
  assert((union bits){.value = second(0, x, two.value)}.word == 0xffffc000);
  assert(ninth(x, x, x, x, x, x, x, x, two.value) == 0x4000);
}
