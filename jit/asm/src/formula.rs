//! The arithmetic of a constant in assembly, which an exercise's derived parameters use too:
//! whole numbers, with C's operators and their precedence.

use base::text::{excerpt, pattern};
use std::iter::Peekable;
use std::vec::IntoIter;

const MOST_TOKENS: usize = 200;
/// The loosest first.
const LEVELS: [&[&str]; 5] = [&["|"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

type Tokens<'a> = Peekable<IntoIter<&'a str>>;

/// The parameters that `formula` names. They may stand in braces, as they do elsewhere.
pub fn names(formula: &str) -> impl Iterator<Item = &str> {
    tokens(formula).filter(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}

fn tokens(formula: &str) -> impl Iterator<Item = &str> {
    let all = pattern!(r"\{\{ *([\w-]+) *\}\}|\w+|<<|>>|\S").captures_iter(formula);
    all.map(|it| it.get(1).unwrap_or(it.get_match()).as_str())
}

/// `value` gives that of a parameter.
pub fn evaluate<'a>(
    formula: &'a str,
    value: impl Fn(&str) -> Option<&'a str>,
) -> Result<i128, String> {
    let tokens: Vec<&str> = tokens(formula).map(|it| value(it).unwrap_or(it)).collect();
    if tokens.len() > MOST_TOKENS {
        return Err(format!("a formula may have up to {MOST_TOKENS} numbers, names and operators"));
    }
    let mut tokens = tokens.into_iter().peekable();
    let result = binary(&mut tokens, 0)?;
    tokens.next().map_or(Ok(result), |it| Err(format!("`{}` is out of place", excerpt(it))))
}

fn binary(tokens: &mut Tokens, level: usize) -> Result<i128, String> {
    let Some(operators) = LEVELS.get(level) else { return operand(tokens) };
    let mut left = binary(tokens, level + 1)?;
    while let Some(operator) = tokens.next_if(|it| operators.contains(it)) {
        let right = binary(tokens, level + 1)?;
        let distance = u32::try_from(right).ok().filter(|&it| it < 64);
        let result = match operator {
            "|" => Some(left | right),
            "&" => Some(left & right),
            "<<" => distance.and_then(|it| left.checked_mul(1 << it)),
            ">>" => distance.map(|it| left >> it),
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            "/" => left.checked_div(right),
            _ => left.checked_rem(right),
        };
        left = result.ok_or_else(|| format!("`{left} {operator} {right}` has no value"))?;
    }
    Ok(left)
}

fn operand(tokens: &mut Tokens) -> Result<i128, String> {
    match tokens.next().ok_or("the formula ends too soon")? {
        "-" => Ok(operand(tokens)?.saturating_neg()),
        "(" => {
            let inner = binary(tokens, 0)?;
            tokens.next_if_eq(&")").map(|_| inner).ok_or("a `)` is missing".into())
        }
        text => {
            let number = match text.strip_prefix("0x") {
                Some(digits) => i128::from_str_radix(digits, 16),
                None => i128::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }),
            };
            number.map_err(|_| format!("`{}` is not a whole number", excerpt(text)))
        }
    }
}
