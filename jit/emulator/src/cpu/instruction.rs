//! An instruction as the emulator keeps it: decoded once, in a form that is quick to carry out.

use super::forms::Form;
use crate::halt::Fault;
use iced_x86::ConditionCode;

#[derive(Clone, Copy)]
pub struct Instruction {
    pub operation: Operation,
    pub shape: Shape,
    pub form: Form,
    /// The number of the register in each of the two operands, or else that of the one that holds zero.
    pub first: u8,
    pub second: u8,
    pub memory: MemoryOperand,
    /// Also the target of a direct jump or call. It is zero if there is neither.
    pub immediate: u64,
    pub address: u64,
    pub next: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandKind {
    /// A register plus the immediate, one of which is zero. So neither needs telling from the other.
    Direct,
    /// A register, in an instruction whose immediate is for another operand.
    Register,
    /// `%ah` and its kin.
    HighByte,
    Vector,
    /// `%st(n)`.
    Stack,
    Memory,
}

/// The kinds and widths of an instruction's operands. The first is the destination, if it has one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub first: (OperandKind, Width),
    pub second: (OperandKind, Width),
}

/// `base + (index << shift) + displacement`. A part that is absent is the register that holds zero.
#[derive(Clone, Copy)]
pub struct MemoryOperand {
    pub base: u8,
    pub index: u8,
    pub shift: u8,
    pub displacement: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Width {
    Byte = 1,
    Word = 2,
    /// Also `float`.
    Long = 4,
    /// Also `double`.
    Quad = 8,
    Extended = 10,
    Vector = 16,
}

/// These are for the widths of integers.
impl Width {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        8 * self as u32
    }

    /// How many of a register's bits are above the operand's.
    #[inline(always)]
    pub fn unused(self) -> u32 {
        64 - self.bits()
    }

    #[inline(always)]
    pub fn unsigned(self, value: u64) -> u64 {
        value << self.unused() >> self.unused()
    }

    #[inline(always)]
    pub fn signed(self, value: u64) -> i64 {
        (value << self.unused()) as i64 >> self.unused()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    /// This also extends a narrower source with zeros.
    Move,
    SignExtend,
    LoadAddress,
    Add,
    Subtract,
    Compare,
    And,
    Or,
    Xor,
    Test,
    Increment,
    Decrement,
    Negate,
    Not,
    Shift(ShiftKind),
    Multiply,
    MultiplyByImmediate,
    /// These two work on `%rdx:%rax`.
    WideMultiply(Signedness),
    Divide(Signedness),
    /// Fills `%rdx` with the sign of `%rax`.
    SignFill,
    LowestBit,
    HighestBit,
    CountBits,
    SwapBytes,
    Set(ConditionCode),
    MoveIf(ConditionCode),
    Exchange,
    ExchangeAdd,
    CompareExchange,
    Nothing,
    Uncommon(UncommonOperation),

    Push,
    Pop,
    PushFlags,
    PopFlags,
    Leave,
    Call,
    Return,
    Jump,
    JumpIf(ConditionCode),

    Sse(SseOperation),
    X87(X87Operation),
}

impl Operation {
    pub fn ends_a_block(self) -> bool {
        matches!(self, Operation::Call | Operation::Return | Operation::Jump | Operation::JumpIf(_))
    }
}

/// asif's own code has none of these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UncommonOperation {
    AddWithCarry,
    SubtractWithBorrow,
    /// Each of these four copies a bit to the carry.
    TestBit,
    SetBit,
    ClearBit,
    FlipBit,
    LeadingZeros,
    TrailingZeros,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signedness {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShiftKind {
    Left,
    Right,
    ArithmeticRight,
    RotateLeft,
    RotateRight,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloatOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// Each width is that of the scalar in a vector register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SseOperation {
    /// Between two registers, it leaves the rest of the destination alone.
    MoveScalar(Width),
    /// It clears the rest of a destination that is a register.
    MoveLow(Width),
    MoveUnaligned,
    MoveAligned,
    Arithmetic(FloatOperator, Width),
    SquareRoot(Width),
    /// From this width to the other.
    Convert(Width),
    Compare(Width),
    /// All ones if the comparison that the immediate names holds, and otherwise zero.
    Mask(Width),
    FromInteger(Width),
    Truncate(Width),
    /// To the nearest integer.
    Round(Width),
    /// The first operand if it is so ordered to the second, and otherwise the second.
    Choose(std::cmp::Ordering, Width),
    And,
    AndNot,
    Or,
    Xor,
    SubtractQuads,
    CompareLongs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum X87Operation {
    Load,
    Store,
    LoadInteger,
    StoreTruncated,
    Arithmetic(FloatOperator),
    Negate,
    Absolute,
    Compare,
    Discard,
}

pub type Step<T = ()> = Result<T, Fault>;
