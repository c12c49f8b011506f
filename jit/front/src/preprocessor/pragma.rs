//! `#pragma` and `_Pragma`. One that asif does not know is ignored, as C17 6.10.6 asks,
//! but not in silence if under gcc it would change what the program does.

use super::definition::{Macro, parenthesized};
use super::{Preprocessor, error};
use crate::lexer::{Lexeme, LexemeKind};
use crate::token::{Token, TokenKind};
use base::diagnostic::{Diagnostic, Result};
use base::source::Name;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Pragmas {
    /// What `push_macro` saved for each name; `None` if it was not defined.
    saved_macros: FxHashMap<Name, Vec<Option<Rc<Macro>>>>,
    packing: Option<u8>,
    /// What `pack(push)` saved, and under which label.
    saved_packings: Vec<(Option<Name>, Option<u8>)>,
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, line: &[Lexeme]) -> Result<()> {
        let Some((name, rest)) = line.split_first() else { return Ok(()) };
        match name.text.as_str() {
            "once" => {
                let file = self.file().lexer.file();
                self.headers.once.insert(file);
            }
            "pack" => {
                let operands = self.expand(parenthesized(rest, name)?.0)?;
                self.pack(name, &operands)?;
            }
            "push_macro" => {
                let name = string_operand(parenthesized(rest, name)?.0, name)?;
                let definition = self.macros.get(&name).cloned();
                self.pragmas.saved_macros.entry(name).or_default().push(definition);
            }
            "pop_macro" => {
                let name = string_operand(parenthesized(rest, name)?.0, name)?;
                match self.pragmas.saved_macros.get_mut(&name).and_then(Vec::pop) {
                    Some(Some(definition)) => drop(self.macros.insert(name, definition)),
                    Some(None) => drop(self.macros.remove(&name)),
                    None => {}
                }
            }
            "scalar_storage_order" | "redefine_extname" => {
                return error(name.span, format!("`#pragma {}` is not supported", name.text));
            }
            "GCC" if rest.first().is_some_and(|word| word.text == "optimize") => {
                let message = "`#pragma GCC optimize` is ignored; give its flags to asif instead";
                self.warn(*Diagnostic::warning(name.span, message));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn pragma_operator(&mut self, operator: &Lexeme) -> Result<()> {
        let operand = self.operand(operator)?;
        let text = string_operand(&self.expand(&operand)?, operator)?;
        let line = self.lex(&text, operator.span)?;
        self.budget.borrow(&line, operator.span)?;
        self.pragma(&line)
    }

    /// `pack(N)`, `pack()`, `pack(push, LABEL, N)` or `pack(pop, LABEL)`, the last parts optional.
    fn pack(&mut self, pragma: &Lexeme, operands: &[Lexeme]) -> Result<()> {
        let mut words = operands.iter().filter(|operand| !operand.is(",")).peekable();
        let action = words.next_if(|word| word.text == "push" || word.text == "pop");
        let label = words.next_if(|word| action.is_some() && word.kind == LexemeKind::Identifier);
        let label = label.map(|label| label.text.clone());
        let Pragmas { packing, saved_packings, .. } = &mut self.pragmas;
        match action.map(|action| action.text.as_str()) {
            Some("push") => saved_packings.push((label, *packing)),
            Some(_) => loop {
                let Some((saved_label, saved)) = saved_packings.pop() else {
                    let message = "this `pack(pop)` has no `pack(push)` before it";
                    self.warn(*Diagnostic::warning(pragma.span, message));
                    break;
                };
                *packing = saved;
                if label.is_none() || label == saved_label {
                    break;
                }
            },
            None => *packing = None,
        }
        for word in words {
            self.pragmas.packing = match word.text.parse() {
                Ok(0) => None,
                Ok(bytes @ (1 | 2 | 4 | 8 | 16)) => Some(bytes),
                _ => {
                    return error(
                        word.span,
                        "`#pragma pack` takes 1, 2, 4, 8, 16, `push` or `pop`",
                    );
                }
            };
        }
        let kind = TokenKind::Pack(self.pragmas.packing);
        self.output.push(Token { kind, text: Name::new_static("#pragma pack"), span: pragma.span });
        Ok(())
    }
}

/// The contents of the one string literal in `operand`, with `\"` and `\\` undone (C17 6.10.9).
fn string_operand(operand: &[Lexeme], owner: &Lexeme) -> Result<Name> {
    let [Lexeme { kind: LexemeKind::String, text, .. }] = operand else {
        return error(owner.span, format!("`{}` takes one string in parentheses", owner.text));
    };
    let quoted = text.trim_start_matches(|prefix| prefix != '"');
    let pieces = quoted[1..quoted.len() - 1].split("\\\\").map(|piece| piece.replace("\\\"", "\""));
    Ok(pieces.collect::<Vec<_>>().join("\\").into())
}
