//! Group commit: changes that arrive together share one wait for the disk.

use super::lock;
use anyhow::{Error, Result};
use rusqlite::Connection;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

const LARGEST_GROUP: usize = 64;

pub struct Writer {
    state: Mutex<WriterState>,
    /// How many threads are waiting to make a change.
    queued: AtomicUsize,
}

struct WriterState {
    connection: Connection,
    /// One for each change in the open transaction. It hears whether the commit succeeded.
    group: Vec<Arc<Commit>>,
}

type Commit = OnceLock<Result<(), String>>;

/// One thread's turn at the connection. The last in a group commits, even if its own change panics.
struct Turn<'a> {
    state: MutexGuard<'a, WriterState>,
    queued: &'a AtomicUsize,
}

impl Writer {
    pub fn new(connection: Connection) -> Writer {
        Writer {
            state: Mutex::new(WriterState { connection, group: Vec::new() }),
            queued: AtomicUsize::new(0),
        }
    }

    /// All of `work` is on the disk when this succeeds, and none of it is kept if `work` fails.
    pub fn transaction<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.queued.fetch_add(1, SeqCst);
        let mut turn = Turn { state: lock(&self.state), queued: &self.queued };
        self.queued.fetch_sub(1, SeqCst);
        if turn.state.group.is_empty() {
            turn.state.connection.execute_batch("BEGIN IMMEDIATE")?;
        }
        let commit = Arc::new(Commit::new());
        turn.state.group.push(commit.clone());
        let outcome = {
            let savepoint = turn.state.connection.savepoint()?;
            let outcome = work(&savepoint)?;
            savepoint.commit()?;
            outcome
        };
        drop(turn);
        commit.wait().clone().map(|()| outcome).map_err(Error::msg)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let WriterState { connection, group } = &mut *self.state;
        // After some errors, such as a full disk, SQLite has rolled the whole group back.
        let has_room = group.len() < LARGEST_GROUP && !connection.is_autocommit();
        if group.is_empty() || has_room && self.queued.load(SeqCst) > 0 {
            return;
        }
        let outcome = connection.execute_batch("COMMIT").map_err(|error| error.to_string());
        if !connection.is_autocommit() {
            _ = connection.execute_batch("ROLLBACK");
        }
        for commit in group.drain(..) {
            _ = commit.set(outcome.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_in_a_group_undoes_only_its_own_change() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Connection::open(folder.path().join("db")).unwrap();
        open().execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE numbers (number)").unwrap();
        let writer = Writer::new(open());
        let add = |number: i64| {
            let outcome = writer.transaction(|db| {
                db.execute("INSERT INTO numbers VALUES (?)", [number])?;
                anyhow::ensure!(number % 2 == 0, "odd");
                Ok(())
            });
            let query = "SELECT count(*) FROM numbers WHERE number = ?";
            let kept: i64 = open().query_row(query, [number], |row| row.get(0)).unwrap();
            assert_eq!((outcome.is_ok(), kept), (number % 2 == 0, 1 - number % 2));
        };
        std::thread::scope(|scope| {
            (0..100).for_each(|number| drop(scope.spawn(move || add(number))))
        });
    }
}
