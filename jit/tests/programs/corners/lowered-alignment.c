#include <stdio.h>

long low __attribute__((aligned(2))), high __attribute__((aligned(32))), plain;

int main(void) {
    double local __attribute__((aligned(1))) = 0;
    printf("%zu %zu %zu %zu\n", __alignof__(low), __alignof__(high), __alignof__(plain), __alignof__(local));
}
