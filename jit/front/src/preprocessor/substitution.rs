//! A macro's body with the arguments put in, and `#` and `##` applied (C17 6.10.3.1 to 6.10.3.3).

use super::definition::{ReplacementPart, ReplacementToken};
use super::{Preprocessor, error};
use crate::lexer::{Lexeme, LexemeKind, Lexer, spell};
use base::diagnostic::Result;
use base::source::Span;

/// One use of a macro.
pub struct MacroInvocation {
    /// The span that the tokens of the body take.
    pub span: Span,
    arguments: Vec<MacroArgument>,
    variable: Option<VariableArguments>,
}

struct MacroArgument {
    written: Vec<Lexeme>,
    /// Made on first need, and once only: `__COUNTER__` would show a second time.
    expanded: Option<Vec<Lexeme>>,
}

/// The variable arguments, which are held as the last one.
#[derive(Clone, Copy, PartialEq)]
enum VariableArguments {
    Given,
    Omitted,
}

impl MacroInvocation {
    pub fn new(span: Span, arguments: Vec<Vec<Lexeme>>) -> MacroInvocation {
        let arguments =
            arguments.into_iter().map(|written| MacroArgument { written, expanded: None });
        MacroInvocation { span, arguments: arguments.collect(), variable: None }
    }

    pub fn variadic(span: Span, mut arguments: Vec<Vec<Lexeme>>, named: usize) -> MacroInvocation {
        let variable = if arguments.len() > named {
            VariableArguments::Given
        } else {
            VariableArguments::Omitted
        };
        arguments.resize(named + 1, Vec::new());
        MacroInvocation { variable: Some(variable), ..MacroInvocation::new(span, arguments) }
    }

    /// How the variable arguments were given, if `part` stands for them.
    fn variable(&self, part: &ReplacementPart) -> Option<VariableArguments> {
        self.variable
            .filter(|_| part.piece == ReplacementToken::Parameter(self.arguments.len() - 1))
    }
}

impl Preprocessor<'_> {
    pub(super) fn substitute(
        &mut self,
        body: &[ReplacementPart],
        call: &mut MacroInvocation,
    ) -> Result<Vec<Lexeme>> {
        let mut result = Vec::with_capacity(body.len());
        self.append_parts(body, call, &mut result)?;
        remove_placemarkers(&mut result);
        Ok(result)
    }

    /// Appends at least one token for each part, if only a placemarker.
    fn append_parts(
        &mut self,
        parts: &[ReplacementPart],
        call: &mut MacroInvocation,
        result: &mut Vec<Lexeme>,
    ) -> Result<()> {
        for (index, part) in parts.iter().enumerate() {
            let start = result.len();
            let pasted_to_next = parts.get(index + 1).is_some_and(|next| next.pasted);
            match &part.piece {
                ReplacementToken::Token(kind, text) => {
                    result.push(Lexeme::new(*kind, text.clone(), call.span))
                }
                &ReplacementToken::Parameter(index)
                    if part.quoted || part.pasted || pasted_to_next =>
                {
                    result.extend_from_slice(&call.arguments[index].written);
                }
                &ReplacementToken::Parameter(index) => {
                    result.extend_from_slice(self.argument(call, index)?)
                }
                ReplacementToken::Optional(inside) => {
                    if !self.argument(call, call.arguments.len() - 1)?.is_empty() {
                        self.append_parts(inside, call, result)?;
                    }
                }
            }
            if part.quoted {
                let string = quote(result.split_off(start), call.span);
                result.push(string);
            } else if result.len() == start {
                result.push(Lexeme::new(LexemeKind::Placemarker, "", call.span));
            }
            super::limits::check_replacement(result.len(), call.span)?;
            self.budget.borrow(&result[start..], call.span)?;
            match call.variable(part).filter(|_| part.pasted && result[start - 1].is(",")) {
                // GNU C: in `, ## __VA_ARGS__` nothing is joined, but the comma may go.
                Some(VariableArguments::Omitted) => result[start - 1] = result[start].clone(),
                Some(VariableArguments::Given) => {}
                None if part.pasted => {
                    let right = result.remove(start);
                    self.paste(&mut result[start - 1], right, call.span)?;
                }
                None => result[start].spaced = part.spaced,
            }
        }
        Ok(())
    }

    fn argument<'c>(
        &mut self,
        call: &'c mut MacroInvocation,
        index: usize,
    ) -> Result<&'c [Lexeme]> {
        let MacroArgument { written, expanded } = &mut call.arguments[index];
        match expanded {
            Some(expanded) => Ok(expanded),
            None => Ok(expanded.insert(self.expand(written)?)),
        }
    }

    fn paste(&mut self, left: &mut Lexeme, right: Lexeme, span: Span) -> Result<()> {
        if left.kind == LexemeKind::Placemarker {
            *left = Lexeme { spaced: left.spaced, ..right };
        } else if right.kind != LexemeKind::Placemarker {
            let text = [left.text.as_str(), &right.text].concat();
            let joined = self.lex(&text, span).ok().and_then(|lexemes| lexemes.try_into().ok());
            let Some([joined]): Option<[Lexeme; 1]> = joined else {
                let (left, right) = (&left.text, &right.text);
                return error(
                    span,
                    format!("`##` cannot join `{left}` and `{right}` into one token"),
                );
            };
            *left = Lexeme { spaced: left.spaced, ..joined };
            self.budget.borrow(std::slice::from_ref(left), span)?;
        }
        Ok(())
    }

    /// The tokens of a line of text that is in no file, all placed at `span`.
    pub(super) fn lex(&self, text: &str, span: Span) -> Result<Vec<Lexeme>> {
        let mut lexer = Lexer::new(span.file, &text.into(), self.job.flags.standard);
        let mut lexemes = Vec::new();
        loop {
            match lexer.next() {
                Ok(Lexeme { kind: LexemeKind::End, .. }) => return Ok(lexemes),
                Ok(lexeme) => lexemes.push(Lexeme { span, ..lexeme }),
                Err(unplaced) => return error(span, unplaced.message),
            }
        }
    }
}

fn remove_placemarkers(lexemes: &mut Vec<Lexeme>) {
    let mut spaced = false;
    lexemes.retain_mut(|lexeme| {
        lexeme.spaced |= spaced;
        spaced = lexeme.kind == LexemeKind::Placemarker && lexeme.spaced;
        lexeme.kind != LexemeKind::Placemarker
    });
}

/// The `#` operator.
fn quote(mut lexemes: Vec<Lexeme>, span: Span) -> Lexeme {
    remove_placemarkers(&mut lexemes);
    for lexeme in &mut lexemes {
        if matches!(lexeme.kind, LexemeKind::String | LexemeKind::Character) {
            lexeme.text = escape(&lexeme.text).into();
        }
    }
    let mut text = spell(&lexemes);
    // A last lone backslash would swallow the closing quote.
    if text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {
        text.pop();
    }
    Lexeme::new(LexemeKind::String, format!("\"{text}\""), span)
}

/// `text` as it must be written between double quotes.
pub fn escape(text: &str) -> String {
    let mut escaped = Vec::with_capacity(text.len());
    for byte in text.bytes() {
        if matches!(byte, b'\\' | b'"') {
            escaped.push(b'\\');
        }
        escaped.push(byte);
    }
    String::from_utf8(escaped).expect("only ASCII was added, before ASCII")
}
