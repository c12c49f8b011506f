//! Machine instructions, before and after their registers are allocated.

use super::frame::SlotId;
use super::registers::Physical;
use ir::link::Entity;
use ir::{Block, Type, Value, VariableId};
use regalloc2::VReg;
use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    pub size: Size,
    /// Destination first, as in Intel's manuals. A call or return then lists the registers that it
    /// hands over.
    pub operands: SmallVec<[Operand; 2]>,
    /// The IR instruction that it carries out. Prologues and the allocator's moves have none.
    pub source: Option<Value>,
    pub block: Block,
    /// Known only under `-g`.
    pub variables: Vec<VariableInRegister>,
}

/// A register that an instruction reads a variable from, or leaves one in.
#[derive(Clone, Copy, Debug)]
pub struct VariableInRegister {
    pub variable: VariableId,
    pub register: Physical,
    pub is_result: bool,
}

pub struct JumpTable {
    pub entity: Entity,
    /// The block that ends by jumping through it.
    pub block: Block,
    pub targets: Vec<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Byte = 1,
    Word = 2,
    /// Also `float`.
    Long = 4,
    /// Also `double`.
    Quad = 8,
    /// A whole vector register, or a `long double`.
    Vector = 16,
}

impl Size {
    pub fn of(ty: Type) -> Size {
        Size::of_bytes(ty.bytes())
    }

    /// The size at which arithmetic on `ty` is done. In a register, the bits above a narrow integer
    /// are garbage, so 32-bit instructions serve for all of them.
    pub fn for_arithmetic(ty: Type) -> Size {
        Size::of(ty).max(Size::Long)
    }

    pub fn of_bytes(bytes: u64) -> Size {
        match bytes {
            1 => Size::Byte,
            2 => Size::Word,
            4 => Size::Long,
            8 => Size::Quad,
            _ => Size::Vector,
        }
    }

    pub fn bits(self) -> i64 {
        self as i64 * 8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    /// Any copy between registers of either kind, memory and immediates.
    Mov,
    /// These two hold the size of the source.
    MovZx(Size),
    MovSx(Size),
    Lea,
    Alu(Alu),
    Shift(Shift),
    Unary(Unary),
    Test,
    Imul,
    /// `cltd` or `cqto`: fills `%rdx` with the sign of `%rax`.
    SignFill,
    Bsf,
    Bsr,
    Popcnt,
    Bswap,
    Set(Condition),
    Cmov(Condition),
    Xchg,
    LockXadd,
    LockCmpxchg,
    Mfence,

    Scalar(ScalarOp),
    Ucomis,
    Pxor,
    Xorps,
    Andps,
    /// These two hold the size of the source.
    IntToFloat(Size),
    FloatToInt(Size),
    X87(X87),

    Push,
    Pop,
    Leave,
    Call,
    TailCall,
    Ret,
    Jump,
    /// Has both targets until the blocks are laid out, and then only the one that it jumps to.
    JumpIf(Condition),
    Ud2,

    /// Any other instruction of a function that was written in assembly. Its first operand has its
    /// bytes, and a second names the symbol that it refers to.
    Encoded,
    /// Puts rubbish in a register, or with [`Size::Long`] in its upper half. No listing shows it.
    Spoil,

    // These take no bytes.
    /// Only tells the allocator about registers, or ends a block that nothing leaves.
    Nothing,
    /// The start of the instruction's block.
    Label,
    /// See [`Op::Iteration`](ir::Op::Iteration).
    Iteration(u32),
}

// In the next five enums, each discriminant is the field that selects the operation in its encoding.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    Add = 0,
    Or = 1,
    And = 4,
    Sub = 5,
    Xor = 6,
    Cmp = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Rol = 0,
    Ror = 1,
    Shl = 4,
    Shr = 5,
    Sar = 7,
}

/// The multiplications and divisions work on `%rdx:%rax`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not = 2,
    Neg = 3,
    Mul = 4,
    Imul = 5,
    Div = 6,
    Idiv = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarOp {
    Sqrt = 0x51,
    Add = 0x58,
    Mul = 0x59,
    /// From the instruction's size to the other of `float` and `double`.
    Convert = 0x5a,
    Sub = 0x5c,
    Div = 0x5e,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
pub enum Condition {
    Overflow = 0,
    NoOverflow = 1,
    Below = 2,
    AboveOrEqual = 3,
    Equal = 4,
    NotEqual = 5,
    BelowOrEqual = 6,
    Above = 7,
    Sign = 8,
    NoSign = 9,
    Parity = 10,
    NoParity = 11,
    Less = 12,
    GreaterOrEqual = 13,
    LessOrEqual = 14,
    Greater = 15,
}

impl Condition {
    pub fn negated(self) -> Condition {
        Condition::from_repr(self as usize ^ 1).expect("conditions come in pairs")
    }
}

/// Operations on the x87 register stack. Those with two operands leave `st(1) op st(0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum X87 {
    Load,
    Store,
    LoadInteger,
    StoreTruncated,
    Add,
    Sub,
    Mul,
    Div,
    Negate,
    Absolute,
    /// Compares `st(0)` with `st(1)` and pops the first.
    Compare,
    Discard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    Virtual(VReg),
    Physical(Physical),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Immediate(i64),
    Memory(Address),
    Block(Block),
    Function(Entity),
    /// The address of an object of the C library, as eight bytes that the loader fills in.
    Import(Entity),
    Bytes(InstructionBytes),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionBytes {
    pub bytes: [u8; 15],
    pub length: u8,
    /// Where the distance to a symbol goes, if it has one.
    pub reference_at: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Base,
    /// A register and its scale.
    pub index: Option<(Register, u8)>,
    pub offset: i32,
    /// The IR instructions on whose behalf memory is read and written here.
    pub read_by: Option<Value>,
    pub written_by: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    None,
    Register(Register),
    /// This and the next become `%rsp` or `%rbp` once the frame is laid out.
    Slot(SlotId),
    /// The arguments that the caller left on the stack.
    Arguments,
    /// Reached from `%rip`, so there can be no index.
    Entity(Entity),
    /// The running thread's block of thread-locals, reached through `%gs`.
    Thread,
}

impl Address {
    pub fn new(base: Base) -> Address {
        Address { base, index: None, offset: 0, read_by: None, written_by: None }
    }

    pub fn at(register: impl Into<Register>) -> Address {
        Address::new(Base::Register(register.into()))
    }

    pub fn plus(self, offset: i32) -> Address {
        Address { offset: self.offset + offset, ..self }
    }
}

impl Operand {
    pub fn registers_mut(&mut self) -> impl Iterator<Item = &mut Register> {
        let (first, second) = match self {
            Operand::Register(register) => (Some(register), None),
            Operand::Memory(Address { base, index, .. }) => (
                if let Base::Register(register) = base { Some(register) } else { None },
                index.as_mut().map(|(register, _)| register),
            ),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Inst {
    pub fn new(opcode: Opcode, size: Size, operands: &[Operand], block: Block) -> Inst {
        Inst { opcode, size, operands: operands.into(), source: None, block, variables: Vec::new() }
    }

    pub fn address(&self) -> Option<&Address> {
        self.operands.iter().find_map(|operand| match operand {
            Operand::Memory(address) => Some(address),
            _ => None,
        })
    }

    /// The registers that carry a call's arguments or a return's results.
    pub fn handed_over(&self) -> impl Iterator<Item = Physical> {
        let first = match self.opcode {
            Opcode::Ret => 0,
            Opcode::Call | Opcode::TailCall => 1,
            _ => self.operands.len(),
        };
        self.operands[first..].iter().filter_map(|operand| match operand {
            Operand::Register(Register::Physical(register)) => Some(*register),
            _ => None,
        })
    }

    /// The two registers of a plain copy, the destination first.
    pub fn copied_registers(&self) -> Option<[Physical; 2]> {
        use {Operand::Register as Named, Register::Physical};
        match (self.opcode, &self.operands[..]) {
            (Opcode::Mov, &[Named(Physical(to)), Named(Physical(from))]) => Some([to, from]),
            _ => None,
        }
    }

    /// Whether control can go on to the next instruction.
    pub fn falls_through(&self) -> bool {
        !matches!(self.opcode, Opcode::Jump | Opcode::Ret | Opcode::TailCall)
    }

    /// The block that a direct jump goes to.
    pub fn target(&self) -> Option<Block> {
        if let Some(&Operand::Block(block)) = self.operands.first() { Some(block) } else { None }
    }
}

impl From<VReg> for Register {
    fn from(register: VReg) -> Register {
        Register::Virtual(register)
    }
}

impl From<Physical> for Register {
    fn from(register: Physical) -> Register {
        Register::Physical(register)
    }
}

impl<R: Into<Register>> From<R> for Operand {
    fn from(register: R) -> Operand {
        Operand::Register(register.into())
    }
}

impl From<Address> for Operand {
    fn from(address: Address) -> Operand {
        Operand::Memory(address)
    }
}

impl Operand {
    /// The function or the static object that it names.
    pub fn entity(&self) -> Option<Entity> {
        match *self {
            Operand::Function(entity)
            | Operand::Memory(Address { base: Base::Entity(entity), .. }) => Some(entity),
            _ => None,
        }
    }
}
