//! Threads, which take turns in a fixed order, and the clock that they sleep by.
//!
//! The machine knows only how to start a thread, put it to sleep on an address and wake it. The C
//! library builds mutexes and the rest from those, and is never interrupted while it does.

use super::calls::CallFrame;
use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::purity::PureCall;
use super::races::{Release, ThreadView};
use super::restrict::PromiseId;
use super::scalar::Scalar;
use base::checking::Obstacle;
use ir::Value;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// How many steps a thread takes before the next has its turn.
pub const TURN: u64 = 997;
const NANOSECONDS_PER_STEP: u64 = 100;
const MOST_THREADS: u16 = 4096;
pub const NEVER: u64 = u64::MAX;

#[derive(Default)]
pub struct Thread<'p> {
    pub id: u16,
    pub frames: Vec<CallFrame<'p>>,
    /// Those of all its frames, end to end.
    pub registers: Vec<Scalar>,
    /// The addresses of its live automatic objects, oldest first.
    pub objects: Vec<u64>,
    /// The promises of its `restrict` variables, each with the variable's `alloca`.
    pub promises: Vec<(Value, PromiseId)>,
    /// The addresses of its own copies of the thread-local objects.
    pub locals: Vec<u64>,
    pub knowledge: ThreadView,
    /// Its outermost call of a `const` or `pure` function.
    pub pure_call: Option<PureCall<'p>>,
    /// A bit for each signal, from 1.
    pub blocked_signals: u64,
    /// How many of its frames an alarm has started.
    pub alarms: u32,
    /// The address that it is waiting on, and when it will stop waiting.
    pub waiting: Option<(u64, u64)>,
}

/// Every thread but the one that is running.
#[derive(Default)]
pub struct Threads<'p> {
    queue: VecDeque<Thread<'p>>,
    spawned: u16,
    /// The time that was skipped because every thread was asleep.
    slept: u64,
    /// Chooses how long each turn is, if they are to differ.
    pub random: Option<fastrand::Rng>,
    pub publications: FxHashMap<u64, Release>,
}

impl Threads<'_> {
    pub fn any_spawned(&self) -> bool {
        self.spawned > 0
    }

    /// Mostly a few steps, to stop between two accesses, and now and then enough to get far ahead.
    fn next_turn(&mut self) -> u64 {
        let Some(random) = &mut self.random else { return TURN };
        let longest = 2 << random.u32(..8);
        random.u64(1..=longest)
    }

    pub fn wake(&mut self, address: u64) {
        for thread in &mut self.queue {
            thread.waiting.take_if(|(awaited, _)| *awaited == address);
        }
    }
}

impl Machine<'_> {
    /// Nanoseconds since the program began.
    pub fn now(&self) -> u64 {
        self.threads.slept.saturating_add(self.steps * NANOSECONDS_PER_STEP)
    }

    /// Starts a thread that calls `function` with `argument`. It is the next to run.
    pub fn spawn(&mut self, function: Scalar, argument: Scalar) -> Outcome {
        if self.threads.spawned == MOST_THREADS {
            let message = format!("the program starts more than {MOST_THREADS} threads");
            return Err(Halt::incomplete(Obstacle::Memory, message));
        }
        self.threads.spawned += 1;
        let mut child = Thread { id: self.threads.spawned, ..Thread::default() };
        child.knowledge.clock = self.thread.knowledge.clock.clone();
        self.thread.knowledge.clock.tick(self.thread.id);
        let parent = std::mem::replace(&mut self.thread, child);
        self.begin_thread(function.bits, &[argument])?;
        self.threads.queue.push_front(std::mem::replace(&mut self.thread, parent));
        self.turn_ends = self.steps;
        Ok(())
    }

    /// Ends the running thread, whatever it was in the middle of.
    pub fn finish_thread(&mut self) {
        while !self.thread.frames.is_empty() {
            self.pop_frame();
        }
        for address in std::mem::take(&mut self.thread.locals) {
            self.memory.destroy(address, self.site);
        }
    }

    /// Gives the next thread that can run its turn.
    pub fn switch(&mut self) -> Outcome {
        let thread = std::mem::take(&mut self.thread);
        if !thread.frames.is_empty() {
            self.threads.queue.push_back(thread);
        }
        let (now, alarm) = (self.now(), self.signals.alarm);
        let ready_at =
            |thread: &Thread| thread.waiting.map_or(now, |(_, until)| until.min(alarm).max(now));
        let times = self.threads.queue.iter().map(ready_at).enumerate();
        let Some((index, time)) = times.min_by_key(|&(_, time)| time) else {
            return Err(Box::new(Halt::Exit(0)));
        };
        if time == NEVER {
            return Err(Halt::incomplete(
                Obstacle::Deadlock,
                "every thread is waiting for another",
            ));
        }
        self.threads.slept += time - now;
        let limit = self.job.limits.time.filter(|_| self.audit.is_some());
        if let Some(limit) = limit.filter(|it| it.as_nanos() <= self.threads.slept.into()) {
            let message = format!("the program was still asleep after {} s", limit.as_secs_f64());
            return Err(Halt::incomplete(Obstacle::Time, message));
        }
        self.threads.queue.rotate_left(index);
        self.thread = self.threads.queue.pop_front().expect("the index is in the queue");
        let was_waiting = self.thread.waiting.take().is_some();
        self.turn_ends = self.steps + self.threads.next_turn();
        self.take_signal(was_waiting)
    }
}
