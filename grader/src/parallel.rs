//! Spreads independent work over the cores.

use std::sync::{Mutex, PoisonError, mpsc};

/// `work` on each of `inputs`, on every core, with the results in order.
pub fn in_parallel<T: Sync, R: Send>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    as_they_come(inputs, work, |results| results.collect())
}

/// The same, for a `reader` that takes each result as soon as those before it are ready. What has
/// not begun when it returns is never done.
pub fn as_they_come<T: Sync, R: Send, S>(
    inputs: &[T],
    work: impl Fn(&T) -> R + Sync,
    reader: impl FnOnce(&mut dyn Iterator<Item = R>) -> S,
) -> S {
    let (senders, receivers): (Vec<_>, Vec<_>) = inputs.iter().map(|_| mpsc::channel()).unzip();
    let queue = Mutex::new(inputs.iter().zip(senders));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while next().is_some_and(|(input, result)| result.send(work(input)).is_ok()) {}
            });
        }
        reader(&mut receivers.into_iter().map_while(|result| result.recv().ok()))
    })
}
