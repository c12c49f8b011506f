#include <stdio.h>

void put(int row, int column, int value);
int count_above(int column, int limit);

_Alignas(64) volatile char other[1024];

int main(void) {
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 128; column++)
            put(row, column, (row + 3) * column % 101);
    // Push the table out of the cache.
    for (int i = 0; i < 1024; i += 64)
        other[i] = 0;
    unsigned check = 0;
    for (int column = 0; column < 128; column++)
        check = check * 31 + count_above(column, 50);
    printf("%u\n", check);
    return 0;
}
