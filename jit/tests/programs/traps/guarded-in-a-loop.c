// A load, store or division that a test guards must not run when the test fails.
#include <stdio.h>
#include <limits.h>
__attribute__((noinline)) int loads(const int *t, const int *rare, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += t[i] < 0 ? *rare : t[i];
    return sum;
}
__attribute__((noinline)) void stores(int *restrict count, const int *t, int n) {
    for (int i = 0; i < n; i++) if (t[i] < 0) ++*count;
}
__attribute__((noinline)) int divides(const int *t, int a, int b, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += t[i] < 0 ? a / b : 1;
    return sum;
}
__attribute__((noinline)) int never_entered(const int *p, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum ^= *p + i;
    return sum;
}
static const int read_only = 7;
int main(void) {
    int t[3] = {1, 2, 3}, *volatile null = 0, *volatile unwritable = (int *)&read_only;
    volatile int zero = 0, minus_one = -1;
    stores(unwritable, t, 3);
    printf("%d %d ", loads(t, null, 3), never_entered(null, zero));
    printf("%d %d\n", divides(t, 1, zero, 3), divides(t, INT_MIN, minus_one, 3));
}
