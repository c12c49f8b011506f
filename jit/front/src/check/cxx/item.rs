//! Declarations, sorted by what they declare.

use super::super::declaration::Declaring;
use super::prelude::*;
use crate::syntax::Storage;
use cxx::Item;

/// What stands in a link name for a namespace that has no name.
pub const ANONYMOUS: &str = "{anonymous}";

impl Checker<'_> {
    /// Appends to `out` what happens when control reaches the declaration.
    pub(in super::super) fn item(&mut self, item: &Item, out: &mut Vec<Statement>) -> Result<()> {
        match item {
            Item::Names { specifiers, entries } if entries.is_empty() => self.bare_item(specifiers),
            Item::Names { specifiers, entries } => {
                let mut shared = None;
                if !specifiers.is_auto()
                    && entries[0].declarator.path().is_none_or(|it| !it.is_qualified())
                    && specifiers.has_type()
                {
                    self.name_unnamed(specifiers, &entries[0]);
                    shared = Some(self.base_type(specifiers)?);
                }
                entries.iter().try_for_each(|entry| self.entry(entry, shared.clone(), out))
            }
            Item::Assertion(assertion) => self.assertion(assertion),
            Item::Namespace { name, is_inline, items } => {
                let scope = self.namespace(name.as_ref(), *is_inline)?;
                self.with(|at| at.scope = scope, |it| it.items(items))
            }
            Item::NamespaceAlias(name, path) => {
                let target = self.namespace_named(path)?;
                self.declare_here(name, Entity::Namespace(target))
            }
            Item::UsingNamespace(path) => {
                let (target, home) = (self.namespace_named(path)?, self.home());
                self.symbols.scopes[home].nominated.push(target);
                Ok(())
            }
            Item::Using(paths) => paths.iter().try_for_each(|path| {
                let found = self.find(path, false)?;
                found
                    .into_iter()
                    .for_each(|it| self.add_name(self.home(), &path.last.name, it.entity));
                Ok(())
            }),
            Item::Alias(name, ty) => {
                self.type_name(ty).and_then(|ty| self.declare_here(name, Entity::Type(ty)))
            }
            Item::Linkage { is_c, is_braced, items } => self.with(
                |at| at.is_extern_c = *is_c,
                |checker| match items.first().and_then(Item::entry).filter(|_| !is_braced) {
                    Some(it)
                        if it.declarator.parameters().is_none()
                            && it.initializer.is_none()
                            && it.specifiers.storage.is_none() =>
                    {
                        let base = checker.base_type(&it.specifiers)?;
                        let declaring = checker.declaring(it, &base)?;
                        checker.declare_static(&declaring, None).map(drop)
                    }
                    _ => checker.items(items),
                },
            ),
            Item::Template(template) => self.template_declaration(template),
            Item::Instantiation(item) => self.explicit_instantiation(item),
            Item::Access(access) => {
                self.cxx.at.access = *access;
                Ok(())
            }
        }
    }

    pub(super) fn items(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| self.item(item, &mut Vec::new()))
    }

    fn namespace(&mut self, name: Option<&Identifier>, is_inline: bool) -> Result<ScopeId> {
        let (home, key) = (self.home(), name.map_or(ANONYMOUS, |it| &it.name));
        if let Some(&Binding { entity: Entity::Namespace(known), .. }) =
            self.symbols.scopes.own(home, key).first()
        {
            return Ok(known);
        }
        let scope = self.symbols.open(home, ScopeKind::Namespace, Some(key));
        self.symbols.scopes[scope].info.is_internal |= name.is_none();
        self.symbols.scopes[home].merged.extend((is_inline || name.is_none()).then_some(scope));
        let span = name.map_or(self.symbols.scopes.own(GLOBAL, "nullptr")[0].span, |it| it.span);
        self.declare_here(&Identifier { name: key.into(), span }, Entity::Namespace(scope))?;
        Ok(scope)
    }

    fn namespace_named(&mut self, path: &Path) -> Result<ScopeId> {
        // A program may say `using namespace std;` whether or not a header has opened it.
        if path.last.name.name == "std" {
            self.with(|at| at.scope = GLOBAL, |it| it.namespace(Some(&path.last.name), false))?;
        }
        match self.find(path, true)?[0].entity {
            Entity::Namespace(scope) => Ok(scope),
            _ => error(path.span, format!("`{}` is not a namespace", path.last.name.name)),
        }
    }

    /// `base` is the type of the specifiers, if that is the same for every entry.
    pub(super) fn entry(
        &mut self,
        entry: &Rc<InitDeclarator>,
        base: Option<Type>,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let InitDeclarator { specifiers, declarator, .. } = &**entry;
        let owner = declarator.path().map(|path| self.qualifier(path)).transpose()?.flatten();
        let scope = owner
            .filter(|_| !specifiers.traits.friend)
            .map_or(self.symbols.current, |it| self.entering(it));
        self.with(
            |at| at.scope = scope,
            |checker| {
                if specifiers.storage == Some(Storage::Typedef) {
                    let base = base.map_or_else(|| checker.base_of(specifiers, declarator), Ok)?;
                    let declared = checker.declarator(specifiers, &base, declarator)?;
                    let ty = declared.aligned_type();
                    checker.declare_here(
                        Declaring::new(specifiers, declarator, declared)?.identifier,
                        Entity::Type(ty),
                    )
                } else if declarator.parameters().is_some() {
                    checker.function_entry(entry, base, owner).map(drop)
                } else {
                    checker.variable_entry(entry, base, owner.is_some(), out)
                }
            },
        )
    }

    /// A scope inside `owner` from which the template arguments of this place can still be seen.
    pub(super) fn entering(&mut self, owner: ScopeId) -> ScopeId {
        let is_arguments = |it: &ScopeId| self.info(*it).kind == ScopeKind::Arguments;
        let arguments =
            self.symbols.scopes.enclosing(self.symbols.current).take_while(is_arguments).collect();
        let scope = self.symbols.open(owner, ScopeKind::Arguments, None);
        self.symbols.scopes[scope].merged = arguments;
        scope
    }

    pub(super) fn declaring<'s>(
        &mut self,
        entry: &'s InitDeclarator,
        base: &Type,
    ) -> Result<Declaring<'s>> {
        let declared = self.declarator(&entry.specifiers, base, &entry.declarator)?;
        Declaring::new(&entry.specifiers, &entry.declarator, declared)
    }

    /// Whether names declared here link as C's do. The built-in C headers say so by their names.
    pub(super) fn is_extern_c(&self, span: Span) -> bool {
        let file = &self.sources.files[span.file];
        self.info(self.home()).kind != ScopeKind::Class
            && (self.cxx.at.is_extern_c || (file.built_in && file.name.ends_with(".h>")))
    }
}
