//! The `-Wall` check that a `printf` format agrees with its arguments.

use super::Checker;
use crate::typed::{Definition, Expression, GlobalId};
use crate::types::{Float, Integer, Type};
use base::source::Span;

impl Checker<'_> {
    /// The text that `pointer` points to, if it is a narrow string literal.
    pub(super) fn string_contents(&self, pointer: &Expression) -> Option<String> {
        let global = &self.unit.globals[pointer.addressed_global()?];
        let Some(Definition::Object(image)) = &global.definition else { return None };
        let bytes =
            (0..image.extent).map(|at| image.read(at, 1) as u8).take_while(|&byte| byte != 0);
        (global.read_only && global.ty.align() == 1).then(|| bytes.map(char::from).collect())
    }

    pub(super) fn check_format(&mut self, callee: GlobalId, arguments: &[Expression], span: Span) {
        let position = match self.unit.globals[callee].name.as_deref() {
            _ if !self.flags.all_warnings => return,
            Some("printf") => 0,
            Some("fprintf" | "sprintf" | "dprintf") => 1,
            Some("snprintf") => 2,
            _ => return,
        };
        let format = arguments.get(position).and_then(|format| self.string_contents(format));
        let Some(conversions) = format.as_deref().and_then(conversions) else { return };
        let mut arguments = arguments[position + 1..].iter();
        for (conversion, wanted) in conversions {
            let Some(Expression { ty, span, .. }) = arguments.next() else {
                return self
                    .warnings
                    .advise(span, format!("there is no argument for `%{conversion}`"));
            };
            if !suits(ty, &wanted) {
                self.warnings.advise(
                    *span,
                    format!("`%{conversion}` prints `{wanted}`, but this is `{ty}`"),
                );
            }
        }
        if let Some(extra) = arguments.next() {
            self.warnings.advise(extra.span, "the format has nothing that prints this argument");
        }
    }
}

/// Each argument that a format calls for, with the conversion that does. `None` for a format that
/// is not plain ISO C.
fn conversions(mut format: &str) -> Option<Vec<(&str, Type)>> {
    let mut wanted = Vec::new();
    while let Some((_, rest)) = format.split_once('%') {
        let letter = rest.find(|it| !"-+ #0123456789.*hljztL".contains(it))?;
        let conversion;
        (conversion, format) = rest.split_at_checked(letter + 1)?;
        wanted.extend(conversion.matches('*').map(|_| (conversion, Integer::Int.into())));
        let integer =
            if conversion.contains(['l', 'j', 'z', 't']) { Integer::Long } else { Integer::Int };
        let ty = match &conversion[letter..] {
            "%" => continue,
            "c" => Integer::Int.into(),
            "d" | "i" => integer.into(),
            "u" | "o" | "x" | "X" => integer.unsigned().into(),
            "a" | "A" | "e" | "E" | "f" | "F" | "g" | "G" => {
                if conversion.contains('L') { Float::Extended } else { Float::Double }.into()
            }
            "s" if integer == Integer::Int => Type::from(Integer::Char).pointer(),
            "s" | "p" | "n" => Type::void().pointer(),
            _ => return None,
        };
        wanted.push((conversion, ty));
    }
    Some(wanted)
}

/// Signs and qualifiers do not matter to `printf`.
fn suits(given: &Type, wanted: &Type) -> bool {
    match (given.pointee(), wanted.pointee()) {
        (Some(given), Some(wanted)) => wanted.is_void() || suits(given, wanted),
        (None, None) => {
            given.is_arithmetic()
                && given.is_float() == wanted.is_float()
                && given.size() == wanted.size()
        }
        _ => false,
    }
}
