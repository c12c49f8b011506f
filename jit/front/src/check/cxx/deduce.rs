//! Working out a template's arguments ([temp.deduct]), and which of two templates is the more special.
//!
//! A parameter's type is matched as it was written against the argument's, which only collects what
//! each template parameter would have to be. Substituting those back is what proves the match.

use super::overload::{CallArguments, Overloads};
use super::prelude::*;
use super::rank::UserConversions;
use super::routine::Routine;
use super::template::{Instantiation, TemplateArgument, TemplateId, TemplateSource};
use crate::syntax::{ArrayLength, Derivation, Operand, Parameters, Specifiers, TypeName};
use std::cmp::Ordering;

/// Stands for "any number". It is added to the parameter's position.
const ARBITRARY: i128 = 101;

struct Deduction<'s> {
    /// With none, `auto` is the one thing to be deduced.
    parameters: &'s [cxx::TemplateParameter],
    found: Vec<Option<TemplateArgument>>,
    /// How many were given, and so are not deduced.
    given: usize,
    scope: ScopeId,
}

impl<'s> Deduction<'s> {
    fn new((syntax, context): &'s TemplateSource, given: &[TemplateArgument]) -> Deduction<'s> {
        let mut found: Vec<_> = given.iter().cloned().map(Some).collect();
        found.resize(syntax.parameters.len().max(given.len()), None);
        Deduction {
            parameters: &syntax.parameters,
            found,
            given: given.len(),
            scope: context.scope,
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|it| it.name.as_ref().is_some_and(|it| it.name == name))
    }

    /// The template parameter that these specifiers name.
    fn named_by(&self, specifiers: &Specifiers) -> Option<usize> {
        match specifiers.named() {
            Some(cxx::Named::Path(path)) => self.position(&path.as_simple()?.name),
            _ => (specifiers.is_auto() && self.parameters.is_empty()).then_some(0),
        }
    }

    /// `None` is what a parameter meets where the argument has another shape than the pattern.
    fn bind(&mut self, position: usize, value: Option<TemplateArgument>) -> bool {
        match (&self.found[position], value) {
            _ if position < self.given => true,
            (Some(known), Some(value)) => known.is_same(&value),
            (None, value @ Some(_)) => {
                std::mem::replace(&mut self.found[position], value).is_none()
            }
            (_, None) => false,
        }
    }

    fn number(&mut self, pattern: &syntax::Expression, value: Option<TemplateArgument>) -> bool {
        match &pattern.kind {
            syntax::ExpressionKind::Name(name) if let Some(position) = self.position(name) => {
                self.bind(position, value)
            }
            _ => true,
        }
    }
}

impl Checker<'_> {
    fn match_type(
        &self,
        it: &mut Deduction,
        specifiers: &Specifiers,
        derivations: &[Derivation],
        ty: Option<&Type>,
    ) -> bool {
        let Some((outermost, rest)) = derivations.split_first() else {
            return self.match_specifiers(it, specifiers, ty);
        };
        let (inner, holds) = match outermost {
            Derivation::Pointer(_) => (ty.and_then(Type::target), true),
            Derivation::Reference(kind, _) => {
                (ty.filter(|ty| ty.reference() == Some(*kind)).and_then(Type::pointee), true)
            }
            Derivation::Array(array) => {
                let count = ty.and_then(length).map(|count| {
                    TemplateArgument::Number(count.into(), Integer::UnsignedLong.into())
                });
                let holds = !matches!(&array.length, ArrayLength::Given(pattern) if !it.number(pattern, count));
                (ty.and_then(Type::as_array).map(|array| &array.element), holds)
            }
            Derivation::Function(parameters) => {
                let (function, mut holds) = (ty.and_then(Type::function), true);
                if let Parameters::Prototype { parameters, .. } = parameters {
                    for (index, pattern) in parameters.iter().enumerate() {
                        holds &= self.match_name(
                            it,
                            pattern,
                            function.and_then(|it| it.parameters.get(index)),
                        );
                    }
                }
                (function.map(|function| &function.result), holds)
            }
        };
        holds && self.match_type(it, specifiers, rest, inner)
    }

    fn match_name(&self, it: &mut Deduction, pattern: &TypeName, ty: Option<&Type>) -> bool {
        self.match_type(it, &pattern.specifiers, &pattern.declarator.derivations, ty)
    }

    fn match_specifiers(
        &self,
        it: &mut Deduction,
        specifiers: &Specifiers,
        ty: Option<&Type>,
    ) -> bool {
        if let Some(position) = it.named_by(specifiers) {
            let without = |ty: &Type| {
                let (Qualifiers { constant, volatile, .. }, own) =
                    (specifiers.qualifiers, ty.qualifiers);
                ty.with_qualifiers(Qualifiers {
                    constant: own.constant && !constant,
                    volatile: own.volatile && !volatile,
                    ..own
                })
            };
            return it.bind(position, ty.map(without).map(TemplateArgument::Type));
        }
        let Some(cxx::Named::Path(path)) = specifiers.named() else { return true };
        let Some((pattern, template)) =
            path.last.arguments.as_ref().zip(self.type_template(path, it.scope))
        else {
            return true;
        };
        let written = &self.cxx.templates[template].declarations[0];
        if let cxx::Item::Alias(_, aliased) = &written.0.item {
            // An alias stands for its right side. What that leaves undeduced, so does this.
            let mut inner = Deduction::new(written, &[]);
            return self.match_name(&mut inner, aliased, ty)
                && pattern.iter().zip(inner.found).all(|(pattern, found)| {
                    found.is_none_or(|value| {
                        self.match_list(it, std::slice::from_ref(pattern), &[value])
                    })
                });
        }
        let origin = ty
            .and_then(|ty| self.class(ty)?.origin.as_ref())
            .filter(|origin| origin.template == template);
        self.match_list(it, pattern, origin.map_or(&[], |origin| &origin.arguments))
    }

    /// The class or alias template that a path names, if nothing in its qualifiers depends on a parameter.
    fn type_template(&self, path: &Path, from: ScopeId) -> Option<TemplateId> {
        let scopes = &self.symbols.scopes;
        let mut found: Option<&Entity> = None;
        for segment in path.qualifiers.iter().chain([&path.last]) {
            let (name, counts) = (&segment.name.name, |it: &Binding| self.is_type(&it.entity));
            let all = match found {
                None => scopes.visible(if path.is_rooted { GLOBAL } else { from }, name, &counts),
                Some(Entity::Namespace(scope)) => scopes.inside(*scope, name, &counts),
                Some(Entity::Type(ty)) => scopes.inside(self.members_of(ty)?, name, &counts),
                Some(_) => return None,
            };
            found = Some(&all.first()?.entity);
        }
        self.template_named(found?)
    }

    fn match_list(
        &self,
        it: &mut Deduction,
        pattern: &[Operand],
        arguments: &[TemplateArgument],
    ) -> bool {
        pattern.iter().enumerate().all(|(index, pattern)| match pattern {
            Operand::Type(name) => {
                self.match_name(it, name, arguments.get(index).and_then(TemplateArgument::as_type))
            }
            Operand::Expression(number) => it.number(number, arguments.get(index).cloned()),
        })
    }

    /// Matches a parameter with the argument of a call, which may decay or be bound to.
    fn match_argument(
        &self,
        it: &mut Deduction,
        specifiers: &Specifiers,
        derivations: &[Derivation],
        value: &Expression,
    ) -> bool {
        match derivations {
            [Derivation::Reference(Reference::Rvalue, _)]
                if it.named_by(specifiers).is_some()
                    && !specifiers.qualifiers.constant
                    && !is_rvalue(value) =>
            {
                self.match_type(it, specifiers, &[], Some(&value.ty.referred(Reference::Lvalue)))
            }
            [Derivation::Reference(..), rest @ ..] => {
                self.match_type(it, specifiers, rest, Some(&value.ty))
            }
            [Derivation::Array(_), rest @ ..] => {
                self.match_type(it, specifiers, rest, value.ty.decayed().target())
            }
            [Derivation::Function(_), ..] => {
                self.match_type(it, specifiers, derivations, value.ty.decayed().target())
            }
            _ => self.match_type(it, specifiers, derivations, Some(&value.ty.decayed())),
        }
    }

    /// `E`, if the specifiers say `initializer_list<E>`.
    fn listed<'s>(&self, specifiers: &'s Specifiers, scope: ScopeId) -> Option<&'s TypeName> {
        let cxx::Named::Path(path) = specifiers.named()? else { return None };
        let [Operand::Type(element)] = path.last.arguments.as_deref()? else { return None };
        self.is_list_template(self.type_template(path, scope)?).then_some(element)
    }

    /// Whether a function template's first parameter is a `std::initializer_list`.
    pub(super) fn takes_a_list(&self, template: TemplateId) -> bool {
        let written = &self.cxx.templates[template].declarations[0];
        function_parameters(written)
            .first()
            .is_some_and(|it| self.listed(&it.specifiers, written.1.scope).is_some())
    }

    pub(super) fn deduce_auto(
        &self,
        specifiers: &Specifiers,
        derivations: &[Derivation],
        value: &Expression,
    ) -> Option<Type> {
        let mut it =
            Deduction { parameters: &[], found: vec![None], given: 0, scope: self.symbols.current };
        self.match_argument(&mut it, specifiers, derivations, value).then_some(())?;
        it.found[0].as_ref()?.as_type().cloned()
    }

    /// The instance of a function template that a call would use. One that cannot be declared with
    /// these arguments is no error, and is passed over.
    pub(super) fn deduce_call(
        &mut self,
        template: TemplateId,
        given: &[TemplateArgument],
        arguments: &[Argument],
        span: Span,
    ) -> Result<Option<GlobalId>> {
        let declarations = self.cxx.templates[template].declarations.clone();
        let mut it = Deduction::new(&declarations[0], given);
        for (pattern, argument) in function_parameters(&declarations[0]).iter().zip(arguments) {
            let (specifiers, derivations) = (&pattern.specifiers, &pattern.declarator.derivations);
            let matches = match argument {
                Argument::Value(value) => {
                    self.match_argument(&mut it, specifiers, derivations, value)
                }
                Argument::List(items, _)
                    if let Some(element) = self.listed(specifiers, it.scope) =>
                {
                    let (specifiers, derivations) =
                        (&element.specifiers, &element.declarator.derivations);
                    let mut values = items.iter().filter_map(|item| item.1.value());
                    values.all(|value| self.match_argument(&mut it, specifiers, derivations, value))
                }
                _ => true,
            };
            if !matches {
                return Ok(None);
            }
        }
        let instance = self
            .all_arguments(&declarations, it.found, span)
            .and_then(|arguments| self.instance(Instantiation { template, arguments }, span));
        match instance {
            Ok(Entity::Function(id)) => Ok(Some(id)),
            // Reaching one of asif's own limits says nothing about whether a template suits.
            Err(error) if error.is_unsupported => Err(error),
            _ => Ok(None),
        }
    }

    /// The instance of some template that a declaration with this signature is about.
    pub(super) fn instance_declared_by(
        &mut self,
        entry: &InitDeclarator,
        routine: &Routine,
    ) -> Result<GlobalId> {
        let (Identifier { name, span }, path) =
            (&routine.name, entry.declarator.path().expect("it has a name"));
        let mut found = self.look_for(Some(routine.home), name, false);
        found.retain(|it| matches!(it.entity, Entity::Template(_)));
        let set: Overloads = self.overloads(found, &path.last)?;
        let arguments =
            routine.signature.parameters.iter().map(|ty| placeholder(ty, *span).into()).collect();
        let mut viable = self.candidates(
            &set,
            &CallArguments::new(arguments, *span),
            UserConversions::Standard,
        )?;
        viable.retain(|it| self.cxx.routines[&it.id].suffix() == routine.suffix());
        self.best(&viable)?.map(|best| best.id).ok_or_else(|| {
            Diagnostic::error(*span, format!("this does not match exactly one template `{name}`"))
        })
    }

    /// What a declaration's parameters must be for `pattern` to give `arguments`.
    pub(super) fn match_arguments(
        &mut self,
        written: &TemplateSource,
        pattern: &[Operand],
        arguments: &[TemplateArgument],
    ) -> Result<Option<Vec<TemplateArgument>>> {
        let mut it = Deduction::new(written, &[]);
        if !self.match_list(&mut it, pattern, arguments) {
            return Ok(None);
        }
        let check = self
            .all_arguments(std::slice::from_ref(written), it.found, written.0.span)
            .and_then(|found| {
                let substituted = self.substitute(written, &found, pattern)?;
                Ok(substituted.iter().zip(arguments).all(|(a, b)| a.is_same(b)).then_some(found))
            });
        check.or_else(|error| if error.is_unsupported { Err(error) } else { Ok(None) })
    }

    fn substitute(
        &mut self,
        written: &TemplateSource,
        arguments: &[TemplateArgument],
        pattern: &[Operand],
    ) -> Result<Vec<TemplateArgument>> {
        let context = self.bound(written, arguments);
        self.detour(context, written.0.span, |checker| checker.template_arguments(pattern))
    }

    /// The declaration that serves a class or a variable, and the arguments for its own parameters.
    pub(super) fn select(
        &mut self,
        origin: &Instantiation,
        span: Span,
    ) -> Result<(TemplateSource, Vec<TemplateArgument>)> {
        let mut matching = Vec::new();
        for written in self.cxx.templates[origin.template].specializations.clone() {
            let found =
                self.match_arguments(&written, specialized_for(&written), &origin.arguments)?;
            matching.extend(found.map(|found| (written, found)));
        }
        for (index, candidate) in matching.iter().enumerate() {
            let mut is_narrowest = true;
            for (_, (other, _)) in matching.iter().enumerate().filter(|it| it.0 != index) {
                let general =
                    self.general_arguments(&candidate.0, specialized_for(&candidate.0))?;
                is_narrowest &=
                    self.match_arguments(other, specialized_for(other), &general)?.is_some();
            }
            if is_narrowest {
                return Ok(candidate.clone());
            }
        }
        let template = &self.cxx.templates[origin.template];
        require!(
            matching.is_empty(),
            span,
            "more than one specialization suits `{}{origin}`",
            template.name.name
        );
        Ok((template.definition().clone(), origin.arguments.clone()))
    }

    /// For each parameter, a type or a number that nothing in the program mentions.
    fn arbitrary(&mut self, written: &TemplateSource) -> Vec<TemplateArgument> {
        let each = |(index, parameter): (usize, &cxx::TemplateParameter)| {
            if parameter.ty.is_some() {
                return TemplateArgument::Number(ARBITRARY + index as i128, Integer::Int.into());
            }
            while self.cxx.arbitrary.len() <= index {
                let ty = self.new_class(false, GLOBAL, "(any type)").0;
                let body =
                    types::RecordBody::lay_out(Vec::new(), false, None).expect("it has no members");
                ty.record().expect("it is a class").complete(body);
                self.cxx.arbitrary.push(ty);
            }
            TemplateArgument::Type(self.cxx.arbitrary[index].clone())
        };
        written.0.parameters.iter().enumerate().map(each).collect()
    }

    /// What `pattern` gives when nothing is known of the declaration's parameters.
    pub(super) fn general_arguments(
        &mut self,
        written: &TemplateSource,
        pattern: &[Operand],
    ) -> Result<Vec<TemplateArgument>> {
        let arbitrary = self.arbitrary(written);
        self.substitute(written, &arbitrary, pattern)
    }

    /// The types of a function template's parameters. `None` if these arguments give it none.
    fn parameter_types(
        &mut self,
        written: &TemplateSource,
        arguments: &[TemplateArgument],
    ) -> Option<Vec<Type>> {
        let (entry, context) = (written.0.entry()?, self.bound(written, arguments));
        let locals = self
            .detour(context, written.0.span, |it| {
                it.parameters_of(&entry.specifiers, &entry.declarator)
            })
            .ok()?;
        Some(locals.into_iter().map(|id| self.unit.locals[id].ty.unqualified()).collect())
    }

    pub(super) fn declare_the_same(
        &mut self,
        first: &TemplateSource,
        second: &TemplateSource,
    ) -> Result<bool> {
        let outline = |(it, _): &TemplateSource| {
            let entry = it.entry().expect("it is a function");
            let kinds: Vec<_> =
                it.parameters.iter().map(|parameter| parameter.ty.is_some()).collect();
            (kinds, entry.declarator.cxx.as_ref().map(|it| (it.qualifiers, it.reference)))
        };
        let has_body = |it: &TemplateSource| it.0.entry().is_some_and(|entry| entry.body.is_some());
        if first.0.entry().is_none()
            || outline(first) != outline(second)
            || (has_body(first) && has_body(second))
        {
            return Ok(false);
        }
        let arbitrary = self.arbitrary(first);
        Ok(
            match (
                self.parameter_types(first, &arbitrary),
                self.parameter_types(second, &arbitrary),
            ) {
                (Some(first), Some(second)) => Type::are_same(&first, &second),
                (first, second) => first.is_none() && second.is_none(),
            },
        )
    }

    /// Less is more special ([temp.func.order]).
    pub(super) fn order_templates(
        &mut self,
        first: TemplateId,
        second: TemplateId,
    ) -> Result<Ordering> {
        let [first, second] =
            [first, second].map(|id| self.cxx.templates[id].declarations[0].clone());
        let (Some(narrow), Some(wide)) =
            (self.general_parameters(&first), self.general_parameters(&second))
        else {
            return Ok(Ordering::Equal);
        };
        let by_coverage = self.covers(&first, &wide).cmp(&self.covers(&second, &narrow));
        let by_references =
            narrow.iter().zip(&wide).filter(|(a, b)| a.is_reference() && b.is_reference()).map(
                |(a, b)| {
                    let is_const = |ty: &Type| ty.without_reference().qualifiers.constant;
                    a.reference().cmp(&b.reference()).then(is_const(b).cmp(&is_const(a)))
                },
            );
        Ok(by_references.fold(by_coverage, Ordering::then))
    }

    fn general_parameters(&mut self, written: &TemplateSource) -> Option<Vec<Type>> {
        let arbitrary = self.arbitrary(written);
        self.parameter_types(written, &arbitrary)
    }

    /// Whether a function template can take exactly these types, references and qualifiers apart.
    fn covers(&mut self, written: &TemplateSource, types: &[Type]) -> bool {
        let (mut it, bare) =
            (Deduction::new(written, &[]), |ty: &Type| ty.without_reference().unqualified());
        for (pattern, ty) in function_parameters(written).iter().zip(types) {
            let derivations = &pattern.declarator.derivations[..];
            let derivations = if let [Derivation::Reference(..), rest @ ..] = derivations {
                rest
            } else {
                derivations
            };
            if !self.match_type(&mut it, &pattern.specifiers, derivations, Some(&bare(ty))) {
                return false;
            }
        }
        let found: Vec<_> = it
            .found
            .into_iter()
            .zip(self.arbitrary(written))
            .map(|(found, any)| found.unwrap_or(any))
            .collect();
        self.parameter_types(written, &found)
            .is_some_and(|own| own.iter().zip(types).all(|(a, b)| bare(a).is_same(&bare(b))))
    }
}

fn function_parameters(written: &TemplateSource) -> &[TypeName] {
    written.0.entry().and_then(|entry| entry.declarator.parameters()).unwrap_or_default()
}

fn specialized_for(written: &TemplateSource) -> &[Operand] {
    written.0.item.path().and_then(|path| path.last.arguments.as_deref()).unwrap_or_default()
}
