#include "noisy.h"
enum class Colour : unsigned char { Red = 1, Green = Red << 1, Blue = 200 };
enum Plain { A, B = 5, C };
struct Light {
    enum State { Off, On, Blink } state : 2;
    enum class Kind;
};
constexpr Colour operator|(Colour a, Colour b) { return Colour(int(a) | int(b)); }
Plain &operator++(Plain &p) { return p = static_cast<Plain>(p + 1); }
const char *name(Colour c) {
    switch (c) {
    case Colour::Red: return "red";
    case Colour::Red | Colour::Green: return "yellow";
    default: return "?";
    }
}
int main() {
    Plain p = B;
    ++p;
    Light l{Light::Blink};
    Colour c{2};
    printf("%s %d %zu %d %d %d %d\n", name(Colour::Red | c), p == Plain::C, sizeof c, A - 1 < 0,
           l.state, Colour::Blue > c, (int)Colour::Blue);
}
