//! Function definitions (C17 6.9.1), with and without prototypes.

use super::declaration::Declaring;
use super::declarator::Prototype;
use super::{Checker, Entity, error, require};
use crate::syntax::{self, Declaration, Derivation, FunctionDefinition, Identifier};
use crate::typed::*;
use crate::types::{self, Integer, Type};
use base::diagnostic::Result;
use base::flags::Edition;
use base::source::Name;

/// The function whose body is being checked.
pub struct CurrentFunction {
    pub name: Name,
    pub result: Type,
    pub variadic: bool,
    /// It comes from the days before `void`, when `return;` was at home in any function.
    pub is_ancient: bool,
    pub statics: Vec<GlobalId>,
}

impl Checker<'_> {
    pub(super) fn function_definition(&mut self, definition: &FunctionDefinition) -> Result<()> {
        let FunctionDefinition { specifiers, declarator, body, .. } = definition;
        require_no_stars(declarator)?;
        let base = self.base_type(specifiers)?;
        let mut declared = self.declarator(specifiers, &base, declarator)?;
        let prototype = match declared.prototype.take() {
            Some(prototype) => prototype,
            None => self.old_style_parameters(definition)?,
        };
        let mut it = Declaring::new(specifiers, declarator, declared)?;
        let Identifier { name, span } = it.identifier;
        let function = self.defined_type(&it, &prototype.parameters)?;
        let parameters = prototype.parameters.iter().copied().zip(function.parameters.clone());
        let parameters = parameters.collect();
        let current = CurrentFunction {
            name: name.clone(),
            result: function.result.clone(),
            variadic: function.variadic,
            is_ancient: !specifiers.has_type() || self.flags.standard.edition == Edition::C89,
            statics: Vec::new(),
        };
        let result = &current.result;
        let is_known = result.is_void() || result.is_complete();
        require!(is_known, *span, "`{name}` returns the incomplete type `{result}`");
        it.ty = function.into();
        let id = self.declare_linked(&it, true)?;

        self.function = Some(current);
        let first_local = self.unit.locals.next_key();
        // The body shares the scope of the parameters.
        let scope = prototype.scope.unwrap_or_else(|| self.symbols.open_block());
        let body = self.in_scope(scope, |checker| checker.function_body(prototype, body))?;
        let addressed_labels = self.resolve_gotos()?;
        self.warnings.warn_about_variables(&self.unit, first_local);
        let statics = self.function.take().map(|current| current.statics).unwrap_or_default();
        let (end, epilogue) = (self.jumps.tick(), Vec::new());
        let function = Function {
            parameters,
            body,
            end,
            statics,
            addressed_labels,
            epilogue,
            result: None,
            destroys: None,
        };
        self.unit.globals[id].definition = Some(Definition::Function(function));
        Ok(())
    }

    /// The function's type, with the types that its parameters arrive as.
    fn defined_type(&self, it: &Declaring, locals: &[LocalId]) -> Result<types::FunctionType> {
        let Identifier { name, span } = it.identifier;
        let Some(function) = it.ty.function() else {
            return error(*span, format!("`{name}` has a body, but is not a function"));
        };
        let mut types = Vec::new();
        for Local { ty, span, .. } in locals.iter().map(|&local| &self.unit.locals[local]) {
            require!(ty.is_complete(), *span, "this parameter has the incomplete type `{ty}`");
            types.push(ty.unqualified());
        }
        let earlier =
            self.linkage.by_name.get(name).filter(|&&id| !self.linkage.histories[id].is_implicit);
        let earlier = earlier.and_then(|&id| self.unit.globals[id].ty.function());
        let result = function.result.clone();
        match earlier.filter(|earlier| earlier.has_prototype) {
            _ if function.has_prototype => {
                Ok(types::FunctionType { result, parameters: types, ..*function })
            }
            // GNU C lets an earlier prototype overrule the promotions of an old-style definition.
            Some(earlier) => {
                let agree = |(own, promised): (&Type, &Type)| {
                    own.is_like(promised) || own.promoted_argument().is_like(promised)
                };
                require!(
                    types.len() == earlier.parameters.len()
                        && types.iter().zip(&earlier.parameters).all(agree),
                    *span,
                    "the parameters of `{name}` do not match its prototype"
                );
                Ok(types::FunctionType {
                    result,
                    parameters: earlier.parameters.clone(),
                    ..*earlier
                })
            }
            None => {
                let parameters = types.iter().map(Type::promoted_argument).collect();
                Ok(types::FunctionType { result, parameters, ..*function })
            }
        }
    }

    fn old_style_parameters(&mut self, definition: &FunctionDefinition) -> Result<Prototype> {
        let Some(Derivation::Function(syntax::Parameters::Names(names))) =
            definition.declarator.derivations.first()
        else {
            return Ok(Prototype::default());
        };
        let scope = self.symbols.open_block();
        let (parameters, extents) = self.in_scope(scope, |checker| {
            checker.with_extents(|checker| {
                for declaration in &definition.parameter_declarations {
                    checker.old_style_declaration(declaration, names)?;
                }
                checker.old_style_list(names)
            })
        })?;
        Ok(Prototype { parameters, extents, scope: Some(scope) })
    }

    fn old_style_declaration(&mut self, it: &Declaration, names: &[Identifier]) -> Result<()> {
        let (specifiers, declarators) = match it {
            Declaration::Assertion(assertion) => return self.assertion(assertion),
            Declaration::Cxx(_) => unreachable!("C++ has no old-style definitions"),
            Declaration::Names { specifiers, declarators } => (specifiers, declarators),
        };
        let base = self.base_type(specifiers)?;
        for (declarator, initializer) in declarators {
            let (own, span) = (declarator.name.as_ref(), declarator.span);
            let is_listed = names.iter().any(|it| own.is_some_and(|own| own.name == it.name));
            require!(is_listed, span, "this is not one of the function's parameters");
            require!(initializer.is_none(), span, "a parameter cannot have an initializer");
            self.parameter(specifiers, &base, declarator)?;
        }
        Ok(())
    }

    /// The parameters in their order. Any that was not declared is an `int`.
    fn old_style_list(&mut self, names: &[Identifier]) -> Result<Vec<LocalId>> {
        let mut locals = Vec::new();
        for identifier in names {
            let Identifier { name, span } = identifier;
            let local = match self.symbols.here(name).map(|binding| &binding.entity) {
                Some(&Entity::Local(local)) => local,
                _ => {
                    self.warnings
                        .warn_since_c99(*span, format!("`{name}` has no type, so it is an `int`"));
                    let local = self.new_local(Some(identifier), Integer::Int.into(), *span);
                    self.declare(identifier, Entity::Local(local))?;
                    local
                }
            };
            require!(!locals.contains(&local), *span, "there are two parameters named `{name}`");
            locals.push(local);
        }
        Ok(locals)
    }

    fn function_body(&mut self, prototype: Prototype, body: &syntax::Block) -> Result<Block> {
        let mut statements = prototype.extents.into_iter().map(Statement::Expression).collect();
        self.with_local_labels(body, |checker| {
            checker.statements(&body.statements, &mut statements)
        })?;
        Ok(Block { statements, end: body.end })
    }
}

/// A definition has to say how long its parameters' arrays are.
fn require_no_stars(function: &syntax::Declarator) -> Result<()> {
    let Some(Derivation::Function(syntax::Parameters::Prototype { parameters, .. })) =
        function.derivations.first()
    else {
        return Ok(());
    };
    for parameter in parameters {
        let has_star = parameter.declarator.derivations.iter().any(|derivation| {
            matches!(derivation, Derivation::Array(it) if matches!(it.length, syntax::ArrayLength::Star))
        });
        require!(!has_star, parameter.span, "`[*]` can appear only in a prototype");
    }
    Ok(())
}
