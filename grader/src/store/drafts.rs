//! Drafts and their earlier versions.

use course::progress::drafts::{Draft, DraftChange, DraftHistory, Earlier};
use rusqlite::{Connection, OptionalExtension, Result, params};

pub fn exchange(db: &Connection, name: &str, change: Option<DraftChange>) -> Result<Draft> {
    let mut history = read(db, name)?;
    if let Some(change) = change {
        let before = history.clone();
        history.apply(change, jiff::Timestamp::now().as_second());
        write(db, name, &before, &history)?;
    }
    Ok(history.draft())
}

pub fn names(db: &Connection) -> Result<Vec<String>> {
    let mut query = db.prepare("SELECT name FROM drafts UNION SELECT name FROM earlier_drafts")?;
    query.query_map([], |row| row.get(0))?.collect()
}

pub fn read(db: &Connection, name: &str) -> Result<DraftHistory> {
    let query = "SELECT text, time, version, writer FROM drafts WHERE name = ?";
    let current = db.query_row(query, [name], |row| row.try_into()).optional()?;
    let (text, time, version, writer) = current.unwrap_or_default();
    let mut query =
        db.prepare("SELECT text, time FROM earlier_drafts WHERE name = ? ORDER BY rowid")?;
    let earlier =
        query.query_map([name], |row| Ok(Earlier { text: row.get(0)?, time: row.get(1)? }))?;
    Ok(DraftHistory { text, time, version, writer, earlier: earlier.collect::<Result<_>>()? })
}

/// `before` is what the tables hold now.
pub fn write(
    db: &Connection,
    name: &str,
    before: &DraftHistory,
    after: &DraftHistory,
) -> Result<()> {
    if after == before {
        return Ok(());
    }
    let replace = "REPLACE INTO drafts (name, text, time, version, writer) VALUES (?, ?, ?, ?, ?)";
    db.execute(replace, params![name, after.text, after.time, after.version, after.writer])?;
    if after.earlier != before.earlier {
        db.execute("DELETE FROM earlier_drafts WHERE name = ?", [name])?;
        for Earlier { text, time } in &after.earlier {
            db.execute("INSERT INTO earlier_drafts VALUES (?, ?, ?)", params![name, text, time])?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;
    use course::progress::{Progress, drafts::Claim};

    #[test]
    fn a_leftover_never_destroys_a_text() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        for (writer, current, aside) in [("", "first", "second"), ("tab", "second", "first")] {
            let leave = |text: &str| {
                let change = DraftChange {
                    text: Some(text.into()),
                    base: 0,
                    writer: writer.into(),
                    claim: Claim::Leftover,
                };
                store.draft(writer, Some(change)).unwrap()
            };
            leave("first");
            let Draft { text, earlier, .. } = leave("second");
            assert_eq!((text.as_deref(), &*earlier[0].text), (Some(current), aside));
        }
    }
}
