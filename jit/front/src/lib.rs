//! The front end: source, tokens, syntax tree, typed tree, IR.
//!
//! `preprocessor` gives tokens, `parser` builds the tree of `syntax`, `check` turns that into the
//! tree of `typed` with the help of `types` and `constant`, and `lower` writes the IR.
//!
//! What only C++ needs is in the modules named `cxx`, which a reader who wants C can pass by.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod check;
mod constant;
mod lexer;
mod limits;
mod literal;
mod lower;
mod outline;
mod parser;
mod preprocessor;
mod remembered;
mod scopes;
mod subset;
mod syntax;
mod token;
mod type_layout;
mod typed;
mod types;
mod unmentioned;

pub use remembered::compile_once;

use base::Host;
use base::diagnostic::{Diagnostic, Result};
use base::job::Job;
use base::measurement::{Outline, TypeLayout};
use base::source::{FileId, SourceMap, Span};
use ir::Module;

/// Compiles one translation unit to unoptimized IR, for which it needs a deep stack.
/// A function in built-in text is left out unless the
/// unit mentions it, or other units have it among their `imports`.
pub fn compile(
    file: FileId,
    job: &Job,
    host: &dyn Host,
    imports: &[&str],
    sources: &mut SourceMap,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Module> {
    let tokens = preprocessor::preprocess(file, job, host, sources, warnings)?;
    lower::module(&checked(tokens, file, job, imports, sources, warnings)?, &job.flags, warnings)
}

/// What one unit's text uses and declares.
pub fn outline(
    file: FileId,
    job: &Job,
    host: &dyn Host,
    sources: &mut SourceMap,
) -> Result<Outline> {
    let (mut outline, mut warnings) = (Outline::default(), Vec::new());
    let tokens = preprocessor::preprocess(file, job, host, sources, &mut warnings)?;
    outline::note_words(&mut outline, &tokens, file, sources);
    outline::note_types(&mut outline, &checked(tokens, file, job, &[], sources, &mut warnings)?);
    Ok(outline)
}

/// How the type that is spelled `of` at the end of `source` is laid out. An error is a clause.
pub fn layout(
    source: &base::Source,
    of: &str,
    member: Option<&str>,
    job: &Job,
    host: &dyn Host,
) -> std::result::Result<TypeLayout, String> {
    let (mut sources, mut warnings) = (SourceMap::default(), Vec::new());
    // Taking its size makes an instance of a template.
    let specimen = format!(
        "extern char __asif_size[sizeof({of}) + 1]; extern __typeof__({of}) {};",
        type_layout::SPECIMEN
    );
    // Each is preprocessed alone, so that no macro of the source's can change what is asked.
    let [file, question] =
        [&source.text, &specimen].map(|text| sources.add(&source.name, text, false));
    let unit = preprocessor::preprocess(file, job, host, &mut sources, &mut warnings).and_then(
        |mut tokens| {
            tokens.pop();
            tokens.extend(preprocessor::preprocess(
                question,
                job,
                host,
                &mut sources,
                &mut warnings,
            )?);
            checked(tokens, file, job, &[], &sources, &mut warnings)
        },
    );
    type_layout::of_specimen(&unit.map_err(|error| error.render(&sources).message)?, member)
}

fn checked(
    mut tokens: Vec<token::Token>,
    file: FileId,
    job: &Job,
    imports: &[&str],
    sources: &SourceMap,
    warnings: &mut Vec<Diagnostic>,
) -> Result<typed::Unit> {
    let unmentioned = if job.flags.standard.is_cxx() {
        Vec::new()
    } else {
        unmentioned::remove(&mut tokens, sources, imports)
    };
    let mut parser = parser::Parser::new(tokens, job.flags.standard);
    let mut checker = check::Checker::new(Span::new(file, 0, 0), &job.flags, sources, warnings)?;
    checker.symbols.unmentioned = unmentioned;
    while let Some(external) = parser.next_external()? {
        checker.external(&external)?;
    }
    let mut unit = checker.finish()?;
    unit.is_library = sources.files[file].built_in;
    Ok(unit)
}

/// What a pass that is written in C may call.
pub const PASS_HEADER: &str = include_str!("../include/asif/pass.h");
