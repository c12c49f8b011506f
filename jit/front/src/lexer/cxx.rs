//! The tokens that C++ has and C has not.

use super::LexemeKind;
use base::source::Name;

/// The kind and length of such a token, if `text` begins with one.
pub fn token(text: &[u8]) -> Option<(LexemeKind, usize)> {
    let length = match text {
        [b'R', b'"', rest @ ..] => {
            return raw_length(rest).map(|length| (LexemeKind::String, 2 + length));
        }
        [b'<', b'=', b'>', ..] | [b'-', b'>', b'*', ..] => 3,
        [b':', b':', ..] | [b'.', b'*', ..] => 2,
        // In `A<::B>` there is no digraph.
        [b'<', b':', b':', next, ..] if !b":>".contains(next) => 1,
        _ => return None,
    };
    Some((LexemeKind::Punctuator, length))
}

/// The length of `delimiter( ... )delimiter"`.
fn raw_length(text: &[u8]) -> Option<usize> {
    let delimiter = &text[..text.iter().take(17).position(|&byte| byte == b'(')?];
    let closer = [b")", delimiter, b"\""].concat();
    Some(text.windows(closer.len()).position(|window| window == closer)? + closer.len())
}

/// A raw string literal, spelled as an ordinary one.
pub fn ordinary_literal(raw: &str) -> Name {
    let inside = raw.split_once('(').and_then(|(_, rest)| rest.rsplit_once(')'));
    let inside = inside.unwrap_or_default().0;
    format!("\"{}\"", inside.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")).into()
}
