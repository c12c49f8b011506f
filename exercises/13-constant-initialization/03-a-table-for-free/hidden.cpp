#include <cstdio>

int bits_in(unsigned n);

int main() {
    for (unsigned n = 0; n < 300; n++)
        std::printf("%d", bits_in(n));
    std::printf("%d\n", bits_in(-1));
}
