#include <stdio.h>

int set_both(int *first, int *second);

int main(void) {
    int a = 0, b = 0;
    printf("%d\n", {{call}});
    return 0;
}
