//! Following a run one instruction of the program at a time. The library runs unwatched.

use crate::cpu::Cpu;
use crate::cpu::registers::{RSP, THREAD_BLOCKS};
use crate::journal::Journal;
use crate::memory::{Fixed, Memory, locate};
use crate::threads::Thread;
use iced_x86::Register;
use std::collections::VecDeque;
use std::ops::ControlFlow;

/// Where the program's image begins.
pub const PROGRAM_START: u64 = Fixed::Program.start();

/// Is shown the machine before each instruction. To break ends the run, as a time limit does.
pub type Watcher<'a> = dyn FnMut(Moment) -> ControlFlow<(), Attention> + 'a;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attention {
    Paid,
    /// The instruction is none of the watcher's business, so the journal goes on to the next.
    Withheld,
}

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub(crate) cpu: &'a Cpu,
    /// The threads that are waiting for their turns.
    pub(crate) others: &'a VecDeque<Thread>,
    pub(crate) memory: &'a Memory,
    /// Since the last moment to which attention was paid.
    pub journal: &'a Journal,
    /// How many bytes the program has printed.
    pub printed: usize,
}

impl Moment<'_> {
    /// The same moment for the thread whose stack holds `address`, unless that waits in the library.
    pub fn of_thread_at(self, address: u64) -> Option<Self> {
        let Some(other) = self.others.iter().find(|it| it.stack.contains(&address)) else {
            return Some(self).filter(|_| locate(address).0 == locate(self.cpu[RSP]).0);
        };
        Fixed::Program.offset(other.cpu.rip).map(|_| Moment { cpu: &other.cpu, ..self })
    }

    /// The place of the next instruction in the program's image.
    pub fn offset(self) -> u64 {
        self.cpu.rip - PROGRAM_START
    }

    /// All of a general register, the low half of a vector register, or the base of a segment.
    pub fn register(self, register: Register) -> u64 {
        match register {
            Register::GS => self.cpu[THREAD_BLOCKS[0]],
            _ if register.is_gpr() => self.cpu[register.full_register().number() as u8],
            _ if register.is_xmm() => self.cpu.vectors[register.number()] as u64,
            _ => 0,
        }
    }

    /// The eight bytes at `address`, or zero where there is no memory.
    pub fn word(self, address: u64) -> u64 {
        self.memory.word(address).unwrap_or(0)
    }

    /// `None` where there is no memory.
    pub fn bytes(self, address: u64, size: u64) -> Option<Vec<u8>> {
        self.memory.bytes(address, size).ok().map(Vec::from)
    }
}
