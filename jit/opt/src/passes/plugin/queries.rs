//! What a plugin can read straight off the function.

use super::request::Query;
use super::{Answer, Handle, Workshop};
use crate::analysis::{Location, effects};
use crate::passes::globals::is_private_variable;
use ir::print::Printer;
use ir::*;

/// The header's `UNKNOWN`.
pub const UNKNOWN: i64 = i64::MIN;

/// In the order of the header's `Type`.
const TYPES: [Type; 11] = [
    Type::Void,
    Type::I1,
    Type::I8,
    Type::I16,
    Type::I32,
    Type::I64,
    Type::Ptr,
    Type::F32,
    Type::F64,
    Type::F80,
    Type::Pair,
];

/// In the order of the header's `Op`, from `ADD` and from `EQ`.
pub const ARITHMETIC: [BinaryOp; 13] = {
    use BinaryOp::*;
    [Add, Sub, Mul, SDiv, UDiv, SRem, URem, And, Or, Xor, Shl, LShr, AShr]
};
pub const COMPARISONS: [Predicate; 10] = {
    use Predicate::*;
    [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge]
};

/// The header's `Op`.
pub enum Operation {
    Other,
    Constant,
    Undef,
    Global,
    Parameter,
    Alloca,
    LifetimeStart,
    LifetimeEnd,
    Load,
    Store,
    Copy,
    Fill,
    PtrAdd,
    Add,
    Eq = Operation::Add as isize + ARITHMETIC.len() as isize,
    Trunc = Operation::Eq as isize + COMPARISONS.len() as isize,
    ZExt,
    SExt,
    Select,
    Phi,
    Call,
    Jump,
    Branch,
    Switch,
    Return,
}

fn number_of(op: &Op) -> i64 {
    let after = |first: Operation, index: Option<usize>| {
        index.map_or(Operation::Other as i64, |it| first as i64 + it as i64)
    };
    let operation = match op {
        Op::Binary { op, .. } => {
            return after(Operation::Add, ARITHMETIC.iter().position(|it| it == op));
        }
        Op::Compare { predicate, .. } => {
            return after(Operation::Eq, COMPARISONS.iter().position(|it| it == predicate));
        }
        Op::Int(_) => Operation::Constant,
        Op::Undef => Operation::Undef,
        Op::Symbol(_) => Operation::Global,
        Op::Parameter(_) => Operation::Parameter,
        Op::Alloca { .. } => Operation::Alloca,
        Op::LifetimeStart(_) => Operation::LifetimeStart,
        Op::LifetimeEnd(_) => Operation::LifetimeEnd,
        Op::Load { .. } => Operation::Load,
        Op::Store { .. } => Operation::Store,
        Op::MemCopy { .. } => Operation::Copy,
        Op::MemSet { .. } => Operation::Fill,
        Op::PtrAdd { .. } => Operation::PtrAdd,
        Op::Cast { op: CastOp::Trunc, .. } => Operation::Trunc,
        Op::Cast { op: CastOp::ZExt, .. } => Operation::ZExt,
        Op::Cast { op: CastOp::SExt, .. } => Operation::SExt,
        Op::Select { .. } => Operation::Select,
        Op::Phi(_) => Operation::Phi,
        Op::Call(_) => Operation::Call,
        Op::Jump(_) => Operation::Jump,
        Op::Branch { .. } => Operation::Branch,
        Op::Switch { .. } => Operation::Switch,
        Op::Return(_) => Operation::Return,
        _ => Operation::Other,
    };
    operation as i64
}

pub fn type_numbered(number: i64) -> Answer<Type> {
    let known = usize::try_from(number).ok().and_then(|it| TYPES.get(it));
    known.copied().ok_or_else(|| format!("is given {number}, which is no type"))
}

impl Workshop<'_> {
    pub(super) fn query(
        &mut self,
        query: Query,
        first: i64,
        second: i64,
        text: &str,
    ) -> Answer<i64> {
        use Query::*;
        let (function, unit) = (&*self.function, self.context.unit);
        let handle = |value: Option<Value>| Ok(value.map_or(0, |it| self.handle(it)));
        let (value, instruction, block) =
            (|| self.value(first), || self.instruction(first), || self.block(first));
        let does = || value().map(|it| effects(function, unit, it));
        let number = || {
            value().and_then(|it| {
                Ok((
                    function[it].ty,
                    function.as_int(it).ok_or_else(|| self.unfit(it, "a CONSTANT"))?,
                ))
            })
        };
        let has_no = |what: &str| {
            format!(
                "is given `{}`, which has no {what} {second}",
                value().map(|it| self.spelled(it)).unwrap_or_default()
            )
        };
        match query {
            AsifBlocks => self.list_of_blocks(self.blocks()),
            AsifInstructions => self.list_of_values(
                self.blocks().iter().flat_map(|&it| function.instructions(it)).collect(),
            ),
            AsifInBlock => self.list_of_values(function.instructions(block()?).collect()),
            AsifOperands => self.list_of_values(function[value()?].op.operands().to_vec()),
            AsifUsers => self.list_of_values(function.users(self.any_value(first)?)),
            AsifSuccessors => self.list_of_blocks(&function.successors(block()?)),
            AsifPredecessors => {
                let predecessors = function.predecessors(block()?).to_owned();
                self.list_of_blocks(&predecessors)
            }
            BlockCount => Ok(self.blocks().len() as i64),
            BlockOf => Ok(function.block_of(value()?).map_or(0, |it| self.block_handle(it))),
            FirstIn => handle(function.first(block()?)),
            LastIn => handle(function.last(block()?)),
            NextOf => handle(function.next(instruction()?)),
            PreviousOf => handle(function.previous(instruction()?)),
            UseCount => Ok(function.use_count(value()?).into()),
            IsErased => Ok(self.is_erased(self.any_value(first)?).into()),
            OpOf => Ok(number_of(&function[value()?].op)),
            TypeOf => {
                let ty = function[value()?].ty;
                Ok(TYPES.iter().position(|&it| it == ty).unwrap_or(0) as i64)
            }
            Operand => handle(Some(
                *function[value()?]
                    .op
                    .operands()
                    .get(second as usize)
                    .ok_or_else(|| has_no("operand"))?,
            )),
            Target => Ok(self.block_handle(
                *function[value()?]
                    .op
                    .successors()
                    .get(second as usize)
                    .ok_or_else(|| has_no("target"))?,
            )),
            Incoming => handle(function.incoming(self.phi(first)?, self.block(second)?)),
            SignedValue => Ok(number()?.1),
            UnsignedValue => number().map(|(ty, int)| ty.unsigned(int) as i64),
            BitsOf => Ok(type_numbered(first)?.bits().into()),
            IsCallTo => {
                let Op::Call(call) = &function[value()?].op else { return Ok(0) };
                Ok(function
                    .as_symbol(call.callee)
                    .is_some_and(|it| unit.symbols[it].name == text)
                    .into())
            }
            HasSideEffect => {
                let op = &function[value()?].op;
                Ok((does()?.has_side_effect()
                    || op.is_terminator()
                    || matches!(op, Op::Iteration(_)))
                .into())
            }
            IsMovable => Ok((function.block_of(value()?).is_some()
                && does()?.is_repeatable()
                && !does()?.has_side_effect())
            .into()),
            MayFault => Ok(does()?.may_fault.into()),
            ReadsMemory => Ok(does()?.memory.reads.into()),
            WritesMemory => Ok(does()?.memory.writes.into()),
            AddressOf => self
                .location(first)
                .and_then(|_| handle(function[value()?].op.operands().first().copied())),
            StoredValue => match function[value()?].op {
                Op::Store { value, .. } => handle(Some(value)),
                _ => Err(self.unfit(value()?, "a STORE")),
            },
            SizeOf => match function[value()?].op {
                Op::Alloca { layout, .. } => Ok(layout.size as i64),
                _ => Ok(self.location(first)?.size().unwrap_or(UNKNOWN)),
            },
            IsPlain => self.location(first).and_then(|_| Ok((!does()?.observable).into())),
            IsAutoInit => Ok((function[value()?].origin.cause == Cause::AutoInit).into()),
            IsOnlyHere => {
                Ok(function.as_symbol(value()?).is_some_and(|it| self.is_only_here(it)).into())
            }
            Remark => {
                self.context.passed(function, instruction()?, |quoted| format!("{quoted}: {text}"));
                Ok(0)
            }
            Dump | DumpFunction => {
                self.printed = match query {
                    Dump => self.dumped(first)?,
                    _ => ir::print::function(function, &unit.symbols),
                };
                self.work += self.function.value_count() as u64 * 20;
                Ok(0)
            }
        }
    }

    pub(super) fn phi(&self, handle: Handle) -> Answer<Value> {
        let value = self.value(handle)?;
        matches!(self.function[value].op, Op::Phi(_))
            .then_some(value)
            .ok_or_else(|| self.unfit(value, "a PHI"))
    }

    pub(super) fn location(&self, access: Handle) -> Answer<Location> {
        let access = self.value(access)?;
        let location = Location::written_by(self.function, access)
            .or_else(|| Location::read_by(self.function, access));
        location.ok_or_else(|| self.unfit(access, "a LOAD, a STORE, a FILL or a COPY"))
    }

    fn is_only_here(&self, symbol: Symbol) -> bool {
        let program = self.context.program;
        is_private_variable(&program.unit.symbols[symbol])
            && program.unit.symbols.keys().all(|it| !program.named_by(it).contains(&symbol))
    }

    fn dumped(&self, handle: Handle) -> Answer<String> {
        let Ok(block) = self.block(handle) else {
            return Ok(self.spelled(self.value(handle)?) + "\n");
        };
        let printer = Printer::new(self.function, &self.context.unit.symbols);
        let lines: String = self
            .function
            .instructions(block)
            .map(|it| format!("  {}\n", printer.instruction(it)))
            .collect();
        Ok(format!("{}:\n{lines}", printer.block_name(block)))
    }
}
