#include "noisy.h"
template <class T> struct Name {
    static const char *get() { return "other"; }
};
template <> struct Name<int> {
    static const char *get();
};
const char *Name<int>::get() { return "int"; }
template <class T> struct Name<T *> {
    static const char *get();
};
template <class T> const char *Name<T *>::get() { return "pointer"; }
template <class T> struct Name<const T *> {
    static const char *get() { return "const pointer"; }
};
template <class T, unsigned long N> struct Name<T[N]> {
    static const char *get() { return N > 2 ? "long" : "short"; }
};
template <> const char *Name<char>::get() { return "char"; }
template <int N> struct Fact {
    static const long value = N * Fact<N - 1>::value;
};
template <> struct Fact<0> {
    enum { value = 1 };
};
template <class T> using Pointer = T *;
template <class T> constexpr T tenth = T(1) / 10;
int main() {
    printf("%s %s %s %s %s %s %ld %g\n", Name<long>::get(), Name<int>::get(),
           Name<Pointer<int>>::get(), Name<const int *>::get(), Name<int[3]>::get(),
           Name<char>::get(), Fact<15>::value, tenth<double>);
}
