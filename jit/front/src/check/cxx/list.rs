//! `std::initializer_list` ([dcl.init.list]), the one class of the library that the language knows.
//!
//! The values in the braces become a temporary array, and the list is its address and its length.
//! A variable of the class keeps that array alive, as a reference does.

use super::super::declarator::sized_array;
use super::overload::CallArguments;
use super::prelude::*;
use super::rank::{Conversion, UserConversions};
use super::template::{Instantiation, TemplateArgument, TemplateId};

const NAME: &str = "initializer_list";

impl Checker<'_> {
    pub(super) fn is_list_template(&self, template: TemplateId) -> bool {
        let name = &self.cxx.templates[template].name;
        name.name == NAME && self.is_built_in(name.span)
    }

    /// `E`, if `ty` is an `initializer_list<E>` or refers to one.
    pub(super) fn list_element(&self, ty: &Type) -> Option<Type> {
        let origin = self.class(ty.without_reference())?.origin.as_ref()?;
        origin
            .arguments
            .first()?
            .as_type()
            .filter(|_| self.is_list_template(origin.template))
            .cloned()
    }

    /// The list that `items` are for `auto` and for a range-based `for`, which give them no type.
    pub(super) fn deduced_list(&mut self, items: &[ListItem], span: Span) -> Result<Expression> {
        let types: Option<Vec<Type>> =
            items.iter().map(|it| Some(it.1.value()?.ty.decayed().unqualified())).collect();
        let element = match types.as_deref() {
            Some([first, rest @ ..]) if rest.iter().all(|it| it.is_same(first)) => first.clone(),
            _ => return error(span, "the values in these braces must all have one type"),
        };
        let mut declared = Vec::new();
        for binding in self.look_for(Some(GLOBAL), "std", false) {
            if let Entity::Namespace(scope) = binding.entity {
                declared.extend(self.look_for(Some(scope), NAME, true));
            }
        }
        let Some(template) = declared.iter().find_map(|it| self.template_named(&it.entity)) else {
            return error(
                span,
                "these braces are a `std::initializer_list`, which needs `#include <initializer_list>`",
            );
        };
        let arguments = vec![TemplateArgument::Type(element.clone())];
        let Entity::Type(ty) = self.instance(Instantiation { template, arguments }, span)? else {
            return error(span, "`std::initializer_list` is not a class");
        };
        self.complete(&ty, span)?;
        self.make_list(&ty, &element, items, span)
    }

    /// A list converts as well as the worst of its items does.
    pub(super) fn rank_list(
        &mut self,
        element: &Type,
        items: &[ListItem],
    ) -> Result<Option<Conversion>> {
        let mut worst = Conversion::default();
        for (designator, item) in items {
            match self.rank(item, element, UserConversions::Implicit)? {
                Some(next) if designator.is_none() => {
                    worst = std::cmp::max_by(worst, next, Conversion::compare);
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(Conversion { makes_a_list: true, target: None, ..worst }))
    }

    /// `ty` is an `initializer_list<element>`.
    pub(super) fn make_list(
        &mut self,
        ty: &Type,
        element: &Type,
        items: &[ListItem],
        span: Span,
    ) -> Result<Expression> {
        if items.is_empty() {
            return self.value_initialize(ty, span);
        }
        // Each is converted first, so that the array does not hand several of them to one element.
        let mut converted = Vec::new();
        for (designator, item) in items {
            self.narrowing(element, item)?;
            let value = self.copy_initialize(element, item.clone(), Purpose::Initialization)?;
            converted.push((designator.clone(), value.into()));
        }
        let count = items.len() as u64;
        let array = sized_array(element.qualified(Qualifiers::CONST), Length::Fixed(count), span)?;
        let array =
            Expression { ty: array.clone(), ..self.aggregate(&array, &converted, true, span)? };
        let reference = array.ty.referred(Reference::Lvalue);
        let array = self.materialize(array)?;
        let first = Expression { ty: reference, ..self.address(array) };
        let count = Expression::integer(count.into(), Integer::UnsignedLong, span);
        let member =
            |(offset, value)| InitializerItem { offset, bit_field: None, value: Rc::new(value) };
        let initializer = Some(Initializer {
            items: [(0, first), (8, count)].map(member).into(),
            is_exhaustive: true,
        });
        Ok(constructed(Construction { initializer, ..Construction::default() }, ty, span))
    }

    /// The constructor that takes all of `items` as one list. Braces prefer it to any other.
    pub(super) fn list_constructor(
        &mut self,
        ty: &Type,
        items: &[ListItem],
        span: Span,
    ) -> Result<Option<(GlobalId, CallArguments)>> {
        let mut set = self.members_named(ty, cxx::CONSTRUCTOR, span)?;
        set.found.retain(|it| match it.entity {
            Entity::Function(id) => {
                let first = self.cxx.routines[&id].signature.parameters.first();
                first.is_some_and(|it| self.list_element(it).is_some())
            }
            Entity::Template(template) => self.takes_a_list(template),
            _ => false,
        });
        let call = CallArguments::new(vec![Argument::List(items.into(), span)], span);
        let viable = self.candidates(&set, &call, UserConversions::Implicit)?;
        match self.best(&viable)? {
            Some(best) => Ok(Some((best.id, call))),
            None if viable.is_empty() => Ok(None),
            None => Err(self.no_best(&set, &viable, &call, &format!("constructor of `{ty}`"))),
        }
    }
}
