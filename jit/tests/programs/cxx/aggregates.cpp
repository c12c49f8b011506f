#include "noisy.h"
struct In {
    int a, b = 7;
};
struct Out {
    In in;
    int v[3];
    const char *s;
    char t[4];
    double d = in.a * 2;
};
struct Bits {
    unsigned a : 3;
    int : 0;
    int b : 4;
    bool c : 1;
};
union U {
    int i;
    float f;
};
struct Tagged {
    int tag;
    union {
        int n;
        double x;
    };
};
void show(const Out &o) {
    printf("%d %d %d %d %s %s %g\n", o.in.a, o.in.b, o.v[0], o.v[2], o.s ? o.s : "-", o.t, o.d);
}
int main() {
    show({});
    show({{1}, {2}, "s", "tu"});
    show({1, 2, 3, 4, 5, "x"});
    show({.in = {.b = 3}, .s = "d", .d = 1});
    Bits b{5, -2, true};
    U u{.f = 1.5f};
    Tagged t{.tag = 1, .x = 2.5};
    In p(4, 5);
    In z = In();
    In all[] = {{1}, p, 8, 9};
    printf("%d %d %d %g %g %d %d %zu %d\n", b.a, b.b, b.c, u.f, t.x, p.b, z.a,
           sizeof all / sizeof *all, all[2].b);
}
