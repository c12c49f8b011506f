//! Telling a declaration from an expression by looking ahead, without reading anything.
//!
//! `T(x);` declares `x`, while `T(x).f();` and `T(1);` make a temporary. Every position here is a
//! number of tokens from the next one.

use super::Meaning;
use crate::limits;
use crate::parser::{Parser, keyword};
use crate::scopes::{GLOBAL, ScopeId};
use crate::token::TokenKind;

/// Whether the declarator after a type may, must or must not have a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclaratorPosition {
    TypeName,
    Parameter,
    Statement,
}

/// A name, with its qualifiers and template arguments.
pub struct Scanned {
    /// `None` if it is undeclared, or depends on a template parameter.
    pub meaning: Option<Meaning>,
    pub end: usize,
    pub is_qualified: bool,
}

impl Parser {
    fn text_at(&self, ahead: usize) -> &str {
        &self.peek_at(ahead).text
    }

    /// Before `::`, only a namespace or a type counts.
    pub(super) fn meaning(
        &self,
        inside: Option<ScopeId>,
        name: &str,
        is_qualifier: bool,
    ) -> Option<Meaning> {
        let is_value = |it: &Meaning| matches!(it, Meaning::Value | Meaning::ValueTemplate);
        let (scopes, counts) = (&self.scopes, |it: &Meaning| !(is_qualifier && is_value(it)));
        let found = match inside {
            Some(scope) => scopes.inside(scope, name, &counts),
            None => scopes.visible(self.scope, name, &counts),
        };
        // A function hides a class of its own name, and one template among overloads is enough.
        found.into_iter().copied().max_by_key(|it| (is_value(it), it.is_template()))
    }

    pub(super) fn scan(&self, mut ahead: usize) -> Option<Scanned> {
        let mut is_qualified = self.text_at(ahead) == "::";
        let mut inside = is_qualified.then_some(GLOBAL);
        ahead += usize::from(is_qualified);
        if self.text_at(ahead) == "decltype" {
            (is_qualified, ahead) = (true, self.past_brackets(ahead + 1) + 1);
            (self.text_at(ahead - 1) == "::").then_some(())?;
        }
        loop {
            let is_declared_template = is_qualified && self.text_at(ahead) == "template";
            ahead += usize::from(is_declared_template);
            let token = Some(self.peek_at(ahead)).filter(|token| self.is_name(token))?;
            let meaning = match inside {
                None if is_qualified => None,
                _ => self.meaning(inside, &token.text, self.text_at(ahead + 1) == "::"),
            };
            ahead += 1;
            if self.text_at(ahead) == "<"
                && (is_declared_template || meaning.is_some_and(Meaning::is_template))
            {
                ahead = self.past_angles(ahead);
            }
            if self.text_at(ahead) != "::" {
                return Some(Scanned { meaning, end: ahead, is_qualified });
            }
            (inside, is_qualified, ahead) = (meaning.and_then(Meaning::members), true, ahead + 1);
        }
    }

    /// Just after the partner of the bracket at `ahead`.
    pub(super) fn past_brackets(&self, mut ahead: usize) -> usize {
        let mut open = 0;
        loop {
            match self.text_at(ahead) {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open -= 1,
                _ => {}
            }
            ahead += 1;
            if open <= 0 || self.peek_at(ahead).kind == TokenKind::End {
                return ahead;
            }
        }
    }

    fn past_angles(&self, mut ahead: usize) -> usize {
        let mut open = 0;
        loop {
            match self.text_at(ahead) {
                "<" if open == 0 || self.opens_angles(ahead) => open += 1,
                ">" | ">>" => open -= 1,
                "" | ";" | ")" => return ahead,
                _ => {}
            }
            ahead = self.past_brackets(ahead);
            if open == 0 || open > limits::NESTING {
                return ahead;
            }
        }
    }

    /// Where the template arguments end, if the `<` at `ahead` follows the name of some template.
    pub(super) fn scan_angles(&self, ahead: usize) -> Option<usize> {
        self.opens_angles(ahead).then(|| self.past_angles(ahead))
    }

    fn opens_angles(&self, ahead: usize) -> bool {
        let before = &self.peek_at(ahead - 1).text;
        self.text_at(ahead) == "<"
            && (self.cxx.templates.contains(before) || before.ends_with("_cast"))
    }

    /// The positions of the tokens directly inside the parentheses at `ahead`.
    pub(super) fn directly_inside(&self, ahead: usize) -> impl Iterator<Item = usize> {
        let next =
            |&at: &usize| Some(self.scan_angles(at).unwrap_or_else(|| self.past_brackets(at)));
        std::iter::successors(Some(ahead + 1), next)
            .take_while(|&at| !matches!(self.text_at(at), ")" | ""))
    }

    pub(super) fn at_type_name(&self, ahead: usize) -> bool {
        self.at_typed(ahead, DeclaratorPosition::TypeName)
    }

    pub(super) fn at_item(&self) -> bool {
        matches!(self.word(), "using" | "namespace" | "template" | "_Static_assert")
            || self.at_typed(0, DeclaratorPosition::Statement)
    }

    /// Where a type's name ends, if a word or a path that could also begin an expression is here.
    pub(super) fn past_simple_type(&self, ahead: usize) -> Option<usize> {
        match self.word_at(ahead) {
            word if keyword::is_type_word(word) => Some(ahead + 1),
            "decltype" if self.scan(ahead).is_none() => Some(self.past_brackets(ahead + 1)),
            "typename" => self.scan(ahead + 1).map(|it| it.end),
            _ => self
                .scan(ahead)
                .filter(|it| it.meaning.is_some_and(Meaning::is_type))
                .map(|it| it.end),
        }
    }

    pub(super) fn at_typed(&self, ahead: usize, role: DeclaratorPosition) -> bool {
        let word = self.word_at(ahead);
        match self.past_simple_type(ahead).map(|end| (end, self.text_at(end))) {
            Some((_, "{")) => false,
            Some((end, "(")) => word == "void" || self.opens_declarator(end, role),
            Some(_) => true,
            None if keyword::begins_declaration(word) => true,
            None if matches!(word, "class" | "constexpr" | "constinit" | "consteval") => true,
            // Two names in a row can only be a declaration, whatever the first turns out to be.
            None => self
                .scan(ahead)
                .is_some_and(|it| it.meaning.is_none() && self.is_name(self.peek_at(it.end))),
        }
    }

    /// Whether the `(` after a type begins a declarator, and not the arguments of a temporary.
    fn opens_declarator(&self, open: usize, role: DeclaratorPosition) -> bool {
        let is_sigil = |at: &usize| matches!(self.text_at(*at), "*" | "&" | "&&" | "const");
        let sigils = (open + 1..).take_while(is_sigil).count();
        let is_named = self.is_name(self.peek_at(open + 1 + sigils));
        let (inner, after) = (open + 1 + sigils + usize::from(is_named), self.past_brackets(open));
        let has_suffix = matches!(self.text_at(after), "(" | "[");
        let ends = has_suffix || matches!(self.text_at(after), ";" | "=" | "," | ")" | "{");
        match role {
            DeclaratorPosition::TypeName if sigils > 0 => !is_named,
            // `int(int)`, as the argument of a template.
            DeclaratorPosition::TypeName => {
                let names_type = self
                    .past_simple_type(open + 1)
                    .is_some_and(|end| !matches!(self.text_at(end), "(" | "{"));
                names_type || self.text_at(open + 1) == "const"
            }
            _ if self
                .scan(open + 1 + sigils)
                .is_some_and(|it| it.meaning.is_some_and(Meaning::is_type)) =>
            {
                false
            }
            DeclaratorPosition::Statement if !is_named => false,
            _ if sigils > 0 && has_suffix => true,
            _ => self.text_at(inner) == ")" && ends,
        }
    }

    /// Whether the `(` after a declared name holds parameters, and not an initializer.
    pub(super) fn at_parameter_list(&self) -> bool {
        let commas = self.directly_inside(0).filter(|&at| self.text_at(at) == ",");
        [0].into_iter().chain(commas).all(|before| {
            matches!(self.text_at(before + 1), ")" | "..." | "[" | "__attribute__")
                && self.text_at(before + 1 + usize::from(self.text_at(before + 1) == "[")) != "]"
                || self.at_typed(before + 1, DeclaratorPosition::Parameter)
                || self
                    .scan(before + 1)
                    .is_some_and(|it| it.meaning.is_none() && self.ends_like_parameter(it.end))
        })
    }

    /// After a name that nobody has declared: `Missing &thing)` is far likelier a parameter.
    fn ends_like_parameter(&self, ahead: usize) -> bool {
        matches!(self.text_at(ahead), "*" | "&" | "&&")
            && matches!(self.text_at(self.past_brackets(0)), "{" | "const")
    }
}
