#include "noisy.h"
#include <optional>
struct Big {
    char bytes[100] __attribute__((uninitialized));
    int n = 0;
    [[gnu::noinline]] __attribute__((must_write(2))) void get(int &o) const { o = n; }
};
struct T {
    T() = default;
    T(int v) : v(v) {}
    int v;
};
struct H {
    T t;
    int i;
};
struct Cn {
    const int c;
    int &r;
};
template <typename T, int N> class Small {
    alignas(T) unsigned char room[sizeof(T) * N];
    T *p = reinterpret_cast<T *>(room);
    int n = 0;

public:
    ~Small() {
        while (n) p[--n].~T();
    }
    void add(const T &v) { new (p + n++) T(v); }
    T &operator[](int i) { return p[i]; }
};
int main() {
    Big b;
    int o;
    b.get(o);
    T t{};
    H h = H();
    H *q = new H{};
    Cn c{1, o};
    Cn d = c;
    d.r = 4;
    Small<int, 4> s;
    s.add(3);
    Small<Noisy, 2> z;
    z.add(1);
    printf("%d %d %d %d %d\n", o, t.v, h.t.v, q->i, s[0]);
    delete q;
}
