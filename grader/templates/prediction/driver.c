#include <stdio.h>

void add_up(int *total, const int *values, int n);

int main(void) {
    int values[{{n}}] = {3, 4, 5}, total = 0;
    add_up(&total, values, {{n}});
    printf("%d\n", total);
    return 0;
}
