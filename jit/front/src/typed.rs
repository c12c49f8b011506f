//! The typed tree: a valid program, with nothing left implicit.
//!
//! Names are resolved, every conversion and every read of an object is a node, pointer arithmetic
//! is in bytes, initializers are flat lists, and constant subexpressions are folded.

use super::constant::{Number, StaticBytes};
use super::syntax::{BinaryOperator, LoopKind};
use super::types::{BitField, Integer, Member, Record, Type};
pub use crate::types::TemporaryId;
use base::source::{Name, Span};
use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LabelId(u32);
entity_impl!(LabelId, "label");

impl LabelId {
    /// What `&&label` gives: a number that is not null, for a computed `goto` to switch on.
    pub fn address(self) -> i64 {
        i64::from(self.0) + 1
    }
}

/// A point in the unit's text. Of two moments, the smaller comes first.
pub type Moment = u32;

#[derive(Default)]
pub struct Unit {
    pub globals: PrimaryMap<GlobalId, Global>,
    pub locals: PrimaryMap<LocalId, Local>,
    pub labels: PrimaryMap<LabelId, Label>,
    /// For the `goto` or `switch` at each moment, the variables that it brings to life without
    /// reaching their declarations. Kept only for automatic initialization.
    pub bypassed: FxHashMap<Moment, Vec<LocalId>>,
    /// Whether an array of characters may hold objects of other types.
    pub bytes_hold_objects: bool,
    /// The temporaries that hold the lengths of variable-length arrays.
    pub extents: EntitySet<TemporaryId>,
    /// Whether this is the machine's own C library, which is trusted to keep to the language.
    pub is_library: bool,
    /// Every struct and union, so that they can be freed.
    pub records: Vec<Rc<Record>>,
}

impl Drop for Unit {
    fn drop(&mut self) {
        for record in &self.records {
            record.release();
        }
    }
}

/// A function, or an object of static or thread storage duration.
pub struct Global {
    /// `None` for a literal.
    pub name: Option<Name>,
    pub ty: Type,
    pub span: Span,
    pub linkage: ir::Linkage,
    /// What was asked for. It is what `__alignof__` gives, even if the type needs more.
    pub align: Option<u32>,
    pub thread_local: bool,
    /// Nothing may write it, whatever its type says: a string literal.
    pub read_only: bool,
    /// Something may write it, whatever its type says: a constructor, for one.
    pub mutates: bool,
    /// A function that the constant evaluator may call.
    pub is_constexpr: bool,
    /// What the source calls it, where `name` also tells overloads apart.
    pub short_name: Option<Name>,
    /// It belongs in the module even if nothing refers to it.
    pub is_root: bool,
    /// In `must_write` and `nonnull`, parameters are counted as the source counts them, but from 0.
    pub attributes: ir::Attributes,
    pub definition: Option<Definition>,
}

pub enum Definition {
    Object(StaticBytes),
    Function(Function),
}

pub struct Function {
    /// Each with the type that it arrives as, which differs in an old-style definition.
    pub parameters: Vec<(LocalId, Type)>,
    pub body: Block,
    /// Orders the definitions as the source does.
    pub end: Moment,
    /// Its static variables.
    pub statics: Vec<GlobalId>,
    /// Where its computed `goto`s may lead.
    pub addressed_labels: Vec<LabelId>,
    /// What to evaluate on every way out, when the variables have gone.
    pub epilogue: Vec<Expression>,
    /// A variable that lives where the result goes. Every `return` in its scope returns it.
    pub result: Option<LocalId>,
    /// The object that it is the destructor of.
    pub destroys: Option<Box<Expression>>,
}

/// An automatic variable, a parameter or a compound literal.
pub struct Local {
    pub name: Option<Name>,
    pub ty: Type,
    pub span: Span,
    pub align: Option<u32>,
    pub is_register: bool,
    /// For a parameter that was written as an array of fixed length, the size of that.
    pub array_bytes: Option<u64>,
    /// For a parameter written as `int a[static 4]`, the bytes that it must point to.
    pub promised_bytes: Option<u64>,
    pub address_taken: bool,
    /// Its own initializer takes its address, as in `T x = f(&x)`.
    pub sees_itself: bool,
    /// Opted out of automatic initialization.
    pub uninitialized: bool,
    /// Its life is shorter than the call's, and always begins by reaching its declaration.
    pub has_own_lifetime: bool,
    /// Where it is in scope.
    pub scope: Range<Moment>,
    /// What to evaluate on leaving that scope.
    pub cleanup: Option<Expression>,
    /// A static object with the same value, if this is a constant.
    pub twin: Option<GlobalId>,
}

pub struct Label {
    pub name: Name,
    pub moment: Moment,
    /// Whether a `goto` or a `&&` names it.
    pub is_used: bool,
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// Where its variables' lives end.
    pub end: Span,
}

#[derive(Debug)]
pub enum Statement {
    /// For the abstract machine, first in a block: its objects, and the moments that it spans.
    Begin(Vec<LocalId>, Range<Moment>),
    Expression(Expression),
    Declare(LocalId, Option<Initializer>),
    /// A variable-length array, and its size in bytes.
    Allocate(LocalId, Expression),
    Block(Block),
    If {
        arms: Vec<(Expression, Block)>,
        otherwise: Option<Block>,
    },
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    Label(LabelId, Span),
    Goto {
        label: LabelId,
        from: Moment,
        span: Span,
    },
    ComputedGoto {
        address: Expression,
        from: Moment,
    },
    Break(Span),
    Continue(Span),
    Return(Option<Expression>, Span),
    Asm(Asm),
    Once(Box<Once>),
}

/// Effects that happen only the first time that control comes by.
#[derive(Debug)]
pub struct Once {
    /// Its first byte says whether they have happened.
    pub guard: GlobalId,
    /// The functions that acquire and release the guard, if threads may race for it.
    pub lock: Option<[GlobalId; 2]>,
    pub effects: Vec<Expression>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Switch {
    pub value: Expression,
    pub cases: Vec<(RangeInclusive<i128>, LabelId)>,
    pub default: Option<LabelId>,
    pub from: Moment,
    pub body: Block,
}

#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Block,
    /// Whether a jump might enter it sideways.
    pub has_labels: bool,
    pub span: Span,
}

#[derive(Debug)]
pub struct Asm {
    /// Each scalar that is written, and the value that it seems to be computed from.
    pub outputs: Vec<(Expression, Option<Expression>)>,
    pub inputs: Vec<Expression>,
    pub clobbers_memory: bool,
    pub span: Span,
}

/// An object's initial value. Whatever it does not mention is zero.
#[derive(Clone, Debug)]
pub struct Initializer {
    /// In the order of evaluation.
    pub items: Vec<InitializerItem>,
    /// Whether the items fill every byte that is not padding.
    pub is_exhaustive: bool,
}

#[derive(Clone, Debug)]
pub struct InitializerItem {
    pub offset: u64,
    pub bit_field: Option<BitField>,
    /// Has the type of the part that it initializes. Items from one range designator share it, and
    /// it is evaluated once.
    pub value: Rc<Expression>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    // These designate objects or functions.
    Local(LocalId),
    Global(GlobalId),
    Dereference(Box<Expression>),
    /// Of a record that is itself designated, or is a value.
    Member(Box<Expression>, Rc<Member>),
    CompoundLiteral(LocalId, Rc<Initializer>),
    /// A value, given a home until the end of the enclosing [`ExpressionKind::Full`].
    Materialize(LocalId, Box<Expression>),

    // These are values.
    Constant(Number),
    /// A constant that came from an operation that C leaves undefined, such as `1 << 31`: the value
    /// that compilers give it, and that operation.
    Dubious(Number, Rc<Expression>),
    Load(Box<Expression>),
    /// `&`, and the decay of an array or a function.
    Address(Box<Expression>),
    /// Between scalars, or of anything to `void`.
    Convert(Box<Expression>),
    Negate(Box<Expression>),
    /// The operands have one type, but for a shift's count. Comparisons, `&&` and `||` give `int`,
    /// and the last two take any scalars.
    Binary(BinaryOperator, Box<Expression>, Box<Expression>),
    /// A pointer, moved by a `long` number of bytes.
    Offset(Box<Expression>, Box<Expression>),
    Conditional(Box<[Expression; 3]>),
    /// Effects, and then the result.
    Sequence(Vec<Expression>, Box<Expression>),
    /// Sets a temporary, and has no value.
    Bind(TemporaryId, Box<Expression>),
    Temporary(TemporaryId),
    Assign(Box<Expression>, Box<Expression>),
    Update(Box<Update>),
    Call(Box<Expression>, Vec<Expression>),
    /// A statement expression, and its value.
    Statements(Rc<Block>, Option<Box<Expression>>),
    Intrinsic(Intrinsic, Vec<Expression>),
    Construct(Box<Construction>),
    /// Gives an object its first value, built in place. It has no value itself.
    Initialize(Box<Expression>, Box<Expression>),
    /// Evaluates an effect a `long` number of times, while the temporary counts up from 0.
    Repeat(TemporaryId, Box<[Expression; 2]>),
    /// An expression, and then the end of every object that it materialized.
    Full(Box<Expression>),
    /// A condition that only the abstract machine evaluates. It has no value.
    Require(Box<Expression>, Rc<ir::Requirement>),
}

/// An aggregate that is built in the place where it is wanted.
#[derive(Clone, Debug, Default)]
pub struct Construction {
    /// Holds the address of that place.
    pub address: Option<TemporaryId>,
    /// Without one, the bytes begin indeterminate.
    pub initializer: Option<Initializer>,
    pub effects: Vec<Expression>,
}

/// Reads, changes and writes an object that is designated once: `+=`, `++`, an atomic builtin.
#[derive(Clone, Debug)]
pub struct Update {
    pub target: Expression,
    /// Holds what was read.
    pub previous: TemporaryId,
    /// What to write. It has no effects, so that an atomic update can try it again.
    pub value: Expression,
    pub yields_previous: bool,
    pub order: Option<ir::Order>,
}

/// The builtins that cannot be said with other nodes.
#[derive(Clone, Copy, Debug)]
pub enum Intrinsic {
    Unary(ir::UnaryOp),
    /// So many low bits of a 64-bit integer, extended again. The value counts as a bit-field's.
    Narrow(u32),
    /// The bits of a `double`.
    Bits,
    /// Whether the exact result on two integers of any types lies outside this type.
    Overflows(BinaryOperator, Integer),
    /// True in the constant evaluator, and false in a running program.
    IsConstantEvaluated,
    Unreachable,
    Trap,
    Alloca,
    /// Takes a pointer to the list.
    VaStart,
    /// Takes a pointer to the list.
    VaArg,
    Fence(ir::Order),
    /// Orders accesses against a signal handler, which needs no instruction.
    SignalFence,
    /// Takes the object.
    AtomicLoad(ir::Order),
    /// Takes the object and a value.
    AtomicStore(ir::Order),
    /// Takes the object and a value.
    Exchange(ir::Order),
    /// Takes the object, the expected and the new value, and yields the old one.
    CompareAndSwap,
    /// Takes the object, an object with the expected value and the new value. Yields whether it
    /// stored, and updates the second object if it did not.
    CompareExchange(ir::Order),
    /// Takes a pointer, tells the abstract machine something about it, and yields it.
    Mark(ir::Mark, u64),
}

impl Initializer {
    /// One value for the whole object.
    pub fn of(value: Expression) -> Initializer {
        let items = vec![InitializerItem { offset: 0, bit_field: None, value: Rc::new(value) }];
        Initializer { items, is_exhaustive: true }
    }
}

impl Expression {
    pub fn new(kind: ExpressionKind, ty: impl Into<Type>, span: Span) -> Expression {
        Expression { kind, ty: ty.into(), span }
    }

    pub fn integer(value: i128, ty: Integer, span: Span) -> Expression {
        Expression::new(ExpressionKind::Constant(Number::Integer(ty.wrap(value))), ty, span)
    }

    pub fn constant(&self) -> Option<Number> {
        match self.kind {
            ExpressionKind::Constant(number) | ExpressionKind::Dubious(number, _) => Some(number),
            _ => None,
        }
    }

    /// The undefined operation that this constant was folded from.
    pub fn culprit(&self) -> Option<&Rc<Expression>> {
        if let ExpressionKind::Dubious(_, culprit) = &self.kind { Some(culprit) } else { None }
    }

    /// The value of an integer or pointer constant.
    pub fn as_integer(&self) -> Option<i128> {
        if let Some(Number::Integer(value)) = self.constant() { Some(value) } else { None }
    }

    /// Whether this is a constant that a condition would take as true, or one it would not.
    pub fn truth(&self) -> Option<bool> {
        self.constant().map(|number| number.is_true(&self.ty))
    }

    /// Whether this designates an object or a function, and is not yet a value.
    pub fn is_designator(&self) -> bool {
        use ExpressionKind::*;
        match &self.kind {
            Local(_) | Global(_) | Dereference(_) | Member(..) | CompoundLiteral(..) => true,
            Materialize(..) => true,
            Sequence(_, result) => result.is_designator(),
            _ => false,
        }
    }

    /// The whole object, of which this may be a member.
    pub fn root(&self) -> &Expression {
        match &self.kind {
            ExpressionKind::Member(whole, _) | ExpressionKind::Sequence(_, whole) => whole.root(),
            _ => self,
        }
    }

    /// Whether this is plain arithmetic on variables, so that skipping it changes nothing.
    pub fn is_effortless(&self) -> bool {
        use ExpressionKind::*;
        match &self.kind {
            Constant(_) | Dubious(..) => true,
            Local(_) | Global(_) => !self.ty.qualifiers.volatile,
            Load(operand) | Convert(operand) | Negate(operand) => operand.is_effortless(),
            Binary(_, left, right) => left.is_effortless() && right.is_effortless(),
            _ => false,
        }
    }

    /// The function or static object that this is the address of.
    pub fn addressed_global(&self) -> Option<GlobalId> {
        match &self.kind {
            ExpressionKind::Convert(pointer) => pointer.addressed_global(),
            ExpressionKind::Address(object) if let ExpressionKind::Global(id) = object.kind => {
                Some(id)
            }
            _ => None,
        }
    }

    /// The bit-field that this designates.
    pub fn bit_field(&self) -> Option<&BitField> {
        let ExpressionKind::Member(_, member) = &self.kind else { return None };
        member.bit_field.as_ref()
    }
}
