//! The directives that lay down constants. Any other says nothing that asif needs.

use crate::statements::{Slip, Statements};
use base::text::{excerpt, pattern};
use std::collections::BTreeMap;

const MOST_BYTES: usize = 4096;

/// The bytes after each label that has any, by the label's index.
pub fn constants(statements: &Statements) -> Result<BTreeMap<usize, Vec<u8>>, Slip> {
    let mut constants = BTreeMap::<usize, Vec<u8>>::new();
    for directive in &statements.directives {
        let slip = |why: String| Slip { line: directive.line, why };
        let (name, rest) =
            directive.text.split_once(char::is_whitespace).unwrap_or((&directive.text, ""));
        let Some(bytes) = bytes_of(&name.to_lowercase(), rest.trim()).map_err(slip)? else {
            continue;
        };
        let label = directive
            .label
            .ok_or_else(|| slip(format!("`{name}` needs a label of its own before it.")))?;
        let constant = constants.entry(label).or_default();
        constant.extend(bytes);
        if constant.len() > MOST_BYTES {
            return Err(slip(format!("A constant may have up to {MOST_BYTES} bytes.")));
        }
    }
    Ok(constants)
}

fn bytes_of(directive: &str, operands: &str) -> Result<Option<Vec<u8>>, String> {
    let each = |encode: &dyn Fn(&str) -> Option<Vec<u8>>| {
        let encoded = operands.split(',').map(|it| {
            encode(it.trim()).ok_or_else(|| format!("`{}` is not a number.", excerpt(it.trim())))
        });
        encoded.collect::<Result<Vec<_>, _>>().map(|all| Some(all.concat()))
    };
    let integers = |bytes: usize| each(&|text| Some(integer(text)?.to_le_bytes()[..bytes].into()));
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
        ".byte" => integers(1),
        ".short" | ".word" | ".value" => integers(2),
        ".long" | ".int" => integers(4),
        ".quad" => integers(8),
        ".float" => each(&|text| Some(text.parse::<f32>().ok()?.to_le_bytes().into())),
        ".double" => each(&|text| Some(text.parse::<f64>().ok()?.to_le_bytes().into())),
        ".zero" => {
            each(&|text| Some(vec![0; usize::try_from(integer(text)?).ok()?.min(MOST_BYTES + 1)]))
        }
        ".ascii" => string(operands).map(Some),
        ".string" | ".asciz" => Ok(Some([string(operands)?, vec![0]].concat())),
        ".macro" | ".rept" | ".irp" | ".if" | ".include" | ".set" | ".equ" => {
            Err(format!("asif's assembler has no `{directive}`."))
        }
        _ => Ok(None),
    }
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
            (_, Some(other)) => bytes.extend(other.bytes()),
            _ => bytes.extend(piece[0].bytes()),
        }
    }
    Ok(bytes)
}
