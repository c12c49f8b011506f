//! The rules of the grammar that C++ adds or changes.
//!
//! C++ cannot be parsed without knowing which names are types, templates and namespaces, so the
//! parser keeps regions of its own. It never backtracks: where two readings begin alike,
//! `lookahead` finds the token that tells them apart.

mod class;
mod declarator;
mod expression;
mod item;
mod lookahead;
mod path;
mod statement;

use super::Parser;
use crate::regions::{GLOBAL, RegionId, Regions};
use crate::subset::outside;
use crate::syntax::cxx::Entry;
use crate::token::{Token, TokenKind};
use base::diagnostic::{Diagnostic, Result};
use base::source::Name;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// What a name is, as far as parsing cares. A class or an enum comes with its members.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Namespace(RegionId),
    Type(Option<RegionId>),
    TypeTemplate(Option<RegionId>),
    ValueTemplate,
    Value,
}

impl Meaning {
    fn members(self) -> Option<RegionId> {
        match self {
            Meaning::Namespace(region) => Some(region),
            Meaning::Type(region) | Meaning::TypeTemplate(region) => region,
            _ => None,
        }
    }

    fn is_type(self) -> bool {
        matches!(self, Meaning::Type(_) | Meaning::TypeTemplate(_))
    }

    fn is_template(self) -> bool {
        matches!(self, Meaning::TypeTemplate(_) | Meaning::ValueTemplate)
    }
}

#[derive(Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Other,
    /// It holds a template's parameters. The template itself is declared in the region around it.
    Parameters,
    Class(Option<Name>),
}

#[derive(Default)]
pub struct State {
    regions: Regions<Meaning, Kind>,
    current: RegionId,
    /// Every name that is a template anywhere. After `.` there is no telling where to look.
    templates: FxHashSet<Name>,
    /// Whether a `>` would close a list of template arguments.
    in_angles: bool,
    open_classes: u32,
    /// The bodies that wait for their class to end: where each begins, and in which region.
    postponed: Vec<(Rc<Entry>, usize, RegionId)>,
}

pub fn is_reserved(word: &str) -> bool {
    left_out(word).is_some()
        || matches!(word, "class" | "public" | "protected" | "private" | "friend" | "this")
        || matches!(word, "namespace" | "using" | "template" | "typename" | "decltype" | "operator")
        || matches!(word, "constexpr" | "consteval" | "constinit" | "explicit" | "mutable")
        || matches!(word, "new" | "delete" | "noexcept")
        || matches!(word, "static_cast" | "const_cast" | "reinterpret_cast")
}

/// The feature that a token belongs to, if asif leaves it out.
pub fn left_out(token: &str) -> Option<&'static str> {
    Some(match token {
        "virtual" => "a virtual function",
        "try" | "catch" | "throw" => "exception handling",
        "dynamic_cast" => "`dynamic_cast`, which needs inheritance,",
        "typeid" => "run-time type information (`typeid`)",
        "concept" | "requires" => "a concept or a `requires` clause",
        "co_await" | "co_return" | "co_yield" => "a coroutine",
        "export" => "a module",
        "<=>" => "the three-way comparison `<=>`",
        ".*" | "->*" => "a pointer to a member",
        _ => return None,
    })
}

impl Parser {
    /// Respells the words that C has under other names, and gives each `>>` a second token, so that
    /// it can close two lists of template arguments.
    pub(super) fn prepare_for_cxx(&mut self) {
        let mut packs = self.packs.iter_mut().peekable();
        let mut tokens = Vec::with_capacity(self.tokens.len());
        for (position, token) in std::mem::take(&mut self.tokens).into_iter().enumerate() {
            while let Some(pack) = packs.next_if(|pack| pack.0 == position) {
                pack.0 = tokens.len();
            }
            let second = (token.text == ">>").then(|| Token { text: ">".into(), ..token.clone() });
            tokens.push(respelled(token));
            tokens.extend(second);
        }
        self.tokens = tokens;
        for name in ["wchar_t", "char8_t", "char16_t", "char32_t", "__builtin_va_list"] {
            self.cxx.regions.declare(GLOBAL, &name.into(), Meaning::Type(None));
        }
    }

    pub(super) fn take_operator(&mut self) {
        if self.advance().text == ">>" && self.is_cxx() {
            self.advance();
        }
    }

    pub(super) fn closes_angles(&self) -> bool {
        self.cxx.in_angles && matches!(self.word(), ">" | ">>")
    }

    pub(super) fn angled<T>(
        &mut self,
        in_angles: bool,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.cxx.in_angles, in_angles);
        let result = rule(self);
        self.cxx.in_angles = outer;
        result
    }

    pub(super) fn in_new_region<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let region = self.cxx.regions.open(self.cxx.current, Kind::Other);
        self.in_region(region, rule)
    }

    fn in_region<T>(
        &mut self,
        region: RegionId,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.cxx.current, region);
        let result = rule(self);
        self.cxx.current = outer;
        result
    }

    /// The region that a declaration here goes to.
    fn home(&self) -> RegionId {
        let State { regions, current, .. } = &self.cxx;
        regions
            .enclosing(*current)
            .find(|&it| regions[it].info != Kind::Parameters)
            .unwrap_or(GLOBAL)
    }

    /// Declares a name, which is a template if template parameters came just before it.
    fn introduce(&mut self, name: &Name, meaning: Meaning) {
        let meaning = match meaning {
            _ if self.home() == self.cxx.current => meaning,
            Meaning::Type(members) => Meaning::TypeTemplate(members),
            _ => Meaning::ValueTemplate,
        };
        if meaning.is_template() {
            self.cxx.templates.insert(name.clone());
        }
        if !self.cxx.regions.own(self.home(), name).contains(&meaning) {
            self.cxx.regions.declare(self.home(), name, meaning);
        }
    }

    pub(super) fn type_names(&self) -> impl Iterator<Item = &str> {
        let is_type = |name: &&str| self.meaning(None, name, false).is_some_and(Meaning::is_type);
        self.cxx.regions.names_around(self.cxx.current).filter(is_type)
    }

    fn refuse<T>(&self, feature: &str) -> std::result::Result<T, Box<Diagnostic>> {
        Err(outside(self.peek().span, feature))
    }
}

fn respelled(token: Token) -> Token {
    use TokenKind::{Identifier, Punctuator};
    let (kind, text) = match token.text.as_str() {
        "bool" => (Identifier, "_Bool"),
        "thread_local" => (Identifier, "_Thread_local"),
        "and" => (Punctuator, "&&"),
        "or" => (Punctuator, "||"),
        "not" => (Punctuator, "!"),
        "not_eq" => (Punctuator, "!="),
        "bitand" => (Punctuator, "&"),
        "bitor" => (Punctuator, "|"),
        "xor" => (Punctuator, "^"),
        "compl" => (Punctuator, "~"),
        "and_eq" => (Punctuator, "&="),
        "or_eq" => (Punctuator, "|="),
        "xor_eq" => (Punctuator, "^="),
        _ => return token,
    };
    Token { kind, text: text.into(), ..token }
}
