#include "noisy.h"
template <class T> class Ratio;
template <class T> T top(const Ratio<T> &);
template <class T> class Ratio {
    T n, d;
    template <class U> friend class Ratio;
    friend T top<>(const Ratio &);
    template <class U> friend U bottom(const Ratio<U> &);

public:
    Ratio(T n, T d = 1) : n(n), d(d) {}
    template <class U> Ratio(const Ratio<U> &o) : n(o.n), d(o.d) {}
    friend Ratio operator*(const Ratio &a, const Ratio &b) { return {a.n * b.n, a.d * b.d}; }
};
template <class T> T top(const Ratio<T> &r) { return r.n; }
template <class U> U bottom(const Ratio<U> &r) { return r.d; }
int main() {
    Ratio<int> a(1, 2);
    Ratio<long> b = a;
    auto c = 3 * b * b;
    printf("%ld %ld %d\n", top(c), bottom(c), top(a * 5));
}
