//! The state of one function's lowering: its frame, its blocks, its entry and its exits.
//!
//! Code that cannot run is lowered like any other, into blocks that are removed at the end. The one
//! difference is that it brings no symbol into the module.

use super::abi::{ArgumentPassing, Convention, STACK_ALIGNMENT};
use super::place::Lvalue;
use super::sequencing::NotedAccess;
use super::statement::{Cleanup, JumpTarget};
use super::{SymbolTable, layout, variable_layout};
use crate::limits;
use crate::typed::{self, Global, GlobalId, LabelId, LocalId, TemporaryId, Unit};
use crate::types::Type;
use base::diagnostic::{Diagnostic, Result};
use base::flags::Flags;
use base::source::Span;
use cranelift_entity::EntitySet;
use ir::flow::Cfg;
use ir::{Block, Builder, Cause, Layout, Op, Origin, Position, Symbol, Value};
use rustc_hash::FxHashMap;

pub struct Lowering<'a> {
    pub unit: &'a Unit,
    pub flags: &'a Flags,
    pub(super) table: &'a mut SymbolTable,
    global: &'a Global,
    pub source: &'a typed::Function,
    pub convention: Convention,
    pub function: ir::Function,
    /// Where instructions go now. It never has a terminator yet.
    pub block: Block,
    /// The blocks that control may reach, as far as is known yet.
    pub live: EntitySet<Block>,
    pub cause: Cause,
    /// Whether signed arithmetic wraps here.
    pub wraps: bool,
    last_alloca: Option<Value>,
    frame_bytes: u64,
    pub slots: FxHashMap<LocalId, Value>,
    pub temporaries: FxHashMap<TemporaryId, Value>,
    pub labels: FxHashMap<LabelId, Block>,
    /// For some labels, the block that computed `goto`s choose among them in, and its phi.
    pub dispatches: FxHashMap<Vec<LabelId>, (Block, Value)>,
    pub cleanups: Vec<(LocalId, Cleanup)>,
    /// Where the innermost full expression began: the block, and its last instruction then.
    pub full_start: Option<(Block, Option<Value>)>,
    pub breaks: Vec<JumpTarget>,
    pub continues: Vec<JumpTarget>,
    /// Those of the statement so far, for the abstract machine.
    pub accesses: Vec<NotedAccess>,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        unit: &'a Unit,
        flags: &'a Flags,
        table: &'a mut SymbolTable,
        global: &'a Global,
        source: &'a typed::Function,
        symbol: Symbol,
    ) -> Lowering<'a> {
        let ty = global.ty.function().expect("only a function has a body");
        let convention = Convention::new(&ty.result, source.parameters.iter().map(|it| &it.1));
        let mut signature = convention.signature(ty.variadic);
        let types = source.parameters.iter().map(|it| &it.1);
        table.cargoes.extend(convention.cargoes(&ty.result, types).map(|it| (symbol, it)));
        for (index, (local, _)) in source.parameters.iter().enumerate() {
            let ty = &unit.locals[*local].ty;
            if ty.qualifiers.restrict || (flags.assume_restrict && ty.is_pointer()) {
                signature.parameters[convention.position(index) as usize].passing =
                    ir::Passing::NoAlias;
            }
        }
        if convention.returns_in_memory() {
            signature.parameters[0].passing = ir::Passing::Result(super::layout(&ty.result));
        }
        let function = ir::Function::new(symbol, signature, global.span);
        Lowering {
            unit,
            flags,
            table,
            global,
            source,
            convention,
            block: function.entry(),
            live: EntitySet::new(),
            function,
            cause: Cause::User,
            wraps: flags.signed_overflow_wraps,
            last_alloca: None,
            frame_bytes: 0,
            slots: FxHashMap::default(),
            temporaries: FxHashMap::default(),
            labels: FxHashMap::default(),
            dispatches: FxHashMap::default(),
            cleanups: Vec::new(),
            full_start: None,
            breaks: Vec::new(),
            continues: Vec::new(),
            accesses: Vec::new(),
        }
    }

    /// Lowers the whole function.
    pub fn finish(mut self, warnings: &mut Vec<Diagnostic>) -> Result<ir::Function> {
        let source = self.source;
        self.live.insert(self.block);
        for &id in &source.statics {
            self.table.symbol(self.unit, id);
        }
        self.receive_parameters();
        self.check_entry(self.global);
        self.scope(&source.body);
        let name = self.global.short_name.as_ref().or(self.global.name.as_ref());
        let name = name.map_or("", |name| name.as_str());
        let has_result = self.global.ty.function().is_some_and(|ty| !ty.result.is_void());
        let (last, needs_return) = (self.block, has_result && name != "main");
        if needs_return {
            self.check_missing_return(name, source.body.end);
        }
        self.leave(None, source.body.end);
        self.remove_unreachable_blocks();
        self.function.settle_annotations();

        let is_advised = self.flags.warnings && self.flags.all_warnings;
        if is_advised && needs_return && self.function.has_block(last) {
            let message = format!("`{name}` can reach its end without returning a value");
            warnings.push(*Diagnostic::warning(source.body.end, message));
        }
        if self.frame_bytes > limits::STORAGE_BYTES {
            let message = format!("the variables of `{name}` take over 1 GiB, asif's limit");
            return Err(Diagnostic::error(self.global.span, message));
        }
        Ok(self.function)
    }

    fn receive_parameters(&mut self) {
        let hidden = usize::from(self.convention.returns_in_memory());
        let incoming = self.function.parameters()[hidden..].to_vec();
        let mut incoming = &incoming[..];
        for ((id, passed), passing) in
            self.source.parameters.iter().zip(self.convention.arguments.clone())
        {
            let local = &self.unit.locals[*id];
            let count =
                if let ArgumentPassing::Memory(_) = passing { 1 } else { passing.pieces().len() };
            let values;
            (values, incoming) = incoming.split_at(count);
            for (&value, name) in values.iter().zip(local.name.iter().cycle()) {
                self.function.set_name(value, name.clone());
            }
            match passing {
                ArgumentPassing::Memory(layout) if layout.align > STACK_ALIGNMENT => {
                    let place = Lvalue::fresh(self.allocate(*id, true), &local.ty, local.span);
                    self.copy(&place, values[0], false);
                }
                ArgumentPassing::Memory(_) => self.name_slot(*id, values[0]),
                ArgumentPassing::Pieces(pieces) => {
                    let slot = self.allocate(*id, true);
                    self.store_pieces(slot, &pieces, values, local.span);
                }
                ArgumentPassing::Scalar(ty) => {
                    let place = Lvalue::fresh(self.allocate(*id, true), &local.ty, local.span);
                    let value = self.narrow(values[0], ty, local.span);
                    let value = self.convert(value, passed, &local.ty, local.span);
                    self.write(&place, value);
                }
            }
            self.mark_ready(*id, true);
        }
    }

    /// Returns `values`, or without any whatever the signature calls for: 0 from `main`.
    pub fn leave(&mut self, values: Option<Vec<Value>>, span: Span) {
        for effect in &self.source.epilogue {
            self.effect(effect);
        }
        self.check_return(self.global, values.as_deref().unwrap_or_default(), span);
        let types = self.function.signature.results.clone();
        let values = match values {
            _ if self.convention.returns_in_memory() => vec![self.function.parameters()[0]],
            Some(values) => values,
            None if self.global.name.as_deref() == Some("main") => {
                types.iter().map(|&ty| self.function.zero(ty)).collect()
            }
            None => types.iter().map(|&ty| self.function.undef(ty)).collect(),
        };
        self.terminate(Op::Return(values.into()), span);
    }

    fn remove_unreachable_blocks(&mut self) {
        self.at(self.global.span).effect(Op::Unreachable);
        let cfg = Cfg::new(&self.function);
        let (kept, removed): (Vec<_>, Vec<_>) =
            self.function.blocks().partition(|&it| cfg.is_reachable(it));
        for phi in kept.iter().flat_map(|&block| self.function.phis(block)).collect::<Vec<_>>() {
            self.function.edit(phi, |op| {
                if let Op::Phi(incoming) = op {
                    incoming.retain(|&(from, _)| cfg.is_reachable(from));
                }
            });
            if let Op::Phi(incoming) = &self.function[phi].op
                && let [(_, only)] = incoming[..]
            {
                self.function.replace(phi, only);
            }
        }
        for block in removed {
            self.function.remove_block(block);
        }
    }

    // Writing instructions.

    pub fn at(&mut self, span: Span) -> Builder<'_> {
        self.function.at_end(self.block, Origin::user(span).because(self.cause))
    }

    /// Ends the current block and goes on in `next`.
    pub fn terminate_into(&mut self, terminator: Op, next: Block, span: Span) {
        if self.live.contains(self.block) {
            self.live.extend(terminator.successors());
        }
        self.at(span).effect(terminator);
        self.block = next;
    }

    /// Ends the current block. Whatever follows cannot run unless a label leads to it.
    pub fn terminate(&mut self, terminator: Op, span: Span) {
        let next = self.function.add_block("unreachable");
        self.terminate_into(terminator, next, span);
    }

    /// Falls through into `block`.
    pub fn enter(&mut self, block: Block, span: Span) {
        self.terminate_into(Op::Jump(block), block, span);
    }

    /// The value of an expression that has none.
    pub fn nothing(&mut self) -> Value {
        self.function.undef(ir::Type::Void)
    }

    pub fn long(&mut self, value: u64) -> Value {
        self.function.int(ir::Type::I64, value as i64)
    }

    pub fn global_address(&mut self, id: GlobalId) -> Value {
        if !self.live.contains(self.block) {
            return self.function.undef(ir::Type::Ptr);
        }
        let symbol = self.table.symbol(self.unit, id);
        self.function.address_of(symbol)
    }

    // The frame.

    /// The address of a local. A jump can arrive in its scope before its declaration is lowered.
    pub fn slot(&mut self, id: LocalId) -> Value {
        self.slots.get(&id).copied().unwrap_or_else(|| self.allocate(id, false))
    }

    fn allocate(&mut self, id: LocalId, is_parameter: bool) -> Value {
        let local = &self.unit.locals[id];
        let variable = self.variable(id, is_parameter);
        let slot = self.alloca(variable_layout(&local.ty, local.align), variable, local.span);
        self.name_slot(id, slot);
        slot
    }

    pub fn variable(&mut self, id: LocalId, is_parameter: bool) -> Option<ir::VariableId> {
        let local = &self.unit.locals[id];
        let (name, origin) = (local.name.clone()?, Origin::user(local.span));
        Some(self.function.variables.push(ir::Variable {
            name,
            origin,
            is_parameter,
            values: Vec::new(),
        }))
    }

    pub fn name_slot(&mut self, id: LocalId, slot: Value) {
        if let Some(name) = &self.unit.locals[id].name {
            self.function.set_name(slot, name.clone());
        }
        self.annotate_slot(id, slot);
        self.slots.insert(id, slot);
    }

    /// Room for an aggregate value that has no object of its own.
    pub fn scratch(&mut self, ty: &Type, span: Span) -> Value {
        self.alloca(layout(ty), None, span)
    }

    fn alloca(&mut self, layout: Layout, variable: Option<ir::VariableId>, span: Span) -> Value {
        let entry = self.function.entry();
        let next =
            self.last_alloca.map_or(self.function.first(entry), |last| self.function.next(last));
        let position = next.map_or(Position::End(entry), Position::Before);
        let slot = self.function.insert(
            position,
            Op::Alloca { layout, variable },
            ir::Type::Ptr,
            Origin::user(span),
        );
        self.frame_bytes = self.frame_bytes.saturating_add(layout.size);
        self.last_alloca = Some(slot);
        slot
    }
}
