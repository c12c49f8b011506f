// Each level is tiny once it is optimized, so what the inliner remembers must stay small too.
#include <stdio.h>

#define LEVEL(outer, inner)                                                                        \
    static long outer(long *restrict step, long x) { return inner(step, inner(step, x)); }
#define FOUR(to, from) LEVEL(to##1, from) LEVEL(to##2, to##1) LEVEL(to##3, to##2) LEVEL(to, to##3)

static long a(long *restrict step, long x) { return x + *step; }
FOUR(b, a) FOUR(c, b) FOUR(d, c) FOUR(e, d) FOUR(f, e)
FOUR(g, f) FOUR(h, g) FOUR(i, h) FOUR(j, i) FOUR(k, j)

int main(int count, char **words) {
    long step = count;
    printf("%ld\n", count > 5 ? k(&step, 0) : c(&step, 0));
}
