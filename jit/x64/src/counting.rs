//! The counters that a measured run adds to the code.
//!
//! A counter stands at the start of every run: a stretch of instructions that is entered only at the
//! top and left only at the bottom. A call ends a run too, since it may not return. The flags are
//! dead at all those places, so one `inc` of a global disturbs nothing that the program can see.
//!
//! An `inc` waits for the store before it, which takes longer than a short loop does. So in a loop
//! that makes no call, a counter is also held in a vector register that the function has no use for.
//! Each new count is still stored at once, and is right however the program ends.
//!
//! A program that handles signals can leave a run half way, from any instruction that faults. There
//! each such instruction is counted once it has finished, by a counter that saves the flags.
//! Such a counter also stands before every instruction that was written in assembly, where nothing is
//! known to be dead.

use super::encode::Assembler;
use super::instruction::*;
use super::loops::MachineLoops;
use super::registers::{Physical, R10, R11};
use super::{MachineFunction, Placed};
use cranelift_entity::SecondaryMap;
use dynasmrt::{DynasmApi, DynasmLabelApi, dynasm};
use ir::Block;
use ir::link::Linker;
use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    Off,
    Plain,
    /// For a program that can start threads.
    Atomic,
    /// For one that can handle signals. Its counters are atomic too.
    Interruptible,
}

/// The library's functions whose third argument is the number of bytes that they write.
const BLOCK_FUNCTIONS: [&str; 3] = ["memset", "memcpy", "memmove"];

/// Code that goes before an instruction. A number is that of a counter.
#[derive(Clone, Copy)]
pub enum CounterCode {
    Count(usize),
    CountKeepingFlags(usize),
    /// Adds the length that a block function is about to be given.
    AddLength(usize),
    CountCallee {
        row: usize,
        target: Physical,
    },
    MakeMinusOne(Physical),
    Hold(usize, Physical),
    CountHeld {
        counter: usize,
        held: Physical,
        minus_one: Physical,
    },
}

/// The counters of a whole image.
pub struct Counters {
    counting: Counting,
    /// How long a row for indirect calls is. Row 0 belongs to no function.
    columns: usize,
    pub used: usize,
}

impl Counters {
    pub fn new(counting: Counting, columns: usize) -> Counters {
        Counters { counting, columns, used: columns }
    }

    /// Each probe with the index of the instruction that it precedes, in order. Tells `placed` which
    /// counters they use.
    pub fn probes(
        &mut self,
        function: &MachineFunction,
        loops: &MachineLoops,
        linker: &Linker,
        placed: &mut Placed,
    ) -> Vec<(usize, CounterCode)> {
        let mut probes = Vec::new();
        if self.counting == Counting::Off {
            return probes;
        }
        // It comes before any label, so a loop that begins the function does not go through it.
        placed.entries = self.take(1);
        let (mut counter, mut starts_run) = (placed.entries, false);
        let count = if function.is_compiled() {
            CounterCode::Count
        } else {
            CounterCode::CountKeepingFlags
        };
        for (index, inst) in function.insts.iter().enumerate() {
            starts_run |= !function.is_compiled() && inst.opcode != Opcode::Spoil;
            if starts_run && inst.opcode != Opcode::Label {
                counter = self.take(1);
                probes.push((index, count(counter)));
            }
            match (inst.opcode, inst.operands.first()) {
                (
                    Opcode::Call | Opcode::TailCall,
                    Some(&Operand::Register(Register::Physical(target))),
                ) => {
                    let row = *placed.indirect_calls.get_or_insert_with(|| self.take(self.columns));
                    probes.push((index, CounterCode::CountCallee { row, target }));
                }
                (Opcode::Call | Opcode::TailCall, Some(&Operand::Function(callee)))
                    if BLOCK_FUNCTIONS.contains(&linker[callee].name.as_str()) =>
                {
                    let total = self.take(1);
                    placed.lengths.push((index, total));
                    probes.push((index, CounterCode::AddLength(total)));
                }
                _ => {}
            }
            if self.counting == Counting::Interruptible && may_fault(inst) {
                counter = self.take(1);
                placed.counted_afterwards.push(index);
                probes.push((index + 1, CounterCode::CountKeepingFlags(counter)));
            }
            placed.counters.push(counter);
            starts_run = matches!(inst.opcode, Opcode::Label | Opcode::JumpIf(_) | Opcode::Call);
        }
        if self.counting == Counting::Plain && function.is_compiled() {
            hold_hot_counters(function, loops, &mut probes);
        }
        probes.insert(0, (0, count(placed.entries)));
        probes
    }

    fn take(&mut self, count: usize) -> usize {
        self.used += count;
        self.used - count
    }

    #[expect(clippy::useless_conversion, reason = "`dynasm!` converts each register")]
    pub fn emit(&self, probe: CounterCode, ops: &mut Assembler) {
        let lock = (self.counting != Counting::Plain).then_some(0xf0);
        match probe {
            CounterCode::Count(counter) => {
                dynasm!(ops; .bytes lock; inc QWORD [->counters + 8 * counter as isize]);
            }
            // The flags are pushed below the red zone, where the function keeps nothing.
            CounterCode::CountKeepingFlags(counter) => dynasm!(ops
                ; lea rsp, [rsp - 128]
                ; pushfq
                ; lock inc QWORD [->counters + 8 * counter as isize]
                ; popfq
                ; lea rsp, [rsp + 128]
            ),
            CounterCode::AddLength(counter) => {
                dynasm!(ops; .bytes lock; add QWORD [->counters + 8 * counter as isize], rdx);
            }
            // The four bytes before each function hold the distance from it to its counter in row 0.
            // A call is about to overwrite the scratch register anyway.
            CounterCode::CountCallee { row, target } => {
                let scratch = if target == R11 { R10 } else { R11 }.encoding();
                let target = target.encoding();
                dynasm!(ops
                    ; lea Rq(scratch), [->code_start]
                    ; cmp Rq(target), Rq(scratch)
                    ; jb BYTE >elsewhere
                    ; lea Rq(scratch), [->code_end]
                    ; cmp Rq(target), Rq(scratch)
                    ; jae BYTE >elsewhere
                    ; movsxd Rq(scratch), DWORD [Rq(target) - 4]
                    ; .bytes lock
                    ; inc QWORD [Rq(target) + Rq(scratch) + 8 * row as i32]
                    ; elsewhere:
                );
            }
            CounterCode::MakeMinusOne(register) => {
                dynasm!(ops; pcmpeqd Rx(register.encoding()), Rx(register.encoding()));
            }
            CounterCode::Hold(counter, held) => {
                dynasm!(ops; movq Rx(held.encoding()), QWORD [->counters + 8 * counter as isize]);
            }
            CounterCode::CountHeld { counter, held, minus_one } => dynasm!(ops
                ; psubq Rx(held.encoding()), Rx(minus_one.encoding())
                ; movq QWORD [->counters + 8 * counter as isize], Rx(held.encoding())
            ),
        }
    }
}

fn may_fault(inst: &Inst) -> bool {
    match inst.opcode {
        Opcode::Lea | Opcode::Call | Opcode::TailCall | Opcode::Jump => false,
        Opcode::Ud2 | Opcode::Unary(Unary::Div | Unary::Idiv) => true,
        _ => inst.address().is_some(),
    }
}

fn hold_hot_counters(
    function: &MachineFunction,
    loops: &MachineLoops,
    probes: &mut Vec<(usize, CounterCode)>,
) {
    let spare = spare_vectors(&function.insts);
    let Some((&minus_one, spare)) = spare.split_first() else { return };
    let mut entries = Vec::new();
    for nest in quiet_nests(function, loops) {
        let [first, end] = [nest.start, nest.end].map(|at| probes.partition_point(|it| it.0 < at));
        let mut inside: Vec<_> = probes[first..end].iter_mut().collect();
        inside.sort_by_key(|(index, _)| Reverse(loops.depths[*index]));
        entries.push((nest.start, CounterCode::MakeMinusOne(minus_one)));
        for ((_, probe), &held) in inside.into_iter().zip(spare) {
            if let CounterCode::Count(counter) = *probe {
                entries.push((nest.start, CounterCode::Hold(counter, held)));
                *probe = CounterCode::CountHeld { counter, held, minus_one };
            }
        }
    }
    probes.extend(entries);
    probes.sort_by_key(|&(index, _)| index);
}

/// No caller expects any of them to be kept, and calls and returns name those that they hand over.
fn spare_vectors(insts: &[Inst]) -> Vec<Physical> {
    let mut spare: Vec<_> = (0..16).rev().map(Physical::xmm).collect();
    for operand in insts.iter().flat_map(|inst| &inst.operands) {
        if let &Operand::Register(Register::Physical(used)) = operand
            && used.is_vector()
        {
            spare.retain(|&register| register != used);
        }
    }
    spare
}

/// The nests of loops that make no call, and are entered only by falling in at the top.
fn quiet_nests(function: &MachineFunction, loops: &MachineLoops) -> Vec<Range<usize>> {
    let insts = || function.insts.iter().enumerate();
    let calls: Vec<_> =
        insts().filter(|(_, inst)| inst.opcode == Opcode::Call).map(|(index, _)| index).collect();
    let calls_before = |index| calls.partition_point(|&call| call < index);
    let mut nests = Vec::<Range<usize>>::new();
    for span in loops.spans.iter().filter(|it| calls_before(it.start) == calls_before(it.end)) {
        match nests.last_mut() {
            Some(nest) if span.start < nest.end => nest.end = nest.end.max(span.end),
            _ => nests.push(span.clone()),
        }
    }

    let nest_of = |index| {
        let number = nests.partition_point(|nest| nest.end <= index);
        nests.get(number).is_some_and(|nest| nest.start <= index).then_some(number)
    };
    let mut is_jumped_into = vec![false; nests.len()];
    let tables: SecondaryMap<Block, &[Block]> =
        function.jump_tables.iter().map(|table| (table.block, &table.targets[..])).collect();
    for (index, inst) in insts() {
        let table = if inst.opcode == Opcode::Jump { tables[inst.block] } else { &[] };
        for target in table.iter().copied().chain(inst.target()) {
            if let Some(entered) = nest_of(loops.labels[target]) {
                is_jumped_into[entered] |= nest_of(index) != Some(entered);
            }
        }
    }
    nests.into_iter().zip(is_jumped_into).filter(|it| !it.1).map(|(nest, _)| nest).collect()
}
