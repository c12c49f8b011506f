#include <stdio.h>

void scale(long *out, const int *step, int n);

int main(void) {
    long out[10];
    scale(out, &(int){4}, 10);
    printf("%ld\n", out[9]);
}
