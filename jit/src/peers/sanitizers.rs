//! What a peer's sanitizers find, in the words of `asif check`.

use base::checking::Kind;
use base::measurement::Status;

#[derive(Clone, Copy, Debug)]
pub enum Sanitized {
    /// They look for less than the abstract machine does, so this never shows it wrong.
    Silent,
    /// The first fault, and its line.
    Found(Kind, Option<u32>),
}

pub const FLAGS: [&str; 4] =
    ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all", "-O0", "-g"];

const PHRASES: [(&str, Kind); 17] = [
    ("signed integer overflow", Kind::SignedOverflow),
    ("cannot be represented in type", Kind::SignedOverflow),
    ("division by zero", Kind::DivisionByZero),
    ("shift exponent", Kind::Shift),
    ("null pointer", Kind::NullDereference),
    ("out of bounds", Kind::OutOfBounds),
    ("buffer-overflow", Kind::OutOfBounds),
    ("buffer-underflow", Kind::OutOfBounds),
    ("heap-use-after-free", Kind::UseAfterFree),
    ("stack-use-after", Kind::DanglingStack),
    ("attempting double-free", Kind::InvalidFree),
    ("attempting free on address", Kind::InvalidFree),
    ("outside the range of representable values", Kind::FloatConversion),
    ("unreachable program point", Kind::Unreachable),
    ("misaligned address", Kind::Misaligned),
    ("is not a valid value", Kind::InvalidValue),
    ("end of a value-returning function", Kind::MissingReturn),
];

/// Reads what a sanitized program wrote to stderr. `None` if asif has no word for it.
pub fn finding(report: &str, status: Status) -> Option<Sanitized> {
    let is_finding =
        |it: &&str| it.contains("runtime error:") || it.contains("ERROR: AddressSanitizer");
    let Some(line) = report.lines().find(is_finding) else {
        return (status == Status::Exited).then_some(Sanitized::Silent);
    };
    let kind = if line.contains("left shift of") {
        Kind::Shift
    } else {
        PHRASES.iter().find(|it| line.contains(it.0))?.1
    };
    // The address sanitizer gives the place in its last line, as `FILE:LINE in FUNCTION`.
    let placed =
        report.lines().find_map(|it| it.strip_prefix("SUMMARY: AddressSanitizer:")).unwrap_or(line);
    let number = placed.split(':').nth(1).and_then(|it| it.split(' ').next()?.parse().ok());
    Some(Sanitized::Found(kind, number.filter(|_| !placed.contains("sanitizer"))))
}
