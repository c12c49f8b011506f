#include "noisy.h"
struct Cx {
    double re, im;
    constexpr Cx(double r = 0, double i = 0) : re(r), im(i) {}
    constexpr Cx &operator+=(const Cx &o) {
        re += o.re;
        im += o.im;
        return *this;
    }
    friend constexpr Cx operator+(Cx a, const Cx &b) { return a += b; }
    constexpr bool operator==(const Cx &) const = default;
};
constexpr Cx k = Cx(1, 2) + 3;
static_assert(k == Cx{4, 2});
struct D {
    int a = 1;
    int b = a + 1;
};
constexpr D d;
constinit D e{5};
static_assert(d.b == 2);
union U {
    int i;
    char c[4];
};
constexpr U u{7};
constexpr const char *s = "abc";
static_assert(s[1] == 'b' && u.i == 7);
template <int N> struct Tab {
    int v[N];
    constexpr Tab() : v{} {
        for (int i = 1; i < N; ++i) v[i] = v[i - 1] + i;
    }
    constexpr int operator[](int i) const { return v[i]; }
};
constexpr Tab<1000> t;
constexpr int (*fp)(int) = nullptr;
constexpr int dbl(int x) { return 2 * x; }
constexpr int ap(int (*f)(int)) { return f(4); }
static_assert(ap(dbl) == 8 && !fp);
int main() {
    static constexpr Tab<5> l;
    constexpr int m = l[4];
    int i = 999;
    printf("%g %d %d %d\n", k.re, e.b, t[i], m);
}
