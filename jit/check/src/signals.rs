//! The signals that interrupt a thread: an alarm, and `abort`. The C library keeps the handlers, and
//! calls them itself for `raise`. Any other signal would come from something undefined.

use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::memory::StorageDuration;
use super::scalar::Scalar;
use super::threads::NEVER;
use base::checking::Kind;
use ir::Type;

/// A shell adds this to the number of the signal that ended a program.
pub const SIGNALLED: i32 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    Abort = 6,
    Alarm = 14,
}

pub struct Signals {
    /// The library's function that finds and calls a handler.
    pub deliver: u64,
    /// A bit for each signal that has a handler.
    pub caught: u64,
    /// When the alarm goes.
    pub alarm: u64,
    is_aborting: bool,
}

impl Default for Signals {
    fn default() -> Signals {
        Signals { deliver: 0, caught: 0, alarm: NEVER, is_aborting: false }
    }
}

impl Machine<'_> {
    /// A handler runs once, and if it returns the program ends.
    pub fn abort(&mut self) -> Outcome {
        let bit = 1 << (Interruption::Abort as u32 - 1);
        if self.signals.caught & bit == 0 {
            return Err(Box::new(Halt::Exit(SIGNALLED + Interruption::Abort as i32)));
        }
        self.signals.caught &= !bit;
        self.signals.is_aborting = true;
        Ok(())
    }

    /// Has the running thread take a signal that is due. The library is not interrupted while it works.
    pub fn take_signal(&mut self, was_waiting: bool) -> Outcome {
        let may_ring = was_waiting || !self.frame().activation.routine.is_library;
        let interruption = if std::mem::take(&mut self.signals.is_aborting) {
            Interruption::Abort
        } else if may_ring && self.signals.alarm <= self.now() {
            self.signals.alarm = NEVER;
            Interruption::Alarm
        } else {
            return Ok(());
        };
        let number = Scalar::integer(Type::I32, interruption as i64);
        let arguments = [(Type::I32.into(), number), (Type::Ptr.into(), Scalar::default())];
        let depth = self.thread.frames.len();
        self.invoke(self.signals.deliver, &arguments)?;
        if let Some(frame) = self.thread.frames.get_mut(depth) {
            frame.interruption = Some(interruption);
            self.thread.alarms += u32::from(interruption == Interruption::Alarm);
        }
        Ok(())
    }

    /// The handler of an alarm has made a store that is neither `volatile` nor atomic (C17 7.14.1.1p5).
    pub fn watch_handler(&mut self, address: u64) -> Outcome {
        let object = self.memory.object(address);
        if !matches!(object.info.storage, StorageDuration::Static) {
            return Ok(());
        }
        let action = format!(
            "writes {} in a signal's handler, and it is neither `volatile` nor atomic",
            object.name()
        );
        Err(object.introduce(Halt::undefined(Kind::DataRace, action)))
    }
}
