#include <stdio.h>

int layout(int index) {
    int header = 16, cell = 12, columns = 5;
    int row = cell * columns + 4, padded = (row + 7) & -8;
    int shift = padded / 16 - 1, mask = (1 << shift) - 1;
    return index + ((header + padded * 3) | mask) - (-row >> 2) % 9;
}

unsigned scramble(unsigned x) {
    unsigned seed = 4000000000u, step = 2654435761u, none = 0, one = 1;
    seed = (seed ^ seed >> 15) * step;
    seed = seed / 7 + seed % 13;
    return (x + none) * one + seed;
}

int main(void) {
    for (int i = 0; i < 20; i++)
        printf("%d %u\n", layout(i), scramble(i));
}
