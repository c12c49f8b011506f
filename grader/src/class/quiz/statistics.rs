//! How a class did on each question.

use crate::quiz::{Grade, Mark, Outcome};
use course::format::Draw;
use course::grade::plain_number;
use std::collections::BTreeMap;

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
    /// The commonest of their marks. Those who share a misconception may have other variants.
    pub example: &'a Mark,
    /// The values of the example's parameters, and how many gave its answer to those.
    pub values: Option<String>,
    pub alike: usize,
}

/// A mark, with the values of its question's parameters.
type MarkedVariant<'a> = (&'a Mark, Option<String>);

impl<'a> Difficulty<'a> {
    /// The answers to a task all differ, so they are grouped by what was wrong with them.
    pub fn of(question: &str, is_task: bool, grades: &'a [Grade]) -> Difficulty<'a> {
        let counts = |mark: &&Mark| !matches!(mark.outcome, Outcome::Dropped | Outcome::Ungraded);
        let marks = grades.iter().flat_map(|grade| &grade.marks).filter(counts);
        let marks: Vec<_> = marks.filter(|mark| mark.question == question).collect();
        let count = |outcome| marks.iter().filter(|mark| mark.outcome == outcome).count();
        let (points, possible) =
            marks.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.points, sum.1 + it.possible));
        let mut wrong = Vec::new();
        for grade in grades {
            let mut own = grade.marks.iter().filter(counts).filter(|it| it.question == question);
            let own = own.find(|it| !matches!(it.outcome, Outcome::Correct | Outcome::Unanswered));
            wrong.extend(
                own.map(|mark| (mark, grade.dealt.0.get(question).and_then(Draw::describe))),
            );
        }
        let given =
            |(mark, values): &MarkedVariant| (values.clone(), mark.answer.as_deref().map(plain));
        let belief = |case: &MarkedVariant| match &case.0.misconception {
            _ if is_task => (case.0.message.clone(), None),
            Some(flags) => (Some(flags.clone()), None),
            None => (None, Some(given(case))),
        };
        let errors = commonest(wrong, belief).into_iter().map(|believers| {
            let count = believers.len();
            let alike = commonest(believers, given).swap_remove(0);
            let (example, values) = alike[0].clone();
            CommonError { count, example, values, alike: alike.len() }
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

/// One spelling for the answers that say the same.
fn plain(answer: &str) -> String {
    let words = || answer.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    plain_number(answer).map_or_else(words, |number| number.to_string())
}

/// Groups of cases, the largest first.
fn commonest<'a, K: Ord>(
    cases: Vec<MarkedVariant<'a>>,
    by: impl Fn(&MarkedVariant) -> K,
) -> Vec<Vec<MarkedVariant<'a>>> {
    let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
    for case in cases {
        groups.entry(by(&case)).or_default().push(case);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
