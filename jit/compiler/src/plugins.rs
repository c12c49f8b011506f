//! The passes in C that a job's flags name. Each runs on the abstract machine, which can reach nothing
//! outside itself, is the same on every host, and stops at the line of any undefined behaviour.

use base::diagnostic::{Diagnostic, Result};
use base::measurement::Analysis;
use base::source::SourceMap;
use base::{Flags, Host, Includes, Job, library};
use check::{Extension, Guest, HostCall, HostReply};
use ir::Module;
use opt::passes::plugin::{Edit, Plugin, Request, Workshop};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

/// For one function.
const STEPS: u64 = 20_000_000;
const MEMORY_BYTES: u64 = 64 << 20;
const LARGEST_FILE: u64 = 1 << 20;
const MOST_PRINTED: usize = 16 << 10;
const START: &str = "void run(void);\nint main(void) { run(); }";

pub struct PassInC {
    pub file: String,
    guest: Guest,
    analyses: BTreeSet<Analysis>,
    printed: RefCell<String>,
    /// Its edits on each run, with the function's name.
    pub log: RefCell<Vec<(String, Vec<Edit>)>>,
    pub is_explaining: Cell<bool>,
}

/// One for each of the flags' plugins. It may use no analysis that is `withheld`.
pub fn load(
    flags: &Flags,
    includes: &Includes,
    withheld: &[Analysis],
    host: &dyn Host,
    sources: &mut SourceMap,
) -> Result<Vec<Rc<PassInC>>> {
    let mut loaded: Vec<Rc<PassInC>> = Vec::new();
    for plugin in &flags.plugins {
        let earlier = loaded.iter().find(|it| it.file == plugin.file).cloned();
        let load = || PassInC::load(&plugin.file, includes, withheld, host, sources).map(Rc::new);
        loaded.push(earlier.map_or_else(load, Ok)?);
    }
    Ok(loaded)
}

impl PassInC {
    fn load(
        name: &str,
        includes: &Includes,
        withheld: &[Analysis],
        host: &dyn Host,
        sources: &mut SourceMap,
    ) -> Result<PassInC> {
        let text = match includes {
            Includes::Only(files) => files
                .iter()
                .find(|it| it.name == name)
                .map(|it| it.text.clone())
                .ok_or("there is no such file".into()),
            Includes::FileSystem => host
                .read(Path::new(name), LARGEST_FILE)
                .map(|it| String::from_utf8_lossy(&it).into_owned())
                .map_err(|it| it.to_string()),
        };
        let text = text.map_err(|why| {
            Diagnostic::error(None, format!("cannot read the pass `{name}`: {why}"))
        })?;
        let mut job = Job {
            includes: includes.clone(),
            ..Job::new(Vec::new(), Flags { checking: true, ..Flags::default() })
        };
        (job.limits.steps, job.limits.memory_bytes) = (STEPS, MEMORY_BYTES);
        let mut modules = Vec::new();
        for file in
            [sources.add(name, &text, false), sources.add("the start of a pass", START, true)]
        {
            modules.push(host.recursing(|| {
                front::compile_once(file, &job, host, &["main"], sources, &mut Vec::new())
            })?);
        }
        let analyses = analyses_used(&modules[0], name, withheld)?;
        Ok(PassInC {
            file: name.into(),
            guest: Guest::new(modules, job, sources),
            analyses,
            printed: RefCell::default(),
            log: RefCell::default(),
            is_explaining: Cell::new(false),
        })
    }

    /// What it has printed since this was last asked. Its log starts afresh too.
    pub fn take_printed(&self) -> String {
        self.log.take();
        self.printed.take()
    }
}

/// Fails unless it defines `run`, and everything else that it names can be had.
fn analyses_used(module: &Module, file: &str, withheld: &[Analysis]) -> Result<BTreeSet<Analysis>> {
    let defines = |name: &str| {
        module.functions.iter().map(|it| &module.symbols[it.symbol]).find(|it| it.name == name)
    };
    if let Some(main) = defines("main") {
        return Err(
            Diagnostic::error(main.span, "a pass has no `main`").help("call it `void run(void)`")
        );
    } else if defines("run").is_none() {
        return Err(Diagnostic::error(
            None,
            format!("`{file}` is no pass: it does not define `void run(void)`"),
        ));
    }
    let mut analyses = BTreeSet::new();
    for global in module
        .symbols
        .values()
        .filter(|it| it.attributes().is_some() && defines(&it.name).is_none())
    {
        match Request::named(&global.name).map(Request::analysis) {
            Some(Some(analysis)) if withheld.contains(&analysis) => {
                return Err(Diagnostic::error(
                    global.span,
                    format!(
                        "this belongs to the analysis `{analysis}`, which you must do without here"
                    ),
                ));
            }
            Some(analysis) => analyses.extend(analysis),
            None if library::provides(&global.name) => {}
            None => {
                return Err(Diagnostic::error(
                    global.span,
                    format!("`{}` is not in `<asif/pass.h>` or the C library", global.name),
                ));
            }
        }
    }
    Ok(analyses)
}

impl Plugin for PassInC {
    fn needs_loops(&self) -> bool {
        self.analyses.contains(&Analysis::Loops)
    }

    fn run(&self, workshop: &mut Workshop) -> Result<()> {
        workshop.is_explaining = self.is_explaining.get();
        let mut printed = self.printed.borrow_mut();
        let ending = self.guest.run(workshop.sources(), &mut Counter(workshop), &mut printed);
        let most = printed.floor_char_boundary(MOST_PRINTED);
        printed.truncate(most);
        let name = workshop.function_name().to_owned();
        self.log.borrow_mut().push((name.clone(), std::mem::take(&mut workshop.edits)));
        ending.map_err(|mut fault| {
            fault.message = format!("the pass fails on `{name}`: {}", fault.message);
            fault
        })
    }
}

/// Where the machine's calls reach a workshop.
struct Counter<'a, 'w>(&'a mut Workshop<'w>);

impl Extension for Counter<'_, '_> {
    fn call(
        &mut self,
        HostCall { name, numbers, text, site }: HostCall,
    ) -> std::result::Result<HostReply, String> {
        let Counter(workshop) = self;
        let result = workshop.serve(
            Request::named(name).ok_or("cannot be called from a pass")?,
            numbers,
            text,
            site,
        )?;
        Ok(HostReply {
            result,
            printed: std::mem::take(&mut workshop.printed),
            steps: std::mem::take(&mut workshop.work),
        })
    }
}
