//! Taking and marking quizzes, for the terminal, a folder of submissions and the class server alike.
//!
//! A student is dealt a [`Paper`] and fills in a [`Sheet`], which holds their answers and no score.
//! The [`Clock`] says what they may do and see at each moment. The [`Marker`] measures afresh to turn
//! a paper and a sheet into a [`Grade`], so regrading is only grading again.

mod changes;
mod clock;
pub mod folder;
pub mod gradescope;
mod ledger;
mod marker;
mod marks;
mod paper;
mod sheet;

pub use changes::{GradeChange, changes};
pub use clock::{Clock, Phase, Review, Sitting, later, local_time, now, time_span};
pub use ledger::Ledger;
pub use marker::Marker;
pub use marks::{Grade, Mark, Outcome, Pending};
pub use paper::{Deal, Paper, PaperQuestion, drawn, rules};
pub use sheet::{Answer, Sheet};
