//! Calls and `va_arg`: moving values into and out of the registers that [`super::abi`] chose.

use super::abi::{
    self, ArgumentPassing, Convention, INTEGER_REGISTERS, RegisterPiece, VECTOR_REGISTERS,
};
use super::bit_field::shifted;
use super::function::Lowering;
use super::initialize::{Destination, chunks};
use super::place::Lvalue;
use super::{integer_type, value_type};
use crate::typed::Expression;
use crate::types::Type;
use base::source::Span;
use ir::{Access, Annotation, BinaryOp, CastOp, Op, Predicate, Value};

/// Offsets in a `va_list`.
const INTEGERS_USED: i64 = 0;
const VECTORS_USED: i64 = 4;
const STACK_AREA: i64 = 8;
const REGISTER_AREA: i64 = 16;

/// One of the two kinds of register, as a variadic function saves them.
struct SavedRegisters {
    counter: i64,
    stride: u64,
    end: u64,
}

const SAVED: [SavedRegisters; 2] = [
    SavedRegisters { counter: INTEGERS_USED, stride: 8, end: 8 * INTEGER_REGISTERS },
    SavedRegisters {
        counter: VECTORS_USED,
        stride: 16,
        end: 8 * INTEGER_REGISTERS + 16 * VECTOR_REGISTERS,
    },
];

impl Lowering<'_> {
    /// Gives the result. An aggregate is left in `into`, if that is given.
    pub fn call(
        &mut self,
        callee: &Expression,
        arguments: &[Expression],
        ty: &Type,
        into: Option<(&Lvalue, Destination)>,
        span: Span,
    ) -> Value {
        let convention = Convention::new(ty, arguments.iter().map(|argument| &argument.ty));
        let function = callee.ty.pointee().and_then(Type::function);
        let global = callee.addressed_global().map(|id| &self.unit.globals[id]);
        let is_defined_here = global.is_some_and(|global| global.definition.is_some());
        let variadic = function.is_some_and(|function| {
            let own = global.and_then(|global| global.ty.function()).filter(|_| is_defined_here);
            function.variadic || (!function.has_prototype && own.is_none_or(|own| own.variadic))
        });
        let mut operands = self.operands_in_c();
        let (target, mut values) = (self.sequenced(|it| it.value(callee)), Vec::new());
        self.end_operand(&mut operands);
        let in_memory = convention.returns_in_memory();
        let home = ty.is_aggregate().then(|| match into {
            Some((place, destination)) if !in_memory || destination != Destination::Shared => {
                place.clone()
            }
            _ => Lvalue::fresh(self.scratch(ty, span), ty, span),
        });
        values.extend(home.as_ref().filter(|_| in_memory).map(|home| home.address));
        for (position, (argument, passing)) in
            arguments.iter().zip(&convention.arguments).enumerate()
        {
            self.sequenced(|it| it.pass(argument, passing, &mut values));
            self.end_operand(&mut operands);
            if let Some((global, &value)) =
                global.zip(values.last()).filter(|_| argument.ty.is_scalar())
            {
                self.check_argument(global, position, argument, value);
            }
        }
        self.check_callee(callee, target, span);
        if let Some(symbol) = self.function.as_symbol(target).filter(|_| !variadic)
            && !self.table.cargoes.contains_key(&symbol)
            && let Some(cargoes) = convention.cargoes(ty, arguments.iter().map(|it| &it.ty))
        {
            self.table.cargoes.insert(symbol, cargoes);
        }

        let mut result = self.at(span).call(target, values, convention.signature(variadic));
        if ty.is_scalar() {
            self.annotate(result, Annotation::Read);
        }
        if let Some(home) = home {
            let pieces = convention.result.pieces();
            let halves: Vec<_> = match pieces.len() {
                2 => (0..)
                    .zip(&pieces)
                    .map(|(index, it)| {
                        self.at(span).insert(Op::Extract { pair: result, index }, it.ty)
                    })
                    .collect(),
                _ => vec![result],
            };
            self.store_pieces(home.address, &pieces, &halves, home.span);
            if let Some((place, _)) = into.filter(|(place, _)| place.address != home.address) {
                self.copy(place, home.address, false);
            }
            result = home.address;
        }
        if global.is_some_and(|global| global.attributes.no_return) {
            self.terminate(Op::Unreachable, span);
        }
        result
    }

    fn pass(&mut self, argument: &Expression, passing: &ArgumentPassing, values: &mut Vec<Value>) {
        let (value, span) = (self.value(argument), argument.span);
        let parts = match passing {
            ArgumentPassing::Pieces(pieces) => self.load_pieces(value, pieces, span),
            _ => vec![value],
        };
        for part in parts {
            let wide = abi::widened(self.function[part].ty);
            values.push(self.at(span).resize(part, wide, argument.ty.is_signed()));
        }
    }

    /// Undoes the widening of an argument.
    pub fn narrow(&mut self, value: Value, ty: ir::Type, span: Span) -> Value {
        self.at(span).resize(value, ty, false)
    }

    pub fn load_pieces(
        &mut self,
        record: Value,
        pieces: &[RegisterPiece],
        span: Span,
    ) -> Vec<Value> {
        pieces.iter().map(|piece| self.load_piece(record, piece, span)).collect()
    }

    /// A piece of 3, 5, 6 or 7 bytes is put together from smaller loads, so as to stay in bounds.
    fn load_piece(&mut self, record: Value, piece: &RegisterPiece, span: Span) -> Value {
        let mut code = self.at(span);
        if piece.bytes == piece.ty.bytes() {
            let address = code.offset(record, piece.offset as i64);
            return code.load(piece.ty, address, Access::default());
        }
        let mut whole = code.function.zero(piece.ty);
        for (offset, bytes) in chunks(piece.bytes) {
            let address = code.offset(record, (piece.offset + offset) as i64);
            let part = code.load(integer_type(bytes), address, Access::default());
            let part = code.resize(part, piece.ty, false);
            let part = shifted(&mut code, BinaryOp::Shl, part, 8 * offset as u32);
            whole = if offset == 0 { part } else { code.binary(BinaryOp::Or, whole, part) };
        }
        whole
    }

    pub fn store_pieces(
        &mut self,
        record: Value,
        pieces: &[RegisterPiece],
        values: &[Value],
        span: Span,
    ) {
        for (piece, &value) in pieces.iter().zip(values) {
            let value = self.narrow(value, piece.ty, span);
            let mut code = self.at(span);
            if piece.bytes == piece.ty.bytes() {
                let address = code.offset(record, piece.offset as i64);
                code.store(address, value, Access::default());
                continue;
            }
            for (offset, bytes) in chunks(piece.bytes) {
                let address = code.offset(record, (piece.offset + offset) as i64);
                let part = shifted(&mut code, BinaryOp::LShr, value, 8 * offset as u32);
                let part = code.resize(part, integer_type(bytes), false);
                code.store(address, part, Access::default());
            }
        }
    }

    /// The next variadic argument, from the saved registers while they last and then from the stack.
    pub fn va_arg(&mut self, list: Value, ty: &Type, span: Span) -> Value {
        let passing = ArgumentPassing::argument(ty);
        let pieces = passing.pieces();
        let addresses = match passing.registers() {
            (0, 0) if ty.is_scalar() => vec![self.stack_argument(list, ty, span)],
            (0, 0) if ty.bytes() == 0 => return self.scratch(ty, span),
            (0, 0) => return self.stack_argument(list, ty, span),
            (integers, vectors) => {
                self.piece_addresses(list, ty, &pieces, [integers, vectors], span)
            }
        };
        if ty.is_scalar() {
            if self.is_checked() {
                self.mark(addresses[0], Annotation::Variadic(value_type(ty)), span);
            }
            return self.at(span).load(value_type(ty), addresses[0], Access::default());
        }
        let record = self.scratch(ty, span);
        for (piece, address) in pieces.iter().zip(addresses) {
            let value = self.at(span).load(piece.ty, address, Access::default());
            self.store_pieces(record, &[*piece], &[value], span);
        }
        record
    }

    fn piece_addresses(
        &mut self,
        list: Value,
        ty: &Type,
        pieces: &[RegisterPiece],
        needed: [u64; 2],
        span: Span,
    ) -> Vec<Value> {
        let [on_stack, end] =
            ["vaarg.in_mem", "vaarg.end"].map(|name| self.function.add_block(name));
        let mut counters = Vec::new();
        for (kind, saved) in SAVED.iter().enumerate().filter(|&(kind, _)| needed[kind] > 0) {
            let mut code = self.at(span);
            let counter = code.offset(list, saved.counter);
            let used = code.load(ir::Type::I32, counter, Access::default());
            let most =
                code.function.int(ir::Type::I32, (saved.end - needed[kind] * saved.stride) as i64);
            let condition = code.compare(Predicate::Ule, used, most);
            let then = self.function.add_block("vaarg.in_reg");
            self.terminate_into(Op::Branch { condition, then, otherwise: on_stack }, then, span);
            counters.push((kind, counter, used));
        }

        let (in_registers, mut code) = (self.block, self.at(span));
        let area = code.offset(list, REGISTER_AREA);
        let area = code.load(ir::Type::Ptr, area, Access::default());
        let mut saved = vec![area; pieces.len()];
        for (kind, counter, mut used) in counters {
            let of_kind =
                |(piece, _): &(&RegisterPiece, _)| usize::from(piece.ty.is_float()) == kind;
            for (_, address) in pieces.iter().zip(&mut saved).filter(of_kind) {
                let offset = code.resize(used, ir::Type::I64, false);
                *address =
                    code.insert(Op::PtrAdd { base: area, offset, inbounds: true }, ir::Type::Ptr);
                used = code.binary_with(BinaryOp::Add, used, SAVED[kind].stride as i64);
            }
            code.store(counter, used, Access::default());
        }
        self.terminate_into(Op::Jump(end), on_stack, span);

        let whole = self.stack_argument(list, ty, span);
        let stacked: Vec<_> =
            pieces.iter().map(|it| self.at(span).offset(whole, it.offset as i64)).collect();
        self.enter(end, span);
        let phi = |(saved, stacked)| Op::Phi(vec![(in_registers, saved), (on_stack, stacked)]);
        saved
            .into_iter()
            .zip(stacked)
            .map(|pair| self.at(span).insert(phi(pair), ir::Type::Ptr))
            .collect()
    }

    /// The address of the next argument on the stack, which the list then moves past.
    fn stack_argument(&mut self, list: Value, ty: &Type, span: Span) -> Value {
        let mut code = self.at(span);
        let cursor = code.offset(list, STACK_AREA);
        let mut address = code.load(ir::Type::Ptr, cursor, Access::default());
        let align = Type { aligned: None, ..ty.clone() }.align();
        if align > 8 {
            let (zero, bits) = (
                code.function.zero(ir::Type::I64),
                code.cast(CastOp::PtrToInt, address, ir::Type::I64),
            );
            let negated = code.binary(BinaryOp::Sub, zero, bits);
            let offset = code.binary_with(BinaryOp::And, negated, i64::from(align) - 1);
            address =
                code.insert(Op::PtrAdd { base: address, offset, inbounds: true }, ir::Type::Ptr);
        }
        let next = code.offset(address, ty.bytes().next_multiple_of(8) as i64);
        code.store(cursor, next, Access::default());
        address
    }
}
