#include "noisy.h"
constexpr int N = 4;
constexpr auto sq(int x) { return x * x; }
enum { K = sq(N) };
struct S {
    int a[K];
    static constexpr int n = N + 1;
    static constexpr int twice() { return 2 * n; }
    unsigned b : N;
};
template <int V> struct I {
    static constexpr int v = V;
};
template <bool B, class T, class F> struct If {
    typedef T type;
};
template <class T, class F> struct If<false, T, F> {
    typedef F type;
};
template <char C> int ch() { return C; }
enum class E { X = 3 };
template <E e> int en() { return (int)e; }
template <auto V> auto id() { return V; }
int main() {
    alignas(N * 4) char c = 0;
    If<(N > 3), long, char>::type x = I<S::twice()>::v;
    printf("%zu %ld %d %d %d %d %d\n", sizeof(S), x, I<(N >> 1)>::v, I<-1>::v + c, ch<'a'>(),
           en<E::X>(), id<7>());
}
