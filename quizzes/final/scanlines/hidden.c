#include <stdio.h>

long brightness(int rows);

void decode(int row, int *pixels) {
    for (int x = 0; x < {{width}}; x++)
        pixels[x] = (row * 7 - x) % 13 * 80000000;
}

int main(void) {
    printf("%ld\n", brightness(0));
    printf("%ld\n", brightness(41));
    printf("%ld\n", brightness(1));
    return 0;
}
