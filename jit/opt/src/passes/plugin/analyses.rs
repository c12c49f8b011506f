//! What a plugin can ask of the analyses that asif's own passes use.

use super::queries::UNKNOWN;
use super::request::Question;
use super::{Answer, Handle, Workshop};
use crate::analysis::{Address, ModRef};
use base::measurement::AliasVerdict;
use ir::flow::LoopId;
use ir::{Op, Type};

/// What a question about aliasing costs, in steps of the plugin's own.
const ALIAS_WORK: u64 = 20;

impl Workshop<'_> {
    pub(super) fn analyse(
        &mut self,
        question: Question,
        first: Handle,
        second: Handle,
    ) -> Answer<i64> {
        use Question::*;
        self.work += if let IsSureToRun = question {
            self.function.value_count() as u64
        } else {
            ALIAS_WORK
        };
        let (function, unit, nest) = (&*self.function, self.context.unit, self.nest);
        let may_touch = |how| {
            let touch = self.aliases.may_touch(
                function,
                self.instruction(first)?,
                &self.location(second)?,
                how,
            );
            Ok(touch.is_some().into())
        };
        match question {
            BaseOf => Ok(self.handle(self.address(first)?.base)),
            OffsetOf => {
                self.address(first).map(|it| if it.terms.is_empty() { it.offset } else { UNKNOWN })
            }
            Alias => Ok(
                match self
                    .aliases
                    .alias(function, &self.location(first)?, &self.location(second)?)
                    .verdict
                {
                    AliasVerdict::No => 0,
                    AliasVerdict::May => 1,
                    AliasVerdict::Partial => 2,
                    AliasVerdict::Must => 3,
                },
            ),
            Covers => Ok(self.location(first)?.offset_of(&self.location(second)?).is_some().into()),
            MayRead => may_touch(ModRef::READ),
            MayWrite => may_touch(ModRef::WRITE),
            IsSafeToLoad => Ok(self.location(first)?.is_dereferenceable(function, unit).into()),
            Escapes => match self.value(first)? {
                object if matches!(function[object].op, Op::Alloca { .. }) => {
                    Ok((!self.aliases.escapes.never_escapes(object)).into())
                }
                other => Err(self.unfit(other, "an ALLOCA")),
            },
            AsifChildren => self.list_of_blocks(nest.dominators.children(self.block(first)?)),
            AsifFrontier => {
                self.block(first)?;
                self.list(
                    self.frontiers.get_or_init(|| self.all_frontiers())[first as usize].clone(),
                )
            }
            Dominates => {
                Ok(nest.dominators.dominates(self.block(first)?, self.block(second)?).into())
            }
            IdomOf => {
                Ok(nest.dominators.parent(self.block(first)?).map_or(0, |it| self.block_handle(it)))
            }
            AsifLoops => self.list(
                nest.innermost_first().map(|id| self.block_handle(nest.loops[id].header)).collect(),
            ),
            AsifInLoop => {
                self.list_of_values(nest.instructions(function, self.loop_headed_by(first)?))
            }
            AsifExits => {
                let exits = nest.loops.exits(function, self.loop_headed_by(first)?);
                self.list_of_blocks(&exits.into_iter().map(|it| it.1).collect::<Vec<_>>())
            }
            PreheaderOf => Ok(self.block_handle(nest.preheader(self.loop_headed_by(first)?))),
            IsInLoop => {
                let block = if self.is_block(first) {
                    Some(self.block(first)?)
                } else {
                    function.block_of(self.value(first)?)
                };
                let id = self.loop_headed_by(second)?;
                Ok(block.is_some_and(|it| nest.loops.contains(id, it)).into())
            }
            IsSureToRun => {
                let certain =
                    nest.certain_instructions(function, unit, self.loop_headed_by(second)?);
                Ok(certain.contains(&self.instruction(first)?).into())
            }
        }
    }

    fn address(&self, pointer: Handle) -> Answer<Address> {
        match self.value(pointer)? {
            pointer if self.function[pointer].ty == Type::Ptr => {
                Ok(Address::of(self.function, pointer))
            }
            other => Err(self.unfit(other, "a pointer")),
        }
    }

    fn loop_headed_by(&self, header: Handle) -> Answer<LoopId> {
        self.nest
            .loops
            .headed_by(self.block(header)?)
            .ok_or("is given a block that is no loop's header".into())
    }

    /// By each block's handle. A join is in the frontier of all that lies between it and its dominator.
    fn all_frontiers(&self) -> Vec<Vec<Handle>> {
        let (dominators, mut frontiers) =
            (&self.nest.dominators, vec![Vec::new(); self.blocks().len() + 1]);
        for &join in self.blocks() {
            for &predecessor in self.nest.cfg.predecessors(join) {
                let upwards = std::iter::successors(Some(predecessor), |&it| dominators.parent(it));
                for block in upwards.take_while(|&it| Some(it) != dominators.parent(join)) {
                    frontiers[self.block_handle(block) as usize].push(self.block_handle(join));
                }
            }
        }
        frontiers.iter_mut().for_each(Vec::dedup);
        frontiers
    }
}
