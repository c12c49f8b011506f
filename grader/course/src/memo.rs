//! Results of jobs, kept so that each distinct one is done once.

use anyhow::Result;
use base::Job;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

/// A place is locked while its job runs, so that others who want it wait.
type Place<T> = Arc<Mutex<Option<Arc<T>>>>;

#[derive(Debug)]
pub struct Memo<T, J = Job> {
    /// Past this many results all are forgotten, since learners never run out of answers.
    capacity: usize,
    places: Mutex<FxHashMap<J, Place<T>>>,
}

impl<T, J: Clone + Eq + Hash> Memo<T, J> {
    pub fn new(capacity: usize) -> Memo<T, J> {
        Memo { capacity, places: Mutex::default() }
    }

    /// A failure is not kept.
    pub fn recall_or(&self, job: J, work: impl FnOnce(J) -> Result<T>) -> Result<Arc<T>> {
        let place = {
            let mut places = self.places.lock().unwrap_or_else(PoisonError::into_inner);
            places.get(&job).cloned().unwrap_or_else(|| {
                if places.len() >= self.capacity {
                    places.clear();
                }
                places.entry(job.clone()).or_default().clone()
            })
        };
        let mut place = place.lock().unwrap_or_else(PoisonError::into_inner);
        match &*place {
            Some(known) => Ok(known.clone()),
            None => Ok(place.insert(Arc::new(work(job)?)).clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::{thread, time::Duration};

    #[test]
    fn a_job_that_many_want_at_once_runs_once() {
        let (memo, runs) = (Memo::new(1), AtomicUsize::new(0));
        let job = Job::new(Vec::new(), Default::default());
        let work = |_| {
            thread::sleep(Duration::from_millis(20));
            Ok(runs.fetch_add(1, SeqCst))
        };
        let ask = || assert_eq!(*memo.recall_or(job.clone(), work).unwrap(), 0);
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(ask))));
        assert_eq!(runs.load(SeqCst), 1);
    }
}
