//! A program that is run many times for the sake of the calls that it makes to its host.

use super::calls::PassedArgument;
use super::halt::{Halt, Outcome};
use super::library;
use super::machine::Machine;
use super::memory::Memory;
use super::program::LoadedProgram;
use super::scalar::Scalar;
use base::Job;
use base::checking::Obstacle;
use base::diagnostic::{Diagnostic, Result};
use base::source::{SourceMap, Span};
use ir::{Module, Type};

const LONGEST_TEXT: u64 = 400;

/// Answers the calls of functions that neither the program nor the library defines.
pub trait Extension {
    /// An error completes a sentence that begins with the function's name.
    fn call(&mut self, call: HostCall) -> std::result::Result<HostReply, String>;
}

pub struct HostCall<'a> {
    pub name: &'a str,
    /// The integers among its arguments, each in its place.
    pub numbers: [i64; 4],
    /// The string that a pointer among them leads to.
    pub text: &'a str,
    pub site: Option<Span>,
}

pub struct HostReply {
    pub result: i64,
    pub printed: String,
    /// To be counted among the guest's own.
    pub steps: u64,
}

pub struct Guest {
    modules: Vec<Module>,
    library: Module,
    job: Job,
}

impl Guest {
    /// `modules` are annotated and unoptimized.
    pub fn new(modules: Vec<Module>, job: Job, sources: &mut SourceMap) -> Guest {
        Guest { library: library::translate(&modules, &job.flags, sources), modules, job }
    }

    /// Runs it from its start, and adds what it prints to `printed`. Any end but an exit with 0 is an error.
    pub fn run(
        &self,
        sources: &SourceMap,
        extension: &mut dyn Extension,
        printed: &mut String,
    ) -> Result<()> {
        let (mut memory, mut input) = (Memory::new(self.job.limits.memory_bytes), std::io::empty());
        let program = LoadedProgram::load(&self.modules, &self.library, sources, &mut memory)?
            .ok_or_else(|| Diagnostic::error(None, super::TOO_MANY_STATICS))?;
        let mut machine = Machine::new(&program, memory, &self.job, &mut input);
        machine.extension = Some(extension);
        let halt = machine.run_to_a_halt();
        for stream in [&machine.streams.stdout, &machine.streams.stderr] {
            *printed += &String::from_utf8_lossy(stream);
        }
        let site = program.span(machine.site);
        Err(match halt {
            Halt::Exit(0) => return Ok(()),
            Halt::Exit(code) => {
                Diagnostic::error(site, format!("it gives up here, with the status {code}"))
            }
            Halt::Undefined { kind, action, related } => {
                machine.undefined(kind, &action, related).1
            }
            Halt::Incomplete(Obstacle::Steps, _) => Diagnostic::error(
                site,
                format!(
                    "it is still running after {} steps, so this loop may never end",
                    self.job.limits.steps
                ),
            ),
            Halt::Incomplete(_, message) => Diagnostic::error(site, message),
        })
    }
}

impl Machine<'_> {
    pub(crate) fn call_host(
        &mut self,
        name: &str,
        arguments: &[PassedArgument],
    ) -> Outcome<Scalar> {
        let (mut numbers, mut text) = ([0; 4], String::new());
        for (number, &(parameter, value)) in numbers.iter_mut().zip(arguments) {
            match parameter.ty {
                Type::Ptr => {
                    text =
                        String::from_utf8_lossy(self.read_string(value, LONGEST_TEXT)?).into_owned()
                }
                ty if ty.is_integer() => *number = value.signed(ty)?,
                _ => {}
            }
        }
        let call = HostCall { name, numbers, text: &text, site: self.program.span(self.site) };
        let refusal = |message| Halt::incomplete(Obstacle::UnknownFunction, message);
        let unknown = || refusal(format!("the machine cannot follow a call to `{name}`"));
        let reply = self
            .extension
            .as_mut()
            .ok_or_else(unknown)?
            .call(call)
            .map_err(|why| refusal(format!("`{name}` {why}")))?;
        self.steps += reply.steps;
        if !reply.printed.is_empty() {
            self.output(1, reply.printed.as_bytes())?;
        }
        Ok(Scalar::integer(Type::I64, reply.result))
    }
}
