#include "noisy.h"
struct G {
    Noisy n;
    G(int i) : n(i) {}
    explicit operator bool() const { return n.id; }
};
Noisy f(int i) {
    Noisy a(i);
    if (i > 1) {
        Noisy b(50);
        return f(i - 1);
    }
    return Noisy(a);
}
Noisy &id(Noisy &n) { return n; }
Noisy cp(Noisy &n) { return n; }
Noisy cst() {
    const Noisy c(7);
    return c;
}
Noisy mem(G g) { return g.n; }
int main() {
    f(2);
    puts("");
    for (Noisy i(0); i.id < 2; i.id++) Noisy t(9);
    puts("");
    Noisy a(1);
    id(a);
    cp(a);
    cst();
    mem(3);
    puts("");
    a = Noisy(4);
    Noisy b = (Noisy(5), Noisy(6));
    G(1) && G(0) && G(2);
    puts("");
    const Noisy &r = a.id ? a : Noisy(8);
    Noisy arr[2] = {a, std::move(b)};
    (void)sizeof(Noisy(1));
    for (int i = 0; Noisy(i).id < 1; Noisy(20), i++) {
    }
    puts("");
}
