#include "noisy.h"
constexpr long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
constexpr int length(const char *s) {
    int n = 0;
    while (*s++) ++n;
    return n;
}
constexpr unsigned hash(const char *s) {
    unsigned h = 2166136261u;
    for (; *s; s++) h = (h ^ *s) * 16777619u;
    return h;
}
constexpr int kind(int n) {
    switch (n % 3) {
    case 0: n++;
    case 1: return n;
    default: break;
    }
    do n /= 2;
    while (n > 3);
    return -n;
}
constexpr void swap(int &a, int &b) {
    int t = a;
    a = b;
    b = t;
}
constexpr int median(int a, int b, int c) {
    int v[] = {a, b, c};
    for (int &x : v)
        for (int &y : v)
            if (x < y) swap(x, y);
    return v[1];
}
consteval double root(double x) {
    double r = x;
    for (int i = 0; i < 20; i++) r = (r + x / r) / 2;
    return r;
}
int main(int argc, char **) {
    constexpr long f = fib(12);
    const int n = length("four");
    char room[n + median(9, 1, 3)];
    static_assert(f == 144 && kind(3) == 4 && kind(20) == -2, "arithmetic");
    switch (hash("b")) {
    case hash("a"): break;
    case hash("b"): puts("b");
    }
    printf("%ld %zu %ld %.5f\n", f, sizeof room, fib(argc + 9), root(2));
}
