//! Drafts and their earlier versions.

use course::progress::drafts::{Draft, DraftChange, Earlier, Fate};
use rusqlite::{Connection, OptionalExtension, params};

/// How many of a draft's earlier versions a page is offered.
const MOST_OFFERED: u32 = 30;

pub fn exchange(
    db: &Connection,
    name: &str,
    change: Option<DraftChange>,
) -> rusqlite::Result<Draft> {
    if let Some(change) = change {
        apply(db, name, change)?;
    }
    let (text, version, _) = current(db, name)?;
    let query = "SELECT text, time FROM earlier_drafts WHERE name = ? ORDER BY rowid DESC LIMIT ?";
    let earlier = |row: &rusqlite::Row| Ok(Earlier { text: row.get(0)?, time: row.get(1)? });
    let mut query = db.prepare(query)?;
    let earlier = query.query_map(params![name, MOST_OFFERED], earlier)?;
    Ok(Draft { text, version, earlier: earlier.collect::<Result<_, _>>()? })
}

/// The text, its version and its writer.
fn current(db: &Connection, name: &str) -> rusqlite::Result<(Option<String>, i64, String)> {
    let query = "SELECT text, version, writer FROM drafts WHERE name = ?";
    Ok(db.query_row(query, [name], |row| row.try_into()).optional()?.unwrap_or_default())
}

fn apply(db: &Connection, name: &str, change: DraftChange) -> rusqlite::Result<()> {
    let (text, version, writer) = current(db, name)?;
    match change.fate(text.as_deref(), version, &writer) {
        Fate::Nowhere => return Ok(()),
        Fate::Aside => return set_aside(db, name, change.text),
        Fate::Current => {}
        Fate::CurrentOverUnseen => set_aside(db, name, text)?,
    }
    let values = params![name, change.text, version + 1, change.writer];
    db.execute("REPLACE INTO drafts VALUES (?, ?, ?, ?)", values).map(drop)
}

fn set_aside(db: &Connection, name: &str, text: Option<String>) -> rusqlite::Result<()> {
    let Some(text) = text else { return Ok(()) };
    db.execute("DELETE FROM earlier_drafts WHERE name = ? AND text = ?", [name, &text])?;
    db.execute("INSERT INTO earlier_drafts (name, text) VALUES (?, ?)", [name, &text]).map(drop)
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
