//! `setjmp` and `longjmp`.
//!
//! A variable of the function that called `setjmp`, if it is not `volatile` and has changed since, has
//! no value after the jump (C17 7.13.2.1). So `setjmp` takes a copy of them all.

use super::access::Sharing;
use super::calls::CallFrame;
use super::effective_type;
use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::memory::{CopiedBytes, Loss};
use super::routine::InstructionRole;
use super::scalar::Scalar;
use base::checking::Kind;
use ir::{Op, Type};

/// What a variable that lives in a register holds once a jump has taken its value.
pub const LOST_IN_A_JUMP: u64 = u64::MAX - 1;
pub const LOST: &str = "changed after `setjmp` and is not `volatile`, so `longjmp` took its value";
const BYTES_PER_STEP: u64 = 16;

/// A frame's variables, as one call of `setjmp` found them.
pub struct Snapshot {
    /// The step after that call.
    next: usize,
    registers: Vec<(usize, Scalar)>,
    objects: Vec<(u64, CopiedBytes)>,
}

impl Machine<'_> {
    /// Notes in `buffer` which frame is running, and where.
    pub fn set_jump(&mut self, buffer: Scalar, saves_mask: bool) -> Outcome {
        let &CallFrame { activation: here, began, next, first_object, .. } = self.frame();
        let words = [began, next as u64, saves_mask.into(), self.thread.blocked_signals];
        self.write_bytes(buffer, words.map(u64::to_le_bytes).as_flattened())?;
        let mut snapshot = Snapshot { next, registers: Vec::new(), objects: Vec::new() };
        for slot in here.routine.function.instructions(here.routine.function.entry()) {
            let step = here.routine.step(slot);
            if let Some(shape) = here.routine.shape(slot)
                && step.role == InstructionRole::PrivateVariable
                && !shape.volatile
            {
                let register = here.base + step.register;
                snapshot.registers.push((register, self.thread.registers[register]));
            }
        }
        for &address in &self.thread.objects[first_object..] {
            let object = self.memory.object(address);
            if object.info.shape.is_some() {
                snapshot.objects.push((address, object.pack(0..object.size as usize)));
                self.steps += object.size / BYTES_PER_STEP;
            }
        }
        let snapshots = &mut self.frame_mut().snapshots;
        snapshots.retain(|earlier| earlier.next != next);
        snapshots.push(snapshot);
        Ok(())
    }

    /// Makes the call that filled `buffer` the one that is about to return.
    pub fn long_jump(&mut self, buffer: Scalar) -> Outcome {
        let mut words = [0; 4];
        for (word, offset) in words.iter_mut().zip((0..).step_by(8)) {
            *word = self.load(buffer.plus(offset), Type::I64, None, Sharing::Plain)?.known()?;
        }
        let [began, next, saves_mask, mask] = words;
        let is_target = |frame: &CallFrame| {
            let call = frame.activation.routine.steps.get((next as usize).wrapping_sub(1));
            frame.began == began && call.is_some_and(|call| matches!(call.op, Op::Call(_)))
        };
        let Some(depth) = self.thread.frames.iter().rposition(is_target) else {
            let action = "jumps into a function that is no longer running";
            return Err(Halt::undefined(Kind::DanglingStack, action));
        };
        while self.thread.frames.len() > depth + 1 {
            self.pop_frame();
        }
        // Which of the frame's scopes the jump leaves is not known, so none is held to its promise.
        self.end_promises_from(self.frame().first_promise);
        self.thread.frames[depth].next = next as usize;
        if saves_mask != 0 {
            self.thread.blocked_signals = mask;
        }
        let snapshots = std::mem::take(&mut self.frame_mut().snapshots);
        if let Some(snapshot) = snapshots.iter().find(|it| it.next == next as usize) {
            self.lose_what_has_changed(snapshot);
        }
        self.frame_mut().snapshots = snapshots;
        Ok(())
    }

    fn lose_what_has_changed(&mut self, snapshot: &Snapshot) {
        for &(register, then) in &snapshot.registers {
            let now = &mut self.thread.registers[register];
            if (now.wide(), now.undefined) != (then.wide(), then.undefined) {
                now.undefined = LOST_IN_A_JUMP;
            }
        }
        for (address, then) in &snapshot.objects {
            if !self.thread.objects.contains(address) {
                continue;
            }
            let object = self.memory.object(*address);
            self.steps += object.size / BYTES_PER_STEP;
            for at in 0..object.size as usize {
                let is_same = (object.bytes()[at], object.undefined(at))
                    == (then.bytes[at], then.undefined[at]);
                if !is_same && !effective_type::is_volatile(object, at) {
                    object.lose(at..at + 1, Loss::LongJump(self.site));
                }
            }
        }
    }
}
