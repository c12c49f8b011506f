//! Operands in either syntax. An address becomes a sum, so that the order of its terms is gone.

use crate::register::{Family, Register};
use base::text::{excerpt, pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Att,
    Intel,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Immediate(AddressExpression),
    Memory(MemoryOperand),
    /// The label or function that a direct jump or call goes to.
    Target(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryOperand {
    pub segment: Option<String>,
    pub address: AddressExpression,
    /// In bytes, when the text says or implies it.
    pub width: Option<u8>,
    /// Whether it is a name or a number with nothing around it to say that it is an address.
    pub is_bare: bool,
}

/// `symbol + constant + register * scale + ...`
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AddressExpression {
    pub symbol: Option<String>,
    pub constant: i128,
    /// Each register once, so `(%rdi,%rdi)` is `[rdi*2]`.
    pub terms: Vec<(Register, i128)>,
}

impl Operand {
    /// `text` is in lower case, and the operand of a jump or call if `is_branch`.
    pub fn parse(text: &str, syntax: Syntax, is_branch: bool) -> Result<Operand, String> {
        let text = text.trim();
        let direct = pattern!(r"^(?:short\s+|near\s+)?<?([\w.]+)(?:@plt)?>?$").captures(text);
        if let Some(name) = direct.filter(|name| is_branch && Register::named(&name[1]).is_none()) {
            return Ok(Operand::Target(name[1].to_owned()));
        }
        let text = text.strip_prefix('*').filter(|_| is_branch).unwrap_or(text).trim_start();
        // gcc puts brackets round all of a jump's operand in memory.
        let bracketed =
            pattern!(r"^\[\s*(qword\b.*\])\s*\]$").captures(text).and_then(|it| it.get(1));
        let text = bracketed.filter(|_| is_branch).map_or(text, |it| it.as_str());
        if let Some(register) = Register::named(text.strip_prefix('%').unwrap_or(text)) {
            return Ok(Operand::Register(register));
        }
        let operand = match pattern!(r"^(?:\$|offset\s+(?:flat:)?)").find(text) {
            Some(mark) => AddressExpression::parse(&text[mark.end()..]).map(Operand::Immediate),
            None => memory(text).map(|memory| match syntax {
                Syntax::Intel if memory.is_bare && memory.address.symbol.is_none() => {
                    Operand::Immediate(memory.address)
                }
                _ => Operand::Memory(memory),
            }),
        };
        match operand? {
            Operand::Immediate(sum) if !sum.terms.is_empty() => Err(not_an_operand(text)),
            operand => Ok(operand),
        }
    }

    /// The symbol or the label that it names.
    pub fn name_mut(&mut self) -> Option<&mut String> {
        match self {
            Operand::Register(_) => None,
            Operand::Immediate(sum) | Operand::Memory(MemoryOperand { address: sum, .. }) => {
                sum.symbol.as_mut()
            }
            Operand::Target(name) => Some(name),
        }
    }

    pub fn register(&self) -> Option<Register> {
        if let Operand::Register(register) = self { Some(*register) } else { None }
    }

    /// In bytes, when it is known.
    pub fn width(&self) -> Option<u8> {
        match self {
            Operand::Register(register) => Some(register.bytes),
            Operand::Memory(memory) => memory.width,
            Operand::Immediate(_) | Operand::Target(_) => None,
        }
    }
}

fn memory(text: &str) -> Result<MemoryOperand, String> {
    let form = pattern!(
        r"(?x) ^ (?: (?<width> byte|word|dword|qword|xmmword|oword) \b \s* (?: ptr\b )? \s* )?
                 (?: %? (?<segment> [dfg]s) \s* : )?
                 (?<outer> [^\[\]()]* )
                 (?: \[ \s* (?: rel\s )? (?<intel> [^\[\]()]+ ) \]  |  \( (?<att> [^\[\]()]+ ) \) )? $"
    );
    let text = &without_grouping(text);
    let parts = form.captures(text).ok_or_else(|| not_an_operand(text))?;
    let part = |name| parts.name(name).map(|found| found.as_str().trim());
    let outer = part("outer").filter(|outer| !outer.is_empty());
    let mut address = outer.map(AddressExpression::parse).transpose()?.unwrap_or_default();
    match (part("intel"), part("att")) {
        _ if !address.terms.is_empty() => return Err(not_an_operand(text)),
        (Some(inner), _) => address.add(inner)?,
        (_, Some(inner)) => address.add_att_registers(inner).ok_or_else(|| not_an_operand(text))?,
        _ if outer.is_none() => return Err(not_an_operand(text)),
        _ => {}
    }
    // A symbol is always reached through `rip`, whether or not the text says so.
    if address.symbol.is_some() {
        address.terms.retain(|&(register, scale)| (register.family, scale) != (Family::RIP, 1));
    }
    let width = part("width").map(|width| match width {
        "byte" => 1,
        "word" => 2,
        "dword" => 4,
        "qword" => 8,
        _ => 16,
    });
    let segment = part("segment").filter(|name| *name != "ds").map(str::to_owned);
    let is_bare = outer == Some(text.as_str());
    Ok(MemoryOperand { segment, address, width, is_bare })
}

/// An Intel address without the parentheses that change nothing, as in `[rsi+(rdi*4)+3]`.
fn without_grouping(text: &str) -> String {
    let idle = pattern!(r"([\[(+]\s*)\(([^()]*)\)(\s*[-+)\]])|(-\s*)\(([^()+-]*)\)(\s*[-+)\]])");
    let mut text = text.to_owned();
    for _ in 0..4 {
        text = idle.replace_all(&text, "$1$2$3$4$5$6").into_owned();
    }
    text
}

impl AddressExpression {
    fn parse(text: &str) -> Result<AddressExpression, String> {
        let mut sum = AddressExpression::default();
        sum.add(text).map(|()| sum)
    }

    /// Adds terms such as `rsi + 2*rdi - 0x10`.
    fn add(&mut self, text: &str) -> Result<(), String> {
        let mut rest = text.trim();
        loop {
            let parts = pattern!(r"^\+?\s*(-?)([^+-]+)").captures(rest);
            let parts = parts.ok_or_else(|| not_an_operand(text))?;
            let sign = if parts[1].is_empty() { 1 } else { -1 };
            self.add_term(parts[2].trim(), sign).ok_or_else(|| not_an_operand(parts[2].trim()))?;
            rest = &rest[parts[0].len()..];
            if rest.is_empty() {
                return Ok(());
            }
        }
    }

    fn add_term(&mut self, term: &str, sign: i128) -> Option<()> {
        if let Some((left, right)) = term.split_once('*') {
            let scaled = |name, scale| register(name).zip(integer(scale));
            let (register, scale) = scaled(left, right).or_else(|| scaled(right, left))?;
            self.add_register(register, sign * scale);
        } else if let Some(register) = register(term) {
            self.add_register(register, sign);
        } else if let Some(value) = integer(term) {
            self.constant += sign * value;
        } else {
            let is_symbol = pattern!(r"^[\p{L}_.][\w.@]*$").is_match(term);
            (is_symbol && sign == 1 && self.symbol.is_none()).then_some(())?;
            self.symbol = Some(term.trim_end_matches("@plt").to_owned());
        }
        Some(())
    }

    /// Adds `base, index, scale`, of which the base or the end may be missing.
    fn add_att_registers(&mut self, text: &str) -> Option<()> {
        let (base, index, scale) = match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [base] => (base, None, 1),
            [base, index] => (base, Some(index), 1),
            [base, index, scale] => (base, Some(index), integer(scale)?),
            _ => return None,
        };
        if !base.is_empty() || index.is_none() {
            self.add_register(register(base)?, 1);
        }
        if let Some(index) = index {
            // A scale that cannot be encoded must not add up to an address that can.
            let is_encodable = [1, 2, 4, 8].contains(&scale);
            self.add_register(register(index)?, if is_encodable { scale } else { -scale - 1 });
        }
        Some(())
    }

    fn add_register(&mut self, register: Register, scale: i128) {
        match self.terms.iter_mut().find(|(other, _)| *other == register) {
            Some((_, total)) => *total += scale,
            None => self.terms.push((register, scale)),
        }
    }
}

fn register(text: &str) -> Option<Register> {
    let name = text.trim();
    Register::named(name.strip_prefix('%').unwrap_or(name))
}

/// `16`, `0x10`, `10h`, `020` or `0b10000`.
pub(crate) fn integer(text: &str) -> Option<i128> {
    let text = text.trim();
    text.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    let (digits, radix) = (text.strip_prefix("0x").map(|digits| (digits, 16)))
        .or_else(|| text.strip_suffix('h').map(|digits| (digits, 16)))
        .or_else(|| text.strip_prefix("0b").map(|digits| (digits, 2)))
        .unwrap_or((text, if text.starts_with('0') { 8 } else { 10 }));
    u64::from_str_radix(digits, radix).ok().map(i128::from)
}

pub fn not_an_operand(text: &str) -> String {
    match text.trim() {
        "" => "an operand is missing".into(),
        text => format!("`{}` is not a register, a number or an address", excerpt(text)),
    }
}
