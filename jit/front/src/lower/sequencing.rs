//! Finds the accesses of an expression that nothing puts in order (C17 6.5p2), for the abstract machine.
//!
//! Lowering notes each read and write of a scalar. An operator whose operands are unsequenced pairs
//! the accesses of each operand with those of the earlier ones. If one of a pair writes, both are
//! marked, and the machine sees whether they touch the same bytes. What a called function does is
//! sequenced, and is never noted.

use super::function::Lowering;
use super::place::Lvalue;
use cranelift_entity::EntityRef;
use ir::{Annotation, Block, Cause, Op, Position, UnsequencedAccess, Value};

/// An access is paired with no more than this many earlier ones, so that no expression takes long.
const MOST_RIVALS: usize = 64;

pub struct NotedAccess {
    instruction: Value,
    address: Value,
    bytes: u64,
    is_write: bool,
    /// Whether a sequence point has come between it and the value that it is part of.
    is_finished: bool,
    marker: Option<Value>,
}

/// The operands of one operator, as far as they have been lowered.
pub struct Operands {
    are_unsequenced: bool,
    /// Where the first began: the block, and its last instruction then.
    start: (Block, Option<Value>),
    /// Among the noted accesses, the first of all and the first of the present operand.
    first: usize,
    present: usize,
    /// The marker that begins their evaluation, once one is needed.
    beginning: Option<Value>,
}

impl Lowering<'_> {
    pub fn operands(&self, are_unsequenced: bool) -> Operands {
        let (first, start) = (self.accesses.len(), (self.block, self.function.last(self.block)));
        Operands { are_unsequenced, start, first, present: first, beginning: None }
    }

    /// Those of an operator whose operands only C++ puts in order.
    pub fn operands_in_c(&self) -> Operands {
        self.operands(!self.flags.standard.is_cxx())
    }

    /// Notes the load or the store of `place` that has just been written.
    pub fn note_access(&mut self, place: &Lvalue, is_write: bool) {
        let is_plain =
            place.ty.is_scalar() && place.bit_field.is_none() && !place.ty.qualifiers.atomic;
        if self.is_checked()
            && is_plain
            && let Some(instruction) = self.function.last(self.block)
        {
            let (address, bytes) = (place.address, place.ty.bytes());
            let (is_finished, marker) = (false, None);
            self.accesses.push(NotedAccess {
                instruction,
                address,
                bytes,
                is_write,
                is_finished,
                marker,
            });
        }
    }

    /// One more operand has been lowered.
    pub fn end_operand(&mut self, operands: &mut Operands) {
        self.pair_up(operands, |earlier, later| earlier.is_write || later.is_write);
    }

    /// An assignment has stored. That follows its operands' values, but not their own stores.
    pub fn end_assignment(&mut self, mut operands: Operands) {
        self.pair_up(&mut operands, |earlier, _| earlier.is_write && !earlier.is_finished);
    }

    /// Lowers something that a sequence point follows.
    pub fn sequenced<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.accesses.len();
        let result = lower(self);
        for access in self.accesses[first..].iter_mut().rev().take(MOST_RIVALS) {
            access.is_finished = true;
        }
        result
    }

    fn pair_up(&mut self, operands: &mut Operands, clash: fn(&NotedAccess, &NotedAccess) -> bool) {
        let present = std::mem::replace(&mut operands.present, self.accesses.len());
        if !operands.are_unsequenced || present == operands.first {
            return;
        }
        for later in (present..self.accesses.len()).rev().take(MOST_RIVALS) {
            for earlier in (operands.first..present).rev().take(MOST_RIVALS) {
                let (one, other) = (&self.accesses[earlier], &self.accesses[later]);
                if clash(one, other) && self.may_overlap(one.address, other.address) {
                    self.make_rivals(operands, earlier, later);
                }
            }
        }
    }

    fn may_overlap(&self, one: Value, other: Value) -> bool {
        let is_variable =
            |it: Value| matches!(self.function[it].op, Op::Alloca { .. } | Op::Symbol(_));
        one == other || !is_variable(one) || !is_variable(other)
    }

    fn make_rivals(&mut self, operands: &mut Operands, earlier: usize, later: usize) {
        let (rival, marker) = (self.marker_of(earlier).index() as u32, self.marker_of(later));
        if let Some(Annotation::Unsequenced(access)) = self.function.annotations.get_mut(&marker) {
            access.rivals.push(rival);
        }
        // The rival may lie in an arm that ran the last time, and does not this time.
        let beginning =
            *operands.beginning.get_or_insert_with(|| self.begin_evaluation(operands.start));
        if let Some(Annotation::Evaluating(numbers)) = self.function.annotations.get_mut(&beginning)
            && !numbers.contains(&rival)
        {
            numbers.push(rival);
        }
    }

    fn marker_of(&mut self, index: usize) -> Value {
        let NotedAccess { instruction, address, bytes, is_write, marker, .. } =
            self.accesses[index];
        let marker = marker.unwrap_or_else(|| {
            let marker = self.marker_before(instruction, address);
            let (number, rivals) = (marker.index() as u32, Vec::new());
            let access = UnsequencedAccess { number, bytes, is_write, rivals };
            self.annotate(marker, Annotation::Unsequenced(access))
        });
        *self.accesses[index].marker.insert(marker)
    }

    fn begin_evaluation(&mut self, (block, last): (Block, Option<Value>)) -> Value {
        let function = &self.function;
        let next = last.map_or(function.first(block), |last| function.next(last));
        let first = std::iter::successors(next, |&it| function.next(it))
            .find(|&it| !matches!(function[it].op, Op::Alloca { .. } | Op::Phi(_)))
            .expect("an access has followed");
        let nothing = self.function.zero(ir::Type::Ptr);
        let marker = self.marker_before(first, nothing);
        self.annotate(marker, Annotation::Evaluating(Vec::new()))
    }

    fn marker_before(&mut self, instruction: Value, pointer: Value) -> Value {
        let origin = self.function[instruction].origin.because(Cause::Checking);
        self.function.insert(
            Position::Before(instruction),
            Op::Opaque(pointer),
            ir::Type::Ptr,
            origin,
        )
    }
}
