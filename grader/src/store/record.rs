//! The whole of the progress, read from the tables and written back to them.

use super::drafts;
use course::progress::history::Attempt;
use course::progress::{Merged, QuestionId, Record, Seeds};
use rusqlite::{Connection, Result, params};

pub fn seeds(db: &Connection) -> Result<Seeds> {
    let own: i64 = db.query_row("SELECT seed FROM learner", [], |row| row.get(0))?;
    let mut query = db.prepare("SELECT exercise, seed FROM seeds")?;
    let exercises =
        query.query_map([], |row| Ok((row.get(0)?, row.get::<_, i64>(1)?.cast_unsigned())))?;
    Ok(Seeds { own: own.cast_unsigned(), exercises: exercises.collect::<Result<_>>()? })
}

pub fn read(db: &Connection) -> Result<Record> {
    let mut record = Record { seeds: seeds(db)?, ..Record::default() };
    let mut query = db.prepare(
        "SELECT exercise || '/' || question, seed, answer, correct, time, retired
         FROM attempts ORDER BY id",
    )?;
    for row in query.query_map([], |row| row.try_into())? {
        let (name, seed, answer, correct, time, retired): (_, i64, _, _, _, _) = row?;
        let attempt = Attempt { seed: seed.cast_unsigned(), answer, correct, time, retired };
        record.questions.entry(name).or_default().attempts.push(attempt);
    }
    let mut query = db.prepare(
        "SELECT exercise || '/' || question, hints, revealed FROM help WHERE hints OR revealed",
    )?;
    for row in query.query_map([], |row| row.try_into())? {
        let (name, hints, revealed) = row?;
        let history = record.questions.entry(name).or_default();
        (history.hints, history.revealed) = (hints, revealed);
    }
    for name in drafts::names(db)? {
        record.drafts.insert(name.clone(), drafts::read(db, &name)?);
    }
    Ok(record)
}

pub fn merge(db: &Connection, other: &Record) -> Result<Merged> {
    let mut record = read(db)?;
    let merged = record.merge(other);
    db.execute_batch("DELETE FROM seeds; DELETE FROM attempts; DELETE FROM help;")?;
    db.execute("UPDATE learner SET seed = ?", [record.seeds.own.cast_signed()])?;
    for (exercise, seed) in &record.seeds.exercises {
        db.execute("INSERT INTO seeds VALUES (?, ?)", params![exercise, seed.cast_signed()])?;
    }
    let mut attempts = Vec::new();
    for (name, history) in &record.questions {
        let id = QuestionId::from_name(name).expect("a record's names are checked");
        let help = params![id.0, id.1, history.hints, history.revealed];
        db.execute("INSERT INTO help VALUES (?, ?, ?, ?)", help)?;
        attempts.extend(history.attempts.iter().map(|attempt| (id, attempt)));
    }
    // The order of the rows is that of the attempts.
    attempts.sort_by_key(|(_, attempt)| attempt.time);
    let mut insert = db.prepare(
        "INSERT INTO attempts (exercise, question, seed, answer, correct, time, retired)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (id, Attempt { seed, answer, correct, time, retired }) in attempts {
        insert.execute(params![id.0, id.1, seed.cast_signed(), answer, correct, time, retired])?;
    }
    for (name, draft) in &record.drafts {
        drafts::write(db, name, &drafts::read(db, name)?, draft)?;
    }
    Ok(merged)
}
