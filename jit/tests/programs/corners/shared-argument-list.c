// A `va_list` points into the frame of the function that started it, wherever the list is kept.
#include <stdarg.h>
#include <stdio.h>

static va_list rest;

__attribute__((noinline)) static int sum(int count) {
    volatile long trample[40];
    for (int i = 0; i < 40; i++)
        trample[i] = -1;
    int total = 0;
    while (count--)
        total += va_arg(rest, int);
    return total;
}

__attribute__((noinline)) int started(int count, ...) {
    va_start(rest, count);
    int total = sum(count);
    va_end(rest);
    return total;
}

__attribute__((noinline)) int copied(int count, ...) {
    va_list own;
    va_start(own, count);
    va_copy(rest, own);
    int total = sum(count);
    va_end(rest);
    va_end(own);
    return total;
}

int main(void) {
    printf("%d %d\n", started(3, 1, 2, 3), copied(3, 4, 5, 6));
}
