#include <stdio.h>

long brightness(int rows);

void decode(int row, int *pixels) {
    for (int x = 0; x < {{width}}; x++)
        pixels[x] = row + x;
}

int main(void) {
    printf("%ld\n", brightness({{rows}}));
    return 0;
}
