//! What attributes mean. Each is obeyed, or cannot change a result and is passed over, or is refused.

use super::library::lists;
use super::{Checker, error, require, supported, unsupported};
use crate::syntax::{Attribute, Expression, ExpressionKind, Identifier, Operand};
use crate::types::{Integer, Type};
use crate::{limits, literal};
use base::diagnostic::Result;
use base::source::Span;
use ir::{Inlining, MustWrite, Purity};

/// These only guide warnings, the linker or optimizations that asif does not have.
const HARMLESS: &str = "access alloc_align alloc_size artificial assume assume_aligned cdecl cold \
    common counted_by deprecated designated_init error externally_visible fallthrough fastcall \
    fd_arg flatten format format_arg gcc_struct hot leaf likely no_icf no_instrument_function \
    no_profile_instrument_function no_reorder no_sanitize no_sanitize_address no_sanitize_thread \
    no_sanitize_undefined no_split_stack no_stack_protector noclone nocommon nodebug nodiscard \
    noescape nonstring noplt nothrow regparm reproducible retain sentinel \
    stack_protect stdcall sysv_abi tls_model unlikely unsequenced visibility warn_unused_result \
    warning";

/// These would change what a program does. C has a part of `alias` and `weak`, but too little for
/// `__has_attribute` to promise them.
const REFUSED: &str = "address_space alias copy ext_vector_type hardbool ifunc interrupt ms_abi \
    ms_struct musttail naked noinit optimize optnone overloadable persistent scalar_storage_order \
    section symver target target_clones transparent_union vector_size weak weakref \
    zero_call_used_regs";

/// What `aligned` asks for when it does not say.
const LARGEST_NATURAL_ALIGNMENT: u32 = 16;

#[derive(Default)]
pub struct DeclaredAttributes {
    pub packed: bool,
    pub aligned: Option<u32>,
    /// The size that `mode` gives an integer.
    pub mode: Option<u64>,
    pub may_alias: bool,
    pub uninitialized: bool,
    pub unused: bool,
    pub gnu_inline: bool,
    pub cleanup: Option<Identifier>,
    pub weak: Option<Span>,
    /// What `alias` names.
    pub alias: Option<Identifier>,
    /// The parameter from 1, whether the promise holds only on success, and where it was made.
    pub must_write: Vec<MustWriteAttribute>,
    /// `nonnull` with no list, which speaks of every pointer parameter.
    pub are_all_nonnull: bool,
    pub function: ir::Attributes,
}

impl Checker<'_> {
    pub(super) fn attributes<'s>(
        &mut self,
        list: impl IntoIterator<Item = &'s Attribute>,
    ) -> Result<DeclaredAttributes> {
        let mut all = DeclaredAttributes::default();
        list.into_iter().try_for_each(|attribute| self.attribute(attribute, &mut all))?;
        Ok(all)
    }

    fn attribute(&mut self, attribute: &Attribute, all: &mut DeclaredAttributes) -> Result<()> {
        let Identifier { name, span } = &attribute.name;
        match (name.as_str(), &attribute.arguments[..]) {
            ("packed", _) => all.packed = true,
            ("aligned", []) => all.aligned = all.aligned.max(Some(LARGEST_NATURAL_ALIGNMENT)),
            ("aligned", [bytes]) => all.aligned = all.aligned.max(self.alignment(bytes)?),
            ("mode", [mode]) => all.mode = Some(mode_bytes(&word(mode)?)?),
            ("may_alias", _) => all.may_alias = true,
            ("uninitialized", _) => all.uninitialized = true,
            ("unused" | "maybe_unused", _) => all.unused = true,
            ("gnu_inline", _) => all.gnu_inline = true,
            ("cleanup", [function]) => all.cleanup = Some(word(function)?),
            ("must_write" | "must_write_if_true", [position]) => {
                let position = self.integer_constant(position, "a parameter's position")?;
                let (only_if_true, span) = (name != "must_write", *span);
                all.must_write.push(MustWriteAttribute {
                    position,
                    only_if_true,
                    array_bytes: None,
                    span,
                });
            }
            ("weak", _) if self.language.rules().has_weak_and_alias => {
                (all.weak, all.function.inlining) = (Some(*span), Inlining::Never)
            }
            ("alias", [target]) if self.language.rules().has_weak_and_alias => {
                all.alias = Some(quoted(target)?)
            }
            ("noinline" | "noipa", _) => all.function.inlining = Inlining::Never,
            ("always_inline", _) => all.function.inlining = Inlining::Always,
            ("pure", _) => all.function.purity = all.function.purity.max(Purity::Pure),
            ("const", _) => all.function.purity = Purity::Const,
            ("noreturn" | "Noreturn", _) => all.function.no_return = true,
            ("nonnull", []) => all.are_all_nonnull = true,
            ("nonnull", positions) => {
                for position in positions {
                    let position = self.integer_constant(position, "a parameter's position")?;
                    all.function.nonnull.extend(u32::try_from(position - 1));
                }
            }
            ("returns_nonnull", _) => all.function.returns_nonnull = true,
            ("returns_twice", _) => all.function.returns_twice = true,
            ("malloc", _) => all.function.returns_fresh = true,
            ("used", _) => (all.function.used, all.unused) = (true, true),
            ("constructor", given) => all.function.constructor = Some(self.priority(given)?),
            ("destructor", given) => all.function.destructor = Some(self.priority(given)?),
            ("aligned" | "mode" | "cleanup" | "must_write" | "must_write_if_true", _) => {
                return error(*span, format!("the attribute `{name}` takes one argument"));
            }
            _ if lists(HARMLESS, name) => {}
            _ if is_refused(name) => {
                return unsupported(*span, format!("asif does not support the attribute `{name}`"));
            }
            _ => self
                .warnings
                .warn(*span, format!("there is no attribute `{name}`, so it is ignored")),
        }
        Ok(())
    }

    fn priority(&mut self, given: &[Expression]) -> Result<u16> {
        let Some(given) = given.first() else { return Ok(u16::MAX) };
        let priority = u16::try_from(self.integer_constant(given, "a priority")?);
        priority.or_else(|_| error(given.span, "a priority must be between 0 and 65535"))
    }

    /// What `_Alignas` asks for. Zero asks for nothing.
    pub(super) fn alignment_specifier(&mut self, operand: &Operand) -> Result<Option<u32>> {
        match operand {
            Operand::Expression(bytes) => self.alignment(bytes),
            Operand::Type(_) => self.alignment_of(operand).map(Some),
        }
    }

    fn alignment(&mut self, bytes: &Expression) -> Result<Option<u32>> {
        let (span, limit) = (bytes.span, limits::ALIGNMENT);
        let bytes = self.integer_constant(bytes, "an alignment")?;
        let is_power = bytes >= 0 && bytes.count_ones() <= 1;
        require!(is_power, span, "an alignment must be a power of two, and {bytes} is not");
        supported!(bytes <= limit.into(), span, "this alignment is over {limit}, asif's limit");
        Ok((bytes > 0).then_some(bytes as u32))
    }
}

impl DeclaredAttributes {
    /// The specifiers' type, as these attributes change it.
    pub fn adjust(&self, base: &Type, span: Span) -> Result<Type> {
        let mut ty = base.clone();
        if let Some(bytes) = self.mode {
            supported!(
                ty.is_integer(),
                span,
                "asif supports the attribute `mode` only on integers"
            );
            ty = Type::from(Integer::of(bytes, ty.is_signed())).qualified(ty.qualifiers);
        }
        ty.may_alias |= self.may_alias;
        Ok(ty)
    }

    /// Adds what one declaration of a function says to what is already known of it.
    pub fn merge_into(&self, known: &mut ir::Attributes, ty: &Type) -> Result<()> {
        let new = &self.function;
        if new.inlining != Inlining::Default && known.inlining != Inlining::Never {
            known.inlining = new.inlining;
        }
        known.purity = known.purity.max(new.purity);
        known.no_return |= new.no_return;
        known.returns_twice |= new.returns_twice;
        known.returns_fresh |= new.returns_fresh;
        known.used |= new.used;
        known.returns_nonnull |= new.returns_nonnull;
        known.nonnull.extend(&new.nonnull);
        if let Some(function) = ty.function().filter(|_| self.are_all_nonnull) {
            known.nonnull.extend(0..function.parameters.len() as u32);
        }
        known.constructor = new.constructor.or(known.constructor);
        known.destructor = new.destructor.or(known.destructor);
        for promise in &self.must_write {
            let promise = must_write(ty, promise)?;
            known.must_write.retain(|earlier| earlier.parameter != promise.parameter);
            known.must_write.push(promise);
        }
        Ok(())
    }
}

/// A `must_write`, before it is checked against the function's type.
#[derive(Clone)]
pub struct MustWriteAttribute {
    /// Counted from 1.
    pub position: i128,
    only_if_true: bool,
    /// The size of the parameter as it was written, if that was as an array.
    pub array_bytes: Option<u64>,
    span: Span,
}

pub fn is_refused(name: &str) -> bool {
    lists(REFUSED, name)
}

fn must_write(ty: &Type, promise: &MustWriteAttribute) -> Result<MustWrite> {
    let &MustWriteAttribute { position, only_if_true, array_bytes, span } = promise;
    let parameter = u32::try_from(position - 1).unwrap_or(u32::MAX);
    let Some((function, pointer)) =
        ty.function().and_then(|it| Some((it, it.parameters.get(parameter as usize)?)))
    else {
        return error(span, format!("this function has no parameter {position}; the first is 1"));
    };
    let target = pointer.pointee().filter(|target| !target.qualifiers.constant);
    let Some(bytes) = target.and_then(Type::size) else {
        let message = "must point to a writable type of known size";
        return error(span, format!("parameter {position} {message}, but it is `{pointer}`"));
    };
    require!(
        !only_if_true || function.result.is_integer() || function.result.is_pointer(),
        span,
        "`must_write_if_true` needs a function that returns an integer or a pointer"
    );
    Ok(MustWrite { parameter, bytes: array_bytes.unwrap_or(bytes), only_if_true })
}

fn word(argument: &Expression) -> Result<Identifier> {
    match &argument.kind {
        ExpressionKind::Name(name) => Ok(Identifier { name: name.clone(), span: argument.span }),
        _ => error(argument.span, "this attribute's argument must be a name"),
    }
}

fn quoted(argument: &Expression) -> Result<Identifier> {
    let span = argument.span;
    match &argument.kind {
        ExpressionKind::String(text) => {
            Ok(Identifier { name: literal::plain_string(text)?.into(), span })
        }
        _ => error(span, "this attribute's argument must be a string"),
    }
}

fn mode_bytes(mode: &Identifier) -> Result<u64> {
    match mode.name.trim_matches('_') {
        "QI" | "byte" => Ok(1),
        "HI" => Ok(2),
        "SI" => Ok(4),
        "DI" | "word" | "pointer" => Ok(8),
        other => {
            unsupported(mode.span, format!("asif does not support the attribute `mode({other})`"))
        }
    }
}
