//! A program that has everything it needs to run.

use crate::compile::{Compilation, LinkedProgram};
use base::diagnostic::{self, Diagnostic};
use base::{Error, Includes};
use ir::Attributes;
use ir::link::{DefinitionKind, Entity};
use x64::{Counting, Execution, Executor, Image, Invocation};

pub struct Executable<'a> {
    pub program: &'a LinkedProgram,
    pub image: Image,
    main: Entity,
}

impl<'a> Executable<'a> {
    pub fn new(
        program: &'a LinkedProgram,
        counting: Counting,
    ) -> diagnostic::Result<Executable<'a>> {
        let LinkedProgram { functions, linker, .. } = program;
        let mut referenced = x64::referenced(functions, linker).map(|entity| &linker[entity]);
        if let Some(missing) =
            referenced.find(|definition| matches!(definition.kind, DefinitionKind::Undefined))
        {
            let message = format!("`{}` is used, but none of the files defines it", missing.name);
            return Err(Diagnostic::error(missing.span, message)
                .help("define it, or add the file that does"));
        }
        let main = linker.main()?;
        Ok(Executable { program, image: Image::assemble(functions, linker, counting)?, main })
    }

    pub fn invocation(&self, compilation: &Compilation) -> Invocation {
        let Compilation { job, training, .. } = compilation;
        let name = job.sources.first().map(|source| &source.name);
        let mut invocation = Invocation {
            main: self.image.offsets[self.main],
            constructors: self.by_priority(|known| known.constructor),
            destructors: self.by_priority(|known| known.destructor),
            arguments: name.into_iter().chain(&job.arguments).cloned().collect(),
            limits: job.limits.clone(),
            watched: Vec::new(),
        };
        for (global, count) in training.iter().flat_map(|it| it.counters()) {
            let counters = self.program.linker.exported(global).expect("counters are exported");
            let start = self.image.offsets[counters];
            invocation.watched.push(start..start + 8 * count as u64);
        }
        invocation
    }

    pub fn run(
        &self,
        compilation: &Compilation,
        executor: &dyn Executor,
    ) -> Result<Execution, Error> {
        let Compilation { job, host, training, .. } = compilation;
        let execution = executor.run(&self.image, &self.invocation(compilation))?;
        // A job that may read no files writes none either.
        if let (Some(training), Some(path), Includes::FileSystem) =
            (training, &job.flags.profile_generate, &job.includes)
        {
            host.write(path, &training.profile(&execution.watched)).map_err(|cause| {
                Error::System(format!("cannot write the profile `{}`: {cause}", path.display()))
            })?;
        }
        Ok(execution)
    }

    /// The offsets of the functions that have a `priority`, in its order.
    fn by_priority(&self, priority: fn(&Attributes) -> Option<u16>) -> Vec<u64> {
        let mut ranked = Vec::new();
        for function in &self.program.functions {
            let global = &self.program.modules[function.unit].symbols[function.ir.symbol];
            if let Some(rank) = global.attributes().and_then(priority) {
                ranked.push((rank, self.image.offsets[function.entity]));
            }
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, offset)| offset).collect()
    }
}
