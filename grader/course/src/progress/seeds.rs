//! The numbers from which a learner's variants are drawn.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seeds {
    /// Drawn once, when the learner begins.
    pub own: u64,
    /// An exercise that was begun elsewhere keeps the seed that it had there.
    pub exercises: BTreeMap<String, u64>,
}

impl Seeds {
    pub fn only(own: u64) -> Seeds {
        Seeds { own, exercises: BTreeMap::new() }
    }

    pub fn of(&self, exercise: &str) -> u64 {
        self.exercises.get(exercise).copied().unwrap_or(self.own)
    }
}
