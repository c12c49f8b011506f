//! How often each instruction ran.

use crate::run::{End, Loaded};
use crate::x64::{Entity, Image};

pub struct Counts<'a> {
    image: &'a Image,
    loaded: &'a Loaded,
    /// The function and the instruction at which the program crashed.
    pub fault: Option<(usize, usize)>,
}

impl<'a> Counts<'a> {
    pub fn new(image: &'a Image, loaded: &'a Loaded, end: &End) -> Counts<'a> {
        let offset = match *end {
            End::Stopped { instruction: Some(address), .. } => loaded.offset(address),
            _ => None,
        };
        let fault = image.functions.iter().enumerate().find_map(|(function, placed)| {
            let after = placed.offsets.partition_point(|&start| Some(u64::from(start)) <= offset);
            (1..placed.offsets.len()).contains(&after).then(|| (function, after - 1))
        });
        Counts { image, loaded, fault }
    }

    fn counter(&self, index: usize) -> u64 {
        self.loaded.word(self.image.counters.start + 8 * index as u64)
    }

    pub fn entries(&self, function: usize) -> u64 {
        self.image.functions[function].counters.first().map_or(0, |&first| self.counter(first))
    }

    /// A run is counted when it begins, so a crash leaves the rest of its run counted once too often.
    pub fn executions(&self, function: usize, index: usize) -> u64 {
        let counters = &self.image.functions[function].counters;
        let was_cut_short = self.fault.is_some_and(|(crashed, at)| {
            crashed == function && at <= index && counters[at] == counters[index]
        });
        self.counter(counters[index]).saturating_sub(was_cut_short.into())
    }

    /// Where a function's calls through pointers went, and how often.
    pub fn indirect_calls(&self, function: usize) -> impl Iterator<Item = (Entity, u64)> {
        self.image.functions[function].indirect_calls.into_iter().flat_map(|row| {
            let callees = self.image.address_taken.iter().zip(row..);
            callees.map(|(&callee, counter)| (callee, self.counter(counter)))
        })
    }
}
