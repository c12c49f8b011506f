//! Reads what [`debug_info`](crate::debug_info) adds to the text.

use super::ModuleParser;
use super::body::BodyParser;
use crate::*;
use base::diagnostic::{Diagnostic, Result};
use base::source::{FileId, Span};
use cranelift_entity::EntityRef;
use std::rc::Rc;

/// How deep shapes, and inlined calls, may be nested.
const DEEPEST: usize = 2048;

#[derive(Default)]
pub struct Tables {
    files: Vec<FileId>,
    /// Each with how deep it is.
    shapes: Vec<(Rc<Shape>, usize)>,
}

impl ModuleParser<'_> {
    /// Whether the text was written with `-g`.
    pub(super) fn has_debug_info(&self) -> bool {
        !self.tables.files.is_empty()
    }

    /// Reads a line of one of the tables, if one is next.
    pub(super) fn table_entry(&mut self) -> Result<bool> {
        let word = self.tokens.peek();
        if !matches!(word, "annotated" | "file" | "header" | "shape" | "untagged") {
            return Ok(false);
        }
        self.tokens.advance();
        match word {
            "annotated" => self.module.is_annotated = true,
            "shape" => self.define_shape()?,
            "untagged" => {
                let entry = (self.tokens.name()?, self.tokens.parse("a fingerprint")?);
                self.module.untagged.push(entry);
            }
            _ => {
                self.tokens.expect(&self.tables.files.len().to_string())?;
                let (name, mut text) = (self.tokens.name()?, Vec::new());
                while self.tokens.peek().starts_with('"') {
                    text.extend(self.tokens.bytes()?);
                }
                let text = String::from_utf8_lossy(&text);
                self.tables.files.push(self.sources.add(&name, &text, word == "header"));
            }
        }
        Ok(true)
    }

    /// Reads where a symbol was declared, and as what.
    pub(super) fn symbol_suffixes(&mut self, symbol: Symbol) -> Result<()> {
        while self.tokens.eat("!") {
            if self.tokens.eat("shape") {
                let shape = self.parenthesized(Self::shape)?.0;
                self.module.shapes.insert(symbol, shape);
            } else {
                self.tokens.expect("at")?;
                self.module.symbols[symbol].span = self.parenthesized(Self::span)?;
            }
        }
        Ok(())
    }

    /// Reads what follows `!at`.
    pub(super) fn origin(&mut self) -> Result<Origin> {
        self.tokens.expect("(")?;
        let (own, mut sites) = (self.span()?, Vec::new());
        while self.tokens.continues(")", false)? {
            if sites.len() == DEEPEST {
                return Err(self.too_deep());
            }
            sites.push((self.tokens.name()?, self.span()?));
        }
        let mut inlined = None;
        for (callee, span) in sites.into_iter().rev() {
            let call = Origin { inlined, ..Origin::user(span) };
            inlined = Some(Rc::new(InlineSite { callee, call }));
        }
        Ok(Origin { inlined, ..Origin::user(own) })
    }

    fn span(&mut self) -> Result<Span> {
        let first = self.tokens.span();
        let number: usize = self.tokens.parse("a file's number")?;
        let (start, end) = (self.tokens.parse("an offset")?, self.tokens.parse("an offset")?);
        let holds_it = |file: &&FileId| self.sources.files[**file].text.get(start..end).is_some();
        match self.tables.files.get(number).filter(holds_it) {
            Some(&file) => Ok(Span::new(file, start, end)),
            None => Err(Diagnostic::error(self.tokens.span_since(first), "no file has this place")),
        }
    }

    pub(super) fn shape(&mut self) -> Result<(Rc<Shape>, usize)> {
        let unknown = self.tokens.expected("the number of an earlier shape");
        let number = self.tokens.eat_as::<usize>();
        number.and_then(|number| self.tables.shapes.get(number).cloned()).ok_or(unknown)
    }

    fn define_shape(&mut self) -> Result<()> {
        self.tokens.expect(&self.tables.shapes.len().to_string())?;
        let (spelling, size) = (self.tokens.name()?.into(), self.tokens.parse("a size")?);
        let (constant, has_constant_part) =
            (self.tokens.eat("const"), self.tokens.eat("has_const"));
        let (volatile, packed) = (self.tokens.eat("volatile"), self.tokens.eat("packed"));
        let unknown = self.tokens.expected("`scalar`, `array`, `struct` or `untyped`");
        let (kind, mut depth) = (self.tokens.advance(), 0);
        let mut inner = |parser: &mut Self| {
            let (shape, below) = parser.shape()?;
            depth = depth.max(below + 1);
            if depth > DEEPEST { Err(parser.too_deep()) } else { Ok(shape) }
        };
        let parts = self.parenthesized(|parser| {
            Ok(match kind {
                "scalar" if parser.tokens.peek() == ")" => Parts::Scalar(None),
                "scalar" => Parts::Scalar(Some(parser.class()?)),
                "array" => Parts::Array(inner(parser)?),
                "untyped" => Parts::Untyped,
                "struct" => {
                    let mut fields = Vec::new();
                    while parser.tokens.peek() != ")" {
                        let (name, offset) =
                            (parser.tokens.name()?, parser.tokens.parse("an offset")?);
                        let end = parser.tokens.parse("an offset")?;
                        fields.push(ShapeField { name, offset, end, shape: inner(parser)? });
                        parser.tokens.eat(",");
                    }
                    fields.sort_by_key(|field| field.offset);
                    Parts::Struct(fields.into())
                }
                _ => return Err(unknown),
            })
        })?;
        let shape = Shape { spelling, size, constant, has_constant_part, volatile, packed, parts };
        self.tables.shapes.push((Rc::new(shape), depth));
        Ok(())
    }

    pub(super) fn class(&mut self) -> Result<&'static str> {
        let unknown = self.tokens.expected("a scalar type, such as `int` or `pointer`");
        let word = self.tokens.advance();
        SCALAR_CLASSES.into_iter().find(|class| *class == word).ok_or(unknown)
    }

    fn too_deep(&self) -> Box<Diagnostic> {
        Diagnostic::error(self.tokens.span(), format!("this is nested more than {DEEPEST} deep"))
    }
}

impl BodyParser<'_, '_> {
    /// Reads the lines before a function's first block.
    pub(super) fn preamble(&mut self) -> Result<()> {
        while let word @ ("variable" | "parameter" | "loop" | "byval") = self.parser.tokens.peek() {
            self.parser.tokens.advance();
            match word {
                "byval" => {
                    let (parameter, shape) = (self.value(Type::Ptr)?, self.parser.shape()?.0);
                    self.function.annotations.insert(parameter, Annotation::Object(shape));
                }
                "loop" => {
                    let span = self.marked_origin()?.span;
                    self.function.loops.push(span);
                }
                _ => {
                    let (name, origin) = (self.parser.tokens.name()?, self.marked_origin()?);
                    let (is_parameter, values) = (word == "parameter", Vec::new());
                    self.function.variables.push(Variable { name, origin, is_parameter, values });
                }
            }
        }
        Ok(())
    }

    fn marked_origin(&mut self) -> Result<Origin> {
        self.expect("!")?;
        self.expect("at")?;
        self.parser.origin()
    }

    /// Reads what follows `!variable`.
    pub(super) fn variable_number(&mut self) -> Result<VariableId> {
        self.expect("(")?;
        let unknown = self.parser.tokens.expected("the number of one of the function's variables");
        let number = self.parser.tokens.eat_as().filter(|&it| it < self.function.variables.len());
        let id = VariableId::new(number.ok_or(unknown)?);
        self.expect(")").map(|()| id)
    }
}
