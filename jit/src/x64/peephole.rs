//! Shorter spellings that open up once the registers are known.

use super::instruction::*;
use smallvec::smallvec;

/// Adding a negative number reads better as subtracting a positive one.
pub fn add_or_subtract(amount: i32) -> (Alu, Operand) {
    match amount {
        // -128 fits a one-byte immediate and 128 does not.
        ..0 if amount != -128 && amount != i32::MIN => {
            (Alu::Sub, Operand::Immediate((-amount).into()))
        }
        _ => (Alu::Add, Operand::Immediate(amount.into())),
    }
}

/// Turns a `lea` that only copies into a `mov`, and one that overwrites a term into an `add`. The
/// flags may change, as selection puts no `lea` between their setting and their use.
pub fn simplify(inst: &mut Inst) {
    let (Opcode::Lea, &[Operand::Register(result), Operand::Memory(address)]) =
        (inst.opcode, &inst.operands[..])
    else {
        return;
    };
    let Address { base: Base::Register(base), index, offset, .. } = address else { return };
    let (opcode, source) = match (index, offset) {
        (None, 0) => (Opcode::Mov, base.into()),
        (None, _) if base == result => {
            let (alu, amount) = add_or_subtract(offset);
            (Opcode::Alu(alu), amount)
        }
        (Some((index, 1)), 0) if base == result => (Opcode::Alu(Alu::Add), index.into()),
        (Some((index, 1)), 0) if index == result => (Opcode::Alu(Alu::Add), base.into()),
        _ => return,
    };
    inst.opcode = opcode;
    inst.operands = smallvec![result.into(), source];
}
