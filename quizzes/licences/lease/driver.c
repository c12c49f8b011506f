#include <limits.h>
#include <stdio.h>

int would_wrap(int start);

int main(void) {
    printf("%d\n", would_wrap(INT_MAX - 5));
    return 0;
}
