//! What becomes of a fault or an alarm: a call of the program's handler, or its end.

use crate::cpu::registers::{RDI, RSI, RSP};
use crate::halt::{Fault, Halt, Outcome};
use crate::memory::Fixed;
use crate::process::Process;
use crate::threads::NEVER;
use x64::{End, FaultSite, signal};

/// A function may keep data this far below `%rsp`.
const RED_ZONE: u64 = 128;

pub struct Signals {
    /// The library's function that finds and calls a handler.
    pub deliver: u64,
    /// A bit for each signal that has a handler.
    pub caught: u64,
    /// When the alarm goes.
    pub alarm: u64,
}

impl Default for Signals {
    fn default() -> Signals {
        Signals { deliver: 0, caught: 0, alarm: NEVER }
    }
}

fn bit(number: i32) -> u64 {
    1 << (number - 1)
}

impl Process<'_, '_> {
    /// Returns only if the program has a handler, which it is then about to run.
    pub fn handle(&mut self, fault: Fault) -> Outcome {
        let (number, address) = match fault {
            Fault::Access(address) => {
                // An object that the library lacks has the address of a service.
                if let Some((name, _)) = self.service_at(address) {
                    return Err(Halt::lacking(format_args!("`{name}`")));
                }
                (signal::SEGV, address)
            }
            Fault::Misaligned => (signal::SEGV, u64::MAX),
            Fault::Division => (signal::FPE, 0),
            Fault::InvalidInstruction => (signal::ILL, 0),
            Fault::Breakpoint => return Err(End::by_signal(signal::TRAP, None, None).into()),
            Fault::UnknownInstruction(mnemonic) => {
                let name = format!("{mnemonic:?}").to_lowercase();
                return Err(Halt::lacking(format_args!("this form of the instruction `{name}`")));
            }
            Fault::UnknownRounding => return Err(Halt::lacking("any rounding but to nearest")),
        };
        let (rip, stack_pointer) = (self.thread.cpu.rip, self.thread.cpu[RSP]);
        if self.catches(number) && self.interrupt(number, address).is_ok() {
            return Ok(());
        }
        let site = FaultSite { address, stack_pointer, stack_top: self.thread.stack.end };
        let instruction = Fixed::Program.offset(rip).filter(|&offset| offset < self.program_bytes);
        Err(End::by_signal(number, Some(site), instruction).into())
    }

    fn catches(&self, number: i32) -> bool {
        self.signals.caught & !self.thread.blocked_signals & bit(number) != 0
    }

    /// A handler runs once. When it returns, the thread comes here again.
    pub fn abort(&mut self) -> Outcome {
        if !self.catches(signal::ABRT) {
            return Err(End::by_signal(signal::ABRT, None, None).into());
        }
        self.signals.caught &= !bit(signal::ABRT);
        self.interrupt(signal::ABRT, 0)
    }

    /// Makes the running thread call the library's `deliver`, and then go on from where it is.
    pub fn interrupt(&mut self, number: i32, address: u64) -> Outcome {
        let resume = Fixed::Services.start() + self.images.services.offset("machine_resume");
        let mut cpu = self.thread.cpu.clone();
        let frame = cpu[RSP].wrapping_sub(RED_ZONE) & !15;
        (cpu.rip, cpu[RSP], cpu[RDI], cpu[RSI]) =
            (self.signals.deliver, frame, number as u64, address);
        cpu.push(resume, &mut self.memory)?;
        // A handler that left by `longjmp` will never return.
        self.thread.interrupted.retain(|(earlier, _)| *earlier > frame);
        self.thread.interrupted.push((frame, std::mem::replace(&mut self.thread.cpu, cpu)));
        Ok(())
    }

    pub fn resume(&mut self) -> Outcome {
        while let Some((frame, cpu)) = self.thread.interrupted.pop() {
            if frame == self.thread.cpu[RSP] {
                self.thread.cpu = cpu;
                return Ok(());
            }
        }
        Err(Fault::InvalidInstruction.into())
    }
}
