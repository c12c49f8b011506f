#include <stdio.h>

void add_twice(int *total, const int *amount);

int main(void) {
    int x = 5;
    add_twice(&x, &x);
    printf("%d\n", x);
    return 0;
}
