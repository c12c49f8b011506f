//! `asif cc`: the command line of gcc and clang. asif compiles, and the system assembles and links.

use super::FAILURE;
use super::compiler::job;
use super::terminal::complain;
use anyhow::{Context, Result, bail, ensure};
use asif_jit::{Flags, Job, View};
use base::job::Language;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const HELP: &str = "\
  -S                      write assembly for GNU as to FILE.s, and print it too unless -o is given
  -S -emit-llvm           the same with asif's IR, in FILE.ll
  -c                      write FILE.o, with the system's assembler
  -o FILE, -o-            write there, or print
  -masm=intel             use Intel syntax
  -fdump-tree-optimized   print the IR that the last pass left
  -fsyntax-only           only report errors and warnings
With none of -S and -c, the system's `cc` links a.out.
`asif run --help` lists the other compiler flags.

Example:
  asif cc -O2 -S -o- subject.c";

/// Where the work stops, from the earliest on.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Diagnostics,
    Text,
    Object,
    #[default]
    Program,
}

/// The words of a command line that say what to make, and not how to compile.
#[derive(Default)]
pub struct Request {
    goal: Goal,
    wants_ir: bool,
    dumps_ir: bool,
    output: Option<PathBuf>,
    libraries: Vec<String>,
}

impl Request {
    /// Takes its words out of a command line, and returns the others.
    pub fn extract(words: Vec<String>) -> Result<(Request, Vec<String>)> {
        let (mut request, mut others) = (Request::default(), Vec::new());
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            match word.as_str() {
                "-fsyntax-only" => request.goal = Goal::Diagnostics,
                "-S" => request.goal = request.goal.min(Goal::Text),
                "-c" => request.goal = request.goal.min(Goal::Object),
                "-emit-llvm" => request.wants_ir = true,
                "-fdump-tree-optimized" => request.dumps_ir = true,
                "-o" => {
                    request.output =
                        Some(words.next().context("`-o` needs a file's name, or `-`")?.into())
                }
                _ if let Some(name) = word.strip_prefix("-o") => request.output = Some(name.into()),
                _ if ["-l", "-L", "-Wl,"].iter().any(|it| word.starts_with(it)) => {
                    request.libraries.push(word)
                }
                _ => others.push(word),
            }
        }
        Ok((request, others))
    }

    pub fn run(&self, files: &[PathBuf], flags: &Flags) -> Result<u8> {
        ensure!(
            !self.wants_ir || self.goal <= Goal::Text,
            "asif's IR is only text, so `-emit-llvm` needs `-S`"
        );
        let is_shared = self.output.as_ref().is_some_and(|it| it != "-") && files.len() > 1;
        ensure!(
            self.goal == Goal::Program || !is_shared,
            "`-o` names one file, but there are {} to write",
            files.len()
        );
        if let Some(output) = self.output.as_ref().and_then(|it| it.canonicalize().ok()) {
            let is_input = files.iter().any(|it| it.canonicalize().is_ok_and(|it| it == output));
            ensure!(
                !is_input,
                "`-o` would overwrite {}, which is to be compiled",
                output.display()
            );
        }
        let scratch = tempfile::tempdir()?;
        let (mut linked, mut linker) = (Vec::new(), "cc");
        for (number, file) in files.iter().enumerate() {
            if file
                .extension()
                .is_some_and(|it| ["o", "s", "a", "so"].iter().any(|known| it == *known))
            {
                ensure!(
                    self.goal == Goal::Program,
                    "{} is compiled already, and can only be linked",
                    file.display()
                );
                linked.push(file.clone());
                continue;
            }
            let job = job(std::slice::from_ref(file), flags.clone())?;
            if job.sources[0].language() == Language::Cxx {
                linker = "c++";
            }
            let text = self.compile(&job)?;
            let assembly = scratch.path().join(format!("{number}.s"));
            match self.goal {
                Goal::Diagnostics => {}
                Goal::Text => self.write_text(file, &text)?,
                Goal::Object | Goal::Program => std::fs::write(&assembly, text)?,
            }
            if self.goal == Goal::Object
                && system("as", [assembly.clone()], &self.output_for(file, "o"))? != 0
            {
                return Ok(FAILURE);
            }
            linked.push(assembly);
        }
        if self.goal != Goal::Program {
            return Ok(0);
        }
        let libraries = self.libraries.iter().map(String::as_str).chain(["-lm", "-pthread"]);
        linked.extend(libraries.map(PathBuf::from));
        system(linker, linked, self.output.as_deref().unwrap_or(Path::new("a.out")))
    }

    fn compile(&self, job: &Job) -> Result<String> {
        let view = if self.wants_ir { View::Ir } else { View::Assembler };
        let shown = asif_jit::show(job, view, None)?;
        complain(shown.messages);
        if self.dumps_ir {
            std::io::stdout().write_all(asif_jit::show(job, View::Ir, None)?.text.as_bytes())?;
        }
        Ok(shown.text)
    }

    fn write_text(&self, source: &Path, text: &str) -> Result<()> {
        let output = self.output_for(source, if self.wants_ir { "ll" } else { "s" });
        if output != Path::new("-") {
            std::fs::write(&output, text)
                .with_context(|| format!("cannot write {}", output.display()))?;
        }
        if self.output.as_ref().is_none_or(|it| it == "-") {
            std::io::stdout().write_all(text.as_bytes())?;
        }
        Ok(())
    }

    /// As with gcc, it is in the current folder wherever the source is.
    fn output_for(&self, source: &Path, extension: &str) -> PathBuf {
        let usual = || Path::new(source.file_name().unwrap_or_default()).with_extension(extension);
        self.output.clone().unwrap_or_else(usual)
    }
}

fn system(tool: &str, inputs: impl IntoIterator<Item = PathBuf>, output: &Path) -> Result<u8> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        bail!(
            "asif's code is for Linux on x86-64, so here it cannot be assembled or linked; `-S` and `asif run` work"
        );
    }
    ensure!(output != Path::new("-"), "only text can be printed, so `-o-` needs `-S`");
    let status = Command::new(tool).args(inputs).arg("-o").arg(output).status();
    let status = status.with_context(|| {
        format!("`{tool}` is needed for that, and cannot be run; `-S` and `asif run` do without")
    })?;
    Ok(if status.success() { 0 } else { FAILURE })
}
