//! Draws a comparison with other compilers as a table, with a mark where they part.

use super::terminal;
use crate::comparison::{ComparedFact, Reading};
use asif_jit::peers::Peer;
use course::grade::{Column, Exhibit, Row};
use course::text::shortened;
use std::io::{self, Write};

/// How many lines of one value are shown, such as those of a program's output.
const MOST_LINES: usize = 40;
const MOST_COLUMNS: usize = 44;

pub fn table(out: &mut impl Write, peers: &[Peer], lines: &[ComparedFact]) -> io::Result<()> {
    let peers = peers.iter().map(|peer| format!("{} {}", peer.name, peer.version));
    let names = ["fact".to_owned(), "asif".to_owned()].into_iter().chain(peers);
    let columns = names.map(|name| Column { name: name.into(), numeric: false }).collect();
    let rows = lines.iter().flat_map(rows).collect();
    terminal::table(out, &Exhibit { title: String::new(), columns, rows, listing_of: None })
}

/// A value of several lines takes several rows.
fn rows(line: &ComparedFact) -> Vec<Row> {
    let theirs = line.peers.iter().map(|reading| match reading {
        Some(Reading { value, agrees: true }) => cut(value),
        Some(Reading { value, agrees: false }) => {
            cut(&format!("≠ {}", value.replace('\n', "\n  ")))
        }
        None => vec!["–".into()],
    });
    let cells: Vec<_> =
        [vec![line.fact.clone()], cut(&line.asif)].into_iter().chain(theirs).collect();
    let height = cells.iter().map(Vec::len).max().unwrap_or(1);
    let row = |index: usize| Row {
        cells: cells.iter().map(|cell| cell.get(index).cloned().unwrap_or_default()).collect(),
        marked: index == 0 && line.parts(),
    };
    (0..height).map(row).collect()
}

fn cut(value: &str) -> Vec<String> {
    let more = value.lines().nth(MOST_LINES).map(|_| "…".to_owned());
    value.lines().take(MOST_LINES).map(|line| shortened(line, MOST_COLUMNS)).chain(more).collect()
}
