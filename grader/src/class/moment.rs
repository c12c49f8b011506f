//! A moment, as a page shows it.

use crate::quiz::local_time;
use jiff::Timestamp;
use maud::{Markup, html};

/// The script respells it in the reader's time zone.
pub fn time(moment: Timestamp) -> Markup {
    html! { time datetime=(moment) { (local_time(moment)) } }
}
