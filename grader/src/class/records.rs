//! The class's file. A change has reached the disk by the time its method returns.

use crate::course::Schedule;
use crate::quiz::{Grade, Sheet};
use crate::roster::{Roster, Student};
use crate::store::schema;
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior, params};
use serde_json::{from_str, to_string};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"asiC");

/// Add to the end; never edit one. A sheet is a submission file's JSON, and a grade an export's.
const MIGRATIONS: &[&str] = &["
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
"];

/// Reading has a connection of its own, so that it never waits for the disk to take a write.
pub struct Records {
    reader: Mutex<Connection>,
    writer: Mutex<Connection>,
}

pub struct About {
    pub title: String,
    /// Absent for the built-in course.
    pub course: Option<PathBuf>,
    /// The instructor's.
    pub secret: String,
    pub edition: i64,
}

/// A student of this class.
#[derive(Clone)]
pub struct Pupil {
    pub key: i64,
    pub student: Student,
    pub token: String,
}

/// Extra time: some minutes, and a share of the time limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extension {
    pub minutes: u32,
    pub percent: u32,
}

/// A grade, with its student's key and the revision of the sheet that earned it.
pub type Marked = (i64, i64, Grade);

impl Extension {
    pub fn minutes(self, limit: Option<u32>) -> u32 {
        self.minutes + (limit.unwrap_or(0) * self.percent).div_ceil(100)
    }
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

    pub fn about(&self) -> Result<About> {
        let found = self.read("SELECT title, course, secret, edition FROM class", [], |row| {
            let (title, course, secret, edition): (_, Option<String>, _, _) = row.try_into()?;
            Ok(About { title, course: course.map(PathBuf::from), secret, edition })
        });
        found?.pop().context("the class was never completed; make it again")
    }

    /// Makes the class that of `roster`. Whoever is not on it loses their link but not their work.
    pub fn enrol(&self, roster: &Roster) -> Result<()> {
        let mut known = self.read("SELECT key, details, token FROM students", [], pupil)?;
        self.transaction(|db| {
            db.execute("UPDATE students SET position = NULL", [])?;
            for (student, position) in roster.students.iter().zip(0i64..) {
                let details = to_string(student)?;
                match known.iter().position(|pupil| pupil.student.is(student)) {
                    Some(at) => db.execute(
                        "UPDATE students SET details = ?, position = ? WHERE key = ?",
                        params![details, position, known.swap_remove(at).key],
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

    pub fn pupils(&self) -> Result<Vec<Pupil>> {
        let query =
            "SELECT key, details, token FROM students WHERE position NOTNULL ORDER BY position";
        self.read(query, [], pupil)
    }

    pub fn pupil_with(&self, token: &str) -> Result<Option<Pupil>> {
        let query = "SELECT key, details, token FROM students WHERE token = ? AND position NOTNULL";
        Ok(self.read(query, [token], pupil)?.pop())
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

    pub fn assigned(&self) -> Result<Vec<String>> {
        self.read("SELECT quiz FROM assignments ORDER BY rowid", [], |row| Ok(row.get(0)?))
    }

    /// The times that replace the quiz's own, and whether its results have been released.
    pub fn terms(&self, quiz: &str) -> Result<Option<(Schedule, bool)>> {
        let query = "SELECT schedule, released FROM assignments WHERE quiz = ?";
        Ok(self.read(query, [quiz], |row| Ok((from_str(text(row, 0)?)?, row.get(1)?)))?.pop())
    }

    pub fn assign(&self, quiz: &str, schedule: Schedule) -> Result<()> {
        self.transaction(|db| {
            let upsert = "INSERT INTO assignments (quiz, schedule) VALUES (?1, ?2)
                          ON CONFLICT DO UPDATE SET schedule = ?2";
            db.execute(upsert, [quiz, &to_string(&schedule)?])?;
            Ok(db.execute_batch(NEXT_EDITION)?)
        })
    }

    pub fn release(&self, quiz: &str) -> Result<()> {
        self.write("UPDATE assignments SET released = TRUE WHERE quiz = ?", [quiz])
    }

    pub fn extend(&self, student: i64, quiz: Option<&str>, by: Extension) -> Result<()> {
        let values = params![student, quiz.unwrap_or_default(), by.minutes, by.percent];
        self.write("REPLACE INTO extensions VALUES (?, ?, ?, ?)", values)
    }

    /// Those for this quiz alone come before those for every quiz.
    pub fn extensions(&self, quiz: &str) -> Result<Vec<(i64, Extension)>> {
        let query = "SELECT student, minutes, percent FROM extensions
                     WHERE quiz IN (?, '') ORDER BY quiz DESC";
        self.read(query, [quiz], |row| {
            let (student, minutes, percent) = row.try_into()?;
            Ok((student, Extension { minutes, percent }))
        })
    }

    /// With its revision.
    pub fn sheet(&self, student: i64, quiz: &str) -> Result<Option<(i64, Sheet)>> {
        let sheet = |row: &Row| Ok((row.get(0)?, Sheet::parse(text(row, 1)?)?));
        Ok(self.read(SHEET, params![student, quiz], sheet)?.pop())
    }

    /// Keeps the first sheet, if a student starts twice.
    pub fn start(&self, student: i64, sheet: &Sheet) -> Result<()> {
        let values = params![student, sheet.quiz, sheet.to_json()?];
        self.write("INSERT OR IGNORE INTO sheets VALUES (?, ?, 1, ?)", values)
    }

    /// Changes a sheet with nothing coming between reading and writing it, unless `change` refuses.
    pub fn amend<E>(
        &self,
        student: i64,
        quiz: &str,
        change: impl FnOnce(&mut Sheet) -> Result<(), E>,
    ) -> Result<Result<(), E>> {
        self.transaction(|db| {
            let json: Option<String> =
                db.query_row(SHEET, params![student, quiz], |row| row.get(1)).optional()?;
            let mut sheet = Sheet::parse(&json.context("the quiz has not been started")?)?;
            let outcome = change(&mut sheet);
            if outcome.is_ok() {
                let update = "UPDATE sheets SET sheet = ?, revision = revision + 1
                              WHERE student = ? AND quiz = ?";
                db.execute(update, params![sheet.to_json()?, student, quiz])?;
            }
            Ok(outcome)
        })
    }

    /// The students whose sheets, as they now stand, have no grade in the current grading.
    pub fn unmarked(&self, quiz: &str) -> Result<Vec<Pupil>> {
        let query = "SELECT key, details, token
                     FROM students JOIN sheets ON student = key JOIN assignments USING (quiz)
                     WHERE quiz = ?1 AND position NOTNULL AND NOT EXISTS (SELECT * FROM grades
                         WHERE (student, quiz, grading, revision)
                             = (key, ?1, assignments.grading, sheets.revision))";
        self.read(query, [quiz], pupil)
    }

    /// The grade in one grading or else the current one, with the revision of the sheet that earned it.
    pub fn grade(
        &self,
        student: i64,
        quiz: &str,
        grading: Option<usize>,
    ) -> Result<Option<(i64, Grade)>> {
        let query = "SELECT revision, grade FROM grades JOIN assignments USING (quiz)
                     WHERE student = ? AND quiz = ? AND grades.grading = ifnull(?, assignments.grading)
                     ORDER BY revision DESC LIMIT 1";
        let values = params![student, quiz, grading.map(|number| number as i64)];
        Ok(self.read(query, values, |row| Ok((row.get(0)?, from_str(text(row, 1)?)?)))?.pop())
    }

    pub fn gradings(&self, quiz: &str) -> Result<usize> {
        let query = "SELECT grading FROM assignments WHERE quiz = ?";
        Ok(self.read(query, [quiz], |row| Ok(row.get::<_, u32>(0)? as usize))?.pop().unwrap_or(0))
    }

    /// Adds to the current grading, unless the course has been read again since `edition`.
    pub fn add_grade(&self, quiz: &str, edition: i64, marked: &Marked) -> Result<()> {
        self.transaction(|db| {
            let current: i64 = db.query_row("SELECT edition FROM class", [], |row| row.get(0))?;
            if current == edition { insert_grade(db, quiz, marked) } else { Ok(()) }
        })
    }

    /// Begins the next grading with these grades.
    pub fn add_grading(&self, quiz: &str, grades: &[Marked]) -> Result<()> {
        self.transaction(|db| {
            db.execute("UPDATE assignments SET grading = grading + 1 WHERE quiz = ?", [quiz])?;
            db.execute_batch(NEXT_EDITION)?;
            grades.iter().try_for_each(|marked| insert_grade(db, quiz, marked))
        })
    }

    /// A whole copy of one moment, even while the server is writing.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        create_private(path)?;
        self.write("VACUUM INTO ?", [path.to_str().context("the path is not UTF-8")?])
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

const SHEET: &str = "SELECT revision, sheet FROM sheets WHERE student = ? AND quiz = ?";
const NEXT_EDITION: &str = "UPDATE class SET edition = edition + 1";

fn insert_grade(db: &Connection, quiz: &str, (student, revision, grade): &Marked) -> Result<()> {
    let insert = "INSERT OR IGNORE INTO grades (student, quiz, grading, revision, grade)
                  SELECT ?, quiz, grading, ?, ? FROM assignments WHERE quiz = ?";
    Ok(db.execute(insert, params![student, revision, to_string(grade)?, quiz]).map(drop)?)
}

fn pupil(row: &Row) -> Result<Pupil> {
    Ok(Pupil { key: row.get(0)?, student: from_str(text(row, 1)?)?, token: row.get(2)? })
}

fn text<'a>(row: &'a Row, column: usize) -> Result<&'a str> {
    Ok(row.get_ref(column)?.as_str()?)
}

fn lock(connection: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    connection.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A new file that only its owner can read, since it will hold every link.
fn create_private(path: &Path) -> Result<()> {
    let file = std::fs::File::options().write(true).create_new(true).mode(0o600).open(path);
    file.map(drop).with_context(|| format!("cannot make {}", path.display()))
}

/// 128 bits from the operating system.
fn token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
