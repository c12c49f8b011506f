#include "noisy.h"
struct Adder {
    int total = 0;
    int operator()(int a, int b = 1) { return total += a * b; }
};
template <class F> int each(const int *p, int n, F &&f) {
    int r = 0;
    while (n--) r = f(*p++);
    return r;
}
template <class R, class A> R apply(R (*f)(A), A a) { return f(a); }
int square(int x) { return x * x; }
template <class T> T negated(T x) { return -x; }
int main() {
    int v[] = {1, 2, 3};
    Adder a;
    each(v, 3, a);
    printf("%d %d %d %d %d\n", a.total, each(v, 3, square), each(v, 2, Adder{}), apply(square, 5),
           each(v, 1, negated<int>));
}
