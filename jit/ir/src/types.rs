//! The types of values, and the signatures of functions.

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Type {
    Void,
    /// A truth value. It never lives in memory and never crosses a call.
    I1,
    I8,
    I16,
    I32,
    I64,
    Ptr,
    #[strum(serialize = "float")]
    F32,
    #[strum(serialize = "double")]
    F64,
    /// `long double`: ten bytes of value, loaded and stored as sixteen.
    #[strum(serialize = "x86_fp80")]
    F80,
    /// The result of a call that returns in two registers. Only `extractvalue` can read it.
    Pair,
}

impl Type {
    /// The integer type that is `bytes` wide, if there is one.
    pub fn integer_of(bytes: u64) -> Option<Type> {
        [Type::I8, Type::I16, Type::I32, Type::I64].into_iter().find(|ty| ty.bytes() == bytes)
    }

    /// How much memory a load or store of this type touches.
    pub fn bytes(self) -> u64 {
        match self {
            Type::Void | Type::Pair => 0,
            Type::I1 | Type::I8 => 1,
            Type::I16 => 2,
            Type::I32 | Type::F32 => 4,
            Type::I64 | Type::Ptr | Type::F64 => 8,
            Type::F80 => 16,
        }
    }

    pub fn bits(self) -> u32 {
        if self == Type::I1 { 1 } else { self.bytes() as u32 * 8 }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64 | Type::F80)
    }

    /// The low bits of `value` that fit this type, read as signed. Integer constants are kept in
    /// this form, so `true` is -1.
    pub fn signed(self, value: i64) -> i64 {
        let spare = 64 - self.bits();
        (value << spare) >> spare
    }

    /// The low bits of `value` that fit this type, read as unsigned.
    pub fn unsigned(self, value: i64) -> u64 {
        let spare = 64 - self.bits();
        ((value as u64) << spare) >> spare
    }
}

/// How a function is called, after the front end has applied the System V rules for aggregates.
///
/// Integers and pointers take the six integer registers in order and `float` and `double` the
/// eight vector ones; what is left, every `x86_fp80` and every `byval` goes on the stack. Integers
/// narrower than `int` are passed as `i32` and returned as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// At a call this lists every argument, the variadic ones too.
    pub parameters: Vec<Parameter>,
    /// None, one or two. A function that returns through memory takes the address as its first
    /// parameter and returns it.
    pub results: SmallVec<[Type; 2]>,
    /// Also set on a call without a prototype, since the callee may turn out to be variadic.
    pub variadic: bool,
}

impl Signature {
    /// The type of a call's value.
    pub fn result_type(&self) -> Type {
        match self.results[..] {
            [] => Type::Void,
            [only] => only,
            _ => Type::Pair,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub ty: Type,
    pub passing: Passing,
}

impl From<Type> for Parameter {
    fn from(ty: Type) -> Parameter {
        Parameter { ty, passing: Passing::Plain }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    Plain,
    /// A `restrict` pointer. Only a definition's signature says so.
    NoAlias,
    /// Where a result that does not fit in registers goes. No other pointer reaches that memory
    /// during the call. Only a definition's signature says so.
    Result(Layout),
    /// The caller passes a pointer to an object, the call copies the object to the stack, and the
    /// callee receives a pointer to its own copy.
    ByValue(Layout),
}

/// The size and alignment of an object, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Layout {
    pub size: u64,
    pub align: u32,
}
