//! The host C library's pure conversions and maths, behind safe functions.
//!
//! The abstract machine borrows these so that a checked run prints, to the last digit, what a
//! compiled one does. None of them is ever given an address from the program.

use super::library;
use crate::ir::Type;
use libc::{c_char, c_int};
use nix::errno::Errno;
use std::ffi::{CStr, CString};

/// The functions of `<math.h>` whose arguments and results are all numbers in registers. Each has
/// a `float` twin whose name ends in `f`.
const MATHS: &str = "acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 \
    expm1 log log10 log1p log2 logb ilogb ldexp scalbn scalbln cbrt hypot pow sqrt erf erfc lgamma \
    tgamma nearbyint rint lrint llrint round lround llround trunc ceil floor fmod remainder \
    nextafter fdim fma fabs copysign fmax fmin";

/// A System V `va_list`.
#[repr(C)]
struct ArgumentList {
    integers_used: u32,
    vectors_used: u32,
    stack: *const u128,
    registers: *const u8,
}

/// What a function leaves in `rax` and in `xmm0`.
#[repr(C)]
pub struct Returned {
    pub integer: u64,
    pub float: f64,
}

/// A number that was read from the start of some text.
pub struct Parsed {
    pub bits: u128,
    pub length: usize,
}

unsafe extern "C" {
    fn vsnprintf(
        to: *mut c_char,
        room: usize,
        format: *const c_char,
        list: &mut ArgumentList,
    ) -> c_int;
}

/// Runs `work`, and gives its result with the `errno` that it set, or 0.
pub fn with_errno<T>(work: impl FnOnce() -> T) -> (T, i32) {
    Errno::clear();
    (work(), Errno::last_raw())
}

/// Prints a number by one conversion of `printf`, such as `%-8.3Lf`. `None` for any other text.
pub fn format_number(conversion: &str, bits: u128) -> Option<Vec<u8>> {
    let options =
        conversion.strip_prefix('%')?.strip_suffix(|it| "diouxXbeEfFgGaAp".contains(it))?;
    options.chars().all(|option| "-+ #0123456789.hlL".contains(option)).then_some(())?;
    let format = CString::new(conversion).ok()?;
    let print = |buffer: &mut [u8]| {
        // With the registers used up, an argument of any type is read from the stack area.
        let (stack, registers) = (&raw const bits, std::ptr::null());
        let mut list = ArgumentList { integers_used: 48, vectors_used: 176, stack, registers };
        // SAFETY: the format takes one number, for which `bits` is large and aligned enough.
        let length = unsafe {
            vsnprintf(buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr(), &mut list)
        };
        usize::try_from(length).ok()
    };
    let mut text = vec![0; print(&mut [])? + 1];
    let length = print(&mut text)?;
    text.truncate(length);
    Some(text)
}

/// `strtol`, or `strtoul`.
pub fn parse_integer(text: &CStr, base: i32, signed: bool) -> Parsed {
    let (start, mut end) = (text.as_ptr(), text.as_ptr().cast_mut());
    // SAFETY: the text is a C string, and `end` has room for a pointer.
    let bits = unsafe {
        if signed {
            libc::strtol(start, &mut end, base) as u64
        } else {
            libc::strtoul(start, &mut end, base)
        }
    };
    Parsed { bits: bits.into(), length: end.addr() - start.addr() }
}

/// `strtof`, `strtod` or `strtold`.
pub fn parse_float(text: &CStr, ty: Type) -> Parsed {
    let (start, mut end, mut bits) = (text.as_ptr(), text.as_ptr().cast_mut(), 0);
    // SAFETY: as above, and `bits` has the size and alignment of a `long double`, which no Rust
    // function can receive as a result.
    unsafe {
        match ty {
            Type::F32 => bits = libc::strtof(start, &mut end).to_bits().into(),
            Type::F64 => bits = libc::strtod(start, &mut end).to_bits().into(),
            _ => {
                libc::strtod(start, &mut end);
                Errno::clear();
                libc::sscanf(start, c"%Lf".as_ptr(), &raw mut bits);
            }
        }
    }
    Parsed { bits, length: end.addr() - start.addr() }
}

/// A function of `<math.h>` that [`Maths::call`] can call.
#[derive(Clone, Copy)]
pub struct Maths(extern "C" fn(u64, f64, f64, f64) -> Returned);

impl Maths {
    pub fn find(name: &str) -> Option<Maths> {
        MATHS.split_whitespace().find(|&it| it == name || name.strip_suffix('f') == Some(it))?;
        let address = library::find(name)? as *const ();
        // SAFETY: under the System V ABI this one signature covers every listed function. Each
        // ignores the registers that it does not take, and no bits in any are unsafe to give it.
        Some(Maths(unsafe {
            std::mem::transmute::<*const (), extern "C" fn(u64, f64, f64, f64) -> Returned>(address)
        }))
    }

    /// A `float` is passed, and returned, as the low bits of a `double`.
    pub fn call(self, integer: u64, [first, second, third]: [f64; 3]) -> Returned {
        self.0(integer, first, second, third)
    }
}
