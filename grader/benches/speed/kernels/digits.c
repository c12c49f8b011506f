#include <stdio.h>

static int digit_sum(int number, int base) {
    int sum = 0;
    for (; number; number /= base) sum += number % base;
    return sum;
}

static long reversed(long number) {
    long result = 0;
    for (; number > 0; number /= 10) result = result * 10 + number % 10;
    return result;
}

int main(int argc, char **argv) {
    long total = 0;
    for (int i = 1; i < 6000000; i++) total += digit_sum(i, 6 + argc) + (reversed(i) == i) + (i % 3 == 0) + (i % 5 == 0);
    printf("%ld\n", total);
}
