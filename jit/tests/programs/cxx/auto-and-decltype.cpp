#include "noisy.h"
template <class A, class B> struct Same {
    static const bool value = false;
};
template <class A> struct Same<A, A> {
    static const bool value = true;
};
int n = 1;
const int c = 2;
int v[3];
auto twice(int x) { return x * 2L; }
auto &first() { return v[0]; }
template <class A, class B> auto add(A a, B b) -> decltype(a + b) { return a + b; }
auto fact(int k) {
    if (k < 2) return 1;
    return k * fact(k - 1);
}
int main() {
    auto a = c;
    auto &b = c;
    auto *p = &c;
    auto &&l = n;
    auto &&r = 5;
    const auto &t = 1.5;
    auto q = v;
    auto z{'z'};
    static_assert(Same<decltype(a), int>::value && Same<decltype(b), const int &>::value &&
                  Same<decltype(p), const int *>::value);
    static_assert(Same<decltype(l), int &>::value && Same<decltype(r), int &&>::value &&
                  Same<decltype((n)), int &>::value);
    static_assert(Same<decltype(q), int *>::value && Same<decltype(twice(1)), long>::value &&
                  Same<decltype(n < 1), bool>::value);
    first() = 4;
    printf("%d %g %g %c %d\n", *q + a + b + *p + l + r, t, add(1, 2.5), z, fact(5));
}
