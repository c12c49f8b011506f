//! Draws a comparison with other compilers as a table, with a mark where they part.

use super::terminal;
use crate::comparison::ComparedFact;
use asif_jit::peers::Peer;
use course::grade::{Column, ColumnKind, Exhibit, Row};
use course::peers::Reading;
use course::text::shortened;
use std::io::{self, Write};

/// How many lines of one value are shown, such as those of a program's output.
const MOST_LINES: usize = 40;
const MOST_COLUMNS: usize = 44;

pub fn table(out: &mut impl Write, peers: &[Peer], lines: &[ComparedFact]) -> io::Result<()> {
    let peers = peers.iter().map(|peer| format!("{} {}", peer.name, peer.version));
    let names = ["fact".to_owned(), "asif".to_owned()].into_iter().chain(peers);
    let columns = names.map(|name| Column::new(name, ColumnKind::Words)).collect();
    let rows = lines.iter().flat_map(rows).collect();
    terminal::table(out, &Exhibit { title: String::new(), columns, rows, listing_of: None })
}

/// A value of several lines takes several rows.
fn rows(line: &ComparedFact) -> Vec<Row> {
    let is_code = line.fact.ends_with(".asm");
    let shown = |value: &str| {
        let lines =
            value.lines().map(|it| if is_code { terminal::instruction(it) } else { it.into() });
        lines.map(|it| shortened(&it, MOST_COLUMNS)).collect::<Vec<_>>().join("\n")
    };
    let theirs = line.peers.iter().map(|reading| match reading {
        Some(Reading { value, agrees: true }) => shown(value),
        Some(Reading { value, agrees: false }) => {
            format!("≠ {}", shown(value).replace('\n', "\n  "))
        }
        None => "–".into(),
    });
    let values: Vec<_> = [line.fact.clone(), shown(&line.asif)].into_iter().chain(theirs).collect();
    let mut rows = Row::spread(&values, MOST_LINES);
    rows[0].marked = line.parts();
    rows
}
