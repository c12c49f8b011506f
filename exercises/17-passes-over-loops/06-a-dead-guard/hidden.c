#include <stdio.h>

static long warmed;
int base;

int cube(int x) {
    static int first = 1;
    int square = x * x;
    if (first)
        first = 0;
    return square * x;
}

int half(int x) {
    if (warmed != 7)
        warmed = 7;
    return x / 2;
}

int offset(int x) {
    static int known;
    if (!known) {
        known = 1;
        base = x + 40;
    }
    return base + x;
}

int main(void) {
    for (int i = 0; i < 10; i++)
        printf("%d %d %d\n", cube(i), half(i), offset(i));
}
