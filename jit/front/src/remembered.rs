//! Translates each unit once. Grading one answer compiles the same driver and the same C library
//! several times, and so does grading the next.

use base::diagnostic::{Diagnostic, Result};
use base::source::{Expansion, FileId, SourceFile, SourceMap};
use base::{Flags, Host, Includes, Job, Source};
use ir::Module;
use std::cell::RefCell;
use std::rc::Rc;
use uluru::LRUCache;

const MOST_KEPT: usize = 64;
const LONGEST_KEPT_TEXT: usize = 128 << 10;

/// All that a translation depends on.
#[derive(PartialEq)]
struct Inputs {
    /// How many files and expansions there were. Those that it adds are numbered from here on.
    numbering: (usize, usize),
    file: (FileId, String, Rc<str>, bool),
    flags: Flags,
    headers: Vec<Source>,
    imports: Vec<String>,
}

struct Translation {
    inputs: Inputs,
    module: Module,
    files: Vec<SourceFile>,
    expansions: Vec<Expansion>,
}

thread_local! {
    static KEPT: RefCell<Box<LRUCache<Translation, MOST_KEPT>>> = RefCell::default();
}

/// [`compile`](super::compile), unless the result is known. A unit that has warnings or may read the
/// file system is always translated anew.
pub fn compile_once(
    file: FileId,
    job: &Job,
    host: &dyn Host,
    imports: &[&str],
    sources: &mut SourceMap,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Module> {
    let Some(inputs) = inputs(file, job, imports, sources) else {
        return super::compile(file, job, host, imports, sources, warnings);
    };
    let known = KEPT.with_borrow_mut(|kept| {
        let known = kept.find(|it| it.inputs == inputs)?;
        known.files.iter().for_each(|it| _ = sources.files.push(it.clone()));
        known.expansions.iter().for_each(|it| _ = sources.expansions.push(it.clone()));
        Some(known.module.clone())
    });
    if let Some(module) = known {
        return Ok(module);
    }
    let module = super::compile(file, job, host, imports, sources, warnings)?;
    if warnings.is_empty() {
        let files = sources.files.values().skip(inputs.numbering.0).cloned().collect();
        let expansions = sources.expansions.values().skip(inputs.numbering.1).cloned().collect();
        let translation = Translation { inputs, module: module.clone(), files, expansions };
        KEPT.with_borrow_mut(|kept| kept.insert(translation));
    }
    Ok(module)
}

fn inputs(file: FileId, job: &Job, imports: &[&str], sources: &SourceMap) -> Option<Inputs> {
    let Includes::Only(headers) = &job.includes else { return None };
    let SourceFile { name, text, built_in, .. } = &sources.files[file];
    (text.len() <= LONGEST_KEPT_TEXT).then(|| Inputs {
        numbering: (sources.files.len(), sources.expansions.len()),
        file: (file, name.clone(), text.clone(), *built_in),
        flags: job.flags.clone(),
        headers: headers.clone(),
        imports: imports.iter().map(|&it| it.to_owned()).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::host::Bare;

    /// The IR of two units, with all that its spans refer to.
    fn translated(may_remember: bool, (before, header, flags): (&str, &str, &str)) -> String {
        let compile = if may_remember { compile_once } else { crate::compile };
        let mut job = Job::new(Vec::new(), flags.parse().unwrap());
        job.includes = Includes::Only(vec![Source::new("n.h", header)]);
        let (mut sources, mut told) = (SourceMap::default(), String::new());
        let unit = "#include \"n.h\"\nint f(int x) { return x + N; }";
        for text in [before, unit] {
            let file = sources.add("unit.c", text, false);
            let module = compile(file, &job, &Bare, &[], &mut sources, &mut Vec::new()).unwrap();
            told += &format!("{:?}", module.functions);
        }
        let names: Vec<_> = sources.files.values().map(|it| (&it.name, &it.text)).collect();
        format!("{told} {names:?} {:?}", sources.expansions)
    }

    #[test]
    fn what_is_remembered_is_what_would_be_translated() {
        let cases = [
            ("int a;", "#define N 1", "-O2"),
            ("int a;", "#define N 2", "-O2"),
            ("int a;", "#define N 1", "-O2 -fwrapv"),
            ("#include <stddef.h>\nint a;", "#define N 1", "-O2"),
            ("#define A a\nint A;", "#define N 1", "-O2"),
        ];
        for case in cases.repeat(2) {
            assert_eq!(translated(true, case), translated(false, case));
        }
        assert_eq!(KEPT.with_borrow(|kept| kept.len()), 10);
    }
}
