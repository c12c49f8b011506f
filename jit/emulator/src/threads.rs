//! Threads, which take turns in a fixed order, and the clock that they share.

use crate::cpu::Cpu;
use crate::cpu::registers::{RDI, RSP, THREAD_BLOCKS};
use crate::halt::{Halt, Outcome};
use crate::process::Process;
use base::Error;
use std::ops::Range;

pub const NEVER: u64 = u64::MAX;
/// The emulated processor does 100 million instructions a second, which most hosts can keep up with.
const NANOSECONDS_PER_STEP: u64 = 10;
/// How many steps a thread takes before the next has its turn. A prime, so that no loop keeps step.
const TURN: u64 = 997;
/// Of `main`, and of each thread that asks for no other size.
const STACK_BYTES: u64 = 8 << 20;
/// What lies above a thread's first frame natively. A write past a local array need not fault there.
const ABOVE_THE_FRAMES: u64 = 20 << 10;

#[derive(Default)]
pub struct Clock {
    pub steps: u64,
    /// The time that was skipped because every thread was asleep.
    slept: u64,
}

impl Clock {
    /// Nanoseconds since the program began.
    pub fn now(&self) -> u64 {
        self.slept.saturating_add(self.steps * NANOSECONDS_PER_STEP)
    }

    /// The count of steps at which it will be `time`, if nothing sleeps before then.
    pub fn steps_at(&self, time: u64) -> u64 {
        self.steps + time.saturating_sub(self.now()).div_ceil(NANOSECONDS_PER_STEP)
    }
}

#[derive(Default)]
pub struct Thread {
    pub cpu: Cpu,
    pub stack: Range<u64>,
    /// The address that it is waiting on, and when it will stop waiting.
    pub waiting: Option<(u64, u64)>,
    pub blocked_signals: u64,
    /// What each handler that is running interrupted, with the `%rsp` at which it will return.
    pub interrupted: Vec<(u64, Cpu)>,
}

impl Process<'_, '_> {
    /// A thread that is about to enter `function`, unless the program may not have the memory. Its
    /// thread-locals lie above its stack, in the same region.
    pub fn new_thread(&mut self, function: u64, stack_bytes: u64) -> Outcome<Option<Thread>> {
        let stack_bytes = if stack_bytes == 0 { STACK_BYTES } else { stack_bytes.min(1 << 32) };
        let stack_bytes = stack_bytes.next_multiple_of(16);
        let blocks = self.images.thread_blocks;
        let locals = blocks.iter().flatten().map(|(_, it)| it.size + u64::from(it.align));
        let size = stack_bytes + ABOVE_THE_FRAMES + locals.sum::<u64>();
        let Some(bottom) = self.memory.map(size)? else { return Ok(None) };

        let mut cpu = Cpu::default();
        let top = bottom + stack_bytes + ABOVE_THE_FRAMES;
        // As if a call had pushed its return address.
        (cpu.rip, cpu[RSP]) = (function, bottom + stack_bytes - 8);
        let mut free = top;
        for (block, register) in blocks.into_iter().zip(THREAD_BLOCKS) {
            let Some((template, layout)) = block else { continue };
            let block = free.next_multiple_of(layout.align.into());
            self.memory.copy(block, template, layout.size)?;
            self.memory.set_word(block, block)?;
            (cpu[register], free) = (block, block + layout.size);
        }
        let blocked_signals = self.thread.blocked_signals;
        Ok(Some(Thread { cpu, stack: bottom..top, blocked_signals, ..Thread::default() }))
    }

    pub fn wake(&mut self, address: u64) {
        for thread in &mut self.others {
            thread.waiting.take_if(|(awaited, _)| *awaited == address);
        }
    }

    pub fn begin_turn(&mut self) {
        self.turn_ends = if self.others.is_empty() { NEVER } else { self.clock.steps + TURN };
    }

    /// Lets the others have their turns before the running thread goes on.
    pub fn switch(&mut self) -> Outcome {
        self.others.push_back(std::mem::take(&mut self.thread));
        self.take_next_thread()
    }

    /// The last thread to finish calls `exit`.
    pub fn finish_thread(&mut self) -> Outcome {
        if self.others.is_empty() {
            (self.thread.cpu.rip, self.thread.cpu[RDI]) = (self.images.exit, 0);
            return Ok(());
        }
        self.memory.unmap(self.thread.stack.start);
        self.take_next_thread()
    }

    /// If all are asleep, the clock is put on to when one wakes, the alarm goes or time runs out.
    fn take_next_thread(&mut self) -> Outcome {
        let now = self.clock.now();
        let interruption = self.signals.alarm.min(self.time_limit).max(now);
        let ready_at = |thread: &Thread| thread.waiting.map_or(now, |(_, until)| until.max(now));
        let times = self.others.iter().map(ready_at).enumerate();
        let (index, time) = times.min_by_key(|&(_, time)| time).expect("there is a thread");
        if time.min(interruption) == NEVER {
            let message = "every thread is waiting, so the program would never end";
            return Err(Halt::Failed(Error::System(message.into())));
        }
        self.clock.slept += time.min(interruption) - now;
        self.others.rotate_left(index);
        self.thread = self.others.pop_front().expect("the index is in the queue");
        self.thread.waiting = None;
        self.begin_turn();
        self.mind_the_clock()
    }
}
