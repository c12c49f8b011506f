#include "noisy.h"
Noisy make(int n) { return Noisy(n); }
struct Holder {
    const Noisy &held;
    int n;
};
const Noisy &global = Noisy(9);
int main() {
    const Noisy &a = make(1);
    Noisy &&b = Noisy(2);
    const int &c = make(3).id;
    Holder h{Noisy(4), make(5).get()};
    const double &d = 7;
    static const Noisy &s = make(8);
    printf("%d %d %d %d %g %d %d\n", a.id, b.id, c, h.held.id, d, global.id, s.id);
}
