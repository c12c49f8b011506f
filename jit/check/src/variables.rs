//! The lives of automatic variables, and the annotations that mark their stages.

use super::access::{ReadOrWrite, Sharing};
use super::effective_type;
use super::halt::{Halt, Outcome};
use super::jumps::{LOST, LOST_IN_A_JUMP};
use super::machine::{Activation, Machine};
use super::memory::{AddressOwner, ObjectInfo, ObjectName, Protection, StorageDuration};
use super::program::Site;
use super::routine::{InstructionRole, PreparedInstruction};
use super::scalar::Scalar;
use base::checking::Kind;
use ir::{Annotation, Layout, Op, Shape, Type, Value};

impl<'p> Machine<'p> {
    /// Executes an instruction that makes, ends or says something about a variable.
    pub fn manage_variable(
        &mut self,
        here: Activation<'p>,
        step: &PreparedInstruction<'p>,
    ) -> Outcome<Scalar> {
        let is_private = step.role == InstructionRole::PrivateVariable;
        match *step.op {
            Op::Alloca { .. } if is_private => return Ok(Scalar::unwritten()),
            Op::Alloca { .. } if step.role == InstructionRole::Scoped => {}
            Op::Alloca { layout, .. } => return self.create_variable(here, step.value, layout),
            Op::DynamicAlloca { size, align, .. } => {
                let size = self.get(here, size).signed(Type::I64)?;
                let size = u64::try_from(size).map_err(|_| {
                    Halt::undefined(Kind::OutOfBounds, format!("has a size of {size} bytes"))
                })?;
                return self.create_variable(here, step.value, Layout { size, align });
            }
            Op::StackSave => return Ok((self.thread.objects.len() as u64).into()),
            Op::StackRestore(saved) => {
                self.destroy_objects_from(self.get(here, saved).bits as usize)
            }
            Op::LifetimeStart(slot) | Op::LifetimeEnd(slot) if is_private => {
                self.set(here, slot, Scalar::unwritten());
            }
            Op::LifetimeStart(slot) => self.begin_life(here, slot)?,
            Op::Opaque(slot) if !is_private && let Some(Annotation::Entered) = step.annotation => {
                let address = self.get(here, slot).bits;
                if !matches!(self.memory.owner(address), AddressOwner::Object(it) if it.death.is_none())
                {
                    self.begin_life(here, slot)?;
                }
            }
            Op::LifetimeEnd(slot) => {
                let address = self.get(here, slot).bits;
                if let Some(index) = self.thread.objects.iter().rposition(|&it| it == address) {
                    self.memory.destroy(self.thread.objects.remove(index), self.site);
                }
            }
            Op::Opaque(pointer)
                if let Some(Annotation::AccessedAs(assumed_type)) = step.annotation =>
            {
                // Whatever else is wrong with the pointer is for the access itself to report.
                let (pointer, program) = (self.get(here, pointer), self.program);
                if let Ok(object) = self.live_object(pointer, ReadOrWrite::Read) {
                    let offset = pointer.bits.wrapping_sub(object.base);
                    effective_type::admit(object, offset, assumed_type)?;
                    if assumed_type.is_read {
                        effective_type::admit_read(program, object, offset, assumed_type)?;
                    }
                }
            }
            // An initializer gives even the padding a value.
            Op::Opaque(pointer) if let Some(&Annotation::Padded(size @ 1..)) = step.annotation => {
                let pointer = self.get(here, pointer);
                let range = self.reach(pointer, size, ReadOrWrite::Write, Sharing::Plain)?;
                let object = self.memory.object(pointer.bits);
                for at in range {
                    if object.undefined(at) != 0 {
                        object.write(at, &[0]);
                    }
                }
            }
            Op::Opaque(operand) => return Ok(self.heed(here, step, operand)),
            _ => unreachable!("constants and phis are not executed, and the rest is elsewhere"),
        }
        Ok(Scalar::default())
    }

    pub fn read_private(
        &self,
        here: Activation,
        load: &PreparedInstruction,
        slot: Value,
    ) -> Outcome<Scalar> {
        let value = self.get(here, slot);
        if value.undefined == 0 {
            return Ok(value);
        }
        let is_unwritten = value.undefined == Scalar::unwritten().undefined;
        if !load.must_be_defined
            && (!is_unwritten || here.routine.function.use_count(load.value) == 0)
        {
            return Ok(value);
        }
        let action = match is_unwritten {
            _ if value.undefined == LOST_IN_A_JUMP => LOST,
            _ if here.routine.is_built_in => "is given an uninitialized value",
            true => "is read before anything has been stored in it",
            false => "holds a copy of uninitialized memory",
        };
        let name = here.routine.variable_name(slot).unwrap_or_default();
        Err(Halt::undefined(Kind::Uninitialized, action)
            .note(here.routine.step(slot).site, format!("`{name}` is declared here")))
    }

    /// Makes an uninitialized object that lives no longer than the innermost frame.
    pub fn create_automatic(
        &mut self,
        layout: Layout,
        label: ObjectName<'p>,
        site: Site,
        shape: Option<&'p Shape>,
    ) -> Outcome<Scalar> {
        let info = ObjectInfo {
            storage: StorageDuration::Automatic,
            label,
            site,
            shape,
            is_zeroed: false,
        };
        let address = self.memory.create(layout, info)?;
        self.thread.objects.push(address);
        Ok(address.into())
    }

    pub fn destroy_objects_from(&mut self, first: usize) {
        let first = first.min(self.thread.objects.len());
        for address in self.thread.objects.drain(first..) {
            self.memory.destroy(address, self.site);
        }
    }

    pub fn end_promises_from(&mut self, first: usize) {
        for (_, promise) in self.thread.promises.drain(first..).rev() {
            self.promises.end(promise);
        }
    }

    /// Makes the object that an `alloca` or a parameter stands for.
    fn begin_life(&mut self, here: Activation<'p>, slot: Value) -> Outcome {
        if let Op::Alloca { layout, .. } = here.routine.function[slot].op {
            let address = self.create_variable(here, slot, layout)?;
            self.set(here, slot, address);
        }
        Ok(())
    }

    pub fn create_variable(
        &mut self,
        here: Activation<'p>,
        slot: Value,
        layout: Layout,
    ) -> Outcome<Scalar> {
        let routine = here.routine;
        let label = routine
            .variable_name(slot)
            .map_or(ObjectName::Phrase("an unnamed object"), ObjectName::Variable);
        let is_parameter = matches!(routine.function[slot].op, Op::Parameter(_));
        let site = if is_parameter { routine.site } else { routine.step(slot).site };
        self.create_automatic(layout, label, site, routine.shape(slot))
    }

    /// Acts on what the front end says about `operand`, and gives it back.
    fn heed(&mut self, here: Activation<'p>, step: &PreparedInstruction, operand: Value) -> Scalar {
        let mut value = self.get(here, operand);
        let is_private = step.role == InstructionRole::PrivateVariable;
        // IR that somebody wrote may say these things of anything.
        let is_object = matches!(self.memory.owner(value.bits), AddressOwner::Object(_));
        match step.annotation {
            Some(Annotation::Declared) if is_private => {
                self.set(here, operand, Scalar::unwritten())
            }
            Some(Annotation::Declared) if is_object => {
                let object = self.memory.object(value.bits);
                object.protection = Protection::Writable;
                object.forget();
            }
            Some(Annotation::Initializing) if !is_private && is_object => {
                self.memory.object(value.bits).protection = Protection::Writable
            }
            Some(Annotation::Initialized) if !is_private && is_object => {
                let object = self.memory.object(value.bits);
                object.protection = Protection::once_initialized(object.info.shape);
            }
            Some(Annotation::PromiseBegins) => {
                let name = here.routine.variable_name(operand).unwrap_or_default();
                self.thread.promises.push((operand, self.promises.begin(name)));
            }
            Some(Annotation::PromiseEnds) => {
                if let Some(index) = self.promise_of(operand) {
                    self.promises.end(self.thread.promises.remove(index).1);
                }
            }
            Some(&Annotation::BasedOn(slot)) => {
                if let Some(index) = self.promise_of(slot) {
                    let basis = &mut value.provenance.basis;
                    *basis = self.promises.extend(*basis, self.thread.promises[index].1);
                }
            }
            Some(&Annotation::Array(size)) => value = value.confined(self.get(here, size).bits),
            Some(Annotation::WholeObject) => value = value.unconfined(),
            _ => {}
        }
        value
    }

    /// Where among the thread's promises that of the innermost frame's variable at `slot` is.
    fn promise_of(&self, slot: Value) -> Option<usize> {
        let own = self.frame().first_promise..self.thread.promises.len();
        own.rev().find(|&index| self.thread.promises[index].0 == slot)
    }
}
