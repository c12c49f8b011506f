#include <stdio.h>

int power(int base, int exponent) {
    int result = 1;
    do {
        if (exponent & 1)
            result *= base;
        base *= base;
    } while (exponent >>= 1);
    return result;
}

int words(const char *text) {
    int count = 0, is_inside = 0;
    for (; *text; text++)
        if (*text == ' ')
            is_inside = 0;
        else if (!is_inside)
            is_inside = 1, count++;
    return count;
}

int main(void) {
    printf("%d %d\n", power(3, 7), words("as if  it ran"));
}
