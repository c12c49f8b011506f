#include "noisy.h"
struct Metres {
    double v;
    Metres(double v) : v(v) {}
    operator double() const { return v; }
};
struct Flag {
    int v;
    explicit Flag(int v) : v(v) {}
    explicit operator bool() const { return v; }
    explicit operator int() const { return v; }
};
struct Text {
    const char *s;
    operator const char *() const { return s; }
};
struct ToNoisy {
    operator Noisy() const { return Noisy(4); }
};
struct Cell {
    int v;
    operator int &() { return v; }
};
double area(Metres a, const Metres &b) { return a * b; }
int main() {
    Metres m = 2;
    Flag f(3);
    Text t{"abc"};
    Cell c{1};
    int &r = c;
    r = 6;
    Noisy n = ToNoisy{};
    const Noisy &k = ToNoisy{};
    printf("%g %g %d %d %c %d %d %g\n", area(m, 3), m + 1, f ? 1 : 0, static_cast<int>(f), t[1],
           c + 1, k.id, m.operator double());
    puts(t);
    switch (c) {
    case 6: puts("six");
    }
}
