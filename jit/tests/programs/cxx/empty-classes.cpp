#include "noisy.h"
struct Empty {};
struct Two {
    Empty a, b;
    int n;
};
struct alignas(16) Wide {};
struct Tag {
    Tag() { puts("tag"); }
    int f() const { return 3; }
};
Empty pass(Empty e, int n, Empty) {
    printf("%d\n", n);
    return e;
}
int main() {
    Empty e, all[3];
    Two t{};
    pass(pass(e, 1, {}), 2, all[1]);
    printf("%zu %zu %zu %zu %d %d\n", sizeof e, sizeof all, sizeof t, sizeof(Wide), &t.a != &t.b,
           Tag().f());
}
