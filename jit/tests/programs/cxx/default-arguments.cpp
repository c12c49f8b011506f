#include "noisy.h"
int counter;
int next() { return ++counter; }
int f(int a, int b = next(), const char *s = "x");
int f(int a, int b, const char *s) { return a * 100 + b * 10 + (*s == 'x'); }
void g(const Noisy &n = Noisy(7), int k = {}) { printf("g%d%d ", n.id, k); }
struct S {
    int v;
    S(int v = base) : v(v) {}
    static const int base = 4;
};
int main() {
    printf("%d ", f(1));
    printf("%d ", f(1));
    printf("%d\n", f(1, 5, "y"));
    g();
    g(1, 2);
    printf("%d\n", S().v);
}
