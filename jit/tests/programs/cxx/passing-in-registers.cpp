#include "noisy.h"
struct Small {
    int a;
    float b;
    Small(int a, float b) : a(a), b(b) {}
};
struct Large {
    long v[5];
};
struct Owning {
    long v;
    ~Owning() { printf("~%ld ", v); }
};
Small mix(Small a, Large l, Owning o, double d, Small b, Owning p, int x, int y, Owning q) {
    l.v[0] = o.v++;
    return {a.a + b.a + int(l.v[4] + p.v + q.v) + x + y, float(a.b + b.b + d)};
}
Owning keep(Owning o) {
    o.v *= 2;
    return o;
}
int main() {
    Large l{{1, 2, 3, 4, 5}};
    Owning o{7};
    Small s = mix({1, 2}, l, o, 0.5, Small(3, 4), {8}, 1, 2, keep(o));
    printf("%d %g %ld %ld\n", s.a, s.b, l.v[0], o.v);
}
