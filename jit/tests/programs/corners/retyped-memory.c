// A store gives allocated memory a new type, so nothing may sink below it on the strength of types.
#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noinline))

APART void read_first(int *i, float *f, int c) {
    int x = *i;
    *f = 1;
    if (c) printf("%d\n", x);
}

APART void update(int *i, float *f) {
    int x = *i;
    *f = 2;
    *i = x + 1;
}

APART void float_last(int *i, float *f, int n, int stride) {
    for (int k = 0; k < n; k++) *i = k, f[k * stride] = 3;
}

APART void int_last(int *i, float *f, int n, int stride) {
    for (int k = 0; k < n; k++) f[k * stride] = 4, *i = k;
}

APART void both_fixed(int *i, float *f, int n) {
    for (int k = 0; k < n; k++) *i = k, *f = k;
}

union { int i; float f; } both;

APART void in_a_union(float *f, float *other, int n, int stride) {
    int *i = &both.i;
    for (int k = 0; k < n; k++) *i = k, f[k * stride] = 5, other[k * stride] = 6;
}

APART void now_and_then(int *i, float *f, int n, int stride) {
    for (int k = 0; k < n; k++) {
        *i = k;
        if (k & 1) f[k * stride] = 9;
    }
}

APART void either_last(int *i, float *f, int n) {
    for (int k = 0; k < n; k++) {
        *i = k, *f = 1;
        if (k & 1) *i = 8;
    }
}

int main(void) {
    void *block = malloc(4);
    *(int *)block = 5;
    update(block, block);
    read_first(block, block, 1);
    float_last(block, block, 3, 0);
    printf("%g\n", *(float *)block);
    int_last(block, block, 3, 0);
    printf("%d\n", *(int *)block);
    both_fixed(block, block, 8);
    printf("%g\n", *(float *)block);
    in_a_union(&both.f, &both.f, 3, 0);
    now_and_then(block, block, 4, 0);
    printf("%g %g\n", both.f, *(float *)block);
    either_last(block, block, 4);
    printf("%d\n", *(int *)block);
    free(block);
}
