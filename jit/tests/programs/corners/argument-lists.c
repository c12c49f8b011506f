#include <stdio.h>
#include <stdarg.h>
static void finish(const char *format, va_list *list) { vprintf(format, *list); }
static void twice(const char *format, ...) {
    va_list list, copies[2];
    va_start(list, format);
    va_copy(copies[1], list);
    printf("%d: ", va_arg(list, int));
    va_end(list);
    finish(format, &copies[1]);
    va_end(copies[1]);
}
static long double late(int a, int b, int c, int d, int e, int f, int g, long double h, double i, ...) {
    long double total = a + b + c + d + e + f + g + h + i;
    for (int round = 0; round < 2; round++) {
        va_list list;
        va_start(list, i);
        for (int n = 0; n < 9; n++) total += va_arg(list, double);
        total += va_arg(list, int);
        total += va_arg(list, long double);
        total += *va_arg(list, char *);
        va_end(list);
    }
    return total;
}
static double many(char a, float b, short c, double d, long e, float f, unsigned char g, double h,
                   int i, float j, _Bool k, double l, signed char m, float n, long o, double p,
                   float q, unsigned short r, float s) {
    return a + b * c - d + e * f + g - h + i * j + k + l * m + n - o + p * q + r + s;
}

int main(void) {
    twice("%d %s %.1f %ld %c %.2Lf\n", (short)-3, "text", 2.5f, 1L << 40, 'c', 0.25L);
    printf("%Lg\n", late(1, 2, 3, 4, 5, 6, 7, 8, 9, 1., 2., 3., 4., 5., 6., 7., 8., 9.f, 'a', .5L, "b"));
    printf("%g\n", many(-1, 2, -3, 4, 5, 6, 255, 8, 9, 10, 11, 12, -13, 14, 15, 16, 17, -1, 19.5));
}
