//! The symbol table: what each name stands for, scope by scope, in C and in C++ (C17 6.2.1 to 6.2.3).

use super::conflict;
use super::cxx::TemplateId;
use crate::scopes::{ScopeId, Scopes};
use crate::syntax::Identifier;
use crate::syntax::cxx::AccessSpecifier;
use crate::typed::{GlobalId, LocalId};
use crate::types::Type;
use base::diagnostic::Result;
use base::source::{Name, Span};

/// What a name stands for.
#[derive(Clone)]
pub enum Entity {
    Type(Type),
    Local(LocalId),
    Global(GlobalId),
    Constant(i128, Type),
    /// In C, the `s` of `struct s`, which no ordinary name hides. It is defined once its body begins.
    Tag {
        ty: Type,
        is_defined: bool,
    },

    // Only C++ has the rest.
    Namespace(ScopeId),
    Template(TemplateId),
    Field(Type),
    Function(GlobalId),
}

/// One declaration of a name.
#[derive(Clone)]
pub struct Binding {
    pub entity: Entity,
    pub span: Span,
    pub home: ScopeId,
    pub access: AccessSpecifier,
    /// How many declarations came before it.
    pub order: u32,
}

/// C has only blocks, inside the one namespace.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ScopeKind {
    #[default]
    Namespace,
    Block,
    Class,
    Enum,
    /// It holds a template's arguments, and no declaration goes to it.
    Arguments,
}

#[derive(Clone, Default)]
pub struct ScopeInfo {
    pub kind: ScopeKind,
    /// What qualifies the names in it: `std::array<int, 4>::`.
    pub prefix: Name,
    /// No other unit can name what is in it.
    pub is_internal: bool,
    /// The function that it lies in.
    pub routine: Option<GlobalId>,
}

#[derive(Default)]
pub struct SymbolTable {
    pub scopes: Scopes<Binding, ScopeInfo>,
    pub current: ScopeId,
    /// How many blocks are open, and how many of those are parameter lists.
    pub depth: u32,
    pub prototype_depth: u32,
    /// How many declarations there have been.
    pub declarations: u32,
    /// Functions of the headers that were left out, but that a misspelt name may have meant.
    pub unmentioned: Vec<Name>,
}

impl Binding {
    fn is_tag(&self) -> bool {
        matches!(self.entity, Entity::Tag { .. })
    }
}

impl SymbolTable {
    /// A new scope, which is not entered. `name` is what qualifies the names in it, if anything does.
    pub fn open(&mut self, parent: ScopeId, kind: ScopeKind, name: Option<&str>) -> ScopeId {
        let mut info = ScopeInfo { kind, ..self.scopes[parent].info.clone() };
        if let Some(name) = name {
            info.prefix = format!("{}{name}::", info.prefix).into();
        }
        self.scopes.open(parent, info)
    }

    pub fn open_block(&mut self) -> ScopeId {
        self.open(self.current, ScopeKind::Block, None)
    }

    /// The next declaration, which has yet to be added to its `home`.
    pub fn binding(&mut self, home: ScopeId, span: Span, entity: Entity) -> Binding {
        self.declarations += 1;
        Binding {
            entity,
            span,
            home,
            access: AccessSpecifier::Public,
            order: self.declarations - 1,
        }
    }

    /// Declares an ordinary name, which a scope may do only once.
    pub fn declare(&mut self, identifier: &Identifier, entity: Entity) -> Result<()> {
        if let Some(earlier) = self.here(&identifier.name) {
            let message = format!("`{}` is already declared in this scope", identifier.name);
            return Err(conflict(identifier.span, message, earlier.span));
        }
        self.redeclare(identifier, entity);
        Ok(())
    }

    /// Gives a name or a tag a meaning in the current scope, in place of any that it had there.
    pub fn redeclare(&mut self, identifier: &Identifier, entity: Entity) {
        let binding = self.binding(self.current, identifier.span, entity);
        let is_tag = binding.is_tag();
        self.scopes.redeclare(self.current, &identifier.name, binding, |it| it.is_tag() == is_tag);
    }

    pub fn look_up(&self, name: &str) -> Option<&Entity> {
        Some(&self.scopes.nearest(self.current, name, |it| !it.is_tag())?.entity)
    }

    /// The current scope's own declaration of an ordinary name.
    pub fn here(&self, name: &str) -> Option<&Binding> {
        self.scopes.own(self.current, name).iter().find(|it| !it.is_tag())
    }

    pub fn tag(&self, name: &str) -> Option<&Binding> {
        self.scopes.nearest(self.current, name, Binding::is_tag)
    }

    /// The ordinary name that `wrong` is most likely a slip for.
    pub fn closest(&self, wrong: &str) -> Option<&str> {
        let around =
            self.scopes.enclosing(self.current).flat_map(|scope| &self.scopes[scope].names);
        let ordinary = around.filter(|(_, bindings)| !bindings.iter().all(Binding::is_tag));
        let names = ordinary.map(|(name, _)| name).chain(&self.unmentioned);
        base::diagnostic::closest(wrong, names.map(Name::as_str))
    }
}
