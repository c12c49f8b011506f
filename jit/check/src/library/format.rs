//! The `printf` family. The machine fetches and checks each argument, and `digits` spells the
//! numbers.

use super::digits::{self, ConversionSpecification};
use crate::access::Sharing;
use crate::halt::{Halt, Outcome};
use crate::machine::Machine;
use crate::scalar::Scalar;
use base::checking::Obstacle;
use ir::Type;

/// The greatest width or precision that is followed.
const WIDEST: u64 = 1 << 20;
/// Roughly what one conversion costs, in steps.
const CONVERSION_STEPS: u64 = 20;

impl ConversionSpecification<'_> {
    fn unknown(&self) -> Box<Halt> {
        let ConversionSpecification { flags, length, specifier, .. } = self;
        let width = if self.width > 0 { self.width.to_string() } else { String::new() };
        let precision = self.precision.map(|it| format!(".{it}")).unwrap_or_default();
        let message = format!(
            "the machine cannot follow the conversion `%{flags}{width}{precision}{length}{specifier}`"
        );
        Halt::incomplete(Obstacle::UnknownFunction, message)
    }
}

/// Removes from the start of `text`, and returns, the characters that are among `set`.
fn take<'t>(text: &mut &'t [u8], set: &str) -> &'t str {
    let count = text.iter().take_while(|byte| set.as_bytes().contains(byte)).count();
    text.split_off(..count).and_then(|taken| str::from_utf8(taken).ok()).unwrap_or_default()
}

impl Machine<'_> {
    /// What `vprintf` would print.
    pub fn format(&mut self, format: Scalar, list: Scalar) -> Outcome<Vec<u8>> {
        let format = self.read_string(format, u64::MAX)?.to_vec();
        let (mut rest, mut output) = (&format[..], Vec::new());
        while let Some(&byte) = rest.split_off_first() {
            if byte != b'%' {
                output.push(byte);
                continue;
            }
            let conversion = self.conversion(&mut rest, list)?;
            if conversion.width.max(conversion.precision.unwrap_or(0)) > WIDEST
                && conversion.specifier != 's'
                || conversion.width > WIDEST
            {
                return Err(conversion.unknown());
            }
            let text = self.convert(&conversion, list, output.len())?;
            self.steps += CONVERSION_STEPS + text.len() as u64;
            output.extend(text);
        }
        Ok(output)
    }

    fn conversion<'t>(
        &mut self,
        rest: &mut &'t [u8],
        list: Scalar,
    ) -> Outcome<ConversionSpecification<'t>> {
        let mut flags = take(rest, "-+ #0'").replace('\'', "");
        let width = self.amount(rest, list)?;
        if width < 0 {
            flags.push('-');
        }
        let precision = match take(rest, ".") {
            "" => None,
            _ => u64::try_from(self.amount(rest, list)?).ok(),
        };
        let length = take(rest, "hljztL");
        let specifier = rest.split_off_first().map_or(' ', |&byte| byte.into());
        Ok(ConversionSpecification {
            flags,
            width: width.unsigned_abs(),
            precision,
            length,
            specifier,
        })
    }

    /// A width or a precision: digits, or `*` for the next argument.
    fn amount(&mut self, rest: &mut &[u8], list: Scalar) -> Outcome<i64> {
        match take(rest, "*") {
            "" => Ok(take(rest, "0123456789").parse().unwrap_or(0)),
            _ => self.next_variadic(list, Type::I32)?.signed(Type::I32),
        }
    }

    fn convert(
        &mut self,
        conversion: &ConversionSpecification,
        list: Scalar,
        so_far: usize,
    ) -> Outcome<Vec<u8>> {
        Ok(match (conversion.specifier, conversion.length) {
            ('%', _) => b"%".to_vec(),
            ('c', "") => conversion.padded(&[self.next_variadic(list, Type::I32)?.bits as u8]),
            ('s', "") => {
                let string = self.next_variadic(list, Type::Ptr)?;
                conversion
                    .padded(self.read_string(string, conversion.precision.unwrap_or(u64::MAX))?)
            }
            ('n', _) => {
                let (to, ty) = (self.next_variadic(list, Type::Ptr)?, conversion.integer_type());
                self.store(to, ty, Scalar::integer(ty, so_far as i64), None, Sharing::Plain)?;
                Vec::new()
            }
            ('p', _) => digits::pointer(conversion, self.next_variadic(list, Type::Ptr)?.bits),
            ('d' | 'i' | 'o' | 'u' | 'x' | 'X' | 'b', _) => {
                let passed =
                    if conversion.integer_type() == Type::I64 { Type::I64 } else { Type::I32 };
                digits::integer(conversion, self.next_variadic(list, passed)?.bits)
            }
            ('a' | 'A' | 'e'..='g' | 'E'..='G', length) => {
                let ty = if length == "L" { Type::F80 } else { Type::F64 };
                digits::float(conversion, ty, self.next_variadic(list, ty)?.wide())
            }
            _ => return Err(conversion.unknown()),
        })
    }
}
