//! The System V calling convention, from both sides of a call.

use super::Selector;
use super::memory::rounding_mask;
use crate::frame::STACK_ALIGNMENT;
use crate::instruction::*;
use crate::registers::*;
use ir::{Block, Call, Layout, Op, Parameter, Passing, Signature, Type, Value};
use regalloc2::VReg;

/// A variadic function saves its argument registers here for `va_arg`: integers, then vectors.
const SAVED_INTEGER_BYTES: i32 = 8 * INTEGER_ARGUMENTS.len() as i32;
const SAVE_AREA: Layout =
    Layout { size: SAVED_INTEGER_BYTES as u64 + 16 * VECTOR_ARGUMENTS as u64, align: 16 };

#[derive(Clone, Copy)]
enum ArgumentLocation {
    Register(Physical),
    /// At this offset among the arguments on the stack.
    Stack(i32),
}

/// Where each parameter of a signature goes, and how much of each resource that takes.
#[derive(Default)]
struct ArgumentLayout {
    locations: Vec<ArgumentLocation>,
    integers: usize,
    vectors: u8,
    stack_bytes: u64,
    /// The greatest alignment of an argument on the stack.
    stack_align: u32,
}

impl ArgumentLayout {
    fn of(signature: &Signature) -> ArgumentLayout {
        let mut assignment = ArgumentLayout::default();
        for &parameter in &signature.parameters {
            let location = assignment.next(parameter);
            assignment.locations.push(location);
        }
        assignment
    }

    fn next(&mut self, Parameter { ty, passing }: Parameter) -> ArgumentLocation {
        let layout = match (passing, ty) {
            (Passing::ByValue(layout), _) => layout,
            (_, Type::F32 | Type::F64) if self.vectors < VECTOR_ARGUMENTS => {
                self.vectors += 1;
                return ArgumentLocation::Register(Physical::xmm(self.vectors - 1));
            }
            _ if !ty.is_float() && self.integers < INTEGER_ARGUMENTS.len() => {
                self.integers += 1;
                return ArgumentLocation::Register(INTEGER_ARGUMENTS[self.integers - 1]);
            }
            _ => Layout { size: ty.bytes(), align: ty.bytes() as u32 },
        };
        let offset = self.stack_bytes.next_multiple_of(layout.align.into());
        self.stack_align = self.stack_align.max(layout.align);
        self.stack_bytes = offset + layout.size.next_multiple_of(8);
        ArgumentLocation::Stack(offset as i32)
    }
}

/// For each parameter that the caller leaves on the stack, its offset among those.
pub fn places_on_stack(signature: &Signature) -> Vec<Option<u64>> {
    let offset = |location| match location {
        ArgumentLocation::Stack(offset) => Some(offset as u64),
        ArgumentLocation::Register(_) => None,
    };
    ArgumentLayout::of(signature).locations.into_iter().map(offset).collect()
}

/// The registers that hold a function's results. A `long double` is on the x87 stack instead.
fn result_registers(results: &[Type]) -> impl Iterator<Item = Physical> {
    results.iter().enumerate().map(|(index, ty)| {
        let earlier =
            results[..index].iter().filter(|other| other.is_float() == ty.is_float()).count();
        if ty.is_float() { Physical::xmm(earlier as u8) } else { INTEGER_RESULTS[earlier] }
    })
}

/// The callee's side.
impl Selector<'_> {
    /// A `byval` parameter is used where the caller put it.
    pub(super) fn place_stack_parameters(&mut self) {
        let signature = &self.function.signature;
        for (index, location) in ArgumentLayout::of(signature).locations.into_iter().enumerate() {
            if let (Passing::ByValue(_), ArgumentLocation::Stack(offset)) =
                (signature.parameters[index].passing, location)
            {
                let place = Address::new(Base::Arguments).plus(offset);
                self.objects.insert(self.function.parameters()[index], place);
            }
        }
    }

    pub(super) fn receive_parameters(&mut self) {
        let assignment = ArgumentLayout::of(&self.function.signature);
        let parameters = self.function.parameters().iter().zip(&assignment.locations);
        let wanted: Vec<_> = parameters
            .filter_map(|(&value, &location)| Some((value, self.registers[value]?, location)))
            .collect();
        self.emit(Opcode::Nothing, Size::Long, &[]);
        let mut arrivals = Vec::new();
        for &(value, promised, location) in &wanted {
            if let ArgumentLocation::Register(register) = location {
                arrivals.push((value, promised, self.gives(self.function[value].ty, register)));
            }
        }
        self.save_variadic_registers(&assignment);
        for (value, promised, received) in arrivals {
            let kept = self.unpinned(value, received);
            self.alias(promised, kept);
        }
        for &(value, promised, location) in &wanted {
            if let ArgumentLocation::Stack(offset) = location {
                let place = Address::new(Base::Arguments).plus(offset);
                let loaded = self.load_from(place, self.function[value].ty);
                self.alias(promised, loaded);
            }
        }
        for step in &mut self.steps {
            step.inst.source = None;
        }
    }

    fn save_variadic_registers(&mut self, named: &ArgumentLayout) {
        let Some(area) = self.variadic_save_area else { return };
        let integers = (named.integers..INTEGER_ARGUMENTS.len())
            .map(|index| (8 * index as i32, Type::I64, INTEGER_ARGUMENTS[index]));
        let vectors = (named.vectors..VECTOR_ARGUMENTS).map(|index| {
            (SAVED_INTEGER_BYTES + 16 * i32::from(index), Type::F64, Physical::xmm(index))
        });
        let received: Vec<_> = integers
            .chain(vectors)
            .map(|(offset, ty, register)| (offset, self.gives(ty, register)))
            .collect();
        for (offset, register) in received {
            let place = Address::new(Base::Slot(area)).plus(offset);
            self.emit(Opcode::Mov, Size::Quad, &[place.into(), register.into()]);
        }
    }

    /// A `va_list` holds how far each part of the save area is used up, then where the stack
    /// arguments continue, then the save area's address.
    pub(super) fn start_variadic(&mut self, list: Value) {
        let named = ArgumentLayout::of(&self.function.signature);
        let area = *self
            .variadic_save_area
            .get_or_insert_with(|| self.selected.frame.add(SAVE_AREA, None));
        let list = Address::at(self.register(list));
        let used = [8 * named.integers as i32, SAVED_INTEGER_BYTES + 16 * i32::from(named.vectors)];
        for (field, bytes) in [0, 4].into_iter().zip(used) {
            self.emit(
                Opcode::Mov,
                Size::Long,
                &[list.plus(field).into(), Operand::Immediate(bytes.into())],
            );
        }
        let rest = Address::new(Base::Arguments).plus(named.stack_bytes as i32);
        for (field, place) in [(8, rest), (16, Address::new(Base::Slot(area)))] {
            let pointer = self.address_into_register(place);
            self.emit(Opcode::Mov, Size::Quad, &[list.plus(field).into(), pointer.into()]);
        }
    }

    pub(super) fn leave(&mut self, values: &[Value]) {
        let results = &self.function.signature.results;
        if results[..] == [Type::F80] {
            self.push_x87(values[0]);
            return self.emit(Opcode::Ret, Size::Long, &[]);
        }
        let values: Vec<VReg> = values.iter().map(|&value| self.outgoing(value)).collect();
        self.emit(Opcode::Ret, Size::Long, &[]);
        for (value, register) in values.into_iter().zip(result_registers(results)) {
            self.takes(value, register);
        }
    }
}

/// The caller's side.
impl Selector<'_> {
    pub(super) fn call(&mut self, value: Value, call: &Call) -> Option<VReg> {
        let assignment = ArgumentLayout::of(&call.signature);
        // `va_arg` finds an argument by rounding up its address.
        let is_realigned = call.signature.variadic && assignment.stack_align > STACK_ALIGNMENT;
        let old_top = is_realigned.then(|| self.realign_stack(&assignment));
        let stack_bytes = self.pass_on_stack(call, &assignment);
        self.transfer(Opcode::Call, call, &assignment);
        self.last().clobbers = clobbered_by_calls();
        self.selected.frame.makes_calls = true;

        let results = &call.signature.results[..];
        let in_registers =
            result_registers(results).zip(results).filter(|&(_, &ty)| ty != Type::F80);
        let received: Vec<VReg> =
            in_registers.map(|(register, &ty)| self.gives(ty, register)).collect();
        match old_top {
            Some(top) => self.emit(Opcode::Mov, Size::Quad, &[RSP.into(), top.into()]),
            None => self.move_stack(Alu::Add, stack_bytes),
        }
        for (index, &half) in (0..).zip(&received) {
            if let Some(&promised) = self.halves.get(&(value, index)) {
                self.alias(promised, half);
            }
        }
        if results == [Type::F80] {
            Some(self.pop_x87(Type::F80))
        } else {
            let is_inside = self.layout.is_in_calling_loop(self.block);
            received.first().map(|&it| if is_inside { it } else { self.unpinned(value, it) })
        }
    }

    pub(super) fn half(&mut self, pair: Value, index: u8, ty: Type) -> VReg {
        let fresh = self.fresh(ty);
        *self.halves.entry((pair, index)).or_insert(fresh)
    }

    pub(super) fn call_library(&mut self, name: &str, arguments: [VReg; 3]) {
        let callee = Operand::Function(self.linker.library_function(name));
        self.emit(Opcode::Call, Size::Long, &[callee]);
        for (argument, register) in arguments.into_iter().zip(INTEGER_ARGUMENTS) {
            self.takes(argument, register);
        }
        self.last().clobbers = clobbered_by_calls();
        self.selected.frame.makes_calls = true;
    }

    /// The call with which `block` ends, if a jump can stand for both it and the return.
    pub(super) fn tail_call(&self, block: Block) -> Option<Value> {
        let function = self.function;
        let mut last = function.instructions_backwards(block).filter(|&instruction| {
            !matches!(function[instruction].op, Op::LifetimeEnd(_) | Op::Extract { .. })
        });
        let (Op::Return(returned), candidate) = (&function[last.next()?].op, last.next()?) else {
            return None;
        };
        let Op::Call(call) = &function[candidate].op else { return None };
        let is_its_result = |(index, &value): (u8, &Value)| {
            value == candidate || function[value].op == Op::Extract { pair: candidate, index }
        };
        let hands_on_results = if returned.is_empty() {
            call.signature.results[..] != [Type::F80]
        } else {
            (0..).zip(returned).all(is_its_result)
        };
        let fits = ArgumentLayout::of(&call.signature).stack_bytes == 0;
        (call.tail && hands_on_results && fits).then_some(candidate)
    }

    pub(super) fn jump_to_function(&mut self, call: &Call) {
        self.transfer(Opcode::TailCall, call, &ArgumentLayout::of(&call.signature));
    }

    /// A register with `value`, which is to be an argument or a result.
    fn outgoing(&mut self, value: Value) -> VReg {
        let register = self.register(value);
        // Inside its loop, an argument may well be the value's last use, as in `p = next(p)`.
        let home = self.function.block_of(value);
        let may_die = home.is_some_and(|home| self.layout.is_in_calling_loop(home))
            && self.layout.is_in_calling_loop(self.block);
        if may_die { register } else { self.unpinned(value, register) }
    }

    /// A copy of `register`, if `value` must last through a loop's calls. The convention ties one of the
    /// two to a particular register, and regalloc2 would otherwise keep moving the value back to that.
    fn unpinned(&mut self, value: Value, register: VReg) -> VReg {
        let ty = self.function[value].ty;
        let has_a_register =
            !ty.is_float() && ty != Type::Pair && !self.objects.contains_key(&value);
        if !has_a_register || !self.carried_past_calls.contains(value) {
            return register;
        }
        let copy = self.define(Opcode::Mov, ty, &[register.into()]);
        self.last().inst.source = None;
        copy
    }

    /// Emits the call or jump itself, with the arguments that travel in registers.
    fn transfer(&mut self, opcode: Opcode, call: &Call, assignment: &ArgumentLayout) {
        let mut passed = Vec::new();
        for (&argument, location) in call.arguments.iter().zip(&assignment.locations) {
            if let ArgumentLocation::Register(register) = *location {
                passed.push((self.outgoing(argument), register));
            }
        }
        if call.signature.variadic {
            passed.push((self.integer_constant(Type::I32, assignment.vectors.into()), RAX));
        }
        let callee =
            match self.function.as_symbol(call.callee).and_then(|symbol| self.symbol_place(symbol))
            {
                Some(Address { base: Base::Entity(entity), .. }) => Operand::Function(entity),
                // The epilogue comes first, so the pointer must be in a register that it leaves alone.
                _ if opcode == Opcode::TailCall => {
                    let register = if call.signature.variadic { R11 } else { RAX };
                    passed.push((self.register(call.callee), register));
                    register.into()
                }
                _ => self.register(call.callee).into(),
            };
        self.emit(opcode, Size::Long, &[callee]);
        for (argument, register) in passed {
            self.takes(argument, register);
        }
    }

    /// Lowers `%rsp` so that it will be aligned once the arguments are there. Gives its old value.
    fn realign_stack(&mut self, assignment: &ArgumentLayout) -> VReg {
        self.selected.frame.has_frame_pointer = true;
        let (old_top, align) = (self.stack_pointer(), assignment.stack_align);
        self.emit(Opcode::Alu(Alu::And), Size::Quad, &[RSP.into(), rounding_mask(align)]);
        let bytes = assignment.stack_bytes.next_multiple_of(STACK_ALIGNMENT.into());
        self.move_stack(Alu::Sub, bytes.next_multiple_of(align.into()) - bytes);
        old_top
    }

    /// Returns how many bytes to take off the stack after the call.
    fn pass_on_stack(&mut self, call: &Call, assignment: &ArgumentLayout) -> u64 {
        let total = assignment.stack_bytes.next_multiple_of(STACK_ALIGNMENT.into());
        let on_stack = |index: usize| match assignment.locations[index] {
            ArgumentLocation::Stack(offset) => {
                Some((call.arguments[index], call.signature.parameters[index], offset))
            }
            ArgumentLocation::Register(_) => None,
        };
        let arguments: Vec<_> = (0..call.arguments.len()).filter_map(on_stack).collect();
        let is_word =
            |parameter: Parameter| !parameter.ty.is_float() && parameter.passing == Passing::Plain;
        if arguments.iter().all(|argument| is_word(argument.1)) {
            self.move_stack(Alu::Sub, total - assignment.stack_bytes);
            for &(argument, ..) in arguments.iter().rev() {
                let operand = self.register_or_immediate(argument);
                self.emit(Opcode::Push, Size::Quad, &[operand]);
            }
            return total;
        }
        self.move_stack(Alu::Sub, total);
        for (argument, parameter, offset) in arguments {
            let place = Address::at(RSP).plus(offset);
            match parameter.passing {
                Passing::ByValue(layout) => self.copy_argument(place, argument, layout.size),
                _ => self.store_to(place, argument),
            }
        }
        total
    }

    fn move_stack(&mut self, direction: Alu, bytes: u64) {
        if bytes > 0 {
            self.selected.frame.note_arguments(bytes);
            self.emit(
                Opcode::Alu(direction),
                Size::Quad,
                &[RSP.into(), Operand::Immediate(bytes as i64)],
            );
        }
    }
}
