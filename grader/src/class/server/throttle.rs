//! Keeps one student from using up what all of them share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A student may make this many requests at once, and one more for each interval that passes.
const BURST: u32 = 100;
const INTERVAL: Duration = Duration::from_millis(100);
/// For as long as their code took beyond this, a student waits before the next is looked at.
const FREE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub struct Throttle(Arc<Mutex<HashMap<i64, StudentLoad>>>);

struct StudentLoad {
    /// When the requests so far will have been paid off.
    settled: Instant,
    /// When more code may run, or `None` while some is waiting or running.
    rested: Option<Instant>,
}

/// A student's turn to have code compiled and run.
pub struct Turn {
    throttle: Throttle,
    student: i64,
    began: Option<Instant>,
}

impl Throttle {
    pub fn admits(&self, student: i64) -> bool {
        self.with(student, |usage, now| {
            let settled = usage.settled.max(now) + INTERVAL;
            let is_admitted = settled <= now + INTERVAL * BURST;
            usage.settled = if is_admitted { settled } else { usage.settled };
            is_admitted
        })
    }

    /// A student has one turn at a time, so a queue of turns goes round the class.
    pub fn turn(&self, student: i64) -> Option<Turn> {
        self.with(student, |usage, now| usage.rested.take_if(|rested| *rested <= now))?;
        Some(Turn { throttle: self.clone(), student, began: None })
    }

    fn with<T>(&self, student: i64, work: impl FnOnce(&mut StudentLoad, Instant) -> T) -> T {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        work(all.entry(student).or_insert(StudentLoad { settled: now, rested: Some(now) }), now)
    }
}

impl Turn {
    /// Neither the wait in the queue nor the `delay` that every verdict has is the student's doing.
    pub fn begin(&mut self, delay: Duration) {
        self.began = Some(Instant::now() + delay);
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let took = self.began.map_or(Duration::ZERO, |began| began.elapsed());
        let rest = took.saturating_sub(FREE_TIME);
        self.throttle.with(self.student, |usage, now| usage.rested = Some(now + rest));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_stops_only_its_sender() {
        let throttle = Throttle::default();
        let admitted = (0..100_000).take_while(|_| throttle.admits(1)).count();
        assert!((BURST as usize..100_000).contains(&admitted) && throttle.admits(2));
    }

    #[test]
    fn a_long_turn_is_followed_by_a_rest() {
        let throttle = Throttle::default();
        let turn = throttle.turn(1);
        assert!(throttle.turn(1).is_none() && throttle.turn(2).is_some());
        drop(turn);
        let mut turn = throttle.turn(1).unwrap();
        turn.began = Instant::now().checked_sub(Duration::from_secs(30));
        drop(turn);
        assert!(throttle.turn(1).is_none());
    }
}
