//! Reads the abstract machine's [`Annotation`]s.

use super::body::BodyParser;
use crate::*;
use base::diagnostic::Result;
use std::rc::Rc;

const WITH_ARGUMENTS: [&str; 16] = [
    "shape",
    "shift",
    "padded",
    "based_on",
    "array",
    "accessed_as",
    "read_as",
    "read_within",
    "require",
    "mark",
    "related",
    "defined_as",
    "called_as",
    "variadic",
    "unsequenced",
    "evaluating",
];

impl BodyParser<'_, '_> {
    /// Reads what follows a `!`, if it is an annotation.
    pub(super) fn annotation(&mut self) -> Result<Option<Annotation>> {
        for (word, annotation) in [
            ("read", Annotation::Read),
            ("declared", Annotation::Declared),
            ("initializing", Annotation::Initializing),
            ("initialized", Annotation::Initialized),
            ("restrict_begins", Annotation::PromiseBegins),
            ("restrict_ends", Annotation::PromiseEnds),
            ("entered", Annotation::Entered),
            ("whole", Annotation::WholeObject),
        ] {
            if self.eat(word) {
                return Ok(Some(annotation));
            }
        }
        let word = self.parser.tokens.peek();
        if !WITH_ARGUMENTS.contains(&word) {
            return Ok(None);
        }
        self.parser.tokens.advance();
        self.expect("(")?;
        let annotation = self.with_arguments(word)?;
        self.expect(")").map(|()| Some(annotation))
    }

    fn with_arguments(&mut self, word: &str) -> Result<Annotation> {
        Ok(match word {
            "shape" => Annotation::Object(self.parser.shape()?.0),
            "padded" => Annotation::Padded(self.parser.tokens.parse("a size")?),
            "based_on" => Annotation::BasedOn(self.integer_or_pointer()?),
            "array" => Annotation::Array(self.integer_or_pointer()?),
            "shift" => Annotation::Shift {
                count: self.integer_or_pointer()?,
                is_count_signed: self.next("`true` or `false`")?,
                may_overflow: self.next("`true` or `false`")?,
            },
            "read_within" => Annotation::ReadWithin(
                self.parser.tokens.parse("a number")?,
                self.next("a number")?,
            ),
            "require" => {
                let unknown = self.parser.tokens.expected("a kind of undefined behaviour");
                let kind = self.parser.tokens.name()?.parse().map_err(|_| unknown)?;
                self.expect(",")?;
                let complaint = self.parser.tokens.name()?.into();
                Annotation::Require(Rc::new(Requirement { kind, complaint }))
            }
            "mark" => Annotation::Mark(self.parser.tokens.parse("a mark")?, self.next("a size")?),
            "related" => {
                let relation = self.parser.tokens.parse("a relation")?;
                self.expect(",")?;
                Annotation::Related(relation, self.integer_or_pointer()?)
            }
            "defined_as" => Annotation::DefinedAs(self.parser.tokens.name()?),
            "called_as" => Annotation::CalledAs(self.parser.tokens.name()?),
            "variadic" => Annotation::Variadic(self.parser.tokens.parse("a type")?),
            "unsequenced" => Annotation::Unsequenced(UnsequencedAccess {
                number: self.parser.tokens.parse("a number")?,
                bytes: self.next("a size")?,
                is_write: self.next("`true` or `false`")?,
                rivals: self.further_numbers()?,
            }),
            "evaluating" => {
                let first = self.parser.tokens.parse("a number")?;
                Annotation::Evaluating([vec![first], self.further_numbers()?].concat())
            }
            _ => {
                let (spelling, mut classes) = (self.parser.tokens.name()?.into(), Vec::new());
                while self.eat(",") {
                    classes.push(self.parser.class()?);
                }
                Annotation::AccessedAs(Rc::new(AssumedType {
                    spelling,
                    classes,
                    is_read: word == "read_as",
                }))
            }
        })
    }

    fn integer_or_pointer(&mut self) -> Result<Value> {
        let mistyped = self.parser.tokens.expected("an integer or a pointer");
        let value = self.typed()?;
        let ty = self.function[value].ty;
        if ty.is_integer() || ty == Type::Ptr { Ok(value) } else { Err(mistyped) }
    }

    /// Reads a comma, and then one word.
    fn next<T: std::str::FromStr>(&mut self, what: &str) -> Result<T> {
        self.expect(",")?;
        self.parser.tokens.parse(what)
    }

    fn further_numbers(&mut self) -> Result<Vec<u32>> {
        let mut numbers = Vec::new();
        while self.parser.tokens.peek() == "," {
            numbers.push(self.next("a number")?);
        }
        Ok(numbers)
    }
}

/// Whether the abstract machine can act on `annotation` at an instruction that does `op`.
pub fn suits(annotation: &Annotation, op: &Op, ty: Type) -> bool {
    match annotation {
        Annotation::Read => true,
        Annotation::ReadWithin(..) => matches!(op, Op::Load { .. }) && ty.is_integer(),
        Annotation::Object(_) => matches!(op, Op::Alloca { .. } | Op::DynamicAlloca { .. }),
        Annotation::Shift { .. } => matches!(op, Op::Binary { .. }) && ty.is_integer(),
        Annotation::Require(_) => matches!(op, Op::Opaque(_)),
        _ => matches!(op, Op::Opaque(_)) && ty == Type::Ptr,
    }
}
