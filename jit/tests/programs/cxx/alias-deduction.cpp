#include "noisy.h"
template <class T> struct Wrap {
    T v;
    template <class U> Wrap(U &&u) : v(std::forward<U>(u)) { puts("fwd"); }
    Wrap(const Wrap &o) : v(o.v) { puts("copy"); }
};
template <class T> constexpr T pw(T b, unsigned e) { return e ? b * pw(b, e - 1) : 1; }
template <class T> void bubble(T *a, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            if (a[j] < a[j - 1]) std::swap(a[j], a[j - 1]);
}
template <class A, class B> struct Pair {
    A first;
    B second;
};
template <class A, class B> Pair<A, B> mp(A a, B b) { return {a, b}; }
template <class A, class B> bool operator<(const Pair<A, B> &x, const Pair<A, B> &y) {
    return x.first < y.first;
}
template <class T> using PI = Pair<T, int>;
template <class T> int second(const PI<T> &p) { return p.second; }
template <class T> inline T zero{};
template <class T> static void st(T) {}
int main() {
    const Wrap<int> w(1);
    Wrap<int> c(w);
    char r[pw(2, 3)];
    Pair<int, char> ps[] = {mp(2, 'b'), mp(1, 'a')};
    bubble(ps, 2);
    st(1);
    printf("%zu %c %d %d\n", sizeof r, ps[0].second, zero<int>, second(mp(1.0, 2)));
}
