//! A function whose instructions were written in assembly, and not selected.
//!
//! Compiled code happens to leave zeros and old values where the calling convention promises nothing,
//! and a function that leaned on them would seem to work. So those registers are spoiled: on entry, the
//! upper half of each `int` and whatever holds no argument, and after a call, whatever holds no result.
//! A call spoils the red zone too, and `printf` finds rubbish in vector registers that `%al` does not count.

use super::MachineFunction;
use super::encode::Assembler;
use super::frame::Frame;
use super::instruction::*;
use super::registers::{
    INTEGER_ARGUMENTS, INTEGER_RESULTS, Physical, R10, R11, RAX, RSP, VECTOR_ARGUMENTS,
};
use base::source::Span;
use cranelift_entity::EntitySet;
use dynasmrt::{DynasmApi, dynasm};
use ir::link::Entity;
use ir::{Function, Op, Origin, Passing, Position, Signature, Type};

/// It is no address, and is not zero in any byte.
const RUBBISH: i64 = 0x5bad_1dea_5bad_1dea;

const JUMP_IF_BELOW_OR_EQUAL: u8 = 0x76;

/// How a function came by its instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Authorship {
    Compiled,
    /// In assembly, in the place of one that C defines.
    Replacement,
    /// In assembly alone, so nothing says what it is passed.
    Handwritten,
}

pub struct WrittenInstruction {
    pub span: Span,
    pub kind: WrittenKind,
    /// Whether it calls a function that keeps to the convention and no more.
    pub calls_out: bool,
    /// Whether it goes to a function that reads `%al` to learn how many vector registers hold arguments.
    pub is_variadic: bool,
}

pub enum WrittenKind {
    /// With the symbol that it refers to, how far past it, and where in the bytes.
    Encoded(Vec<u8>, Option<(Entity, i32, u8)>),
    /// To the instruction with this index, under the condition with this encoding.
    Jump(Option<u8>, usize),
    Call(Entity),
    TailCall(Entity),
    Return,
}

impl MachineFunction {
    /// At most how many bytes above its return address hold its arguments, if that is known.
    pub fn stack_argument_bytes(&self) -> Option<u64> {
        let Signature { parameters, variadic, .. } = &self.ir.signature;
        let (mut integers, mut vectors, mut bytes) = (0usize, 0u64, 0);
        for parameter in parameters {
            match (parameter.passing, parameter.ty) {
                (Passing::ByValue(layout), _) => {
                    bytes +=
                        layout.size.next_multiple_of(8) + u64::from(layout.align.saturating_sub(8))
                }
                (_, Type::F80) => bytes += 24,
                (_, Type::F32 | Type::F64) => vectors += 1,
                _ => integers += 1,
            }
        }
        let spilled = integers.saturating_sub(INTEGER_ARGUMENTS.len()) as u64
            + vectors.saturating_sub(VECTOR_ARGUMENTS.into());
        (self.authorship == Authorship::Replacement && !variadic).then_some(bytes + 8 * spilled)
    }

    /// Gives it these instructions in place of its own.
    pub fn rewrite(&mut self, span: Span, written: &[WrittenInstruction], authorship: Authorship) {
        // An instruction finds its place in the source through the IR, so each gets a block and a value there.
        let mut ir = Function::new(self.ir.symbol, self.ir.signature.clone(), span);
        let (entry, mut sources) = (ir.entry(), Vec::new());
        ir.insert(Position::End(entry), Op::Unreachable, Type::Void, Origin::user(span));
        for instruction in written {
            let block = ir.add_block("written");
            sources.push((
                block,
                ir.insert(
                    Position::End(block),
                    Op::Unreachable,
                    Type::Void,
                    Origin::user(instruction.span),
                ),
            ));
        }
        let mut targets = EntitySet::new();
        targets.extend(written.iter().filter_map(|it| {
            if let WrittenKind::Jump(_, to) = it.kind { Some(sources[to].0) } else { None }
        }));

        let spoiling = |spoiled: Vec<(Physical, Size)>, block| {
            spoiled.into_iter().map(move |(register, size)| {
                Inst::new(Opcode::Spoil, size, &[register.into()], block)
            })
        };
        let mut insts = Vec::new();
        if authorship == Authorship::Replacement {
            insts.extend(spoiling(unpromised_on_entry(&ir.signature), entry));
        }
        for (instruction, &(block, source)) in written.iter().zip(&sources) {
            insts.extend(
                targets.contains(block).then(|| Inst::new(Opcode::Label, Size::Quad, &[], block)),
            );
            if instruction.is_variadic {
                insts.extend(spoiling(vec![(RAX, Size::Byte)], block));
            }
            let (opcode, operands) = lowered(&instruction.kind, |to| sources[to].0);
            insts.push(Inst {
                source: Some(source),
                ..Inst::new(opcode, Size::Quad, &operands, block)
            });
            if instruction.calls_out {
                insts.extend(spoiling(unpromised_after_a_call(), block));
            }
        }
        (self.ir, self.insts, self.authorship) = (ir, insts, authorship);
        (self.frame, self.in_registers, self.jump_tables) =
            (Frame::default(), EntitySet::new(), Vec::new());
    }
}

fn lowered(kind: &WrittenKind, block: impl Fn(usize) -> ir::Block) -> (Opcode, Vec<Operand>) {
    match *kind {
        WrittenKind::Encoded(ref encoded, reference) => {
            let (length, reference_at) = (encoded.len() as u8, reference.map_or(0, |it| it.2));
            let mut bytes = [0; 15];
            bytes[..encoded.len()].copy_from_slice(encoded);
            let named = reference
                .map(|(entity, offset, _)| Address::new(Base::Entity(entity)).plus(offset).into());
            (
                Opcode::Encoded,
                [Operand::Bytes(InstructionBytes { bytes, length, reference_at })]
                    .into_iter()
                    .chain(named)
                    .collect(),
            )
        }
        WrittenKind::Jump(condition, to) => {
            let condition = condition.and_then(|it| Condition::from_repr(it.into()));
            (condition.map_or(Opcode::Jump, Opcode::JumpIf), vec![Operand::Block(block(to))])
        }
        WrittenKind::Call(callee) => (Opcode::Call, vec![Operand::Function(callee)]),
        WrittenKind::TailCall(callee) => (Opcode::TailCall, vec![Operand::Function(callee)]),
        WrittenKind::Return => (Opcode::Ret, Vec::new()),
    }
}

fn unpromised_on_entry(signature: &Signature) -> Vec<(Physical, Size)> {
    if signature.variadic {
        return Vec::new();
    }
    let (mut integers, mut vectors) = (INTEGER_ARGUMENTS.into_iter(), 0);
    let mut spoiled = Vec::new();
    for parameter in
        signature.parameters.iter().filter(|it| !matches!(it.passing, Passing::ByValue(_)))
    {
        match parameter.ty {
            Type::F80 => {}
            Type::F32 | Type::F64 => vectors = VECTOR_ARGUMENTS.min(vectors + 1),
            ty => spoiled
                .extend(integers.next().filter(|_| ty.bytes() < 8).map(|it| (it, Size::Long))),
        }
    }
    let unused = integers.chain([RAX, R10, R11]).chain((vectors..16).map(Physical::xmm));
    spoiled.into_iter().chain(unused.map(|it| (it, Size::Quad))).collect()
}

fn unpromised_after_a_call() -> Vec<(Physical, Size)> {
    let integers = INTEGER_ARGUMENTS.into_iter().filter(|it| !INTEGER_RESULTS.contains(it));
    integers
        .chain([R10, R11, RSP])
        .chain((2..16).map(Physical::xmm))
        .map(|it| (it, Size::Quad))
        .collect()
}

/// `%rsp` stands for the red zone, and `%al` for the vector registers unless it counts some. These, and
/// half of a register, spoil `%r11` too.
#[expect(clippy::useless_conversion, reason = "`dynasm!` converts each register")]
pub fn spoil(ops: &mut Assembler, register: Physical, size: Size) {
    let number = register.encoding();
    match size {
        _ if register.is_vector() => dynasm!(ops; pcmpeqd Rx(number), Rx(number)),
        _ if register == RSP => {
            dynasm!(ops; mov r11, QWORD RUBBISH);
            (1..=16).for_each(|word| dynasm!(ops; mov [rsp - 8 * word], r11));
        }
        Size::Byte => {
            // Each `pcmpeqd` takes four bytes.
            dynasm!(ops; lea r11d, [rax - 1]; cmp r11b, 7);
            ops.extend([JUMP_IF_BELOW_OR_EQUAL, 4 * VECTOR_ARGUMENTS]);
            (0..VECTOR_ARGUMENTS).for_each(|it| ops.extend([0x66, 0x0f, 0x76, 0xc0 + 9 * it]));
        }
        Size::Long => {
            dynasm!(ops; mov r11, QWORD RUBBISH << 32; mov Rd(number), Rd(number); or Rq(number), r11)
        }
        _ => dynasm!(ops; mov Rq(number), QWORD RUBBISH),
    }
}
