//! The integer and floating types, and how two of them meet (C17 6.3.1).

/// In order of rank, each unsigned type just after its signed twin. The types of characters that only
/// C++ has come before `int`, since they are promoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
pub enum Integer {
    #[strum(serialize = "bool")]
    Bool,
    #[strum(serialize = "char")]
    Char,
    #[strum(serialize = "signed char")]
    SignedChar,
    #[strum(serialize = "unsigned char")]
    UnsignedChar,
    #[strum(serialize = "short")]
    Short,
    #[strum(serialize = "unsigned short")]
    UnsignedShort,
    #[strum(serialize = "char16_t")]
    Char16,
    #[strum(serialize = "char32_t")]
    Char32,
    #[strum(serialize = "wchar_t")]
    WideChar,
    #[strum(serialize = "int")]
    Int,
    #[strum(serialize = "unsigned int")]
    UnsignedInt,
    #[strum(serialize = "long")]
    Long,
    #[strum(serialize = "unsigned long")]
    UnsignedLong,
    #[strum(serialize = "long long")]
    LongLong,
    #[strum(serialize = "unsigned long long")]
    UnsignedLongLong,
}

use Integer::*;

impl Integer {
    /// The usual type of this size and sign.
    pub fn of(bytes: u64, signed: bool) -> Integer {
        let integer = match bytes {
            1 => SignedChar,
            2 => Short,
            4 => Int,
            _ => Long,
        };
        if signed { integer } else { integer.unsigned() }
    }

    pub fn bytes(self) -> u64 {
        match self {
            Bool | Char | SignedChar | UnsignedChar => 1,
            Short | UnsignedShort | Char16 => 2,
            Int | UnsignedInt | Char32 | WideChar => 4,
            Long | UnsignedLong | LongLong | UnsignedLongLong => 8,
        }
    }

    /// The bits that hold the value and the sign.
    pub fn width(self) -> u32 {
        if self == Bool { 1 } else { self.bytes() as u32 * 8 }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Char | SignedChar | Short | WideChar | Int | Long | LongLong)
    }

    pub fn unsigned(self) -> Integer {
        match self {
            Char | SignedChar => UnsignedChar,
            Short => UnsignedShort,
            WideChar | Int => UnsignedInt,
            Long => UnsignedLong,
            LongLong => UnsignedLongLong,
            unsigned => unsigned,
        }
    }

    pub fn smallest(self) -> i128 {
        if self.is_signed() { -(1 << (self.width() - 1)) } else { 0 }
    }

    pub fn largest(self) -> i128 {
        (1 << (self.width() - u32::from(self.is_signed()))) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.smallest()..=self.largest()).contains(&value)
    }

    /// The value of this type that has the same low bits as `value`.
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.width();
        if self.is_signed() { value << spare >> spare } else { value & self.largest() }
    }

    pub fn promoted(self) -> Integer {
        if self == Char32 { UnsignedInt } else { self.max(Int) }
    }

    /// The usual arithmetic conversions, of two promoted types.
    pub fn common(self, other: Integer) -> Integer {
        let (lower, higher) = (self.min(other), self.max(other));
        if higher.holds(lower.largest()) { higher } else { higher.unsigned() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Float {
    #[strum(serialize = "float")]
    Single,
    Double,
    /// The x87's 80 bits.
    #[strum(serialize = "long double")]
    Extended,
}

impl Float {
    pub fn bytes(self) -> u64 {
        match self {
            Float::Single => 4,
            Float::Double => 8,
            Float::Extended => 16,
        }
    }
}
