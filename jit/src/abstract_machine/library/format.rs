//! The `printf` family. The machine fetches and checks each argument, and the host's library turns
//! numbers into digits.

use crate::abstract_machine::access::Sharing;
use crate::abstract_machine::halt::{Halt, Outcome};
use crate::abstract_machine::machine::Machine;
use crate::abstract_machine::report::Obstacle;
use crate::abstract_machine::scalar::Scalar;
use crate::ir::Type;
use crate::run::host;

/// The greatest width or precision that is followed.
const WIDEST: u64 = 1 << 20;
/// Roughly what one conversion costs, in steps.
const CONVERSION_STEPS: u64 = 20;

/// All of one conversion but its argument.
struct Conversion<'t> {
    flags: String,
    width: u64,
    precision: Option<u64>,
    length: &'t str,
    specifier: char,
}

impl Conversion<'_> {
    fn integer_type(&self) -> Type {
        match self.length {
            "hh" => Type::I8,
            "h" => Type::I16,
            "" => Type::I32,
            _ => Type::I64,
        }
    }

    /// As the host's `printf` should be given it, with `length` for the length.
    fn spelled(&self, length: &str) -> String {
        let width = Some(self.width).filter(|&it| it > 0).map(|it| it.to_string());
        let precision = self.precision.map(|it| format!(".{it}"));
        let [width, precision] = [width, precision].map(Option::unwrap_or_default);
        format!("%{}{width}{precision}{length}{}", self.flags, self.specifier)
    }

    fn padded(&self, text: &[u8]) -> Vec<u8> {
        let spaces = vec![b' '; (self.width as usize).saturating_sub(text.len())];
        if self.flags.contains('-') { [text, &spaces].concat() } else { [&spaces, text].concat() }
    }

    fn unknown(&self) -> Box<Halt> {
        let message =
            format!("the machine cannot follow the conversion `{}`", self.spelled(self.length));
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

    fn conversion<'t>(&mut self, rest: &mut &'t [u8], list: Scalar) -> Outcome<Conversion<'t>> {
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
        Ok(Conversion { flags, width: width.unsigned_abs(), precision, length, specifier })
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
        conversion: &Conversion,
        list: Scalar,
        so_far: usize,
    ) -> Outcome<Vec<u8>> {
        let (ty, length) = match (conversion.specifier, conversion.length) {
            ('%', _) => return Ok(b"%".to_vec()),
            ('c', "") => {
                return Ok(conversion.padded(&[self.next_variadic(list, Type::I32)?.bits as u8]));
            }
            ('s', "") => {
                let string = self.next_variadic(list, Type::Ptr)?;
                let text = self.read_string(string, conversion.precision.unwrap_or(u64::MAX))?;
                return Ok(conversion.padded(text));
            }
            ('n', _) => {
                let (to, ty) = (self.next_variadic(list, Type::Ptr)?, conversion.integer_type());
                self.store(to, ty, Scalar::integer(ty, so_far as i64), None, Sharing::Plain)?;
                return Ok(Vec::new());
            }
            ('p', _) => (Type::Ptr, ""),
            ('d' | 'i' | 'o' | 'u' | 'x' | 'X' | 'b', "" | "h" | "hh") => {
                (Type::I32, conversion.length)
            }
            ('d' | 'i' | 'o' | 'u' | 'x' | 'X' | 'b', _) => (Type::I64, "l"),
            ('a' | 'A' | 'e'..='g' | 'E'..='G', "L") => (Type::F80, "L"),
            ('a' | 'A' | 'e'..='g' | 'E'..='G', _) => (Type::F64, ""),
            _ => return Err(conversion.unknown()),
        };
        let number = self.next_variadic(list, ty)?.wide();
        host::format_number(&conversion.spelled(length), number).ok_or_else(|| conversion.unknown())
    }
}
