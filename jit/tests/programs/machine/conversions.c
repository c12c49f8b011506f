// The conversions and comparisons that x86-64 has no single instruction for.
#include <math.h>
#include <stdio.h>

volatile unsigned long integers[] = {0, 5, 4294967295u, 9007199254740993u, 1ul << 63, (1ul << 63) + 1025, -1ul};
volatile double doubles[] = {0, 3.9, 4e9, 9.3e18, 1.8e19};
volatile double operands[] = {-1, -0.0, 2, INFINITY, NAN};

#define COMPARE(type) \
    for (int i = 0; i < 5; i++, puts("")) \
        for (int j = 0; j < 5; j++) { \
            type a = operands[i], b = operands[j]; \
            printf("%d%d%d%d%d%d:%g ", a == b, a != b, a < b, a <= b, a > b, a >= b, (double)(a < b ? -a : b)); \
        }

int main(void) {
    for (int i = 0; i < 7; i++) {
        unsigned long n = integers[i];
        printf("%a %a %La %a\n", (float)n, (double)n, (long double)n, (double)(unsigned)n);
    }
    for (int i = 0; i < 5; i++) {
        double d = doubles[i];
        printf("%lu %lu %lu\n", (unsigned long)d, (unsigned long)(float)d, (unsigned long)(long double)d);
    }
    printf("%u %d\n", (unsigned)doubles[2], (int)-(long double)doubles[1]);
    COMPARE(float) COMPARE(double) COMPARE(long double)
}
