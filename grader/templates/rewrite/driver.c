#include <stdio.h>

void count_zeros(int *count, const int *values, int n);

int main(void) {
    int values[50] = {3, 4, 5}, count;
    count_zeros(&count, values, 50);
    printf("%d\n", count);
    return 0;
}
