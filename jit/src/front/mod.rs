//! The front end: source, tokens, syntax tree, typed tree, IR.

mod token;
