//! The class's file. A change has reached the disk by the time its method returns.

mod assignments;
mod homework;
mod people;
mod rulings;
mod schema;
mod study;
mod work;
mod writer;

pub use assignments::{AssignmentTerms, Extension, QuizPolicy};
pub use people::EnrolledStudent;
pub use study::{BookAttempt, Help, Try};
pub use work::{Late, Marked, SheetState, Work};

use super::settings::Settings;
use anyhow::{Context, Result, ensure};
use course::files::Files;
use rusqlite::{Connection, Params, Row, params};
use serde_json::{from_str, to_string};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use writer::Writer;

/// More than there are different statements.
const PREPARED_STATEMENTS: usize = 128;

/// Reading has a connection of its own, so that it never waits for the disk to take a write.
pub struct Records {
    reader: Mutex<Connection>,
    writer: Writer,
}

pub struct ClassDetails {
    pub title: String,
    /// Absent for the built-in course.
    pub course: Option<PathBuf>,
    /// The instructor's.
    pub secret: String,
    /// The edition that the book is made from, or 0.
    pub book: i64,
    pub settings: Settings,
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
            let connection =
                crate::store::schema::open_as(path, schema::APPLICATION_ID, schema::MIGRATIONS)?;
            connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
            connection.set_prepared_statement_cache_capacity(PREPARED_STATEMENTS);
            anyhow::Ok(connection)
        };
        let both = || {
            anyhow::Ok(Records { reader: Mutex::new(connect()?), writer: Writer::new(connect()?) })
        };
        both().with_context(|| format!("cannot use {} as a class", path.display()))
    }

    pub fn about(&self) -> Result<ClassDetails> {
        let found =
            self.read("SELECT title, course, secret, book, settings FROM class", [], |row| {
                Ok(ClassDetails {
                    title: row.get(0)?,
                    course: row.get::<_, Option<String>>(1)?.map(PathBuf::from),
                    secret: row.get(2)?,
                    book: row.get(3)?,
                    settings: from_str(text(row, 4)?)?,
                })
            });
        found?.pop().context("the class was never completed; make it again")
    }

    pub fn change_settings(&self, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<()> {
        self.transaction(|db| {
            let json: String = db.query_row("SELECT settings FROM class", [], |row| row.get(0))?;
            let mut settings = from_str(&json)?;
            change(&mut settings)?;
            Ok(db.execute("UPDATE class SET settings = ?", [to_string(&settings)?]).map(drop)?)
        })
    }

    pub fn files(&self, edition: i64) -> Result<Files> {
        let query = "SELECT path, contents FROM edition_files WHERE edition = ?";
        let mut files = Files::default();
        for (path, contents) in
            self.read(query, [edition], |row| Ok(<(String, Vec<u8>)>::try_from(row)?))?
        {
            files.insert(path, contents);
        }
        Ok(files)
    }

    pub fn move_course(&self, root: &Path) -> Result<()> {
        let root = root.to_str().context("the course's path is not UTF-8")?;
        self.write("UPDATE class SET course = ?", [root])
    }

    /// A whole copy of one moment, even while the server is writing. A failure leaves no file.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        let copy = || {
            ensure!(!path.exists(), "it exists");
            let folder = std::path::absolute(path)?.with_file_name("");
            let draft = tempfile::Builder::new().prefix(".asif-backup").tempfile_in(folder)?;
            let name = draft.path().to_str().context("the path is not UTF-8")?;
            lock(&self.reader).execute("VACUUM INTO ?", [name])?;
            draft.as_file().sync_all()?;
            Ok(draft.persist_noclobber(path).map(drop)?)
        };
        copy().with_context(|| format!("cannot make {}", path.display()))
    }

    /// Moves what the write-ahead log holds into the class's own file.
    pub fn checkpoint(&self) -> Result<()> {
        Ok(lock(&self.reader).execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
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
        self.transaction(|db| Ok(db.prepare_cached(statement)?.execute(values).map(drop)?))
    }

    fn transaction<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.writer.transaction(work)
    }
}

/// Copies `files` in, and gives the number of that edition.
fn add_edition(db: &Connection, files: &Files) -> Result<i64> {
    let next = "UPDATE class SET edition = edition + 1 RETURNING edition";
    let edition: i64 = db.query_row(next, [], |row| row.get(0))?;
    let mut insert = db.prepare("INSERT INTO edition_files VALUES (?, ?, ?)")?;
    for path in files.paths() {
        insert.execute(params![edition, path, files.bytes(path)])?;
    }
    Ok(edition)
}

fn text<'a>(row: &'a Row, column: usize) -> Result<&'a str> {
    Ok(row.get_ref(column)?.as_str()?)
}

fn lock<T>(connection: &Mutex<T>) -> MutexGuard<'_, T> {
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
