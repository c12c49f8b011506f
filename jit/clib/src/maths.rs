//! The functions of `<math.h>` that take only numbers, with the same digits on every host.
//!
//! A `float` twin, whose name ends in `f`, is worked out as a `double` and then rounded.

use super::errors::Errno;

#[derive(Clone, Copy)]
pub struct Maths {
    function: MathsFunction,
    is_single: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
#[rustfmt::skip]
enum MathsFunction {
    Acos, Asin, Atan, Atan2, Cos, Sin, Tan, Acosh, Asinh, Atanh, Cosh, Sinh, Tanh,
    Exp, Exp2, Expm1, Log, Log10, Log1p, Log2, Logb, Ilogb, Ldexp, Scalbn, Scalbln,
    Cbrt, Hypot, Pow, Sqrt, Erf, Erfc, Lgamma, Tgamma,
    Nearbyint, Rint, Lrint, Llrint, Round, Lround, Llround, Trunc, Ceil, Floor,
    Fmod, Remainder, Nextafter, Fdim, Fma, Fabs, Copysign, Fmax, Fmin,
}

use MathsFunction::*;

impl Maths {
    pub fn find(name: &str) -> Option<Maths> {
        if let Ok(function) = name.parse() {
            return Some(Maths { function, is_single: false });
        }
        Some(Maths { function: name.strip_suffix('f')?.parse().ok()?, is_single: true })
    }

    /// How many floating-point arguments it takes.
    fn arity(self) -> usize {
        match self.function {
            Fma => 3,
            Atan2 | Hypot | Pow | Fmod | Remainder | Nextafter | Fdim | Copysign | Fmax | Fmin => 2,
            _ => 1,
        }
    }

    /// The result's bits, and what becomes of `errno`. Arguments that it does not take are ignored.
    pub fn call(self, float_bits: [u64; 3], integer_bits: u64) -> (u64, Option<Errno>) {
        let mut floats = [0.0; 3];
        for (float, bits) in floats.iter_mut().zip(float_bits).take(self.arity()) {
            *float = if self.is_single {
                f32::from_bits(bits as u32).into()
            } else {
                f64::from_bits(bits)
            };
        }
        let integer = if self.function == Scalbln {
            integer_bits as i64
        } else {
            (integer_bits as i32).into()
        };
        let x = floats[0];
        match self.function {
            Ilogb => {
                let error = (x == 0.0 || !x.is_finite()).then_some(Errno::Domain);
                return (u64::from(libm::ilogb(x) as u32), error);
            }
            Lrint | Llrint => return (to_long(libm::rint(x)), None),
            Lround | Llround => return (to_long(libm::round(x)), None),
            _ => {}
        }
        let mut result = self.compute(floats, integer);
        if self.is_single {
            result = f64::from(result as f32);
        }
        if result.is_nan() && !floats.iter().any(|it| it.is_nan()) {
            // C leaves the sign open, and it shows when the result is printed. These are glibc's.
            let is_positive = matches!(self.function, Acos | Asin | Log10 | Tgamma);
            result = if is_positive { f64::NAN } else { -f64::NAN };
        }
        let bits = if self.is_single { (result as f32).to_bits().into() } else { result.to_bits() };
        (bits, self.error(floats, result))
    }

    fn compute(self, [x, y, z]: [f64; 3], integer: i64) -> f64 {
        match self.function {
            Acos => libm::acos(x),
            Asin => libm::asin(x),
            Atan => libm::atan(x),
            Atan2 => libm::atan2(x, y),
            Cos => libm::cos(x),
            Sin => libm::sin(x),
            Tan => libm::tan(x),
            Acosh if x < 1.0 => f64::NAN,
            Acosh => libm::acosh(x),
            Asinh => libm::asinh(x),
            Atanh => libm::atanh(x),
            Cosh => libm::cosh(x),
            Sinh => libm::sinh(x),
            Tanh => libm::tanh(x),
            Exp => libm::exp(x),
            Exp2 => libm::exp2(x),
            Expm1 => libm::expm1(x),
            Log => libm::log(x),
            Log10 => libm::log10(x),
            Log1p => libm::log1p(x),
            Log2 => libm::log2(x),
            Logb if x == 0.0 => f64::NEG_INFINITY,
            Logb if !x.is_finite() => x * x,
            Logb | Ilogb => libm::ilogb(x).into(),
            Ldexp | Scalbn | Scalbln => libm::scalbn(x, integer.clamp(-100_000, 100_000) as i32),
            Cbrt => libm::cbrt(x),
            Hypot => libm::hypot(x, y),
            Pow => libm::pow(x, y),
            Sqrt => libm::sqrt(x),
            Erf => libm::erf(x),
            Erfc => libm::erfc(x),
            Lgamma => libm::lgamma(x),
            Tgamma => libm::tgamma(x),
            Nearbyint | Rint | Lrint | Llrint => libm::rint(x),
            Round | Lround | Llround => libm::round(x),
            Trunc => libm::trunc(x),
            Ceil => libm::ceil(x),
            Floor => libm::floor(x),
            Fmod => libm::fmod(x, y),
            Remainder => libm::remainder(x, y),
            Nextafter if self.is_single => libm::nextafterf(x as f32, y as f32).into(),
            Nextafter => libm::nextafter(x, y),
            Fdim => libm::fdim(x, y),
            Fma if self.is_single => libm::fmaf(x as f32, y as f32, z as f32).into(),
            Fma => libm::fma(x, y, z),
            Fabs => x.abs(),
            Copysign => x.copysign(y),
            // Of two zeros, glibc gives the second.
            Fmax | Fmin if x == y => y,
            Fmax => libm::fmax(x, y),
            Fmin => libm::fmin(x, y),
        }
    }

    /// C17 7.12.1.
    fn error(self, floats: [f64; 3], result: f64) -> Option<Errno> {
        if matches!(self.function, Fma | Logb) || floats.iter().any(|it| it.is_nan()) {
            return None;
        }
        if result.is_nan() {
            return Some(Errno::Domain);
        }
        let may_underflow = matches!(
            self.function,
            Exp | Exp2 | Pow | Ldexp | Scalbn | Scalbln | Erfc | Tgamma | Atan2
        );
        let has_underflowed = may_underflow && result == 0.0 && floats[0] != 0.0;
        let is_out_of_range = result.is_infinite() || has_underflowed;
        (is_out_of_range && floats.iter().all(|it| it.is_finite())).then_some(Errno::Range)
    }
}

/// As `cvtsd2si` converts a whole number: to the least `long` if it fits none.
fn to_long(whole: f64) -> u64 {
    if whole.abs() < -(i64::MIN as f64) { whole as i64 as u64 } else { i64::MIN as u64 }
}
