#include "noisy.h"
template <class T> T larger(T a, T b) { return a < b ? b : a; }
template <> const char *larger<const char *>(const char *a, const char *) { return a; }
int larger(int, int) { return -1; }
template <class T, unsigned N> unsigned count(const T (&)[N]) { return N; }
template <int K, class T = int> T scaled(T x = 1) { return K * x; }
template <class To, class From> To as(From f) { return static_cast<To>(f); }
template <typename T> T later(T);
int main() {
    double v[4];
    printf("%d %d %g %s %u %u %d %g %c %d\n", larger(1, 2), larger<>(1, 2), larger<double>(1, 2.5),
           larger("a", "b"), count(v), count("abc"), scaled<3>(), scaled<2>(1.5), as<char>(66.6),
           later(3));
}
template <typename U> U later(U x) { return x + 1; }
