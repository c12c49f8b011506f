#include "noisy.h"
struct V {
    double x, y;
    V operator+(V o) const { return {x + o.x, y + o.y}; }
    V operator-() const { return {-x, -y}; }
    V &operator*=(double k) {
        x *= k;
        y *= k;
        return *this;
    }
    friend V operator*(double k, V v) { return v *= k; }
    bool operator<(const V &o) const { return x < o.x; }
    bool operator!() const { return !x && !y; }
};
V operator-(const V &a, const V &b) { return a + -b; }
int main() {
    V a{1, 2}, b = {3, 5};
    V c = 2 * (a + b) - a;
    c *= 0.5;
    c = c.operator+(operator-(a, b));
    printf("%g %g %d %d\n", c.x, c.y, a < b, !V{});
}
