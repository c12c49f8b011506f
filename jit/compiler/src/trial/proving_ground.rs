//! Builds and runs one program after another, with a pass that is compiled only once.

use crate::compile::{Compilation, LinkedProgram};
use crate::executable::Executable;
use crate::facts::{self, Counts};
use crate::plugins::{self, PassInC};
use crate::trace::conduct::Conduct;
use base::diagnostic::{Diagnostic, Result};
use base::measurement::{Message, Status, Totals, Trial};
use base::source::SourceMap;
use base::{Flags, Host, Job, Source};
use emulator::{Emulator, Streams};
use ir::Module;
use opt::passes::plugin::Plugin;
use std::rc::Rc;
use x64::{Counting, Image};

/// How many instructions a program may take without the pass. With it, it may take a few times its own.
const MOST_STEPS: u64 = 2_000_000;
const SLOWDOWN: u64 = 10;

pub enum Mishap {
    /// The pass's own.
    Fault(Message),
    /// A clause about each run.
    Differs([String; 2]),
}

pub struct ProvingGround<'a> {
    trial: &'a Trial,
    job: &'a Job,
    host: &'a dyn Host,
    /// Of the passes, and of every program so far.
    pub sources: SourceMap,
    pub passes: Vec<Rc<PassInC>>,
}

impl<'a> ProvingGround<'a> {
    pub fn new(
        trial: &'a Trial,
        &Compilation { job, host, .. }: &Compilation<'a>,
    ) -> Result<ProvingGround<'a>> {
        let mut sources = SourceMap::default();
        let passes =
            plugins::load(&trial.flags, &job.includes, &trial.withheld, host, &mut sources);
        let passes = passes.map_err(|error| error.detached(&sources))?;
        Ok(ProvingGround { trial, job, host, sources, passes })
    }

    /// What the passes printed on the last program.
    pub fn take_printed(&self) -> String {
        self.passes.iter().map(|it| it.take_printed()).collect()
    }

    pub fn try_program(&mut self, program: &[Source]) -> Result<Option<Mishap>> {
        self.take_printed();
        let modules = self.translate(program)?;
        let built = self.build(program, &modules, self.plugins());
        let has_edited = |pass: &Rc<PassInC>| pass.log.borrow().iter().any(|it| !it.1.is_empty());
        if built.is_ok() && !self.passes.iter().any(has_edited) {
            return Ok(None);
        }
        self.compare(program, modules, built)
    }

    /// The same, with these standing in for the passes.
    pub fn try_with(
        &mut self,
        program: &[Source],
        plugins: Vec<Rc<dyn Plugin>>,
    ) -> Result<Option<Mishap>> {
        let modules = self.translate(program)?;
        let built = self.build(program, &modules, plugins);
        self.compare(program, modules, built)
    }

    fn build(
        &mut self,
        program: &[Source],
        modules: &[Module],
        plugins: Vec<Rc<dyn Plugin>>,
    ) -> Result<LinkedProgram> {
        self.compiling(program, &self.trial.flags, |it| {
            it.with_plugins(plugins).program_of(modules.into())
        })
    }

    fn compare(
        &mut self,
        program: &[Source],
        modules: Vec<Module>,
        built: Result<LinkedProgram>,
    ) -> Result<Option<Mishap>> {
        let built = match built {
            Ok(built) => built,
            Err(fault) => return Ok(Some(Mishap::Fault(fault.render(&self.sources)))),
        };
        let plain = self.compiling(program, &self.job.flags, |it| it.program_of(modules))?;
        let before = self.observe(program, &plain, MOST_STEPS)?;
        if before.behaviour.status != Status::Exited {
            let why = format!(
                "`{}` does not run to its end within {MOST_STEPS} instructions, even without the pass",
                program[0].name
            );
            return Err(Diagnostic::error(None, why));
        }
        let after = self.observe(program, &built, SLOWDOWN * (before.steps + 100))?;
        Ok(before.difference(&after).map(Mishap::Differs))
    }

    /// Without the pass, with it, and for the reference.
    pub fn totals(&mut self, program: &[Source]) -> Result<Vec<Totals>> {
        let modules = self.translate(program)?;
        let builds = [(&self.job.flags, Vec::new()), (&self.trial.flags, self.plugins())];
        let mut all = Vec::new();
        for (flags, plugins) in
            builds.into_iter().chain(self.trial.reference.as_ref().map(|it| (it, Vec::new())))
        {
            all.push(self.compiling(program, flags, |it| {
                totals(it.with_plugins(plugins), modules.clone())
            })?);
        }
        Ok(all)
    }

    fn plugins(&self) -> Vec<Rc<dyn Plugin>> {
        self.passes.iter().map(|it| it.clone() as Rc<dyn Plugin>).collect()
    }

    fn translate(&mut self, program: &[Source]) -> Result<Vec<Module>> {
        self.compiling(program, &self.job.flags, |it| it.translate())
            .map_err(|error| error.detached(&self.sources))
    }

    fn observe(
        &mut self,
        program: &[Source],
        built: &LinkedProgram,
        most_steps: u64,
    ) -> Result<Conduct> {
        let observed = self.compiling(program, &self.job.flags, |compilation| {
            Conduct::observe(compilation, &Executable::new(built, Counting::Off)?, most_steps)
                .map_err(cannot_run)
        });
        observed.map_err(|error| error.detached(&self.sources))
    }

    fn compiling<T>(
        &mut self,
        program: &[Source],
        flags: &Flags,
        work: impl FnOnce(&mut Compilation) -> T,
    ) -> T {
        let job = Job {
            sources: program.into(),
            flags: flags.clone(),
            includes: self.job.includes.clone(),
            arguments: Vec::new(),
            limits: self.job.limits.clone(),
            probes: Vec::new(),
        };
        let mut compilation = Compilation::new(&job, self.host);
        compilation.sources = std::mem::take(&mut self.sources);
        let result = work(&mut compilation);
        self.sources = compilation.sources;
        result
    }
}

fn totals(compilation: &mut Compilation, modules: Vec<Module>) -> Result<Totals> {
    let program = compilation.program_of(modules)?;
    let executable = Executable::new(&program, Counting::Atomic)?;
    let mut stdin = std::io::empty();
    let execution = executable
        .run(compilation, &Emulator::new(Streams { stdin: &mut stdin, outputs: None }))
        .map_err(cannot_run)?;
    let plain = Image::assemble(&program.functions, &program.linker, Counting::Off)?;
    let measured = facts::measurement(
        &program,
        &plain,
        &Counts::new(&executable.image, &execution),
        &compilation.sources,
    );
    let driver = compilation.job.sources.get(1).map(|it| &it.name);
    let mut totals = Totals::default();
    for (_, it) in
        measured.functions.iter().filter(|(name, it)| *name != "main" && Some(&it.file) != driver)
    {
        totals
            .0
            .iter_mut()
            .zip([it.loads, it.stores, it.executed, it.slots])
            .for_each(|(total, own)| *total += own);
    }
    Ok(totals)
}

fn cannot_run(error: base::Error) -> Box<Diagnostic> {
    Diagnostic::error(None, error.to_string())
}
