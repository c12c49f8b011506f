#include <stdio.h>

int calls;
void tick(void) { calls++; }
void bump(int *p) { ++*p; }

int range(int a, int *out) {
    struct { int low, high; } bounds;
    bounds.high = a * 3;
    tick();
    *out = bounds.high;
    bounds.low = bounds.high - 2;
    tick();
    return bounds.low;
}

int both(int a) {
    int mine[3], lent[2];
    mine[2] = a;
    lent[1] = a;
    bump(lent + 1);
    return mine[2] * lent[1];
}

int main(void) {
    for (int i = 0, out; i < 10; i++) {
        printf("%d ", range(i, &out));
        printf("%d %d\n", out, both(i));
    }
}
