//! Holds the functions that are declared `const` or `pure` to their word.
//!
//! Neither kind may change anything but its own objects, or print. A `const` function may read only
//! what stays the same from one call to the next.

use super::access::ReadOrWrite;
use super::calls::PassedArgument;
use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::memory::AddressOwner;
use super::routine::PreparedFunction;
use base::checking::Kind;
use ir::{Parameter, Passing, Purity};
use rustc_hash::FxHashSet;

/// A call in progress of such a function.
pub struct PureCall<'p> {
    routine: &'p PreparedFunction<'p>,
    /// How many frames the thread has with it.
    pub depth: usize,
    /// The first of the thread's objects that is its own.
    first_object: usize,
    /// The other objects that are: where its result goes, and what it allocates.
    pub own: FxHashSet<u64>,
}

impl<'p> Machine<'p> {
    /// `routine` has just been given its frame.
    pub fn begin_if_pure(
        &mut self,
        routine: &'p PreparedFunction<'p>,
        arguments: &[PassedArgument],
        first_object: usize,
    ) {
        let has_promised = routine.purity != Purity::Unknown && !routine.is_library;
        if !has_promised || self.thread.pure_call.is_some() {
            return;
        }
        let mut own = FxHashSet::default();
        if let Some(Parameter { passing: Passing::Result(_), .. }) =
            routine.function.signature.parameters.first()
            && let AddressOwner::Object(result) = self.memory.owner(arguments[0].1.bits)
        {
            own.insert(result.base);
        }
        let depth = self.thread.frames.len();
        self.thread.pure_call = Some(PureCall { routine, depth, first_object, own });
    }

    pub fn watch_purity(&mut self, address: u64, act: ReadOrWrite) -> Outcome {
        if !self.is_variable_state(address) {
            return Ok(());
        }
        let object = self.memory.object(address);
        if act == ReadOrWrite::Write
            && let Some(has_changed) = self.read_by_const.get_mut(&object.base)
        {
            *has_changed = true;
        }
        let Some(call) = &self.thread.pure_call else { return Ok(()) };
        let locals = self.thread.objects.get(call.first_object..).unwrap_or_default();
        if call.own.contains(&object.base) || locals.iter().rev().any(|&it| it == object.base) {
            return Ok(());
        }
        let function = call.routine.name;
        let action = match (act, call.routine.purity) {
            (ReadOrWrite::Write, _) => format!(
                "changes {}, though `{function}` is declared to change nothing",
                object.name()
            ),
            (_, Purity::Const) if *self.read_by_const.entry(object.base).or_default() => format!(
                "reads {}, which has changed since an earlier call, though `{function}` is \
                 declared `const`",
                object.name()
            ),
            _ => return Ok(()),
        };
        Err(object.introduce(Halt::undefined(Kind::FalseAttribute, action)))
    }

    pub fn watch_output(&self) -> Outcome {
        let Some(PureCall { routine, .. }) = self.thread.pure_call else { return Ok(()) };
        let action = format!("prints, though `{}` is declared to change nothing", routine.name);
        Err(Halt::undefined(Kind::FalseAttribute, action))
    }
}
