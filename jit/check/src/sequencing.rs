//! Two accesses to one scalar, one of them a write, that their expression leaves unordered (C17 6.5p2).
//!
//! The front end says which accesses are rivals. Only a run can tell whether they meet.

use super::halt::{Halt, Outcome};
use super::machine::{Activation, Machine};
use super::program::Site;
use super::routine::InstructionRole;
use base::checking::Kind;
use cranelift_entity::EntityRef;
use ir::{Op, UnsequencedAccess, Value};
use std::ops::Range;

/// Stands in for the address of a variable that lives in a register. No object lies so high.
const PRIVATE: u64 = 1 << 63;
const WIDEST_SCALAR: u64 = 16;

/// An access of the evaluation in progress.
pub struct RecentAccess {
    number: u32,
    bytes: Range<u64>,
    is_write: bool,
    site: Site,
}

impl Machine<'_> {
    pub fn begin_evaluation(&mut self, numbers: &[u32]) {
        self.frame_mut().recent.retain(|access| !numbers.contains(&access.number));
    }

    pub fn watch_order(
        &mut self,
        here: Activation,
        pointer: Value,
        access: &UnsequencedAccess,
    ) -> Outcome {
        let is_private = matches!(here.routine.function[pointer].op, Op::Alloca { .. })
            && here.routine.step(pointer).role == InstructionRole::PrivateVariable;
        let start = if is_private {
            PRIVATE + pointer.index() as u64 * WIDEST_SCALAR
        } else {
            self.get(here, pointer).bits
        };
        let &UnsequencedAccess { number, is_write, .. } = access;
        let (bytes, site) = (start..start.saturating_add(access.bytes), self.site);
        let recent = &mut self.frame_mut().recent;
        let meets = |earlier: &&RecentAccess| {
            access.rivals.contains(&earlier.number)
                && earlier.bytes.start < bytes.end
                && bytes.start < earlier.bytes.end
        };
        if let Some(rival) = recent.iter().find(meets) {
            let verb = |is_write| if is_write { "changed" } else { "read" };
            let (own, other) = (verb(is_write), verb(rival.is_write));
            let action =
                format!("is {own} here and {other} elsewhere in the expression, in no set order");
            return Err(Halt::undefined(Kind::Unsequenced, action)
                .note(rival.site, format!("it is {other} here")));
        }
        recent.retain(|earlier| earlier.number != number);
        recent.push(RecentAccess { number, bytes, is_write, site });
        Ok(())
    }
}
