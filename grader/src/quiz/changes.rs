//! Whose grade a regrading would change, and why.

use super::{Grade, Mark, Outcome};
use crate::roster::{Register, Student};
use course::text::excerpt;
use serde::Serialize;

#[derive(Serialize)]
pub struct GradeChange {
    pub student: Student,
    /// Each is `SCORE/POSSIBLE`, or `no grade`.
    pub before: String,
    pub after: String,
    pub reasons: Vec<String>,
}

impl GradeChange {
    /// A line for each change and for each of its reasons, and then their number.
    pub fn told(changes: &[GradeChange]) -> Vec<String> {
        let mut lines = Vec::new();
        for GradeChange { student, before, after, reasons } in changes {
            lines.push(format!("{student}: {before} → {after}"));
            lines.extend(reasons.iter().map(|reason| format!("    {reason}")));
        }
        lines.push(match changes.len() {
            0 => "No earlier grade changes.".into(),
            1 => "1 grade changes.".into(),
            count => format!("{count} grades change."),
        });
        lines
    }
}

/// A student who had no submission before is news, but no change.
pub fn changes(before: &[Grade], after: &[Grade]) -> Vec<GradeChange> {
    let register = Register::new(after.iter().map(|grade| &grade.student));
    let change = |old: &Grade| {
        let absent = Grade::absent(old.student.clone(), old.possible);
        let new = register.places_of(&old.student).first().map_or(&absent, |&place| &after[place]);
        let mut reasons = reasons(old, new);
        if new.overridden && !reasons.is_empty() {
            reasons.push("the score was set by staff, and stays".into());
        }
        let (before, after) = (old.fraction(), new.fraction());
        (!reasons.is_empty()).then(|| GradeChange {
            student: new.student.clone(),
            before,
            after,
            reasons,
        })
    };
    before.iter().filter(|old| !old.marks.is_empty()).filter_map(change).collect()
}

fn reasons(old: &Grade, new: &Grade) -> Vec<String> {
    if new.marks.is_empty() {
        return vec!["there is no longer a submission that can be graded".into()];
    }
    let counterpart = |mark: &Mark, other: &Grade| {
        other.marks.iter().find(|other| other.question == mark.question).cloned()
    };
    let gone = old.marks.iter().filter(|mark| counterpart(mark, new).is_none());
    let gone = gone.map(|mark| format!("{}: no longer in the quiz", mark.question));
    let changed = new.marks.iter().filter_map(|mark| match counterpart(mark, old) {
        None => Some(format!("{}: new in the quiz", mark.question)),
        Some(was) => reason(&was, mark),
    });
    changed.chain(gone).collect()
}

fn reason(old: &Mark, new: &Mark) -> Option<String> {
    let worth = |mark: &Mark| (mark.points, mark.possible, mark.outcome == Outcome::Ungraded);
    if worth(old) == worth(new) {
        return None;
    }
    let quoted = |text: &Option<String>| match text {
        Some(text) => format!("`{}`", excerpt(&text.trim().replace('\n', "; "))),
        None => "nothing".into(),
    };
    let why = match (old.outcome, new.outcome) {
        (_, Outcome::Dropped) => "dropped".into(),
        (Outcome::Dropped, _) => "no longer dropped".into(),
        (_, Outcome::Ungraded) => "it cannot be graded".into(),
        (Outcome::Ungraded, _) => "it can now be graded".into(),
        _ if old.key != new.key => format!(
            "the answer is now {}, not {}, and they gave {}",
            quoted(&new.key),
            quoted(&old.key),
            quoted(&new.answer)
        ),
        _ if old.answer != new.answer => {
            format!("the answer that counts is {}", quoted(&new.answer))
        }
        (was, is) if was != is => {
            let detail = new.message.as_ref().map(|it| format!(". {it}")).unwrap_or_default();
            format!("the same answer is now {is}{}", detail.trim_end_matches('.'))
        }
        _ => "its points or their rules have changed".into(),
    };
    let [before, after] = [old, new].map(|mark| format!("{}/{}", mark.points, mark.possible));
    Some(format!("{}: {why} ({before} → {after})", new.question))
}
