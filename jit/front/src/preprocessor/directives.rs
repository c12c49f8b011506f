//! Lines that begin with `#`: telling them apart, conditional inclusion, and the small ones.

use super::definition::Macro;
use super::include::HeaderSearch;
use super::{Preprocessor, error};
use crate::lexer::{Lexeme, LexemeKind, spell};
use base::diagnostic::{Diagnostic, Result, closest};
use base::source::{Name, Span};
use std::rc::Rc;

/// The ones worth suggesting for a slip.
const COMMON_DIRECTIVES: [&str; 11] = [
    "include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma",
    "error",
];

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    opening: Lexeme,
    progress: BranchState,
    /// The macro of an `#ifndef` that, so far, encloses the whole file.
    guard: Option<Name>,
}

#[derive(Clone, Copy, PartialEq)]
enum BranchState {
    NoGroupTaken,
    GroupTaken,
    AfterElse,
}

impl Conditional {
    pub fn never_closed(&self) -> Box<Diagnostic> {
        let message = format!("this `#{}` has no `#endif` in its file", self.opening.text);
        Diagnostic::error(self.opening.span, message)
    }
}

/// What becomes of the lines after a conditional directive.
#[derive(PartialEq)]
enum GroupFate {
    Read,
    Skipped,
}

impl Preprocessor<'_> {
    /// Obeys the directive whose `#` has just been read, and stops at the start of a line.
    pub(super) fn directive(&mut self, hash: Span) -> Result<()> {
        let name = self.file().lexer.next()?;
        let span = hash.to(name.span);
        match name.text.as_str() {
            "\n" | "" => Ok(()),
            "define" => self.define(span),
            "undef" => self.macro_name(span).and_then(|name| {
                self.macros.remove(&name.text);
                self.file().lexer.skip_line()
            }),
            "include" => self.include(span, HeaderSearch::Everywhere),
            "include_next" => self.include(span, HeaderSearch::PastThisFile),
            "if" | "ifdef" | "ifndef" => self.open_conditional(hash, name),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                let group = self.continue_conditional(&name)?;
                self.skip_groups(group)
            }
            "pragma" => self.line().and_then(|line| self.pragma(&line)),
            "line" => self.line().and_then(|line| self.renumber(&line, span)),
            "error" => error(span, format!("#error {}", spell(&self.line()?)).trim_end()),
            "warning" => self.line().map(|line| {
                self.warn(*Diagnostic::warning(span, format!("#warning {}", spell(&line))));
            }),
            "ident" | "sccs" => self.file().lexer.skip_line(),
            "embed" | "import" | "assert" | "unassert" => {
                error(span, format!("asif does not support `#{}`", name.text))
            }
            // What `gcc -E` writes in place of `#line`.
            _ if name.kind == LexemeKind::Number => {
                let line = [vec![name], self.line()?].concat();
                self.renumber(&line, span)
            }
            unknown => Err(unknown_directive(unknown, span)),
        }
    }

    /// The rest of a directive.
    pub(super) fn line(&mut self) -> Result<Vec<Lexeme>> {
        let mut line = Vec::new();
        loop {
            let lexeme = self.file().lexer.next()?;
            if matches!(lexeme.kind, LexemeKind::Newline | LexemeKind::End) {
                return Ok(line);
            }
            self.budget.keep_with_record(&lexeme)?;
            line.push(lexeme);
        }
    }

    fn macro_name(&mut self, directive: Span) -> Result<Lexeme> {
        let name = self.file().lexer.next()?;
        match name.kind {
            LexemeKind::Identifier if name.text != "defined" => Ok(name),
            LexemeKind::Newline | LexemeKind::End => {
                error(directive, "the name of a macro must follow")
            }
            _ => error(name.span, format!("`{}` cannot be the name of a macro", name.text)),
        }
    }

    fn define(&mut self, directive: Span) -> Result<()> {
        let name = self.macro_name(directive)?;
        self.budget.keep_with_record(&name)?;
        let new = Rc::new(Macro::parse(&name, &self.line()?)?);
        if let Some(old) = self.macros.insert(name.text.clone(), new.clone())
            && !old.means_the_same_as(&new)
            && !self.sources.files[name.span.file].built_in
        {
            let message = format!("this replaces a different definition of `{}`", name.text);
            let warning = Diagnostic::warning(name.span, message);
            self.warn(*warning.note(old.span, "the earlier one is here"));
        }
        Ok(())
    }

    fn open_conditional(&mut self, hash: Span, opening: Lexeme) -> Result<()> {
        let file = self.file();
        let guards = opening.text == "ifndef" && hash == file.first_token;
        let guard = if guards { Some(file.lexer.peek()?.text) } else { None };
        let (progress, group) = self.try_group(&opening)?;
        self.file().conditionals.push(Conditional { opening, progress, guard });
        self.skip_groups(group)
    }

    /// Obeys `#else`, `#endif` or one of the `#elif`s.
    fn continue_conditional(&mut self, directive: &Lexeme) -> Result<GroupFate> {
        let name = directive.text.as_str();
        let Some(conditional) = self.file().conditionals.pop() else {
            return error(directive.span, format!("this `#{name}` has no `#if` before it"));
        };
        let (progress, group) = match (name, conditional.progress) {
            ("endif", _) => return self.close_conditional(conditional),
            (_, BranchState::AfterElse) => {
                return error(directive.span, format!("`#{name}` cannot come after `#else`"));
            }
            ("else", BranchState::NoGroupTaken) => {
                self.ignore_line((BranchState::AfterElse, GroupFate::Read))?
            }
            ("else", BranchState::GroupTaken) => {
                self.ignore_line((BranchState::AfterElse, GroupFate::Skipped))?
            }
            (_, BranchState::GroupTaken) => {
                self.ignore_line((BranchState::GroupTaken, GroupFate::Skipped))?
            }
            (_, BranchState::NoGroupTaken) => self.try_group(directive)?,
        };
        self.file().conditionals.push(Conditional { progress, guard: None, ..conditional });
        Ok(group)
    }

    fn close_conditional(&mut self, conditional: Conditional) -> Result<GroupFate> {
        let lexer = &mut self.file().lexer;
        lexer.skip_line()?;
        if let Some(guard) = conditional.guard
            && lexer.peek()?.kind == LexemeKind::End
        {
            let file = lexer.file();
            self.headers.guards.insert(file, guard);
        }
        Ok(GroupFate::Read)
    }

    fn ignore_line<T>(&mut self, outcome: T) -> Result<T> {
        self.file().lexer.skip_line().map(|()| outcome)
    }

    /// Reads and tests the condition of `directive`.
    fn try_group(&mut self, directive: &Lexeme) -> Result<(BranchState, GroupFate)> {
        let holds = if directive.text.ends_with("def") {
            let name = self.macro_name(directive.span)?;
            let defined = self.macros.contains_key(&name.text);
            self.ignore_line(defined != directive.text.ends_with("ndef"))?
        } else {
            let line = self.line()?;
            self.condition(&line, directive.span)?
        };
        Ok(if holds {
            (BranchState::GroupTaken, GroupFate::Read)
        } else {
            (BranchState::NoGroupTaken, GroupFate::Skipped)
        })
    }

    /// Passes over lines until a group is to be read. Only the nesting of conditionals matters in
    /// them; they need not even be C.
    fn skip_groups(&mut self, mut group: GroupFate) -> Result<()> {
        let mut depth = 0;
        while group == GroupFate::Skipped {
            let lexer = &mut self.file().lexer;
            let first = lexer.next()?;
            let in_directive = first.is("#");
            let word = if in_directive { lexer.next()? } else { first };
            match word.text.as_str() {
                "" => break,
                "\n" => continue,
                _ if !in_directive => {}
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 => {
                    group = self.continue_conditional(&word)?;
                    continue;
                }
                _ => {}
            }
            lexer.skip_line()?;
        }
        Ok(())
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Messages go on naming the line that can be seen.
    fn renumber(&mut self, line: &[Lexeme], directive: Span) -> Result<()> {
        let last_line = self.sources.line(line.last().map_or(directive, |last| last.span));
        let operands = self.expand(line)?;
        let Some(number) = operands.first().and_then(|first| first.text.parse::<u32>().ok()) else {
            return error(directive, "`#line` needs a line number in decimal digits");
        };
        let file = self.file();
        file.line_shift = i64::from(number) - i64::from(last_line + 1);
        match operands.get(1) {
            Some(name) if name.kind == LexemeKind::String => {
                file.presumed_name = Some(name.text.clone())
            }
            Some(other) => return error(other.span, "`#line` needs its file name in quotes"),
            None => {}
        }
        Ok(())
    }
}

fn unknown_directive(name: &str, span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(span, format!("`#{name}` is not a preprocessor directive"));
    match closest(&name.to_lowercase(), COMMON_DIRECTIVES) {
        Some(meant) => error.help(format!("did you mean `#{meant}`?")),
        None => error,
    }
}
