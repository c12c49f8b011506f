//! The front end: source, tokens, syntax tree, typed tree, IR.
//!
//! `preprocessor` gives tokens, `parser` builds the tree of `syntax`, `check` turns that into the
//! tree of `typed` with the help of `types` and `constant`, and `lower` writes the IR.
//!
//! What only C++ needs is in the modules named `cxx`, which a reader who wants C can pass by.

mod check;
mod constant;
mod lexer;
mod limits;
mod literal;
mod lower;
mod outline;
mod parser;
mod preprocessor;
mod regions;
mod scopes;
mod subset;
mod syntax;
mod token;
mod typed;
mod types;
mod unmentioned;

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Module;
use crate::job::Job;
use crate::measurement::Outline;
use crate::source::{FileId, SourceMap, Span};

/// The front end recurses over the program's syntax. Only the pages that it touches cost anything.
pub fn on_a_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    let stack = corosensei::stack::DefaultStack::new(256 << 20);
    corosensei::on_stack(stack.expect("there is address space for a stack"), work)
}

/// Compiles one translation unit to unoptimized IR. A function in built-in text is left out unless the
/// unit mentions it, or other units have it among their `imports`.
pub fn compile(
    file: FileId,
    job: &Job,
    imports: &[&str],
    sources: &mut SourceMap,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Module> {
    let tokens = preprocessor::preprocess(file, job, sources, warnings)?;
    lower::module(&checked(tokens, file, job, imports, sources, warnings)?, &job.flags, warnings)
}

/// What one unit's text uses and declares.
pub fn outline(file: FileId, job: &Job, sources: &mut SourceMap) -> Result<Outline> {
    let (mut outline, mut warnings) = (Outline::default(), Vec::new());
    let tokens = preprocessor::preprocess(file, job, sources, &mut warnings)?;
    outline::note_words(&mut outline, &tokens, file, sources);
    outline::note_types(&mut outline, &checked(tokens, file, job, &[], sources, &mut warnings)?);
    Ok(outline)
}

fn checked(
    mut tokens: Vec<token::Token>,
    file: FileId,
    job: &Job,
    imports: &[&str],
    sources: &SourceMap,
    warnings: &mut Vec<Diagnostic>,
) -> Result<typed::Unit> {
    let unmentioned = match job.flags.standard.is_cxx() {
        true => Vec::new(),
        false => unmentioned::remove(&mut tokens, sources, imports),
    };
    let mut parser = parser::Parser::new(tokens, job.flags.standard);
    let mut checker = check::Checker::new(Span::new(file, 0, 0), &job.flags, sources, warnings)?;
    checker.unmentioned = unmentioned;
    while let Some(external) = parser.next_external()? {
        checker.external(&external)?;
    }
    checker.finish()
}
