// Two addresses that differ within one iteration may meet in the next.
#include <stdio.h>
__attribute__((noinline)) void ripple(int *t, int n) {
    for (int i = 0; i < n; i++) {
        t[i + 1] = t[i] * 2;
        t[i] = -t[i];
    }
}
__attribute__((noinline)) int take_turns(int n) {
    int a = 1, b = 2, *p = &a, *q = &b, sum = 0;
    for (int i = 0; i < n; i++) {
        sum = sum * 3 + *p;
        *q = sum;
        int *t = p; p = q; q = t;
    }
    return sum + a - b;
}
int main(void) {
    volatile int n = 5;
    int t[6] = {3};
    ripple(t, n);
    printf("%d %d %d %d\n", t[0], t[4], t[5], take_turns(n));
}
