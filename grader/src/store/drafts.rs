//! What a learner has typed in the book. No text that a page did not know of is ever overwritten: it
//! is set aside as an earlier version.

use super::Store;
use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

/// How many of a draft's earlier versions a page is offered.
const MOST_OFFERED: u32 = 30;

#[derive(Serialize)]
pub struct Draft {
    text: Option<String>,
    version: i64,
    /// Newest first.
    earlier: Vec<Earlier>,
}

#[derive(Serialize)]
struct Earlier {
    text: String,
    /// When it was set aside, in seconds.
    time: i64,
}

#[derive(Deserialize)]
pub struct Change {
    /// Null when there is nothing to keep.
    text: Option<String>,
    /// The version that the page had, and a name for the page.
    base: i64,
    writer: String,
    claim: Claim,
}

/// What a text is to the draft.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Claim {
    /// It has just been typed, and takes the place of any other.
    Fresh,
    /// An earlier visit could not send it. It gives way to whatever was saved since.
    Leftover,
    /// The learner has thrown it away.
    Discarded,
}

impl Store {
    /// The draft of this name, after any change.
    pub fn draft(&self, name: &str, change: Option<Change>) -> Result<Draft> {
        self.transaction(|db| {
            if let Some(change) = change {
                apply(db, name, change)?;
            }
            let (text, version, _) = current(db, name)?;
            let query =
                "SELECT text, time FROM earlier_drafts WHERE name = ? ORDER BY rowid DESC LIMIT ?";
            let earlier =
                |row: &rusqlite::Row| Ok(Earlier { text: row.get(0)?, time: row.get(1)? });
            let mut query = db.prepare(query)?;
            let earlier = query.query_map(params![name, MOST_OFFERED], earlier)?;
            Ok(Draft { text, version, earlier: earlier.collect::<Result<_, _>>()? })
        })
    }
}

/// The text, its version and its writer.
fn current(db: &Connection, name: &str) -> rusqlite::Result<(Option<String>, i64, String)> {
    let query = "SELECT text, version, writer FROM drafts WHERE name = ?";
    Ok(db.query_row(query, [name], |row| row.try_into()).optional()?.unwrap_or_default())
}

fn apply(db: &Connection, name: &str, change: Change) -> rusqlite::Result<()> {
    let (text, version, writer) = current(db, name)?;
    let is_own = change.writer == writer && !writer.is_empty();
    match change.claim {
        Claim::Discarded => return set_aside(db, name, change.text),
        _ if change.text == text => return Ok(()),
        _ if change.base == version || text.is_none() => {}
        Claim::Fresh if is_own => {}
        Claim::Leftover if !is_own => return set_aside(db, name, change.text),
        Claim::Fresh | Claim::Leftover => set_aside(db, name, text)?,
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

    #[test]
    fn a_leftover_never_destroys_a_text() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        for (writer, current, aside) in [("", "first", "second"), ("tab", "second", "first")] {
            let leave = |text: &str| {
                let change = Change {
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
