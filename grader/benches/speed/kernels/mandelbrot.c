#include <stdio.h>

static int escape(double re, double im) {
    double x = 0, y = 0;
    int steps = 0;
    for (; steps < 300 && x * x + y * y <= 4; steps++) {
        double next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
    }
    return steps;
}

int main(void) {
    long total = 0;
    for (int row = 0; row < 600; row++)
        for (int column = 0; column < 800; column++) total += escape(column / 266.0 - 2, row / 250.0 - 1.2);
    printf("%ld\n", total);
}
