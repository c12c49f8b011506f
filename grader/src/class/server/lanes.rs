//! Shares the processors out: among the kinds of work by priority, and among students by turns.

use super::{Handled, hasty};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

/// Past this many waiting requests of one student's, more are refused. A long chapter makes about 100.
const LONGEST_QUEUE: usize = 1000;

/// As a niceness. Saving an answer comes before all of these.
#[derive(Clone, Copy)]
pub enum Priority {
    Desk = 5,
    Marking = 10,
    Exploring = 19,
}

/// Does so many pieces of work at a time, and one at a time for each student, so that the queue goes
/// round the class.
pub struct Lanes {
    priority: Priority,
    free: Arc<Semaphore>,
    queues: Mutex<HashMap<i64, Arc<tokio::sync::Mutex<()>>>>,
}

pub struct Lane(Option<OwnedSemaphorePermit>);

impl Lane {
    /// Leaves the lane to others, and keeps the student's turn.
    pub fn rest(&mut self, time: Duration) {
        self.0.take();
        thread::sleep(time);
    }
}

impl Lanes {
    pub fn new(count: usize, priority: Priority) -> Lanes {
        Lanes { priority, free: Arc::new(Semaphore::new(count)), queues: Mutex::default() }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        student: i64,
        work: impl FnOnce(&mut Lane) -> Handled<T> + Send + 'static,
    ) -> Handled<T> {
        let queue = self
            .queues
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(student)
            .or_default()
            .clone();
        if Arc::strong_count(&queue) > LONGEST_QUEUE {
            return Err(hasty());
        }
        let turn = queue.lock_owned().await;
        let lane = self.free.clone().acquire_owned().await.map_err(anyhow::Error::from)?;
        // The thread keeps the turn and the lane, so that hanging up does not free them.
        let done = at_priority(self.priority, move || {
            let _turn = turn;
            work(&mut Lane(Some(lane)))
        });
        done.await.map_err(anyhow::Error::from)?
    }
}

type Task = Box<dyn FnOnce() + Send>;

/// Threads for the staff's work, of which the one that was used last is used next. glibc gives each new
/// thread another arena, and would keep in every one the memory that a page of the whole class had taken.
#[derive(Default)]
pub struct DeskThreads(Arc<Mutex<Vec<mpsc::Sender<Task>>>>);

impl DeskThreads {
    pub fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let thread = kept.unwrap_or_else(|| {
            let (sender, tasks) = mpsc::channel::<Task>();
            drop(at_priority(Priority::Desk, || tasks.into_iter().for_each(|task| task())));
            sender
        });
        let ((sender, receiver), idle, own) = (oneshot::channel(), self.0.clone(), thread.clone());
        _ = thread.send(Box::new(move || {
            let result = work();
            idle.lock().unwrap_or_else(PoisonError::into_inner).push(own);
            _ = sender.send(result);
        }));
        receiver
    }
}

/// On a thread that gives way to the server's own, as its workers do. Only Linux gives a thread a niceness.
pub fn at_priority<T: Send + 'static>(
    priority: Priority,
    work: impl FnOnce() -> T + Send + 'static,
) -> oneshot::Receiver<T> {
    let (sender, receiver) = oneshot::channel();
    thread::spawn(move || {
        let _niceness = priority as i32;
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(_niceness);
        _ = sender.send(work());
    });
    receiver
}
