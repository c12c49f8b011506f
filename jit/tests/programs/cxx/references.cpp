#include "noisy.h"
int g = 1, table[3] = {1, 2, 3};
int &pick(bool b, int &x, int &y) { return b ? x : y; }
int (&whole())[3] { return table; }
void swap(int *&a, int *&b) {
    int *t = a;
    a = b;
    b = t;
}
struct View {
    int &r;
    const int &c;
    void bump() const { r++; }
};
int &alias = g;
int twice(int x) { return 2 * x; }
int main() {
    int a = 1, b = 2, *p = &a, *q = &b;
    pick(false, a, b) = 5;
    ++ ++a;
    (a = 7) += 1;
    (a > b ? a : b) *= 2;
    (a++, b)++;
    swap(p, q);
    whole()[1] = 9;
    alias++;
    View v{a, b};
    v.bump();
    View w = v;
    w.bump();
    int (&f)(int) = twice;
    int &&t = a + 1;
    t++;
    printf("%d %d %d %d %d %d %d %zu\n", a, b, *p, table[1], g, f(4), t, sizeof whole());
}
