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

/// Turns a copy and an addition to the copy into one `lea`, unless someone wants the flags.
pub fn fuse_copies(insts: &mut Vec<Inst>) {
    let mut fused = Vec::<Inst>::with_capacity(insts.len());
    let mut rest = std::mem::take(insts).into_iter().peekable();
    while let Some(mut inst) = rest.next() {
        let reads_flags = |next: &Inst| {
            matches!(next.opcode, Opcode::Set(_) | Opcode::Cmov(_) | Opcode::JumpIf(_))
        };
        // The allocator may put moves between the instruction that sets the flags and their reader.
        let is_move = |next: &Inst| next.opcode == Opcode::Mov && next.source.is_none();
        let may_keep_flags = rest.peek().is_some_and(|next| reads_flags(next) || is_move(next));
        if let Some(address) =
            fused.last().filter(|_| !may_keep_flags).and_then(|copy| as_sum(copy, &inst))
        {
            fused.pop();
            inst.variables.retain(|it| it.is_result);
            inst.opcode = Opcode::Lea;
            inst.operands[1] = address.into();
        }
        fused.push(inst);
    }
    *insts = fused;
}

fn as_sum(copy: &Inst, addition: &Inst) -> Option<Address> {
    let (Opcode::Mov, None, &[result @ Operand::Register(_), Operand::Register(original)]) =
        (copy.opcode, copy.source, &copy.operands[..])
    else {
        return None;
    };
    let is_of_copy = addition.source.is_some() && addition.operands.first() == Some(&result);
    let base = Address::at(original);
    match (
        addition.opcode,
        *addition.operands.get(1).filter(|_| is_of_copy && addition.size <= copy.size)?,
    ) {
        (Opcode::Alu(Alu::Add), Operand::Immediate(amount)) => Some(base.plus(amount as i32)),
        (Opcode::Alu(Alu::Sub), Operand::Immediate(amount)) => {
            Some(base.plus((amount as i32).checked_neg()?))
        }
        (Opcode::Alu(Alu::Add), Operand::Register(other)) => Some(Address {
            index: Some((if result == other.into() { original } else { other }, 1)),
            ..base
        }),
        _ => None,
    }
}
