//! The homework that is assigned, and the class's copy of the course that it is done in.

use super::{Records, add_edition, text};
use crate::class::homework_terms::HomeworkTerms;
use anyhow::Result;
use course::files::Files;
use rusqlite::Connection;
use serde_json::{from_str, to_string};

impl Records {
    /// In the order in which it was first assigned.
    pub fn homework(&self) -> Result<Vec<HomeworkTerms>> {
        Ok(self.homework_ever()?.into_iter().filter(|it| !it.audience.is_nobody()).collect())
    }

    /// With that which has been withdrawn.
    pub fn homework_ever(&self) -> Result<Vec<HomeworkTerms>> {
        self.read("SELECT terms FROM homework ORDER BY rowid", [], |row| {
            Ok(from_str(text(row, 0)?)?)
        })
    }

    /// Sets the terms, along with any new `book`, and counts the attempts that are `upheld` as right.
    pub fn set_homework(
        &self,
        terms: &HomeworkTerms,
        book: Option<&Files>,
        upheld: &[i64],
    ) -> Result<()> {
        self.transaction(|db| {
            let upsert = "INSERT INTO homework VALUES (?1, ?2) ON CONFLICT DO UPDATE SET terms = ?2";
            db.execute(upsert, [&terms.id, &to_string(terms)?])?;
            let mut uphold = db.prepare(
                "UPDATE attempts SET correct = TRUE, misconception = NULL, diagnosis = NULL WHERE id = ?",
            )?;
            for attempt in upheld {
                uphold.execute([attempt])?;
            }
            book.map_or(Ok(()), |files| replace_book(db, files))
        })
    }

    /// Makes room for a quiz with the ID of withdrawn homework. The students' work is kept.
    pub fn forget_homework(&self, id: &str) -> Result<()> {
        self.write("DELETE FROM homework WHERE id = ?", [id])
    }

    pub fn replace_book(&self, files: &Files) -> Result<()> {
        self.transaction(|db| replace_book(db, files))
    }
}

fn replace_book(db: &Connection, files: &Files) -> Result<()> {
    db.execute("DELETE FROM edition_files WHERE edition = (SELECT book FROM class)", [])?;
    db.execute("UPDATE class SET book = ?", [add_edition(db, files)?])?;
    Ok(())
}
