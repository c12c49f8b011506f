// The overflow builtins, on the edges of every mix of types.
#include <stdio.h>
static volatile unsigned long edges[] = {0, 1, 2, -1, -2, 127, 128, 255, 0x7fffffff, 0x80000000,
    0xffffffff, 1UL << 32, -(1UL << 32), (1UL << 63) - 1, 1UL << 63, (1UL << 63) + 1};
#define TRY(op, A, B, R) { \
    unsigned long hash = 0; \
    for (int i = 0; i < 256; i++) { \
        R result; \
        hash = hash * 31 + __builtin_##op##_overflow((A)edges[i / 16], (B)edges[i % 16], &result); \
        hash = hash * 31 + result; \
    } \
    printf("%lx ", hash); }
#define OPS(A, B, R) TRY(add, A, B, R) TRY(sub, A, B, R) TRY(mul, A, B, R)
#define RESULTS(A, B) OPS(A, B, signed char) OPS(A, B, unsigned) OPS(A, B, long) OPS(A, B, unsigned long) puts("");

static void wide(void) { RESULTS(long, long) RESULTS(long, unsigned long) }
static void narrow(void) { RESULTS(unsigned long, unsigned long) RESULTS(unsigned, signed char) }
_Static_assert(__builtin_mul_overflow_p(-1UL, -1UL, 0UL) && !__builtin_sub_overflow_p(0U, 1, 0), "");
int main(void) { wide(); narrow(); }
