#include "noisy.h"
int use(const Noisy &a) { return a.id; }
int main() {
    printf("%d\n", use(Noisy(1)));
    Noisy(2), Noisy(3), puts("comma");
    int n = Noisy(4).get();
    printf("%d %d\n", n, use(5));
    if (Noisy(6).get()) puts("after");
    while (Noisy(n).get()) n -= 2;
}
