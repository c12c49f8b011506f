#include "noisy.h"
struct Out {
    Out &operator<<(int n) {
        printf("%d", n);
        return *this;
    }
    Out &operator<<(const char *s) {
        printf("%s", s);
        return *this;
    }
    Out &operator<<(char c) {
        putchar(c);
        return *this;
    }
    Out &operator<<(Out &(*f)(Out &)) { return f(*this); }
} out;
Out &endl(Out &o) { return o << '\n'; }
namespace geo {
struct P {
    int x, y;
};
Out &operator<<(Out &o, const P &p) { return o << '(' << p.x << ", " << p.y << ')'; }
}
int main() { out << "p = " << geo::P{1, 2} << ' ' << (16 >> 2) << endl; }
