#include <limits.h>
#include <stdio.h>

int largest(const int *values, int n);

int main(void) {
    int values[300] = {INT_MIN, -7, -9, 5, [150] = 60, [299] = INT_MAX};
    for (int n = 1; n <= 5; n++)
        printf("%d\n", largest(values, n));
    printf("%d %d\n", largest(values, 299), largest(values, 300));
    return 0;
}
