//! What the instructor has decided for the class as a whole.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

pub const HOMEWORK: &str = "homework";
pub const QUIZZES: &str = "quizzes";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// By the names of their folders.
    pub closed_chapters: BTreeSet<String>,
    /// Those that have a weight or drop a score.
    pub categories: Vec<Category>,
    /// How many each student has for the whole term.
    pub slip_days: u32,
}

/// A kind of assignment, which has its own share of the total.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Category {
    pub name: String,
    pub weight: Option<f64>,
    /// How many of a student's lowest scores do not count.
    pub drop: usize,
}
