#include "noisy.h"
#include <cstdlib>
int early();
int before = early();
Noisy first(1);
int constant = 5;
Noisy second(first.id + constant);
int early() { return constant; }
Noisy &lazy(int n) {
    static Noisy inner(n);
    return inner;
}
struct User {
    User() {
        lazy(3);
        puts("user");
    }
    ~User() { printf("user%d ", lazy(4).id); }
};
void bye() { printf("bye "); }
int main() {
    printf("main%d ", before);
    static User user;
    std::atexit(bye);
    for (int i = 0; i < 2; i++) {
        static Noisy once(7 + i);
        static int n = first.id++;
        printf("%d ", n++);
    }
    if (before < 0) static Noisy never(9);
    Noisy local(10);
    std::exit(0);
}
