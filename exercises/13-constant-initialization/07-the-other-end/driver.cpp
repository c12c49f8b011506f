#include <cstdio>

void add(int amount);

void report(int total) { std::printf("%d\n", total); }

int main() {
    add(1);
    add(2);
}
