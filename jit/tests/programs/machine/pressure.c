// More live values than registers, across calls that pass arguments on the stack.
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) long many(long a, int b, char c, long d, long e, long f, int g, short h, long i) {
    return a - b + c * d - e + f * g - h + i;
}

__attribute__((noinline)) double floats(double a, float b, double c, double d, double e, double f, double g,
                                        double h, float i, long double j, double k) {
    return a + b * c - d + e * f - g + h * i - j + k;
}

__attribute__((noinline)) unsigned churn(const unsigned *in, int rounds) {
    unsigned a = in[0], b = in[1], c = in[2], d = in[3], e = in[4], f = in[5], g = in[6], h = in[7], i = in[8];
    unsigned long j = in[9], k = in[10], l = in[11], m = in[12], n = in[13], o = in[14], p = in[15];
    double x = a, y = b;
    long double z = c;
    while (rounds--) {
        unsigned first = a;
        a = b, b = c, c = d ^ e, d = e + f, e = f << 7 | f >> 25, f = g * 9, g = h - i, h = i >> (a & 15), i = first;
        j += k << 33, k ^= l, l += m * 40, m -= n, n ^= o >> 3, o += p / 10, p ^= j;
        a += many(j & 255, b & 255, c & 63, k & 255, l & 255, m & 255, d & 255, e & 255, n & 255);
        x = floats(x / 8, 2, y / 16, a & 7, 1, 2, 3, b & 7, 0.5f, z, y / 4);
        y = -x / 2, z = z / 2 + 1;
    }
    printf("%.6f %.6f %.6Lf\n", x, y, z);
    return a + b + c + d + e + f + g + h + i + (j ^ k ^ l ^ m ^ n ^ o ^ p) % 1000003;
}

#define MOVE(size) \
    for (int i = 0; i < 300; i++) bytes[i] = i; \
    memmove(bytes + 2, bytes, size); \
    memset(copy, size, sizeof copy); \
    memcpy(copy + 1, bytes + 1, size); \
    memset(bytes + 1, 0xa5, size); \
    for (int i = 0; i < 300; i++) sum = sum * 31 + bytes[i] + 7 * copy[i];

int main(void) {
    unsigned in[16], sum = 0;
    for (int i = 0; i < 16; i++) in[i] = 0x9e3779b9u * (i + 1) >> 8;
    printf("%u\n", churn(in, 50));

    _Alignas(64) unsigned char bytes[300], copy[300];
    MOVE(1) MOVE(3) MOVE(7) MOVE(12) MOVE(15) MOVE(16) MOVE(17) MOVE(31) MOVE(64) MOVE(100) MOVE(256) MOVE(257)
    printf("%u %d\n", sum, (int)((unsigned long)bytes % 64 + (unsigned long)copy % 64));
}
