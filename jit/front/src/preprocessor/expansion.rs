//! Finding uses of macros, collecting their arguments, and rescanning (C17 6.10.3).
//!
//! A replacement goes on a stack of pending tokens, and its macro is switched off until a token
//! from below that replacement is asked for. A name that is read while its macro is off is painted,
//! and stays as it is for good.

use super::definition::{Macro, MacroForm, MacroSignature};
use super::substitution::MacroInvocation;
use super::{Preprocessor, error, limits};
use crate::lexer::{Lexeme, LexemeKind};
use base::diagnostic::{Diagnostic, Result};
use base::source::{Expansion, Span};
use std::rc::Rc;

#[derive(Default)]
pub struct Rescan {
    /// The next token is the last.
    pending: Vec<Lexeme>,
    /// The macros that are switched off, each with the height of `pending` below its replacement.
    active: Vec<(Rc<Macro>, usize)>,
    /// How many lists of tokens are being expanded, one inside another.
    depth: usize,
}

impl Rescan {
    fn push(&mut self, definition: Rc<Macro>, replacement: Vec<Lexeme>) {
        definition.expanding.set(true);
        self.active.push((definition, self.pending.len()));
        self.pending.extend(replacement.into_iter().rev());
    }

    fn pop(&mut self) -> Option<Lexeme> {
        let height = self.pending.len();
        while let Some((finished, _)) = self.active.pop_if(|(_, floor)| *floor >= height) {
            finished.expanding.set(false);
        }
        self.pending.pop()
    }
}

impl Preprocessor<'_> {
    #[inline(always)]
    pub(super) fn next_unexpanded(&mut self) -> Result<Lexeme> {
        match self.rescan.pop() {
            Some(pending) => Ok(pending),
            None => self.next_from_file(),
        }
    }

    #[inline(always)]
    pub(super) fn next_expanded(&mut self) -> Result<Lexeme> {
        // The space before a macro's name passes to whatever comes out in its place.
        let mut spaced = false;
        loop {
            if self.rescan.pending.is_empty() {
                self.budget.release();
            }
            let mut lexeme = self.next_unexpanded()?;
            lexeme.spaced |= spaced;
            let Some(definition) = self.usable_macro(&mut lexeme) else { return Ok(lexeme) };
            let call = match definition.form {
                MacroForm::Object => MacroInvocation::new(lexeme.span, Vec::new()),
                MacroForm::Function(signature) if self.parenthesis_follows()? => {
                    self.call(&lexeme, signature, definition.span)?
                }
                MacroForm::Function(_) => return Ok(lexeme),
                MacroForm::Computed(computed) => return self.compute(computed, &lexeme),
            };
            spaced = lexeme.spaced;
            self.replace(lexeme, definition, call)?;
        }
    }

    /// Expands `lexemes` as if they were all that is left of the file (C17 6.10.3.1).
    pub(super) fn expand(&mut self, lexemes: &[Lexeme]) -> Result<Vec<Lexeme>> {
        self.expand_with(lexemes, Self::next_expanded)
    }

    /// Like `expand`, but each token of the result is drawn by `next`.
    pub(super) fn expand_with(
        &mut self,
        lexemes: &[Lexeme],
        next: fn(&mut Self) -> Result<Lexeme>,
    ) -> Result<Vec<Lexeme>> {
        let Some(last) = lexemes.last() else { return Ok(Vec::new()) };
        self.rescan.depth += 1;
        limits::check_nesting(self.rescan.depth, "macro calls", last.span)?;
        self.budget.borrow(lexemes, last.span)?;
        self.rescan.pending.push(Lexeme::new(LexemeKind::End, "", last.span));
        self.rescan.pending.extend(lexemes.iter().rev().cloned());
        let mut expanded = Vec::with_capacity(lexemes.len());
        loop {
            let lexeme = next(self)?;
            if lexeme.kind == LexemeKind::End {
                self.rescan.depth -= 1;
                return Ok(expanded);
            }
            expanded.push(lexeme);
        }
    }

    /// The tokens between the parentheses that follow `operator`, unexpanded.
    pub(super) fn operand(&mut self, operator: &Lexeme) -> Result<Vec<Lexeme>> {
        if !self.parenthesis_follows()? {
            return error(operator.span, format!("`{}` must be followed by `(`", operator.text));
        }
        Ok(self.arguments(operator, 1)?.0.swap_remove(0))
    }

    /// The macro that `lexeme` names, unless that is switched off, in which case it is painted.
    fn usable_macro(&self, lexeme: &mut Lexeme) -> Option<Rc<Macro>> {
        if lexeme.kind != LexemeKind::Identifier || lexeme.painted {
            return None;
        }
        let definition = self.macros.get(&lexeme.text)?;
        lexeme.painted = definition.expanding.get();
        (!lexeme.painted).then(|| definition.clone())
    }

    fn parenthesis_follows(&mut self) -> Result<bool> {
        match self.rescan.pending.last() {
            Some(next) => Ok(next.is("(")),
            None => Ok(self.file().lexer.peek()?.is("(")),
        }
    }

    fn call(
        &mut self,
        name: &Lexeme,
        signature: MacroSignature,
        definition: Span,
    ) -> Result<MacroInvocation> {
        let MacroSignature { parameters, variadic } = signature;
        let most = if variadic { parameters } else { usize::MAX };
        let (mut arguments, span) = self.arguments(name, most)?;
        let required = parameters - usize::from(variadic);
        if required == 0 && matches!(&arguments[..], [only] if only.is_empty()) {
            arguments.clear();
        }
        if !(required..=parameters).contains(&arguments.len()) {
            let message = format!(
                "the macro `{}` takes {}{required} argument{}, but is given {}",
                name.text,
                if variadic { "at least " } else { "" },
                if required == 1 { "" } else { "s" },
                arguments.len(),
            );
            return Err(Diagnostic::error(span, message).note(definition, "it is defined here"));
        }
        Ok(if variadic {
            MacroInvocation::variadic(span, arguments, required)
        } else {
            MacroInvocation::new(span, arguments)
        })
    }

    /// Reads from `(` to its `)`, and splits at commas into no more than `most` arguments.
    fn arguments(&mut self, name: &Lexeme, most: usize) -> Result<(Vec<Vec<Lexeme>>, Span)> {
        self.next_unexpanded()?;
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let mut lexeme = self.next_unexpanded()?;
            if lexeme.kind == LexemeKind::End {
                return error(name.span, format!("the `(` after `{}` is never closed", name.text));
            }
            self.budget.borrow(std::slice::from_ref(&lexeme), name.span)?;
            match lexeme.punctuator() {
                ")" if depth == 0 => {
                    arguments.push(current);
                    return Ok((arguments, name.span.to(lexeme.span)));
                }
                "," if depth == 0 && arguments.len() + 1 < most => {
                    current.shrink_to_fit();
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                // The macro may be on again by the time this token is rescanned, so paint it now.
                _ => drop(self.usable_macro(&mut lexeme)),
            }
            current.push(lexeme);
        }
    }

    fn replace(
        &mut self,
        name: Lexeme,
        definition: Rc<Macro>,
        mut call: MacroInvocation,
    ) -> Result<()> {
        self.budget.keep_with_record(&name)?;
        let parent = name.span.expansion;
        let expansion = Expansion { name: name.text, definition: definition.span, parent };
        call.span.expansion = Some(self.sources.expansions.push(expansion));
        let replacement = self.substitute(&definition.body, &mut call)?;
        self.rescan.push(definition, replacement);
        Ok(())
    }
}
