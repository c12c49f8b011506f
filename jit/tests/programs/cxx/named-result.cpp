#include "noisy.h"
Noisy plain() {
    Noisy n(1);
    n.id++;
    return n;
}
Noisy twice(bool b) {
    Noisy n(3);
    Noisy other(4);
    if (b) return n;
    n.id++;
    return n;
}
Noisy either(bool b) {
    Noisy x(5), y(6);
    if (b) return x;
    return y;
}
Noisy parameter(Noisy n) { return n; }
Noisy chosen(bool b) {
    Noisy x(7), y(8);
    return b ? x : y;
}
Noisy late(bool b) {
    if (b) return Noisy(9);
    Noisy n(10);
    return n;
}
int main() {
    {
        Noisy a = plain();
    }
    puts("");
    twice(true);
    twice(false);
    puts("");
    either(true);
    either(false);
    puts("");
    parameter(Noisy(11));
    puts("");
    chosen(true);
    puts("");
    late(true);
    late(false);
    puts("");
}
