//! Loading: gives every function and static object an address, and prepares every body to run.

use super::halt::Outcome;
use super::library;
use super::memory::{Memory, ObjectInfo, ObjectName, Protection, StorageDuration};
use super::routine::{PreparedFunction, ValueSource};
use base::diagnostic;
use base::source::{SourceMap, Span};
use clib::{Maths, Primitive};
use cranelift_entity::SecondaryMap;
use ir::link::{Entity, Linker};
use ir::{Attributes, Global, Layout, Module, Symbol, TypeTag};
use rustc_hash::FxHashMap;

/// An instruction or a declaration, in few bytes. The default is nowhere.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Site(u32);

#[derive(Clone, Copy)]
pub enum Callee<'p> {
    /// Indexes [`LoadedProgram::routines`].
    Routine(usize),
    Primitive(Primitive),
    Maths(Maths),
    /// Something that the sandbox forbids, and that the library can do without.
    Ignored,
    Unknown(&'p str),
}

/// The definition of an object of static or thread storage duration.
#[derive(Clone, Copy)]
pub struct StaticObject<'p> {
    unit: usize,
    object: &'p ir::Object,
    info: ObjectInfo<'p>,
}

pub struct LoadedProgram<'p> {
    pub sources: &'p SourceMap,
    pub routines: Vec<PreparedFunction<'p>>,
    pub thread_locals: Vec<StaticObject<'p>>,
    /// Which of them is `errno`.
    pub errno: usize,
    /// The addresses of the library's entry point, and of what it calls.
    pub start: u64,
    pub main: u64,
    pub constructors: Vec<u64>,
    pub destructors: Vec<u64>,
    /// For each unit, where each symbol is. The C library is the last unit.
    symbols: Vec<SecondaryMap<Symbol, Option<ValueSource>>>,
    /// Each with its unit.
    sites: Vec<(usize, Span, Option<&'p TypeTag>)>,
    modules: &'p [Module],
    pub is_annotated: bool,
    /// Whether it declares some function `const` or `pure`.
    pub has_pure_functions: bool,
    /// Whether it has its own `operator new` or `operator delete`.
    pub replaces_allocator: bool,
}

impl<'p> LoadedProgram<'p> {
    /// `None` if its static objects do not fit in `memory`.
    pub fn load(
        modules: &'p [Module],
        library: &'p Module,
        sources: &'p SourceMap,
        memory: &mut Memory<'p>,
    ) -> diagnostic::Result<Option<LoadedProgram<'p>>> {
        let linker = Linker::new(modules)?;
        let main = linker.main()?;
        let mut program = LoadedProgram {
            sources,
            routines: Vec::new(),
            thread_locals: Vec::new(),
            errno: 0,
            start: 0,
            main: 0,
            constructors: Vec::new(),
            destructors: Vec::new(),
            symbols: vec![SecondaryMap::new(); modules.len() + 1],
            sites: Vec::new(),
            modules,
            is_annotated: modules.iter().all(|module| module.is_annotated),
            has_pure_functions: false,
            replaces_allocator: false,
        };
        let units: Vec<&Module> = modules.iter().chain([library]).collect();
        if program.link(&units, &linker, main, memory).is_err() {
            return Ok(None);
        }
        for (unit, module) in units.iter().enumerate() {
            for function in &module.functions {
                let routine = PreparedFunction::new(
                    function,
                    module,
                    unit == modules.len(),
                    unit,
                    &mut program,
                );
                program.routines.push(routine);
            }
        }
        program.note_purity(memory);
        let own = || program.routines.iter().filter(|routine| !routine.is_library);
        (program.has_pure_functions, program.replaces_allocator) = (
            own().any(|it| it.purity != ir::Purity::Unknown),
            own().any(|it| {
                ["operator new", "operator delete"].iter().any(|name| it.name.starts_with(name))
            }),
        );
        program.constructors = program.by_priority(&units, |known| known.constructor);
        program.destructors = program.by_priority(&units, |known| known.destructor);
        Ok(Some(program))
    }

    /// A function has promised whatever any unit declares of it.
    fn note_purity(&mut self, memory: &mut Memory<'p>) {
        for (unit, module) in self.modules.iter().enumerate() {
            for (symbol, global) in &module.symbols {
                let Some(known) = global.attributes() else { continue };
                let storage = memory.object(self.symbol(unit, symbol).address()).info.storage;
                if let StorageDuration::Function(Callee::Routine(index)) = storage {
                    let routine = &mut self.routines[index];
                    routine.purity = routine.purity.max(known.purity);
                }
            }
        }
    }

    /// Whether two units call one member of a struct that has no tag by these names.
    pub fn is_same_untagged_member(&self, one: (Site, &str), other: (Site, &str)) -> bool {
        let identify = |(site, name): (Site, &str)| {
            let unit = self.sites[(site.0 as usize).checked_sub(1)?].0;
            let (record, member) = name.rsplit_once('.')?;
            let namesakes = self.modules.get(unit)?.untagged.iter().filter(|it| it.0 == record);
            Some((unit, member.to_owned(), namesakes.map(|it| it.1).collect::<Vec<_>>()))
        };
        let (Some(one), Some(other)) = (identify(one), identify(other)) else { return false };
        one.0 != other.0 && one.1 == other.1 && one.2.iter().any(|it| other.2.contains(it))
    }

    pub fn site(&mut self, unit: usize, span: Span, tag: Option<&'p TypeTag>) -> Site {
        self.sites.push((unit, span, tag));
        Site(self.sites.len() as u32)
    }

    /// Where a site is, if it is in the program's own text.
    pub fn span(&self, site: Site) -> Option<Span> {
        let (_, span, _) = self.sites[(site.0 as usize).checked_sub(1)?];
        Some(span).filter(|span| !self.sources.files[span.file].built_in)
    }

    pub fn tag(&self, site: Site) -> Option<&'p TypeTag> {
        self.sites[(site.0 as usize).checked_sub(1)?].2
    }

    pub fn symbol(&self, unit: usize, symbol: Symbol) -> ValueSource {
        self.symbols[unit][symbol].expect("every symbol is linked")
    }

    /// Makes one thread's copies of the thread-local objects, and returns their addresses.
    pub fn instantiate_thread_locals(&self, memory: &mut Memory<'p>) -> Outcome<Vec<u64>> {
        let instantiate = |local: &StaticObject<'p>| {
            let info = ObjectInfo { storage: StorageDuration::Automatic, ..local.info };
            let address = memory.create(local.object.layout, info)?;
            self.initialize(local, address, memory);
            Ok(address)
        };
        self.thread_locals.iter().map(instantiate).collect()
    }

    /// The program's definitions come first, then the library's, then the machine's own. Inside
    /// the library, a name never means something of the program's.
    fn link(
        &mut self,
        units: &[&'p Module],
        linker: &Linker,
        main: Entity,
        memory: &mut Memory<'p>,
    ) -> Outcome {
        let statics = self.define(units, memory)?;
        let last = units.len() - 1;
        let (mut entities, mut provided) = (FxHashMap::default(), FxHashMap::default());
        for (unit, module) in units.iter().enumerate() {
            for (symbol, global) in &module.symbols {
                let Some(source) = self.symbols[unit][symbol] else { continue };
                let may_give_way =
                    matches!(global.linkage, ir::Linkage::Inline | ir::Linkage::LinkOnce);
                if unit < last && may_give_way {
                    entities.entry(linker.resolve(unit, symbol)).or_insert(source);
                } else if unit < last {
                    entities.insert(linker.resolve(unit, symbol), source);
                } else if global.linkage == ir::Linkage::External {
                    provided.insert(global.name.as_str(), source);
                }
            }
        }
        for (unit, module) in units.iter().enumerate() {
            for (symbol, global) in &module.symbols {
                let own = if unit < last {
                    entities.get(&linker.resolve(unit, symbol)).copied()
                } else {
                    self.symbols[unit][symbol]
                };
                let source = match own.or_else(|| provided.get(global.name.as_str()).copied()) {
                    Some(source) => source,
                    None => *provided.entry(&global.name).or_insert(import(global, memory)?),
                };
                self.symbols[unit][symbol] = Some(source);
            }
        }
        for (object, address) in &statics {
            self.initialize(object, *address, memory);
        }
        (self.start, self.main) = (provided[clib::START].address(), entities[&main].address());
        if let ValueSource::ThreadLocal(index) = provided[clib::ERRNO] {
            self.errno = index;
        }
        Ok(())
    }

    /// Makes what each unit defines, and returns the static objects, which are still blank.
    fn define(
        &mut self,
        units: &[&'p Module],
        memory: &mut Memory<'p>,
    ) -> Outcome<Vec<(StaticObject<'p>, u64)>> {
        let (mut statics, mut routines) = (Vec::new(), 0..);
        for (unit, module) in units.iter().enumerate() {
            for (function, index) in module.functions.iter().zip(&mut routines) {
                let storage = StorageDuration::Function(Callee::Routine(index));
                let source = placeholder(&module.symbols[function.symbol], storage, memory)?;
                self.symbols[unit][function.symbol] = Some(source);
            }
            for (symbol, global) in &module.symbols {
                let Some(object) = global.object().filter(|it| it.contents.is_some()) else {
                    continue;
                };
                let info = ObjectInfo {
                    storage: StorageDuration::Static,
                    label: label(global, self.sources),
                    site: self.site(unit, global.span, None),
                    shape: module.shapes.get(&symbol).map(|shape| &**shape),
                    is_zeroed: true,
                };
                self.symbols[unit][symbol] = Some(if object.thread_local {
                    self.thread_locals.push(StaticObject { unit, object, info });
                    ValueSource::ThreadLocal(self.thread_locals.len() - 1)
                } else {
                    let address = memory.create(object.layout, info)?;
                    statics.push((StaticObject { unit, object, info }, address));
                    ValueSource::Constant(address.into())
                });
            }
        }
        Ok(statics)
    }

    fn initialize(&self, definition: &StaticObject, address: u64, memory: &mut Memory) {
        let object = memory.object(address);
        if let Some(contents) = &definition.object.contents {
            for (offset, bytes) in &contents.runs {
                object.write(*offset as usize, bytes);
            }
            for relocation in &contents.addresses {
                let target = self.symbol(definition.unit, relocation.symbol).address();
                let target = target.wrapping_add_signed(relocation.addend);
                object.set(relocation.offset as usize, 8, target.into());
            }
        }
        object.protection = if definition.object.constant {
            Protection::ReadOnly
        } else {
            Protection::once_initialized(definition.info.shape)
        };
    }

    fn by_priority(&self, units: &[&Module], priority: fn(&Attributes) -> Option<u16>) -> Vec<u64> {
        let mut ranked = Vec::new();
        for (unit, module) in units.iter().enumerate() {
            ranked.extend(module.functions.iter().filter_map(|function| {
                let rank = priority(module.symbols[function.symbol].attributes()?)?;
                Some((rank, self.symbol(unit, function.symbol).address()))
            }));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, address)| address).collect()
    }
}

fn label<'p>(global: &'p Global, sources: &SourceMap) -> ObjectName<'p> {
    let is_identifier = |part: &&str| !part.starts_with(|first: char| first.is_ascii_digit());
    match global.name.starts_with('.') {
        true if sources.text(global.span).ends_with('}') => {
            ObjectName::Phrase("a compound literal")
        }
        true => ObjectName::Phrase("a string literal"),
        false => {
            ObjectName::Variable(global.name.rsplit('.').find(is_identifier).unwrap_or_default())
        }
    }
}

/// Something that is used and that no unit defines.
fn import<'p>(global: &'p Global, memory: &mut Memory<'p>) -> Outcome<ValueSource> {
    let storage = match global.object() {
        Some(_) => StorageDuration::Unknown,
        None => StorageDuration::Function(library::built_in(&global.name)),
    };
    placeholder(global, storage, memory)
}

/// An address with no bytes behind it.
fn placeholder<'p>(
    global: &'p Global,
    storage: StorageDuration<'p>,
    memory: &mut Memory<'p>,
) -> Outcome<ValueSource> {
    let label = ObjectName::Variable(&global.name);
    let info = ObjectInfo { storage, label, site: Site::default(), shape: None, is_zeroed: true };
    Ok(ValueSource::Constant(memory.create(Layout { size: 0, align: 16 }, info)?.into()))
}
