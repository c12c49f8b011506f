#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile long double edges[] = {0, -0.0L, 1, 2, 4, 4 - 2 * LDBL_EPSILON, LDBL_MAX, LDBL_MIN, LDBL_TRUE_MIN, INFINITY, NAN, -1};
    for (int at = 0; at < sizeof edges / sizeof *edges; at++) {
        errno = 0;
        long double root = sqrtl(edges[at]);
        printf("%La %d\n", root, errno);
    }
    for (long double square = 1e-4940L; square < 1e4900L; square *= 7.3e11L) printf("%La\n", sqrtl(square));
}
