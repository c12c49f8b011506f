//! What the views are made of: panes, and rows of code that know their line of source.

use super::Build;
use crate::html::graph::link;
use crate::text::grouped;
use base::measurement::Place;
use maud::{Markup, html};
use std::collections::{BTreeSet, HashMap};

/// As many as the style sheet has.
const HUES: usize = 6;

/// Gives neighbouring lines of source different colours, which all that came from them share.
pub struct Palette(HashMap<String, usize>);

impl Palette {
    pub fn new(builds: &[Build]) -> Palette {
        let stories = builds.iter().filter_map(|build| build.anatomy.chosen.as_ref());
        let lines = stories.flat_map(|it| &it.story.steps).flat_map(|step| &step.lines);
        let places: BTreeSet<_> = lines.filter_map(|line| line.place.as_ref()).collect();
        let mut hues = HashMap::new();
        for place in places {
            let next = hues.len() % HUES;
            hues.entry(link(place)).or_insert(next);
        }
        Palette(hues)
    }
}

#[derive(Default)]
pub struct ListingRow<'a> {
    pub place: Option<&'a Place>,
    /// How often it ran, and the most that any row of its listing did.
    pub count: Option<(u64, u64)>,
    /// `asif-label`, `asif-added` or the like.
    pub class: Option<&'static str>,
    pub margin: Markup,
    pub text: Markup,
    pub aside: Markup,
}

impl ListingRow<'_> {
    pub fn draw(self, palette: &Palette) -> Markup {
        let place = self.place.map(link);
        let hue = place.as_ref().and_then(|place| palette.0.get(place));
        let is_cold = matches!(self.count, Some((0, _)));
        html! {
            div class={ "asif-row " (self.class.unwrap_or_default()) @if is_cold { " asif-cold" } }
                role="option" data-place=[&place] data-hue=[hue]
            {
                span.asif-margin { (self.margin) }
                @if let Some((count, most)) = self.count {
                    span.asif-count style={ "--heat: " (100 * u128::from(count) / u128::from(most.max(1))) "%" } {
                        (grouped(count)) span.asif-unseen { " times: " }
                    }
                } @else { span.asif-count {} }
                span.asif-text { (self.text) }
                (self.aside)
            }
        }
    }
}

/// Rows through which the arrow keys move. `most` is the largest count among them.
pub fn listing(label: &str, most: Option<u64>, rows: Markup) -> Markup {
    let digits = most.map(|most| format!("--digits: {}", grouped(most).len()));
    html! {
        div.asif-listing.asif-counted[most.is_some()] role="listbox" tabindex="0" aria-label=(label) style=[digits] { (rows) }
    }
}

pub fn pane(title: &str, flags: &str, body: Markup) -> Markup {
    html! {
        section.asif-pane data-pane=(title) aria-label={ (title) @if !flags.is_empty() { " at " (flags) } } {
            header { span { (title) } @if !flags.is_empty() { span.asif-flags { (flags) } } }
            div.asif-scroller { (body) }
        }
    }
}
