#include <cstdio>

long loudness(const int *samples, int count);

int read_gain() {
    std::puts("read");
    return -7;
}

int main() {
    static int samples[3000];
    for (int i = 0; i < 3000; i++)
        samples[i] = i % 37 - 11;
    int counts[] = {0, -1, 1, 3000, 12};
    for (int count : counts)
        std::printf("%ld\n", loudness(samples, count));
}
