//! What homework asks, by when, and what lateness costs.

use super::audience::Audience;
use crate::quiz::{later, time_span};
use course::content::Schedule;
use course::content::quiz::{Pool, rounded, split_name};
use course::text::counted;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// What a class keeps of one homework.
#[derive(Clone, Serialize, Deserialize)]
pub struct HomeworkTerms {
    pub id: String,
    pub title: String,
    pub intro: Option<String>,
    pub origin: Origin,
    /// Only the questions and the points of each matter here.
    pub pools: Vec<Pool>,
    /// Questions that were dropped from a pool, and give their points to whoever drew them.
    pub free: BTreeSet<String>,
    /// Its `closes` is the due date. Sections may have their own.
    pub schedule: Schedule,
    pub audience: Audience,
    /// When each section was given it, or under no name the whole class. Attempts are counted from then.
    pub given: BTreeMap<String, Timestamp>,
    /// The questions that were added later, each with when.
    pub added: BTreeMap<String, Timestamp>,
    /// For each question, unless there is no limit.
    pub attempts: Option<u32>,
    pub late: Option<LateWindow>,
    pub category: Option<String>,
    pub is_released: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Chapter(String),
    Exercises,
    Quiz(String),
}

/// How long after the due date answers still count, and for how much.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LateWindow {
    pub minutes: u32,
    pub penalty: Penalty,
}

/// What a late answer loses of its points.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Penalty {
    pub percent: f64,
    /// Whether that is for each day or part of one, and not once.
    pub is_daily: bool,
}

impl HomeworkTerms {
    /// Every question that some student may be asked.
    pub fn questions(&self) -> impl Iterator<Item = &str> {
        self.pools.iter().flat_map(|pool| &pool.pool).map(String::as_str)
    }

    pub fn exercises(&self) -> BTreeSet<&str> {
        self.questions().map(|name| split_name(name).0).collect()
    }

    pub fn possible(&self) -> f64 {
        rounded(self.pools.iter().map(|pool| pool.points * pool.draw as f64).sum())
    }

    pub fn closing(&self, due: Timestamp) -> Timestamp {
        later(due, self.late.map_or(0, |late| late.minutes))
    }

    /// What it allows, a sentence at a time. Each student of the class has so many `slip_days`.
    pub fn rules(&self, slip_days: u32) -> Vec<String> {
        let mut rules = vec![match self.attempts {
            Some(limit) => format!("Each question takes {}.", counted(limit, "attempt")),
            None => "Attempts are not limited.".into(),
        }];
        let has_date =
            self.audience.schedules(self.schedule).iter().any(|it| it.1.closes.is_some());
        if has_date {
            let unless = if slip_days > 0 { ", unless slip days cover it" } else { "" };
            rules.push(match self.late {
                None => "A late answer earns nothing.".into(),
                Some(LateWindow { minutes, penalty }) if penalty.percent == 0.0 => {
                    format!("An answer may be up to {} late at no cost.", time_span(minutes))
                }
                Some(LateWindow { minutes, penalty }) => {
                    format!(
                        "An answer may be up to {} late, and then loses {penalty}{unless}.",
                        time_span(minutes)
                    )
                }
            });
        }
        rules
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let daily = if self.is_daily { " for each day or part of one" } else { "" };
        write!(out, "{}% of its points{daily}", self.percent)
    }
}
