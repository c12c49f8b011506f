#include <stdio.h>

int value(int *p), *place(int *p), indirect(int **p);
long wide(long *p);
void put(int *p, int x), put_swapped(int x, int *p);

int main(void) {
    int numbers[4] = {0};
    long longs[4] = {0};
    put(numbers, 1);
    put_swapped(2, numbers);
    int *pointers[4] = {[2] = place(numbers)};
    printf("%d %ld %d\n", value(numbers), wide(longs), indirect(pointers));
    return 0;
}
