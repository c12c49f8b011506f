#include <cstdio>

struct Noisy {
    char name;
    Noisy(char c) : name(c) { std::printf("+%c ", name); }
    ~Noisy() { std::printf("-%c ", name); }
};

Noisy global('g');

void visit(char c) {
    static Noisy local(c);
    std::printf("%c ", local.name);
}

void never_called() {
    static Noisy spare('s');
}
