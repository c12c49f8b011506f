//! The many spellings of one operation: `sall`, `shl`; `jz`, `je`; `movzbl`, `movzx`.

use base::text::pattern;
use std::{collections::BTreeSet, ops::RangeInclusive, sync::LazyLock};

/// An operation under its one name, with the widths in bytes that its spelling claimed.
#[derive(Debug, PartialEq, Eq)]
pub struct Mnemonic {
    pub name: String,
    pub source_width: Option<u8>,
    pub width: Option<u8>,
}

/// Intel's names of all instructions.
static KNOWN: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let real = iced_x86::Mnemonic::values().filter(|it| *it != iced_x86::Mnemonic::INVALID);
    real.map(|mnemonic| format!("{mnemonic:?}").to_lowercase()).collect()
});

/// The first name in each list stands for the rest.
const ALIASES: &[&[&str]] = &[
    &["shl", "sal"],
    &["mov", "movabs"],
    &["movsx", "movsxd"],
    &["ret", "retn"],
    &["cbw", "cbtw"],
    &["cwde", "cwtl"],
    &["cdqe", "cltq"],
    &["cwd", "cwtd"],
    &["cdq", "cltd"],
    &["cqo", "cqto"],
];

const CONDITIONS: &[&[&str]] = &[
    &["e", "z"],
    &["ne", "nz"],
    &["l", "nge"],
    &["le", "ng"],
    &["g", "nle"],
    &["ge", "nl"],
    &["b", "c", "nae"],
    &["be", "na"],
    &["a", "nbe"],
    &["ae", "nb", "nc"],
    &["p", "pe"],
    &["np", "po"],
];

impl Mnemonic {
    /// `word` is in lower case.
    pub fn parse(word: &str) -> Option<Mnemonic> {
        if let Some(parts) = pattern!("^(mov[sz])x?([bwl])([wlq]?)$").captures(word) {
            let (source_width, width) = (suffix_width(&parts[2]), suffix_width(&parts[3]));
            return Some(Mnemonic { name: format!("{}x", &parts[1]), source_width, width });
        }
        // The whole word comes first: `setl`, `shl` and `sub` end in no suffix.
        let (name, width) = match word {
            "movq" => ("mov".to_owned(), Some(8)),
            _ => canonical(word).map(|name| (name, None)).or_else(|| {
                let (stem, suffix) = word.split_at_checked(word.len().checked_sub(1)?)?;
                Some((canonical(stem)?, Some(suffix_width(suffix)?)))
            })?,
        };
        Some(Mnemonic { name, source_width: (word == "movsxd").then_some(4), width })
    }
}

fn canonical(word: &str) -> Option<String> {
    let first_of = |table: &[&[&'static str]], name: &str| {
        table.iter().find(|names| names.contains(&name)).map(|names| names[0])
    };
    let conditional = ["j", "set", "cmov"].iter().find_map(|stem| {
        Some(format!("{stem}{}", first_of(CONDITIONS, word.strip_prefix(stem)?)?))
    });
    let alias = || first_of(ALIASES, word).map(str::to_owned);
    conditional.or_else(alias).or_else(|| KNOWN.get(word).cloned())
}

fn suffix_width(suffix: &str) -> Option<u8> {
    match suffix {
        "b" => Some(1),
        "w" => Some(2),
        "l" => Some(4),
        "q" => Some(8),
        _ => None,
    }
}

/// `cmpltsd` is `cmpsd` with the constant 1, which says what to compare for.
pub fn comparison_to_mask(word: &str) -> Option<(String, u8)> {
    const PREDICATES: [&str; 8] = ["eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"];
    let parts = pattern!("^cmp([a-z]+)([sp][sd])$").captures(word)?;
    let predicate = PREDICATES.iter().position(|&it| it == &parts[1])?;
    Some((format!("cmp{}", &parts[2]), predicate as u8))
}

pub fn is_shift(name: &str) -> bool {
    matches!(name, "shl" | "shr" | "sar" | "rol" | "ror")
}

/// Whether its operand says where to go.
pub fn is_branch(name: &str) -> bool {
    name == "call" || name.starts_with('j')
}

/// How many operands the common operations take.
pub fn operand_counts(name: &str) -> RangeInclusive<usize> {
    match name {
        "leave" | "cbw" | "cwde" | "cdqe" | "cwd" | "cdq" | "cqo" | "ud2" => 0..=0,
        "ret" | "nop" => 0..=1,
        "push" | "pop" | "neg" | "not" | "inc" | "dec" | "mul" | "div" | "idiv" => 1..=1,
        "lea" | "add" | "sub" | "and" | "or" | "xor" | "cmp" | "test" | "xchg" => 2..=2,
        "imul" => 1..=3,
        _ if is_shift(name) => 1..=2,
        _ if is_branch(name) || name.starts_with("set") => 1..=1,
        _ if name.starts_with("mov") || name.starts_with("cmov") => 2..=2,
        _ => 0..=3,
    }
}

/// Whether it is a real instruction whose spelling the reader does not take apart.
pub fn is_beyond_asif(word: &str, operands: usize) -> bool {
    pattern!("^(f(ld|stp)t|loop(n?[ez])?)$").is_match(word)
        || operands == 0 && pattern!("^(movs|cmps)[bwldq]$").is_match(word)
}
