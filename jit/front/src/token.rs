//! Tokens, as the preprocessor hands them to the parser.

use base::source::{Name, Span};

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// The spelling, with line splices removed. A literal keeps its prefix, quotes and escapes, and
    /// a digraph is spelled as the punctuator that it stands for.
    pub text: Name,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Keywords too: which words are reserved is the parser's business.
    Identifier,
    /// A preprocessing number (C17 6.4.8), not yet known to be a valid constant.
    Number,
    Character,
    String,
    Punctuator,
    /// `#pragma pack` took effect here: the most that a member may now be aligned, if anything.
    Pack(Option<u8>),
    /// Closes every token stream.
    End,
}
