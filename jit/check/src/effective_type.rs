//! The rule that an object is accessed only as the type that it has (C17 6.5p6 and 7).
//!
//! A variable has the type that it was declared with. Allocated memory and the inside of a union
//! have the type of the last store; a copy, or a store of bytes or through the union, leaves them
//! with none. Types are told apart as finely as the optimizer's [`TypeTag`]s tell them apart. An
//! access without a tag is held only to its [`AssumedType`], if it has one.

use super::access::{ReadOrWrite, Sharing};
use super::halt::{Halt, Outcome};
use super::memory::MemoryObject;
use super::program::{LoadedProgram, Site};
use base::checking::Kind;
use base::source::Name;
use ir::{AssumedType, Parts, Shape, TypeTag};
use smallvec::SmallVec;
use std::ops::Range;

/// The innermost part of a declared type that holds some byte.
struct Leaf<'p> {
    /// A struct only if the byte is its padding.
    shape: &'p Shape,
    /// The byte's offset in it.
    within: u64,
    /// The members that lead to it, outermost first.
    members: SmallVec<[&'p Name; 4]>,
    is_constant: bool,
    is_volatile: bool,
    /// It is inside a packed struct.
    is_packed: bool,
}

fn leaf(shape: &Shape, offset: usize) -> Leaf<'_> {
    let (members, is_constant, is_volatile, is_packed) = Default::default();
    let mut leaf =
        Leaf { shape, within: offset as u64, members, is_constant, is_volatile, is_packed };
    loop {
        leaf.is_constant |= leaf.shape.constant;
        leaf.is_volatile |= leaf.shape.volatile;
        leaf.is_packed |= leaf.shape.packed;
        match &leaf.shape.parts {
            Parts::Array(element) if element.size > 0 => {
                leaf.within %= element.size;
                leaf.shape = element;
            }
            Parts::Struct(fields) => {
                let before = &fields[..fields.partition_point(|it| it.offset <= leaf.within)];
                let Some(field) = before.last().filter(|it| leaf.within < it.end) else {
                    return leaf;
                };
                leaf.members.push(&field.name);
                leaf.within -= field.offset;
                leaf.shape = &field.shape;
            }
            _ => return leaf,
        }
    }
}

pub fn is_padding(object: &MemoryObject, offset: usize) -> bool {
    let is_struct = |shape| matches!(leaf(shape, offset).shape.parts, Parts::Struct(_));
    object.info.shape.is_some_and(is_struct)
}

pub fn is_constant(object: &MemoryObject, offset: usize) -> bool {
    object.info.shape.is_some_and(|shape| leaf(shape, offset).is_constant)
}

pub fn is_volatile(object: &MemoryObject, offset: usize) -> bool {
    object.info.shape.is_some_and(|shape| leaf(shape, offset).is_volatile)
}

pub fn is_packed(object: &MemoryObject, offset: usize) -> bool {
    object.info.shape.is_some_and(|shape| leaf(shape, offset).is_packed)
}

/// An access that has a type.
#[derive(Clone, Copy)]
pub struct TypedAccess<'a> {
    pub program: &'a LoadedProgram<'a>,
    pub site: Site,
    pub tag: &'a TypeTag,
    pub sharing: Sharing,
}

pub fn read(access: TypedAccess, object: &MemoryObject, range: Range<usize>) -> Outcome {
    if is_declared_as(object, range.start, access, ReadOrWrite::Read)? {
        return Ok(());
    }
    let Some(shadows) = &object.shadows else { return Ok(()) };
    for store in [range.start, range.end - 1].map(|offset| shadows.typed_by.get(offset)) {
        if let Some(stored) = access.program.tag(store)
            && let Some((wanted, actual)) =
                mismatch(access, store, &stored.scalar, stored.members.iter())
        {
            let action = format!("reads as {wanted} what was stored as {actual}");
            let halt = Halt::undefined(Kind::StrictAliasing, action);
            return Err(halt.note(store, format!("this store made it {actual}")));
        }
    }
    Ok(())
}

pub fn write(access: TypedAccess, object: &mut MemoryObject, range: Range<usize>) -> Outcome {
    if !is_declared_as(object, range.start, access, ReadOrWrite::Write)? {
        object.shadows().typed_by.fill(range, access.site);
    }
    Ok(())
}

/// For a store that has no type.
pub fn forget(object: &mut MemoryObject, range: Range<usize>) {
    if let Some(shadows) = &mut object.shadows {
        shadows.typed_by.fill(range, Site::default());
    }
}

/// Objects if the declared scalar at `offset` is like nothing in `assumed_type`.
pub fn admit(object: &MemoryObject, offset: u64, assumed_type: &AssumedType) -> Outcome {
    let Some(shape) = object.info.shape.filter(|_| offset < object.size) else { return Ok(()) };
    let Shape { parts, spelling, .. } = leaf(shape, offset as usize).shape;
    if !matches!(parts, Parts::Scalar(class) if class.is_none_or(|it| !assumed_type.classes.contains(&it)))
    {
        return Ok(());
    }
    let (name, wanted) = (object.name(), &assumed_type.spelling);
    let action =
        format!("takes byte {offset} of {name} for `{wanted}`, but what is there is `{spelling}`");
    Err(object.introduce(Halt::undefined(Kind::StrictAliasing, action)))
}

/// The same for memory that has the type of its last store.
pub fn admit_read(
    program: &LoadedProgram,
    object: &MemoryObject,
    offset: u64,
    assumed_type: &AssumedType,
) -> Outcome {
    let Some(shadows) = object.shadows.as_ref().filter(|_| offset < object.size) else {
        return Ok(());
    };
    let store = shadows.typed_by.get(offset as usize);
    match program.tag(store) {
        Some(stored) if !assumed_type.classes.contains(&&*stored.scalar) => {
            let (wanted, actual) = (&assumed_type.spelling, spelled(&stored.scalar));
            let action = format!("reads as `{wanted}` what was stored as {actual}");
            Err(Halt::undefined(Kind::StrictAliasing, action)
                .note(store, format!("this store made it {actual}")))
        }
        _ => Ok(()),
    }
}

/// Objects if `scanf` is to store a number of this size and kind in a variable of another.
pub fn admit_number(object: &MemoryObject, offset: usize, size: u64, is_float: bool) -> Outcome {
    let Some(shape) = object.info.shape.map(|shape| leaf(shape, offset).shape) else {
        return Ok(());
    };
    let Parts::Scalar(class) = shape.parts else { return Ok(()) };
    if shape.size == size && is_float == matches!(class, Some("float" | "double" | "long_double")) {
        return Ok(());
    }
    let kind = if is_float { "a floating-point number" } else { "an integer" };
    let (name, spelling) = (object.name(), &shape.spelling);
    let action = format!("stores {kind} of {size} bytes in {name}, where there is `{spelling}`");
    Err(object.introduce(Halt::undefined(Kind::WrongFormat, action)))
}

/// Whether a declaration allows the access. It is `false` where no declaration has a say.
fn is_declared_as(
    object: &MemoryObject,
    offset: usize,
    access: TypedAccess,
    act: ReadOrWrite,
) -> Outcome<bool> {
    let Some(shape) = object.info.shape else { return Ok(false) };
    if is_plainly_declared_as(shape, offset, access.tag) {
        return Ok(true);
    }
    let leaf = leaf(shape, offset);
    if leaf.is_volatile && access.sharing == Sharing::Plain {
        let action =
            format!("{act} {} without the `volatile` that it is declared with", object.name());
        return Err(object.introduce(Halt::undefined(Kind::LostVolatile, action)));
    }
    let class = match leaf.shape.parts {
        Parts::Untyped => return Ok(false),
        Parts::Scalar(Some(class)) if leaf.within == 0 => class,
        _ => "",
    };
    let members = leaf.members.iter().rev().copied();
    let Some((wanted, actual)) = mismatch(access, object.info.site, class, members) else {
        return Ok(true);
    };
    let actual =
        if class == access.tag.scalar { actual } else { format!("`{}`", leaf.shape.spelling) };
    let name = object.name();
    let action = if leaf.shape.size == object.size && leaf.within == 0 {
        format!("{act} {name} as {wanted}, but it is {actual}")
    } else {
        format!("{act} byte {offset} of {name} as {wanted}, but what is there is {actual}")
    };
    Err(object.introduce(Halt::undefined(Kind::StrictAliasing, action)))
}

/// The commonest case: a scalar, or an element of an array of them, that is accessed as itself.
fn is_plainly_declared_as(shape: &Shape, offset: usize, tag: &TypeTag) -> bool {
    let element = if let Parts::Array(element) = &shape.parts { element } else { shape };
    matches!(element.parts, Parts::Scalar(Some(class)) if tag.scalar == class)
        && !(shape.volatile || element.volatile)
        && element.size.is_power_of_two()
        && offset as u64 & (element.size - 1) == 0
        && (offset as u64) < shape.size
}

/// What the access takes the object for and what it was made at `typed_at`, if the two differ.
fn mismatch<'a>(
    TypedAccess { program, site, tag, .. }: TypedAccess,
    typed_at: Site,
    class: &str,
    members: impl Iterator<Item = &'a Name>,
) -> Option<(String, String)> {
    if tag.scalar != class {
        return Some((spelled(&tag.scalar), spelled(class)));
    }
    let differ = |&(one, other): &(&Name, &Name)| {
        one != other && !program.is_same_untagged_member((site, one), (typed_at, other))
    };
    let (wanted, actual) = tag.members.iter().zip(members).find(differ)?;
    Some((format!("the member `{wanted}`"), format!("the member `{actual}`")))
}

fn spelled(class: &str) -> String {
    match class {
        "pointer" => "a pointer".to_owned(),
        // The rule pays no heed to sign, so a tag does not record it.
        "short" | "int" | "long" | "long_long" => {
            format!("a signed or unsigned `{}`", class.replace('_', " "))
        }
        _ => format!("`{}`", class.replace('_', " ")),
    }
}
