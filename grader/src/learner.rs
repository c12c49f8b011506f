//! All that a tutor needs for the person at this machine.

use crate::lab::Lab;
use crate::store::Store;
use anyhow::Result;
use course::content::Course;
use course::tutor::Tutor;

pub struct Learner {
    pub course: Course,
    pub lab: Lab,
    pub store: Store,
    pub seed: u64,
}

impl Learner {
    /// Without a `seed`, the learner's own is used.
    pub fn new(course: Course, seed: Option<u64>) -> Result<Learner> {
        let store = Store::open_default()?;
        let seed = seed.map_or_else(|| store.seed(), Ok)?;
        Ok(Learner { course, lab: Lab::default(), store, seed })
    }

    pub fn tutor(&self) -> Tutor<'_> {
        Tutor { course: &self.course, bench: &self.lab, progress: &self.store, seed: self.seed }
    }
}
