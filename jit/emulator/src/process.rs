//! One run of a program, from its first instruction to its end.

use crate::console::Console;
use crate::cpu::registers::{ARGUMENTS, RSP};
use crate::cpu::{Deadlines, Pause};
use crate::halt::{Fault, Halt, Outcome};
use crate::heap::Heap;
use crate::journal::Journal;
use crate::load::{LoadedImages, load};
use crate::memory::{Fixed, Memory};
use crate::service::Service;
use crate::signals::Signals;
use crate::threads::{Clock, NEVER, Thread};
use crate::watch::{Attention, Moment, Watcher};
use base::Error;
use base::source::Name;
use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::time::Duration;
use x64::{End, Image, Invocation, signal};

/// A browser optimizes a hot function, but a call that is under way goes on in the slow code.
const MOST_STEPS_AT_A_TIME: u64 = 100_000;

pub struct Process<'a, 's> {
    pub memory: Memory,
    pub heap: Heap,
    pub images: LoadedImages,
    pub program_bytes: u64,
    pub console: Console<'a, 's>,
    /// The one that is running, and the rest in the order of their turns.
    pub thread: Thread,
    pub others: VecDeque<Thread>,
    /// In steps.
    pub turn_ends: u64,
    pub clock: Clock,
    /// In nanoseconds.
    pub time_limit: u64,
    pub signals: Signals,
}

impl<'a, 's> Process<'a, 's> {
    pub fn new(
        image: &Image,
        invocation: &Invocation,
        console: Console<'a, 's>,
    ) -> Result<Process<'a, 's>, Error> {
        let limits = &invocation.limits;
        let mut memory = Memory::new(limits.memory_bytes);
        let mut process = Process {
            images: load(image, &mut memory)?,
            memory,
            heap: Heap::default(),
            program_bytes: image.writable.end,
            console,
            thread: Thread::default(),
            others: VecDeque::new(),
            turn_ends: NEVER,
            clock: Clock::default(),
            time_limit: limits.time.and_then(|it| it.as_nanos().try_into().ok()).unwrap_or(NEVER),
            signals: Signals::default(),
        };
        match process.start(invocation) {
            Ok(()) => Ok(process),
            Err(Halt::Failed(error)) => Err(error),
            Err(_) => Err(Error::System("the program's arguments do not fit on its stack".into())),
        }
    }

    /// Makes the first thread, with the arguments of the library's entry point on its stack.
    fn start(&mut self, invocation: &Invocation) -> Outcome {
        let no_room = || Error::System("the program may not have the memory for a stack".into());
        self.thread = self.new_thread(self.images.start, 0)?.ok_or_else(no_room)?;
        let mut arguments = Vec::new();
        for argument in &invocation.arguments {
            arguments.push(self.stow(&[argument.as_bytes(), &[0]].concat())?);
        }
        let in_program = |offset: &u64| Fixed::Program.start() + offset;
        let constructors = invocation.constructors.iter().map(in_program).collect();
        let destructors = invocation.destructors.iter().map(in_program).collect();
        self.thread.cpu[ARGUMENTS[0]] = in_program(&invocation.main);
        for (list, &register) in [arguments, constructors, destructors].iter().zip(&ARGUMENTS[1..])
        {
            let bytes: Vec<u8> = list.iter().chain(&[0]).flat_map(|it| it.to_le_bytes()).collect();
            self.thread.cpu[register] = self.stow(&bytes)?;
        }
        Ok(self.thread.cpu.push(0, &mut self.memory)?)
    }

    /// Puts bytes on the stack, and gives their address.
    fn stow(&mut self, bytes: &[u8]) -> Outcome<u64> {
        let address = (self.thread.cpu[RSP] - bytes.len() as u64) & !15;
        self.memory.write(address, bytes)?;
        self.thread.cpu[RSP] = address;
        Ok(address)
    }

    /// Gives an ending or a failure, and never a fault.
    pub fn run(&mut self, mut watcher: Option<&mut Watcher>) -> Halt {
        loop {
            let outcome = match self.advance(watcher.as_deref_mut()) {
                Err(Halt::Fault(fault)) => self.handle(fault),
                other => other,
            };
            if let Err(halt) = outcome {
                return halt;
            }
        }
    }

    /// Runs the processor until it needs the emulator, and then does what it needs.
    fn advance(&mut self, watcher: Option<&mut Watcher>) -> Outcome {
        self.require_time_left()?;
        let in_library = self.clock.steps_at(self.time_limit);
        let interruption = self.clock.steps_at(self.signals.alarm).min(self.turn_ends);
        let mut in_program =
            in_library.min(interruption).min(self.clock.steps + MOST_STEPS_AT_A_TIME);
        let (cpu, code) = (&mut self.thread.cpu, &mut self.images.code);
        let (memory, steps) = (&mut self.memory, &mut self.clock.steps);
        if let Some(watcher) = watcher {
            let is_due = Fixed::Program.offset(cpu.rip).is_some() && *steps < in_program;
            if is_due {
                let mut journal = memory.journal.take().unwrap_or_default();
                let printed = self.console.printed();
                match watcher(Moment {
                    cpu,
                    others: &self.others,
                    memory,
                    journal: &journal,
                    printed,
                }) {
                    ControlFlow::Continue(Attention::Paid) => *journal = Journal::default(),
                    ControlFlow::Continue(Attention::Withheld) => {}
                    ControlFlow::Break(()) => {
                        return Err(End::by_time(Duration::from_nanos(self.clock.now())).into());
                    }
                }
                memory.journal = Some(journal);
            }
            in_program = *steps + u64::from(is_due);
        } else {
            cpu.skip_idle_laps(code, memory, steps, in_program)?;
        }
        let deadlines = Deadlines { in_program, in_library };
        let pause = cpu.run(code, memory, steps, deadlines);
        match pause? {
            Pause::Deadline if self.clock.steps >= self.turn_ends => self.switch(),
            Pause::Deadline => self.mind_the_clock(),
            Pause::OutsideCode => match self.service_at(self.thread.cpu.rip) {
                Some(&(_, service)) => self.serve(service),
                None => Err(Fault::Access(self.thread.cpu.rip).into()),
            },
        }
    }

    fn require_time_left(&self) -> Outcome {
        if self.clock.now() >= self.time_limit {
            return Err(End::by_time(Duration::from_nanos(self.time_limit)).into());
        }
        Ok(())
    }

    /// Ends a run whose time is up, or sounds an alarm that is due.
    pub fn mind_the_clock(&mut self) -> Outcome {
        self.require_time_left()?;
        if self.clock.now() >= self.signals.alarm {
            self.signals.alarm = NEVER;
            self.interrupt(signal::ALRM, 0)?;
        }
        Ok(())
    }

    pub fn service_at(&self, address: u64) -> Option<&(Name, Service)> {
        self.images.services.at(Fixed::Services.offset(address)?)
    }

    /// The words in a range of the program's image.
    pub fn words(&self, range: &Range<u64>) -> impl Iterator<Item = u64> {
        let word = |at| self.memory.word(Fixed::Program.start() + at).expect("it is in the image");
        range.clone().step_by(8).map(word)
    }
}
