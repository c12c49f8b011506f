#include <stdio.h>

int after_float(int *count, float *level);
unsigned bits_of(float x);

int main(void) {
    int cell;
    printf("%d\n", after_float(&cell, (float *)&cell));
    return bits_of(1.0f) != 0x3F800000;
}
