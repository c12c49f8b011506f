//! A job on the abstract machine.

use crate::compile::Compilation;
use base::checking::Checked;
use base::flags::{AutoInit, Flags};
use base::job::Language;
use base::{Error, Host, Job};
use std::io::Read;

/// The program reads `input`, and its output is captured. The optimization level makes no
/// difference, but `-fwrapv` and `-fno-strict-aliasing` give a meaning to what they name.
pub fn check(job: &Job, host: &dyn Host, input: &mut dyn Read) -> Result<Checked, Error> {
    if let Some(source) = job.sources.iter().find(|it| it.language() == Language::Assembly) {
        return Err(Error::Unsupported(format!(
            "the abstract machine runs C and C++, and `{}` is assembly",
            source.name
        )));
    }
    // Automatic initialization makes an uninitialized read harmless, but does not make it right.
    let flags = Flags { checking: true, auto_init: AutoInit::Uninitialized, ..job.flags.clone() };
    let job = Job { flags, ..job.clone() };
    let mut compilation = Compilation::new(&job, host);
    let modules = compilation.translate().map_err(|error| compilation.failure(&error))?;
    check::run(modules, &job, &mut compilation.sources, input)
        .map_err(|error| compilation.failure(&error))
}
