#include <stdio.h>

int spread(const int *v, int n);

int main(void) {
    printf("%d\n", spread((int[]){4, 9, 2, 7}, 4));
}
