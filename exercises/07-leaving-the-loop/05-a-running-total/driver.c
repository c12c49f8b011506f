#include <stdio.h>

void add_up(int *total, const int *values, int n);
void add_up_wide(long *total, const int *values, int n);
void add_up_locally(int *total, const int *values, int n);

int main(void) {
    static int values[{{n}}] = {1, 2, 3};
    int first = 0, third = 0;
    long second = 0;
    add_up(&first, values, {{n}});
    add_up_wide(&second, values, {{n}});
    add_up_locally(&third, values, {{n}});
    printf("%d %ld %d\n", first, second, third);
    return 0;
}
