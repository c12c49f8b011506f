#include "noisy.h"
namespace n {
template <class T> struct V {
    T v;
    V operator+(const V &o) const { return V{v + o.v}; }
    template <class U> V<U> as() const { return {static_cast<U>(v)}; }
    template <int K> T times() const { return v * K; }
    static T zero() { return T(); }
};
template <class T> void show(const V<T> &v) { printf("%g\n", (double)v.v); }
extern int e;
const int c = 3;
}
int n::e = n::c;
using VI = n::V<int>;
typedef n::V<double> VD;
int main() {
    VI a{1};
    show((a + a).as<double>());
    VD d = {2.5};
    printf("%g %d %d %d\n", d.times<2>(), VI::zero(), n::V<n::V<int>>{{4}}.v.v, n::e);
    int lt = 1;
    if (a.v < 2 && lt > (0)) puts("lt");
}
