#include <stdio.h>

int count_above(const int *values, const int *limit, int n);

int main(void) {
    static int values[{{n}}] = {4, 15, 8, 23};
    int limit = 10;
    printf("%d\n", count_above(values, &limit, {{n}}));
    printf("%d\n", count_above(NULL, NULL, 0));
    return 0;
}
