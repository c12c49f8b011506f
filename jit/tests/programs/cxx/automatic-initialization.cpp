// flags: -ftrivial-auto-var-init=pattern
#include "noisy.h"
#include <optional>
#include <string>
struct Line {
    int size = 0;
    char bytes[64];
    void add(char c) { bytes[size++] = c; }
};
struct Padded {
    char c;
    long n;
    Padded() : c(1), n(2) {}
};
Noisy named() {
    Noisy n(1);
    return n;
}
int main() {
    Line l;
    l.add('a');
    Padded p, all[2];
    std::optional<long> o;
    std::string s = "abc";
    Line z{};
    printf("%c %ld %d %s %d %d\n", l.bytes[0], p.n + all[1].c, o.has_value(), s.c_str(), z.bytes[9],
           named().id);
}
