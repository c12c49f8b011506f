#include <cstdio>

long loudness(const int *samples, int count);

int read_gain() {
    std::puts("reading the settings");
    return 3;
}

int main() {
    static int samples[{{n}}] = {5, -2, 9};
    std::printf("%ld\n", loudness(samples, 0));
    std::printf("%ld\n", loudness(samples, {{n}}));
}
