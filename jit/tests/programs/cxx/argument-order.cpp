#include "noisy.h"
int say(int n) {
    printf("%d ", n);
    return n;
}
void three(int, int, int) {}
void objects(Noisy, const Noisy &) { printf("call "); }
struct Three {
    Three(int, int, int) {}
    Three &operator<<(int) { return *this; }
    void f(int, int) {}
};
int main() {
    three(say(1), say(2), say(3));
    objects(1, 2);
    puts("");
    Three a{say(1), say(2), say(3)}, b(say(4), say(5), say(6));
    a << say(7) << say(8);
    (say(0), b).f(say(1), say(2));
    puts("");
    int v[2] = {};
    v[say(0)] = say(1);
    v[say(1)] += say(2);
    puts("");
}
