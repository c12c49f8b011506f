// A wrapping sum may share its work with a signed one, but not its promise not to overflow.
#include <stdio.h>
#include <limits.h>
__attribute__((noinline)) int wraps(int x, int is_small) {
    if (is_small && x + 1 == 3) return 2;
    int next = (int)((unsigned)x + 1u);
    return next < x;
}
__attribute__((noinline)) long in_a_loop(int x, int is_small, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++) {
        if (is_small) sum += x + 1;
        sum += (int)((unsigned)x + 1u) > x ? 1 : 100;
    }
    return sum;
}
int main(void) {
    volatile int top = INT_MAX, no = 0;
    printf("%d %d %ld %ld\n", wraps(top, no), wraps(5, !no), in_a_loop(top, no, 3), in_a_loop(5, !no, 3));
}
