#include "noisy.h"
void sink(Noisy &) { printf("lvalue "); }
void sink(const Noisy &) { printf("const "); }
void sink(Noisy &&) { printf("rvalue "); }
template <class T> void relay(T &&x) {
    sink(std::forward<T>(x));
    sink(x);
}
template <class T, class A> T make(A &&a) { return T(std::forward<A>(a)); }
int main() {
    Noisy a(1);
    const Noisy b(2);
    relay(a);
    relay(b);
    relay(Noisy(3));
    puts("");
    make<Noisy>(a);
    make<Noisy>(std::move(a));
    Noisy c(4);
    std::swap(a, c);
    puts("");
}
