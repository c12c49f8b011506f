//! How often each instruction ran.

use ir::link::Entity;
use x64::Image;
use x64::{End, Execution};

pub struct Counts<'a> {
    image: &'a Image,
    /// Empty for a program that was not run.
    counters: &'a [u64],
    /// The function and the instruction at which the program crashed.
    pub fault: Option<(usize, usize)>,
}

impl<'a> Counts<'a> {
    pub fn new(image: &'a Image, execution: &'a Execution) -> Counts<'a> {
        let offset = match execution.end {
            End::Stopped { instruction, .. } => instruction,
            End::Exited(_) => None,
        };
        let fault = image.functions.iter().enumerate().find_map(|(function, placed)| {
            let after = placed.offsets.partition_point(|&start| Some(u64::from(start)) <= offset);
            (1..placed.offsets.len()).contains(&after).then(|| (function, after - 1))
        });
        Counts { image, counters: &execution.counters, fault }
    }

    /// Those of a program that was not run. `image` must have counters.
    pub fn zeros(image: &'a Image) -> Counts<'a> {
        Counts { image, counters: &[], fault: None }
    }

    fn counter(&self, index: usize) -> u64 {
        self.counters.get(index).copied().unwrap_or(0)
    }

    pub fn entries(&self, function: usize) -> u64 {
        self.counter(self.image.functions[function].entries)
    }

    /// A run is counted when it begins, so a crash leaves the rest of its run counted once too often.
    pub fn executions(&self, function: usize, index: usize) -> u64 {
        let placed = &self.image.functions[function];
        let was_cut_short = self.fault.is_some_and(|(crashed, at)| {
            crashed == function
                && at <= index
                && placed.counters[at] == placed.counters[index]
                && placed.counted_afterwards.binary_search(&at).is_err()
        });
        self.counter(placed.counters[index]).saturating_sub(was_cut_short.into())
    }

    /// Where a function's calls through pointers went, and how often.
    pub fn indirect_calls(&self, function: usize) -> impl Iterator<Item = (Entity, u64)> {
        self.image.functions[function].indirect_calls.into_iter().flat_map(|row| {
            let callees = self.image.address_taken.iter().zip(row..);
            callees.map(|(&callee, counter)| (callee, self.counter(counter)))
        })
    }

    /// The index of each call of a block function, with the bytes that it was asked for in all.
    pub fn lengths(&self, function: usize) -> impl Iterator<Item = (usize, u64)> {
        let calls = self.image.functions[function].lengths.iter();
        calls.map(|&(index, counter)| (index, self.counter(counter)))
    }
}
