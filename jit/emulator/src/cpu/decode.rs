//! From iced's general account of an instruction to the emulator's own.

use super::forms::Form;
use super::instruction::{
    FloatOperator, Instruction, MemoryOperand, OperandKind, Operation, Shape, ShiftKind,
    Signedness, SseOperation, Step, UncommonOperation, Width, X87Operation,
};
use super::registers::{RAX, ZERO};
use crate::halt::Fault;
use iced_x86::{self as iced, Code, ConditionCode, Mnemonic, OpKind, Register};
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operand {
    None,
    Register(u8),
    HighByte(u8),
    Vector(u8),
    Stack(u8),
    Memory,
    Immediate,
}

impl Operand {
    /// Its kind, and the number of its register. Only a `source` is ever direct.
    fn parts(self, is_source: bool) -> (OperandKind, u8) {
        match self {
            Operand::Register(number) if is_source => (OperandKind::Direct, number),
            Operand::Register(number) => (OperandKind::Register, number),
            Operand::None | Operand::Immediate => (OperandKind::Direct, ZERO),
            Operand::HighByte(number) => (OperandKind::HighByte, number),
            Operand::Vector(number) => (OperandKind::Vector, number),
            Operand::Stack(number) => (OperandKind::Stack, number),
            Operand::Memory => (OperandKind::Memory, ZERO),
        }
    }
}

/// `thread_block` is the register that stands in for `%gs`.
pub fn translate(decoded: &iced::Instruction, thread_block: u8) -> Step<Instruction> {
    match decoded.mnemonic() {
        Mnemonic::INVALID | Mnemonic::Ud2 => Err(Fault::InvalidInstruction),
        Mnemonic::Int3 => Err(Fault::Breakpoint),
        other => known(decoded, thread_block).ok_or(Fault::UnknownInstruction(other)),
    }
}

fn known(decoded: &iced::Instruction, thread_block: u8) -> Option<Instruction> {
    let mut operands = [(Operand::None, Width::Quad); 3];
    let mut memory = MemoryOperand { base: ZERO, index: ZERO, shift: 0, displacement: 0 };
    let mut immediate = 0;
    for index in 0..decoded.op_count() {
        let first_width = operands[0].1;
        *operands.get_mut(index as usize)? = match decoded.op_kind(index) {
            OpKind::Register => register_operand(decoded.op_register(index))?,
            OpKind::Memory => {
                memory = memory_operand(decoded, thread_block)?;
                let bytes = u8::try_from(decoded.memory_size().size()).ok()?;
                // `lea` accesses nothing.
                (Operand::Memory, if bytes == 0 { first_width } else { Width::from_repr(bytes)? })
            }
            OpKind::NearBranch64 => {
                immediate = decoded.near_branch64();
                (Operand::Immediate, Width::Quad)
            }
            _ => {
                immediate = decoded.try_immediate(index).ok()?;
                (Operand::Immediate, first_width)
            }
        };
    }
    let accumulator = |width| (Operand::Register(RAX), width);
    match decoded.mnemonic() {
        Mnemonic::Cdqe => {
            operands[..2].copy_from_slice(&[Width::Quad, Width::Long].map(accumulator))
        }
        Mnemonic::Cwde => {
            operands[..2].copy_from_slice(&[Width::Long, Width::Word].map(accumulator))
        }
        Mnemonic::Cbw => {
            operands[..2].copy_from_slice(&[Width::Word, Width::Byte].map(accumulator))
        }
        Mnemonic::Cdq => operands[0] = accumulator(Width::Long),
        Mnemonic::Cwd => operands[0] = accumulator(Width::Word),
        _ => {}
    }
    let [(first, width), (second, second_width), (third, _)] = operands;
    let operation = integer_operation(decoded, first, width)
        .or_else(|| uncommon_operation(decoded.mnemonic(), first, second).map(Operation::Uncommon))
        .or_else(|| control_operation(decoded, first, width))
        .or_else(|| sse_operation(decoded.mnemonic()).map(Operation::Sse))
        .or_else(|| x87_operation(decoded.mnemonic(), first, second).map(Operation::X87))?;
    // Only the low bits of a count matter, so it can be read at any width.
    let is_unsized = second == Operand::None || matches!(operation, Operation::Shift(_));
    let second_width = if is_unsized { width } else { second_width };
    let ((first_kind, first), (second_kind, second)) =
        (first.parts(false), second.parts(third == Operand::None));
    let shape = Shape { first: (first_kind, width), second: (second_kind, second_width) };
    Some(Instruction {
        operation,
        shape,
        form: Form::of(operation, shape),
        first,
        second,
        memory,
        immediate,
        address: decoded.ip(),
        next: decoded.next_ip(),
    })
}

fn register_operand(register: Register) -> Option<(Operand, Width)> {
    let number = register.full_register().number() as u8;
    let operand = match register {
        Register::AH | Register::CH | Register::DH | Register::BH => Operand::HighByte(number),
        _ if register.is_gpr() => Operand::Register(number),
        _ if register.is_xmm() => Operand::Vector(number),
        _ if register.is_st() => Operand::Stack(number),
        _ => return None,
    };
    Some((operand, Width::from_repr(register.size() as u8)?))
}

fn memory_operand(decoded: &iced::Instruction, thread_block: u8) -> Option<MemoryOperand> {
    // iced has already added `%rip` to the displacement.
    let part = |register: Register| match register {
        Register::None | Register::RIP => Some(ZERO),
        _ => register.is_gpr64().then(|| register.number() as u8),
    };
    let base = match (decoded.segment_prefix(), decoded.memory_base()) {
        (Register::GS, Register::None) => thread_block,
        (Register::GS | Register::FS, _) => return None,
        (_, base) => part(base)?,
    };
    Some(MemoryOperand {
        base,
        index: part(decoded.memory_index())?,
        shift: decoded.memory_index_scale().ilog2() as u8,
        displacement: decoded.memory_displacement64(),
    })
}

fn integer_operation(
    decoded: &iced::Instruction,
    first: Operand,
    width: Width,
) -> Option<Operation> {
    use Mnemonic::*;
    let (condition, count) = (decoded.condition_code(), decoded.op_count());
    if condition != ConditionCode::None && !matches!(first, Operand::Immediate | Operand::Stack(_))
    {
        return Some(if count == 1 {
            Operation::Set(condition)
        } else {
            Operation::MoveIf(condition)
        });
    }
    Some(match decoded.mnemonic() {
        Mov | Movzx => Operation::Move,
        Movsx | Movsxd | Cbw | Cwde | Cdqe => Operation::SignExtend,
        Lea => Operation::LoadAddress,
        Add => Operation::Add,
        Sub => Operation::Subtract,
        Cmp => Operation::Compare,
        And => Operation::And,
        Or => Operation::Or,
        Xor => Operation::Xor,
        Test => Operation::Test,
        Inc => Operation::Increment,
        Dec => Operation::Decrement,
        Neg => Operation::Negate,
        Not => Operation::Not,
        Shl => Operation::Shift(ShiftKind::Left),
        Shr => Operation::Shift(ShiftKind::Right),
        Sar => Operation::Shift(ShiftKind::ArithmeticRight),
        Rol => Operation::Shift(ShiftKind::RotateLeft),
        Ror => Operation::Shift(ShiftKind::RotateRight),
        Imul if count == 3 => Operation::MultiplyByImmediate,
        Imul if count == 2 => Operation::Multiply,
        Imul => Operation::WideMultiply(Signedness::Signed),
        Mul => Operation::WideMultiply(Signedness::Unsigned),
        Idiv => Operation::Divide(Signedness::Signed),
        Div => Operation::Divide(Signedness::Unsigned),
        Cwd | Cdq | Cqo => Operation::SignFill,
        Bsf => Operation::LowestBit,
        Bsr => Operation::HighestBit,
        Popcnt => Operation::CountBits,
        Bswap if width != Width::Word => Operation::SwapBytes,
        Xchg => Operation::Exchange,
        Xadd if first == Operand::Memory => Operation::ExchangeAdd,
        Cmpxchg if first == Operand::Memory => Operation::CompareExchange,
        // One thread runs at a time, so every access is already in order.
        Nop | Pause | Mfence => Operation::Nothing,
        _ => return None,
    })
}

fn uncommon_operation(
    mnemonic: Mnemonic,
    first: Operand,
    second: Operand,
) -> Option<UncommonOperation> {
    use Mnemonic::*;
    Some(match mnemonic {
        Adc => UncommonOperation::AddWithCarry,
        Sbb => UncommonOperation::SubtractWithBorrow,
        Lzcnt => UncommonOperation::LeadingZeros,
        Tzcnt => UncommonOperation::TrailingZeros,
        // In memory, a bit that a register numbers may lie beyond the operand.
        _ if first == Operand::Memory && second != Operand::Immediate => return None,
        Bt => UncommonOperation::TestBit,
        Bts => UncommonOperation::SetBit,
        Btr => UncommonOperation::ClearBit,
        Btc => UncommonOperation::FlipBit,
        _ => return None,
    })
}

fn control_operation(
    decoded: &iced::Instruction,
    first: Operand,
    width: Width,
) -> Option<Operation> {
    if decoded.is_jcc_short_or_near() {
        return Some(Operation::JumpIf(decoded.condition_code()));
    }
    let moves_a_word = decoded.stack_pointer_increment().abs() == 8;
    Some(match decoded.mnemonic() {
        Mnemonic::Jmp if width == Width::Quad => Operation::Jump,
        Mnemonic::Call if moves_a_word && width == Width::Quad => Operation::Call,
        Mnemonic::Ret if moves_a_word => Operation::Return,
        Mnemonic::Push if moves_a_word => Operation::Push,
        Mnemonic::Pop if moves_a_word && first != Operand::Memory => Operation::Pop,
        Mnemonic::Pushfq => Operation::PushFlags,
        Mnemonic::Popfq => Operation::PopFlags,
        _ if decoded.code() == Code::Leaveq => Operation::Leave,
        _ => return None,
    })
}

fn sse_operation(mnemonic: Mnemonic) -> Option<SseOperation> {
    use Mnemonic::*;
    use SseOperation::Arithmetic;
    use Width::{Long, Quad};
    Some(match mnemonic {
        Movss => SseOperation::MoveScalar(Long),
        Movsd => SseOperation::MoveScalar(Quad),
        Movd => SseOperation::MoveLow(Long),
        Movq => SseOperation::MoveLow(Quad),
        Movups | Movupd | Movdqu => SseOperation::MoveUnaligned,
        Movaps | Movapd | Movdqa => SseOperation::MoveAligned,
        Addss => Arithmetic(FloatOperator::Add, Long),
        Addsd => Arithmetic(FloatOperator::Add, Quad),
        Subss => Arithmetic(FloatOperator::Subtract, Long),
        Subsd => Arithmetic(FloatOperator::Subtract, Quad),
        Mulss => Arithmetic(FloatOperator::Multiply, Long),
        Mulsd => Arithmetic(FloatOperator::Multiply, Quad),
        Divss => Arithmetic(FloatOperator::Divide, Long),
        Divsd => Arithmetic(FloatOperator::Divide, Quad),
        Sqrtss => SseOperation::SquareRoot(Long),
        Sqrtsd => SseOperation::SquareRoot(Quad),
        Cvtss2sd => SseOperation::Convert(Long),
        Cvtsd2ss => SseOperation::Convert(Quad),
        Ucomiss | Comiss => SseOperation::Compare(Long),
        Ucomisd | Comisd => SseOperation::Compare(Quad),
        Cmpss => SseOperation::Mask(Long),
        Cmpsd => SseOperation::Mask(Quad),
        Cvtsi2ss => SseOperation::FromInteger(Long),
        Cvtsi2sd => SseOperation::FromInteger(Quad),
        Cvttss2si => SseOperation::Truncate(Long),
        Cvttsd2si => SseOperation::Truncate(Quad),
        Cvtss2si => SseOperation::Round(Long),
        Cvtsd2si => SseOperation::Round(Quad),
        Minss => SseOperation::Choose(Ordering::Less, Long),
        Minsd => SseOperation::Choose(Ordering::Less, Quad),
        Maxss => SseOperation::Choose(Ordering::Greater, Long),
        Maxsd => SseOperation::Choose(Ordering::Greater, Quad),
        Andps | Andpd | Pand => SseOperation::And,
        Andnps | Andnpd | Pandn => SseOperation::AndNot,
        Orps | Orpd | Por => SseOperation::Or,
        Xorps | Xorpd | Pxor => SseOperation::Xor,
        Psubq => SseOperation::SubtractQuads,
        Pcmpeqd => SseOperation::CompareLongs,
        _ => return None,
    })
}

fn x87_operation(mnemonic: Mnemonic, first: Operand, second: Operand) -> Option<X87Operation> {
    use Mnemonic::*;
    use Operand::{Memory, Stack};
    use X87Operation::Arithmetic;
    Some(match (mnemonic, first, second) {
        (Fld, Memory, _) => X87Operation::Load,
        (Fstp, Memory, _) => X87Operation::Store,
        (Fstp, Stack(0), _) => X87Operation::Discard,
        (Fild, ..) => X87Operation::LoadInteger,
        (Fisttp, ..) => X87Operation::StoreTruncated,
        (Faddp, Stack(1), _) => Arithmetic(FloatOperator::Add),
        (Fsubp, Stack(1), _) => Arithmetic(FloatOperator::Subtract),
        (Fmulp, Stack(1), _) => Arithmetic(FloatOperator::Multiply),
        (Fdivp, Stack(1), _) => Arithmetic(FloatOperator::Divide),
        (Fchs, ..) => X87Operation::Negate,
        (Fabs, ..) => X87Operation::Absolute,
        (Fucomip, _, Stack(1)) => X87Operation::Compare,
        _ => return None,
    })
}
