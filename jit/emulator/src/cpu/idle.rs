//! Loops that change nothing, such as a wait for a flag.
//!
//! If one lap leaves every register as it found it, and writes only to counters, then so will each
//! lap until another thread or a signal has its turn. Those laps are counted without being run. The
//! flags can be left out of it, since they are never live across a jump.

use super::instruction::{Instruction, OperandKind, Operation, Step};
use super::{Code, Cpu, Deadlines};
use crate::memory::{Fixed, Memory};

/// How many instructions are watched, in the hope of seeing a whole lap.
const MOST_WATCHED: u64 = 24;

enum Effect {
    OnRegisters,
    /// On the counter at this address.
    Counts(u64),
    Other,
}

/// What has been seen since a jump arrived at `head`.
struct Lap {
    head: Cpu,
    first_step: u64,
    counters: Vec<u64>,
}

impl Cpu {
    /// Runs a few instructions and, if they are such a loop, goes on to its last lap before `deadline`.
    pub fn skip_idle_laps(
        &mut self,
        code: &mut Code,
        memory: &mut Memory,
        steps: &mut u64,
        deadline: u64,
    ) -> Step {
        let mut lap: Option<Lap> = None;
        for next_step in *steps + 1..deadline.min(*steps + MOST_WATCHED) {
            let is_programs = self.rip < Fixed::Library.start();
            let Some(&[instruction, ..]) = code.block(self.rip)?.filter(|_| is_programs) else {
                break;
            };
            match (self.effect(&instruction, memory), &mut lap) {
                (Effect::Other, _) => break,
                (Effect::Counts(address), Some(lap)) => lap.counters.push(address),
                _ => {}
            }
            self.run(
                code,
                memory,
                steps,
                Deadlines { in_program: next_step, in_library: next_step },
            )?;
            let has_jumped = self.rip != instruction.next;
            match &lap {
                None if has_jumped => {
                    lap = Some(Lap { head: self.clone(), first_step: *steps, counters: Vec::new() })
                }
                Some(lap) if self.rip == lap.head.rip && self.has_the_registers_of(&lap.head) => {
                    let length = *steps - lap.first_step;
                    let laps = (deadline - *steps) / length;
                    for &address in &lap.counters {
                        memory.set_word(address, memory.word(address)?.wrapping_add(laps))?;
                    }
                    *steps += laps * length;
                    break;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn effect(&self, instruction: &Instruction, memory: &Memory) -> Effect {
        use Operation::*;
        let (address, first) = (self.address(instruction), instruction.shape.first.0);
        let is_in_memory = first == OperandKind::Memory;
        match instruction.operation {
            Increment if is_in_memory && memory.is_counter(address) => Effect::Counts(address),
            _ if memory.is_counter(address) => Effect::Other,
            Compare | Test | Jump | JumpIf(_) | Nothing => Effect::OnRegisters,
            Move | SignExtend | And | Xor if !is_in_memory => Effect::OnRegisters,
            _ => Effect::Other,
        }
    }
}
