//! The class's file. A change has reached the disk by the time its method returns.

mod assignments;
mod work;

pub use assignments::{AssignmentTerms, Extension};
pub use work::{Late, Marked, Work};

use crate::roster::{Roster, Student};
use crate::store::schema;
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Params, Row, TransactionBehavior, params};
use serde_json::{from_str, to_string};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"asiC");

/// Add to the end; never edit one. A sheet is a submission file's JSON, and a grade an export's.
const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE class (
        title TEXT NOT NULL,
        course TEXT,
        secret TEXT NOT NULL,
        edition INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE TABLE students (
        key INTEGER PRIMARY KEY,
        details TEXT NOT NULL,
        token TEXT NOT NULL UNIQUE,
        -- The place on the roster, or null for one who has left it.
        position INTEGER
    ) STRICT;
    CREATE TABLE assignments (
        quiz TEXT NOT NULL UNIQUE,
        schedule TEXT NOT NULL,
        released INTEGER NOT NULL DEFAULT FALSE,
        grading INTEGER NOT NULL DEFAULT 1
    ) STRICT;
    CREATE TABLE extensions (
        student INTEGER NOT NULL REFERENCES students,
        -- Empty for every quiz.
        quiz TEXT NOT NULL,
        minutes INTEGER NOT NULL,
        percent INTEGER NOT NULL,
        PRIMARY KEY (student, quiz)
    ) STRICT;
    CREATE TABLE sheets (
        student INTEGER NOT NULL REFERENCES students,
        quiz TEXT NOT NULL,
        revision INTEGER NOT NULL,
        sheet TEXT NOT NULL,
        PRIMARY KEY (student, quiz)
    ) STRICT;
    CREATE TABLE grades (
        student INTEGER NOT NULL REFERENCES students,
        quiz TEXT NOT NULL,
        grading INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        grade TEXT NOT NULL,
        time INTEGER NOT NULL DEFAULT (unixepoch()),
        PRIMARY KEY (student, quiz, grading, revision)
    ) STRICT;
",
    "
    -- 0 until the quiz's files have been copied in. `class.edition` counts the copies.
    ALTER TABLE assignments ADD COLUMN edition INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE edition_files (
        edition INTEGER NOT NULL,
        path TEXT NOT NULL,
        contents BLOB NOT NULL,
        PRIMARY KEY (edition, path)
    ) STRICT;
    CREATE TABLE closings (
        student INTEGER NOT NULL REFERENCES students,
        quiz TEXT NOT NULL,
        closes TEXT NOT NULL,
        PRIMARY KEY (student, quiz)
    ) STRICT;
    -- When the student was shown the answers, and whether the instructor has let them go on since.
    ALTER TABLE sheets ADD COLUMN shown TEXT;
    ALTER TABLE sheets ADD COLUMN reopened INTEGER NOT NULL DEFAULT FALSE;
    ALTER TABLE grades ADD COLUMN has_score INTEGER NOT NULL DEFAULT FALSE;
    UPDATE grades SET has_score = (grade ->> 'score') NOTNULL;
    CREATE TABLE late_answers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        student INTEGER NOT NULL REFERENCES students,
        quiz TEXT NOT NULL,
        question TEXT NOT NULL,
        answer TEXT NOT NULL,
        typed INTEGER NOT NULL,
        after_key INTEGER NOT NULL,
        accepted INTEGER NOT NULL DEFAULT FALSE
    ) STRICT;
    CREATE INDEX late_answers_by_sheet ON late_answers (student, quiz);
",
];

/// Reading has a connection of its own, so that it never waits for the disk to take a write.
pub struct Records {
    reader: Mutex<Connection>,
    writer: Mutex<Connection>,
}

pub struct ClassDetails {
    pub title: String,
    /// Absent for the built-in course.
    pub course: Option<PathBuf>,
    /// The instructor's.
    pub secret: String,
}

/// A student of this class.
#[derive(Clone)]
pub struct EnrolledStudent {
    pub key: i64,
    pub student: Student,
    pub token: String,
}

impl Records {
    pub fn create(path: &Path, title: &str, course: Option<&Path>) -> Result<Records> {
        create_private(path)?;
        let records = Records::connect(path)?;
        let course = course.map(|root| root.to_str().context("the course's path is not UTF-8"));
        let values = params![title, course.transpose()?, token()?];
        records.write("INSERT INTO class (title, course, secret) VALUES (?, ?, ?)", values)?;
        Ok(records)
    }

    pub fn open(path: &Path) -> Result<Records> {
        let is_there = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        ensure!(is_there, "there is no class {}; `asif class create` makes one", path.display());
        Records::connect(path)
    }

    fn connect(path: &Path) -> Result<Records> {
        let connect = || {
            let connection = schema::open_as(path, APPLICATION_ID, MIGRATIONS)?;
            connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
            anyhow::Ok(Mutex::new(connection))
        };
        let both = connect().and_then(|reader| Ok(Records { reader, writer: connect()? }));
        both.with_context(|| format!("cannot use {} as a class", path.display()))
    }

    pub fn about(&self) -> Result<ClassDetails> {
        let found = self.read("SELECT title, course, secret FROM class", [], |row| {
            let (title, course, secret): (_, Option<String>, _) = row.try_into()?;
            Ok(ClassDetails { title, course: course.map(PathBuf::from), secret })
        });
        found?.pop().context("the class was never completed; make it again")
    }

    pub fn move_course(&self, root: &Path) -> Result<()> {
        let root = root.to_str().context("the course's path is not UTF-8")?;
        self.write("UPDATE class SET course = ?", [root])
    }

    /// Makes the class that of `roster`. Whoever is not on it loses their link but not their work.
    pub fn enrol(&self, roster: &Roster) -> Result<()> {
        let known = self.read("SELECT key, details, token FROM students", [], enrolled)?;
        let matched =
            roster.matched_with(&known.iter().map(|it| &it.student).collect::<Vec<_>>())?;
        self.transaction(|db| {
            db.execute("UPDATE students SET position = NULL", [])?;
            for ((student, earlier), position) in matched.iter().zip(0i64..) {
                let details = to_string(student)?;
                match *earlier {
                    Some(at) => db.execute(
                        "UPDATE students SET details = ?, position = ? WHERE key = ?",
                        params![details, position, known[at].key],
                    ),
                    None => db.execute(
                        "INSERT INTO students (details, position, token) VALUES (?, ?, ?)",
                        params![details, position, token()?],
                    ),
                }?;
            }
            Ok(())
        })
    }

    pub fn enrolled_students(&self) -> Result<Vec<EnrolledStudent>> {
        let query =
            "SELECT key, details, token FROM students WHERE position NOTNULL ORDER BY position";
        self.read(query, [], enrolled)
    }

    pub fn enrolled(&self, key: i64) -> Result<Option<EnrolledStudent>> {
        let query = "SELECT key, details, token FROM students WHERE key = ? AND position NOTNULL";
        Ok(self.read(query, [key], enrolled)?.pop())
    }

    pub fn student_with(&self, token: &str) -> Result<Option<EnrolledStudent>> {
        let query = "SELECT key, details, token FROM students WHERE token = ? AND position NOTNULL";
        Ok(self.read(query, [token], enrolled)?.pop())
    }

    /// Replaces a student's token, or the instructor's, and returns the new one.
    pub fn reissue(&self, student: Option<i64>) -> Result<String> {
        let token = token()?;
        match student {
            Some(key) => {
                self.write("UPDATE students SET token = ? WHERE key = ?", params![token, key])
            }
            None => self.write("UPDATE class SET secret = ?", [&token]),
        }?;
        Ok(token)
    }

    /// A whole copy of one moment, even while the server is writing. A failure leaves no file.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        let copy = || {
            ensure!(!path.exists(), "it exists");
            let folder = std::path::absolute(path)?.with_file_name("");
            let draft = tempfile::Builder::new().prefix(".asif-backup").tempfile_in(folder)?;
            self.write("VACUUM INTO ?", [draft.path().to_str().context("the path is not UTF-8")?])?;
            draft.as_file().sync_all()?;
            Ok(draft.persist_noclobber(path).map(drop)?)
        };
        copy().with_context(|| format!("cannot make {}", path.display()))
    }

    /// Moves what the write-ahead log holds into the class's own file.
    pub fn checkpoint(&self) -> Result<()> {
        Ok(lock(&self.writer).execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    fn read<T>(
        &self,
        query: &str,
        values: impl Params,
        each: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        lock(&self.reader).prepare_cached(query)?.query_and_then(values, each)?.collect()
    }

    fn write(&self, statement: &str, values: impl Params) -> Result<()> {
        Ok(lock(&self.writer).execute(statement, values).map(drop)?)
    }

    fn transaction<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut writer = lock(&self.writer);
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = work(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }
}

fn enrolled(row: &Row) -> Result<EnrolledStudent> {
    Ok(EnrolledStudent { key: row.get(0)?, student: from_str(text(row, 1)?)?, token: row.get(2)? })
}

fn text<'a>(row: &'a Row, column: usize) -> Result<&'a str> {
    Ok(row.get_ref(column)?.as_str()?)
}

fn lock(connection: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    connection.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A new file that only its owner can read, since it will hold every link. On Windows its folder decides.
fn create_private(path: &Path) -> Result<()> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path);
    file.map(drop).with_context(|| format!("cannot make {}", path.display()))
}

/// 128 bits from the operating system.
fn token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
