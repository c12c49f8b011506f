//! Lowering: typed tree in, IR out.
//!
//! The result is literal, because it is what `-O0` shows: one `alloca` for each variable and
//! parameter, a load for each read and a store for each write. A scalar is lowered to its value
//! and an aggregate to its address. Only what the unit defines or can reach enters the module.

mod abi;
mod annotate;
mod atomic;
mod auto_init;
mod bit_field;
mod call;
mod cargo;
mod computed_goto;
mod condition;
mod expression;
mod function;
mod initialize;
mod intrinsic;
mod once;
mod place;
mod requirements;
mod sequencing;
mod statement;
mod temporary;

use super::constant::StaticBytes;
use super::limits;
use super::typed::{Definition, Global, GlobalId, Unit};
use super::types::{Float, Type};
use base::diagnostic::{Diagnostic, Result};
use base::flags::Flags;
use base::source::Name;
use cranelift_entity::SecondaryMap;
use ir::{Contents, GlobalKind, Layout, Relocation, Symbol};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub fn module(unit: &Unit, flags: &Flags, warnings: &mut Vec<Diagnostic>) -> Result<ir::Module> {
    let may_jump_back = unit.globals.values().any(|global| global.attributes.returns_twice);
    let mut table = SymbolTable { may_jump_back, ..SymbolTable::default() };
    table.shapes.bytes_hold_objects = unit.bytes_hold_objects;
    for (id, _) in unit.globals.iter().filter(|(_, global)| global.is_root) {
        table.symbol(unit, id);
    }
    let (mut functions, mut shapes, mut static_bytes) = (Vec::new(), FxHashMap::default(), 0);
    while let Some((id, symbol)) = table.waiting.pop_front() {
        let global = &unit.globals[id];
        match &global.definition {
            Some(Definition::Function(body)) => {
                let lowering =
                    function::Lowering::new(unit, flags, &mut table, global, body, symbol);
                functions.push((body.end, lowering.finish(warnings)?));
            }
            Some(Definition::Object(image)) => {
                shapes.extend(flags.checking.then(|| (symbol, table.shapes.of_global(global))));
                static_bytes += table.define(unit, symbol, image);
                if static_bytes > limits::STORAGE_BYTES {
                    let message = "with this, the static objects take over 1 GiB, asif's limit";
                    return Err(Diagnostic::error(global.span, message));
                }
            }
            None => {}
        }
    }
    functions.sort_by_key(|&(end, _)| end);
    let functions = functions.into_iter().map(|(_, function)| function).collect();
    Ok(ir::Module {
        symbols: table.symbols,
        functions,
        is_annotated: flags.checking,
        shapes,
        untagged: if flags.checking { annotate::untagged(&unit.records) } else { Vec::new() },
        short_names: table.short_names,
        cargoes: table.cargoes,
    })
}

#[derive(Default)]
struct SymbolTable {
    symbols: ir::Symbols,
    known: SecondaryMap<GlobalId, Option<Symbol>>,
    /// The first symbol to have each name, and how many have asked for it.
    names: FxHashMap<Option<Name>, (Symbol, u32)>,
    /// Symbols whose definitions are still to be lowered.
    waiting: VecDeque<(GlobalId, Symbol)>,
    shapes: annotate::Shapes,
    /// Whether the unit has `setjmp`, and so could look at a result that a callee left half built.
    may_jump_back: bool,
    short_names: Vec<(Name, Name)>,
    cargoes: FxHashMap<Symbol, ir::Cargoes>,
}

impl SymbolTable {
    /// The symbol for a global, which this brings into the module.
    fn symbol(&mut self, unit: &Unit, id: GlobalId) -> Symbol {
        if let Some(symbol) = self.known[id] {
            return symbol;
        }
        let global = &unit.globals[id];
        let fresh = (self.symbols.next_key(), 0);
        let (first, count) = self.names.entry(global.name.clone()).or_insert(fresh);
        let name = match &global.name {
            None => format!(".LC{count}").into(),
            Some(name) if *count == 0 => name.clone(),
            // A second name for a function or an object, given with `asm`.
            Some(_) if global.definition.is_none() => return *first,
            Some(name) => format!("{name}.{count}").into(),
        };
        *count += 1;
        self.short_names.extend(global.name.clone().zip(global.short_name.clone()));
        let Global { linkage, span, .. } = *global;
        let symbol = self.symbols.push(ir::Global { name, linkage, span, kind: kind(global) });
        self.known[id] = Some(symbol);
        self.waiting.push_back((id, symbol));
        symbol
    }

    /// Gives an object its contents, and returns its size.
    fn define(&mut self, unit: &Unit, symbol: Symbol, image: &StaticBytes) -> u64 {
        let addresses = (image.addresses.iter())
            .map(|(&offset, &(id, addend))| Relocation {
                offset,
                symbol: self.symbol(unit, id),
                addend,
            })
            .collect();
        let GlobalKind::Object(object) = &mut self.symbols[symbol].kind else { return 0 };
        let size = object.layout.size.max(image.extent);
        object.layout.size = size;
        object.contents = Some(Contents { runs: image.runs(size), addresses });
        size
    }
}

fn kind(global: &Global) -> GlobalKind {
    let Some(function) = global.ty.function() else {
        let qualifiers = global.ty.qualifiers;
        return GlobalKind::Object(ir::Object {
            layout: variable_layout(&global.ty, global.align),
            constant: global.read_only
                || (qualifiers.constant && !qualifiers.volatile && !global.mutates),
            thread_local: global.thread_local,
            contents: None,
        });
    };
    let mut attributes = global.attributes.clone();
    let convention = abi::Convention::new(&function.result, &function.parameters);
    for promise in &mut attributes.must_write {
        promise.parameter = convention.position(promise.parameter as usize);
    }
    let nonnull = nonnull_parameters(global).into_iter();
    attributes.nonnull = nonnull.map(|parameter| convention.position(parameter)).collect();
    attributes.returns_nonnull &= function.result.is_pointer();
    // Whatever the attribute says, an argument in memory is a read and a result there is a write.
    if convention.arguments.iter().any(|passing| matches!(passing, abi::ArgumentPassing::Memory(_)))
    {
        attributes.purity = attributes.purity.min(ir::Purity::Pure);
    }
    if convention.returns_in_memory() {
        attributes.purity = ir::Purity::Unknown;
        attributes.must_write.retain(|promise| !promise.only_if_true);
    }
    GlobalKind::Function(attributes)
}

/// The positions, from 0, of the references and of the pointers that are declared never to be null.
fn nonnull_parameters(global: &Global) -> Vec<usize> {
    let parameters = global.ty.function().map_or(&[][..], |function| &function.parameters);
    let is_nonnull = |&position: &usize| {
        let is_declared = global.attributes.nonnull.contains(&(position as u32));
        parameters[position].is_reference() || parameters[position].is_pointer() && is_declared
    };
    (0..parameters.len()).filter(is_nonnull).collect()
}

fn layout(ty: &Type) -> Layout {
    Layout { size: ty.bytes(), align: ty.align() }
}

/// The ABI aligns an array variable of sixteen bytes or more to sixteen.
fn variable_layout(ty: &Type, asked: Option<u32>) -> Layout {
    let Layout { size, align } = layout(ty);
    let for_array = if ty.is_array() && size >= 16 { 16 } else { 1 };
    Layout { size, align: align.max(asked.unwrap_or(1)).max(for_array) }
}

/// The type of what an expression of type `ty` is lowered to.
fn value_type(ty: &Type) -> ir::Type {
    match (ty.integer(), ty.float()) {
        (Some(integer), _) => integer_type(integer.bytes()),
        (_, Some(Float::Single)) => ir::Type::F32,
        (_, Some(Float::Double)) => ir::Type::F64,
        (_, Some(Float::Extended)) => ir::Type::F80,
        _ if ty.is_void() => ir::Type::Void,
        _ => ir::Type::Ptr,
    }
}

/// The narrowest integer type that holds up to eight bytes.
fn integer_type(bytes: u64) -> ir::Type {
    ir::Type::integer_of(bytes.next_power_of_two()).unwrap_or(ir::Type::I64)
}
