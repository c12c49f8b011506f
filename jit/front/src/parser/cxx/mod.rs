//! The rules of the grammar that C++ adds or changes.
//!
//! C++ cannot be parsed without knowing which names are types, templates and namespaces, so the
//! parser notes those too. It never backtracks: where two readings begin alike,
//! `lookahead` finds the token that tells them apart.

mod class;
mod declarator;
mod expression;
mod grammar;
mod item;
mod lookahead;
mod path;
mod statement;

pub use grammar::Cxx;

use super::Parser;
use super::names::{Meaning, ScopeOwner};
use crate::scopes::{GLOBAL, ScopeId};
use crate::subset::outside;
use crate::syntax::cxx::InitDeclarator;
use crate::token::{Token, TokenKind};
use base::diagnostic::{Diagnostic, Result};
use base::source::Name;
use rustc_hash::FxHashSet;
use std::rc::Rc;

impl Meaning {
    fn members(self) -> Option<ScopeId> {
        match self {
            Meaning::Namespace(scope) => Some(scope),
            Meaning::Type(scope) | Meaning::TypeTemplate(scope) => scope,
            _ => None,
        }
    }

    fn is_template(self) -> bool {
        matches!(self, Meaning::TypeTemplate(_) | Meaning::ValueTemplate)
    }
}

#[derive(Default)]
pub struct CxxParserState {
    /// Every name that is a template anywhere. After `.` there is no telling where to look.
    templates: FxHashSet<Name>,
    /// Whether a `>` would close a list of template arguments.
    in_angles: bool,
    open_classes: u32,
    /// The bodies that wait for their class to end: where each begins, and in which scope.
    postponed: Vec<(Rc<InitDeclarator>, usize, ScopeId)>,
}

fn is_reserved(word: &str) -> bool {
    left_out(word).is_some()
        || matches!(word, "class" | "public" | "protected" | "private" | "friend" | "this")
        || matches!(word, "namespace" | "using" | "template" | "typename" | "decltype" | "operator")
        || matches!(word, "constexpr" | "consteval" | "constinit" | "explicit" | "mutable")
        || matches!(word, "new" | "delete" | "noexcept")
        || matches!(word, "static_cast" | "const_cast" | "reinterpret_cast")
}

/// The feature that a token belongs to, if asif leaves it out.
fn left_out(token: &str) -> Option<&'static str> {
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
    fn prepare_for_cxx(&mut self) {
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
            self.scopes.declare(GLOBAL, &name.into(), Meaning::Type(None));
        }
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

    /// The scope that a declaration here goes to.
    fn home(&self) -> ScopeId {
        let mut around = self.scopes.enclosing(self.scope);
        around.find(|&it| self.scopes[it].info != ScopeOwner::Parameters).unwrap_or(GLOBAL)
    }

    /// Declares a name, which is a template if template parameters came just before it.
    fn introduce(&mut self, name: &Name, meaning: Meaning) {
        let meaning = match meaning {
            _ if self.home() == self.scope => meaning,
            Meaning::Type(members) => Meaning::TypeTemplate(members),
            _ => Meaning::ValueTemplate,
        };
        if meaning.is_template() {
            self.cxx.templates.insert(name.clone());
        }
        if !self.scopes.own(self.home(), name).contains(&meaning) {
            self.scopes.declare(self.home(), name, meaning);
        }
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
