#include <stdio.h>

void transpose(long to[32][32], long from[32][32]);

_Alignas(64) long to[32][32], from[32][32];
_Alignas(64) volatile char other[1024];

int main(void) {
    for (int i = 0; i < 32; i++)
        for (int j = 0; j < 32; j++)
            from[i][j] = 100 * i + j;
    // Push `from` out of the cache.
    for (int i = 0; i < 1024; i += 64)
        other[i] = 0;
    transpose(to, from);
    unsigned long check = 0;
    for (int i = 0; i < 32; i++)
        for (int j = 0; j < 32; j++)
            check = check * 31 + to[i][j];
    printf("%lu\n", check);
    return 0;
}
