#include <cstdio>

int bits_in(unsigned n);

int main() {
    int total = 0;
    for (unsigned n = 0; n < 10; n++)
        total += bits_in(n);
    std::printf("%d\n", total);
}
