#include "noisy.h"
struct Self {
    Self *me = this;
    int v;
    Self(int v) : v(v) {}
    Self(const Self &o) : v(o.v) {}
    bool ok() const { return me == this; }
};
Self make(int v) { return Self(v); }
Self named(int v) {
    Self s(v);
    return s;
}
bool by_value(Self s) { return s.ok(); }
Self *last;
struct Registered {
    int v = 1;
    Registered() { where = this; }
    Registered(const Registered &) = delete;
    static inline Registered *where;
};
Registered enrol() { return {}; }
int main() {
    Self a = make(1), b = named(2), c = a;
    auto r = enrol();
    Registered::where->v = 5;
    printf("%d %d %d %d %d %d\n", a.ok(), b.ok(), c.ok(), by_value(a), by_value(make(3)), r.v);
}
