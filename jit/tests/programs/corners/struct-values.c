#include <stdio.h>
#define SHOW(x) printf("%s = %ld\n", #x, (long)(x))
#include <stdarg.h>
#define BYTES(n) typedef struct { unsigned char b[n]; } Bytes##n; \
    __attribute__((noinline)) static Bytes##n bump##n(int pad, Bytes##n s) { s.b[n - 1] += pad; return s; }
#define TRY(n) { Bytes##n s = {{1}}; s = bump##n(2, bump##n(3, s)); SHOW(s.b[0] * 100 + s.b[n - 1]); }
BYTES(1) BYTES(3) BYTES(5) BYTES(7) BYTES(9) BYTES(11) BYTES(15) BYTES(16) BYTES(17) BYTES(300)
struct floats { float a, b, c; };
struct mixed { double d; int i; };
struct extended { long double l; };
struct big { long a, b, c; };
static struct big shared = {1, 2, 3};
static struct big rotate(const struct big *p) { return (struct big){p->b, p->c, p->a}; }
static long by_value(struct big copy) { shared.a = 50; return copy.a; }
static struct extended twice(struct extended e) { e.l *= 2; return e; }

static double gather(int rounds, ...) {
    va_list list;
    va_start(list, rounds);
    double total = 0;
    while (rounds--) {
        total += va_arg(list, struct floats).c;
        struct mixed m = va_arg(list, struct mixed);
        total += m.d * m.i + va_arg(list, struct extended).l;
        total += va_arg(list, Bytes9).b[8];
        total += va_arg(list, struct big).b;
    }
    va_end(list);
    return total;
}

int main(void) {
    TRY(1) TRY(3) TRY(5) TRY(7) TRY(9) TRY(11) TRY(15) TRY(16) TRY(17) TRY(300)
    shared = rotate(&shared);
    SHOW(shared.a * 100 + shared.b * 10 + shared.c);
    SHOW(by_value(shared));
    struct big x, y;
    SHOW((x = y = shared).a);
    SHOW((0, x).b + rotate(&y).a);
    struct floats f = {1, 2, 3};
    struct mixed m = {0.5, 8};
    struct extended e = twice((struct extended){2.5});
    Bytes9 b = {.b[8] = 9};
    SHOW(gather(4, f, m, e, b, x, f, m, e, b, x, f, m, e, b, x, f, m, e, b, x));
    SHOW(bump3(4, (Bytes3){0}).b[2]);
}
