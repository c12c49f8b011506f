//! One stage of a compilation, as text for a person to read.

pub mod anatomy;
mod assembler;
mod assembly;
mod cfg;
mod data;
mod dissect;
mod frame;
mod passes;

pub use dissect::dissect;

use crate::compile::Compilation;
use crate::facts::static_facts;
use base::diagnostic::closest;
use base::flags::{Flags, Level};
use base::measurement::FunctionFacts;
use base::text::counted;
use base::{Error, Host, Job};
use ir::{Function, Module, Symbols};
use serde::{Deserialize, Serialize};
use x64::{Counting, Disassembler, Image, MachineFunction};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum View {
    /// The IR after the last pass.
    Ir,
    Asm,
    /// The same with the data and the directives, as a file for GNU as.
    Assembler,
    /// The change that each pass made.
    Passes,
    /// The frame, and where each variable went.
    Frame,
    /// The static objects, by section.
    Data,
    /// The blocks of the optimized IR and the edges between them.
    Cfg,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    pub text: String,
    /// Warnings and remarks, as a compiler would print them on stderr.
    pub messages: String,
}

/// Compiles `job` and shows one stage, for every function or for one. The job need not be a whole
/// program.
pub fn show(
    job: &Job,
    host: &dyn Host,
    view: View,
    function: Option<&str>,
) -> Result<Shown, Error> {
    let keeps_everything = view == View::Ir && job.flags.debug_info && function.is_none();
    if keeps_everything && job.flags.level == Level::O0 && job.flags.passes.is_none() {
        return annotated(job, host);
    }
    let mut viewer = Viewer { compilation: Compilation::new(job, host), function };
    let text = match view {
        View::Ir if keeps_everything => viewer.each_module(ir::debug_info::module),
        View::Ir if function.is_none() => viewer.each_module(|module, _| ir::print::module(module)),
        View::Passes => viewer.each_story(),
        View::Ir => {
            viewer.each_function(|function, symbols, _| ir::print::function(function, symbols))
        }
        View::Cfg => viewer.each_function(cfg::show),
        View::Data => viewer.each_module(|module, sources| data::show(module, function, sources)),
        View::Asm => viewer.each_compiled(|name, _, facts| assembly::show(name, facts, &job.flags)),
        View::Assembler => viewer.for_the_assembler(),
        View::Frame => viewer.each_compiled(frame::show),
    }?;
    Ok(Shown { text, messages: viewer.compilation.report() })
}

/// The IR as the abstract machine takes it, which no pass may touch.
fn annotated(job: &Job, host: &dyn Host) -> Result<Shown, Error> {
    let job = Job { flags: Flags { checking: true, ..job.flags.clone() }, ..job.clone() };
    let mut compilation = Compilation::new(&job, host);
    let modules = compilation.translate().map_err(|error| compilation.failure(&error))?;
    let texts = modules.iter().map(|it| ir::debug_info::module(it, &compilation.sources));
    Ok(Shown { text: paragraphs(texts), messages: compilation.report() })
}

struct Viewer<'a> {
    compilation: Compilation<'a>,
    function: Option<&'a str>,
}

type Sources = base::source::SourceMap;

impl Viewer<'_> {
    fn each_module(&mut self, show: impl Fn(&Module, &Sources) -> String) -> Result<String, Error> {
        let compilation = &mut self.compilation;
        let mut modules = compilation.translate().map_err(|error| compilation.failure(&error))?;
        let names = |module: &Module| -> Vec<_> {
            module
                .functions
                .iter()
                .map(|function| module.symbols[function.symbol].name.clone())
                .collect()
        };
        let written: Vec<_> = modules.iter().flat_map(names).collect();
        compilation.optimize(&mut modules).map_err(|error| compilation.failure(&error))?;
        let kept: Vec<_> = modules.iter().flat_map(names).collect();
        self.check_function(
            written.iter().map(|name| name.as_str()),
            kept.iter().map(|name| name.as_str()),
        )?;
        Ok(paragraphs(modules.iter().map(|module| show(module, &self.compilation.sources))))
    }

    fn each_function(
        &mut self,
        show: impl Fn(&Function, &Symbols, &Sources) -> String,
    ) -> Result<String, Error> {
        let wanted = self.function;
        self.each_module(|Module { functions, symbols, .. }, sources| {
            let chosen = functions
                .iter()
                .filter(|one| wanted.is_none_or(|name| symbols[one.symbol].name == name));
            paragraphs(chosen.map(|function| show(function, symbols, sources)))
        })
    }

    fn each_story(&mut self) -> Result<String, Error> {
        let (compilation, wanted) = (&mut self.compilation, self.function);
        let modules = compilation.translate().map_err(|error| compilation.failure(&error))?;
        let names = modules.iter().flat_map(|Module { functions, symbols, .. }| {
            functions.iter().map(|function| symbols[function.symbol].name.as_str())
        });
        self.check_function(names.clone(), names)?;
        let stories =
            modules.into_iter().map(|module| passes::show(module, wanted, &self.compilation));
        let stories: Result<Vec<String>, _> = stories.collect();
        Ok(paragraphs(stories.map_err(|error| self.compilation.failure(&error))?.into_iter()))
    }

    fn each_compiled(
        &mut self,
        show: impl Fn(&str, &MachineFunction, &FunctionFacts) -> String,
    ) -> Result<String, Error> {
        let compilation = &mut self.compilation;
        let program = compilation.program().map_err(|error| compilation.failure(&error))?;
        let image = Image::assemble(&program.functions, &program.linker, Counting::Off)
            .map_err(|error| compilation.failure(&error))?;
        let names =
            program.functions.iter().map(|function| program.linker[function.entity].name.as_str());
        self.check_function(
            program.written.iter().map(|written| written.name.as_str()),
            names.clone(),
        )?;

        let mut disassembler = Disassembler::new(&image, &program.linker);
        let compiled = names.zip(program.functions.iter().zip(&image.functions));
        let chosen =
            compiled.filter(|&(name, _)| self.function.is_none_or(|wanted| name == wanted));
        Ok(paragraphs(chosen.map(|(name, (machine, placed))| {
            let listing = disassembler.function(machine, placed);
            let mut facts = static_facts(machine, &listing, &self.compilation.sources);
            facts.jump_tables = disassembler.jump_tables(machine, placed);
            show(name, machine, &facts)
        })))
    }

    fn for_the_assembler(&mut self) -> Result<String, Error> {
        let compilation = &mut self.compilation;
        compilation.is_separate = true;
        let program = compilation.program().map_err(|error| compilation.failure(&error))?;
        let image = Image::assemble(&program.functions, &program.linker, Counting::Off)
            .map_err(|error| compilation.failure(&error))?;
        Ok(assembler::show(program, &image, &compilation.job.flags))
    }

    fn check_function<'n>(
        &self,
        written: impl Iterator<Item = &'n str> + Clone,
        mut kept: impl Iterator<Item = &'n str>,
    ) -> Result<(), Error> {
        let Some(wanted) = self.function.filter(|&wanted| kept.all(|name| name != wanted)) else {
            return Ok(());
        };
        Err(Error::NoSuchFunction(match closest(wanted, written.clone()) {
            _ if written.clone().any(|name| name == wanted) => {
                format!("the optimizer deleted `{wanted}`, since nothing calls it any more")
            }
            Some(near) => format!("there is no function `{wanted}`; did you mean `{near}`?"),
            None => format!("there is no function `{wanted}`"),
        }))
    }
}

fn paragraphs(parts: impl Iterator<Item = String>) -> String {
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// `count` and `noun`, which takes an `s` unless there is exactly one.
/// Indented rows with their columns lined up.
fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let line = |row: &[String; COLUMNS]| {
        let cells: String =
            row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
