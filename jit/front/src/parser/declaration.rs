//! Declarations, declarators, initializers and function definitions (C17 6.7 and 6.9).

use super::Parser;
use super::names::Meaning;
use crate::syntax::*;
use crate::types::Qualifiers;
use base::diagnostic::{Diagnostic, Result};

/// Whether a declarator has a name in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Required,
    Optional,
    Forbidden,
}

impl Parser {
    pub(super) fn c_external(&mut self) -> Result<External> {
        if self.word() == "_Static_assert" {
            return Ok(External::Declaration(Declaration::Assertion(self.assertion()?)));
        }
        let starts_declarator = self.is_name(self.peek()) || self.at("*") || self.at("(");
        if !starts_declarator && !self.at_declaration() && !self.at_attribute() {
            return Err(self.expected("a declaration"));
        }
        let specifiers = self.specifiers()?;
        if !specifiers.has_type() && self.is_name(self.peek()) && self.peek_at(1).text == "*" {
            return Err(self.unknown_type());
        }
        let first = self.first_declarator(&specifiers)?;
        match first {
            Some(declarator) if self.at_body(&declarator) => {
                let definition = self.scoped(|parser| parser.definition(specifiers, declarator))?;
                Ok(External::Function(definition))
            }
            _ => self.rest_of_declaration(specifiers, first).map(External::Declaration),
        }
    }

    /// A declaration inside a function.
    pub(super) fn declaration(&mut self) -> Result<Declaration> {
        self.grammar.declaration(self)
    }

    pub(super) fn c_declaration(&mut self) -> Result<Declaration> {
        if self.word() == "_Static_assert" {
            return Ok(Declaration::Assertion(self.assertion()?));
        }
        let specifiers = self.specifiers()?;
        let first = self.first_declarator(&specifiers)?;
        if let Some(declarator) = first.as_ref().filter(|declarator| self.at_body(declarator)) {
            let error =
                Diagnostic::error(declarator.span, "asif does not support nested functions");
            return Err(error.help("is a `}` or a `;` missing?"));
        }
        self.rest_of_declaration(specifiers, first)
    }

    fn first_declarator(&mut self, specifiers: &Specifiers) -> Result<Option<Declarator>> {
        (!self.at(";")).then(|| self.declared_name(specifiers)).transpose()
    }

    /// A declarator, whose name is in scope from here on.
    fn declared_name(&mut self, specifiers: &Specifiers) -> Result<Declarator> {
        let mut declarator = self.declarator(Naming::Required)?;
        if self.word() == "__asm__" {
            self.advance();
            declarator.link_name = self.parenthesized(Self::strings)?;
            self.attributes(&mut declarator.attributes)?;
        }
        let is_typedef = specifiers.storage == Some(Storage::Typedef);
        self.declare_name_of(
            &declarator,
            if is_typedef { Meaning::Type(None) } else { Meaning::Value },
        );
        Ok(declarator)
    }

    fn declare_name_of(&mut self, declarator: &Declarator, meaning: Meaning) {
        if let Some(identifier) = &declarator.name {
            self.declare(&identifier.name, meaning);
        }
    }

    fn rest_of_declaration(
        &mut self,
        specifiers: Specifiers,
        mut next: Option<Declarator>,
    ) -> Result<Declaration> {
        let mut declarators = Vec::new();
        while let Some(declarator) = next {
            declarators.push((declarator, self.eat("=").then(|| self.initializer()).transpose()?));
            next = self.eat(",").then(|| self.declared_name(&specifiers)).transpose()?;
        }
        self.expect(";")?;
        Ok(Declaration::Names { specifiers: Box::new(specifiers), declarators })
    }

    fn at_body(&self, declarator: &Declarator) -> bool {
        match declarator.derivations.first() {
            Some(Derivation::Function(Parameters::Names(names))) if !names.is_empty() => {
                self.at("{") || self.at_declaration()
            }
            Some(Derivation::Function(_)) => self.at("{"),
            _ => false,
        }
    }

    fn definition(
        &mut self,
        specifiers: Specifiers,
        declarator: Declarator,
    ) -> Result<Box<FunctionDefinition>> {
        if let Some(Derivation::Function(Parameters::Prototype { parameters, .. })) =
            declarator.derivations.first()
        {
            for parameter in parameters {
                self.declare_name_of(&parameter.declarator, Meaning::Value);
            }
        }
        let mut parameter_declarations = Vec::new();
        while self.at_declaration() {
            parameter_declarations.push(self.declaration()?);
        }
        let body = self.block()?;
        Ok(Box::new(FunctionDefinition { specifiers, declarator, parameter_declarations, body }))
    }

    pub(super) fn assertion(&mut self) -> Result<Box<Assertion>> {
        self.advance();
        let assertion = self.parenthesized(|parser| {
            let condition = parser.conditional()?;
            let message = if parser.eat(",") { parser.strings()? } else { Vec::new() };
            Ok(Assertion { condition, message })
        })?;
        self.expect(";")?;
        Ok(Box::new(assertion))
    }

    pub(super) fn type_name(&mut self) -> Result<Box<TypeName>> {
        self.typed_declarator(Naming::Forbidden).map(Box::new)
    }

    pub(super) fn typed_declarator(&mut self, naming: Naming) -> Result<TypeName> {
        let specifiers = self.required_specifiers("a type")?;
        let mut declarator = self.declarator(naming)?;
        let span = self.since(specifiers.span);
        if declarator.name.is_none() {
            declarator.span = span;
        }
        Ok(TypeName { specifiers, declarator, span })
    }

    pub(super) fn declarator(&mut self, naming: Naming) -> Result<Declarator> {
        self.grammar.declarator(self, naming)
    }

    pub(super) fn c_declarator(&mut self, naming: Naming) -> Result<Declarator> {
        let mut declarator = Declarator::nameless(self.peek().span);
        self.nested(|parser| parser.derive(&mut declarator, naming))?;
        Ok(declarator)
    }

    /// Reads one level of parentheses: pointers, then the name or the next level, then suffixes.
    fn derive(&mut self, declarator: &mut Declarator, naming: Naming) -> Result<()> {
        self.attributes(&mut declarator.attributes)?;
        let mut pointers = Vec::new();
        while self.eat("*") {
            pointers.push(Derivation::Pointer(self.qualifiers(&mut declarator.attributes)?));
        }
        if self.at("(") && (naming == Naming::Required || !self.at_parameters()?) {
            self.parenthesized(|parser| parser.nested(|parser| parser.derive(declarator, naming)))?;
        } else if naming == Naming::Required
            || (naming == Naming::Optional && self.is_name(self.peek()))
        {
            declarator.span = self.peek().span;
            declarator.name = Some(self.identifier()?);
        }
        loop {
            self.attributes(&mut declarator.attributes)?;
            if self.eat("[") {
                declarator.derivations.push(Derivation::Array(self.array_declarator()?));
            } else if self.at("(") {
                let parameters = self.parenthesized(|parser| parser.scoped(Self::parameters))?;
                declarator.derivations.push(Derivation::Function(parameters));
            } else {
                declarator.derivations.extend(pointers.into_iter().rev());
                return Ok(());
            }
        }
    }

    pub(super) fn qualifiers(&mut self, attributes: &mut Vec<Attribute>) -> Result<Qualifiers> {
        let (mut qualifiers, earlier) = (Qualifiers::default(), attributes.len());
        while self.qualifier(&mut qualifiers) || self.at_attribute() {
            self.attributes(attributes)?;
        }
        // It would be taken for the whole declarator's, where gcc gives it to the inner pointer.
        if self.at("*") && attributes[earlier..].iter().any(|it| it.name.name == "aligned") {
            return self.error("asif does not support `aligned` between two `*`; use a typedef");
        }
        Ok(qualifiers)
    }

    /// Whether this `(` opens a parameter list, where it might also open an inner declarator.
    fn at_parameters(&mut self) -> Result<bool> {
        self.position += 1;
        let found = self.past_attributes(|it| it.at(")") || it.at("...") || it.at_declaration());
        self.position -= 1;
        found
    }

    pub(super) fn array_declarator(&mut self) -> Result<ArrayDeclarator> {
        let mut is_static = self.eat("static");
        let qualifiers = self.qualifiers(&mut Vec::new())?;
        is_static |= self.eat("static");
        let length = if self.at("]") && !is_static {
            ArrayLength::Omitted
        } else if self.peek_at(1).text == "]" && self.eat("*") {
            ArrayLength::Star
        } else {
            ArrayLength::Given(Box::new(self.assignment()?))
        };
        self.expect("]")?;
        Ok(ArrayDeclarator { length, qualifiers, is_static })
    }

    fn parameters(&mut self) -> Result<Parameters> {
        let mut parameters = Vec::new();
        if self.at(")") {
            return Ok(Parameters::Names(Vec::new()));
        }
        if self.is_name(self.peek())
            && !self.is_typedef(self.peek())
            && matches!(self.word_at(1), "," | ")")
        {
            return self.separated(Self::identifier).map(Parameters::Names);
        }
        while !self.eat("...") {
            let parameter = self.typed_declarator(Naming::Optional)?;
            self.declare_name_of(&parameter.declarator, Meaning::Value);
            parameters.push(parameter);
            if !self.eat(",") {
                return Ok(Parameters::Prototype { parameters, variadic: false });
            }
        }
        Ok(Parameters::Prototype { parameters, variadic: true })
    }

    fn initializer(&mut self) -> Result<Initializer> {
        if self.at("{") {
            self.initializer_list().map(Initializer::List)
        } else {
            self.assignment().map(Initializer::Expression)
        }
    }

    pub(super) fn initializer_list(&mut self) -> Result<InitializerList> {
        let start = self.advance().span;
        let item = |parser: &mut Self| Ok((parser.designation()?, parser.initializer()?));
        let items = self.nested(|parser| parser.listed(item))?;
        Ok(InitializerList { items, span: self.since(start) })
    }

    /// GNU C still reads the forms from before C99, `member: value` and `[index] value`.
    fn designation(&mut self) -> Result<Vec<Designator>> {
        if self.peek_at(1).text == ":" {
            let member = self.identifier()?;
            self.advance();
            return Ok(vec![Designator::Member(member)]);
        }
        let designators = self.designators()?;
        match designators[..] {
            [] => {}
            [Designator::Index(_)] if !self.at("=") => {}
            _ => self.expect("=")?,
        }
        Ok(designators)
    }

    pub(super) fn designators(&mut self) -> Result<Vec<Designator>> {
        let mut designators = Vec::new();
        loop {
            if self.eat(".") {
                designators.push(Designator::Member(self.identifier()?));
            } else if self.eat("[") {
                designators.push(Designator::Index(self.range()?));
                self.expect("]")?;
            } else {
                return Ok(designators);
            }
        }
    }

    pub(super) fn range(&mut self) -> Result<Box<Range>> {
        let first = self.conditional()?;
        let last = self.eat("...").then(|| self.conditional()).transpose()?;
        Ok(Box::new(Range { first, last }))
    }
}
