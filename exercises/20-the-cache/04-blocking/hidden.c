#include <stdio.h>

void transpose(long to[32][32], long from[32][32]);

_Alignas(64) long grids[2][32][32];
_Alignas(64) volatile char other[1024];

int main(void) {
    unsigned long check = 1;
    for (int i = 0; i < 32; i++)
        for (int j = 0; j < 32; j++) {
            check = check * 6364136223846793005 + 1;
            grids[0][i][j] = (i + j) % 7 ? check : 0;
            grids[1][i][j] = -1;
        }
    for (int i = 0; i < 1024; i += 64)
        other[i] = 0;
    transpose(grids[1], grids[0]);
    for (int i = 0; i < 32; i++)
        for (int j = 0; j < 32; j++)
            check = (check * 31 + grids[1][i][j]) * 31 + grids[0][i][j];
    printf("%lu\n", check);
    return 0;
}
