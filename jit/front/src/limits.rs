//! How large and how deep a translation unit may be, once it is preprocessed.
//!
//! The limits on depth are what let every later stage recurse over trees and types without care.

/// Brackets, statements, declarators and prefix operators inside one another.
pub const NESTING: u32 = 1_000;
/// The operators between an expression's root and its furthest leaf, as in one long sum.
pub const EXPRESSION_HEIGHT: u32 = 16_000;
/// The pointers, arrays and parameters in one type, with every `typedef` written out.
pub const TYPE_PARTS: u16 = 4_000;
/// The elements that the range designators of one initializer may add to it.
pub const REPEATED_ELEMENTS: u64 = 1 << 20;
/// One function's computed `goto`s, times the labels that they may lead to.
pub const COMPUTED_JUMPS: usize = 1 << 20;
/// The bytes of one frame, and of all the static objects of a unit together.
pub const STORAGE_BYTES: u64 = 1 << 30;
/// The bytes of a type. Bit offsets into it still fit in 64 bits.
pub const TYPE_BYTES: u64 = 1 << 60;
pub const ALIGNMENT: u32 = 1 << 12;
/// Templates that are instantiated because of one another, in one chain.
pub const INSTANTIATION_DEPTH: u32 = 900;
/// The instances of all the templates of a unit together.
pub const INSTANCES: usize = 20_000;
/// The bytes of an instance's name, with its arguments written out.
pub const INSTANCE_NAME: usize = 4_000;
/// The operations in one constant evaluation, and the calls in progress during it.
pub const EVALUATION_STEPS: u64 = 8_000_000;
pub const EVALUATION_DEPTH: usize = 512;
