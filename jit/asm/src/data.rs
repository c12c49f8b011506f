//! The directives that lay down constants. Any other says nothing that asif needs.

use crate::statements::{Directive, Slip, Statements};
use base::text::{excerpt, pattern};
use std::collections::BTreeMap;
use std::ops::Range;

const MOST_BYTES: usize = 4096;

/// What stands after a label.
#[derive(Clone, Default, PartialEq)]
pub struct Constant {
    pub bytes: Vec<u8>,
    /// Each is to be added to the number in some of the bytes.
    pub references: Vec<DataReference>,
}

/// The address of `symbol` or, as in a jump table, its distance from `origin`.
#[derive(Clone, PartialEq)]
pub struct DataReference {
    pub at: Range<usize>,
    pub symbol: String,
    pub origin: Option<String>,
}

/// The bytes after each label that has any, by the label's index. None of them may be an address.
pub(crate) fn constants(statements: &Statements) -> Result<BTreeMap<usize, Vec<u8>>, Slip> {
    let mut constants = BTreeMap::<usize, Constant>::new();
    for directive in &statements.directives {
        let slip = |why: String| Slip { line: directive.line, why };
        let Some(more) = laid_down_by(directive).map_err(slip)? else { continue };
        if let Some(reference) = more.references.first() {
            return Err(slip(format!("`{}` is not a number.", excerpt(&reference.symbol))));
        }
        let name = directive.text.split_whitespace().next().unwrap_or_default();
        let label = directive
            .label
            .ok_or_else(|| slip(format!("`{name}` needs a label of its own before it.")))?;
        constants.entry(label).or_default().append(more).map_err(slip)?;
    }
    Ok(constants.into_iter().map(|(label, it)| (label, it.bytes)).collect())
}

impl Statements {
    /// What a listing lays down, by label. Directives that cannot be read are passed over.
    pub fn data(&self) -> BTreeMap<String, Constant> {
        let mut constants = BTreeMap::<String, Constant>::new();
        for directive in &self.directives {
            if let (Some(label), Ok(Some(more))) = (directive.label, laid_down_by(directive)) {
                _ = constants.entry(self.labels[label].name.clone()).or_default().append(more);
            }
        }
        constants
    }
}

impl Constant {
    fn of(bytes: impl Into<Vec<u8>>) -> Constant {
        Constant { bytes: bytes.into(), references: Vec::new() }
    }

    fn append(&mut self, more: Constant) -> Result<(), String> {
        let start = self.bytes.len();
        if start + more.bytes.len() > MOST_BYTES {
            return Err(format!("A constant may have up to {MOST_BYTES} bytes."));
        }
        let moved =
            |it: DataReference| DataReference { at: start + it.at.start..start + it.at.end, ..it };
        self.references.extend(more.references.into_iter().map(moved));
        self.bytes.extend(more.bytes);
        Ok(())
    }
}

fn laid_down_by(Directive { text, .. }: &Directive) -> Result<Option<Constant>, String> {
    let (directive, operands) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let (directive, operands) = (&*directive.to_lowercase(), operands.trim());
    let each = |encode: &dyn Fn(&str) -> Option<Constant>| {
        let mut all = Constant::default();
        for text in operands.split(',').map(str::trim) {
            let unreadable = || format!("`{}` is not a number.", excerpt(text));
            all.append(encode(text).ok_or_else(unreadable)?)?;
        }
        Ok(Some(all))
    };
    let is_writable = pattern!(r"^\.(data|bss)").is_match(if directive == ".section" {
        operands
    } else {
        directive
    });
    match directive {
        _ if is_writable || matches!(directive, ".comm" | ".lcomm") => Err(
            "Here assembly has only constants. Keep variables on the stack, or define them in C."
                .into(),
        ),
        ".byte" => each(&|text| word(text, 1)),
        ".short" | ".word" | ".value" => each(&|text| word(text, 2)),
        ".long" | ".int" => each(&|text| word(text, 4)),
        ".quad" => each(&|text| word(text, 8)),
        ".float" => each(&|text| Some(Constant::of(text.parse::<f32>().ok()?.to_le_bytes()))),
        ".double" => each(&|text| Some(Constant::of(text.parse::<f64>().ok()?.to_le_bytes()))),
        ".zero" => each(&|text| {
            Some(Constant::of(vec![0; usize::try_from(integer(text)?).ok()?.min(MOST_BYTES + 1)]))
        }),
        ".ascii" => Ok(Some(Constant::of(string(operands)?))),
        ".string" | ".asciz" => Ok(Some(Constant::of([string(operands)?, vec![0]].concat()))),
        ".macro" | ".rept" | ".irp" | ".if" | ".include" | ".set" | ".equ" => {
            Err(format!("asif's assembler has no `{directive}`."))
        }
        _ => Ok(None),
    }
}

/// `12`, `name`, `name+8` or `.L3-.L2`, in so many bytes.
fn word(text: &str, bytes: usize) -> Option<Constant> {
    let number = |value: i128| Constant::of(&value.to_le_bytes()[..bytes]);
    if let Some(value) = integer(text) {
        return Some(number(value));
    }
    let parts = pattern!(r"^([\p{L}_.][\w.]*)\s*(?:-\s*([\p{L}_.][\w.]*)|\+\s*(\w+))?$");
    let parts = parts.captures(text)?;
    let origin = parts.get(2).map(|it| it.as_str().into());
    let addend = parts.get(3).map_or(Some(0), |it| integer(it.as_str()))?;
    let references = vec![DataReference { at: 0..bytes, symbol: parts[1].into(), origin }];
    Some(Constant { references, ..number(addend) })
}

fn integer(text: &str) -> Option<i128> {
    match text.strip_prefix('-') {
        Some(rest) => crate::operand::integer(&rest.to_lowercase()).map(|it| -it),
        None => crate::operand::integer(&text.to_lowercase()),
    }
}

fn string(quoted: &str) -> Result<Vec<u8>, String> {
    let inside = quoted.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let inside = inside.ok_or("A string stands between double quotes.")?;
    let mut bytes = Vec::new();
    for piece in pattern!(r"\\([0-7]{1,3})|\\(.)|[^\\]+").captures_iter(inside) {
        match (piece.get(1), piece.get(2).map(|it| it.as_str())) {
            (Some(octal), _) => {
                bytes.push(u32::from_str_radix(octal.as_str(), 8).unwrap_or(0) as u8)
            }
            (_, Some("n")) => bytes.push(b'\n'),
            (_, Some("t")) => bytes.push(b'\t'),
            (_, Some("r")) => bytes.push(b'\r'),
            (_, Some("b")) => bytes.push(8),
            (_, Some("f")) => bytes.push(12),
            (_, Some(other)) => bytes.extend(other.bytes()),
            _ => bytes.extend(piece[0].bytes()),
        }
    }
    Ok(bytes)
}
