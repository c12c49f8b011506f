#pragma once
#include <asif/base.h>
typedef float float_t;
typedef double double_t;

#define HUGE_VAL (__builtin_inf())
#define HUGE_VALF (__builtin_inff())
#define HUGE_VALL (__builtin_infl())
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 3

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

/* Every function comes in three precisions. Only those that never set errno are `const`. */
#define __asif_math(T, f) \
    T acos##f(T), asin##f(T), atan##f(T), atan2##f(T, T), cos##f(T), sin##f(T), tan##f(T), \
        acosh##f(T), asinh##f(T), atanh##f(T), cosh##f(T), sinh##f(T), tanh##f(T), \
        exp##f(T), exp2##f(T), expm1##f(T), log##f(T), log10##f(T), log1p##f(T), log2##f(T), \
        logb##f(T), frexp##f(T, int *), ldexp##f(T, int), modf##f(T, T *), \
        scalbn##f(T, int), scalbln##f(T, long), cbrt##f(T), hypot##f(T, T), pow##f(T, T), \
        sqrt##f(T), erf##f(T), erfc##f(T), lgamma##f(T), tgamma##f(T), nearbyint##f(T), \
        rint##f(T), fmod##f(T, T), remainder##f(T, T), remquo##f(T, T, int *), \
        nan##f(const char *), nextafter##f(T, T), nexttoward##f(T, long double), \
        fdim##f(T, T), fma##f(T, T, T); \
    __asif_const T fabs##f(T), ceil##f(T), floor##f(T), round##f(T), trunc##f(T), \
        copysign##f(T, T), fmax##f(T, T), fmin##f(T, T); \
    int ilogb##f(T); \
    long lrint##f(T), lround##f(T); \
    long long llrint##f(T), llround##f(T);
__asif_math(double, )
__asif_math(float, f)
__asif_math(long double, l)

#ifdef __ASIF_POSIX
#define M_E 2.71828182845904523543
#define M_LOG2E 1.44269504088896340739
#define M_LOG10E 0.434294481903251827645
#define M_LN2 0.693147180559945309429
#define M_LN10 2.30258509299404568404
#define M_PI 3.14159265358979323851
#define M_PI_2 1.57079632679489661926
#define M_PI_4 0.785398163397448309628
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257385
#define M_SQRT2 1.41421356237309504876
#define M_SQRT1_2 0.707106781186547524382
#endif
