#include "noisy.h"
struct Cache {
    mutable int hits = 0;
    int v[2] = {1, 2};
    int &operator[](int i) {
        puts("write");
        return v[i];
    }
    int operator[](int i) const {
        hits++;
        return v[i];
    }
    void who() & { puts("lvalue"); }
    void who() const & { puts("const"); }
    void who() && { puts("rvalue"); }
};
const Cache global;
int main() {
    Cache a;
    const Cache b;
    a[0] = b[1];
    a.who();
    b.who();
    Cache().who();
    global[0];
    printf("%d %d %d\n", a.v[0], b.hits, global.hits);
}
