//! What the spelling of a constant or a string literal means (C17 6.4.4 and 6.4.5).

use super::constant::{Number, float};
use super::token::Token;
use super::types::{Float, Integer, Type};
use base::diagnostic::{Diagnostic, Result};

/// The value and type of an integer or floating constant.
pub fn number(token: &Token) -> Result<(Number, Type)> {
    let text = token.text.to_ascii_lowercase().replace('\'', "");
    let is_float = match text.strip_prefix("0x") {
        Some(digits) => digits.contains(['.', 'p']),
        None => text.contains(['.', 'e']),
    };
    let read = if text.ends_with(['i', 'j']) || text.ends_with("if") {
        Err("is imaginary, and asif does not support `_Complex`".into())
    } else if token.text.contains("lL") || token.text.contains("Ll") {
        Err("mixes `l` and `L` in its suffix".into())
    } else if is_float {
        floating(&text)
    } else {
        integer(&text)
    };
    read.map_err(|why| Diagnostic::error(token.span, format!("the number `{}` {why}", token.text)))
}

fn floating(text: &str) -> std::result::Result<(Number, Type), String> {
    let (digits, format) = match (text.strip_suffix('f'), text.strip_suffix('l')) {
        (Some(digits), _) => (digits, Float::Single),
        (_, Some(digits)) => (digits, Float::Extended),
        _ => (text, Float::Double),
    };
    let bits = float::parse(format, digits).ok_or("is not a valid floating constant")?;
    Ok((Number::Float(bits), format.into()))
}

fn integer(text: &str) -> std::result::Result<(Number, Type), String> {
    use Integer::*;
    let (radix, rest) = match text.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (if text.starts_with('0') { 8 } else { 10 }, text),
    };
    let end = rest.find(|digit: char| !digit.is_digit(radix.max(10))).unwrap_or(rest.len());
    let (digits, suffix) = rest.split_at(end);
    if digits.is_empty() {
        return Err("has no digits".into());
    }
    if let Some(digit) = digits.chars().find(|digit| !digit.is_digit(radix)) {
        return Err(format!("is in base {radix}, which has no digit `{digit}`"));
    }
    let candidates: &[Integer] = match suffix {
        "" if radix == 10 => &[Int, Long, UnsignedLong],
        "" => &[Int, UnsignedInt, Long, UnsignedLong],
        "u" => &[UnsignedInt, UnsignedLong],
        "l" => &[Long, UnsignedLong],
        "ul" | "lu" => &[UnsignedLong],
        "ll" => &[LongLong, UnsignedLongLong],
        "ull" | "llu" => &[UnsignedLongLong],
        _ => return Err(format!("ends in `{suffix}`, which is not an integer suffix")),
    };
    let value = i128::from_str_radix(digits, radix).unwrap_or(i128::MAX);
    let fitting = candidates.iter().find(|candidate| candidate.holds(value));
    Ok((Number::Integer(value), (*fitting.ok_or("is too large for any integer type")?).into()))
}

/// The value and type of a character constant.
pub fn character(token: &Token) -> Result<(Number, Type)> {
    let (prefix, body) = split(token);
    let element = element_type(prefix);
    let mut units = Vec::new();
    decode(token, body, element, &mut units)?;
    let refuse = |why: &str| Err(Diagnostic::error(token.span, why));
    let (value, ty) = match (prefix, &units[..]) {
        (_, []) => return refuse("a character constant cannot be empty"),
        ("", [only]) => (Integer::Char.wrap((*only).into()), Integer::Int),
        ("", _) => {
            let packed = units.iter().fold(0, |packed: u32, unit| packed << 8 | unit);
            (Integer::Int.wrap(packed.into()), Integer::Int)
        }
        ("u8", [only]) => ((*only).into(), Integer::UnsignedChar),
        ("u8", _) => return refuse("this character does not fit in one byte"),
        (_, [.., last]) => (element.wrap((*last).into()), element),
    };
    Ok((Number::Integer(value), ty.into()))
}

/// Adjacent string literals, joined.
pub struct Text {
    pub element: Integer,
    /// As they lie in memory, without the terminating zero.
    pub bytes: Vec<u8>,
}

pub fn string(tokens: &[Token]) -> Result<Text> {
    let mut prefix = "";
    for token in tokens {
        match split(token).0 {
            "" => {}
            own if prefix.is_empty() || own == prefix => prefix = own,
            own => {
                let message = format!("a `{own}` string cannot be joined to a `{prefix}` string");
                return Err(Diagnostic::error(token.span, message));
            }
        }
    }
    let element = element_type(prefix);
    let mut units = Vec::new();
    for token in tokens {
        decode(token, split(token).1, element, &mut units)?;
    }
    let width = element.bytes() as usize;
    let bytes = units.iter().flat_map(|unit| unit.to_le_bytes().into_iter().take(width)).collect();
    Ok(Text { element, bytes })
}

/// A string that is meant for the compiler: a message, a constraint or a symbol's name.
pub fn plain_string(tokens: &[Token]) -> Result<String> {
    Ok(String::from_utf8_lossy(&string(tokens)?.bytes).into_owned())
}

/// The prefix, and the text between the quotes.
fn split(token: &Token) -> (&str, &str) {
    let (prefix, rest) = token.text.split_once(['"', '\'']).unwrap_or_default();
    (prefix, rest.strip_suffix(['"', '\'']).unwrap_or(rest))
}

fn element_type(prefix: &str) -> Integer {
    match prefix {
        "L" => Integer::Int,
        "u" => Integer::UnsignedShort,
        "U" => Integer::UnsignedInt,
        _ => Integer::Char,
    }
}

/// Appends the code units that `body` stands for.
fn decode(token: &Token, mut body: &str, element: Integer, units: &mut Vec<u32>) -> Result<()> {
    while let Some(first) = body.chars().next() {
        body = &body[first.len_utf8()..];
        let piece =
            if first == '\\' { escape(&mut body) } else { Ok(LiteralPiece::Character(first)) };
        match (piece.map_err(|why| Diagnostic::error(token.span, why))?, element.bytes()) {
            (LiteralPiece::Unit(unit), bytes) => units.push(unit & u32::MAX >> (32 - 8 * bytes)),
            (LiteralPiece::Character(it), 1) => {
                units.extend(it.encode_utf8(&mut [0; 4]).bytes().map(u32::from))
            }
            (LiteralPiece::Character(it), 2) => {
                units.extend(it.encode_utf16(&mut [0; 2]).iter().map(|&unit| u32::from(unit)))
            }
            (LiteralPiece::Character(it), _) => units.push(it.into()),
        }
    }
    Ok(())
}

enum LiteralPiece {
    /// To be encoded in the literal's encoding.
    Character(char),
    /// From an octal or hexadecimal escape, and taken as it is.
    Unit(u32),
}

/// Reads what follows a backslash.
fn escape(body: &mut &str) -> std::result::Result<LiteralPiece, &'static str> {
    let letter = body.chars().next().unwrap_or('\\');
    if letter.is_digit(8) {
        return Ok(LiteralPiece::Unit(digits(body, 8, 3).0));
    }
    *body = body.strip_prefix(letter).unwrap_or(body);
    Ok(LiteralPiece::Character(match letter {
        'x' => match digits(body, 16, usize::MAX) {
            (_, 0) => return Err("`\\x` must be followed by hexadecimal digits"),
            (unit, _) => return Ok(LiteralPiece::Unit(unit)),
        },
        'u' | 'U' => {
            let wanted = if letter == 'u' { 4 } else { 8 };
            let (code, count) = digits(body, 16, wanted);
            if count < wanted {
                return Err("`\\u` needs four hexadecimal digits, and `\\U` needs eight");
            }
            char::from_u32(code).ok_or("this escape does not name a Unicode character")?
        }
        'a' => '\x07',
        'b' => '\x08',
        'e' | 'E' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        other => other,
    }))
}

/// Reads up to `most` digits, and gives their value and their number.
fn digits(body: &mut &str, radix: u32, most: usize) -> (u32, usize) {
    let digits = body.chars().map_while(|digit| digit.to_digit(radix)).take(most);
    let (value, count) = digits
        .fold((0u32, 0), |(value, count), digit| (value.wrapping_mul(radix) | digit, count + 1));
    *body = &body[count..];
    (value, count)
}
