// `restrict` is a promise about one call. Before it, after it and in the next, the pointers may meet.
#include <stdio.h>
static inline void add(int *restrict to, const int *restrict from) { *to += *from; }
__attribute__((noinline)) int there_and_back(int *a, int *b) {
    add(a, b);
    add(b, a);
    add(a, b);
    return *a * 100 + *b;
}
__attribute__((noinline)) int along(int *t, int n) {
    for (int i = 0; i < n; i++) add(&t[i + 1], &t[i]);
    return t[n];
}
__attribute__((noinline)) int afterwards(int *a, int *b, int *c) {
    add(a, b);
    *c = 50;
    return *a;
}
int main(void) {
    int a = 1, b = 2, t[5] = {1, 2, 3, 4, 5}, *volatile pa = &a, *volatile pb = &b;
    printf("%d\n", there_and_back(pa, pb));
    printf("%d\n", along(t, b - 1));
    printf("%d\n", afterwards(pa, pb, pa));
}
