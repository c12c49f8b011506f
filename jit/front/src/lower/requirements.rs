//! The rules of the language that no instruction shows, spelled out for the abstract machine.
//!
//! As in [`annotate`](super::annotate), nothing here adds anything in any other compilation.

use super::function::Lowering;
use super::nonnull_parameters;
use crate::syntax::BinaryOperator;
use crate::typed::{Expression, ExpressionKind, Global};
use crate::types::{FunctionType, PointerRole, Type, TypeKind};
use base::checking::Kind;
use base::source::{Name, Span};
use ir::{Annotation, BinaryOp, Mark, Op, Predicate, Relation, Requirement, Value};
use std::rc::Rc;

/// Each takes an `unsigned char` or `EOF` (C17 7.4).
const CHARACTER_FUNCTIONS: [&str; 14] = [
    "isalnum", "isalpha", "isblank", "iscntrl", "isdigit", "isgraph", "islower", "isprint",
    "ispunct", "isspace", "isupper", "isxdigit", "tolower", "toupper",
];

impl Lowering<'_> {
    /// Whether the machine is to hold this code to the language's rules.
    pub fn is_checked(&self) -> bool {
        self.flags.checking && !self.unit.is_library
    }

    fn require(&mut self, nonzero: Value, kind: Kind, complaint: String, span: Span) {
        if !matches!(self.function[nonzero].op, Op::Alloca { .. } | Op::Symbol(_)) {
            self.mark(nonzero, Annotation::Require(Rc::new(Requirement { kind, complaint })), span);
        }
    }

    /// Requires that `value` lies from `low` to `low + width`.
    fn require_within(
        &mut self,
        value: Value,
        (low, width): (i64, i64),
        kind: Kind,
        complaint: &str,
        span: Span,
    ) {
        let holds = self.for_checking(|it| {
            let mut code = it.at(span);
            let distance = code.binary_with(BinaryOp::Sub, value, low);
            let width = code.function.int(code.function[value].ty, width);
            let holds = code.compare(Predicate::Ule, distance, width);
            code.resize(holds, ir::Type::I8, false)
        });
        self.require(holds, kind, complaint.into(), span);
    }

    /// The values that a read of this type may find.
    pub fn read_annotation(&self, ty: &Type) -> Annotation {
        match &ty.kind {
            TypeKind::Enum(it) if let Some((low, high)) = it.range.get() => {
                Annotation::ReadWithin(low, high)
            }
            _ if ty.is_bool() => Annotation::ReadWithin(0, 1),
            _ => Annotation::Read,
        }
    }

    /// `pointer` is about to stand for an object of type `target`.
    pub fn require_aligned(&mut self, pointer: Value, target: &Type, span: Span) {
        if self.is_checked() && target.is_complete() && target.align() > 1 {
            self.mark(pointer, Annotation::Mark(Mark::Aligned, target.align().into()), span);
        }
    }

    /// In C, even to make a misaligned pointer is undefined (C17 6.3.2.3p7).
    pub fn check_conversion(&mut self, value: Value, from: &Type, to: &Type, span: Span) {
        if let (Some(_), Some(target)) = (from.pointee(), to.pointee())
            && !self.flags.standard.is_cxx()
        {
            self.require_aligned(value, target, span);
        }
    }

    /// A reference, or `this`, is made of the address of `object`.
    pub fn check_binding(&mut self, address: Value, object: &Expression) {
        if self.is_checked() && matches!(object.kind, ExpressionKind::Dereference(_)) {
            let complaint = "is used as an object, but the pointer to it is null".into();
            self.require(address, Kind::NullDereference, complaint, object.span);
        }
    }

    /// The length of a variable-length array has just been worked out (C17 6.7.6.2p5).
    pub fn check_length(&mut self, length: Value, span: Span) {
        if self.is_checked() {
            let complaint = "is the length of an array, and is not above zero";
            self.require_within(length, (1, i64::MAX - 1), Kind::OutOfBounds, complaint, span);
        }
    }

    /// C++ leaves the order of unrelated pointers unspecified, where C leaves it undefined.
    pub fn check_comparison(&mut self, op: BinaryOperator, [lhs, rhs]: [Value; 2], span: Span) {
        if !self.is_checked()
            || self.flags.standard.is_cxx()
            || self.function[lhs].ty != ir::Type::Ptr
        {
            return;
        }
        // Old code writes `p > 0` for `p != 0`, and every compiler reads it so.
        if [lhs, rhs].iter().all(|&it| self.function.as_int(it).is_none()) {
            let is_equality = matches!(op, BinaryOperator::Equal | BinaryOperator::NotEqual);
            let relation = if is_equality { Relation::Equality } else { Relation::Order };
            self.mark(lhs, Annotation::Related(relation, rhs), span);
        }
    }

    /// `left` is the first of two operands that are about to be subtracted.
    pub fn check_difference(&mut self, left: &Expression, operands: [Value; 2], span: Span) {
        if !self.is_checked() || left.ty.role != PointerRole::Subtracted {
            return;
        }
        let pointers = operands.map(|it| match self.function[it].op {
            Op::Cast { value, .. } if self.function[value].ty == ir::Type::Ptr => Some(value),
            _ => None,
        });
        if let ([Some(lhs), Some(rhs)], ExpressionKind::Convert(pointer)) = (pointers, &left.kind) {
            let is_bytewise = pointer.ty.pointee().is_none_or(|it| it.bytes() <= 1);
            let relation =
                if is_bytewise { Relation::ByteDifference } else { Relation::Difference };
            self.mark(lhs, Annotation::Related(relation, rhs), span);
        }
    }

    /// What a declaration, or the standard, demands of the argument at `position`.
    pub fn check_argument(
        &mut self,
        callee: &Global,
        position: usize,
        argument: &Expression,
        value: Value,
    ) {
        let Some(name) = name_of(callee).filter(|_| self.is_checked()) else { return };
        let ty = self.function[value].ty;
        if ty == ir::Type::Ptr
            && !argument.ty.is_reference()
            && nonnull_parameters(callee).contains(&position)
        {
            let complaint = format!("is null, which `{name}` does not allow, even for no bytes");
            let complaint = match callee.definition {
                None if base::library::provides(name) => complaint,
                _ => format!("is null, though `{name}` declares that parameter `nonnull`"),
            };
            self.require(value, Kind::NullDereference, complaint, argument.span);
        }
        if ty == ir::Type::I32 && callee.definition.is_none() && CHARACTER_FUNCTIONS.contains(&name)
        {
            let complaint = format!("is neither an `unsigned char` nor `EOF`, as `{name}` needs");
            self.require_within(value, (-1, 256), Kind::InvalidArgument, &complaint, argument.span);
        }
    }

    /// A call through a pointer, or a cast, must have the function's own type (C17 6.5.2.2p9).
    pub fn check_callee(&mut self, callee: &Expression, target: Value, span: Span) {
        let is_by_name = matches!(&callee.kind, ExpressionKind::Address(_));
        let function = callee.ty.pointee().and_then(Type::function);
        if let Some(function) = function.filter(|it| it.has_prototype)
            && self.flags.checking
            && !is_by_name
        {
            self.mark(target, Annotation::CalledAs(spelled(function)), span);
        }
    }

    /// What holds as a function begins, when its parameters have their values.
    pub fn check_entry(&mut self, global: &Global) {
        if !self.is_checked() {
            return;
        }
        let nothing = self.function.zero(ir::Type::Ptr);
        if let Some(function) = global.ty.function().filter(|it| it.has_prototype) {
            self.mark(nothing, Annotation::DefinedAs(spelled(function)), global.span);
        }
        let nonnull = nonnull_parameters(global);
        for (position, (id, _)) in self.source.parameters.iter().enumerate() {
            let local = &self.unit.locals[*id];
            let index = self.convention.position(position) as usize;
            let Some(&value) = self.function.parameters().get(index) else { continue };
            if let Some(bytes) = local.promised_bytes {
                self.mark(value, Annotation::Mark(Mark::Spans, bytes), local.span);
            }
            let is_bound = local.ty.is_reference() || local.name.as_deref() == Some("this");
            if nonnull.contains(&position) && !is_bound {
                let complaint = "is null, though it is declared `nonnull`".into();
                self.require(value, Kind::NullDereference, complaint, local.span);
            }
        }
        self.mark_destruction(Mark::Destroying, global.span);
    }

    /// What holds as it returns `values`.
    pub fn check_return(&mut self, global: &Global, values: &[Value], span: Span) {
        if !self.is_checked() {
            return;
        }
        if let (&[result], true) = (values, global.attributes.returns_nonnull) {
            let complaint = "returns null from a function that is declared `returns_nonnull`";
            self.require(result, Kind::NullDereference, complaint.into(), span);
        }
        self.mark_destruction(Mark::Destroyed, span);
    }

    /// In C it is only the use of the missing result that is undefined.
    pub fn check_missing_return(&mut self, name: &str, span: Span) {
        if self.is_checked() && self.flags.standard.is_cxx() {
            let never = self.function.zero(ir::Type::I8);
            let complaint = format!("ends `{name}`, which has returned no value");
            self.require(never, Kind::MissingReturn, complaint, span);
        }
    }

    fn mark_destruction(&mut self, mark: Mark, span: Span) {
        if let Some(object @ Expression { kind: ExpressionKind::Dereference(this), .. }) =
            self.source.destroys.as_deref()
        {
            let this = self.for_checking(|it| it.value(this));
            self.mark(this, Annotation::Mark(mark, object.ty.bytes()), span);
        }
    }
}

fn name_of(global: &Global) -> Option<&str> {
    global.short_name.as_deref().or(global.name.as_deref())
}

fn spelled(function: &FunctionType) -> Name {
    let parameters = function.parameters.iter().map(family);
    let parameters: Vec<_> = parameters.chain(function.variadic.then(|| "...".into())).collect();
    format!("{}({})", family(&function.result), parameters.join(", ")).into()
}

/// A type without what two units, or two compatible declarations, may spell differently.
fn family(ty: &Type) -> String {
    match &ty.kind {
        TypeKind::Pointer(target) => format!("{} *", family(target)).replace("* *", "**"),
        TypeKind::Array(array) => format!("{} []", family(&array.element)),
        TypeKind::Function(_) => "function".into(),
        TypeKind::Record(record) => match &record.tag {
            Some(tag) => format!("struct {tag}"),
            None => "struct".into(),
        },
        _ => ty.integer().map_or(ty.unqualified(), Type::from).to_string(),
    }
}
