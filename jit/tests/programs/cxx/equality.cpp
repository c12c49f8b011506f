#include "noisy.h"
struct Id {
    int n;
    bool operator==(const Id &o) const { return n == o.n; }
    bool operator==(int k) const { return n == k; }
};
struct Row {
    Id id;
    char tag[2];
    bool operator==(const Row &) const = default;
};
struct Other {
    int n;
    friend bool operator==(const Other &, const Other &) = default;
};
int main() {
    Id a{1}, b{2};
    Row r{a, "x"}, s = r;
    printf("%d %d %d %d %d ", a == b, a != b, 1 == a, 2 != b, r == s);
    s.tag[1] = 1;
    printf("%d %d\n", r != s, Other{1} == Other{1});
}
