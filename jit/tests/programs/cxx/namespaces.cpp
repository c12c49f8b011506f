#include "noisy.h"
int x = 1;
namespace a {
int x = 2;
int f() { return x; }
namespace b {
int f() { return x + ::x; }
struct T {
    int m();
};
}
inline namespace v1 {
int version() { return 1; }
}
}
namespace a::b {
int g(T) { return 7; }
}
int a::b::T::m() { return f() * x; }
namespace {
int hidden() { return 9; }
}
namespace ab = a::b;
namespace c {
void h(int) { puts("int"); }
}
void h(double) { puts("double"); }
int main() {
    using a::f;
    ab::T t;
    printf("%d %d %d %d %d %d\n", f(), ab::f(), g(t), t.m(), a::version(), hidden());
    using namespace c;
    h(1);
    h(1.0);
}
