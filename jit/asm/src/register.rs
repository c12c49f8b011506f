//! The x86-64 registers by name.

/// A whole register, whichever part of it is used: 0 to 15 in encoding order, then the SSE registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family(pub u8);

impl Family {
    pub const RAX: Family = Family(0);
    pub const RDX: Family = Family(2);
    pub const RSP: Family = Family(4);
    pub const RBP: Family = Family(5);
    /// Not a register that can hold a value, so not among [`Family::all`].
    pub const RIP: Family = Family(32);

    pub fn all() -> impl Iterator<Item = Family> {
        (0..32).map(Family)
    }

    /// Whether a function must give it back as it found it.
    pub fn is_preserved(self) -> bool {
        matches!(self.0, 3..=5 | 12..=15)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub family: Family,
    pub bytes: u8,
    /// `ah`, `ch`, `dh` or `bh`.
    pub high: bool,
}

const WORD_NAMES: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
const BYTE_NAMES: [&str; 8] = ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"];
const HIGH_NAMES: [&str; 4] = ["ah", "ch", "dh", "bh"];

impl Register {
    pub const fn new(family: Family, bytes: u8) -> Register {
        Register { family, bytes, high: false }
    }

    /// The register with this lower-case name, which has no `%`.
    pub fn named(name: &str) -> Option<Register> {
        let among = |names: &[&str], name: Option<&str>, bytes| {
            let index = names.iter().position(|known| Some(*known) == name)?;
            Some(Register::new(Family(index as u8), bytes))
        };
        among(&WORD_NAMES, name.strip_prefix('r'), 8)
            .or_else(|| among(&WORD_NAMES, name.strip_prefix('e'), 4))
            .or_else(|| among(&WORD_NAMES, Some(name), 2))
            .or_else(|| among(&BYTE_NAMES, Some(name), 1))
            .or_else(|| Some(Register { high: true, ..among(&HIGH_NAMES, Some(name), 1)? }))
            .or_else(|| (name == "rip").then_some(Register::new(Family::RIP, 8)))
            .or_else(|| numbered(name))
    }

    pub fn is_vector(self) -> bool {
        self.bytes == 16
    }
}

fn numbered(name: &str) -> Option<Register> {
    let parts = base::text::pattern!("^(r|xmm)(1[0-5]|[0-9])([dwbl]?)$").captures(name)?;
    let number: u8 = parts[2].parse().ok()?;
    let (family, bytes) = match (&parts[1], number, &parts[3]) {
        ("xmm", _, "") => (16 + number, 16),
        ("r", 8.., "") => (number, 8),
        ("r", 8.., "d") => (number, 4),
        ("r", 8.., "w") => (number, 2),
        ("r", 8.., _) => (number, 1),
        _ => return None,
    };
    Some(Register::new(Family(family), bytes))
}
