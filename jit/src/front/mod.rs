//! The front end: source, tokens, syntax tree, typed tree, IR.

mod lexer;
mod preprocessor;
mod token;
