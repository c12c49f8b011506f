//! How a class did on each question.

use crate::quiz::{Grade, Mark, Outcome};
use std::collections::BTreeMap;

/// How many of a question's wrong answers are listed.
const COMMONEST: usize = 4;

pub struct Difficulty<'a> {
    pub asked: usize,
    pub correct: usize,
    pub unanswered: usize,
    /// The share of its points that the class earned.
    pub earned: Option<f64>,
    pub errors: Vec<CommonError<'a>>,
}

/// Students who went wrong in one way.
pub struct CommonError<'a> {
    pub count: usize,
    /// The commonest of their marks. Their variants, and so their numbers, may differ.
    pub example: &'a Mark,
}

impl<'a> Difficulty<'a> {
    /// The answers to a task all differ, so they are grouped by what was wrong with them.
    pub fn of(question: &str, is_task: bool, grades: &'a [Grade]) -> Difficulty<'a> {
        let counts = |mark: &&Mark| !matches!(mark.outcome, Outcome::Dropped | Outcome::Ungraded);
        let marks = grades.iter().flat_map(|grade| &grade.marks).filter(counts);
        let marks: Vec<_> = marks.filter(|mark| mark.question == question).collect();
        let count = |outcome| marks.iter().filter(|mark| mark.outcome == outcome).count();
        let (points, possible) =
            marks.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.points, sum.1 + it.possible));
        let wrong =
            marks.iter().filter(|it| !matches!(it.outcome, Outcome::Correct | Outcome::Unanswered));
        let belief = |mark: &Mark| match &mark.misconception {
            _ if is_task => (None, mark.message.clone()),
            Some(flags) => (Some(flags.clone()), None),
            None => (None, mark.answer.as_ref().map(|answer| answer.to_lowercase())),
        };
        let errors = commonest(wrong.copied(), belief).into_iter().take(COMMONEST).map(|alike| {
            let example = commonest(alike.iter().copied(), |mark| mark.answer.clone())[0][0];
            CommonError { count: alike.len(), example }
        });
        Difficulty {
            asked: marks.len(),
            correct: count(Outcome::Correct),
            unanswered: count(Outcome::Unanswered),
            earned: (possible > 0.0).then(|| points / possible),
            errors: errors.collect(),
        }
    }
}

/// Groups of marks, the largest first.
fn commonest<'a, K: Ord>(
    marks: impl Iterator<Item = &'a Mark>,
    by: impl Fn(&Mark) -> K,
) -> Vec<Vec<&'a Mark>> {
    let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
    marks.for_each(|mark| groups.entry(by(mark)).or_default().push(mark));
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

/// The mean and the median of the scores, if there are any.
pub fn averages(grades: &[Grade]) -> Option<(f64, f64)> {
    let mut scores: Vec<_> = grades.iter().filter_map(|grade| grade.score).collect();
    scores.sort_by(f64::total_cmp);
    let median = scores.get(scores.len() / 2)?.midpoint(scores[(scores.len() - 1) / 2]);
    Some((scores.iter().sum::<f64>() / scores.len() as f64, median))
}
