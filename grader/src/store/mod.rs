//! A learner's progress, in one SQLite file.
//!
//! Everything is keyed by the IDs of an exercise and a question, never by a path or a position, and
//! no attempt is ever deleted: a reset retires it. Each change is one transaction, so a kill leaves
//! all of it or none.

#[cfg(test)]
mod carrying;
mod courses;
mod drafts;
mod record;
mod resets;
pub mod schema;

use anyhow::{Context, Result};
use course::content::Course;
use course::progress::drafts::{Draft, DraftChange};
use course::progress::{Merged, Progress, QuestionId, QuestionProgress, Record, Seeds, State};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub struct Store {
    connection: Mutex<Connection>,
    path: PathBuf,
}

impl Store {
    /// The course's store in `ASIF_HOME`, or else in the user's data folder.
    pub fn open_default(course: &Course) -> Result<Store> {
        let chosen = std::env::var_os("ASIF_HOME").filter(|home| !home.is_empty());
        let home = chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("asif")));
        Store::of_course(
            &home.context("set ASIF_HOME to a folder in which to keep progress")?,
            course,
        )
    }

    fn open(home: &Path) -> Result<Store> {
        std::fs::create_dir_all(home).with_context(|| {
            format!("cannot keep progress in {}; ASIF_HOME names another folder", home.display())
        })?;
        let path = home.join("progress.sqlite");
        let connection = schema::open(&path).with_context(|| trouble(&path))?;
        Ok(Store { connection: Mutex::new(connection), path })
    }

    pub fn home(&self) -> &Path {
        self.path.parent().expect("the file is in a folder")
    }

    fn transaction<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.with(|db| {
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        })
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&connection).with_context(|| trouble(&self.path))
    }
}

impl Progress for Store {
    fn seeds(&self) -> Result<Seeds> {
        self.with(record::seeds)
    }

    fn now(&self) -> i64 {
        jiff::Timestamp::now().as_second()
    }

    fn record_attempt(&self, id: QuestionId, seed: u64, answer: &str, correct: bool) -> Result<()> {
        let insert = "INSERT INTO attempts (exercise, question, seed, answer, correct)
                      VALUES (?, ?, ?, ?, ?)";
        let values = params![id.0, id.1, seed.cast_signed(), answer, correct];
        self.with(|db| db.execute(insert, values)).map(drop)
    }

    fn take_hint(&self, id: QuestionId, available: u32) -> Result<()> {
        let upsert = "INSERT INTO help (exercise, question, hints) VALUES (?1, ?2, min(1, ?3))
                      ON CONFLICT DO UPDATE SET hints = hints + 1 WHERE hints < ?3";
        self.with(|db| db.execute(upsert, params![id.0, id.1, available])).map(drop)
    }

    fn record_reveal(&self, id: QuestionId) -> Result<()> {
        let upsert = "INSERT INTO help (exercise, question, revealed) SELECT ?1, ?2, TRUE
                      WHERE NOT EXISTS
                          (SELECT * FROM standing_attempts
                           WHERE exercise = ?1 AND question = ?2 AND correct)
                      ON CONFLICT DO UPDATE SET revealed = TRUE";
        self.with(|db| db.execute(upsert, [id.0, id.1])).map(drop)
    }

    fn latest_exercise(&self) -> Result<Option<String>> {
        let latest = "SELECT exercise FROM standing_attempts ORDER BY id DESC LIMIT 1";
        self.with(|db| db.query_row(latest, [], |row| row.get(0)).optional())
    }

    fn of(&self, id: QuestionId) -> Result<QuestionProgress> {
        self.with(|db| progress(db, id))
    }

    fn reset(&self, ids: &[QuestionId]) -> Result<()> {
        self.transaction(|db| resets::reset(db, ids))
    }

    fn latest_reset(&self) -> Result<Option<(i64, u32)>> {
        self.with(resets::latest)
    }

    fn undo_reset(&self, number: i64) -> Result<()> {
        self.transaction(|db| resets::undo(db, number))
    }

    fn draft(&self, name: &str, change: Option<DraftChange>) -> Result<Draft> {
        self.transaction(|db| drafts::exchange(db, name, change))
    }

    fn record(&self) -> Result<Record> {
        self.transaction(record::read)
    }

    fn merge(&self, other: &Record) -> Result<Merged> {
        self.transaction(|db| record::merge(db, other))
    }
}

fn progress(db: &Connection, id: QuestionId) -> rusqlite::Result<QuestionProgress> {
    let help = "SELECT hints, revealed FROM help WHERE exercise = ? AND question = ?";
    let best = "SELECT count(*) OVER (), correct, answer FROM standing_attempts
                WHERE exercise = ? AND question = ? ORDER BY correct DESC, id DESC LIMIT 1";
    let help = db.query_row(help, [id.0, id.1], |row| row.try_into()).optional()?;
    let best = db.query_row(best, [id.0, id.1], |row| row.try_into()).optional()?;
    let (hints, revealed) = help.unwrap_or_default();
    let (attempts, solved, answer) = best.unwrap_or_default();
    let state = match (revealed, solved, attempts) {
        (true, ..) => State::Revealed,
        (_, true, _) => State::Solved,
        (.., 0) => State::New,
        _ => State::Missed,
    };
    Ok(QuestionProgress { attempts, hints, state, answer })
}

fn trouble(path: &Path) -> String {
    format!(
        "cannot use the progress in {}, which is left as it was (to start afresh, move it away or \
         set ASIF_HOME)",
        path.display()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: QuestionId = QuestionId("exercise", "question");

    #[test]
    fn progress_and_the_seed_outlive_the_connection() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        let seed = store.seeds().unwrap().own;
        for (answer, correct) in [("1", false), ("2", true), ("3", false)] {
            store.record_attempt(ID, u64::MAX, answer, correct).unwrap();
            store.take_hint(ID, 2).unwrap();
        }
        store.record_reveal(ID).unwrap();
        let store = Store::open(home.path()).unwrap();
        let kept = QuestionProgress {
            attempts: 3,
            hints: 2,
            state: State::Solved,
            answer: Some("2".into()),
        };
        assert_eq!((store.seeds().unwrap().own, store.of(ID).unwrap()), (seed, kept));
    }

    #[test]
    fn copying_a_revealed_answer_does_not_solve_the_question() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        store.record_reveal(ID).unwrap();
        store.record_attempt(ID, 0, "2", true).unwrap();
        assert_eq!(store.of(ID).unwrap().state, State::Revealed);
    }

    #[test]
    fn a_file_of_the_first_version_opens_whole_and_a_reset_deletes_no_attempt() {
        let home = tempfile::tempdir().unwrap();
        let first = Connection::open(home.path().join("progress.sqlite")).unwrap();
        first.execute_batch(schema::MIGRATIONS[0]).unwrap();
        first.pragma_update(None, "application_id", schema::APPLICATION_ID).unwrap();
        let history = "PRAGMA user_version = 1; UPDATE learner SET seed = 5;
            INSERT INTO attempts VALUES (1, 'exercise', 'question', 5, '2', TRUE, 0);
            INSERT INTO attempts VALUES (2, 'exercise', 'other', 5, '3', FALSE, 0);
            INSERT INTO help VALUES ('exercise', 'question', 1, FALSE);";
        first.execute_batch(history).unwrap();
        let store = Store::open(home.path()).unwrap();
        let kept = QuestionProgress {
            attempts: 1,
            hints: 1,
            state: State::Solved,
            answer: Some("2".into()),
        };
        assert_eq!((store.seeds().unwrap().own, store.of(ID).unwrap()), (5, kept));

        store.reset(&[ID]).unwrap();
        assert_eq!(store.of(ID).unwrap(), QuestionProgress::default());
        assert_eq!(store.of(QuestionId("exercise", "other")).unwrap().state, State::Missed);
        store.record_reveal(ID).unwrap();
        assert_eq!(store.of(ID).unwrap().state, State::Revealed);
        let count =
            store.with(|db| db.query_row("SELECT count(*) FROM attempts", [], |row| row.get(0)));
        assert_eq!(count.ok(), Some(2));
    }

    #[test]
    fn undoing_a_reset_keeps_the_best_of_both_sides() {
        let home = tempfile::tempdir().unwrap();
        let (store, other) = (Store::open(home.path()).unwrap(), QuestionId("exercise", "other"));
        store.take_hint(ID, 2).unwrap();
        store.record_attempt(ID, 0, "2", true).unwrap();
        store.record_reveal(other).unwrap();
        store.reset(&[ID, other, QuestionId("exercise", "untried")]).unwrap();
        store.record_reveal(ID).unwrap();
        store.record_attempt(other, 0, "5", true).unwrap();
        let (number, count) = store.latest_reset().unwrap().unwrap();
        store.undo_reset(number).unwrap();
        let after = [ID, other].map(|id| store.of(id).map(|it| (it.state, it.hints)).unwrap());
        assert_eq!((count, after), (2, [(State::Solved, 1), (State::Solved, 0)]));
        assert_eq!(store.latest_reset().unwrap(), None);
    }

    #[test]
    fn a_newer_or_foreign_database_is_refused_and_untouched() {
        for (change, reason) in [
            ("PRAGMA user_version = 99", "newer asif"),
            ("PRAGMA application_id = 7", "another program"),
        ] {
            let home = tempfile::tempdir().unwrap();
            let store = Store::open(home.path()).unwrap();
            store.with(|db| db.execute_batch(change)).unwrap();
            let before = std::fs::read(&store.path).unwrap();
            let message = format!("{:#}", Store::open(home.path()).err().unwrap());
            assert!(message.contains(reason), "{message}");
            assert_eq!(std::fs::read(&store.path).unwrap(), before);
        }
    }
}
