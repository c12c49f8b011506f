//! What a student's open page asks for every few seconds, so that it shows what the server holds.

use super::sitting;
use crate::class::quiz::Disclosure;
use crate::class::{Assignment, Class, Seat};
use crate::quiz::Phase;
use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;

/// Times are in milliseconds.
#[derive(Serialize)]
pub struct Snapshot {
    now: i64,
    /// When this changes, the page is out of date and loads itself again.
    outline: String,
    is_running: bool,
    deadline: Option<i64>,
    rules_html: String,
    edition: i64,
    /// Tells the sheet from that of another attempt.
    started: Option<i64>,
    revision: i64,
    /// By `EXERCISE/QUESTION`. Null if the page has this revision already.
    answers: Option<BTreeMap<String, HeldAnswer>>,
}

#[derive(Serialize)]
struct HeldAnswer {
    text: String,
    typed: i64,
    is_unchecked: bool,
}

impl Snapshot {
    /// `known` is the revision of the sheet that the page shows.
    pub fn new(
        class: &Class,
        assignment: &Assignment,
        seat: &Seat,
        known: Option<i64>,
        now: Timestamp,
    ) -> Result<Snapshot> {
        let (phase, edition) = (seat.phase(now), assignment.edition.number);
        let late = class.late_answers(assignment, seat)?;
        let late: Vec<_> = late.iter().map(|it| (it.id, it.is_accepted)).collect();
        let disclosure = class.disclosure_to(assignment, seat, now)?;
        let score = match disclosure {
            Disclosure::Nothing => None,
            _ => class.grade(assignment, seat, now)?.map(|grade| (grade.score, grade.pending)),
        };
        let rules_html = sitting::terms(assignment, seat, now).into_string();
        let (is_running, deadline, outline) = match phase {
            Phase::Running { deadline } => (true, deadline, "running".into()),
            _ => (false, None, format!("{phase:?} {:?} {disclosure:?} {score:?}", seat.end())),
        };
        let started = seat.sheet().map(|sheet| sheet.started.as_millisecond());
        let offer = assignment.offer(&seat.enrolled, now);
        let is_stale = is_running && known != Some(seat.revision());
        Ok(Snapshot {
            now: now.as_millisecond(),
            outline: format!("{outline} {edition} {late:?} {started:?} {offer:?}"),
            is_running,
            deadline: deadline.map(Timestamp::as_millisecond),
            rules_html,
            edition,
            started,
            revision: seat.revision(),
            answers: is_stale.then(|| held(assignment, seat)).transpose()?,
        })
    }
}

fn held(assignment: &Assignment, seat: &Seat) -> Result<BTreeMap<String, HeldAnswer>> {
    let mut all = BTreeMap::new();
    let Some(sheet) = seat.sheet() else { return Ok(all) };
    for item in assignment.paper(seat)?.asked() {
        let last = sheet.answers_to(item).last();
        let held = HeldAnswer {
            text: last.map(|answer| answer.as_shown(item)).unwrap_or_default(),
            typed: sheet.typed.get(&item.name).copied().unwrap_or(0),
            is_unchecked: last.is_some_and(|answer| answer.is_unchecked),
        };
        all.insert(item.name.clone(), held);
    }
    Ok(all)
}
