#include <limits.h>
#include <stdio.h>

int total(const int *prices, int count);

int main(void) {
    int prices[] = {0, 7, INT_MAX - 7, 1, 0, INT_MAX, INT_MAX, 2, 3};
    for (int from = 0; from < 9; from++)
        for (int to = from; to <= 9; to++)
            printf("%d\n", total(prices + from, to - from));
    return 0;
}
