//! Virtual registers, and the three shapes of instruction: one that only reads its operands, one
//! that defines a register, and one that overwrites its first operand.

use super::{ConstrainedInst, Selected, Selector};
use crate::instruction::*;
use crate::registers::Physical;
use ir::{Type, Value};
use regalloc2::{Operand as Constraint, PRegSet, RegClass, VReg};

/// Selection numbers registers from the end of a function. regalloc2 joins a chain of phis in the
/// order of their numbers, and its cap on that quadratic work holds only for a chain that grows forwards.
const MOST_NUMBERED_BACKWARDS: usize = 4096;

impl Selector<'_> {
    /// The register that holds `value`. Asking for it is what gets the value emitted.
    pub(super) fn register(&mut self, value: Value) -> VReg {
        let register = self.low_bits(value);
        self.widen(register, Size::of(self.function[value].ty));
        register
    }

    /// Like [`Selector::register`], for a user that reads no more than 32 bits.
    pub(super) fn low_bits(&mut self, value: Value) -> VReg {
        if self.function[value].op.is_constant() {
            self.constant(value)
        } else if let Some(&address) = self.objects.get(&value) {
            self.address_into_register(address)
        } else {
            self.promise(value)
        }
    }

    pub(super) fn promise(&mut self, value: Value) -> VReg {
        let ty = self.function[value].ty;
        let register = self.registers[value].unwrap_or_else(|| self.fresh(ty));
        self.registers[value] = Some(register);
        self.selected.in_registers.insert(value);
        register
    }

    pub(super) fn fresh(&mut self, ty: Type) -> VReg {
        let (class, size) = if ty.is_float() {
            (RegClass::Float, Size::of(ty))
        } else {
            (RegClass::Int, Size::Long)
        };
        self.selected.sizes.push(size);
        self.aliases.push(None);
        VReg::new(self.aliases.len() - 1, class)
    }

    pub(super) fn alias(&mut self, promised: VReg, actual: VReg) {
        self.aliases[promised.vreg()] = Some(actual);
    }

    fn widen(&mut self, register: VReg, size: Size) {
        let known = &mut self.selected.sizes[register.vreg()];
        *known = size.max(*known);
    }

    /// Emits an instruction that reads all its operands and writes no virtual register.
    pub(super) fn emit(&mut self, opcode: Opcode, size: Size, operands: &[Operand]) {
        let inst = Inst { source: Some(self.root), ..Inst::new(opcode, size, &[], self.block) };
        self.steps.push(ConstrainedInst {
            inst,
            constraints: Default::default(),
            clobbers: PRegSet::empty(),
        });
        for &operand in operands {
            self.read(operand);
        }
    }

    /// Emits `result = opcode sources`.
    pub(super) fn define(&mut self, opcode: Opcode, ty: Type, sources: &[Operand]) -> VReg {
        let result = self.fresh(ty);
        self.emit(opcode, Size::for_arithmetic(ty), &[]);
        self.write(Constraint::reg_def(result));
        for &source in sources {
            self.read(source);
        }
        result
    }

    /// Emits `result = first opcode sources`, where the hardware puts the result over `first`.
    pub(super) fn update(
        &mut self,
        opcode: Opcode,
        size: Size,
        first: VReg,
        sources: &[Operand],
    ) -> VReg {
        let is_float = first.class() == RegClass::Float;
        let result = self.fresh(if is_float { Type::F32 } else { Type::I32 });
        if is_float {
            self.widen(result, self.selected.sizes[first.vreg()]);
        }
        self.emit(opcode, size, &[]);
        self.constrain(Constraint::reg_use(first));
        self.write(Constraint::reg_reuse_def(result, 0));
        for &source in sources {
            self.read(source);
        }
        result
    }

    /// The last instruction expects `input` in a register that it does not name.
    pub(super) fn takes(&mut self, input: VReg, register: Physical) {
        self.constrain(Constraint::reg_fixed_use(input, register.into()));
    }

    /// The last instruction leaves a result in a register that it does not name.
    pub(super) fn gives(&mut self, ty: Type, register: Physical) -> VReg {
        let result = self.fresh(ty);
        self.constrain(Constraint::reg_fixed_def(result, register.into()));
        self.last().clobbers.remove(register.into());
        result
    }

    pub(super) fn clobbers(&mut self, register: Physical) {
        self.last().clobbers.add(register.into());
    }

    pub(super) fn last(&mut self) -> &mut ConstrainedInst {
        self.steps.last_mut().expect("an instruction was just emitted")
    }

    /// Notes that the last instruction touches a register, at that instruction's size.
    pub(super) fn constrain(&mut self, constraint: Constraint) {
        let size = self.last().inst.size;
        if constraint.class() == RegClass::Int {
            self.widen(constraint.vreg(), size.min(Size::Quad));
        }
        self.last().constraints.push(constraint);
    }

    fn write(&mut self, constraint: Constraint) {
        self.constrain(constraint);
        self.last().inst.operands.push(constraint.vreg().into());
    }

    fn read(&mut self, mut operand: Operand) {
        let Inst { opcode, size, .. } = self.last().inst;
        let read = match (opcode, operand) {
            (Opcode::Lea, _) => size,
            (_, Operand::Memory(_)) => Size::Quad,
            (Opcode::MovSx(from) | Opcode::MovZx(from) | Opcode::IntToFloat(from), _) => from,
            _ => size,
        };
        self.last().inst.operands.push(operand);
        for register in operand.registers_mut() {
            if let Register::Virtual(register) = *register {
                self.last().constraints.push(Constraint::reg_use(register));
                if register.class() == RegClass::Int {
                    self.widen(register, read);
                }
            }
        }
    }

    /// Replaces every promised register with the one that kept the promise.
    pub(super) fn finish(mut self) -> Selected {
        for promised in 0..self.aliases.len() {
            let Some(first) = self.aliases[promised] else { continue };
            let chain = std::iter::successors(Some(first), |link| self.aliases[link.vreg()]);
            let actual = chain.last().unwrap_or(first);
            self.aliases[promised] = Some(actual);
            self.widen(actual, self.selected.sizes[promised]);
        }
        let count = self.aliases.len();
        let is_long = count > MOST_NUMBERED_BACKWARDS;
        if is_long {
            self.selected.sizes.reverse();
        }
        let actual = |register: VReg| match self.aliases[register.vreg()].unwrap_or(register) {
            register if is_long => VReg::new(count - 1 - register.vreg(), register.class()),
            register => register,
        };
        let held = self.locate_variables.then(|| values_of_variables(self.function));
        for (value, variable) in held.into_iter().flatten() {
            if let Some(register) = self.registers[value] {
                self.selected.variables.entry(actual(register)).or_insert(variable);
            }
        }
        for block in self.selected.blocks.values_mut() {
            for passed in block.arguments.iter_mut().chain(&mut block.parameters) {
                *passed = actual(*passed);
            }
            for ConstrainedInst { inst, constraints, .. } in &mut block.steps {
                for old in constraints {
                    *old = Constraint::new(
                        actual(old.vreg()),
                        old.constraint(),
                        old.kind(),
                        old.pos(),
                    );
                }
                for register in inst.operands.iter_mut().flat_map(Operand::registers_mut) {
                    if let Register::Virtual(register) = register {
                        *register = actual(*register);
                    }
                }
            }
        }
        self.selected
    }
}

/// What each variable was assigned, and then the phis that passes made for it, which have its name, with
/// what flows into them.
fn values_of_variables(function: &ir::Function) -> Vec<(ir::Value, ir::VariableId)> {
    let (mut values, mut named) = (Vec::new(), rustc_hash::FxHashMap::default());
    for (id, variable) in &function.variables {
        values.extend(variable.values.iter().map(|&it| (function.successor_of(it), id)));
        named.entry(&variable.name).or_insert(id);
    }
    for phi in function.blocks().flat_map(|block| function.phis(block)) {
        if let Some(&id) = function[phi].name.as_ref().and_then(|name| named.get(name)) {
            values.extend([phi].into_iter().chain(function[phi].op.operands()).map(|it| (it, id)));
        }
    }
    values
}
