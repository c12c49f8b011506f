#include <stdio.h>

void put(int row, int column, int value);
int count_above(int column, int limit);

_Alignas(64) volatile char other[1024];

int main(void) {
    unsigned state = 1, check = count_above(5, -1);
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 128; column++)
            put(row, column, state = state * 1664525 + 1013904223);
    for (int i = 0; i < 1024; i += 64)
        other[i] = 0;
    for (int column = 0; column < 128; column++)
        check = check * 31 + count_above(column, (column - 64) * 20000000);
    for (int value = 1000000; value < 1000003; value++) {
        put(7, 127, value);
        check = check * 31 + count_above(127, 1000001);
    }
    printf("%u\n", check);
    return 0;
}
