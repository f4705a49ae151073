/* sse2.ll is this file, by: clang -O2 -S -emit-llvm -DNAME=ours -ffreestanding */
#include <emmintrin.h>

#ifndef NAME
#define NAME theirs
#endif

void NAME(__m128i *out, __m128i a, __m128i b, int n) {
  __m128i count = _mm_cvtsi32_si128(n);
#define BINARY(name) *out++ = _mm_##name(a, b);
#define SHIFT(name, lanes) *out++ = _mm_##name##_##lanes(a, *(volatile __m128i *)&count); *out++ = _mm_##name##i_##lanes(a, n);
  BINARY(avg_epu8) BINARY(avg_epu16) BINARY(mulhi_epi16) BINARY(mulhi_epu16) BINARY(madd_epi16)
  BINARY(sad_epu8) BINARY(packs_epi16) BINARY(packus_epi16) BINARY(packs_epi32)
  SHIFT(sll, epi16) SHIFT(sll, epi32) SHIFT(sll, epi64) SHIFT(srl, epi16) SHIFT(srl, epi32)
  SHIFT(srl, epi64) SHIFT(sra, epi16) SHIFT(sra, epi32)
}

#if __STDC_HOSTED__
#include <assert.h>
#include <string.h>

void ours(__m128i *, __m128i, __m128i, int);

int main(void) {
  __m128i a = _mm_set_epi32(0x80017fff, -77, 0x12345678, 200), b = _mm_set_epi32(9, 0xfedc8000, -1, 70000);
  for (int n = 0; n < 70; n += 3) {
    __m128i got[25], expected[25];
    ours(got, a, b, n);
    theirs(expected, a, b, n);
    assert(!memcmp(got, expected, sizeof got));
  }
}
#endif
