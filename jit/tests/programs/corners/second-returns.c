// What was there at `setjmp` is there after `longjmp`, whatever ran in between.
#include <setjmp.h>
#include <stdio.h>

#define CROWD id(1) + (id(2) + (id(3) + (id(4) + (id(5) + (id(6) + (id(7) + id(8)))))))
struct big { long a, b, c; };
static jmp_buf back;
static int id(int x) { return x; }
static long fail(int x) { longjmp(back, 1); }
static struct big make(void) { return (struct big){8, 8, fail(0)}; }

static struct big variable_lengths(int n, struct big given) {
    int a[n], b[n + 1], c[n], d[n], e[n], g[n];
    a[0] = b[0] = c[0] = d[0] = e[0] = g[0] = 1;
    for (volatile int round = 0; round < 2; round++) {
        long inner[n > 1 ? n : 1];
        inner[0] = 9;
        if (!setjmp(back)) fail(CROWD);
        else if (round) return (struct big){a[0] + b[0] + c[0] + d[0] + e[0] + g[0], sizeof b, inner[0] + given.c};
    }
    return given;
}

static int aligned(void) {
    _Alignas(32) volatile int a = 1, b = 1, c = 1, d = 1, e = 1, g = 1;
    if (setjmp(back)) return a + b + c + d + e + g;
    return fail(CROWD);
}

int main(void) {
    struct big t = {1, 2, 3};
    if (!setjmp(back)) t = make();
    printf("%ld %ld %ld %d\n", t.a, t.b, t.c, aligned());
    t = variable_lengths(2, t);
    printf("%ld %ld %ld\n", t.a, t.b, t.c);
}
