#include "noisy.h"
struct A {
    explicit A(int);
    A(const A &);
    A &operator=(const A &);
    operator int() const;
    bool operator()(int) const;
    ~A();
    int v;
    static A make();
};
A::A(int v) : v{v} {}
A::A(const A &o) : v(o.v) {}
A &A::operator=(const A &o) {
    v = o.v;
    return *this;
}
A::operator int() const { return v; }
bool A::operator()(int x) const { return x == v; }
A::~A() {}
inline A A::make() { return A(4); }
int main() {
    A a = A::make(), b(a);
    a = b = A(3);
    printf("%d %d\n", +a, a(3));
}
