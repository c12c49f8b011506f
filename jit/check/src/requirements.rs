//! The annotations that state a rule, or say what has become of an object.

use super::access::{ReadOrWrite, stray};
use super::calls::invalid_call;
use super::effective_type;
use super::halt::{Halt, Outcome, bytes};
use super::machine::{Activation, Machine};
use super::memory::{AddressOwner, Loss, MemoryObject, StorageDuration};
use super::program::Callee;
use super::scalar::Scalar;
use base::checking::Kind;
use ir::{Annotation, Mark, Relation, Type, Value};
use std::ops::Range;

/// Whether [`Machine::enforce`] is what acts on it.
pub fn is_a_rule(annotation: &Annotation) -> bool {
    use Annotation::*;
    matches!(
        annotation,
        Require(_)
            | Mark(..)
            | Related(..)
            | DefinedAs(_)
            | CalledAs(_)
            | Variadic(_)
            | Unsequenced(_)
            | Evaluating(_)
    )
}

/// A `bool` or an enum has been read.
pub fn value_within(value: Scalar, ty: Type, low: i64, high: i64) -> Outcome {
    let number = if low < 0 { ty.signed(value.bits as i64) } else { value.bits as i64 };
    if value.undefined != 0 || (low..=high).contains(&number) {
        return Ok(());
    }
    let action = format!("holds {number}, but the values of its type are from {low} to {high}");
    Err(Halt::undefined(Kind::InvalidValue, action))
}

impl<'p> Machine<'p> {
    /// Acts on what is said of `operand`, and gives it back.
    pub fn enforce(
        &mut self,
        here: Activation<'p>,
        annotation: &Annotation,
        operand: Value,
    ) -> Outcome<Scalar> {
        let value = self.get(here, operand);
        match annotation {
            Annotation::Mark(Mark::Iterator, _) => return Ok(self.as_iterator(value)),
            &Annotation::Mark(mark, amount) => self.mark(here, mark, value, amount)?,
            Annotation::Require(requirement) if value.known()? == 0 => {
                return Err(Halt::undefined(requirement.kind, &requirement.complaint));
            }
            &Annotation::Related(relation, other) => {
                self.relate(relation, value, self.get(here, other))?
            }
            Annotation::CalledAs(ty) => self.match_types(value, ty)?,
            &Annotation::Variadic(ty) => self.expect_passed(value, ty, "")?,
            Annotation::Unsequenced(access) => self.watch_order(here, operand, access)?,
            Annotation::Evaluating(numbers) => self.begin_evaluation(numbers),
            _ => {}
        }
        Ok(value)
    }

    fn mark(&mut self, here: Activation, mark: Mark, pointer: Scalar, amount: u64) -> Outcome {
        let destructor = here.routine.site;
        match mark {
            Mark::Aligned if !pointer.bits.is_multiple_of(amount) => {
                self.misaligned(pointer, amount)
            }
            Mark::Spans => self.spans(pointer, amount),
            Mark::ScannedInteger | Mark::ScannedFloat => {
                let Some((object, range)) = self.bytes_at(pointer, 1) else { return Ok(()) };
                effective_type::admit_number(
                    object,
                    range.start,
                    amount,
                    mark == Mark::ScannedFloat,
                )
            }
            Mark::Indeterminate if amount > 0 => self.fill(pointer, Scalar::unwritten(), amount),
            Mark::Constructing => {
                if let Some((MemoryObject { shadows: Some(shadows), .. }, range)) =
                    self.bytes_at(pointer, amount)
                {
                    shadows.losses.fill(range, None);
                }
                Ok(())
            }
            Mark::Destroying => {
                match self.bytes_at(pointer, 1).and_then(|(it, range)| it.loss(range.start)) {
                    Some(Loss::Destructor { destructor: earlier, call })
                        if earlier == destructor =>
                    {
                        let action = "runs a second time on one object";
                        Err(Halt::undefined(Kind::UseAfterDestructor, action)
                            .note(call, "it was first run from here"))
                    }
                    _ => Ok(()),
                }
            }
            Mark::Destroyed => {
                let is_in_destructor = here.routine.is_destructor;
                let call = if is_in_destructor { self.call_site() } else { self.site };
                if let Some((object, range)) = self.bytes_at(pointer, amount) {
                    object.lose(range, Loss::Destructor { destructor, call });
                }
                Ok(())
            }
            Mark::Allocated
            | Mark::Deallocating
            | Mark::NewArray
            | Mark::Delete
            | Mark::DeleteArray => self.match_allocator(mark, pointer),
            Mark::Invalidate => {
                self.invalidate_from(pointer.bits);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// `None` if they are not all in a live object. That is for an access to complain of.
    fn bytes_at(
        &mut self,
        pointer: Scalar,
        size: u64,
    ) -> Option<(&mut MemoryObject<'p>, Range<usize>)> {
        let object = self.live_object(pointer, ReadOrWrite::Read).ok()?;
        let start = pointer.bits.checked_sub(object.base)?;
        let end = start.checked_add(size).filter(|&end| end <= object.size)?;
        Some((self.memory.object(pointer.bits), start as usize..end as usize))
    }

    fn misaligned(&mut self, pointer: Scalar, alignment: u64) -> Outcome {
        let Some((object, range)) = self.bytes_at(pointer, 1) else { return Ok(()) };
        if effective_type::is_packed(object, range.start) {
            return Ok(());
        }
        let action = format!(
            "needs an address that is a multiple of {alignment}, but is at byte {} of {}",
            range.start,
            object.name()
        );
        Err(object.introduce(Halt::undefined(Kind::Misaligned, action)))
    }

    /// The promise of a parameter such as `int a[static 4]`.
    fn spans(&mut self, pointer: Scalar, size: u64) -> Outcome {
        let (kind, given) = match self.bytes_at(pointer, size) {
            Some(_) => return Ok(()),
            None if pointer.bits == 0 => (Kind::NullDereference, "a null pointer"),
            None => self
                .live_object(pointer, ReadOrWrite::Read)
                .map(|_| (Kind::OutOfBounds, "fewer"))?,
        };
        let action = format!("is promised {} by `static`, and is given {given}", bytes(size));
        Err(Halt::undefined(kind, action).note(self.call_site(), "this is the call"))
    }

    fn relate(&self, relation: Relation, one: Scalar, other: Scalar) -> Outcome {
        let verb = match relation {
            Relation::Equality if one.bits == 0 || other.bits == 0 => return Ok(()),
            Relation::Equality | Relation::Order => "compares",
            Relation::Difference | Relation::ByteDifference => "subtracts",
        };
        let mut objects = [None; 2];
        for (pointer, found) in [one, other].into_iter().zip(&mut objects) {
            match self.memory.owner(pointer.known()?) {
                AddressOwner::Object(object) if object.death.is_none() => *found = Some(object),
                AddressOwner::Nothing => {}
                dead => return Err(stray(dead, pointer.bits, &format!("{verb} a pointer to"))),
            }
            self.still_valid(pointer)?;
        }
        let name =
            |object: Option<&MemoryObject>| object.map_or("no object".into(), MemoryObject::name);
        let (first, second) = (one.provenance.array, other.provenance.array);
        let are_apart =
            first.1 != 0 && second.1 != 0 && (first.1 <= second.0 || second.1 <= first.0);
        let action = match objects.map(|it| it.map(|it| it.base)) {
            _ if relation == Relation::Equality => return Ok(()),
            [one, other] if one != other => {
                format!("{verb} pointers into {} and {}", name(objects[0]), name(objects[1]))
            }
            _ if relation == Relation::Difference && are_apart => {
                format!("{verb} pointers into two arrays inside {}", name(objects[0]))
            }
            _ => return Ok(()),
        };
        let halt = Halt::undefined(Kind::UnrelatedPointers, action);
        Err(match objects[1].or(objects[0]) {
            Some(object) => object.introduce(halt),
            None => halt,
        })
    }

    fn match_types(&self, callee: Scalar, called_as: &str) -> Outcome {
        let AddressOwner::Object(object) = self.memory.owner(callee.bits) else { return Ok(()) };
        let StorageDuration::Function(Callee::Routine(index)) = object.info.storage else {
            return Ok(());
        };
        let routine = &self.program.routines[index];
        match routine.defined_as {
            // The library calls `main` with every argument that it might take.
            Some(own) if own != called_as && callee.bits != self.program.main => {
                let name = routine.name;
                let action = format!("calls `{name}` as `{called_as}`, but it is `{own}`");
                Err(invalid_call(routine, action))
            }
            _ => Ok(()),
        }
    }
}
