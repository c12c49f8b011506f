// flags: -fno-threadsafe-statics -fremove-dead-guards
#include "noisy.h"
struct Idle {
    Idle() {}
};
int made;
struct Counted {
    Counted() { made++; }
};
int f(int n) {
    static Idle idle;
    static Counted counted;
    static int kept = n;
    static bool first = true;
    if (first) first = false;
    return kept;
}
int main() {
    f(4);
    printf("%d ", f(5));
    printf("%d\n", made);
}
