//! Numbers as `strtol` and `strtod` read them (C17 7.22.1).

use super::errors::Errno;
use ir::Type;
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float, Round, Status};

/// A number that was read from the start of some text. With no number there, it takes no length.
#[derive(Default)]
pub struct Parsed {
    pub bits: u128,
    pub length: usize,
    pub error: Option<Errno>,
}

#[derive(Clone, Copy)]
struct Cursor<'t> {
    text: &'t [u8],
    at: usize,
}

impl<'t> Cursor<'t> {
    /// Takes `word`, in either case, if it comes next.
    fn take(&mut self, word: &str) -> bool {
        let next = self.text.get(self.at..self.at + word.len());
        let is_there = next.is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()));
        self.at += if is_there { word.len() } else { 0 };
        is_there
    }

    fn take_while(&mut self, suits: impl Fn(char) -> bool) -> &'t str {
        let rest = &self.text[self.at..];
        let count = rest.iter().take_while(|&&byte| suits(byte.into())).count();
        self.at += count;
        str::from_utf8(&rest[..count]).unwrap_or_default()
    }

    fn digits(&mut self, radix: u32) -> &'t str {
        self.take_while(|character| character.is_digit(radix))
    }

    /// Takes a sign, if there is one, and says whether it is a minus.
    fn is_negative(&mut self) -> bool {
        !self.take("+") && self.take("-")
    }

    /// Takes `0x` only if `number` finds something after it.
    fn hexadecimal<T>(&mut self, number: impl Fn(&mut Cursor<'t>) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = if ahead.take("0x") { number(&mut ahead)? } else { return None };
        *self = ahead;
        Some(found)
    }

    fn whole(&mut self, radix: u32) -> Option<(&'t str, u32)> {
        Some((self.digits(radix), radix)).filter(|found| !found.0.is_empty())
    }

    /// A finite number, respelled with all its parts.
    fn real(&mut self, radix: u32) -> Option<String> {
        let whole = self.digits(radix);
        let fraction = if self.take(".") { self.digits(radix) } else { "" };
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let (prefix, mark) = if radix == 16 { ("0x", "p") } else { ("", "e") };
        let (mut ahead, mut exponent) = (*self, 0);
        if ahead.take(mark) {
            let sign = if ahead.is_negative() { -1 } else { 1 };
            if let Some((digits, _)) = ahead.whole(10) {
                // Past this, every exponent overflows alike.
                exponent = sign * digits.parse().unwrap_or(i32::MAX).min(30_000);
                *self = ahead;
            }
        }
        Some(format!("{prefix}0{whole}.{fraction}0{mark}{exponent}"))
    }

    /// What may follow `nan`: a word in parentheses, which glibc reads as a number.
    fn payload(&mut self) -> Option<u128> {
        let mut ahead = *self;
        ahead.take("(").then_some(())?;
        let word = ahead.take_while(|it| it.is_ascii_alphanumeric() || it == '_');
        ahead.take(")").then_some(())?;
        *self = ahead;
        Some(parse_integer(word.as_bytes(), 0, false))
            .filter(|it| it.length == word.len())
            .map(|it| it.bits)
    }
}

/// A cursor past the space and the sign, and whether the sign is a minus.
fn begin(text: &[u8]) -> (Cursor<'_>, bool) {
    let mut cursor = Cursor { text, at: 0 };
    cursor.take_while(|character| matches!(character, ' ' | '\t'..='\r'));
    let is_negative = cursor.is_negative();
    (cursor, is_negative)
}

/// `strtol`, or `strtoul`.
pub fn parse_integer(text: &[u8], base: i32, is_signed: bool) -> Parsed {
    let (mut cursor, is_negative) = begin(text);
    let radix = match base {
        0 if text.get(cursor.at) == Some(&b'0') => 8,
        0 => 10,
        2..=36 => base as u32,
        _ => return Parsed { error: Some(Errno::Invalid), ..Parsed::default() },
    };
    let prefixed =
        if matches!(base, 0 | 16) { cursor.hexadecimal(|it| it.whole(16)) } else { None };
    let Some((digits, radix)) = prefixed.or_else(|| cursor.whole(radix)) else {
        return Parsed::default();
    };
    let magnitude = i128::from_str_radix(digits, radix).unwrap_or(i128::MAX);
    let exact = if is_negative { -magnitude } else { magnitude };
    let kept = if is_signed {
        exact.clamp(i64::MIN.into(), i64::MAX.into())
    } else if magnitude > u64::MAX.into() {
        u64::MAX.into()
    } else {
        exact
    };
    let error = (kept != exact).then_some(Errno::Range);
    Parsed { bits: (kept as u64).into(), length: cursor.at, error }
}

/// `strtof`, `strtod` or `strtold`.
pub fn parse_float(text: &[u8], size: u64) -> Parsed {
    let ty = [Type::F32, Type::F64].into_iter().find(|ty| ty.bytes() == size).unwrap_or(Type::F80);
    let parsed = match ty {
        Type::F32 => in_format::<Single>(text),
        Type::F64 => in_format::<Double>(text),
        _ => in_format::<X87DoubleExtended>(text),
    };
    parsed.unwrap_or_default()
}

fn in_format<F: Float>(text: &[u8]) -> Option<Parsed> {
    let (mut cursor, is_negative) = begin(text);
    let mut error = None;
    let magnitude = if cursor.take("infinity") || cursor.take("inf") {
        F::INFINITY
    } else if cursor.take("nan") {
        F::qnan(cursor.payload())
    } else {
        let spelling = cursor.hexadecimal(|it| it.real(16)).or_else(|| cursor.real(10))?;
        let read = F::from_str_r(&spelling, Round::NearestTiesToEven).ok()?;
        error =
            read.status.intersects(Status::OVERFLOW | Status::UNDERFLOW).then_some(Errno::Range);
        read.value
    };
    let value = if is_negative { -magnitude } else { magnitude };
    Some(Parsed { bits: value.to_bits(), length: cursor.at, error })
}
