#include "noisy.h"
struct B {
    int v;
    B(int v) : v(v) {}
};
struct C {
    B b;
    C(B b) : b(b) {}
};
void f(C c) { printf("%d\n", c.b.v); }
void g(int) { puts("i"); }
void g(B) { puts("B"); }
void h(const char *) { puts("c"); }
void h(bool) { puts("b"); }
struct M {
    M(int, int) { puts("ii"); }
    M(double) { puts("d"); }
    M(const char *, int = 0) { puts("s"); }
};
void k(M) {}
void k2(int) { puts("int"); }
void k2(M) { puts("M"); }
int main() {
    f({1});
    f({{2}});
    f(B(3));
    C c(4);
    g('a');
    g(2.0);
    g({5});
    h("x");
    h(0 == 0);
    k({1, 2});
    k(1);
    k("x");
    k2({1, 2});
    k2({});
    M m[2] = {{1, 2}, 3.0};
}
