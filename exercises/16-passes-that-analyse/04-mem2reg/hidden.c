#include <stdio.h>

void halve(int *p) { *p /= 2; }

int gcd(int a, int b) {
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int hailstone(long n) {
    int steps = 0;
    for (; n != 1; steps++)
        if (n & 1)
            n = 3 * n + 1;
        else
            n /= 2;
    return steps;
}

double mean(int rows) {
    double sum = 0;
    int lent = rows * 4;
    halve(&lent);
    for (int row = 0; row < rows; row++)
        for (char column = 0; column < row; column++)
            sum += column;
    return sum / lent;
}

int main(void) {
    printf("%d %d %g\n", gcd(1071, 462), hailstone(27), mean(6));
}
