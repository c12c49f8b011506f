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
    T acos##f(T); T asin##f(T); T atan##f(T); T atan2##f(T, T); T cos##f(T); T sin##f(T); \
    T tan##f(T); T acosh##f(T); T asinh##f(T); T atanh##f(T); T cosh##f(T); T sinh##f(T); \
    T tanh##f(T); T exp##f(T); T exp2##f(T); T expm1##f(T); T log##f(T); T log10##f(T); \
    T log1p##f(T); T log2##f(T); T logb##f(T); T frexp##f(T, int *); T ldexp##f(T, int); \
    T modf##f(T, T *); T scalbn##f(T, int); T scalbln##f(T, long); T cbrt##f(T); \
    T hypot##f(T, T); T pow##f(T, T); T sqrt##f(T); T erf##f(T); T erfc##f(T); T lgamma##f(T); \
    T tgamma##f(T); T nearbyint##f(T); T rint##f(T); T fmod##f(T, T); T remainder##f(T, T); \
    T remquo##f(T, T, int *); T nan##f(const char *); T nextafter##f(T, T); \
    T nexttoward##f(T, long double); T fdim##f(T, T); T fma##f(T, T, T); \
    __asif_const T fabs##f(T); __asif_const T ceil##f(T); __asif_const T floor##f(T); \
    __asif_const T round##f(T); __asif_const T trunc##f(T); __asif_const T copysign##f(T, T); \
    __asif_const T fmax##f(T, T); __asif_const T fmin##f(T, T); int ilogb##f(T); \
    long lrint##f(T); long lround##f(T); long long llrint##f(T); long long llround##f(T);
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
