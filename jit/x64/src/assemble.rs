//! One function to bytes: each jump as short as it can be, and counters where they are wanted.

use super::counting::{CounterCode, Counters};
use super::encode::{Assembler, Encoder, Reach};
use super::instruction::*;
use super::loops::MachineLoops;
use super::{MachineFunction, placement};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, dynasm};
use ir::Block;
use ir::link::{Entity, Linker};

/// `int3`, so that running off the end of a function stops the program.
const PADDING: u8 = 0xcc;
/// Of a function with no loop, for which it is not worth choosing.
pub const ALIGNMENT: usize = 16;

/// Where a function's instructions and counters are in an image.
#[derive(Default)]
pub struct Placed {
    pub entry: u64,
    /// The offset of each instruction, and then of the function's end.
    pub offsets: Vec<u32>,
    /// The offset of each label.
    pub blocks: SecondaryMap<Block, u32>,
    /// The counter that says how often the function was entered.
    pub entries: usize,
    /// The counter that says how often each instruction ran.
    pub counters: Vec<usize>,
    /// The instructions whose counter follows them, in order.
    pub counted_afterwards: Vec<usize>,
    /// Each call of `memset`, `memcpy` or `memmove`, with the counter that adds up its lengths.
    pub lengths: Vec<(usize, usize)>,
    /// The first counter of a row that has one for each function whose address is taken. They say
    /// where this function's indirect calls went.
    pub indirect_calls: Option<usize>,
}

/// What assembling one function needs to know of the whole image.
pub struct ImageWriter {
    pub ops: Assembler,
    pub labels: PrimaryMap<Entity, DynamicLabel>,
    pub counters: Counters,
    /// Which counter of a row stands for each function whose address is taken.
    pub columns: SecondaryMap<Entity, isize>,
}

#[derive(Clone, Copy)]
enum CodeItem<'a> {
    Inst(&'a Inst),
    Probe(CounterCode),
}

impl ImageWriter {
    pub fn function(&mut self, function: &MachineFunction, linker: &Linker) -> Placed {
        let mut placed = Placed::default();
        let loops = MachineLoops::new(&function.insts);
        let probes = self.counters.probes(function, &loops, linker, &mut placed);
        let items = merge(&function.insts, probes);
        let mut lengths = self.short_lengths(&items);
        let reaches = reaches(&items, &mut lengths);
        let offsets = offsets(&items, &lengths);
        placed.entry = if loops.spans.is_empty() {
            self.begin(function.entity, 0, ALIGNMENT)
        } else {
            let address = placement::best(&function.insts, &offsets, &loops);
            self.begin(function.entity, address, placement::LINE)
        };
        placed.offsets = offsets.into_iter().map(|offset| offset + placed.entry as u32).collect();

        let mut labels = SecondaryMap::<Block, Option<DynamicLabel>>::new();
        let mut label = |ops: &mut Assembler, block| {
            *labels[block].get_or_insert_with(|| ops.new_dynamic_label())
        };
        let ImageWriter { ops, labels, counters, .. } = self;
        for (item, reach) in items.into_iter().zip(reaches) {
            match item {
                CodeItem::Inst(&Inst { opcode: Opcode::Label, block, .. }) => {
                    placed.blocks[block] = ops.offset().0 as u32;
                    let label = label(ops, block);
                    ops.dynamic_label(label);
                }
                CodeItem::Inst(inst) if let Some(target) = inst.target() => {
                    let label = label(ops, target);
                    Encoder { ops, labels }.jump(inst.opcode, label, reach);
                }
                CodeItem::Inst(inst) => Encoder { ops, labels }.instruction(inst),
                CodeItem::Probe(probe) => counters.emit(probe, ops),
            }
        }
        assert_eq!(placed.offsets.last(), Some(&(ops.offset().0 as u32)), "lengths are foreseen");
        ops.push(PADDING);
        placed
    }

    /// Starts a function at an offset that leaves `remainder`, after the word that locates its
    /// counter, and returns that offset.
    pub fn begin(&mut self, entity: Entity, remainder: usize, modulus: usize) -> u64 {
        while (self.ops.offset().0 + 4) % modulus != remainder {
            self.ops.push(PADDING);
        }
        dynasm!(self.ops; .rel32 ->counters + 8 * self.columns[entity] - 4);
        self.ops.offset().0 as u64
    }

    fn short_lengths(&self, items: &[CodeItem]) -> Vec<i64> {
        let mut trial = Assembler::new(0);
        let length = |&item: &CodeItem| {
            let start = trial.offset().0;
            match item {
                CodeItem::Inst(inst) if inst.opcode == Opcode::Label => {}
                CodeItem::Inst(inst) if inst.target().is_some() => return 2,
                CodeItem::Inst(inst) => {
                    Encoder { ops: &mut trial, labels: &self.labels }.instruction(inst)
                }
                CodeItem::Probe(probe) => self.counters.emit(probe, &mut trial),
            }
            (trial.offset().0 - start) as i64
        };
        items.iter().map(length).collect()
    }
}

fn merge(insts: &[Inst], probes: Vec<(usize, CounterCode)>) -> Vec<CodeItem<'_>> {
    let mut items = Vec::with_capacity(insts.len() + probes.len());
    let mut probes = probes.into_iter().peekable();
    for (index, inst) in insts.iter().enumerate() {
        while let Some((_, probe)) = probes.next_if(|probe| probe.0 == index) {
            items.push(CodeItem::Probe(probe));
        }
        items.push(CodeItem::Inst(inst));
    }
    items
}

/// Every jump starts short. One that cannot reach grows, which may push others out of reach.
fn reaches(items: &[CodeItem], lengths: &mut [i64]) -> Vec<Reach> {
    let mut reaches = vec![Reach::Short; items.len()];
    let (mut labels, mut jumps) = (SecondaryMap::<Block, usize>::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        match item {
            CodeItem::Inst(inst) if inst.opcode == Opcode::Label => labels[inst.block] = index,
            CodeItem::Inst(inst) => {
                jumps.extend(inst.target().map(|target| (index, target, inst.opcode)))
            }
            CodeItem::Probe(_) => {}
        }
    }
    loop {
        let ends = lengths.iter().scan(0, |end, length| {
            *end += length;
            Some(*end)
        });
        let ends: Vec<i64> = ends.collect();
        let too_far =
            jumps.extract_if(.., |jump| i8::try_from(ends[labels[jump.1]] - ends[jump.0]).is_err());
        let grown = too_far.map(|(index, _, opcode)| {
            reaches[index] = Reach::Long;
            lengths[index] = if opcode == Opcode::Jump { 5 } else { 6 };
        });
        if grown.count() == 0 {
            return reaches;
        }
    }
}

/// Where each instruction starts in the function, and then where the function ends.
fn offsets(items: &[CodeItem], lengths: &[i64]) -> Vec<u32> {
    let (mut offsets, mut end) = (Vec::with_capacity(items.len() + 1), 0);
    for (item, &length) in items.iter().zip(lengths) {
        offsets.extend(matches!(item, CodeItem::Inst(_)).then_some(end));
        end += length as u32;
    }
    offsets.push(end);
    offsets
}
