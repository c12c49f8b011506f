//! The review page: missed questions, when their time has come again.

use crate::html::{self, ExerciseMode};
use crate::text::counted;
use crate::tutor::Tutor;
use anyhow::Result;
use maud::html;
use serde::{Deserialize, Serialize};

/// So many exercises make one sitting.
const MOST_AT_ONCE: usize = 8;
const HOUR_SECONDS: u64 = 60 * 60;

#[derive(Deserialize)]
pub struct ReviewRequest {
    /// Whether to have those too that are not due yet.
    early: bool,
}

#[derive(Serialize)]
pub struct Page {
    html: String,
}

pub fn page(tutor: &Tutor, request: &ReviewRequest) -> Result<Page> {
    let (rounds, now) = (tutor.rounds()?, tutor.progress.now());
    let due = rounds.iter().take_while(|round| request.early || round.due <= now).count();
    let (shown, rest) = rounds.split_at(due.min(MOST_AT_ONCE));
    let more =
        counted(rest.iter().map(|round| round.questions.len()).sum::<usize>(), "more question");
    let html = html! {
        p {
            "A question that you miss comes back here a day later, with other numbers if it has any. "
            "Get it right at the first try and it is done; otherwise it returns in three days. Your points do not change."
        }
        @if shown.is_empty() { p { strong { "Nothing is due." } } }
        @for round in shown {
            (html::exercise(&tutor.round_variant(round)?, ExerciseMode::Live { seed: tutor.seeds.of(&round.id) }))
        }
        @if let Some(next) = rest.first() {
            p.asif-buttons {
                @if next.due > now {
                    span { (more) " to come, the first within " (counted(next.due.abs_diff(now).div_ceil(HOUR_SECONDS), "hour")) "." }
                    button type="button" data-early { "Review now" }
                } @else {
                    span { (more) " to come." } button type="button" { "Go on" }
                }
            }
        }
    };
    Ok(Page { html: html.into_string() })
}
