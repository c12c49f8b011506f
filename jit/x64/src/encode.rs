//! One instruction to bytes, in the shortest encoding, as an assembler would choose.
//!
//! `dynasm!` writes whatever has a fixed form and resolves every label. Given registers and
//! displacements at run time it has to assume the longest form, so instructions with such operands
//! go through [`Encoder::modrm`] instead.

use super::handwritten;
use super::instruction::*;
use super::registers::{Physical, RAX, RBP, RSP};
use cranelift_entity::PrimaryMap;
use dynasmrt::relocations::{Relocation, RelocationKind, RelocationSize};
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use ir::link::Entity;

pub type Assembler = VecAssembler<X64Relocation>;

pub struct Encoder<'a> {
    pub ops: &'a mut Assembler,
    pub labels: &'a PrimaryMap<Entity, DynamicLabel>,
}

/// How far a jump can reach: one byte of displacement, or four.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Short,
    Long,
}

/// An instruction with a ModRM byte, less its `r/m` operand.
#[derive(Clone, Copy, Default)]
struct Encoding {
    prefix: Option<u8>,
    wide: bool,
    /// With `0x0f` in the upper byte when it needs that escape.
    opcode: u16,
    /// A register's number, or more bits of the opcode.
    reg: u8,
    /// `%sil` and its kin can be named only under a REX prefix.
    byte_reg: bool,
    byte_rm: bool,
    immediate: Option<(i64, Size)>,
}

impl Encoding {
    /// An integer instruction whose operands have `size`.
    fn sized(opcode: u16, size: Size) -> Encoding {
        let prefix = (size == Size::Word).then_some(0x66);
        Encoding {
            prefix,
            wide: size == Size::Quad,
            opcode,
            byte_rm: size == Size::Byte,
            ..Encoding::default()
        }
    }

    /// The same, for one that has a byte form at `opcode` and its other forms just after.
    fn paired(opcode: u16, size: Size) -> Encoding {
        Encoding::sized(opcode + u16::from(size != Size::Byte), size)
    }

    fn vector(prefix: Option<u8>, opcode: u8) -> Encoding {
        Encoding { prefix, opcode: 0x0f00 | u16::from(opcode), ..Encoding::default() }
    }

    /// The `ss`, `sd` or `ups` member of a family.
    fn scalar(opcode: u8, size: Size) -> Encoding {
        let prefix = match size {
            Size::Long => Some(0xf3),
            Size::Quad => Some(0xf2),
            _ => None,
        };
        Encoding::vector(prefix, opcode)
    }

    /// The `ps` or `pd` member of a family.
    fn packed(opcode: u8, size: Size) -> Encoding {
        Encoding::vector((size == Size::Quad).then_some(0x66), opcode)
    }

    fn register(self, operand: Operand) -> Encoding {
        Encoding { reg: physical(operand).encoding(), byte_reg: self.byte_rm, ..self }
    }

    fn extension(self, reg: u8) -> Encoding {
        Encoding { reg, ..self }
    }

    fn immediate(self, value: i64, size: Size) -> Encoding {
        Encoding { immediate: Some((value, size.min(Size::Long))), ..self }
    }

    fn wide_if(self, size: Size) -> Encoding {
        Encoding { wide: size == Size::Quad, ..self }
    }
}

fn physical(operand: Operand) -> Physical {
    match operand {
        Operand::Register(Register::Physical(register)) => register,
        other => panic!("{other:?} is not a hardware register"),
    }
}

fn is_vector(operand: Operand) -> bool {
    matches!(operand, Operand::Register(_)) && physical(operand).is_vector()
}

fn relative(size: RelocationSize) -> X64Relocation {
    X64Relocation::from_size(RelocationKind::Relative, size)
}

fn fits_byte(value: i64) -> bool {
    i8::try_from(value).is_ok()
}

impl Encoder<'_> {
    /// Encodes anything but a label or a jump to one.
    pub fn instruction(&mut self, inst: &Inst) {
        let size = inst.size;
        let operand = |index: usize| inst.operands[index];
        let onto = |form: Encoding| (form.register(operand(0)), operand(1));
        let (form, rm) = match inst.opcode {
            Opcode::Mov => return self.mov(size, operand(0), operand(1)),
            Opcode::Alu(alu) => return self.alu(alu, size, operand(0), operand(1)),
            Opcode::Test => return self.test(size, operand(0), operand(1)),
            Opcode::MovSx(Size::Long) if inst.operands[..] == [RAX.into(); 2] => {
                return dynasm!(self.ops; cdqe);
            }
            Opcode::MovSx(Size::Long) => onto(Encoding::sized(0x63, size)),
            Opcode::MovSx(from) | Opcode::MovZx(from) => {
                let opcode = if inst.opcode == Opcode::MovSx(from) { 0x0fbe } else { 0x0fb6 };
                let (form, rm) =
                    onto(Encoding::sized(opcode + u16::from(from == Size::Word), size));
                (Encoding { byte_rm: from == Size::Byte, ..form }, rm)
            }
            Opcode::Lea => onto(Encoding::sized(0x8d, size)),
            Opcode::Shift(shift) => {
                let form = match inst.operands.get(1) {
                    Some(Operand::Immediate(1)) => Encoding::paired(0xd0, size),
                    Some(&Operand::Immediate(by)) => {
                        Encoding::paired(0xc0, size).immediate(by, Size::Byte)
                    }
                    _ => Encoding::paired(0xd2, size),
                };
                (form.extension(shift as u8), operand(0))
            }
            Opcode::Unary(unary) => {
                (Encoding::paired(0xf6, size).extension(unary as u8), operand(0))
            }
            Opcode::Imul => onto(match inst.operands.get(2) {
                Some(&Operand::Immediate(by)) if fits_byte(by) => {
                    Encoding::sized(0x6b, size).immediate(by, Size::Byte)
                }
                Some(&Operand::Immediate(by)) => Encoding::sized(0x69, size).immediate(by, size),
                _ => Encoding::sized(0x0faf, size),
            }),
            Opcode::Bsf => onto(Encoding::sized(0x0fbc, size)),
            Opcode::Bsr => onto(Encoding::sized(0x0fbd, size)),
            Opcode::Popcnt => onto(Encoding::vector(Some(0xf3), 0xb8).wide_if(size)),
            Opcode::Set(holds) => (Encoding::sized(0x0f90 + holds as u16, Size::Byte), operand(0)),
            Opcode::Cmov(holds) => onto(Encoding::sized(0x0f40 + holds as u16, size)),
            Opcode::Xchg => onto(Encoding::paired(0x86, size)),
            Opcode::LockXadd => return self.locked(onto(Encoding::paired(0x0fc0, size))),
            Opcode::LockCmpxchg => return self.locked(onto(Encoding::paired(0x0fb0, size))),
            Opcode::Scalar(scalar) => onto(Encoding::scalar(scalar as u8, size)),
            Opcode::Ucomis => onto(Encoding::packed(0x2e, size)),
            Opcode::Pxor => onto(Encoding::vector(Some(0x66), 0xef)),
            Opcode::Xorps => onto(Encoding::packed(0x57, size)),
            Opcode::Andps => onto(Encoding::packed(0x54, size)),
            Opcode::IntToFloat(from) => onto(Encoding::scalar(0x2a, size).wide_if(from)),
            Opcode::FloatToInt(from) => onto(Encoding::scalar(0x2c, from).wide_if(size)),
            Opcode::X87(access) if !inst.operands.is_empty() => {
                (x87_access(access, size), operand(0))
            }
            Opcode::Call | Opcode::TailCall | Opcode::Jump
                if matches!(operand(0), Operand::Register(_)) =>
            {
                let extension = if inst.opcode == Opcode::Call { 2 } else { 4 };
                (Encoding::sized(0xff, Size::Long).extension(extension), operand(0))
            }
            _ => return self.fixed_form(inst),
        };
        self.modrm(form, rm);
    }

    /// The instructions that have no ModRM byte to fill in.
    fn fixed_form(&mut self, inst: &Inst) {
        let ops = &mut *self.ops;
        match (inst.opcode, inst.operands.first().copied()) {
            (Opcode::Call, Some(Operand::Function(callee))) => {
                dynasm!(ops; call =>self.labels[callee])
            }
            (Opcode::TailCall, Some(Operand::Function(callee))) => {
                dynasm!(ops; jmp =>self.labels[callee])
            }
            (Opcode::Push, Some(Operand::Immediate(value))) if fits_byte(value) => {
                dynasm!(ops; push BYTE value as i8)
            }
            (Opcode::Push, Some(Operand::Immediate(value))) => {
                dynasm!(ops; push DWORD value as i32)
            }
            (Opcode::Push, Some(register)) => {
                self.plus_register(Encoding::sized(0x50, Size::Long), register)
            }
            (Opcode::Pop, Some(register)) => {
                self.plus_register(Encoding::sized(0x58, Size::Long), register)
            }
            (Opcode::Bswap, Some(register)) => {
                self.plus_register(Encoding::sized(0x0fc8, inst.size), register)
            }
            (Opcode::SignFill, _) if inst.size == Size::Quad => dynasm!(ops; cqo),
            (Opcode::SignFill, _) => dynasm!(ops; cdq),
            (Opcode::Mfence, _) => dynasm!(ops; mfence),
            (Opcode::Leave, _) => dynasm!(ops; leave),
            (Opcode::Ret, _) => dynasm!(ops; ret),
            (Opcode::Ud2, _) => dynasm!(ops; ud2),
            (Opcode::X87(X87::Add), _) => dynasm!(ops; faddp st1, st0),
            (Opcode::X87(X87::Sub), _) => dynasm!(ops; fsubp st1, st0),
            (Opcode::X87(X87::Mul), _) => dynasm!(ops; fmulp st1, st0),
            (Opcode::X87(X87::Div), _) => dynasm!(ops; fdivp st1, st0),
            (Opcode::X87(X87::Negate), _) => dynasm!(ops; fchs),
            (Opcode::X87(X87::Absolute), _) => dynasm!(ops; fabs),
            (Opcode::X87(X87::Compare), _) => dynasm!(ops; fucomip st0, st1),
            (Opcode::X87(X87::Discard), _) => dynasm!(ops; fstp st0),
            (
                Opcode::Encoded,
                Some(Operand::Bytes(InstructionBytes { bytes, length, reference_at })),
            ) => {
                ops.extend(&bytes[..length.into()]);
                if let Some(&Address { base: Base::Entity(entity), offset, .. }) = inst.address() {
                    let (from_end, kind) = (length - reference_at, relative(RelocationSize::DWord));
                    ops.dynamic_relocation(self.labels[entity], offset as isize, from_end, 0, kind);
                }
            }
            (Opcode::Spoil, Some(register)) => {
                handwritten::spoil(ops, physical(register), inst.size)
            }
            (Opcode::Iteration(_), _) => {}
            _ => panic!("{inst:?} has no encoding"),
        }
    }

    pub fn jump(&mut self, opcode: Opcode, target: DynamicLabel, reach: Reach) {
        match (opcode, reach) {
            (Opcode::JumpIf(holds), Reach::Short) => {
                self.ops.extend([0x70 + holds as u8, 0]);
                self.ops.dynamic_relocation(target, 0, 1, 0, relative(RelocationSize::Byte));
            }
            (Opcode::JumpIf(holds), Reach::Long) => {
                self.ops.extend([0x0f, 0x80 + holds as u8, 0, 0, 0, 0]);
                self.ops.dynamic_relocation(target, 0, 4, 0, relative(RelocationSize::DWord));
            }
            (_, Reach::Short) => dynasm!(self.ops; jmp BYTE =>target),
            (_, Reach::Long) => dynasm!(self.ops; jmp =>target),
        }
    }

    fn mov(&mut self, size: Size, to: Operand, from: Operand) {
        let movd = |opcode| Encoding::vector(Some(0x66), opcode).wide_if(size);
        let (form, rm) = match (to, from) {
            (Operand::Memory(_), Operand::Immediate(value)) => {
                (Encoding::paired(0xc6, size).immediate(value, size), to)
            }
            (_, Operand::Immediate(value))
                if size == Size::Quad && i32::try_from(value).is_ok() =>
            {
                (Encoding::paired(0xc6, size).immediate(value, size), to)
            }
            (_, Operand::Immediate(value)) => {
                let form =
                    Encoding { immediate: Some((value, size)), ..Encoding::sized(0xb8, size) };
                return self.plus_register(form, to);
            }
            (_, Operand::Import(_)) => {
                let form = Encoding { immediate: Some((0, size)), ..Encoding::sized(0xb8, size) };
                return self.plus_register(form, to);
            }
            (Operand::Memory(_), _) if is_vector(from) => {
                (Encoding::scalar(0x11, size).register(from), to)
            }
            (_, Operand::Memory(_)) if is_vector(to) => {
                (Encoding::scalar(0x10, size).register(to), from)
            }
            (_, Operand::Memory(_)) => (Encoding::paired(0x8a, size).register(to), from),
            _ if is_vector(to) && is_vector(from) => {
                (Encoding::packed(0x28, size).register(to), from)
            }
            _ if is_vector(to) => (movd(0x6e).register(to), from),
            _ if is_vector(from) => (movd(0x7e).register(from), to),
            _ => (Encoding::paired(0x88, size).register(from), to),
        };
        self.modrm(form, rm);
    }

    fn alu(&mut self, alu: Alu, size: Size, to: Operand, from: Operand) {
        let family = alu as u16 * 8;
        match from {
            Operand::Immediate(value) if size != Size::Byte && fits_byte(value) => {
                self.modrm(
                    Encoding::sized(0x83, size).extension(alu as u8).immediate(value, Size::Byte),
                    to,
                );
            }
            Operand::Immediate(value) => {
                self.with_immediate(family + 4, (0x80, alu as u8), size, to, value)
            }
            Operand::Memory(_) => self.modrm(Encoding::paired(family + 2, size).register(to), from),
            _ => self.modrm(Encoding::paired(family, size).register(from), to),
        }
    }

    fn test(&mut self, size: Size, tested: Operand, mask: Operand) {
        match mask {
            Operand::Immediate(value) => self.with_immediate(0xa8, (0xf6, 0), size, tested, value),
            _ => self.modrm(Encoding::paired(0x84, size).register(mask), tested),
        }
    }

    /// An instruction with a full-size immediate has a shorter form just for `%rax`.
    fn with_immediate(
        &mut self,
        on_rax: u16,
        general: (u16, u8),
        size: Size,
        to: Operand,
        value: i64,
    ) {
        if to == RAX.into() {
            self.plus_register(Encoding::paired(on_rax, size).immediate(value, size), to);
        } else {
            self.modrm(
                Encoding::paired(general.0, size).extension(general.1).immediate(value, size),
                to,
            );
        }
    }

    fn locked(&mut self, (form, rm): (Encoding, Operand)) {
        self.ops.push(0xf0);
        self.modrm(form, rm);
    }

    /// An instruction that names its register in the low bits of its opcode.
    fn plus_register(&mut self, form: Encoding, register: Operand) {
        let number = physical(register).encoding();
        self.opening(
            Encoding { opcode: form.opcode + u16::from(number & 7), ..form },
            0,
            number,
            false,
        );
        self.closing(form);
    }

    fn modrm(&mut self, form: Encoding, rm: Operand) {
        let modrm = |mode: u8, rm: u8| mode << 6 | (form.reg & 7) << 3 | rm & 7;
        let Operand::Memory(Address { base, index, offset, .. }) = rm else {
            let number = physical(rm).encoding();
            self.opening(form, 0, number, form.byte_rm && number >= 4);
            self.ops.push(modrm(0b11, number));
            return self.closing(form);
        };
        // In these fields the numbers of %rsp and %rbp mean "a SIB byte follows" or "no index", and
        // "no base".
        let (escape, no_base) = (RSP.encoding(), RBP.encoding());
        let (index_number, scale) =
            index.map_or((escape, 1), |(index, scale)| (physical(index.into()).encoding(), scale));
        let sib = |base: u8| (scale.ilog2() as u8) << 6 | (index_number & 7) << 3 | base & 7;
        match base {
            Base::Register(base) => {
                let base = physical(base.into()).encoding();
                let displacement = match offset {
                    0 if base & 7 != no_base => None,
                    _ => Some(if fits_byte(offset.into()) { Size::Byte } else { Size::Long }),
                };
                let mode = displacement.map_or(0, |size| if size == Size::Byte { 1 } else { 2 });
                self.opening(form, index_number, base, false);
                if index.is_some() || base & 7 == escape {
                    self.ops.extend([modrm(mode, escape), sib(base)])
                } else {
                    self.ops.push(modrm(mode, base))
                }
                self.closing(Encoding {
                    immediate: displacement.map(|size| (offset.into(), size)),
                    ..form
                });
                self.closing(form);
            }
            Base::Entity(entity) => {
                self.opening(form, 0, 0, false);
                self.ops.push(modrm(0, no_base));
                self.ops.push_i32(0);
                self.closing(form);
                let from_end = 4 + form.immediate.map_or(0, |(_, size)| size as u8);
                let kind = relative(RelocationSize::DWord);
                self.ops.dynamic_relocation(
                    self.labels[entity],
                    offset as isize,
                    from_end,
                    0,
                    kind,
                );
            }
            _ => {
                self.ops.extend((base == Base::Thread).then_some(0x65));
                self.opening(form, index_number, 0, false);
                self.ops.extend([modrm(0, escape), sib(no_base)]);
                self.ops.push_i32(offset);
                self.closing(form);
            }
        }
    }

    /// The prefixes and the opcode. REX holds the top bit of each register's number.
    fn opening(&mut self, form: Encoding, index: u8, base: u8, names_low_byte: bool) {
        let rex = u8::from(form.wide) << 3 | form.reg >> 3 << 2 | index >> 3 << 1 | base >> 3;
        let needs_rex = rex != 0 || names_low_byte || form.byte_reg && form.reg >= 4;
        let [escape, opcode] = form.opcode.to_be_bytes();
        let bytes = [
            form.prefix,
            needs_rex.then_some(0x40 | rex),
            (escape != 0).then_some(escape),
            Some(opcode),
        ];
        self.ops.extend(bytes.into_iter().flatten());
    }

    fn closing(&mut self, form: Encoding) {
        if let Some((value, size)) = form.immediate {
            self.ops.extend(&value.to_le_bytes()[..size as usize]);
        }
    }
}

fn x87_access(access: X87, size: Size) -> Encoding {
    let (opcode, extension) = match (access, size) {
        (X87::Load, Size::Long) => (0xd9, 0),
        (X87::Load, Size::Quad) => (0xdd, 0),
        (X87::Load, _) => (0xdb, 5),
        (X87::Store, Size::Long) => (0xd9, 3),
        (X87::Store, Size::Quad) => (0xdd, 3),
        (X87::Store, _) => (0xdb, 7),
        (X87::LoadInteger, Size::Long) => (0xdb, 0),
        (X87::LoadInteger, _) => (0xdf, 5),
        (_, Size::Long) => (0xdb, 1),
        _ => (0xdd, 1),
    };
    Encoding::sized(opcode, Size::Long).extension(extension)
}
