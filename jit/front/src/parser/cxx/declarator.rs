//! Declarators, which in C++ also have references, qualified names and default arguments.

use super::{Meaning, ScopeOwner};
use crate::parser::Parser;
use crate::parser::declaration::Naming;
use crate::syntax::cxx::CONSTRUCTOR;
use crate::syntax::cxx::Throwing;
use crate::syntax::*;
use crate::types::Reference;
use base::diagnostic::Result;
use std::rc::Rc;

impl Parser {
    /// After a qualified name, the parser is left inside the qualifier, for the caller to undo.
    pub(super) fn cxx_declarator(&mut self, naming: Naming) -> Result<Declarator> {
        let mut declarator = Declarator::nameless(self.peek().span);
        self.nested(|parser| parser.cxx_derive(&mut declarator, naming))?;
        Ok(declarator)
    }

    fn cxx_derive(&mut self, declarator: &mut Declarator, naming: Naming) -> Result<()> {
        let pointers = self.pointers(declarator)?;
        let is_inner = matches!(self.word_at(1), "*" | "&" | "&&")
            || (naming != Naming::Forbidden && !self.at_type(1) && self.is_name(self.peek_at(1)))
            || (self.scan(1).is_none() && self.peek_at(2).text == "::");
        if self.at("(") && (naming == Naming::Required || is_inner) {
            self.parenthesized(|it| it.nested(|it| it.cxx_derive(declarator, naming)))?;
        } else if self.at("...") && naming == Naming::Optional && self.is_name(self.peek_at(1)) {
            return self.refuse("a variadic template");
        } else if self.at("[") && naming == Naming::Required {
            return self.refuse("a structured binding");
        } else if naming == Naming::Required
            || self.is_name(self.peek())
                && (naming == Naming::Optional || self.peek_at(1).text == "::")
        {
            self.declared_path(declarator)?;
        }
        loop {
            self.attributes(&mut declarator.attributes)?;
            if self.eat("[") {
                let array = self.angled(false, Self::array_declarator)?;
                declarator.derivations.push(Derivation::Array(array));
            } else if self.at("(") && self.continues_declarator(declarator, naming) {
                self.scoped(|parser| parser.function_suffix(declarator))?;
            } else {
                declarator.derivations.extend(pointers);
                return Ok(());
            }
        }
    }

    fn continues_declarator(&self, declarator: &Declarator, naming: Naming) -> bool {
        let is_member = matches!(self.scopes[self.home()].info, ScopeOwner::Class(_));
        let is_special = declarator.name.as_ref().is_some_and(|it| it.name.starts_with('('));
        naming != Naming::Required || is_member || is_special || self.at_parameter_list()
    }

    /// From the name outwards.
    pub(super) fn pointers(&mut self, declarator: &mut Declarator) -> Result<Vec<Derivation>> {
        let mut pointers = Vec::new();
        self.attributes(&mut declarator.attributes)?;
        loop {
            let reference = self.reference();
            if reference.is_none() && !self.eat("*") {
                pointers.reverse();
                return Ok(pointers);
            }
            let qualifiers = self.qualifiers(&mut declarator.attributes)?;
            pointers.push(match reference {
                Some(kind) => Derivation::Reference(kind, qualifiers),
                None => Derivation::Pointer(qualifiers),
            });
        }
    }

    fn reference(&mut self) -> Option<Reference> {
        self.eat("&")
            .then_some(Reference::Lvalue)
            .or_else(|| self.eat("&&").then_some(Reference::Rvalue))
    }

    fn declared_path(&mut self, declarator: &mut Declarator) -> Result<()> {
        let is_constructor = self.at_constructor();
        let mut resolved = self.path()?;
        let path = &mut resolved.path;
        if is_constructor
            || path.qualifiers.last().is_some_and(|it| it.name.name == path.last.name.name)
        {
            path.last.name.name = CONSTRUCTOR.into();
        }
        for members in resolved.entered {
            self.scope = self.scopes.open(self.scope, ScopeOwner::Other);
            self.scopes[self.scope].merged.push(members);
        }
        (declarator.name, declarator.span) = (Some(path.last.name.clone()), path.last.name.span);
        declarator.extras().path = Some(resolved.path);
        Ok(())
    }

    fn function_suffix(&mut self, declarator: &mut Declarator) -> Result<()> {
        let parameters = self.parenthesized(Self::cxx_parameters)?;
        declarator.derivations.push(Derivation::Function(parameters));
        let qualifiers = self.qualifiers(&mut declarator.attributes)?;
        let reference = self.reference();
        let throwing = self.throwing();
        if declarator.derivations.len() == 1 {
            declarator.extras().throwing = throwing;
            (declarator.extras().qualifiers, declarator.extras().reference) =
                (qualifiers, reference);
        }
        if self.eat("->") {
            declarator.extras().result = Some(self.type_name()?);
        }
        match self.word() {
            "override" | "final" => self.refuse("a virtual function"),
            _ => Ok(()),
        }
    }

    fn throwing(&mut self) -> Throwing {
        if !self.eat("noexcept") {
            return Throwing::Unstated;
        }
        if !self.at("(") {
            return Throwing::Never;
        }
        let (end, is_one_word) =
            (self.position + self.past_brackets(0), self.past_brackets(0) == 3);
        self.position += 1;
        let throwing = match self.word() {
            "true" if is_one_word => Throwing::Never,
            "false" if is_one_word => Throwing::Maybe,
            _ => Throwing::AsMembers,
        };
        self.position = end;
        throwing
    }

    fn cxx_parameters(&mut self) -> Result<Parameters> {
        let mut parameters = Vec::new();
        while !self.at(")") && !self.at("...") {
            let mut parameter = self.typed_declarator(Naming::Optional)?;
            self.declare_parameter(&parameter);
            if self.eat("=") {
                parameter.declarator.extras().default = Some(Rc::new(self.assignment()?));
            }
            parameters.push(parameter);
            if !self.eat(",") {
                break;
            }
        }
        Ok(Parameters::Prototype { parameters, variadic: self.eat("...") })
    }

    pub(super) fn declare_parameter(&mut self, parameter: &TypeName) {
        if let Some(identifier) = &parameter.declarator.name {
            self.scopes.declare(self.scope, &identifier.name, Meaning::Value);
        }
    }
}
