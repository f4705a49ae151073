/* clang would find variadic arguments by the convention of the triple that stands in for the
   machine. These helpers, which `isel ld` supplies, follow the description. */
#ifndef __ASSEMBLER__
#pragma clang system_header

#ifdef __isel_long_va_list
#define __isel_va_refusal _Pragma("GCC error \"this machine's va_list is no pointer; name a ClangTriple that has its like\"")
#define __builtin_va_start(...) __isel_va_refusal
#define __builtin_c23_va_start(...) __isel_va_refusal
#define __builtin_va_copy(...) __isel_va_refusal
#endif

__INT16_TYPE__ __isel_va_arg_16(void *) __asm__("__isel_va_arg.i16");
__INT32_TYPE__ __isel_va_arg_32(void *) __asm__("__isel_va_arg.i32");
__INT64_TYPE__ __isel_va_arg_64(void *) __asm__("__isel_va_arg.i64");
double __isel_va_arg_double(void *) __asm__("__isel_va_arg.double");

#define __builtin_va_arg(list, type) __extension__({                                              \
    union { __typeof__(type) v; __INT16_TYPE__ i16; __INT32_TYPE__ i32; __INT64_TYPE__ i64; double d; } __u = {0}; \
    _Static_assert(__builtin_classify_type(__u.v) <= 8 && sizeof __u.v <= 8,                      \
                   "va_arg takes only integers, pointers and doubles on this machine");           \
    if (__builtin_classify_type(__u.v) == 8) __u.d = __isel_va_arg_double(&(list));               \
    else if (sizeof __u.v == 8) __u.i64 = __isel_va_arg_64(&(list));                              \
    else if (sizeof __u.v == 4) __u.i32 = __isel_va_arg_32(&(list));                              \
    else __u.i16 = __isel_va_arg_16(&(list));                                                     \
    __u.v; })
#endif
