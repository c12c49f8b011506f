//! The trial of a pass that is written in C: what is asked, and what is found.

use super::{Message, Place};
use crate::{Flags, Source};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// A group of the functions in `<asif/pass.h>`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Analysis {
    Addresses,
    Alias,
    Escape,
    Dominators,
    Loops,
}

/// The job's own flags give the build to compare against, and its sources the visible program.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trial {
    /// Those with the pass in them.
    pub flags: Flags,
    /// Those of a build to count beside the other two.
    pub reference: Option<Flags>,
    pub withheld: Vec<Analysis>,
    pub extent: TrialExtent,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TrialExtent {
    /// The pass is only compiled.
    Nothing,
    Visible,
    /// Also asif's own traps and generated programs, and these. Each is a whole program.
    Everything {
        cases: Vec<Source>,
        hidden: Source,
    },
}

/// What a sound pass must achieve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Criterion {
    /// It ends, without a fault of its own, and leaves valid IR.
    Valid,
    /// Visible, generated and hidden programs behave as before.
    Faithful,
    /// So do those that are made to tempt it.
    Restrained,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialReport {
    /// At most one for each criterion, with the most instructive first.
    pub failures: Vec<Failure>,
    /// How many programs were tried for `Faithful`, and for `Restrained`.
    pub tried: [usize; 2],
    /// Without the pass, with it, and for the reference. None unless the first two behave alike.
    pub visible: Vec<Totals>,
    pub hidden: Vec<Totals>,
    /// By the pass, on the program that is shown.
    pub printed: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub criterion: Criterion,
    /// `None` for the hidden program, of which nothing is told.
    pub program: Option<Vec<Source>>,
    /// The pass's own fault, at its line.
    pub fault: Option<Message>,
    /// A clause about each run, without the pass and with it.
    pub runs: Option<[String; 2]>,
    /// One without which the program is right again, or else all that there were.
    pub edits: Vec<ExplainedEdit>,
    pub is_narrowed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExplainedEdit {
    /// In the pass.
    pub made_at: Option<Place>,
    pub description: String,
    /// In the program.
    pub subject: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Total {
    Loads,
    Stores,
    Executed,
    Slots,
}

/// Each [`Total`], over the functions other than `main` and those of a driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals(pub [u64; 4]);

impl std::ops::Index<Total> for Totals {
    type Output = u64;

    fn index(&self, total: Total) -> &u64 {
        &self.0[total as usize]
    }
}
