//! The ways in which other passes use [`mem2reg`](crate::passes::mem2reg)'s placing of phis.

use super::shortcuts::Shortcuts;
pub use crate::passes::mem2reg::{Occurrence, SsaBuilder};
use ir::*;

impl SsaBuilder {
    /// For a variable with the type, origin and name of `value`.
    pub fn like(function: &Function, value: Value) -> SsaBuilder {
        let Instruction { ty, origin, name, .. } = &function[value];
        SsaBuilder::new(*ty, origin.clone(), name.clone())
    }

    pub fn on_entry_to(&mut self, function: &mut Function, block: Block) -> Value {
        self.values_on_entry(function, &[block], &Shortcuts::NONE)[&block]
    }

    pub fn at_end_of(&mut self, function: &mut Function, block: Block) -> Value {
        let defined = self.definitions.get(&block).copied();
        defined.unwrap_or_else(|| self.on_entry_to(function, block))
    }

    /// Makes each use of `original` take whichever definition reaches it.
    pub fn repair_uses(&mut self, function: &mut Function, original: Value) {
        let users = function.users(original);
        let sites = users.iter().flat_map(|&user| function.use_sites(user, original));
        let live_in: Vec<Block> =
            sites.filter(|site| !self.definitions.contains_key(site)).collect();
        if live_in.is_empty() {
            return;
        }
        let on_entry = self.values_on_entry(function, &live_in, &Shortcuts::NONE);
        let reaching = |site, used| match on_entry.get(&site) {
            Some(&value) if used == original => value,
            _ => used,
        };
        for user in users {
            let home = function.block_of(user).expect("a user is in a block");
            function.edit(user, |op| match op {
                Op::Phi(incoming) => {
                    for (predecessor, used) in incoming {
                        *used = reaching(*predecessor, *used);
                    }
                }
                op => op.map_operands(|used| reaching(home, used)),
            });
        }
    }
}
