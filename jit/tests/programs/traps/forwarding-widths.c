// A forwarded value is cut and extended as the load would have done, and one byte can spoil it.
#include <stdio.h>
#include <string.h>
__attribute__((noinline)) int as_signed(signed char *p, int v) { *p = v; return *p; }
__attribute__((noinline)) int as_unsigned(short *p, int v) { *p = v; return *(unsigned short *)p; }
__attribute__((noinline)) int one_byte(int *p, int v) { *p = v; return ((signed char *)p)[2]; }
__attribute__((noinline)) int patched(int *p, int v) { *p = v; ((char *)p)[1] = 0; return *p; }
__attribute__((noinline)) long wider(int *p, int v) {
    long both;
    p[0] = v;
    memcpy(&both, p, sizeof both);
    return both;
}
int main(void) {
    volatile int v = 0x12f4e6d8;
    signed char c; short s; int t[2] = {0, 7};
    printf("%d %d %d ", as_signed(&c, v), as_unsigned(&s, v), one_byte(t, v));
    printf("%x ", patched(t, v));
    printf("%lx\n", wider(t, v));
}
