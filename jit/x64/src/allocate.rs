//! Register allocation: shows the selected code to regalloc2, and applies what it decides.

use super::anchors::is_anchor;
use super::copies::{self, Allocated, Originals, only};
use super::frame::{Frame, SlotId};
use super::instruction::*;
use super::layout::BlockLayout;
use super::registers::{self, CALLEE_SAVED, Physical};
use super::select::{ConstrainedInst, Selected, SelectedBlock};
use cranelift_entity::SecondaryMap;
use ir::{Block, Function, VariableId};
use regalloc2::checker::Checker;
use regalloc2::{
    self as ra, Allocation, Edit, InstOrEdit, OperandConstraint, OperandKind, RegClass,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Each loop's counter is live in all the loops inside it, so the work of the good allocator is quadratic
/// in their depth. Past this one, a function gets the allocator that makes a single pass.
const DEEPEST_NEST: u32 = 63;

/// Returns each block's instructions, and tells the frame of the spills and saved registers.
pub fn run(
    function: &Function,
    layout: &BlockLayout,
    selected: &mut Selected,
    verify: bool,
) -> SecondaryMap<Block, Vec<Inst>> {
    let Selected { blocks, sizes, frame, variables, .. } = selected;
    let code = AllocatorInput::new(function, layout, blocks, sizes);
    let environment = registers::environment(frame.has_frame_pointer);
    let algorithm =
        if layout.depth > DEEPEST_NEST { ra::Algorithm::Fastalloc } else { ra::Algorithm::Ion };
    let options = ra::RegallocOptions { validate_ssa: verify, algorithm, ..Default::default() };
    let output = ra::run(&code, &environment, &options).expect("selected code can be allocated");
    if verify {
        let mut checker = Checker::new(&code, &environment);
        checker.prepare(&output);
        checker.run().expect("the allocation keeps every value");
    }

    let held = [Size::Quad; Physical::COUNT];
    let mut rewriter = RegisterRewriter {
        code: &code,
        frame,
        variables,
        spills: FxHashMap::default(),
        held,
        originals: Originals::default(),
    };
    let mut allocated = SecondaryMap::<Block, Vec<Allocated>>::new();
    let mut held_after = SecondaryMap::new();
    for &block in layout.cfg.reverse_postorder() {
        // A register that is live here holds the same value on every way in, so any one will do.
        let mut predecessors = layout.cfg.predecessors(block).iter();
        rewriter.held = predecessors.find_map(|&from| held_after[from]).unwrap_or(held);
        rewriter.originals = Originals::default();
        let rewrite = |item| match item {
            InstOrEdit::Inst(id) if is_anchor(code.steps[id.index()]) => None,
            InstOrEdit::Inst(id) => {
                Some(rewriter.step(code.steps[id.index()], output.inst_allocs(id)))
            }
            InstOrEdit::Edit(&Edit::Move { from, to }) => rewriter.copy(from, to, block),
        };
        allocated[block] =
            output.block_insts_and_edits(&code, code.number(block)).filter_map(rewrite).collect();
        held_after[block] = Some(rewriter.held);
    }
    copies::tidy(&mut allocated, &layout.cfg);

    let written = allocated.values().flatten().fold(0, |written, one| written | one.writes);
    frame.saved =
        CALLEE_SAVED.into_iter().filter(|&register| written & only(register) != 0).collect();
    allocated
        .iter_mut()
        .map(|(block, insts)| (block, insts.drain(..).map(|one| one.inst).collect()))
        .collect()
}

struct RegisterRewriter<'a> {
    code: &'a AllocatorInput<'a>,
    frame: &'a mut Frame,
    variables: &'a FxHashMap<ra::VReg, VariableId>,
    spills: FxHashMap<(usize, Size), SlotId>,
    /// How much of each register matters now. regalloc2 does not say which value a move carries,
    /// and an `int` should be moved with `movl`.
    held: [Size; Physical::COUNT],
    originals: Originals,
}

impl RegisterRewriter<'_> {
    fn step(&mut self, step: &ConstrainedInst, allocations: &[Allocation]) -> Allocated {
        let assigned = self.assign(step, allocations);
        let mut inst = step.inst.clone();
        for register in inst.operands.iter_mut().flat_map(Operand::registers_mut) {
            let Register::Virtual(named) = *register else { continue };
            let found = assigned.iter().find(|(wish, _)| wish.vreg() == named);
            *register = found.expect("a named register is constrained").1.into();
        }
        let hands_over = matches!(inst.opcode, Opcode::Call | Opcode::TailCall | Opcode::Ret);
        let mut reads = 0;
        let mut writes = step.clobbers.into_iter().map(|clobbered| only(clobbered.into())).sum();
        for (wish, register) in assigned {
            let is_result = wish.kind() == OperandKind::Def;
            if let Some(&variable) = self.variables.get(&wish.vreg()) {
                inst.variables.push(VariableInRegister { variable, register, is_result });
            }
            if is_result {
                self.held[register.index()] = self.code.sizes[wish.vreg().vreg()];
                writes |= only(register);
                continue;
            }
            reads |= only(register);
            let is_callee = inst.opcode == Opcode::TailCall && inst.operands[0] == register.into();
            if hands_over
                && !is_callee
                && matches!(wish.constraint(), OperandConstraint::FixedReg(_))
            {
                inst.operands.push(register.into());
            }
        }
        self.originals.overwrite(writes);
        Allocated { inst, reads, writes, is_copy: false }
    }

    /// The register for each of a step's constraints. One that may be read from any register is
    /// read from the original rather than from a copy.
    fn assign(
        &self,
        step: &ConstrainedInst,
        allocations: &[Allocation],
    ) -> SmallVec<[(ra::Operand, Physical); 4]> {
        let is_overwritten = |index| {
            step.constraints.iter().any(|wish| wish.constraint() == OperandConstraint::Reuse(index))
        };
        let assign = |(index, (&wish, got)): (usize, (&ra::Operand, &Allocation))| {
            let register = Physical::from(got.as_reg()?);
            let is_free = wish == ra::Operand::reg_use(wish.vreg()) && !is_overwritten(index);
            Some((wish, if is_free { self.originals.of(register) } else { register }))
        };
        step.constraints.iter().zip(allocations).enumerate().filter_map(assign).collect()
    }

    /// `None` when the value is there already.
    fn copy(&mut self, from: Allocation, to: Allocation, block: Block) -> Option<Allocated> {
        let [source, target] = [from, to].map(|place| place.as_reg().map(Physical::from));
        let source = source.map(|register| self.originals.of(register));
        let size = match (source, target) {
            _ if source == target => return None,
            (Some(source), Some(_)) => self.held[source.index()],
            _ if source.or(target).is_some_and(Physical::is_vector) => self.code.vector_spill,
            _ => Size::Quad,
        };
        if let Some(target) = target {
            self.held[target.index()] = size;
            match source {
                Some(source) => self.originals.copy(source, target),
                None => self.originals.overwrite(only(target)),
            }
        }
        let operands = [(to, target), (from, source)].map(|(place, register)| match register {
            Some(register) => register.into(),
            None => self.spill(place.index(), size).into(),
        });
        Some(Allocated {
            inst: Inst::new(Opcode::Mov, size, &operands, block),
            reads: source.map_or(0, only),
            writes: target.map_or(0, only),
            is_copy: source.is_some() && target.is_some(),
        })
    }

    fn spill(&mut self, index: usize, size: Size) -> Address {
        let slot = self.spills.entry((index, size)).or_insert_with(|| self.frame.add_spill(size));
        Address::new(Base::Slot(*slot))
    }
}

/// The selected code in the shape that regalloc2 asks about: numbered blocks and instructions.
struct AllocatorInput<'a> {
    steps: Vec<&'a ConstrainedInst>,
    blocks: Vec<NumberedBlock<'a>>,
    numbers: SecondaryMap<Block, usize>,
    sizes: &'a [Size],
    /// Wide enough for anything that this function keeps in a vector register.
    vector_spill: Size,
}

struct NumberedBlock<'a> {
    selected: &'a SelectedBlock,
    steps: ra::InstRange,
    predecessors: Vec<ra::Block>,
    successors: Vec<ra::Block>,
    is_cold: bool,
}

impl<'a> AllocatorInput<'a> {
    fn new(
        function: &Function,
        layout: &BlockLayout,
        selected: &'a SecondaryMap<Block, SelectedBlock>,
        sizes: &'a [Size],
    ) -> AllocatorInput<'a> {
        let vector_spill = sizes.iter().copied().fold(Size::Quad, Size::max);
        let numbers =
            layout.order.iter().enumerate().map(|(number, &block)| (block, number)).collect();
        let mut code =
            AllocatorInput { steps: Vec::new(), blocks: Vec::new(), numbers, sizes, vector_spill };
        for &block in &layout.order {
            let first = ra::Inst::new(code.steps.len());
            code.steps.extend(&selected[block].steps);
            let numbered =
                |blocks: &[Block]| blocks.iter().map(|&block| code.number(block)).collect();
            let mut successors: Vec<ra::Block> = numbered(&function.successors(block));
            successors.sort_unstable();
            successors.dedup();
            code.blocks.push(NumberedBlock {
                selected: &selected[block],
                steps: ra::InstRange::new(first, ra::Inst::new(code.steps.len())),
                predecessors: numbered(layout.cfg.predecessors(block)),
                successors,
                is_cold: layout.is_cold(block),
            });
        }
        code
    }

    fn number(&self, block: Block) -> ra::Block {
        ra::Block::new(self.numbers[block])
    }

    fn ends_block(&self, id: ra::Inst) -> bool {
        let block = self.steps[id.index()].inst.block;
        self.blocks[self.numbers[block]].steps.last() == id
    }
}

impl ra::Function for AllocatorInput<'_> {
    fn num_insts(&self) -> usize {
        self.steps.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> ra::Block {
        ra::Block::new(0)
    }

    fn block_insns(&self, block: ra::Block) -> ra::InstRange {
        self.blocks[block.index()].steps
    }

    fn block_succs(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: ra::Block) -> &[ra::Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: ra::Block) -> &[ra::VReg] {
        &self.blocks[block.index()].selected.parameters
    }

    fn is_block_cold(&self, block: ra::Block) -> bool {
        self.blocks[block.index()].is_cold
    }

    fn is_ret(&self, id: ra::Inst) -> bool {
        self.ends_block(id) && !self.is_branch(id)
    }

    fn is_branch(&self, id: ra::Inst) -> bool {
        matches!(self.steps[id.index()].inst.opcode, Opcode::Jump | Opcode::JumpIf(_))
    }

    fn branch_blockparams(&self, block: ra::Block, _: ra::Inst, _: usize) -> &[ra::VReg] {
        &self.blocks[block.index()].selected.arguments
    }

    fn inst_operands(&self, id: ra::Inst) -> &[ra::Operand] {
        &self.steps[id.index()].constraints
    }

    fn inst_clobbers(&self, id: ra::Inst) -> ra::PRegSet {
        self.steps[id.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.sizes.len()
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        // Spills are told apart by number and size, and the frame finds room for them.
        1
    }
}
