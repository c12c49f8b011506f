// Each operation by a constant, which is often rewritten, beside the same by a variable.
#include <stdio.h>
#include <limits.h>
static const long samples[] = {0, 1, -1, 6, 7, -7, 100, -128, 65535, INT_MAX, INT_MIN + 1, UINT_MAX,
                               1L << 40, LONG_MAX, LONG_MIN + 1, 0x123456789abcdef};
static unsigned long digest;
static int wrong;
#define BOTH(x, operator, k) { volatile __typeof__(k) hidden = k; \
    wrong += (x operator (k)) != (x operator hidden); digest = digest * 31 + (x operator (k)); }
#define DIVIDE(x, k) BOTH(x, /, k) BOTH(x, %, k)
#define TYPE(type) for (int i = 0; i < 16; i++) { type x = samples[i]; \
    DIVIDE(x, 1) DIVIDE(x, 2) DIVIDE(x, -2) DIVIDE(x, 3) DIVIDE(x, 7) DIVIDE(x, -7) DIVIDE(x, 10) \
    DIVIDE(x, 4096) DIVIDE(x, INT_MIN) DIVIDE(x, 7u) DIVIDE(x, 0x80000001u) DIVIDE(x, 1L << 33) \
    DIVIDE(x, 1000000007L) DIVIDE(x, -3UL) BOTH(x, >>, 1) BOTH(x, >>, 31) BOTH(x, *, 9UL) \
    BOTH(x, &, 0xffffffffL) BOTH(x, <, 0x80000000) BOTH(x, >, -1L) } \
    printf("%s %lx %d\n", #type, digest, wrong);

int main(void) {
    TYPE(signed char) TYPE(unsigned short) TYPE(int) TYPE(unsigned) TYPE(long) TYPE(unsigned long)
}
