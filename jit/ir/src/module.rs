//! One translation unit: its symbols, its data and its functions.

use super::{Function, Layout, Shape};
use base::measurement::Cargo;
use base::source::{Name, Span};
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A function or a global object, defined in this unit or not.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

pub type Symbols = PrimaryMap<Symbol, Global>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub symbols: Symbols,
    /// The definitions, in source order.
    pub functions: Vec<Function>,
    /// Whether it has the [`Annotation`](super::Annotation)s that the abstract machine needs. If
    /// not, the next two are empty.
    pub is_annotated: bool,
    /// The declared types of its objects.
    pub shapes: FxHashMap<Symbol, Rc<Shape>>,
    /// What type tags call each struct that has no tag, with a fingerprint of its members. Two such
    /// structs in different units are one type if their members agree (C17 6.2.7).
    pub untagged: Vec<(Name, u64)>,
    /// For each name that tells overloads apart, the name that the source uses.
    pub short_names: Vec<(Name, Name)>,
    /// For each function that takes or gives something narrow or padded.
    pub cargoes: FxHashMap<Symbol, Cargoes>,
}

/// One for each parameter and each result of a signature.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cargoes {
    pub parameters: Vec<Cargo>,
    pub results: Vec<Cargo>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    /// Unique in the unit. A local static is `function.name`, and a string literal `.LC0`.
    pub name: Name,
    pub linkage: Linkage,
    /// Its name in its definition or, failing that, where it was first used.
    pub span: Span,
    pub kind: GlobalKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Linkage {
    External,
    Internal,
    /// An inline definition (C17 6.7.4p7). It may be inlined or dropped; calls that remain go to
    /// an external definition if the program has one, and otherwise to this one.
    Inline,
    /// Any number of units may define it, all alike, and the program keeps one definition.
    #[strum(serialize = "linkonce")]
    LinkOnce,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GlobalKind {
    Function(Attributes),
    Object(Object),
}

/// What is known of a function without looking at its body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub inlining: Inlining,
    pub purity: Purity,
    pub no_return: bool,
    /// `setjmp` and its kin. A function that calls one is not optimized.
    pub returns_twice: bool,
    /// `__attribute__((malloc))`: the result aliases nothing else.
    pub returns_fresh: bool,
    /// Runs before `main`, lowest priority first.
    pub constructor: Option<u16>,
    /// Runs after `main`, highest priority first.
    pub destructor: Option<u16>,
    /// `__attribute__((used))`: kept even if nothing calls it.
    pub used: bool,
    /// The program has its own, so what is known of the library's function does not hold.
    pub replaced: bool,
    /// Arguments that the function promises to fill before it reads them.
    pub must_write: Vec<MustWrite>,
    /// The parameters that may not be null pointers, counted from 0 in the IR signature.
    pub nonnull: Vec<u32>,
    pub returns_nonnull: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Default,
    /// Declared `inline`.
    Hinted,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purity {
    #[default]
    Unknown,
    /// `__attribute__((pure))`: may read memory, and does nothing else but return.
    Pure,
    /// `__attribute__((const))`: does not even read memory.
    Const,
}

/// The function writes all `bytes` at a pointer argument without reading what was there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MustWrite {
    /// Counted from 0 in the IR signature.
    pub parameter: u32,
    pub bytes: u64,
    /// The promise holds only when the function returns something other than zero.
    pub only_if_true: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// A declaration of incomplete type has size 0.
    pub layout: Layout,
    /// Writing to it is undefined.
    pub constant: bool,
    pub thread_local: bool,
    /// `None` when another unit or the C library defines it.
    pub contents: Option<Contents>,
}

/// An object's initial bytes. Whatever is not mentioned is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// Runs of bytes with their offsets, in order and disjoint.
    pub runs: Vec<(u64, Vec<u8>)>,
    /// In order. Each stands for eight bytes, whatever the runs say there.
    pub addresses: Vec<Relocation>,
}

/// The address of `symbol`, plus `addend`, stored at `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    pub symbol: Symbol,
    pub addend: i64,
}

impl Global {
    pub fn attributes(&self) -> Option<&Attributes> {
        if let GlobalKind::Function(attributes) = &self.kind { Some(attributes) } else { None }
    }

    pub fn object(&self) -> Option<&Object> {
        if let GlobalKind::Object(object) = &self.kind { Some(object) } else { None }
    }
}

impl Contents {
    /// The first so many bytes, with zeros for any address.
    pub fn first_bytes(&self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        for (offset, run) in &self.runs {
            bytes
                .iter_mut()
                .skip(*offset as usize)
                .zip(run)
                .for_each(|(byte, given)| *byte = *given);
        }
        bytes
    }

    pub fn is_zero(&self) -> bool {
        self.addresses.is_empty() && self.runs.iter().flat_map(|run| &run.1).all(|&byte| byte == 0)
    }
}
