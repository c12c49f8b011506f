#include <stdio.h>

int largest(const int *values, int n);

int main(void) {
    int values[20] = {3, 9, 4};
    printf("%d\n", largest(values, 20));
    return 0;
}
