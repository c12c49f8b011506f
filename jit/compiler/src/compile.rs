//! The compiler's driver: a job's sources through the front end, the passes and the back end.

use crate::assembled::AssembledUnit;
use crate::optimized;
use crate::plugins::{self, PassInC};
use crate::written::SourceFunction;
use base::diagnostic::{Diagnostic, Result};
use base::job::{Job, Language};
use base::measurement::{Message, Remark};
use base::source::SourceMap;
use base::{Error, Host, library};
use ir::Module;
use ir::link::Linker;
use opt::analyzer;
use opt::passes::plugin::Plugin;
use opt::passes::{self, RemarkRecord};
use opt::profile::{Hotness, Training};
use std::rc::Rc;
use x64::MachineFunction;

/// One job on its way through the compiler.
pub struct Compilation<'a> {
    pub job: &'a Job,
    pub host: &'a dyn Host,
    pub sources: SourceMap,
    warnings: Vec<Diagnostic>,
    remarks: Vec<RemarkRecord>,
    /// The counters that `-fprofile-generate` added.
    pub training: Option<Training>,
    /// Whether the system's linker will join this unit to others, which asif does not see.
    pub is_separate: bool,
    assembled: Vec<AssembledUnit>,
    /// One for each that the flags name, once the sources have been translated.
    pub plugins: Vec<Rc<dyn Plugin>>,
    passes_in_c: Vec<Rc<PassInC>>,
}

/// Every translation unit, linked and in machine instructions.
pub struct LinkedProgram {
    /// Their functions have moved to `functions`.
    pub modules: Vec<Module>,
    pub linker: Linker,
    pub functions: Vec<MachineFunction>,
    /// Every function that the source defines, as it was before any pass.
    pub written: Vec<SourceFunction>,
}

impl<'a> Compilation<'a> {
    pub fn new(job: &'a Job, host: &'a dyn Host) -> Compilation<'a> {
        let (remarks, training, is_separate) = Default::default();
        let stands_for = |level| {
            let message = format!(
                "`{level}` stands for `-O2` here: asif neither vectorizes nor trades speed for size"
            );
            *Diagnostic::warning(None, message)
        };
        let warnings = job.flags.borrowed_level.iter().map(stands_for).collect();
        Compilation {
            job,
            host,
            sources: SourceMap::default(),
            warnings,
            remarks,
            training,
            is_separate,
            assembled: Vec::new(),
            plugins: Vec::new(),
            passes_in_c: Vec::new(),
        }
    }

    /// For modules that another compilation has translated.
    pub(crate) fn with_plugins(&mut self, plugins: Vec<Rc<dyn Plugin>>) -> &mut Self {
        self.plugins = plugins;
        self
    }

    /// The unoptimized IR of each source.
    pub fn translate(&mut self) -> Result<Vec<Module>> {
        let (job, host) = (self.job, self.host);
        let mut in_assembly = Vec::new();
        let mut translate = |(unit, source): (usize, &base::Source)| {
            let file = self.sources.add(&source.name, &source.text, false);
            match source.language() {
                // What is in it depends on what the other units define.
                Language::Assembly => {
                    in_assembly.push((unit, file));
                    Ok(Module::default())
                }
                Language::Ir => {
                    let mut module = ir::parse::module(file, &mut self.sources)?;
                    if !job.flags.checking {
                        module.remove_annotations();
                    }
                    Ok(module)
                }
                Language::C | Language::Cxx => {
                    let job = job.for_source(source);
                    front::compile_once(
                        file,
                        &job,
                        host,
                        &[],
                        &mut self.sources,
                        &mut self.warnings,
                    )
                }
            }
        };
        let mut modules: Vec<Module> = host.recursing(|| {
            job.sources.iter().enumerate().map(&mut translate).collect::<Result<_>>()
        })?;
        // Another unit may have an overload, so a name that is short enough here may not be there.
        let is_reserved = if self.is_separate { |_: &str| true } else { library::provides };
        ir::shorten_names(&mut modules, is_reserved);
        for (unit, file) in in_assembly {
            let assembled =
                AssembledUnit::read(file, &job.sources[unit].text, &mut modules, &self.sources)?;
            modules[unit] = assembled.stand_ins(&mut self.sources)?;
            self.assembled.push(assembled);
        }
        self.passes_in_c = plugins::load(&job.flags, &job.includes, &[], host, &mut self.sources)?;
        self.plugins = self.passes_in_c.iter().map(|it| it.clone() as Rc<dyn Plugin>).collect();
        mark_replaced_allocators(&mut modules, self.is_separate);
        for module in modules.iter().filter(|_| job.flags.verify) {
            for function in &module.functions {
                if let Err(fault) = ir::verify::function(function, &module.symbols) {
                    panic!(
                        "the front end broke `{}`: {fault}",
                        module.symbols[function.symbol].name
                    );
                }
            }
        }
        self.refuse_warnings()?;
        Ok(modules)
    }

    /// For `-Werror`. A warning without a place is about the flags, and not about the program.
    fn refuse_warnings(&self) -> Result<()> {
        let flags = &self.job.flags;
        let has_warned = self.warnings.iter().any(|warning| warning.span.is_some());
        if flags.warnings && flags.warnings_are_errors && has_warned {
            return Err(Diagnostic::error(None, "`-Werror` makes each warning an error"));
        }
        Ok(())
    }

    pub fn optimize(&mut self, modules: &mut [Module]) -> Result<()> {
        let flags = &self.job.flags;
        for module in modules.iter().filter(|_| flags.analyzer) {
            self.warnings.extend(analyzer::warnings(module, flags, &self.sources)?);
        }
        let hotness =
            Hotness::load(self.job, self.host, modules, &self.sources, &mut self.warnings)?;
        if flags.profile_generate.is_some() {
            self.training = Some(Training::instrument(modules, &self.sources));
        }
        let mut steps = 0;
        // Whatever was printed for a probe will be printed again.
        self.passes_in_c.iter().for_each(|it| drop(it.take_printed()));
        let outcome = modules.iter_mut().try_for_each(|module| {
            if optimized::is_worth_keeping(self.job, module) {
                return optimized::optimize_once(module, flags, &self.sources);
            }
            let records = passes::optimize_next(
                module,
                flags,
                &self.plugins,
                &self.sources,
                &mut steps,
                &mut |_| {},
            );
            records.map(|it| self.remarks.extend(it))
        });
        for pass in &self.passes_in_c {
            let printed = Some(pass.take_printed()).filter(|it| !it.is_empty());
            self.warnings.extend(printed.map(|it| {
                *Diagnostic::warning(None, format!("`{}` printed:\n{}", pass.file, it.trim_end()))
            }));
        }
        outcome?;
        self.refuse_warnings()?;
        if let Some(hotness) = hotness {
            hotness.rank(&mut self.remarks);
        }
        Ok(())
    }

    pub fn program(&mut self) -> Result<LinkedProgram> {
        let modules = self.translate()?;
        self.program_of(modules)
    }

    /// Optimizes and links what [`Compilation::translate`] gave, and selects its instructions.
    pub fn program_of(&mut self, mut modules: Vec<Module>) -> Result<LinkedProgram> {
        let written = SourceFunction::all(&modules);
        self.optimize(&mut modules)?;
        let mut linker = Linker::new(&modules)?;
        if self.is_separate {
            linker.import_thread_locals(&modules);
        }
        let mut functions = Vec::new();
        for (unit, module) in modules.iter_mut().enumerate() {
            for function in module.functions.drain(..) {
                if !linker.is_spare(unit, function.symbol) {
                    functions.push(x64::compile(
                        function,
                        &module.symbols,
                        unit,
                        &mut linker,
                        &self.job.flags,
                    )?);
                }
            }
        }
        for unit in &self.assembled {
            unit.install(&mut functions, &mut linker, &self.sources)?;
        }
        Ok(LinkedProgram { modules, linker, functions, written })
    }

    pub fn messages(&self) -> Vec<Message> {
        let shown = self.warnings.iter().filter(|_| self.job.flags.warnings);
        shown.map(|warning| warning.render(&self.sources)).collect()
    }

    pub fn remarks(&self) -> Vec<Remark> {
        self.remarks.iter().map(|record| record.remark.clone()).collect()
    }

    /// What a compiler would print on stderr.
    pub fn report(&self) -> String {
        let warnings = self.messages().into_iter().map(|message| message.rendered + "\n");
        warnings.chain(self.remarks().iter().map(|remark| format!("{remark}\n"))).collect()
    }

    /// The warnings so far, and then `error`.
    pub fn failure(&self, error: &Diagnostic) -> Error {
        Error::Compile(self.messages().into_iter().chain([error.render(&self.sources)]).collect())
    }
}

/// C++ lets one file replace `operator new` for all the others. The C library's names are reserved.
fn mark_replaced_allocators(modules: &mut [Module], has_unseen_units: bool) {
    let allocators = ["operator new", "operator delete"];
    let defined = modules.iter().flat_map(|module| {
        module.functions.iter().map(|function| module.symbols[function.symbol].name.clone())
    });
    let replaced: Vec<_> = defined.filter(|it| allocators.contains(&it.as_str())).collect();
    for global in modules.iter_mut().flat_map(|module| module.symbols.values_mut()) {
        if let ir::GlobalKind::Function(attributes) = &mut global.kind {
            attributes.replaced = replaced.contains(&global.name)
                || has_unseen_units && allocators.contains(&global.name.as_str());
        }
    }
}
