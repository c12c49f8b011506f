// Addresses that a loop works out in parts: along rows, down columns, backwards and by a variable step.
#include <stdio.h>
#include <errno.h>
#include <math.h>
static unsigned cells[24 * 24], bits[8];
static unsigned long digest(void) {
    unsigned long sum = 0;
    for (int i = 0; i < 24 * 24; i++) sum = sum * 31 + cells[i] + i % 8 + i / 3;
    return sum;
}
__attribute__((noinline)) void mix(unsigned *a, int n, int step, int back) {
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++) a[y * n + x] += a[(y - 1) * n + x] ^ a[(y + 1) * n - x];
    for (int x = 0; x < n; x++)
        for (int y = n - 1; y >= 2; y -= 2) a[y * n + x] += 3 * a[n * y + (n - 1 - x)];
    for (int i = 0; i < n * n; i += step) a[i] ^= i;
    for (int i = n * n - 1; i >= 0; i += back) a[i] += i % 5;
    for (int i = n * n - 1; i > 0; i -= step) a[i] -= (i - 40) % 4 + (i - 40) / 8;
    for (int i = 0; i < 256; i += step) bits[i >> 5] ^= 1u << (i & 31);
}
__attribute__((noinline)) double roots(double from) {
    double sum = 0;
    for (int i = 0; i < 20; i++) {
        double root = sqrt(from + i) + sqrtf(i - 0.0f);
        sum += root == root ? root : 1000;
    }
    return sum;
}

int main(void) {
    for (int i = 0; i < 24 * 24; i++) cells[i] = i * 2654435761u;
    for (int n = 0; n <= 24; n += 3) {
        mix(cells, n, 1 + n % 7, -1 - n % 5);
        printf("%lx %x\n", digest(), bits[n % 8]);
    }
    for (int from = 0; from >= -3; from -= 3) {
        errno = 0;
        double sum = roots(from);
        printf("%.4f %d\n", sum, errno == EDOM);
    }
}
