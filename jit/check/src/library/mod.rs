//! The primitives on which the C library rests, as the abstract machine has them.
//!
//! The rest of the library is C, and runs on the machine like any other code: an overflow inside
//! `strcat` is found the way that any overflow is. Whatever is in neither cannot be followed, and the
//! check says so.

mod format;
mod heap;

use super::access::Sharing;
use super::calls::PassedArgument;
use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::program::Callee;
use super::scalar::Scalar;
use super::signals::SIGNALLED;
use base::checking::{Kind, Obstacle};
use base::flags::Flags;
use base::source::SourceMap;
use clib::{Errno, LONGEST_NUMBER, Maths, Parsed, Primitive};
use ir::{Module, Order, Type};
use std::io::{BufReader, Bytes, Read};

pub struct StandardStreams<'p> {
    stdin: Bytes<BufReader<&'p mut dyn Read>>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl<'p> StandardStreams<'p> {
    pub fn new(input: &'p mut dyn Read) -> StandardStreams<'p> {
        StandardStreams {
            stdin: BufReader::new(input).bytes(),
            stdout: Vec::new(),
            stderr: Vec::new(),
        }
    }
}

pub fn translate(program: &[Module], own_flags: &Flags, sources: &mut SourceMap) -> Module {
    let symbols = program.iter().flat_map(|module| module.symbols.values());
    let imports: Vec<_> = symbols.map(|global| global.name.as_str()).collect();
    let signed_overflow_wraps = own_flags.signed_overflow_wraps;
    let flags =
        Flags { checking: true, strict_aliasing: false, signed_overflow_wraps, ..Flags::default() };
    clib::translate(&imports, &[], flags, sources)
}

/// What a call to a function that has no body does.
pub fn built_in(name: &str) -> Callee<'_> {
    if matches!(name, "machine_forbid_opening" | "machine_forbid_changing") {
        return Callee::Ignored;
    }
    let primitive = name.parse().ok().map(Callee::Primitive);
    primitive.or_else(|| Maths::find(name).map(Callee::Maths)).unwrap_or(Callee::Unknown(name))
}

impl Machine<'_> {
    pub fn primitive(&mut self, which: Primitive, arguments: &[PassedArgument]) -> Outcome<Scalar> {
        use Primitive::*;
        let argument = |index: usize| {
            let missing = || Halt::undefined(Kind::InvalidCall, "has too few arguments");
            let &(_, value) = arguments.get(index).ok_or_else(missing)?;
            value.known().map(|_| value)
        };
        let number = |index| argument(index).map(|value| value.bits);
        match which {
            Memcpy => self.copy_disjoint(argument(0)?, argument(1)?, number(2)?)?,
            Memmove => self.copy(argument(0)?, argument(1)?, number(2)?)?,
            Memset => self.fill(argument(0)?, argument(1)?, number(2)?)?,
            Strnlen => return Ok((self.read_string(argument(0)?, number(1)?)?.len() as u64).into()),
            Free => self.free(argument(0)?)?,
            Realloc => return self.reallocate(argument(0)?, number(1)?),
            MachineAllocate => return self.allocate(number(0)?, number(1)?, number(2)? != 0),
            Vsnprintf => {
                return self.format_into(argument(0)?, number(1)?, argument(2)?, argument(3)?);
            }
            MachinePrint => {
                let (text, _) = self.format(argument(1)?, argument(2)?)?;
                return self.output(number(0)?, &text);
            }
            MachineWrite => {
                let (from, size) = (argument(1)?, number(2)?);
                let byte = |at| self.load_byte(from.plus(at));
                let bytes = (0..size).map(byte).collect::<Outcome<Vec<u8>>>()?;
                return self.output(number(0)?, &bytes);
            }
            MachineRead => {
                let byte = self.streams.stdin.next().and_then(Result::ok);
                return Ok(Scalar::integer(Type::I32, byte.map_or(-1, i64::from)));
            }
            MachineParseInteger => {
                let (base, signed) = (number(2)? as i32, number(3)? != 0);
                let parse = |text: &[u8]| clib::parse_integer(text, base, signed);
                return self.parse(argument(0)?, argument(1)?, parse);
            }
            MachineParseFloat => {
                let size = number(2)?;
                let parse = |text: &[u8]| clib::parse_float(text, size);
                return self.parse(argument(0)?, argument(1)?, parse);
            }
            MachineDescribeError => {
                let description = clib::describe_error(number(1)? as i32);
                self.write_bytes(argument(0)?, format!("{description}\0").as_bytes())?;
            }
            SetJump => {
                let saves_mask = arguments.len() > 1 && number(1)? != 0;
                return self.set_jump(argument(0)?, saves_mask).map(|()| Scalar::default());
            }
            LongJump => {
                let value = number(1)?.max(1);
                return self.long_jump(argument(0)?).map(|()| value.into());
            }
            Exit => return Err(Box::new(Halt::Exit(number(0)? as i32))),
            MachineAbort => self.abort()?,
            MachineKill => return Err(Box::new(Halt::Exit(SIGNALLED + number(0)? as i32))),
            MachineCatch => (self.signals.deliver, self.signals.caught) = (number(0)?, number(1)?),
            MachineAlarm => {
                return Ok(std::mem::replace(&mut self.signals.alarm, number(0)?).into());
            }
            MachineBlocked => return Ok(self.thread.blocked_signals.into()),
            MachineBlock => self.thread.blocked_signals = number(0)?,
            MachineLack => {
                let what = String::from_utf8_lossy(self.read_string(argument(0)?, u64::MAX)?);
                let message = format!("the machine cannot follow a use of {what}");
                return Err(Halt::incomplete(Obstacle::UnknownFunction, message));
            }
            // Nothing is held back.
            MachineFlush | MachineBuffer => {}
            MachineNow => return Ok(self.now().into()),
            MachineSpawn => return self.spawn(argument(0)?, argument(1)?).map(|()| 0.into()),
            MachineFinish => self.finish_thread(),
            MachineWait => self.thread.waiting = Some((number(0)?, number(1)?)),
            MachineWake => self.threads.wake(number(0)?),
            MachineAcquire => self.acquire(number(0)?, Order::Acquire),
            MachineRelease => self.release(number(0)?, Order::Release),
        }
        // Those that copy or fill return their first argument.
        Ok(argument(0).unwrap_or_default())
    }

    pub fn maths(&mut self, function: Maths, arguments: &[PassedArgument]) -> Outcome<Scalar> {
        let (mut floats, mut integer) = ([0; 3], 0);
        for (index, (parameter, value)) in arguments.iter().enumerate() {
            match floats.get_mut(index).filter(|_| parameter.ty.is_float()) {
                Some(float) => *float = value.known()?,
                None => integer = value.signed(parameter.ty)? as u64,
            }
        }
        let (bits, error) = function.call(floats, integer);
        self.set_errno(error);
        Ok(bits.into())
    }

    fn set_errno(&mut self, error: Option<Errno>) {
        if let Some(error) = error {
            let errno = self.memory.object(self.thread.locals[self.program.errno]);
            errno.set(0, 4, Scalar::integer(Type::I32, error as i64));
        }
    }

    fn load_byte(&mut self, pointer: Scalar) -> Outcome<u8> {
        let byte = self.load(pointer, Type::I8, None, Sharing::Plain)?;
        if byte.undefined == 0 { Ok(byte.bits as u8) } else { Err(self.uninitialized(pointer)) }
    }

    /// Stores the bits of the number that `text` begins with, and gives its length.
    fn parse(
        &mut self,
        text: Scalar,
        result: Scalar,
        parse: impl FnOnce(&[u8]) -> Parsed,
    ) -> Outcome<Scalar> {
        let parsed = parse(self.read_string(text, LONGEST_NUMBER)?);
        self.set_errno(parsed.error);
        self.write_bytes(result, &parsed.bits.to_le_bytes())?;
        Ok((parsed.length as u64).into())
    }

    pub fn output(&mut self, descriptor: u64, bytes: &[u8]) -> Outcome<Scalar> {
        if descriptor == 1 {
            self.watch_output()?;
        }
        let (StandardStreams { stdout, stderr, .. }, limit) =
            (&mut self.streams, self.job.limits.output_bytes);
        if stdout.len() + stderr.len() + bytes.len() > limit {
            let message = format!("the program prints more than {limit} bytes");
            return Err(Halt::incomplete(Obstacle::Output, message));
        }
        match descriptor {
            1 => stdout.extend(bytes),
            2 => stderr.extend(bytes),
            _ => return Ok(u64::MAX.into()),
        }
        Ok((bytes.len() as u64).into())
    }
}
