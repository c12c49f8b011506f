//! Initialization ([dcl.init]): from a type and what it is given, to the value that it begins as.
//!
//! A class's value is built in the object that receives it, so a prvalue is never copied. A
//! reference's value is a pointer.

use super::overload::{CallArguments, EvaluationOrder, OverloadResult};
use super::prelude::*;
use super::rank::{self, UserConversions};
use crate::constant::Number;

/// An argument or an initializer, checked as far as it can be without knowing what it is for.
#[derive(Clone)]
pub enum Argument {
    Value(Expression),
    List(Rc<[ListItem]>, Span),
    /// The name of several functions, or of a template.
    Overloads(Rc<super::overload::Overloads>, Span),
}

/// One value in braces, with the member that it is designated for.
pub type ListItem = (Option<Identifier>, Argument);

impl From<Expression> for Argument {
    fn from(value: Expression) -> Argument {
        Argument::Value(value)
    }
}

impl Argument {
    pub fn value(&self) -> Option<&Expression> {
        if let Argument::Value(value) = self { Some(value) } else { None }
    }

    pub fn span(&self) -> Span {
        match self {
            Argument::Value(value) => value.span,
            Argument::List(_, span) | Argument::Overloads(_, span) => *span,
        }
    }

    pub fn into_value(self) -> Result<Expression> {
        match self {
            Argument::Value(value) => Ok(value),
            Argument::List(_, span) => error(span, "nothing gives this list in braces a type"),
            Argument::Overloads(_, span) => {
                error(span, "this names several functions, and nothing says which is meant")
            }
        }
    }
}

pub enum InitializerForm {
    /// After `=`.
    Copy(Argument),
    Parenthesized(Vec<Argument>, Span),
    Braced(Rc<[ListItem]>, Span),
}

impl InitializerForm {
    pub fn sole_value(&self) -> Option<&Expression> {
        match self {
            InitializerForm::Copy(only) => only.value(),
            InitializerForm::Parenthesized(all, _) if let [only] = &all[..] => only.value(),
            InitializerForm::Braced(all, _) if let [(None, only)] = &all[..] => only.value(),
            _ => None,
        }
    }
}

impl Checker<'_> {
    pub(super) fn given(&mut self, init: &cxx::Init) -> Result<InitializerForm> {
        Ok(match init {
            cxx::Init::Copy(value) => InitializerForm::Copy(self.unconverted(value)?),
            cxx::Init::Parenthesized(values, span) => {
                InitializerForm::Parenthesized(self.arguments(values)?, *span)
            }
            cxx::Init::Braced(list) => InitializerForm::Braced(self.list_items(list)?, list.span),
        })
    }

    pub(super) fn initialize(&mut self, ty: &Type, given: InitializerForm) -> Result<Expression> {
        match given {
            InitializerForm::Copy(value) => {
                self.copy_initialize(ty, value, Purpose::Initialization)
            }
            InitializerForm::Parenthesized(values, span) => {
                self.direct_initialize(ty, values, span)
            }
            InitializerForm::Braced(items, span) => {
                self.list_initialize(ty, &items, UserConversions::Explicit, span)
            }
        }
    }

    pub(super) fn copy_initialize(
        &mut self,
        ty: &Type,
        argument: Argument,
        purpose: Purpose,
    ) -> Result<Expression> {
        self.convert_argument(ty, argument, UserConversions::Implicit, purpose)
    }

    pub(super) fn direct_initialize(
        &mut self,
        ty: &Type,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Expression> {
        self.direct_initialize_for(Purpose::Initialization, ty, arguments, span)
    }

    pub(super) fn direct_initialize_for(
        &mut self,
        purpose: Purpose,
        ty: &Type,
        mut arguments: Vec<Argument>,
        span: Span,
    ) -> Result<Expression> {
        let is_own_prvalue =
            |it: &Expression| it.ty.is_same_unqualified(ty) && category(it).is_none();
        self.complete(ty, span)?;
        match &arguments[..] {
            [] => self.value_initialize(ty, span),
            [Argument::Value(only)] if !ty.is_class() || is_own_prvalue(only) => self
                .convert_argument(ty, arguments.swap_remove(0), UserConversions::Explicit, purpose),
            [_] if !ty.is_aggregate() => {
                self.copy_initialize(ty, arguments.swap_remove(0), purpose)
            }
            _ if self.is_aggregate(ty) && !self.can_construct(ty, &arguments, span)? => {
                let items: Vec<_> = arguments.into_iter().map(|it| (None, it)).collect();
                self.aggregate(ty, &items, false, span)
            }
            _ if ty.is_class() => {
                self.construct(ty, CallArguments::new(arguments, span), UserConversions::Explicit)
            }
            _ => {
                error(span, format!("`{ty}` is initialized by one value, not {}", arguments.len()))
            }
        }
    }

    pub(super) fn convert_argument(
        &mut self,
        ty: &Type,
        argument: Argument,
        allow: UserConversions,
        purpose: Purpose,
    ) -> Result<Expression> {
        let span = argument.span();
        let value = match argument {
            Argument::List(items, span) => {
                return self.list_initialize(ty, &items, UserConversions::Implicit, span);
            }
            Argument::Overloads(set, span) => self.overload_for(&set, ty, span)?,
            Argument::Value(value) => value,
        };
        if ty.is_array() {
            return self.string_array(ty, &value).unwrap_or_else(|| {
                error(span, format!("the array `{ty}` needs values in braces, not `{}`", value.ty))
            });
        }
        let Some(conversion) = self.conversion(&value, ty, allow)? else {
            return Err(self.mismatch(&value, ty, purpose));
        };
        let target = ty.without_reference();
        let value = match conversion.via {
            Some(OverloadResult::Ambiguous(..)) => {
                return error(
                    span,
                    format!("`{}` converts to `{target}` in more than one way", value.ty),
                );
            }
            Some(OverloadResult::One(id))
                if self.cxx.routines[&id].name.name == cxx::CONSTRUCTOR =>
            {
                self.run_constructor(id, target, CallArguments::new(vec![value.into()], span))?
            }
            Some(OverloadResult::One(id)) => {
                self.finish_call(id, CallArguments::on(value, Vec::new(), span))?
            }
            None => value,
        };
        if ty.is_reference() {
            self.bind_reference(ty, value)
        } else if !ty.is_class() {
            let value = self.load(value)?;
            Ok(convert(value, ty.unqualified()))
        } else if category(&value).is_none() {
            Ok(value)
        } else {
            self.construct(ty, CallArguments::new(vec![value.into()], span), allow)
        }
    }

    fn mismatch(&self, value: &Expression, ty: &Type, purpose: Purpose) -> Box<Diagnostic> {
        let is_related = ty.without_reference().is_same_unqualified(&value.ty);
        let what = match (ty.reference(), is_rvalue(value)) {
            (Some(Reference::Lvalue), true) if is_related => "a temporary ",
            (Some(Reference::Rvalue), false) if is_related => "a named ",
            _ => "",
        };
        Diagnostic::error(
            value.span,
            format!("{purpose} needs `{ty}`, but this is {what}`{}`", value.ty),
        )
    }

    /// The value is of the referred type, or becomes so by a standard conversion.
    fn bind_reference(&mut self, ty: &Type, value: Expression) -> Result<Expression> {
        let target = ty.without_reference();
        let object = if rank::binds_directly(&value, target) {
            self.object(value)?
        } else {
            let value = self.load(value)?;
            self.materialize(convert(value, target.unqualified()))?
        };
        Ok(Expression { ty: ty.unqualified(), ..self.address(object) })
    }

    /// `None` unless the value is a string literal that could fill such an array.
    pub(super) fn string_array(
        &mut self,
        ty: &Type,
        value: &Expression,
    ) -> Option<Result<Expression>> {
        let (given, element, span) =
            (self.literal_length(ty, value)?, ty.as_array()?.element.unqualified(), value.span);
        let room = length(ty).unwrap_or(given);
        if given > room {
            return Some(error(
                span,
                format!("this string and its final zero do not fit in `{ty}`"),
            ));
        }
        let text =
            Expression { ty: element.clone().array(Length::Fixed(given)), ..read(value.clone()) };
        let initializer =
            Some(Initializer { is_exhaustive: given == room, ..Initializer::of(text) });
        Some(Ok(constructed(
            Construction { initializer, ..Construction::default() },
            &element.array(Length::Fixed(room)),
            span,
        )))
    }

    pub(super) fn list_initialize(
        &mut self,
        ty: &Type,
        items: &[ListItem],
        allow: UserConversions,
        span: Span,
    ) -> Result<Expression> {
        let (target, purpose) = (ty.without_reference(), Purpose::Initialization);
        self.complete(target, span)?;
        let only = if let [(None, only)] = items { only.value() } else { None };
        let is_related = only.is_some_and(|only| only.ty.is_same_unqualified(target));
        if let Some(only) = only.filter(|_| is_related && (ty.is_reference() || !ty.is_array())) {
            return self.convert_argument(ty, only.clone().into(), allow, purpose);
        } else if ty.is_reference() {
            require!(rank::takes_temporaries(ty), span, "`{ty}` cannot refer to a temporary");
            let value = self.list_initialize(target, items, allow, span)?;
            return self.bind_reference(ty, value);
        } else if let Some(text) = only.and_then(|only| self.string_array(ty, only)) {
            return text;
        } else if let Some(element) = self.list_element(ty) {
            return self.make_list(ty, &element, items, span);
        } else if self.is_aggregate(ty) {
            return self.aggregate(ty, items, true, span);
        }
        require!(
            items.iter().all(|item| item.0.is_none()),
            span,
            "`{ty}` is not an aggregate, so it takes no designators"
        );
        if ty.is_class()
            && !(items.is_empty() && self.can_construct(ty, &[], span)?)
            && let Some((id, call)) = self.list_constructor(ty, items, span)?
        {
            self.require_implicit(id, ty, allow, span)?;
            return self.run_constructor(id, ty, call);
        }
        match (items, only) {
            ([], _) => self.value_initialize(ty, span),
            _ if ty.is_class() => {
                let call =
                    CallArguments::new(items.iter().map(|item| item.1.clone()).collect(), span);
                self.construct(ty, CallArguments { order: EvaluationOrder::Braced, ..call }, allow)
            }
            (_, Some(only))
                if ty.is_enum() && only.ty.is_integer() && allow == UserConversions::Explicit =>
            {
                self.static_cast(ty, only.clone(), span)
            }
            ([(_, only)], _) => self
                .narrowing(ty, only)
                .and_then(|()| self.convert_argument(ty, only.clone(), allow, purpose)),
            _ => error(span, format!("`{ty}` is initialized by one value, not {}", items.len())),
        }
    }

    /// Braces forbid a conversion that may lose something. As in g++, only a constant makes it an error.
    pub(super) fn narrowing(&mut self, ty: &Type, argument: &Argument) -> Result<()> {
        let Some(value) = argument.value().filter(|it| it.ty.is_arithmetic() && ty.is_arithmetic())
        else {
            return Ok(());
        };
        let value = self.load(value.clone())?;
        let from = value.ty.enum_promotion().or(value.ty.integer());
        let (may_lose, loses) = match (from, ty.integer(), value.constant()) {
            (_, Some(to), Some(Number::Integer(known))) => (false, !to.holds(known)),
            (Some(from), Some(to), _) => (
                !(value.ty.is_enum() || (to.holds(from.smallest()) && to.holds(from.largest()))),
                false,
            ),
            (None, Some(_), known) => (true, known.is_some()),
            (Some(_), None, known) => (known.is_none(), false),
            (None, None, known) => (known.is_none() && value.ty.float() > ty.float(), false),
        };
        let message =
            format!("braces do not allow narrowing this `{}` to `{}`", value.ty, ty.unqualified());
        require!(!loses, value.span, "{message}");
        if may_lose {
            self.warnings.warn(value.span, message);
        }
        Ok(())
    }

    /// `T x;`. Gives nothing if that leaves the object as it was.
    pub(super) fn default_initialize(
        &mut self,
        ty: &Type,
        span: Span,
    ) -> Result<Option<Expression>> {
        require!(!ty.is_reference(), span, "a reference must be initialized");
        let class = ty.innermost_element();
        require!(
            !ty.qualifiers.constant || class.is_class(),
            span,
            "a `const` object must be initialized"
        );
        if !class.is_class() {
            return Ok(None);
        } else if ty.is_array() {
            let is_needed = self.default_initialize(class, span)?.is_some();
            return is_needed
                .then(|| {
                    self.each_element(ty, span, |it, ty| {
                        Ok(it.default_initialize(ty, span)?.expect("it is needed"))
                    })
                })
                .transpose();
        }
        let value =
            self.construct(ty, CallArguments::new(Vec::new(), span), UserConversions::Explicit)?;
        Ok(Some(value).filter(
            |it| !matches!(&it.kind, ExpressionKind::Construct(it) if it.effects.is_empty()),
        ))
    }

    /// `T()`: zeros, unless the class has a constructor of its own to say otherwise.
    pub(super) fn value_initialize(&mut self, ty: &Type, span: Span) -> Result<Expression> {
        require!(!ty.is_reference(), span, "a reference must be initialized");
        if !ty.is_aggregate() {
            return Ok(convert(long(0, span), ty.unqualified()));
        } else if ty.is_array() && ty.is_managed() {
            return self.each_element(ty, span, |checker, element| {
                checker.value_initialize(element, span)
            });
        }
        let zeros = Some(Initializer { items: Vec::new(), is_exhaustive: ty.data_bytes() == 0 });
        if ty.is_array() {
            return Ok(constructed(
                Construction { initializer: zeros, ..Construction::default() },
                ty,
                span,
            ));
        }
        let call = CallArguments::new(Vec::new(), span);
        let id = self.constructor(ty, &call, UserConversions::Explicit)?;
        let mut value = self.run_constructor(id, ty, call)?;
        if let (ExpressionKind::Construct(it), true) =
            (&mut value.kind, self.cxx.routines[&id].is_defaulted)
        {
            it.initializer = zeros;
        }
        Ok(value)
    }

    /// An array, each of whose elements begins as `value` gives.
    pub(super) fn each_element(
        &mut self,
        ty: &Type,
        span: Span,
        value: impl FnOnce(&mut Self, &Type) -> Result<Expression>,
    ) -> Result<Expression> {
        let (address, array) = self.under_construction(ty, span);
        let each = self.repeat(long(length(ty).unwrap_or(0), span), |checker, index| {
            let element = element(&array, index);
            value(checker, &element.ty).map(|value| initialize(element, value))
        })?;
        Ok(constructed(Construction { address, initializer: None, effects: vec![each] }, ty, span))
    }

    fn construct(
        &mut self,
        ty: &Type,
        call: CallArguments,
        allow: UserConversions,
    ) -> Result<Expression> {
        let id = self.constructor(ty, &call, allow)?;
        self.run_constructor(id, ty, call)
    }

    fn run_constructor(
        &mut self,
        id: GlobalId,
        ty: &Type,
        mut call: CallArguments,
    ) -> Result<Expression> {
        let span = call.span;
        if !self.cxx.routines[&id].is_trivial {
            let (address, object) = self.under_construction(ty, span);
            let effects =
                vec![self.finish_call(id, CallArguments { object: Some(object), ..call })?];
            return Ok(constructed(Construction { address, initializer: None, effects }, ty, span));
        }
        self.use_routine(id, span)?;
        match call.arguments.pop() {
            None => Ok(constructed(Construction::default(), ty, span)),
            Some(source) => self.trivial_source(id, source).map(read),
        }
    }

    /// The object whose bytes a trivial copy takes.
    pub(super) fn trivial_source(&mut self, id: GlobalId, source: Argument) -> Result<Expression> {
        let parameter = self.cxx.routines[&id].signature.parameters[0].clone();
        match source {
            Argument::Value(value)
                if value.ty.is_same_unqualified(parameter.without_reference()) =>
            {
                self.object(value)
            }
            other => self.copy_initialize(&parameter, other, Purpose::Initialization).map(outcome),
        }
    }
}
