#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
static int calls, cells[4];
static int *next(void) { return &cells[calls++]; }

int main(void) {
    signed char c = 100;
    unsigned char u = 200;
    short s = -5;
    unsigned n = 10;
    _Bool b = 0;
    float f = 16777216;
    int i = 7, *p = cells;
    SHOW(c += 100); SHOW(u *= 2); SHOW(u /= -1); SHOW(u >>= 1L); SHOW(c >>= 1); SHOW(c %= 5u);
    SHOW(s /= 2u); SHOW(n -= 11); SHOW(n /= -1L); SHOW(i *= 1.5); SHOW(i -= 0.5); SHOW(i /= 0.25f);
    SHOW(b += 2); SHOW(b++); SHOW(b); SHOW(b--); SHOW(--b); SHOW(b ^= 3); SHOW(b *= 0.5);
    SHOW(f += 1); SHOW(f++); SHOW(--f);
    c = 127, u = 0;
    SHOW(c++); SHOW(c); SHOW(--u); SHOW(sizeof(c++)); SHOW(sizeof(c = 1L)); SHOW(c);
    *next() += 5;
    (*next())--;
    SHOW(calls * 100 + cells[0] + cells[1]);
    p += 3u, p -= (char)2, p += -1L;
    SHOW(*p++); SHOW(++*p); SHOW(*--p);
    SHOW(i = c = 1000);
    unsigned words[2] = {5, 5};
    char *bytes = (char *)words;
    unsigned long small = 5, large = 12;
    *(unsigned *)(bytes + 4) += small - large;
    SHOW(words[1]);
}
