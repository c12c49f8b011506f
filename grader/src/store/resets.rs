//! Making questions new again, and taking that back.

use super::{Progress, QuestionId, State, Store, progress};
use anyhow::Result;
use rusqlite::params;

const LATEST: &str = "(SELECT max(number) FROM resets)";

impl Store {
    pub fn reset(&self, ids: &[QuestionId]) -> Result<()> {
        self.transaction(|db| {
            let number: i64 = db.query_row(&format!("SELECT ifnull({LATEST}, 1) + 1"), [], |row| row.get(0))?;
            for &id in ids {
                let before = progress(db, id)?;
                if before == Progress::default() {
                    continue;
                }
                let values = params![number, id.0, id.1, before.hints, before.state.to_string()];
                db.execute("INSERT INTO resets VALUES (?, ?, ?, ?, ?)", values)?;
                let retire = "UPDATE attempts SET retired = ? WHERE exercise = ? AND question = ? AND NOT retired";
                db.execute(retire, params![number, id.0, id.1])?;
                db.execute("DELETE FROM help WHERE exercise = ? AND question = ?", [id.0, id.1])?;
            }
            Ok(())
        })
    }

    /// The number of the latest reset that still stands, and how many questions it made new.
    pub fn latest_reset(&self) -> Result<Option<(i64, u32)>> {
        let query = format!("SELECT number, count(*) FROM resets WHERE number = {LATEST}");
        let (number, count): (Option<i64>, u32) =
            self.with(|db| db.query_row(&query, [], |row| row.try_into()))?;
        Ok(number.map(|number| (number, count)))
    }

    /// Brings back what a reset forgot, beside what has been done since. A question that was solved
    /// on either side of it is solved.
    pub fn undo_reset(&self, number: i64) -> Result<()> {
        self.transaction(|db| {
            let mut query = db.prepare("SELECT exercise, question, hints, state FROM resets WHERE number = ?")?;
            let rows = query.query_map([number], |row| row.try_into())?;
            for (exercise, question, hints, was) in rows.collect::<Result<Vec<(String, String, u32, String)>, _>>()? {
                let since = progress(db, QuestionId(&exercise, &question))?;
                let ever = |state: State| since.state == state || was == state.to_string();
                let is_revealed = ever(State::Revealed) && !ever(State::Solved);
                let values = params![exercise, question, hints.max(since.hints), is_revealed];
                db.execute("REPLACE INTO help VALUES (?, ?, ?, ?)", values)?;
                let restore = "UPDATE attempts SET retired = FALSE WHERE retired = ? AND exercise = ? AND question = ?";
                db.execute(restore, params![number, exercise, question])?;
            }
            db.execute("DELETE FROM resets WHERE number = ?", [number]).map(drop)
        })
    }
}
