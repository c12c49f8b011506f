#include "noisy.h"
#include <new>
struct Either {
    bool is_noisy;
    union {
        Noisy noisy;
        long number;
    };
    Either(long n) : is_noisy(false), number(n) {}
    Either(const Noisy &n) : is_noisy(true), noisy(n) {}
    ~Either() {
        if (is_noisy) noisy.~Noisy();
    }
};
union Slot {
    Noisy n;
    char none = 'x';
    Slot() {}
    ~Slot() {}
};
int main() {
    Either a(5L), b(Noisy(2));
    Slot s;
    putchar(s.none);
    new (&s.n) Noisy(3);
    s.n.~Noisy();
    printf("%ld %d\n", a.number, b.noisy.id);
}
