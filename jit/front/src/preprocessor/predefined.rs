//! The macros that exist before the first line: the target's, the flags', and those that are
//! computed at each use.

use super::Preprocessor;
use super::definition::{Macro, MacroForm};
use super::include::HeaderSearch;
use super::substitution::escape;
use crate::check::support::{has_attribute, has_builtin};
use crate::lexer::{Lexeme, LexemeKind, spell};
use base::diagnostic::Result;
use base::flags::{Edition, Flags, Level};
use base::source::{FileId, Name, Span};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

const TARGET: &str = include_str!("../../include/predefined.h");

#[derive(Clone, Copy, PartialEq)]
pub enum Computed {
    File,
    BaseFile,
    Line,
    Counter,
    IncludeLevel,
    HasInclude,
    HasAttribute,
    HasBuiltin,
}

const COMPUTED: [(&str, Computed); 9] = [
    ("__FILE__", Computed::File),
    ("__BASE_FILE__", Computed::BaseFile),
    ("__LINE__", Computed::Line),
    ("__COUNTER__", Computed::Counter),
    ("__INCLUDE_LEVEL__", Computed::IncludeLevel),
    ("__has_include", Computed::HasInclude),
    ("__has_attribute", Computed::HasAttribute),
    ("__has_c_attribute", Computed::HasAttribute),
    ("__has_builtin", Computed::HasBuiltin),
];

/// The macros that one text defines, as one file of a program.
struct Predefined {
    file: (FileId, Rc<str>),
    macros: FxHashMap<Name, Rc<Macro>>,
}

thread_local! {
    /// Those of the last unit. Reading them takes as long as reading a short answer does.
    static LAST: RefCell<Option<Predefined>> = const { RefCell::new(None) };
}

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self) -> Result<()> {
        let flags = &self.job.flags;
        let built_in = self.sources.add("<built-in>", &(dialect(flags) + TARGET), true);
        let file = (built_in, self.sources.files[built_in].text.clone());
        let predefined = match LAST.take().filter(|last| last.file == file) {
            Some(last) => last,
            None => Predefined { file, macros: self.read_predefined(built_in)? },
        };
        // An error may have ended the last unit in the middle of one.
        predefined.macros.values().for_each(|it| it.expanding.set(false));
        self.macros = predefined.macros.clone();
        LAST.set(Some(predefined));
        // Each flag is a file of its own, so that none can run on into the next.
        for (name, body) in &flags.macros {
            let directive = match body {
                Some(body) => format!("#define {name} {body}"),
                None => format!("#undef {name}"),
            };
            let file = self.sources.add("<command line>", &directive.replace('\n', " "), false);
            self.translate(file)?;
        }
        Ok(())
    }

    fn read_predefined(&mut self, built_in: FileId) -> Result<FxHashMap<Name, Rc<Macro>>> {
        for (name, computed) in COMPUTED {
            let span = Span::new(built_in, 0, 0);
            let definition = Macro::new(MacroForm::Computed(computed), Vec::new(), span);
            self.macros.insert(Name::new_static(name), Rc::new(definition));
        }
        self.translate(built_in)?;
        Ok(std::mem::take(&mut self.macros))
    }

    pub(super) fn compute(&mut self, computed: Computed, name: &Lexeme) -> Result<Lexeme> {
        let number = |value: i64| (LexemeKind::Number, Name::from(value.to_string()));
        let (kind, text) = match computed {
            Computed::File => {
                let (presumed, file) =
                    (self.file().presumed_name.clone(), self.file().lexer.file());
                (LexemeKind::String, presumed.unwrap_or_else(|| self.name_as_literal(file)))
            }
            Computed::BaseFile => (LexemeKind::String, self.name_as_literal(self.main_file)),
            Computed::Line => {
                number(i64::from(self.sources.line(name.span)) + self.file().line_shift)
            }
            Computed::Counter => {
                self.counter += 1;
                number(i64::from(self.counter) - 1)
            }
            Computed::IncludeLevel => number(self.files.len() as i64 - 1),
            Computed::HasInclude => {
                let operand = self.operand(name)?;
                let header = self.header_name(&operand, name.span)?;
                number(self.find_header(&header, HeaderSearch::Everywhere)?.is_some().into())
            }
            Computed::HasAttribute | Computed::HasBuiltin => {
                let has =
                    if computed == Computed::HasBuiltin { has_builtin } else { has_attribute };
                number(has(&spell(&self.operand(name)?), name.span, self.sources).into())
            }
        };
        let value = Lexeme { kind, text, ..name.clone() };
        self.budget.borrow(std::slice::from_ref(&value), name.span)?;
        Ok(value)
    }

    fn name_as_literal(&self, file: FileId) -> Name {
        format!("\"{}\"", escape(&self.sources.files[file].name)).into()
    }
}

/// The definitions that depend on the flags.
fn dialect(flags: &Flags) -> String {
    let edition = flags.standard.edition;
    let definitions = [
        ("__STDC_VERSION__ 199901L", edition == Edition::C99),
        ("__STDC_VERSION__ 201112L", edition == Edition::C11),
        ("__STDC_VERSION__ 201710L", edition == Edition::C17),
        ("__STDC_VERSION__ 202311L", edition == Edition::C23),
        ("__cplusplus 202002L", edition == Edition::Cxx20),
        ("_GNU_SOURCE 1", edition == Edition::Cxx20),
        ("__STRICT_ANSI__ 1", !flags.standard.gnu),
        ("__OPTIMIZE__ 1", flags.level > Level::O0),
        ("__NO_INLINE__ 1", flags.level == Level::O0 || !flags.inline),
    ];
    let chosen = definitions.into_iter().filter(|&(_, holds)| holds);
    chosen.flat_map(|(definition, _)| ["#define ", definition, "\n"]).collect()
}
