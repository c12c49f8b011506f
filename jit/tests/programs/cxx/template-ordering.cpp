#include "noisy.h"
template <class T> struct Box {
    T v;
};
template <class T> void f(T) { puts("any"); }
template <class T> void f(T *) { puts("pointer"); }
template <class T> void f(const T *) { puts("const pointer"); }
template <class T> void f(Box<T>) { puts("box"); }
template <class T, class U> void g(T, U) { puts("two"); }
template <class T> void g(T, T) { puts("same"); }
template <class T> void h(T &) { puts("&"); }
template <class T> void h(const T &) { puts("const&"); }
void early(double) { puts("double"); }
template <class T> void binds(T) { early(1); }
void early(int) { puts("int"); }
int main() {
    int n = 0;
    const int c = 0;
    f(n);
    f(&n);
    f(&c);
    f(Box<int>{});
    g(1, 2);
    g(1, 'a');
    h(n);
    h(c);
    h(1);
    binds(0);
}
