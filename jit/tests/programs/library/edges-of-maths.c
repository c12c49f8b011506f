/* Every function of <math.h> that takes only numbers, where it overflows, underflows or has no value.
   Each line is a hash of the results, to a few digits, and of errno. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

static const double values[] = {0, -0.0, 0.3, -1, 1, 2.5, -2, 800, -800, 1e30, INFINITY, -INFINITY};
enum { COUNT = sizeof values / sizeof *values };
static unsigned long hash;

static void note(const char *name, double x, double y, double result) {
    char text[100];
    sprintf(text, "%s(%g, %g) = %.4g, %d", name, x, y, result, errno);
#ifdef ALOUD
    puts(text);
#endif
    for (const char *at = text; *at; at++) hash = hash * 31 + (unsigned char)*at;
}

#define EACH(name, others, ...)                                  \
    for (int i = 0; i < COUNT * others; i++) {                   \
        volatile double x = values[i % COUNT], y = values[i / COUNT]; \
        errno = 0;                                               \
        note(#name, x, y, name(__VA_ARGS__));                    \
        errno = 0;                                               \
        note(#name "f", x, y, name##f(__VA_ARGS__));             \
    }                                                            \
    printf(#name " %lx\n", hash);
#define ONE(name) EACH(name, 1, x)
#define TWO(name) EACH(name, COUNT, x, y)

int main(void) {
    ONE(acos) ONE(asin) ONE(atan) ONE(cos) ONE(sin) ONE(tan) ONE(acosh) ONE(asinh) ONE(atanh) ONE(cosh)
    ONE(sinh) ONE(tanh) ONE(exp) ONE(exp2) ONE(expm1) ONE(log) ONE(log10) ONE(log1p) ONE(log2) ONE(logb)
    ONE(ilogb) ONE(cbrt) ONE(erf) ONE(erfc) ONE(lgamma) ONE(tgamma) ONE(nearbyint) ONE(rint) ONE(lrint)
    ONE(round) ONE(lround) ONE(trunc) ONE(ceil) ONE(floor)
    TWO(atan2) TWO(hypot) TWO(pow) TWO(fmod) TWO(remainder) TWO(nextafter) TWO(fdim)
    EACH(ldexp, 3, x, (i / COUNT - 1) * 2000)
    EACH(fma, 3, x, y, 1)
}
