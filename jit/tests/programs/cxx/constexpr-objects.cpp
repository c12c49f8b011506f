#include "noisy.h"
struct Rgb {
    unsigned char r, g, b;
    constexpr Rgb(int r, int g, int b) : r(r), g(g), b(b) {}
    constexpr int sum() const { return r + g + b; }
    constexpr Rgb dim() const { return {r / 2, g / 2, b / 2}; }
};
struct Table {
    int v[10]{};
    const char *name = "squares";
    unsigned bits : 5 = 9;
    constexpr Table() {
        for (int i = 0; i < 10; i++) v[i] = i * i;
        bits += 30;
    }
};
struct Ring {
    const Ring *next;
    constexpr Ring() : next(this) {}
};
constexpr Rgb white(255, 255, 255), palette[] = {white.dim(), {1, 2, 3}};
constexpr Table table;
constinit Ring ring;
constinit int counter = white.sum();
constexpr const int *third = &table.v[3];
static_assert(palette[1].sum() == 6 && *third == 9 && table.name[1] == 'q' && table.bits == 7);
int main() {
    constexpr Rgb local = white.dim().dim();
    static_assert(local.g == 63);
    printf("%d %d %d %d %s\n", palette[0].r, ++counter, ring.next == &ring, local.sum(),
           table.name);
}
