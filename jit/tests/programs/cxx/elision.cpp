#include "noisy.h"
Noisy one() { return Noisy(1); }
Noisy two() { return one(); }
void take(Noisy n) { printf("take%d ", n.id); }
struct Wrap {
    Noisy n;
    Wrap() : n(two()) {}
};
struct Fixed {
    int v;
    Fixed(int v) : v(v) {}
    Fixed(const Fixed &) = delete;
};
Fixed fixed() { return 4; }
int main() {
    Noisy a = Noisy(Noisy(two()));
    take(two());
    take(a);
    Wrap w;
    Fixed f = fixed();
    printf("%d\n", f.v);
}
