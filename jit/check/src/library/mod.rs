//! The C library as the abstract machine has it.
//!
//! Most of it is written in C, in the files beside this one, and runs on the machine like any other
//! code: an overflow inside `strcat` is found the way that any overflow is. Those files rest on a
//! few [`Primitive`]s. Whatever is in neither cannot be followed, and the check says so.

mod digits;
mod errors;
mod format;
mod heap;
mod maths;
mod numerals;

pub use maths::Maths;

use super::access::Sharing;
use super::calls::PassedArgument;
use super::halt::{Halt, Outcome};
use super::machine::Machine;
use super::program::Callee;
use super::scalar::Scalar;
use base::Job;
use base::checking::{Kind, Obstacle};
use base::flags::Flags;
use base::host::Bare;
use base::source::SourceMap;
use errors::Errno;
use ir::{Module, Order, Type};
use numerals::Parsed;
use std::io::{BufReader, Bytes, Read};

/// The library's function that calls `main`, and its name for `errno`.
pub const START: &str = "__start";
pub const ERRNO: &str = "__errno";
/// How much of a string is looked at for a number.
const LONGEST_NUMBER: u64 = 1024;

const COMMON: &str = concat!(
    include_str!("primitives.h"),
    include_str!("string.c"),
    include_str!("stdlib.c"),
    include_str!("stdio.c"),
);
/// Reading these takes longer than checking a snippet, so it waits for a program that needs them.
const RARE: [&str; 2] =
    [concat!(include_str!("time.c"), include_str!("threads.c")), include_str!("math.c")];

/// The functions that the machine itself provides. `primitives.h` says what the unusual ones do.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Primitive {
    Memcpy,
    Memmove,
    Memset,
    Strnlen,
    Free,
    Realloc,
    Vsnprintf,
    #[strum(serialize = "_setjmp", serialize = "setjmp", serialize = "__sigsetjmp")]
    SetJump,
    #[strum(serialize = "longjmp", serialize = "_longjmp", serialize = "siglongjmp")]
    LongJump,
    #[strum(serialize = "_Exit", serialize = "_exit")]
    Exit,
    MachineAllocate,
    MachinePrint,
    MachineWrite,
    MachineRead,
    MachineParseInteger,
    MachineParseFloat,
    MachineDescribeError,
    MachineNow,
    MachineSpawn,
    MachineFinish,
    MachineWait,
    MachineWake,
    MachineAcquire,
    MachineRelease,
}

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
    let imports: Vec<_> = symbols.map(|global| global.name.as_str()).chain([START]).collect();
    let signed_overflow_wraps = own_flags.signed_overflow_wraps;
    let flags =
        Flags { checking: true, strict_aliasing: false, signed_overflow_wraps, ..Flags::default() };
    let needed = RARE.into_iter().filter(|part| functions(part).any(|it| imports.contains(&it)));
    let text: String = [COMMON].into_iter().chain(needed).collect();
    let file = sources.add("the C library", &text, true);
    front::compile(file, &Job::new(Vec::new(), flags), &Bare, &imports, sources, &mut Vec::new())
        .unwrap_or_else(|error| panic!("{}", error.render(sources).rendered))
}

/// The names that some of the library's text defines. Each definition starts a line.
fn functions(text: &str) -> impl Iterator<Item = &str> {
    let heads = text.lines().filter(|line| !line.starts_with(' '));
    heads.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next())
}

/// What a call to a function that has no body does.
pub fn built_in(name: &str) -> Callee<'_> {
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
                let text = self.format(argument(2)?, argument(3)?)?;
                if let Some(room) = number(1)?.checked_sub(1) {
                    let kept = &text[..text.len().min(room as usize)];
                    self.write_bytes(argument(0)?, &[kept, &[0]].concat())?;
                }
                return Ok((text.len() as u64).into());
            }
            MachinePrint => {
                let text = self.format(argument(1)?, argument(2)?)?;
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
                let parse = |text: &[u8]| numerals::integer(text, base, signed);
                return self.parse(argument(0)?, argument(1)?, parse);
            }
            MachineParseFloat => {
                let size = number(2)?;
                let ty = [Type::F32, Type::F64].into_iter().find(|ty| ty.bytes() == size);
                let parse = |text: &[u8]| numerals::float(text, ty.unwrap_or(Type::F80));
                return self.parse(argument(0)?, argument(1)?, parse);
            }
            MachineDescribeError => {
                let description = errors::description(number(1)? as i32);
                self.write_bytes(argument(0)?, format!("{description}\0").as_bytes())?;
            }
            SetJump => return self.set_jump(argument(0)?).map(|()| Scalar::default()),
            LongJump => {
                let value = number(1)?.max(1);
                return self.long_jump(argument(0)?).map(|()| value.into());
            }
            Exit => return Err(Box::new(Halt::Exit(number(0)? as i32))),
            MachineNow => return Ok(self.now().into()),
            MachineSpawn => self.spawn(argument(0)?, argument(1)?)?,
            MachineFinish => self.finish_thread(),
            MachineWait => self.thread.waiting = Some((number(0)?, number(1)?)),
            MachineWake => self.threads.wake(number(0)?),
            MachineAcquire => self.acquire(number(0)?, Order::Acquire),
            MachineRelease => self.release(number(0)?, Order::Release),
        }
        // Those that copy or fill return their first argument.
        Ok(argument(0).unwrap_or_default())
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

    fn output(&mut self, descriptor: u64, bytes: &[u8]) -> Outcome<Scalar> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_of_a_rare_part_is_known_to_be_there() {
        let all: Vec<_> = base::library::names().collect();
        let defined = |text: &str| {
            let (mut sources, job) = (SourceMap::default(), Job::new(Vec::new(), Flags::default()));
            let file = sources.add("library", text, true);
            let module =
                front::compile(file, &job, &Bare, &all, &mut sources, &mut Vec::new()).unwrap();
            let names = module.functions.iter().map(|it| module.symbols[it.symbol].name.clone());
            names.collect::<Vec<_>>()
        };
        let common = defined(COMMON);
        for part in RARE {
            let mut own = defined(&format!("{COMMON}{part}"));
            own.retain(|name| !common.contains(name));
            assert!(!own.is_empty());
            own.retain(|name| functions(part).all(|it| it != name));
            assert!(own.is_empty(), "{own:?}");
        }
    }
}
