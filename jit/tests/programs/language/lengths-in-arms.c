// The length in a conditional's type may be computed in one of its arms.
#include <stdio.h>
static int grid[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
static int below(int taken, int n) { return (taken ? (int (*)[n])grid : 0)[1][1]; }
static int above(int skipped, int n) { return (skipped ? 0 : (int (*)[n + 1])grid)[2][0]; }

struct large { long words[4]; };
__attribute__((const, noinline)) static long last(struct large value) { return value.words[3]; }

int main(void) {
    struct large value = {{1, 2, 3, 4}};
    long before = last(value);
    value.words[3] = 9;
    printf("%d %d %ld %ld\n", below(1, 4), above(0, 2), before, last(value));
}
