//! The history of each register, with the variable that it holds.
//!
//! The allocator says which variable an instruction reads from a register or leaves in one. A constant,
//! a parameter or a call's result is known for what it is only when it is read, so a read names the
//! value from the moment at which it arrived.

use super::registers;
use super::site_table::Effects;
use crate::replay::{ObjectId, REGISTERS, RegisterChange, Time};
use emulator::Moment;

/// `%rbx`, `%rbp` and `%r12` to `%r15`.
const CALLEE_SAVED: [usize; 6] = [3, 5, 12, 13, 14, 15];

pub struct RegisterLog {
    pub histories: Vec<Vec<RegisterChange>>,
    /// Since when the run has been in the call that it is in.
    turn_began: Time,
}

/// The instruction that has just run.
pub struct Finished<'a> {
    pub effects: &'a Effects,
    /// A bit for each register that it wrote.
    pub written: u32,
    /// The object that it read the whole of.
    pub loaded: Option<ObjectId>,
}

impl RegisterLog {
    pub fn new() -> RegisterLog {
        RegisterLog { histories: vec![vec![RegisterChange::default()]; REGISTERS], turn_began: 0 }
    }

    fn latest(&self, register: usize) -> RegisterChange {
        *self.histories[register].last().expect("each begins with a change")
    }

    pub fn note_values(&mut self, time: Time, moment: Moment, finished: Option<Finished>) {
        for (number, register) in registers().into_iter().enumerate() {
            let value = moment.register(register);
            let writer = finished.as_ref().filter(|it| it.written >> number & 1 == 1);
            if writer.is_some() || value != self.latest(number).value {
                let variable = writer.and_then(|it| self.variable_left_by(it, number));
                self.histories[number].push(RegisterChange { time, value, variable });
            }
        }
    }

    fn variable_left_by(
        &self,
        Finished { effects, loaded, .. }: &Finished,
        register: usize,
    ) -> Option<ObjectId> {
        let result = effects.results.iter().find(|it| it.0 == register).map(|it| it.1);
        let copied = effects.copies.and_then(|[_, from]| self.latest(from).variable);
        result.or(copied).or(loaded.filter(|_| effects.is_plain_load))
    }

    /// Another call has become the innermost. If it was so before, `left` is when it last was.
    pub fn begin_turn(&mut self, time: Time, left: Option<Time>) {
        self.turn_began = time;
        for register in 0..REGISTERS {
            let (latest, history) = (self.latest(register), &mut self.histories[register]);
            let kept = left.filter(|_| CALLEE_SAVED.contains(&register)).and_then(|left| {
                history[..history.partition_point(|it| it.time <= left)].last().copied()
            });
            let variable = kept.filter(|it| it.value == latest.value).and_then(|it| it.variable);
            if variable != latest.variable {
                history.push(RegisterChange { time, variable, ..latest });
            }
        }
    }

    pub fn note_reads(&mut self, effects: &Effects) {
        for &(register, variable) in &effects.reads {
            let (latest, history) = (self.latest(register), &mut self.histories[register]);
            if latest.time >= self.turn_began {
                history.pop();
            } else if latest.variable == Some(variable) {
                continue;
            }
            let time = latest.time.max(self.turn_began);
            history.push(RegisterChange { time, variable: Some(variable), ..latest });
        }
    }
}
