//! The tables, and how a file from any earlier release is brought up to date.

use anyhow::{Result, ensure};
use rusqlite::{Connection, TransactionBehavior};
use std::{path::Path, time::Duration};

pub const APPLICATION_ID: i32 = i32::from_be_bytes(*b"asif");

/// How long to wait for another asif that is writing.
const PATIENCE: Duration = Duration::from_secs(30);

/// A file's `user_version` is the number of these that it has had. Add to the end; never edit one.
pub const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE learner (seed INTEGER NOT NULL) STRICT;
    INSERT INTO learner VALUES (random() & 0x7fffffff);
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        exercise TEXT NOT NULL,
        question TEXT NOT NULL,
        seed INTEGER NOT NULL,
        answer TEXT NOT NULL,
        correct INTEGER NOT NULL,
        time INTEGER NOT NULL DEFAULT (unixepoch())
    ) STRICT;
    CREATE INDEX attempts_by_question ON attempts (exercise, question);
    CREATE TABLE help (
        exercise TEXT NOT NULL,
        question TEXT NOT NULL,
        hints INTEGER NOT NULL DEFAULT 0,
        revealed INTEGER NOT NULL DEFAULT FALSE,
        PRIMARY KEY (exercise, question)
    ) STRICT;
",
    "
    ALTER TABLE attempts ADD COLUMN retired INTEGER NOT NULL DEFAULT FALSE;
    CREATE VIEW standing_attempts AS SELECT * FROM attempts WHERE NOT retired;
",
    "
    -- What each reset forgot. An attempt's `retired` is the number of its reset, from 2 on.
    CREATE TABLE resets (
        number INTEGER NOT NULL,
        exercise TEXT NOT NULL,
        question TEXT NOT NULL,
        hints INTEGER NOT NULL,
        state TEXT NOT NULL,
        PRIMARY KEY (number, exercise, question)
    ) STRICT;
    CREATE TABLE drafts (
        name TEXT PRIMARY KEY,
        text TEXT,
        version INTEGER NOT NULL,
        writer TEXT NOT NULL
    ) STRICT;
    CREATE TABLE earlier_drafts (
        name TEXT NOT NULL,
        text TEXT NOT NULL,
        time INTEGER NOT NULL DEFAULT (unixepoch())
    ) STRICT;
    CREATE INDEX earlier_drafts_by_name ON earlier_drafts (name);
",
    "
    -- The exercises that were begun elsewhere, with another seed.
    CREATE TABLE seeds (exercise TEXT PRIMARY KEY, seed INTEGER NOT NULL) STRICT;
    ALTER TABLE drafts ADD COLUMN time INTEGER NOT NULL DEFAULT 0;
",
    "
    -- The exercises of each course that keeps its progress here.
    CREATE TABLE tenants (
        folder TEXT NOT NULL,
        exercise TEXT NOT NULL,
        digest INTEGER NOT NULL,
        PRIMARY KEY (folder, exercise)
    ) STRICT;
    -- Nothing tells which course the work on these was for.
    CREATE TABLE begun_before_tenants AS
        SELECT exercise FROM attempts UNION SELECT exercise FROM help
        UNION SELECT substr(name, 1, instr(name, '/') - 1) FROM drafts;
",
];

pub fn open(path: &Path) -> Result<Connection> {
    open_as(path, APPLICATION_ID, MIGRATIONS)
}

/// Opens any of asif's kinds of database.
pub fn open_as(path: &Path, kind: i32, migrations: &[&str]) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    // Taking the write lock first makes processes that start together migrate one after another.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let pending = &migrations[version(&transaction, kind, migrations.len())?..];
    if !pending.is_empty() {
        transaction.execute_batch(&pending.concat())?;
        transaction.pragma_update(None, "application_id", kind)?;
        transaction.pragma_update(None, "user_version", migrations.len() as u32)?;
    }
    transaction.commit()?;
    Ok(connection)
}

fn version(connection: &Connection, kind: i32, newest: usize) -> Result<usize> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    let (owner, version, tables): (i32, u32, u32) =
        connection.query_row(query, [], |row| row.try_into())?;
    ensure!(owner == kind || (owner, tables) == (0, 0), "it belongs to another program");
    ensure!(version as usize <= newest, "a newer asif wrote it; upgrade to open it");
    Ok(version as usize)
}
