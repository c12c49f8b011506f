#include "noisy.h"
struct P {
    int x, y;
};
P mk() { return {1, 2}; }
const P &first(const P &a, const P &) { return a; }
struct W {
    P p[2];
    int n;
};
W w() {
    W r{};
    r.p[1] = {3, 4};
    r.n = mk().y;
    return r;
}
int main() {
    P a = mk(), b;
    b = a;
    b.x++;
    (b = a).y = 9;
    a = b.x ? mk() : b;
    P c = true ? a : P{5, 6};
    const P k{7, 8};
    P d = false ? k : a;
    printf("%d %d %d %d %d %d\n", a.y, b.y, c.x, d.x, w().p[1].y, first(mk(), {}).y);
    int z{};
    z = {};
    z = {3};
    unsigned char u = 200;
    u += 100;
    bool t = 5;
    t |= 2;
    printf("%d %d %d\n", z, u, t);
}
