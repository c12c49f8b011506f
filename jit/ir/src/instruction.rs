//! The operations of the IR, and their operands.

use super::{Block, Layout, Signature, Symbol, Type, Value, VariableId};
use base::source::Name;
use smallvec::SmallVec;
use std::rc::Rc;
use strum::{Display, EnumString};

/// A copy or a fill of up to this many bytes becomes loads and stores; a longer one, a call.
pub const LARGEST_INLINE_BLOCK: u64 = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Constants and parameters belong to no block and are available everywhere.
    /// An integer or a pointer, in the form that [`Type::signed`] gives.
    Int(i64),
    /// The bits of a floating-point number.
    Float(FloatBits),
    /// What reading uninitialized memory yields. Each use may see any value.
    Undef,
    /// The address of a function or a global; for a thread-local, of this thread's copy.
    Symbol(Symbol),
    Parameter(u32),

    /// An object in the frame. Only the entry block holds these.
    Alloca {
        layout: Layout,
        variable: Option<VariableId>,
    },
    /// Grows the frame by a number of bytes known only at run time.
    DynamicAlloca {
        size: Value,
        align: u32,
        variable: Option<VariableId>,
    },
    /// The stack pointer, so that `StackRestore` can release later dynamic allocas.
    StackSave,
    StackRestore(Value),
    /// The alloca's scope begins: its bytes are indeterminate. One without markers always lives.
    LifetimeStart(Value),
    /// The alloca's scope ends: nothing may touch it until it starts again.
    LifetimeEnd(Value),

    Load {
        address: Value,
        access: Access,
    },
    Store {
        address: Value,
        value: Value,
        access: Access,
    },
    /// Copies `size` bytes, an `i64`. Unless `may_overlap`, the ranges are disjoint or identical.
    /// As with `memcpy` and `memset`, no pointer may be null, even if the size is zero.
    MemCopy {
        to: Value,
        from: Value,
        size: Value,
        may_overlap: bool,
        volatile: bool,
    },
    /// Fills `size` bytes with `byte`, an `i8`.
    MemSet {
        to: Value,
        byte: Value,
        size: Value,
        volatile: bool,
    },
    /// Atomically combines an integer in memory with `value`, and yields the old contents.
    AtomicUpdate {
        op: AtomicOp,
        address: Value,
        value: Value,
        order: Order,
    },
    /// Atomically stores `new` if memory holds `expected`, and yields the old contents.
    CompareExchange {
        address: Value,
        expected: Value,
        new: Value,
        order: Order,
    },
    Fence(Order),
    /// An empty `asm` statement: no bytes, but its inputs must exist and pointers among them escape.
    Barrier {
        inputs: Vec<Value>,
        clobbers_memory: bool,
    },
    /// An output of an empty `asm`: the same bits, about which the optimizer may assume nothing.
    Opaque(Value),

    /// `base` moved by `offset` bytes, an `i64`. With `inbounds` the address does not wrap.
    PtrAdd {
        base: Value,
        offset: Value,
        inbounds: bool,
    },
    /// Both operands have the result's type. With `nsw`, signed overflow is undefined.
    Binary {
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
        nsw: bool,
    },
    Unary {
        op: UnaryOp,
        value: Value,
    },
    Compare {
        predicate: Predicate,
        lhs: Value,
        rhs: Value,
    },
    /// Whether `op`, an add, sub or mul of `i32` or `i64`, would overflow.
    Overflows {
        op: BinaryOp,
        signed: bool,
        lhs: Value,
        rhs: Value,
    },
    Cast {
        op: CastOp,
        value: Value,
    },
    Select {
        condition: Value,
        then: Value,
        otherwise: Value,
    },
    /// One entry for each distinct predecessor.
    Phi(Vec<(Block, Value)>),

    Call(Box<Call>),
    /// One half of a call's [`Type::Pair`].
    Extract {
        pair: Value,
        index: u8,
    },
    /// Fills in the `va_list` at this address.
    VaStart(Value),
    /// The body of the function's nth loop begins here. It emits no bytes, and is how iterations
    /// are counted: it must run exactly as often as the source says, unless its loop is deleted.
    Iteration(u32),

    Jump(Block),
    Branch {
        condition: Value,
        then: Block,
        otherwise: Block,
    },
    /// The cases are distinct and in the form that [`Type::signed`] gives.
    Switch {
        value: Value,
        cases: Vec<(i64, Block)>,
        default: Block,
    },
    Return(SmallVec<[Value; 2]>),
    /// Getting here is undefined.
    Unreachable,
    /// Stops the program with an illegal instruction.
    Trap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatBits(pub u128);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Value,
    pub arguments: Vec<Value>,
    pub signature: Signature,
    /// The callee needs nothing in this frame, and the caller does nothing more but return the
    /// call's result. The back end makes it a jump when the arguments fit in registers.
    pub tail: bool,
}

/// What a load or store promises and demands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub volatile: bool,
    /// Only integers and pointers are accessed atomically.
    pub atomic: Option<Order>,
    /// `None` may alias anything, as a `char` or a union member does.
    pub tag: Option<Rc<TypeTag>>,
    /// Set by the inliner, where a `restrict` parameter used to make the promise.
    pub restrictions: Vec<Restriction>,
}

/// How an access stands to one `restrict` parameter of one inlined call. During that call, an
/// access made through the parameter never overlaps one that was not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Restriction {
    /// Stands for the parameter and the call. Unique in the function.
    pub scope: u32,
    pub through: bool,
}

impl Access {
    /// Neither volatile nor atomic, so the optimizer may move, merge or delete it.
    pub fn is_plain(&self) -> bool {
        !self.volatile && self.atomic.is_none()
    }
}

/// The type through which memory is accessed (C17 6.5p7).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeTag {
    /// `short`, `int`, `long`, `float`, `pointer` and so on, without regard to sign.
    pub scalar: Name,
    /// The struct members that lead to the scalar, innermost first: `p->in.lo` has
    /// `["inner.lo", "outer.in"]`. Two paths that differ at any depth name different objects.
    pub members: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// The updates that x86-64 has an instruction for. The rest are loops around a compare-exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum AtomicOp {
    Xchg,
    Add,
}

/// A shift by the width or more, a division by zero and `INT_MIN / -1` are undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    SDiv,
    UDiv,
    SRem,
    URem,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    FAdd,
    FSub,
    FMul,
    FDiv,
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    pub fn divides_integers(self) -> bool {
        matches!(self, BinaryOp::SDiv | BinaryOp::UDiv | BinaryOp::SRem | BinaryOp::URem)
    }
}

/// The result has the operand's type. The integer operations take `i32` or `i64`, and counting the
/// leading or trailing zeros of zero gives an arbitrary value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum UnaryOp {
    FNeg,
    FAbs,
    /// Of `f32` or `f64`. Unlike the library's, it never sets `errno`.
    FSqrt,
    Ctlz,
    Cttz,
    Ctpop,
    Bswap,
}

/// The floating-point predicates are C's: only `une` holds when an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Predicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
    Oeq,
    Une,
    Olt,
    Ole,
    Ogt,
    Oge,
}

impl Predicate {
    pub fn is_float(self) -> bool {
        use Predicate::*;
        matches!(self, Oeq | Une | Olt | Ole | Ogt | Oge)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Predicate::Slt | Predicate::Sle | Predicate::Sgt | Predicate::Sge)
    }

    /// For an integer predicate, its answer when the operands are the same.
    pub fn holds_when_equal(self) -> bool {
        use Predicate::*;
        matches!(self, Eq | Sle | Sge | Ule | Uge)
    }

    /// The same ordering, of unsigned numbers.
    pub fn unsigned(self) -> Predicate {
        use Predicate::*;
        let twins = [(Slt, Ult), (Sle, Ule), (Sgt, Ugt), (Sge, Uge)];
        self.partner(&twins).filter(|_| self.is_signed()).unwrap_or(self)
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Predicate {
        use Predicate::*;
        let mirrors = [(Slt, Sgt), (Sle, Sge), (Ult, Ugt), (Ule, Uge), (Olt, Ogt), (Ole, Oge)];
        self.partner(&mirrors).unwrap_or(self)
    }

    /// The predicate that gives the opposite answer. NaN leaves the float orderings without one.
    pub fn negated(self) -> Option<Predicate> {
        use Predicate::*;
        self.partner(&[(Eq, Ne), (Slt, Sge), (Sle, Sgt), (Ult, Uge), (Ule, Ugt), (Oeq, Une)])
    }

    fn partner(self, pairs: &[(Predicate, Predicate)]) -> Option<Predicate> {
        let mut both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        both_ways.find(|&(from, _)| from == self).map(|(_, to)| to)
    }
}

/// Conversions between floats and integers take or give `i32` or `i64`; pointers convert to and
/// from `i64`; `bitcast` joins `i32` with `float` and `i64` with `double`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToSi,
    FpToUi,
    SiToFp,
    UiToFp,
    PtrToInt,
    IntToPtr,
    Bitcast,
}

/// Visits the operands of a borrowed [`Op`], shared or mutable alike.
macro_rules! visit_operands {
    ($op:expr, $visit:expr, $($mutable:tt)?) => {
        match $op {
            Op::Int(_) | Op::Float(_) | Op::Undef | Op::Symbol(_) | Op::Parameter(_)
            | Op::Alloca { .. } | Op::StackSave | Op::Fence(_) | Op::Iteration(_) | Op::Jump(_)
            | Op::Unreachable | Op::Trap => {}
            Op::DynamicAlloca { size: a, .. } | Op::StackRestore(a) | Op::LifetimeStart(a)
            | Op::LifetimeEnd(a) | Op::Load { address: a, .. } | Op::Opaque(a)
            | Op::Unary { value: a, .. } | Op::Cast { value: a, .. } | Op::Extract { pair: a, .. }
            | Op::VaStart(a) | Op::Branch { condition: a, .. } | Op::Switch { value: a, .. } => {
                $visit(a)
            }
            Op::Store { address: a, value: b, .. } | Op::AtomicUpdate { address: a, value: b, .. }
            | Op::PtrAdd { base: a, offset: b, .. } | Op::Binary { lhs: a, rhs: b, .. }
            | Op::Compare { lhs: a, rhs: b, .. } | Op::Overflows { lhs: a, rhs: b, .. } => {
                [a, b].into_iter().for_each($visit)
            }
            Op::MemCopy { to: a, from: b, size: c, .. } | Op::MemSet { to: a, byte: b, size: c, .. }
            | Op::CompareExchange { address: a, expected: b, new: c, .. }
            | Op::Select { condition: a, then: b, otherwise: c } => {
                [a, b, c].into_iter().for_each($visit)
            }
            Op::Barrier { inputs, .. } => inputs.into_iter().for_each($visit),
            Op::Return(values) => values.into_iter().for_each($visit),
            Op::Phi(incoming) => incoming.into_iter().for_each(|(_, value)| $visit(value)),
            Op::Call(call) => {
                $visit(& $($mutable)? call.callee);
                (& $($mutable)? call.arguments).into_iter().for_each($visit)
            }
        }
    };
}

impl Op {
    pub fn operands(&self) -> SmallVec<[Value; 4]> {
        let mut operands = SmallVec::new();
        let mut collect = |operand: &Value| operands.push(*operand);
        visit_operands!(self, collect,);
        operands
    }

    pub fn uses(&self, value: Value) -> bool {
        let mut found = false;
        let mut compare = |operand: &Value| found |= *operand == value;
        visit_operands!(self, compare,);
        found
    }

    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        let mut update = |operand: &mut Value| *operand = map(*operand);
        visit_operands!(self, update, mut);
    }

    /// Where a terminator may go. A block appears once for each edge to it.
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        match self {
            Op::Jump(target) => SmallVec::from_slice(&[*target]),
            Op::Branch { then, otherwise, .. } => [*then, *otherwise].into(),
            Op::Switch { cases, default, .. } => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// Where a branch or a switch goes when what it tests is `known`.
    pub fn successor_for(&self, known: i64) -> Block {
        match self {
            Op::Switch { cases, default, .. } => {
                cases.iter().find(|case| case.0 == known).map_or(*default, |case| case.1)
            }
            _ => self.successors()[usize::from(known == 0)],
        }
    }

    /// Renames the targets of a terminator, or the predecessors of a phi.
    pub fn map_blocks(&mut self, mut map: impl FnMut(Block) -> Block) {
        let mut update = |block: &mut Block| *block = map(*block);
        match self {
            Op::Jump(target) => update(target),
            Op::Branch { then, otherwise, .. } => [then, otherwise].into_iter().for_each(update),
            Op::Switch { cases, default, .. } => {
                cases.iter_mut().map(|case| &mut case.1).chain([default]).for_each(update)
            }
            Op::Phi(incoming) => incoming.iter_mut().for_each(|(block, _)| update(block)),
            _ => {}
        }
    }

    /// How a load or a store accesses memory.
    pub fn access(&self) -> Option<&Access> {
        if let Op::Load { access, .. } | Op::Store { access, .. } = self {
            Some(access)
        } else {
            None
        }
    }

    pub fn access_mut(&mut self) -> Option<&mut Access> {
        if let Op::Load { access, .. } | Op::Store { access, .. } = self {
            Some(access)
        } else {
            None
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Op::Int(_) | Op::Float(_) | Op::Undef | Op::Symbol(_))
    }

    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Op::Jump(_)
                | Op::Branch { .. }
                | Op::Switch { .. }
                | Op::Return(_)
                | Op::Unreachable
                | Op::Trap
        )
    }
}

/// The cast that takes the integer type `from` to `to`, if they differ.
pub fn resizing(from: Type, to: Type, signed: bool) -> Option<CastOp> {
    match from.bits().cmp(&to.bits()) {
        std::cmp::Ordering::Equal => None,
        std::cmp::Ordering::Greater => Some(CastOp::Trunc),
        std::cmp::Ordering::Less => Some(if signed { CastOp::SExt } else { CastOp::ZExt }),
    }
}
