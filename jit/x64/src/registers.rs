//! The registers, and the roles that the System V ABI gives them.

use regalloc2::{MachineEnv, PReg, PRegSet, RegClass};

/// A hardware register: 0 to 15 are the general ones by encoding, and 16 to 31 are `%xmm0` up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Physical(u8);

pub const RAX: Physical = Physical(0);
pub const RCX: Physical = Physical(1);
pub const RDX: Physical = Physical(2);
pub const RBX: Physical = Physical(3);
pub const RSP: Physical = Physical(4);
pub const RBP: Physical = Physical(5);
pub const RSI: Physical = Physical(6);
pub const RDI: Physical = Physical(7);
pub const R8: Physical = Physical(8);
pub const R9: Physical = Physical(9);
pub const R10: Physical = Physical(10);
pub const R11: Physical = Physical(11);

pub const INTEGER_ARGUMENTS: [Physical; 6] = [RDI, RSI, RDX, RCX, R8, R9];
pub const INTEGER_RESULTS: [Physical; 2] = [RAX, RDX];
pub const VECTOR_ARGUMENTS: u8 = 8;

/// Both lists are in the order that gcc takes them, so that listings look familiar.
pub const CALLEE_SAVED: [Physical; 6] =
    [RBX, RBP, Physical(12), Physical(13), Physical(14), Physical(15)];
const CALLER_SAVED: [Physical; 9] = [RAX, RDX, RCX, RSI, RDI, R8, R9, R10, R11];

// regalloc2 tries registers in the order of its own numbers, from a starting number that creeps up
// through the function. Numbering ours from the top keeps our order throughout a small function.
const FIRST_CALLER_SAVED: usize = PReg::MAX - CALLER_SAVED.len();
const FIRST_CALLEE_SAVED: usize = FIRST_CALLER_SAVED - CALLEE_SAVED.len();
const FIRST_VECTOR: usize = PReg::MAX - 16;

impl Physical {
    pub const COUNT: usize = 32;

    pub fn xmm(number: u8) -> Physical {
        Physical(16 + number)
    }

    pub fn is_vector(self) -> bool {
        self.0 >= 16
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The four bits that name it in an instruction.
    pub fn encoding(self) -> u8 {
        self.0 % 16
    }
}

impl std::fmt::Display for Physical {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"].get(self.index()) {
            Some(name) => out.write_str(name),
            None if self.is_vector() => write!(out, "xmm{}", self.encoding()),
            None => write!(out, "r{}", self.encoding()),
        }
    }
}

impl From<Physical> for PReg {
    fn from(register: Physical) -> PReg {
        if register.is_vector() {
            return PReg::new(FIRST_VECTOR + usize::from(register.encoding()), RegClass::Float);
        }
        let place = CALLEE_SAVED.iter().chain(&CALLER_SAVED).position(|&one| one == register);
        PReg::new(FIRST_CALLEE_SAVED + place.expect("%rsp is never allocated"), RegClass::Int)
    }
}

impl From<PReg> for Physical {
    fn from(register: PReg) -> Physical {
        match (register.class(), register.hw_enc()) {
            (RegClass::Float, number) => Physical::xmm((number - FIRST_VECTOR) as u8),
            (_, number @ FIRST_CALLER_SAVED..) => CALLER_SAVED[number - FIRST_CALLER_SAVED],
            (_, number) => CALLEE_SAVED[number - FIRST_CALLEE_SAVED],
        }
    }
}

fn set(registers: impl IntoIterator<Item = Physical>) -> PRegSet {
    registers.into_iter().fold(PRegSet::empty(), |set, register| set.with(register.into()))
}

fn vectors() -> impl Iterator<Item = Physical> {
    (0..16).map(Physical::xmm)
}

/// The registers that a callee may overwrite.
pub fn clobbered_by_calls() -> PRegSet {
    set(CALLER_SAVED.into_iter().chain(vectors()))
}

/// What the allocator may hand out. Callee-saved registers come last, since each costs a push.
pub fn environment(has_frame_pointer: bool) -> MachineEnv {
    let saved = CALLEE_SAVED.into_iter().filter(|&register| !has_frame_pointer || register != RBP);
    let none = PRegSet::empty();
    MachineEnv {
        preferred_regs_by_class: [set(CALLER_SAVED), set(vectors()), none],
        non_preferred_regs_by_class: [set(saved), none, none],
        scratch_by_class: [None; 3],
        fixed_stack_slots: Vec::new(),
    }
}
