//! Spreads independent work over the cores.

use std::sync::{Mutex, OnceLock, PoisonError};

/// `work` on each of `inputs`, on every core, with the results in order.
pub fn in_parallel<T: Sync, R: Send + Sync>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<_> = inputs.iter().map(|_| OnceLock::new()).collect();
    let queue = Mutex::new(inputs.iter().zip(&results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((input, result)) = next() {
                    result.get_or_init(|| work(input));
                }
            });
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
