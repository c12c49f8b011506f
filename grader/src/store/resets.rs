//! Making questions new again, and taking that back.

use super::progress;
use course::progress::{QuestionId, QuestionProgress, State};
use rusqlite::{Connection, Result, params};

const LATEST: &str = "(SELECT max(number) FROM resets)";

pub fn reset(db: &Connection, ids: &[QuestionId]) -> Result<()> {
    let number: i64 =
        db.query_row(&format!("SELECT ifnull({LATEST}, 1) + 1"), [], |row| row.get(0))?;
    for &id in ids {
        let before = progress(db, id)?;
        if before == QuestionProgress::default() {
            continue;
        }
        let values = params![number, id.0, id.1, before.hints, before.state.to_string()];
        db.execute("INSERT INTO resets VALUES (?, ?, ?, ?, ?)", values)?;
        let retire =
            "UPDATE attempts SET retired = ? WHERE exercise = ? AND question = ? AND NOT retired";
        db.execute(retire, params![number, id.0, id.1])?;
        db.execute("DELETE FROM help WHERE exercise = ? AND question = ?", [id.0, id.1])?;
    }
    Ok(())
}

pub fn latest(db: &Connection) -> Result<Option<(i64, u32)>> {
    let query = format!("SELECT number, count(*) FROM resets WHERE number = {LATEST}");
    let (number, count): (Option<i64>, u32) = db.query_row(&query, [], |row| row.try_into())?;
    Ok(number.map(|number| (number, count)))
}

pub fn undo(db: &Connection, number: i64) -> Result<()> {
    let mut query =
        db.prepare("SELECT exercise, question, hints, state FROM resets WHERE number = ?")?;
    let rows = query.query_map([number], |row| row.try_into())?;
    for (exercise, question, hints, was) in
        rows.collect::<Result<Vec<(String, String, u32, String)>>>()?
    {
        let since = progress(db, QuestionId(&exercise, &question))?;
        let ever = |state: State| since.state == state || was == state.to_string();
        let is_revealed = ever(State::Revealed) && !ever(State::Solved);
        let values = params![exercise, question, hints.max(since.hints), is_revealed];
        db.execute("REPLACE INTO help VALUES (?, ?, ?, ?)", values)?;
        let restore = "UPDATE attempts SET retired = FALSE WHERE retired = ? AND exercise = ? AND question = ?";
        db.execute(restore, params![number, exercise, question])?;
    }
    db.execute("DELETE FROM resets WHERE number = ?", [number]).map(drop)
}
