#include <stdio.h>
#include <float.h>
#define COMPARE(a, b) printf("%d%d%d%d%d%d %d%d\n", a < b, a <= b, a > b, a >= b, a == b, a != b, \
    !(a < b) ? 1 : 0, !a)
#define EDGES(type) { volatile type zero = 0, one = 1; type nan = zero / zero, minus = -zero; \
    COMPARE(nan, one); COMPARE(one, nan); COMPARE(nan, nan); COMPARE(minus, zero); \
    COMPARE((one / minus), one); \
    printf("%Lg %Lg %Lg %d\n", (long double)minus, (long double)(minus + 0), \
           (long double)(0 - zero), (_Bool)nan); \
    type x = one / 3; x++; x *= x; x -= 2; printf("%La\n", (long double)-x); }
static double constants[] = {1e308 * 10, -0.0, 0x1.8p1, 1e-320, .1f, 5., 1E+2L, 0.1 + 0.2, 0x.1p4};

int main(void) {
    EDGES(float) EDGES(double) EDGES(long double)
    for (int i = 0; i < 9; i++) printf("%a\n", constants[i]);
    printf("%d %d %d\n", 0.1f == 0.1, 0.1L == 0.1, 16777217 == 16777216.0f);
    printf("%La %La %a\n", LDBL_MAX, 1 + LDBL_EPSILON, 1.00000005960464477539062500001f);
    printf("%zu %zu %zu\n", sizeof(1.f + 1), sizeof(1.f + 1.), sizeof(1 + 1.L));
}
