//! Structs, unions and enums: the types that are told apart by identity and can be completed later.

use super::{Integer, Type};
use base::source::{Name, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::rc::Rc;

#[derive(Debug, Default)]
pub struct Enum {
    pub tag: Option<Name>,
    /// What messages call it, if not `enum` and its tag.
    pub alias: OnceCell<Name>,
    /// The type that C++ promotes it to. An `enum class` has none.
    pub promoted: Cell<Option<Integer>>,
    /// Unknown until the closing brace, unless the declaration fixes it.
    pub underlying: Cell<Option<Integer>>,
    /// The least and the greatest value, where C++ allows fewer than the underlying type has.
    pub range: Cell<Option<(i64, i64)>>,
}

/// A struct or a union.
pub struct Record {
    pub is_union: bool,
    pub tag: Option<Name>,
    /// What messages call it: a class's full name, or the first typedef for a record without a tag.
    pub alias: OnceCell<Name>,
    body: RefCell<Option<Rc<RecordBody>>>,
}

impl Record {
    pub fn new(is_union: bool, tag: Option<Name>) -> Rc<Record> {
        Rc::new(Record { is_union, tag, alias: OnceCell::new(), body: RefCell::new(None) })
    }

    pub fn body(&self) -> Option<Rc<RecordBody>> {
        self.body.borrow().clone()
    }

    pub fn complete(&self, body: RecordBody) {
        self.body.replace(Some(Rc::new(body)));
    }

    /// Lets go of the members, without which a record that points to itself would never be freed.
    pub fn release(&self) {
        self.body.take();
    }

    /// What type tags call it.
    pub fn name(&self) -> &str {
        self.tag.as_ref().or(self.alias.get()).map_or("struct", Name::as_str)
    }

    pub fn keyword(&self) -> &'static str {
        if self.is_union { "union" } else { "struct" }
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {:?}", self.keyword(), self.tag)
    }
}

#[derive(Debug)]
pub struct RecordBody {
    /// In order, with anonymous records and the unnamed bit-fields that have a width.
    pub members: Vec<Rc<Member>>,
    /// For each name, the member that has it or the anonymous one that it lies in.
    pub index: FxHashMap<Name, usize>,
    pub size: u64,
    pub align: u32,
    pub data_bytes: u64,
    pub nesting: u32,
    pub has_constant_member: bool,
    /// Whether a member at any depth opts out of automatic initialization.
    pub has_uninitialized_member: bool,
    pub may_alias: bool,
    /// A constructor builds it, or a part of it can change while the whole is `const`.
    pub is_managed: bool,
    /// Its bytes cannot be copied in place of it, so it never travels in registers.
    pub is_pinned: bool,
}

impl RecordBody {
    /// The index of each member on the way to `name`, through any anonymous ones.
    pub fn path(&self, name: &str) -> Option<Vec<(usize, Rc<Member>)>> {
        let index = *self.index.get(name)?;
        let member = &self.members[index];
        let mut path = vec![(index, member.clone())];
        if member.name.is_none() {
            path.extend(member.ty.body()?.path(name)?);
        }
        Some(path)
    }
}

#[derive(Debug)]
pub struct Member {
    pub name: Option<Name>,
    pub ty: Type,
    pub span: Span,
    /// For a bit-field, of the byte that holds its first bit.
    pub offset: u64,
    pub align: u32,
    pub bit_field: Option<BitField>,
    /// `__attribute__((uninitialized))`.
    pub uninitialized: bool,
}

impl Member {
    /// An unnamed bit-field, which nothing can name or initialize.
    pub fn is_padding(&self) -> bool {
        self.name.is_none() && self.bit_field.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct BitField {
    /// Its first bit within its first byte.
    pub shift: u32,
    pub width: u32,
    /// The loads that fetch it, as a distance from its first byte and a size. They stay inside the
    /// record and clear of other memory locations (C17 3.14), which can take more than one.
    pub units: SmallVec<[(i64, u64); 1]>,
    /// The distance to the first byte of its memory location, which adjacent bit-fields share.
    pub location: i64,
}
