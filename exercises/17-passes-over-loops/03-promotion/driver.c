#include <stdio.h>

void add_up(long *total, const int *v, int n);

int main(void) {
    long total = 100;
    add_up(&total, (int[]){1, 2, 3, 4, 5, 6, 7, 8}, 8);
    printf("%ld\n", total);
}
