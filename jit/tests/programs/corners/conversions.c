// Every arithmetic type to every other, at run time and as the optimizer sees it.
#include <stdio.h>
#define ROW(value) printf("%d %d %u %d %u %d %u %ld %lu %a %a %La\n", (_Bool)(value), \
    (signed char)(value), (unsigned char)(value), (short)(value), (unsigned short)(value), \
    (int)(value), (unsigned)(value), (long)(value), (unsigned long)(value), (float)(value), \
    (double)(value), (long double)(value))
#define FROM(type, value) { volatile type hidden = value; type seen = value; ROW(hidden); ROW(seen); }
#define LARGE(type) { volatile type big = 1.5e19, mid = 4e9, low = -3.99; \
    printf("%lu %u %d %ld\n", (unsigned long)big, (unsigned)mid, (int)low, (long)-mid); }

int main(void) {
    FROM(_Bool, 2) FROM(signed char, -100) FROM(unsigned char, 200) FROM(short, -30000)
    FROM(unsigned short, 60000) FROM(int, -2000000001) FROM(unsigned, 4000000001u)
    FROM(long, -0x123456789abcdef1) FROM(unsigned long, 0xfedcba9876543211)
    FROM(unsigned long, 0x8000008000000001) FROM(unsigned long, 0x8000000000000401)
    FROM(float, 100.7f) FROM(double, 0.1) FROM(long double, 126.999999999999999L)
    LARGE(float) LARGE(double) LARGE(long double)
}
