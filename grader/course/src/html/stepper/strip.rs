//! The picture of every load and store over time: a lane for each object, loads above and stores below.

use super::Pose;
use crate::text::grouped;
use compiler::replay::{COLUMNS, Lane, Time, Traffic};
use maud::{Markup, html};
use std::fmt::Write;
use std::ops::Range;

const MOST_LANES: usize = 5;

/// A run with more instructions than there are columns has a close-up beside the whole.
pub fn strip(&Pose { recording, time, followed }: &Pose) -> Markup {
    let mut objects = recording.busiest(MOST_LANES);
    if let Some(followed) = followed.filter(|it| !objects.contains(it)) {
        objects.truncate(MOST_LANES - 1);
        objects.push(followed);
    }
    let length = recording.last() + 1;
    let (whole, nearby) = (0..length, COLUMNS / 2);
    let start = time.saturating_sub(nearby / 2).min(length.saturating_sub(nearby));
    let close_up = (length > COLUMNS).then(|| start..start + nearby);
    let mut lanes = recording.strip(&objects, whole.clone());
    lanes.pop_if(|rest| total(rest) == (0, 0));
    let near = close_up.clone().map(|times| recording.strip(&objects, times));
    let is_ambiguous = |name: &str| {
        objects.iter().filter(|&&it| recording.objects[it as usize].name == name).count() > 1
    };
    html! {
        h4 { "Loads and stores over time" }
        div.asif-strip.asif-long[close_up.is_some()] {
            @for (index, lane) in lanes.iter().enumerate() {
                @let object = lane.object.map(|it| &recording.objects[it as usize]);
                @let (loads, stores) = total(lane);
                b.asif-chosen[lane.object.is_some() && lane.object == followed] data-object=[object.map(|it| it.key())] {
                    @match object {
                        Some(it) if is_ambiguous(&it.name) => (it.key()),
                        Some(it) => (it.name),
                        None => "the rest",
                    }
                }
                (picture(lane, &whole, time))
                @if let Some((near, times)) = near.as_ref().zip(close_up.as_ref()) { (picture(&near[index], times, time)) }
                small.asif-loads { (grouped(loads)) span.asif-unseen { " loads" } }
                small.asif-stores { (grouped(stores)) span.asif-unseen { " stores" } }
            }
            @if lanes.is_empty() { small.asif-none { "This run makes no load and no store." } }
            @else {
                span {} small { "the whole run" } @if close_up.is_some() { small { "close up" } }
                small.asif-loads aria-hidden="true" { "loads" } small.asif-stores aria-hidden="true" { "stores" }
            }
        }
    }
}

fn total(lane: &Lane) -> (u64, u64) {
    let sum = |count: fn(&Traffic) -> u32| lane.columns.iter().map(|it| u64::from(count(it))).sum();
    (sum(|it| it.loads), sum(|it| it.stores))
}

/// Each column is one unit wide, and the lane two high.
fn picture(lane: &Lane, times: &Range<Time>, now: Time) -> Markup {
    let (mut loads, mut stores) = (String::new(), String::new());
    for (column, traffic) in lane.columns.iter().enumerate() {
        for (path, count, top) in [(&mut loads, traffic.loads, 0), (&mut stores, traffic.stores, 1)]
        {
            if count > 0 {
                _ = write!(path, "M{column} {top}h.8v1h-.8z");
            }
        }
    }
    let width = lane.columns.len();
    let cursor = f64::from(now - times.start) * width as f64 / times.len() as f64;
    html! {
        svg viewBox={ "0 0 " (width) " 2" } preserveAspectRatio="none" aria-hidden="true"
            data-from=(times.start) data-to=(times.end)
        {
            path.asif-loads d=(loads) {}
            path.asif-stores d=(stores) {}
            path.asif-now d=(format!("M{cursor:.2} 0v2")) {}
        }
    }
}
