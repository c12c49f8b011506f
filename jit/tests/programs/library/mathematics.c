#include <stdio.h>
#include <fenv.h>
#include <tgmath.h>
#define CLASSIFY(x) printf("%d %d%d%d%d%d\n", fpclassify(x), !!isnan(x), !!isinf(x), !!isfinite(x), \
    !!isnormal(x), !!signbit(x))

int main(void) {
    volatile double two = 2, half = 0.5;
    int exponent;
    printf("%.6f %.6f %.6f %.6f\n", sin(two), pow(two, half), log(M_E), atan2(two, -two));
    printf("%g %g %g %g %ld\n", floor(-half), ceil(half), round(2.5), fmod(7, two), lround(-half));
    printf("%g ", frexp(48.0, &exponent));
    printf("%d %a %La\n", exponent, sqrt((float)two), sqrt((long double)two));
    printf("%zu %zu %zu %zu\n", sizeof fabs(1), sizeof fabs(1.f), sizeof pow(1.f, 1), sizeof fma(1, 1.L, 1));
    CLASSIFY(NAN); CLASSIFY(-INFINITY); CLASSIFY(-0.0); CLASSIFY(1e-310 * two); CLASSIFY(1e-310L * two);
    CLASSIFY(HUGE_VALL); CLASSIFY((float)-half);
    printf("%d%d%d%d\n", isless(half, NAN), isgreaterequal(two, 2), islessgreater(half, two),
           isunordered(two, NAN));
    fesetround(FE_UPWARD);
    printf("%d\n", fegetround() == FE_UPWARD);
}
