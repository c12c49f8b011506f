#include "noisy.h"
struct Both {
    Noisy n;
    int k = 3;
    char text[4] = "abc";
};
struct CopyOnly {
    Noisy n;
    ~CopyOnly() {}
};
struct Defaulted {
    Noisy n;
    Defaulted() = default;
    Defaulted(Defaulted &&) = default;
    Defaulted &operator=(Defaulted &&) = default;
};
struct Late {
    Noisy n;
    Late();
    ~Late();
};
Late::Late() = default;
Late::~Late() = default;
int main() {
    Both a, b = a, c = std::move(a);
    b = c;
    c = std::move(b);
    printf("%d %s\n", c.k, c.text);
    CopyOnly d, e = std::move(d);
    e = std::move(d);
    puts("");
    Defaulted f, g(std::move(f));
    f = std::move(g);
    Late l;
    puts("");
}
