/* The functions of <math.h> that take a pointer, and so are not primitives. */
#include <math.h>

double frexp(double value, int *exponent) {
    *exponent = value == 0 || !isfinite(value) ? 0 : ilogb(value) + 1;
    return scalbn(value, -*exponent);
}

double modf(double value, double *whole) {
    *whole = trunc(value);
    return copysign(isinf(value) ? 0 : value - *whole, value);
}
