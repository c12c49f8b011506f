//! Resolves the symbols of every translation unit to one set of things with addresses.

use crate::{Contents, Global, GlobalKind, Layout, Linkage, Module, Object, Symbol};
use base::diagnostic::{Diagnostic, Result};
use base::source::{Name, Span};
use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Index;

/// Anything in the linked program that has an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Entity(u32);
entity_impl!(Entity, "entity");

pub struct Definition {
    pub name: Name,
    /// What the back end made has none.
    pub span: Option<Span>,
    pub kind: DefinitionKind,
}

pub enum DefinitionKind {
    Function,
    /// `unit` says whose symbols the contents refer to.
    Data {
        object: Object,
        unit: usize,
    },
    ThreadLocal {
        object: Object,
        unit: usize,
        offset: u32,
    },
    /// These two are imports, known only by name until the program is loaded.
    LibraryFunction,
    LibraryData,
    /// Enough for a listing, but a program that refers to one cannot run.
    Undefined,
}

pub struct Linker {
    pub entities: PrimaryMap<Entity, Definition>,
    /// A thread's block begins with its own address, and the thread-locals follow.
    pub thread_block: Layout,
    /// For each unit, what each of its symbols stands for.
    resolved: Vec<PrimaryMap<Symbol, Entity>>,
    exported: FxHashMap<Name, Entity>,
    spare: FxHashSet<(usize, Symbol)>,
    imported: FxHashMap<Name, Entity>,
    constants: FxHashMap<Vec<u8>, Entity>,
}

impl Index<Entity> for Linker {
    type Output = Definition;

    fn index(&self, entity: Entity) -> &Definition {
        &self.entities[entity]
    }
}

impl Linker {
    pub fn new(modules: &[Module]) -> Result<Linker> {
        let mut linker = Linker {
            entities: PrimaryMap::new(),
            thread_block: Layout { size: 8, align: 8 },
            resolved: Vec::new(),
            exported: FxHashMap::default(),
            spare: FxHashSet::default(),
            imported: FxHashMap::default(),
            constants: FxHashMap::default(),
        };
        let mut definitions = FxHashMap::default();
        let defined = modules.iter().flat_map(|it| defined_symbols(it).map(|one| &it.symbols[one]));
        let mut taken: FxHashSet<_> =
            defined.filter(|it| it.linkage == Linkage::External).map(|it| &it.name).collect();
        for (unit, module) in modules.iter().enumerate() {
            for symbol in defined_symbols(module) {
                let global = &module.symbols[symbol];
                if global.linkage == Linkage::LinkOnce && !taken.insert(&global.name) {
                    linker.spare.insert((unit, symbol));
                } else {
                    definitions.insert((unit, symbol), linker.define(global, unit)?);
                }
            }
        }
        for (unit, module) in modules.iter().enumerate() {
            let resolve = |(symbol, global)| {
                linker.resolve_symbol(global, definitions.get(&(unit, symbol)).copied())
            };
            let resolved = module.symbols.iter().map(resolve).collect::<Result<_>>()?;
            linker.resolved.push(resolved);
        }
        Ok(linker)
    }

    /// Has code ask for the address of each thread-local, as it does for a library's variable. Under
    /// the system's linker, their place in a thread's block is not known yet.
    pub fn import_thread_locals(&mut self, modules: &[Module]) {
        for (unit, module) in modules.iter().enumerate() {
            for (symbol, global) in &module.symbols {
                if global.object().is_some_and(|it| it.thread_local) {
                    self.entities[self.resolved[unit][symbol]].kind = DefinitionKind::LibraryData;
                }
            }
        }
    }

    pub fn resolve(&self, unit: usize, symbol: Symbol) -> Entity {
        self.resolved[unit][symbol]
    }

    /// Whether this `linkonce` definition gives way to another unit's.
    pub fn is_spare(&self, unit: usize, symbol: Symbol) -> bool {
        self.spare.contains(&(unit, symbol))
    }

    pub fn exported(&self, name: &str) -> Option<Entity> {
        self.exported.get(name).copied()
    }

    pub fn main(&self) -> Result<Entity> {
        let main = self
            .exported("main")
            .filter(|&main| matches!(self[main].kind, DefinitionKind::Function));
        main.ok_or_else(|| Diagnostic::error(None, "there is no `main` function to run"))
    }

    /// A function of the C library that generated code calls on its own account.
    pub fn library_function(&mut self, name: &str) -> Entity {
        self.import(name.into(), None, DefinitionKind::LibraryFunction)
    }

    /// Read-only bytes, aligned to their own size and shared by all who ask for them.
    pub fn constant(&mut self, bytes: &[u8]) -> Entity {
        if let Some(&entity) = self.constants.get(bytes) {
            return entity;
        }
        let layout = Layout { size: bytes.len() as u64, align: bytes.len() as u32 };
        let entity = self.read_only(".LK", layout, vec![(0, bytes.to_vec())]);
        self.constants.insert(bytes.to_vec(), entity);
        entity
    }

    /// Room for a jump table, which is filled in once its targets have addresses.
    pub fn jump_table(&mut self, entries: usize) -> Entity {
        self.read_only(".LJ", Layout { size: entries as u64 * 4, align: 4 }, Vec::new())
    }

    fn read_only(&mut self, prefix: &str, layout: Layout, runs: Vec<(u64, Vec<u8>)>) -> Entity {
        let contents = Some(Contents { runs, addresses: Vec::new() });
        let object = Object { layout, constant: true, thread_local: false, contents };
        let name = format!("{prefix}{}", self.entities.len()).into();
        self.entities.push(Definition {
            name,
            span: None,
            kind: DefinitionKind::Data { object, unit: 0 },
        })
    }

    fn define(&mut self, global: &Global, unit: usize) -> Result<Entity> {
        let kind = match global.object().cloned() {
            None => DefinitionKind::Function,
            Some(object) if object.thread_local => {
                let offset = self.thread_block.size.next_multiple_of(object.layout.align.into());
                self.thread_block.size = offset + object.layout.size;
                self.thread_block.align = self.thread_block.align.max(object.layout.align);
                DefinitionKind::ThreadLocal { object, unit, offset: offset as u32 }
            }
            Some(object) => DefinitionKind::Data { object, unit },
        };
        let (name, span) = (global.name.clone(), Some(global.span));
        let entity = self.entities.push(Definition { name: name.clone(), span, kind });
        if matches!(global.linkage, Linkage::External | Linkage::LinkOnce)
            && let Some(earlier) = self.exported.insert(name.clone(), entity)
        {
            let error = self.conflict(global, earlier, "is defined in two files");
            return Err(error.help("make one `static`, or make it an `extern` declaration"));
        }
        Ok(entity)
    }

    fn resolve_symbol(&mut self, global: &Global, own: Option<Entity>) -> Result<Entity> {
        let exported = self.exported(&global.name).filter(|_| global.linkage != Linkage::Internal);
        let Some(entity) = exported.or(own) else {
            let kind = match global.kind {
                GlobalKind::Function(_) => DefinitionKind::LibraryFunction,
                GlobalKind::Object(_) => DefinitionKind::LibraryData,
            };
            return Ok(self.import(global.name.clone(), Some(global.span), kind));
        };
        let defined_thread_local = match &self[entity].kind {
            DefinitionKind::Data { object, .. } | DefinitionKind::ThreadLocal { object, .. } => {
                Some(object.thread_local)
            }
            _ => None,
        };
        if global.object().map(|declared| declared.thread_local) != defined_thread_local {
            return Err(self.conflict(global, entity, "is another kind of thing in another file"));
        }
        Ok(entity)
    }

    fn import(&mut self, name: Name, span: Option<Span>, kind: DefinitionKind) -> Entity {
        *self.imported.entry(name.clone()).or_insert_with(|| {
            let kind =
                if base::library::can_import(&name) { kind } else { DefinitionKind::Undefined };
            self.entities.push(Definition { name, span, kind })
        })
    }

    fn conflict(&self, global: &Global, other: Entity, what: &str) -> Box<Diagnostic> {
        let error = Diagnostic::error(global.span, format!("`{}` {what}", global.name));
        self[other]
            .span
            .into_iter()
            .fold(error, |error, span| error.note(span, "the other is here"))
    }
}

fn defined_symbols(module: &Module) -> impl Iterator<Item = Symbol> {
    let mut bodies = EntitySet::new();
    bodies.extend(module.functions.iter().map(|function| function.symbol));
    module.symbols.keys().filter(move |&symbol| match module.symbols[symbol].object() {
        Some(object) => object.contents.is_some(),
        None => bodies.contains(symbol),
    })
}
