#include "noisy.h"
#include <cstddef>
#include <cstdint>
struct S {
    char c;
    int i;
    using Fn = int (*)(int);
    Fn fn;
    int (*raw)(int);
    static int inc(int x) { return x + 1; }
    enum Mode { A, B } m = B;
    int call(int x) { return fn(x) + (*raw)(x) + this->fn(x); }
};
volatile int vol;
extern "C" int puts(const char *);
using std::size_t;
static_assert(offsetof(S, i) == 4);
struct Fwd;
Fwd *fp;
struct Fwd {
    int q;
};
int stat(int);
struct stat2 {
    int x;
};
int main() {
    S s{'a', 1, S::inc, &S::inc};
    vol = 1;
    vol;
    int n = vol;
    int vla[n + 1];
    vla[1] = 2;
    struct Fwd f = {3};
    const char *const names[] = {"a", "b"};
    const char *const *pp = names;
    std::uint64_t big = 1ull << 40;
    long double ld = 1.5L;
    printf("%d %d %d %s %lu %Lg %d\n", s.call(1), vla[1], f.q, pp[1], big, ld, s.m == S::B);
    void *v = nullptr;
    if (!v && v == 0 && nullptr == v) puts("null");
    char buf[sizeof(int) * 2] = {0};
    unsigned long long x = sizeof buf;
    printf("%llu\n", x);
    return ({
        int t = 0;
        t;
    });
}
