#include <stdio.h>

#define LOOP(n) for (int i = 0; i < n; i++)
#define EIGHT(n) LOOP(n) LOOP(one) LOOP(one) LOOP(one) LOOP(one) LOOP(one) LOOP(one) LOOP(one)

volatile int given = 1;

__attribute__((noinline)) long mix(long a, int b, int c, int d, int e, int f, int g, double x) {
    return a * 31 + b + c + d + e + f + g + (long)x;
}

int main(void) {
    int one = given, count = 0;
    long hash = 7;
    double real = 0.5;
    EIGHT(2) EIGHT(2) EIGHT(one) EIGHT(2) EIGHT(one) EIGHT(2) EIGHT(one) EIGHT(2) EIGHT(3) {
        real = real * 1.25 + i;
        if (++count % 7 == one) continue;
        hash = mix(hash % (1000003 + count), count << one, one, 2, 3, 4, count / (one + 2), real);
    }
    printf("%d %ld %.1f\n", count, hash, real);
}
