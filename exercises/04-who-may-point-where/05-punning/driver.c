#include <stdio.h>

int exponent(float x);

int main(void) {
    printf("%d %d\n", exponent(8.0f), exponent(0.5f));
    return 0;
}
