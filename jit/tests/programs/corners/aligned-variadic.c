#include <stdarg.h>
#include <stdio.h>
struct __attribute__((aligned(32))) wide { long first, rest[4]; };
struct __attribute__((aligned(128))) wider { long first; };

__attribute__((noinline)) long sum(int count, ...) {
    va_list list;
    va_start(list, count);
    long total = 0;
    while (count--) total = total * 100 + va_arg(list, struct wide).first + va_arg(list, long double);
    total += va_arg(list, struct wider).first;
    va_end(list);
    return total;
}

__attribute__((noinline)) long at_depth(int depth) {
    volatile char room[16 * depth + 1];
    room[0] = depth;
    return sum(2, (struct wide){41}, 1.0L, (struct wide){7}, 2.0L, (struct wider){50000}) + room[0];
}

int main(void) {
    for (int depth = 0; depth < 4; depth++) printf("%ld\n", at_depth(depth));
    printf("%ld\n", sum(0, (struct wider){3}));
}
