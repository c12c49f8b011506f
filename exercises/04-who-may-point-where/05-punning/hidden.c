#include <stdio.h>

int exponent(float x);

int main(void) {
    for (float x = 1e-30f; x < 1e30f; x *= 37.5f)
        printf("%d %d\n", exponent(x), exponent(-x));
    printf("%d %d\n", exponent(0.0f), exponent(1e-42f));
    return 0;
}
