// Both arms of one branch go back to the top of a loop, and each copies another value to `x`.
#include <stdio.h>

__attribute__((noinline)) int choose(int x, int y, int z, volatile int *seen, int n) {
outer:
    *seen += x;
inner:
    *seen += x;
    if (n-- <= 0) return x + 10 * y + 100 * z;
    y += 3, z += x;
    *seen += y + z;
    if (*seen & 2) {
        x = y;
        goto inner;
    }
    x = z;
    goto outer;
}

int main(void) {
    int seen = 0;
    for (int n = 1; n < 12; n++) printf("%d\n", choose(n, 5, 8, &seen, n));
}
