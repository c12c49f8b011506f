//! Removal of functions and variables that nothing can reach.
//!
//! Another unit can name only what has external linkage. Anything else that cannot be reached from
//! there, such as a `static` function whose every call has been inlined, is dropped.
//!
//! Constructors, destructors and functions marked `used` stay. At -O0 so does everything that is
//! not an inline function.

use super::{Context, Remarks, UnitInProgress};
use base::flags::{Flags, Level};
use cranelift_entity::EntitySet;
use ir::*;

pub fn run(program: &mut UnitInProgress, flags: &Flags, remarks: &Remarks) {
    let is_literal = flags.level == Level::O0 && flags.passes.is_none();
    let is_root = |global: &Global| match global.attributes() {
        _ if global.linkage == Linkage::External => true,
        Some(it) if it.used || it.constructor.is_some() || it.destructor.is_some() => true,
        attributes => is_literal && attributes.is_none_or(|it| it.inlining == Inlining::Default),
    };
    let symbols = &program.unit.symbols;
    let mut pending: Vec<Symbol> =
        symbols.keys().filter(|&symbol| is_root(&symbols[symbol])).collect();
    let mut reached = EntitySet::new();
    while let Some(symbol) = pending.pop() {
        if reached.insert(symbol) {
            pending.extend(program.named_by(symbol));
        }
    }
    for symbol in symbols.keys().filter(|&symbol| !reached.contains(symbol)) {
        let was_defined = match &mut program.unit.symbols[symbol].kind {
            GlobalKind::Object(object) => object.contents.take().is_some(),
            GlobalKind::Function(_) => program.functions[symbol].take().is_some(),
        };
        if was_defined {
            Context::new(program, flags, remarks)
                .passed_symbol(symbol, |it| format!("{it} is removed: nothing refers to it"));
        }
    }
}
