#include <stdio.h>

int digits(int n);

int main(void) {
    printf("%d\n", digits(-40213));
}
