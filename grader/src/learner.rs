//! All that a tutor needs for the person at this machine.

use crate::lab::Lab;
use crate::store::Store;
use anyhow::Result;
use course::content::Course;
use course::progress::{Progress, Seeds};
use course::tutor::Tutor;

pub struct Learner {
    pub course: Course,
    pub lab: Lab,
    pub store: Store,
    pub seeds: Seeds,
}

impl Learner {
    /// Without a `seed`, the learner's own are used.
    pub fn new(course: Course, seed: Option<u64>) -> Result<Learner> {
        let store = Store::open_default(&course)?;
        let seeds = seed.map_or_else(|| store.seeds(), |seed| Ok(Seeds::only(seed)))?;
        Ok(Learner { course, lab: Lab::default(), store, seeds })
    }

    pub fn tutor(&self) -> Tutor<'_> {
        Tutor {
            course: &self.course,
            bench: &self.lab,
            progress: &self.store,
            seeds: &self.seeds,
            supervisor: None,
        }
    }
}
