#include "noisy.h"
struct Pair {
    Noisy first, second{2};
    Noisy third = 3;
    Pair(int x) : third(x + 1), first(x) { puts("body"); }
    ~Pair() {
        if (first.id > 5) return;
        puts("small");
    }
};
struct Outer {
    Pair p{1};
    Noisy all[2];
    Pair q;
    Outer() : q(7) {}
};
int main() {
    Outer o;
    puts("");
    Outer copy = o;
    puts("");
    Outer moved = std::move(o);
    puts("");
    copy = moved;
    puts("");
}
