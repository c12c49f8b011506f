//! Explanations for characters that are not C, most of which were pasted from somewhere.

use crate::lexer::Lexeme;
use base::diagnostic::Diagnostic;

pub fn explain(lexeme: &Lexeme) -> Box<Diagnostic> {
    let character = lexeme.text.trim_start_matches(['L', 'u', 'U', '8']).chars().next();
    let character = character.unwrap_or_default();
    let code = u32::from(character);
    let pasted = |name: &str, plain: char| {
        format!("`{character}` is {name}, perhaps pasted from a web page; type a plain `{plain}`")
    };
    let message = match character {
        '"' => "this string has no closing `\"` on its line".into(),
        '\'' => "this character constant has no closing `'` on its line".into(),
        '#' | '%' => "`#` begins a directive only as the first thing on a line".into(),
        '\\' => "outside a literal, `\\` may only be the last character of a line".into(),
        '“' | '”' | '„' => pasted("a curly quote", '"'),
        '‘' | '’' => pasted("a curly quote", '\''),
        '‐'..='―' | '−' => pasted("a typographic dash", '-'),
        '×' => pasted("a multiplication sign", '*'),
        '\u{37e}' | '；' => pasted("not a semicolon but a look-alike", ';'),
        '\u{fffd}' => "these bytes are not UTF-8; save the file with that encoding".into(),
        _ if character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}') => {
            format!("this is an unusual space (U+{code:04X}); replace it with a plain one")
        }
        _ if character.is_control() => {
            format!("the control character U+{code:04X} has no place in C source")
        }
        _ => format!("`{character}` has no meaning in C outside a string or a comment"),
    };
    Diagnostic::error(lexeme.span, message)
}
