#include <cpuid.h>
#include <immintrin.h>
#include <stdio.h>

#define VECTOR(value) ({ __m128i bits = (__m128i)(value); printf(#value " %llx %llx\n", bits[0], bits[1]); })
#define SCALAR(value) printf(#value " %llx\n", (long long)(value))

volatile __m128i first = {0x8123456789abcdef, 0x7edcba9876543210}, second = {0x0f1e2d3c8b0a6978, 0x8796a5b403d2e1f0};
volatile __m128 floats[] = {{1.5f, -2.75f, 3e10f, 0.5f}, {-7, 2.25f, 9, 0.125f}};
volatile __m128d doubles[] = {{-2.6, 1e12}, {4.5, 0.25}};

__attribute__((preserve_most, noinline)) long most(long a, long b) { return printf("%ld\n", a * b) + a; }
__attribute__((preserve_all, noinline)) long all(double a, long b) { return printf("%f\n", a) + b; }

#define WIDE(value) ({ __m256i bits = (__m256i)(value); printf(#value " %llx %llx %llx %llx\n", bits[0], bits[1], bits[2], bits[3]); })

__attribute__((target("avx2,bmi2"))) void in_halves(void) {
  __m256i c = _mm256_set_m128i(first, second), d = _mm256_set_m128i(second + first, first);
  __m256 z = _mm256_set_m128(floats[0], floats[1]);
  WIDE(_mm256_shuffle_epi8(c, d));
  WIDE(_mm256_avg_epu16(c, d));
  WIDE(_mm256_madd_epi16(c, d));
  WIDE(_mm256_sad_epu8(c, d));
  WIDE(_mm256_packus_epi16(c, d));
  WIDE(_mm256_packs_epi32(c, d));
  WIDE(_mm256_hadd_epi32(c, d));
  WIDE(_mm256_maddubs_epi16(c, d));
  WIDE(_mm256_sign_epi8(c, d));
  WIDE(_mm256_sllv_epi32(c, d & _mm256_set1_epi64x(0x2f0000002f)));
  WIDE(_mm256_srlv_epi64(c, d & _mm256_set1_epi64x(0x4f)));
  WIDE(_mm256_srav_epi32(c, d & _mm256_set1_epi64x(0x2f0000002f)));
  WIDE(_mm256_slli_epi32(c, 7));
  WIDE(_mm256_sra_epi16(c, _mm_set_epi64x(0, 3)));
  WIDE(_mm256_blendv_epi8(c, d, c ^ d));
  WIDE(_mm256_max_ps(z, -z));
  WIDE(_mm256_hadd_ps(z, z * z));
  WIDE(_mm256_round_ps(z, 9));
  WIDE(_mm256_cvtps_epi32(z));
  SCALAR(_pdep_u64(c[0], d[1])), SCALAR(_pext_u32(c[0], d[1]));
  _mm256_zeroupper();
}

__attribute__((target("avx512f,vpclmulqdq,vaes"))) void in_quarters(void) {
  __m512i e = {first[0], second[1], 3, first[1], second[0], -6, first[0] >> 7, 8}, f = ~e >> 3;
  __m512i g = _mm512_aesenc_epi128(_mm512_clmulepi64_epi128(e, f, 0x01), f);
  for (int lane = 0; lane < 8; lane++) SCALAR(g[lane]);
}

int main(void) {
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("vpclmulqdq")) in_quarters();
  if (__builtin_cpu_supports("avx2")) in_halves();
  __m128i a = first, b = second;
  __m128 x = floats[0], y = floats[1];
  __m128d u = doubles[0], v = doubles[1];
  _mm_sfence(), _mm_lfence(), _mm_mfence(), _mm_clflush(&a), _mm_setcsr(_mm_getcsr());
  VECTOR(_mm_aesenc_si128(a, b));
  VECTOR(_mm_aesenclast_si128(a, b));
  VECTOR(_mm_aesdec_si128(a, b));
  VECTOR(_mm_aesdeclast_si128(a, b));
  VECTOR(_mm_avg_epu8(a, b));
  VECTOR(_mm_mulhi_epi16(a, b));
  VECTOR(_mm_madd_epi16(a, b));
  VECTOR(_mm_sad_epu8(a, b));
  VECTOR(_mm_packs_epi16(a, b));
  VECTOR(_mm_packus_epi32(a, b));
  VECTOR(_mm_shuffle_epi8(a, b));
  VECTOR(_mm_hadd_epi16(a, b));
  VECTOR(_mm_hadd_epi32(a, b));
  VECTOR(_mm_hadds_epi16(a, b));
  VECTOR(_mm_hsub_epi16(a, b));
  VECTOR(_mm_hsub_epi32(a, b));
  VECTOR(_mm_hsubs_epi16(a, b));
  VECTOR(_mm_maddubs_epi16(a, b));
  VECTOR(_mm_mulhrs_epi16(a, b));
  VECTOR(_mm_sign_epi8(a, b));
  VECTOR(_mm_sign_epi16(a, b));
  VECTOR(_mm_sign_epi32(a, b));
  VECTOR(_mm_aesimc_si128(a));
  VECTOR(_mm_aeskeygenassist_si128(a, 0x80));
  VECTOR(_mm_clmulepi64_si128(a, b, 0x10));
  VECTOR(_mm_minpos_epu16(a));
  VECTOR(_mm_mpsadbw_epu8(a, b, 5));
  VECTOR(_mm_blendv_epi8(a, b, a ^ b));
  VECTOR(_mm_min_ps(x, y));
  VECTOR(_mm_min_pd(u, v));
  VECTOR(_mm_max_ps(x, y));
  VECTOR(_mm_max_pd(u, v));
  VECTOR(_mm_addsub_ps(x, y));
  VECTOR(_mm_addsub_pd(u, v));
  VECTOR(_mm_hadd_ps(x, y));
  VECTOR(_mm_hadd_pd(u, v));
  VECTOR(_mm_hsub_ps(x, y));
  VECTOR(_mm_hsub_pd(u, v));
  VECTOR(_mm_min_ss(x, y));
  VECTOR(_mm_min_sd(u, v));
  VECTOR(_mm_max_ss(x, y));
  VECTOR(_mm_max_sd(u, v));
  VECTOR(_mm_rcp_ps(x));
  VECTOR(_mm_rsqrt_ps(y * y));
  VECTOR(_mm_cvtps_epi32(x));
  VECTOR(_mm_cvttps_epi32(x));
  VECTOR(_mm_cvtpd_epi32(u));
  VECTOR(_mm_cvttpd_epi32(u));
  VECTOR(_mm_cvtpd_ps(u));
  VECTOR(_mm_round_ps(x, 9));
  VECTOR(_mm_round_pd(u, 10));
  VECTOR(_mm_dp_ps(x, y, 0xf3));
  VECTOR(_mm_dp_pd(u, v, 0x31));
  VECTOR(_mm_insert_ps(x, y, 0x94));
  VECTOR(_mm_blendv_ps(x, y, (__m128)a));
  VECTOR(_mm_blendv_pd(u, v, (__m128d)b));
  SCALAR(_mm_cvtss_si32(x));
  SCALAR(_mm_cvtss_si64(x));
  SCALAR(_mm_cvtsd_si32(u));
  SCALAR(_mm_cvtsd_si64(u));
  SCALAR(_mm_cvttss_si32(x));
  SCALAR(_mm_cvttss_si64(x));
  SCALAR(_mm_cvttsd_si32(u));
  SCALAR(_mm_cvttsd_si64(u));
  SCALAR(_mm_crc32_u8(a[0], b[0]));
  SCALAR(_mm_crc32_u16(a[0], b[0]));
  SCALAR(_mm_crc32_u32(a[0], b[0]));
  SCALAR(_mm_crc32_u64(a[0], b[0]));
  SCALAR(_mm_testz_si128(a, b));
  SCALAR(_mm_testz_si128(a, ~a));
  SCALAR(_mm_testc_si128(a, b));
  SCALAR(_mm_testc_si128(a | b, b));
  SCALAR(_mm_movemask_epi8(a));
  SCALAR(_mm_movemask_ps(x));
  SCALAR(_mm_getcsr() & ~63);
  SCALAR(__builtin_readcyclecounter() != 0);
  SCALAR(most(a[0], 3) + all(u[0], b[1]));

  unsigned long long sum;
  for (int carry = 0; carry < 3; carry++) {
    SCALAR(_addcarry_u64(carry, a[0], ~a[0], &sum)), SCALAR(sum);
    SCALAR(_subborrow_u64(carry, b[1], second[1], &sum)), SCALAR(sum);
  }

  unsigned eax, ebx, ecx, edx;
  if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) || !(ebx & bit_SHA)) return 0;
  VECTOR(_mm_sha1msg1_epu32(a, b));
  VECTOR(_mm_sha1msg2_epu32(a, b));
  VECTOR(_mm_sha1nexte_epu32(a, b));
  VECTOR(_mm_sha256msg1_epu32(a, b));
  VECTOR(_mm_sha256msg2_epu32(a, b));
  VECTOR(_mm_sha1rnds4_epu32(a, b, 2));
  VECTOR(_mm_sha256rnds2_epu32(a, b, a + b));
}
