// A load that becomes part of another instruction must not be repeated, widened or moved past a store.
#include <stdio.h>
#include <string.h>
__attribute__((noinline)) int past_a_store(int *p, int *q, int k) { int v = *p; *q = 9; return v + k; }
__attribute__((noinline)) int tested_late(int *p, int *q) { int is = *p == 1; *q = 0; return is ? 10 : *q; }
__attribute__((noinline)) void updated(int *p, int *q) { int v = *p + 2; *q = 50; *p = v; }
__attribute__((noinline)) int narrow(unsigned char *p, short *q, int k) { return (k ^ *p) + *q; }
__attribute__((noinline)) int tested_twice(int *p, int *q, int a, int b) {
    int is = *p > 0;
    *q = is ? a : b;
    return is ? b : a;
}
int main(void) {
    int x = 1, *volatile p = &x;
    printf("%d ", past_a_store(p, p, 5));
    x = 1; printf("%d ", tested_late(p, p));
    x = 1; updated(p, p); printf("%d ", x);
    x = 1; printf("%d ", tested_twice(p, p, -4, 6));
    struct { unsigned char c[2]; short s[2]; } ones;
    memset(&ones, 0x7f, sizeof ones);
    printf("%d\n", narrow(ones.c, ones.s, 1));
}
