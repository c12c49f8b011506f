// Structs that ask for more alignment than the stack has, passed at every depth of it.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

struct line { _Alignas(64) int first; int second; };
struct half { _Alignas(32) long value; };

static void variadic(int count, ...) {
    va_list list;
    va_start(list, count);
    while (count--) {
        printf("%ld ", va_arg(list, struct half).value);
        printf("%Lg ", va_arg(list, long double));
        printf("%d ", va_arg(list, struct line).second);
    }
    va_end(list);
}

__attribute__((noinline)) static void named(long double before, struct line line) {
    volatile uintptr_t address = (uintptr_t)&line;
    printf("%Lg %d %d\n", before, line.second, (int)(address % 64));
}

int main(void) {
    struct line line = {1, 2};
    struct half half = {3};
    for (int depth = 1; depth <= 4; depth++) {
        volatile char padding[16 * depth];
        padding[0] = 0;
        variadic(2, half, 4.5L, line, half, 5.5L, line);
        named(depth, line);
    }
}
