//! The loads and stores of a stretch of a run, by object and by time, in few enough columns to draw.

use super::{ObjectId, Recording, Time, TouchKind};
use std::ops::Range;

pub const COLUMNS: u32 = 160;

pub struct Lane {
    /// `None` stands for all that have no lane of their own.
    pub object: Option<ObjectId>,
    pub columns: Vec<Traffic>,
}

#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub loads: u32,
    pub stores: u32,
}

impl Recording {
    /// A lane for each of `objects`, and a last one for the rest. A short stretch has a column for each
    /// instruction.
    pub fn strip(&self, objects: &[ObjectId], times: Range<Time>) -> Vec<Lane> {
        let length = times.end - times.start;
        let columns = length.min(COLUMNS);
        let lane = |object| Lane { object, columns: vec![Traffic::default(); columns as usize] };
        let mut lanes: Vec<Lane> =
            objects.iter().map(|&it| lane(Some(it))).chain([lane(None)]).collect();
        for touch in self.touches_in(times.clone()) {
            let own = objects.iter().position(|&it| Some(it) == touch.object);
            let column =
                u64::from(touch.time - times.start) * u64::from(columns) / u64::from(length);
            let traffic = &mut lanes[own.unwrap_or(objects.len())].columns[column as usize];
            match touch.kind {
                TouchKind::Load => traffic.loads += 1,
                TouchKind::Store | TouchKind::LibraryStore => traffic.stores += 1,
            }
        }
        lanes
    }
}
