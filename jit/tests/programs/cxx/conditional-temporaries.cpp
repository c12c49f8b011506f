#include "noisy.h"
int use(const Noisy &a) { return a.id; }
int main() {
    for (int i = 0; i < 4; i++) {
        int a = i & 1 ? use(Noisy(1)) : 0;
        bool b = (i & 2) && use(Noisy(2));
        bool c = use(Noisy(i)) || use(Noisy(9));
        Noisy d = i ? Noisy(5) : Noisy(6);
        printf("%d %d %d %d\n", a, b, c, d.id);
    }
}
