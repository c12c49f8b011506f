#pragma once
#include <cmath>
using std::abs, std::sqrt, std::cbrt, std::fabs, std::floor, std::ceil, std::round, std::trunc,
    std::rint, std::exp, std::exp2, std::log, std::log2, std::log10, std::sin, std::cos, std::tan,
    std::asin, std::acos, std::atan, std::sinh, std::cosh, std::tanh, std::pow, std::fmod,
    std::hypot, std::atan2, std::fmin, std::fmax, std::copysign, std::isnan, std::isinf,
    std::isfinite, std::signbit, std::lround, std::ldexp, std::frexp, std::modf;
