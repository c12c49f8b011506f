//! Carries out a call of a [`Service`], as the function that it stands for would.

use crate::console::{Buffering, Output};
use crate::cpu::registers::{ARGUMENTS, CALLEE_SAVED, RAX, RDI, RSP, THREAD_BLOCKS};
use crate::cpu::x87;
use crate::format::ArgumentList;
use crate::halt::{Halt, Outcome};
use crate::heap;
use crate::journal::HeapEvent;
use crate::process::Process;
use crate::service::{ProcessPrimitive, Service};
use clib::{Errno, LONGEST_NUMBER, Maths, Parsed, Primitive};
use x64::End;

// Roughly what the work would cost in instructions, so that no service gets round the limit on time.
const STEPS_OF_A_CALL: u64 = 20;
const BYTES_PER_STEP: u64 = 32;
const FAILURE: u64 = u64::MAX;
/// A `jmp_buf` holds the registers that a call keeps, and then these words.
const SAVED_RIP: u64 = 8 * CALLEE_SAVED.len() as u64;
const SAVES_MASK: u64 = SAVED_RIP + 8;
const SAVED_MASK: u64 = SAVES_MASK + 8;

/// How the thread goes on from a service.
enum After {
    Return(u64),
    /// It returns, and gives up its turn.
    Wait,
    /// The service has already set `%rip`.
    Jump,
}

impl Process<'_, '_> {
    pub fn serve(&mut self, service: Service) -> Outcome {
        self.clock.steps += STEPS_OF_A_CALL;
        let arguments = ARGUMENTS.map(|register| self.thread.cpu[register]);
        let after = match service {
            Service::Primitive(which) => self.primitive(which, arguments)?,
            Service::Process(which) => self.process_primitive(which, arguments)?,
            Service::Maths(function) => After::Return(self.maths(function)?),
            Service::Forbidden(attempt) => return Err(End::by_sandbox(&attempt, None).into()),
            Service::Lacking => {
                let (name, _) = self.service_at(self.thread.cpu.rip).expect("it is being called");
                return Err(Halt::lacking(format_args!("the function `{name}`")));
            }
        };
        let cpu = &mut self.thread.cpu;
        match after {
            After::Return(result) => (cpu[RAX], cpu.rip) = (result, cpu.pop(&self.memory)?),
            After::Wait => {
                cpu.rip = cpu.pop(&self.memory)?;
                self.switch()?;
            }
            After::Jump => {}
        }
        Ok(())
    }

    fn primitive(&mut self, which: Primitive, arguments: [u64; 6]) -> Outcome<After> {
        use Primitive::*;
        let [first, second, third, fourth, ..] = arguments;
        // Those that copy or fill return their first argument.
        let mut result = first;
        match which {
            Memcpy | Memmove => self.copy(first, second, third)?,
            Memset => self.fill(first, second as u8, third)?,
            Strnlen => {
                result = self.memory.string(first, second)?.len() as u64;
                self.clock.steps += result / BYTES_PER_STEP;
            }
            Free | Realloc if first != 0 => return self.reallocate(which, first, second),
            Free => {}
            Realloc => result = self.allocate(second, 0)?,
            MachineAllocate => {
                result = self.allocate(first, second)?;
                if third as i32 != 0 && result != 0 && !heap::is_mapped(result) {
                    self.fill(result, 0, first)?;
                }
            }
            Vsnprintf => {
                let text = self.format(third, fourth)?;
                result = text.len() as u64;
                if let Some(room) = second.checked_sub(1) {
                    self.memory
                        .write(first, &[&text[..result.min(room) as usize], &[0]].concat())?;
                }
            }
            MachinePrint => {
                let text = self.format(second, third)?;
                result = self.output(first as i32, &text, true)?;
            }
            MachineWrite => {
                let bytes = self.memory.bytes(second, third)?.to_vec();
                result = self.output(first as i32, &bytes, fourth as i32 != 0)?;
            }
            MachineFlush => self.console.flush()?,
            MachineBuffer => {
                let buffering = Buffering::from_repr(first as u32 as usize);
                self.console.buffering = buffering.unwrap_or(self.console.buffering);
            }
            MachineRead => result = self.console.read()?.map_or(FAILURE, u64::from),
            MachineParseInteger => {
                let text = self.memory.string(first, LONGEST_NUMBER)?;
                let parsed = clib::parse_integer(text, third as i32, fourth as i32 != 0);
                result = self.store_parsed(second, parsed)?;
            }
            MachineParseFloat => {
                self.thread.cpu.require_usual_rounding()?;
                let parsed = clib::parse_float(self.memory.string(first, LONGEST_NUMBER)?, third);
                result = self.store_parsed(second, parsed)?;
            }
            MachineDescribeError => {
                let description = clib::describe_error(second as i32);
                self.memory.write(first, format!("{description}\0").as_bytes())?;
            }
            SetJump => result = self.set_jump(first, false)?,
            LongJump => return self.long_jump(first, second as i32).map(|()| After::Jump),
            Exit => return Err(End::Exited((first as u8).into()).into()),
            MachineAbort => return self.abort().map(|()| After::Jump),
            MachineNow => result = self.clock.now(),
            MachineSpawn => result = self.spawn(first, second, third)?,
            MachineFinish => return self.finish_thread().map(|()| After::Jump),
            MachineWait => {
                self.thread.waiting = Some((first, second));
                return Ok(After::Wait);
            }
            MachineWake => self.wake(first),
            MachineLack => {
                let what = String::from_utf8_lossy(self.memory.string(first, u64::MAX)?);
                return Err(Halt::lacking(what));
            }
            MachineCatch => (self.signals.deliver, self.signals.caught) = (first, second),
            MachineAlarm => result = std::mem::replace(&mut self.signals.alarm, first),
            MachineBlocked => result = self.thread.blocked_signals,
            MachineBlock => self.thread.blocked_signals = first,
            MachineKill => return Err(End::by_signal(first as i32, None, None).into()),
            // One thread runs at a time, so each sees all that the others have done.
            MachineAcquire | MachineRelease => {}
        }
        Ok(After::Return(result))
    }

    fn process_primitive(
        &mut self,
        which: ProcessPrimitive,
        arguments: [u64; 6],
    ) -> Outcome<After> {
        use ProcessPrimitive::*;
        /// The bits of `FE_DOWNWARD` and `FE_UPWARD`.
        const ROUNDINGS: i32 = 0xc00;
        let [first, second, ..] = arguments;
        let mut result = 0;
        match which {
            SetJumpWithMask => result = self.set_jump(first, second as i32 != 0)?,
            MallocUsableSize => result = self.heap.usable_size(first).unwrap_or(0),
            Sqrtl => self.long_square_root()?,
            Fegetround => result = self.thread.cpu.rounding as u64,
            Fesetround if first as i32 & !ROUNDINGS != 0 => result = 1,
            Fesetround => self.thread.cpu.rounding = first as i32,
            MachineClose => result = self.console.close(first as i32).into(),
            MachineResume => return self.resume().map(|()| After::Jump),
        }
        Ok(After::Return(result))
    }

    /// The result goes in `%xmm0` too, since only the caller knows where it will look.
    fn maths(&mut self, function: Maths) -> Outcome<u64> {
        let cpu = &mut self.thread.cpu;
        cpu.require_usual_rounding()?;
        let floats = [0, 1, 2].map(|register| cpu.vectors[register] as u64);
        let (bits, error) = function.call(floats, cpu[RDI]);
        cpu.vectors[0] = bits.into();
        self.set_errno(error)?;
        Ok(bits)
    }

    /// A `long double` is passed on the stack, and returned on the x87's.
    fn long_square_root(&mut self) -> Outcome {
        let cpu = &mut self.thread.cpu;
        cpu.require_usual_rounding()?;
        let square = x87::load(&self.memory, cpu[RSP].wrapping_add(8))?;
        let root = x87::square_root(square);
        cpu.push_x87(root.unwrap_or(x87::INDEFINITE));
        self.set_errno(root.is_none().then_some(Errno::Domain))
    }

    fn set_errno(&mut self, error: Option<Errno>) -> Outcome {
        let Some(error) = error else { return Ok(()) };
        let errno = self.thread.cpu[THREAD_BLOCKS[1]] + self.images.errno;
        Ok(self.memory.store(errno, (error as i32).to_le_bytes())?)
    }

    fn copy(&mut self, to: u64, from: u64, size: u64) -> Outcome {
        self.memory.copy(to, from, size)?;
        self.clock.steps += size / BYTES_PER_STEP;
        Ok(())
    }

    fn fill(&mut self, to: u64, byte: u8, size: u64) -> Outcome {
        self.memory.bytes_mut(to, size)?.fill(byte);
        self.clock.steps += size / BYTES_PER_STEP;
        Ok(())
    }

    /// Gives a null pointer if the program may not have so much.
    fn allocate(&mut self, size: u64, align: u64) -> Outcome<u64> {
        const STEPS_OF_A_MAPPING: u64 = 1000;
        let Some(address) = self.heap.allocate(&mut self.memory, size, align)? else {
            return self.set_errno(Some(Errno::NoMemory)).map(|()| 0);
        };
        if heap::is_mapped(address) {
            self.clock.steps += STEPS_OF_A_MAPPING;
        }
        self.memory.note(HeapEvent::Allocated { address, bytes: size });
        Ok(address)
    }

    /// `realloc` or `free`, of a pointer that is not null.
    fn reallocate(&mut self, which: Primitive, old: u64, size: u64) -> Outcome<After> {
        // glibc reads the word before the allocation first, which may be fatal.
        self.memory.word(old.wrapping_sub(8))?;
        let usable = match self.heap.usable_size(old) {
            Ok(usable) => usable,
            Err(complaint) => {
                self.console.write(Output::Stderr, format!("{complaint}\n").as_bytes())?;
                return self.abort().map(|()| After::Jump);
            }
        };
        let mut new = 0;
        if matches!(which, Primitive::Realloc) && size > 0 {
            if self.heap.resize(old, size) {
                self.memory.note(HeapEvent::Resized { address: old, bytes: size });
                return Ok(After::Return(old));
            }
            new = self.allocate(size, 0)?;
            if new == 0 {
                return Ok(After::Return(0));
            }
            self.copy(new, old, usable.min(size))?;
        }
        self.heap.release(&mut self.memory, old)?;
        self.memory.note(HeapEvent::Freed { address: old, is_unmapped: heap::is_mapped(old) });
        Ok(After::Return(new))
    }

    fn format(&mut self, format: u64, list: u64) -> Outcome<Vec<u8>> {
        let format = self.memory.string(format, u64::MAX)?.to_vec();
        let mut arguments = ArgumentList { memory: &mut self.memory, address: list };
        let formatted = clib::format(&format, &mut arguments)?;
        if formatted.has_rounded {
            self.thread.cpu.require_usual_rounding()?;
        }
        self.clock.steps += formatted.steps + format.len() as u64;
        Ok(formatted.text)
    }

    fn output(&mut self, descriptor: i32, bytes: &[u8], is_buffered: bool) -> Outcome<u64> {
        let Some(output) = self.console.output(descriptor) else { return Ok(FAILURE) };
        if is_buffered {
            self.console.print(output, bytes)?;
        } else {
            self.console.write(output, bytes)?;
        }
        self.clock.steps += bytes.len() as u64 / BYTES_PER_STEP;
        Ok(bytes.len() as u64)
    }

    /// Stores a number's bits, and gives the length of its text.
    fn store_parsed(&mut self, to: u64, parsed: Parsed) -> Outcome<u64> {
        self.set_errno(parsed.error)?;
        self.memory.store(to, parsed.bits.to_le_bytes())?;
        self.clock.steps += STEPS_OF_A_CALL * parsed.length as u64;
        Ok(parsed.length as u64)
    }

    /// Notes the registers as they will be once this call has returned.
    fn set_jump(&mut self, buffer: u64, saves_mask: bool) -> Outcome<u64> {
        let mut cpu = self.thread.cpu.clone();
        let rip = cpu.pop(&self.memory)?;
        let registers = CALLEE_SAVED.map(|register| cpu[register]);
        let words =
            [&registers[..], &[rip, saves_mask.into(), self.thread.blocked_signals]].concat();
        let bytes: Vec<u8> = words.into_iter().flat_map(u64::to_le_bytes).collect();
        self.memory.write(buffer, &bytes)?;
        Ok(0)
    }

    fn long_jump(&mut self, buffer: u64, value: i32) -> Outcome {
        self.memory.bytes(buffer, SAVED_MASK + 8)?;
        let cpu = &mut self.thread.cpu;
        for (register, at) in CALLEE_SAVED.into_iter().zip((buffer..).step_by(8)) {
            cpu[register] = self.memory.word(at)?;
        }
        cpu.rip = self.memory.word(buffer + SAVED_RIP)?;
        cpu[RAX] = if value == 0 { 1 } else { (value as u32).into() };
        if self.memory.word(buffer + SAVES_MASK)? != 0 {
            self.thread.blocked_signals = self.memory.word(buffer + SAVED_MASK)?;
        }
        let stack_pointer = self.thread.cpu[RSP];
        self.thread.interrupted.retain(|(frame, _)| *frame >= stack_pointer);
        Ok(())
    }

    /// Gives zero, or the error for a thread that there is no memory for.
    fn spawn(&mut self, function: u64, argument: u64, stack_bytes: u64) -> Outcome<u64> {
        const STEPS_OF_A_THREAD: u64 = 2000;
        let Some(mut child) = self.new_thread(function, stack_bytes)? else {
            return Ok(Errno::TryAgain as u64);
        };
        (child.cpu[RDI], child.cpu.rounding) = (argument, self.thread.cpu.rounding);
        self.others.push_back(child);
        self.clock.steps += STEPS_OF_A_THREAD;
        self.begin_turn();
        Ok(0)
    }
}
