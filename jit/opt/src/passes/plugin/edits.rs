//! What a plugin can do to the function. Each edit is logged, so that the work can be done again
//! with one of them left out.

use super::queries::{ARITHMETIC, COMPARISONS, Operation, type_numbered};
use super::request::Change;
use super::{Answer, Handle, Workshop};
use crate::passes::support::surgery::{forget_flags, forget_restrictions, narrow_terminator, top};
use base::source::Span;
use ir::*;

const MOST_EDITS: usize = 200_000;
const LARGEST_ALLOCA: i64 = 1 << 20;

#[derive(Clone)]
pub struct Edit {
    change: Change,
    arguments: [i64; 4],
    /// The line of the pass that made it.
    pub site: Option<Span>,
    /// What it did, as a clause, if the workshop was explaining.
    pub description: String,
    /// The part of the program that it was done to.
    pub subject: Option<Span>,
}

impl Edit {
    /// Whether it can change what the function does. The others only make new values.
    pub fn matters(&self) -> bool {
        use Change::*;
        matches!(self.change, Replace | Erase | MoveBefore | SetOperand | MakeJump | InsertStore)
    }
}

impl Workshop<'_> {
    /// Makes `edits` again, all but the one at `omitted`.
    pub fn replay(&mut self, edits: &[Edit], omitted: Option<usize>) -> Answer<()> {
        for (index, edit) in edits.iter().enumerate() {
            if Some(index) != omitted {
                self.edit(edit.change, edit.arguments)?;
            } else if edit.change == Change::InsertStore {
                // It is made even so, since later values must have the same handles.
                let store = self.edit(edit.change, edit.arguments)?;
                self.edit(Change::Erase, [store, 0, 0, 0])?;
            }
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, change: Change, arguments: [i64; 4]) -> Answer {
        if self.edits.len() == MOST_EDITS {
            return Err(format!(
                "comes after {MOST_EDITS} other edits of one function, so the pass may never end"
            ));
        }
        let mut edit =
            Edit { change, arguments, site: self.site, description: String::new(), subject: None };
        if self.is_explaining && edit.matters() {
            (edit.description, edit.subject) = self
                .describe(change, arguments)
                .map(|it| (it.0, Some(self.function[it.1].origin.span)))?;
        }
        let made = self.apply(change, arguments)?;
        self.edits.push(edit);
        Ok(made.map_or(0, |it| self.handle(it)))
    }

    /// Gives the value that it makes, if any.
    fn apply(
        &mut self,
        change: Change,
        [first, second, third, fourth]: [i64; 4],
    ) -> Answer<Option<Value>> {
        use Change::*;
        match change {
            Replace => self.replace(self.removable(first)?, self.value(second)?)?,
            Erase => {
                let erased = self.removable(first)?;
                self.function.remove(erased);
                self.changed_at.insert(erased, self.site);
            }
            MoveBefore => self.move_before(self.removable(first)?, self.instruction(second)?)?,
            SetOperand => self.set_operand(self.instruction(first)?, second, self.value(third)?)?,
            MakeJump => {
                let (from, to) = (self.block(first)?, self.block(second)?);
                if !self.function.successors(from).contains(&to) {
                    return Err("is given a block that the first does not lead to".into());
                }
                self.changed_at.insert(self.function.terminator(from), self.site);
                narrow_terminator(self.function, from, Op::Jump(to));
            }
            AddIncoming => {
                let (phi, from, value) =
                    (self.phi(first)?, self.block(second)?, self.value(third)?);
                self.agree(phi, value)?;
                if self.function.incoming(phi, from).is_some() {
                    return Err("is given a block for which the phi has a value already".into());
                }
                self.function.add_incoming(phi, from, value);
                self.changed_at.insert(phi, self.site);
            }
            Constant => {
                let ty =
                    Some(type_numbered(first)?).filter(|it| it.is_integer() || *it == Type::Ptr);
                return Ok(Some(
                    self.function.int(ty.ok_or("needs an integer type or PTR")?, second),
                ));
            }
            Undefined => return Ok(Some(self.function.undef(scalar_numbered(first)?))),
            InsertAlloca | InsertLoad | InsertStore | InsertBinary | InsertPhi => {
                let (op, ty, before) =
                    self.new_instruction(change, [first, second, third, fourth])?;
                let at = if change == InsertPhi {
                    Position::Before(before)
                } else {
                    self.position(before)
                };
                let origin = self.function[before].origin.because(Cause::User);
                let made = self.function.insert(at, op, ty, origin);
                self.changed_at.insert(made, self.site);
                return Ok(Some(made));
            }
        }
        Ok(None)
    }

    /// With its type, and the instruction that it goes before.
    fn new_instruction(
        &self,
        change: Change,
        [first, second, third, fourth]: [i64; 4],
    ) -> Answer<(Op, Type, Value)> {
        let access = Access::default();
        let first_in = |block| self.function.first(block).expect("a block keeps its terminator");
        Ok(match change {
            Change::InsertAlloca if (1..=LARGEST_ALLOCA).contains(&first) => {
                let layout =
                    Layout { size: first as u64, align: 1 << first.trailing_zeros().min(4) };
                (Op::Alloca { layout, variable: None }, Type::Ptr, first_in(self.function.entry()))
            }
            Change::InsertAlloca => return Err(format!("needs a size from 1 to {LARGEST_ALLOCA}")),
            Change::InsertLoad => (
                Op::Load { address: self.value(second)?, access },
                scalar_numbered(first)?,
                self.instruction(third)?,
            ),
            Change::InsertStore => (
                Op::Store { address: self.value(first)?, value: self.value(second)?, access },
                Type::Void,
                self.instruction(third)?,
            ),
            Change::InsertPhi => {
                (Op::Phi(Vec::new()), scalar_numbered(first)?, first_in(self.block(second)?))
            }
            _ => {
                let (lhs, rhs, before) =
                    (self.value(second)?, self.value(third)?, self.instruction(fourth)?);
                self.agree(lhs, rhs)?;
                let index = |from: Operation| (first - from as i64) as usize;
                match (ARITHMETIC.get(index(Operation::Add)), COMPARISONS.get(index(Operation::Eq)))
                {
                    (Some(&op), _) => {
                        (Op::Binary { op, lhs, rhs, nsw: false }, self.function[lhs].ty, before)
                    }
                    (_, Some(&predicate)) => {
                        (Op::Compare { predicate, lhs, rhs }, Type::I1, before)
                    }
                    _ => return Err("needs an operation from ADD to UGE".into()),
                }
            }
        })
    }

    fn replace(&mut self, old: Value, new: Value) -> Answer<()> {
        self.agree(old, new)?;
        if old == new {
            return Err("is given the same value twice".into());
        }
        let changed = self.function.users(old).into_iter().chain([old]);
        self.changed_at.extend(changed.map(|it| (it, self.site)));
        self.function.replace(old, new);
        Ok(())
    }

    /// What it promised about overflow held where it stood, and may not where it goes.
    fn move_before(&mut self, moved: Value, place: Value) -> Answer<()> {
        if matches!(self.function[moved].op, Op::Phi(_)) {
            return Err("is given a phi, which cannot leave the top of its block".into());
        }
        let at = self.position(place);
        if !matches!(at, Position::Before(it) if it == moved) {
            forget_flags(self.function, moved);
            forget_restrictions(self.function, moved);
            self.function.move_to(moved, at);
            self.changed_at.insert(moved, self.site);
        }
        Ok(())
    }

    fn set_operand(&mut self, user: Value, index: i64, new: Value) -> Answer<()> {
        let old = self.function[user].op.operands().get(index as usize).copied();
        self.agree(
            old.ok_or_else(|| {
                format!("is given `{}`, which has no operand {index}", self.spelled(user))
            })?,
            new,
        )?;
        let mut numbers = 0..;
        self.function.edit(user, |op| {
            op.map_operands(|it| if numbers.next() == Some(index) { new } else { it })
        });
        self.changed_at.insert(user, self.site);
        Ok(())
    }

    fn removable(&self, handle: Handle) -> Answer<Value> {
        let instruction = self.instruction(handle)?;
        if self.function[instruction].op.is_terminator() {
            return Err(format!(
                "is given `{}`, without which its block has no end",
                self.spelled(instruction)
            ));
        }
        Ok(instruction)
    }

    fn agree(&self, one: Value, other: Value) -> Answer<()> {
        match [one, other].map(|it| self.function[it].ty) {
            [Type::Void, _] => {
                Err(format!("is given `{}`, which has no result", self.spelled(one)))
            }
            [ty, others] if ty != others => Err(format!(
                "is given `{}` and `{}`, whose types differ: {ty} and {others}",
                self.spelled(one),
                self.spelled(other)
            )),
            _ => Ok(()),
        }
    }

    fn position(&self, before: Value) -> Position {
        match (&self.function[before].op, self.function.block_of(before)) {
            (Op::Phi(_), Some(block)) => top(self.function, block),
            _ => Position::Before(before),
        }
    }

    /// With the instruction that it is about.
    fn describe(
        &self,
        change: Change,
        [first, second, third, _]: [i64; 4],
    ) -> Answer<(String, Value)> {
        let spelled = |handle| self.value(handle).map(|it| self.spelled(it));
        let block_name = |block| self.function.block_name(block);
        let home = |handle| {
            self.instruction(handle)
                .map(|it| self.function.block_of(it).map(block_name).cloned().unwrap_or_default())
        };
        Ok(match change {
            Change::Replace => (
                format!("replaces `{}` with `{}`", spelled(first)?, spelled(second)?),
                self.value(first)?,
            ),
            Change::Erase => (format!("erases `{}`", spelled(first)?), self.value(first)?),
            Change::MoveBefore => {
                (format!("moves `{}` to `{}`", spelled(first)?, home(second)?), self.value(first)?)
            }
            Change::SetOperand => (
                format!("makes `{}` operand {second} of `{}`", spelled(third)?, spelled(first)?),
                self.value(first)?,
            ),
            Change::InsertStore => (
                format!(
                    "stores `{}` to `{}` in `{}`",
                    spelled(second)?,
                    spelled(first)?,
                    home(third)?
                ),
                self.value(third)?,
            ),
            _ => {
                let branch = self.function.terminator(self.block(first)?);
                (
                    format!(
                        "makes `{}` a jump to `{}`",
                        self.spelled(branch),
                        block_name(self.block(second)?)
                    ),
                    branch,
                )
            }
        })
    }
}

fn scalar_numbered(number: i64) -> Answer<Type> {
    Some(type_numbered(number)?)
        .filter(|it| it.bytes() > 0)
        .ok_or("needs a type that a register can hold".into())
}
