#include <stdio.h>

int step(int *v, int i);

int main(void) {
    int v[3] = {4};
    int ticks = step(v, 3);
    printf("%d %d\n", ticks, v[2]);
}
