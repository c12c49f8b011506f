//! The `printf` family. This reads the format, its caller fetches each argument, and `digits` spells
//! the numbers.

use crate::digits::{self, ConversionSpecification};
use ir::Type;
use std::fmt;

/// The greatest width or precision that is followed.
const WIDEST: u64 = 1 << 20;
/// No conversion is followed once there is this much text, since all of it is held at once.
const LONGEST_TEXT: usize = 1 << 28;
/// Roughly what one conversion costs, in steps.
const CONVERSION_STEPS: u64 = 20;

/// A `va_list`, and the memory that its pointers lead to.
pub trait FormatArguments {
    type Error;

    /// The bits of the next argument.
    fn next_number(&mut self, ty: Type) -> Result<u128, Self::Error>;

    /// No more than `longest` characters of the string that the next argument points to.
    fn next_string(&mut self, longest: u64) -> Result<Vec<u8>, Self::Error>;

    fn next_wide_string(&mut self, longest: u64) -> Result<Vec<u32>, Self::Error>;

    /// Stores `count` through the next argument.
    fn store_count(&mut self, ty: Type, count: u64) -> Result<(), Self::Error>;

    /// Is shown each conversion before its argument is fetched.
    fn vet(&mut self, _conversion: &ConversionSpecification) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The error for a conversion that cannot be followed.
    fn unknown(&self, conversion: &str) -> Self::Error;
}

#[derive(Default)]
pub struct Formatted {
    pub text: Vec<u8>,
    /// Roughly what the conversions cost.
    pub steps: u64,
    /// Whether one was of a floating-point number, which is rounded to nearest.
    pub has_rounded: bool,
}

/// What `vprintf` would print.
pub fn format<A: FormatArguments>(
    mut rest: &[u8],
    arguments: &mut A,
) -> Result<Formatted, A::Error> {
    let mut output = Formatted::default();
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' {
            output.text.push(byte);
            continue;
        }
        let conversion = conversion(&mut rest, arguments)?;
        arguments.vet(&conversion)?;
        let digits = conversion.precision.filter(|_| conversion.specifier != 's').unwrap_or(0);
        let is_too_much = conversion.width.max(digits) > WIDEST || output.text.len() > LONGEST_TEXT;
        let text = if is_too_much { None } else { convert(&conversion, arguments, &mut output)? };
        let text = text.ok_or_else(|| arguments.unknown(&conversion.to_string()))?;
        output.steps += CONVERSION_STEPS + text.len() as u64;
        output.text.extend(text);
    }
    Ok(output)
}

impl fmt::Display for ConversionSpecification<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ConversionSpecification { flags, length, specifier, .. } = self;
        let width = if self.width > 0 { self.width.to_string() } else { String::new() };
        let precision = self.precision.map(|it| format!(".{it}")).unwrap_or_default();
        write!(out, "%{flags}{width}{precision}{length}{specifier}")
    }
}

impl ConversionSpecification<'_> {
    /// Whether C (7.21.6.1), POSIX or glibc gives its length and its specifier a meaning.
    pub fn has_a_meaning(&self) -> bool {
        const OF_INTEGERS: &[&str] = &["", "hh", "h", "l", "ll", "j", "z", "t"];
        let lengths: &[&str] = match self.specifier {
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' | 'b' | 'n' => OF_INTEGERS,
            'a' | 'A' | 'e'..='g' | 'E'..='G' => &["", "l", "L"],
            's' | 'c' => &["", "l"],
            'p' | '%' => &[""],
            other => return "$mBCISZqw".contains(other),
        };
        lengths.contains(&self.length)
    }
}

/// Removes from the start of `text`, and returns, the characters that are among `set`.
fn take<'t>(text: &mut &'t [u8], set: &str) -> &'t str {
    let count = text.iter().take_while(|byte| set.as_bytes().contains(byte)).count();
    text.split_off(..count).and_then(|taken| str::from_utf8(taken).ok()).unwrap_or_default()
}

fn conversion<'t, A: FormatArguments>(
    rest: &mut &'t [u8],
    arguments: &mut A,
) -> Result<ConversionSpecification<'t>, A::Error> {
    let mut flags = take(rest, "-+ #0'").replace('\'', "");
    let width = amount(rest, arguments)?;
    if width < 0 {
        flags.push('-');
    }
    let precision = match take(rest, ".") {
        "" => None,
        _ => u64::try_from(amount(rest, arguments)?).ok(),
    };
    let length = take(rest, "hljztL");
    let specifier = rest.split_off_first().map_or(' ', |&byte| byte.into());
    Ok(ConversionSpecification { flags, width: width.unsigned_abs(), precision, length, specifier })
}

/// A width or a precision: digits, or `*` for the next argument.
fn amount<A: FormatArguments>(rest: &mut &[u8], arguments: &mut A) -> Result<i64, A::Error> {
    Ok(match take(rest, "*") {
        "" => take(rest, "0123456789").parse().unwrap_or(0),
        _ => (arguments.next_number(Type::I32)? as i32).into(),
    })
}

/// Gives `None` for a conversion that is not known.
fn convert<A: FormatArguments>(
    conversion: &ConversionSpecification,
    arguments: &mut A,
    so_far: &mut Formatted,
) -> Result<Option<Vec<u8>>, A::Error> {
    let longest = conversion.precision.unwrap_or(u64::MAX);
    let narrowed = |wide: &[u32]| {
        let ascii = wide.iter().map(|&it| u8::try_from(it).ok().filter(u8::is_ascii));
        ascii.collect::<Option<Vec<u8>>>().map(|text| conversion.padded(&text))
    };
    Ok(Some(match (conversion.specifier, conversion.length) {
        ('%', _) => b"%".to_vec(),
        ('c', "") => conversion.padded(&[arguments.next_number(Type::I32)? as u8]),
        ('s', "") => conversion.padded(&arguments.next_string(longest)?),
        ('c', "l") => return Ok(narrowed(&[arguments.next_number(Type::I32)? as u32])),
        ('s', "l") => return Ok(narrowed(&arguments.next_wide_string(longest)?)),
        ('n', _) => {
            arguments.store_count(conversion.integer_type(), so_far.text.len() as u64)?;
            Vec::new()
        }
        ('p', _) => digits::pointer(conversion, arguments.next_number(Type::Ptr)? as u64),
        ('d' | 'i' | 'o' | 'u' | 'x' | 'X' | 'b', _) => {
            let passed = if conversion.integer_type() == Type::I64 { Type::I64 } else { Type::I32 };
            digits::integer(conversion, arguments.next_number(passed)? as u64)
        }
        ('a' | 'A' | 'e'..='g' | 'E'..='G', length) => {
            let ty = if length == "L" { Type::F80 } else { Type::F64 };
            so_far.has_rounded = true;
            digits::float(conversion, ty, arguments.next_number(ty)?)
        }
        _ => return Ok(None),
    }))
}
