#include "noisy.h"
struct T {
    T() { puts("default"); }
    T(int n) { printf("int%d\n", n); }
    T(T, int) { puts("pair"); }
    void f() { puts("f"); }
    static const int k = 2;
};
int main() {
    int n = 3;
    T(a);
    T(n).f();
    T(4);
    T b(T(n), 1);
    T c(T::k);
    T d{T(n)};
    T e(int(n) + 1);
    int(x) = 5, (*p)(int) = nullptr;
    (T(x)).f();
    printf("%zu %zu %d\n", sizeof(T()), sizeof(int (*)(int)), !p);
}
