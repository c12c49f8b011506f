// Variables that trade values round a loop need their phis copied all at once.
#include <stdio.h>
__attribute__((noinline)) void rotate(int a, int b, int c, double x, double y, int n) {
    int before = -1;
    for (int i = 0; i < n; i++) {
        before = a;
        int t = a; a = b; b = c; c = t;
        double u = x; x = y; y = u;
    }
    printf("%d %d %d %d %g %g\n", before, a, b, c, x, y);
}
int main(void) {
    for (volatile int n = 0; n < 5; n++) rotate(1, 2, 3, 0.5, 1.5, n);
}
