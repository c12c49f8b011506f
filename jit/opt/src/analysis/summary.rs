//! What a call may do, and what is known about the unit that a function lives in.
//!
//! A [`Summary`] comes from one of three places: the function's attributes, the table of
//! [library functions](super::library), or its body once the `infer-effects` pass has read it.

use super::library::{self, Builtin};
use base::flags::Flags;
use base::source::{Name, Span};
use cranelift_entity::{EntitySet, SecondaryMap};
use ir::*;
use rustc_hash::FxHashMap;
use std::ops::{BitOr, BitOrAssign};

/// What may be done to some memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ModRef {
    pub reads: bool,
    pub writes: bool,
}

impl ModRef {
    pub const NONE: ModRef = ModRef { reads: false, writes: false };
    pub const READ: ModRef = ModRef { reads: true, writes: false };
    pub const WRITE: ModRef = ModRef { reads: false, writes: true };
    pub const ANY: ModRef = ModRef { reads: true, writes: true };

    /// Whether the two have a kind of access in common.
    pub fn meets(self, other: ModRef) -> bool {
        self.reads && other.reads || self.writes && other.writes
    }
}

impl BitOr for ModRef {
    type Output = ModRef;

    fn bitor(self, other: ModRef) -> ModRef {
        ModRef { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }
}

impl BitOrAssign for ModRef {
    fn bitor_assign(&mut self, other: ModRef) {
        *self = *self | other;
    }
}

/// What a function does with one pointer argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ArgumentSummary {
    /// What it does to the object that the argument points into.
    pub touch: ModRef,
    /// It may leave a copy of the pointer somewhere.
    pub captured: bool,
    /// Its result may point into the same object.
    pub returned: bool,
}

impl ArgumentSummary {
    pub const ANY: ArgumentSummary =
        ArgumentSummary { touch: ModRef::ANY, captured: true, returned: true };

    pub const fn borrowed(touch: ModRef) -> ArgumentSummary {
        ArgumentSummary { touch, captured: false, returned: false }
    }
}

/// The default is a function that computes its result from its arguments and does nothing else.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub arguments: Vec<ArgumentSummary>,
    /// Stands for each argument beyond those listed.
    pub other_arguments: ArgumentSummary,
    pub globals: Vec<(Symbol, ModRef)>,
    /// What it may do to any global, and to any object whose address has escaped.
    pub anything: ModRef,
    pub sets_errno: bool,
    /// It does something besides reading and writing: input, output, a volatile access.
    pub observable: bool,
    pub may_not_return: bool,
    /// The result points to an object that no other pointer reaches.
    pub returns_fresh: bool,
}

/// The summary of a function about which nothing is known.
pub static UNKNOWN: Summary = Summary {
    arguments: Vec::new(),
    other_arguments: ArgumentSummary::ANY,
    globals: Vec::new(),
    anything: ModRef::ANY,
    sets_errno: true,
    observable: true,
    may_not_return: true,
    returns_fresh: false,
};

impl Summary {
    /// What happens to the object that argument `index` of `call` points into.
    pub fn argument(&self, call: &Call, index: usize) -> ArgumentSummary {
        match call.signature.parameters[index].passing {
            Passing::ByValue(_) => ArgumentSummary::borrowed(ModRef::READ),
            _ => self.arguments.get(index).copied().unwrap_or(self.other_arguments),
        }
    }

    /// What the programmer has promised, if anything.
    fn declared(attributes: &Attributes) -> Option<Summary> {
        let touch = match attributes.purity {
            Purity::Unknown if attributes.returns_fresh => {
                return Some(Summary { returns_fresh: true, ..UNKNOWN.clone() });
            }
            Purity::Unknown => return None,
            Purity::Pure => ModRef::READ,
            Purity::Const => ModRef::NONE,
        };
        Some(Summary {
            other_arguments: ArgumentSummary { touch, ..ArgumentSummary::ANY },
            anything: touch,
            may_not_return: attributes.no_return,
            ..Summary::default()
        })
    }
}

/// A translation unit without its function bodies: all that a pass may know beyond one function.
pub struct UnitSummary {
    pub symbols: Symbols,
    /// The `static` objects that are only ever accessed by name.
    pub never_addressed: EntitySet<Symbol>,
    summaries: SecondaryMap<Symbol, Option<Summary>>,
    builtins: SecondaryMap<Symbol, Option<Builtin>>,
    /// The functions that have their summaries from [`library::mathematical`].
    mathematical: EntitySet<Symbol>,
    /// Filled in only when a pass wants a new symbol.
    by_name: FxHashMap<Name, Symbol>,
}

impl UnitSummary {
    /// Takes the symbols out of `module`.
    pub fn new(module: &mut Module, flags: &Flags) -> UnitSummary {
        let mut defined = EntitySet::new();
        defined.extend(module.functions.iter().map(|function| function.symbol));
        let (mut summaries, mut builtins) = (SecondaryMap::new(), SecondaryMap::new());
        let mut mathematical = EntitySet::new();
        for (symbol, global) in &module.symbols {
            let Some(attributes) = global.attributes() else { continue };
            let is_foreign = global.linkage == Linkage::External && !defined.contains(symbol);
            let is_standard = flags.builtins && is_foreign && !attributes.replaced;
            let standard = is_standard.then(|| library::summary(&global.name)).flatten();
            let on_reals = is_standard.then(|| library::mathematical(&global.name)).flatten();
            mathematical.extend(on_reals.is_some().then_some(symbol));
            summaries[symbol] = standard.or(on_reals).or_else(|| Summary::declared(attributes));
            builtins[symbol] = global.name.parse().ok().filter(|_| is_standard);
        }
        let symbols = std::mem::take(&mut module.symbols);
        UnitSummary {
            symbols,
            never_addressed: EntitySet::new(),
            summaries,
            builtins,
            mathematical,
            by_name: FxHashMap::default(),
        }
    }

    pub fn summary(&self, function: &Function, call: &Call) -> &Summary {
        let fits = |&callee: &Symbol| {
            !self.mathematical.contains(callee) || library::is_on_reals(&call.signature)
        };
        let callee = function.as_symbol(call.callee).filter(fits);
        callee.and_then(|callee| self.summaries[callee].as_ref()).unwrap_or(&UNKNOWN)
    }

    /// The library's `builtin`, for a pass to call. `None` if the name means something else here.
    pub fn declare(&mut self, builtin: Builtin, span: Span) -> Option<Symbol> {
        let name: &str = builtin.into();
        if let Some(symbol) = self.named(name) {
            return (self.builtins[symbol] == Some(builtin)).then_some(symbol);
        }
        let symbol = self.add(
            name.into(),
            Linkage::External,
            span,
            GlobalKind::Function(Attributes::default()),
        );
        self.summaries[symbol] = library::summary(name);
        self.builtins[symbol] = Some(builtin);
        Some(symbol)
    }

    /// A new read-only object, named as string literals are.
    pub fn add_constant(
        &mut self,
        bytes: Vec<u8>,
        addresses: Vec<Relocation>,
        align: u32,
        span: Span,
    ) -> Symbol {
        let mut number = self.symbols.len();
        while self.named(&format!(".LC{number}")).is_some() {
            number += 1;
        }
        let layout = Layout { size: bytes.len() as u64, align };
        let contents = Some(Contents { runs: vec![(0, bytes)], addresses });
        let object = Object { layout, constant: true, thread_local: false, contents };
        self.add(format!(".LC{number}").into(), Linkage::Internal, span, GlobalKind::Object(object))
    }

    fn named(&mut self, name: &str) -> Option<Symbol> {
        let unlisted = self.symbols.iter().skip(self.by_name.len());
        self.by_name.extend(unlisted.map(|(symbol, global)| (global.name.clone(), symbol)));
        self.by_name.get(name).copied()
    }

    fn add(&mut self, name: Name, linkage: Linkage, span: Span, kind: GlobalKind) -> Symbol {
        self.symbols.push(Global { name, linkage, span, kind })
    }

    pub fn set_summary(&mut self, symbol: Symbol, summary: Summary) {
        self.summaries[symbol] = Some(summary);
    }

    /// The library function that `call` calls, if it is one and the call fits its prototype.
    pub fn builtin(&self, function: &Function, call: &Call) -> Option<Builtin> {
        self.builtins[function.as_symbol(call.callee)?].filter(|known| known.fits(&call.signature))
    }

    pub fn attributes(&self, function: &Function, call: &Call) -> Option<&Attributes> {
        self.symbols[function.as_symbol(call.callee)?].attributes()
    }
}
