//! One function to bytes: each jump as short as it can be, and counters where they are wanted.
//!
//! A counter stands at the start of every run: a stretch of instructions that is entered only at the
//! top and left only at the bottom. A call ends a run too, since it may not return. The flags are
//! dead at all those places, so one `inc` of a global disturbs nothing that the program can see.

use super::MachineFunction;
use super::encode::{Assembler, Encoder, Reach};
use super::instruction::*;
use super::link::Entity;
use super::registers::{R10, R11};
use crate::ir::Block;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, dynasm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    Off,
    Plain,
    /// For a program that can start threads.
    Atomic,
}

/// Where a function's instructions and counters are in an image.
#[derive(Default)]
pub struct Placed {
    /// The offset of each instruction, and then of the function's end.
    pub offsets: Vec<u32>,
    /// The counter that says how often each instruction ran.
    pub counters: Vec<usize>,
    /// The first counter of a row that has one for each function whose address is taken. They say
    /// where this function's indirect calls went.
    pub indirect_calls: Option<usize>,
}

/// What assembling one function needs to know of the whole image.
pub struct Assembly {
    pub ops: Assembler,
    pub labels: PrimaryMap<Entity, DynamicLabel>,
    pub counting: Counting,
    pub counters_used: usize,
    /// How long a row for indirect calls is.
    pub columns: usize,
}

/// One thing to emit: an instruction of the function's, or something that counts the next one.
#[derive(Clone, Copy)]
enum Item<'a> {
    Inst(&'a Inst),
    Count(usize),
    CountCallee { row: usize, target: Operand },
}

impl Assembly {
    /// Returns, besides the places, the label of each block.
    pub fn function(&mut self, function: &MachineFunction) -> (Placed, SecondaryMap<Block, u32>) {
        let mut placed = Placed::default();
        let items = self.with_counters(&function.insts, &mut placed);
        let reaches = self.reaches(&items);
        let mut labels = SecondaryMap::<Block, Option<DynamicLabel>>::new();
        let mut starts = SecondaryMap::new();
        let mut label = |ops: &mut Assembler, block| {
            *labels[block].get_or_insert_with(|| ops.new_dynamic_label())
        };
        for (item, reach) in items.into_iter().zip(reaches) {
            let here = self.ops.offset().0 as u32;
            placed.offsets.extend(matches!(item, Item::Inst(_)).then_some(here));
            match item {
                Item::Inst(&Inst { opcode: Opcode::Label, block, .. }) => {
                    let label = label(&mut self.ops, block);
                    self.ops.dynamic_label(label);
                    starts[block] = here;
                }
                Item::Inst(inst) if let Some(target) = inst.target() => {
                    let label = label(&mut self.ops, target);
                    Encoder { ops: &mut self.ops, labels: &self.labels }.jump(
                        inst.opcode,
                        label,
                        reach,
                    );
                }
                _ => emit(item, &mut self.ops, &self.labels, self.counting),
            }
        }
        placed.offsets.push(self.ops.offset().0 as u32);
        (placed, starts)
    }

    fn with_counters<'a>(&mut self, insts: &'a [Inst], placed: &mut Placed) -> Vec<Item<'a>> {
        if self.counting == Counting::Off {
            return insts.iter().map(Item::Inst).collect();
        }
        let mut items = Vec::new();
        let (mut counter, mut starts_run) = (0, true);
        for inst in insts {
            if starts_run && inst.opcode != Opcode::Label {
                counter = self.take_counters(1);
                items.push(Item::Count(counter));
            }
            if let (Opcode::Call | Opcode::TailCall, Some(&target @ Operand::Register(_))) =
                (inst.opcode, inst.operands.first())
            {
                let row =
                    *placed.indirect_calls.get_or_insert_with(|| self.take_counters(self.columns));
                items.push(Item::CountCallee { row, target });
            }
            items.push(Item::Inst(inst));
            placed.counters.push(counter);
            starts_run = matches!(inst.opcode, Opcode::Label | Opcode::JumpIf(_) | Opcode::Call);
        }
        items
    }

    fn take_counters(&mut self, count: usize) -> usize {
        self.counters_used += count;
        self.counters_used - count
    }

    /// Every jump starts short. One that cannot reach grows, which may push others out of reach.
    fn reaches(&self, items: &[Item]) -> Vec<Reach> {
        let mut reaches = vec![Reach::Short; items.len()];
        let mut lengths = self.short_lengths(items);
        let (mut labels, mut jumps) = (SecondaryMap::<Block, usize>::new(), Vec::new());
        for (index, item) in items.iter().enumerate() {
            match item {
                Item::Inst(inst) if inst.opcode == Opcode::Label => labels[inst.block] = index,
                Item::Inst(inst) => {
                    jumps.extend(inst.target().map(|target| (index, target, inst.opcode)))
                }
                _ => {}
            }
        }
        loop {
            let ends = lengths.iter().scan(0, |end, length| {
                *end += length;
                Some(*end)
            });
            let ends: Vec<i64> = ends.collect();
            let too_far = jumps
                .extract_if(.., |jump| i8::try_from(ends[labels[jump.1]] - ends[jump.0]).is_err());
            let grown = too_far.map(|(index, _, opcode)| {
                reaches[index] = Reach::Long;
                lengths[index] = if opcode == Opcode::Jump { 5 } else { 6 };
            });
            if grown.count() == 0 {
                return reaches;
            }
        }
    }

    fn short_lengths(&self, items: &[Item]) -> Vec<i64> {
        let mut trial = Assembler::new(0);
        let length = |&item: &Item| match item {
            Item::Inst(inst) if inst.opcode == Opcode::Label => 0,
            Item::Inst(inst) if inst.target().is_some() => 2,
            _ => {
                let start = trial.offset().0;
                emit(item, &mut trial, &self.labels, self.counting);
                (trial.offset().0 - start) as i64
            }
        };
        items.iter().map(length).collect()
    }
}

fn emit(
    item: Item,
    ops: &mut Assembler,
    labels: &PrimaryMap<Entity, DynamicLabel>,
    counting: Counting,
) {
    let lock = (counting == Counting::Atomic).then_some(0xf0);
    match item {
        Item::Inst(inst) => Encoder { ops, labels }.instruction(inst),
        Item::Count(counter) => {
            ops.extend(lock);
            dynasm!(ops; inc QWORD [->counters + 8 * counter as isize]);
        }
        // The four bytes before each function hold the distance from it to its counter in row 0.
        // A call is about to overwrite the scratch register anyway.
        #[expect(clippy::useless_conversion, reason = "`dynasm!` converts each register")]
        Item::CountCallee { row, target } => {
            let Operand::Register(Register::Physical(target)) = target else { return };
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
    }
}
