//! One student's own version of a quiz.
//!
//! Everything is drawn from hashes of the quiz's ID and the student's, so the same student always
//! gets the same paper. Submissions rely on that: these algorithms must never change.

use super::clock::{Clock, Review, local_time, time_span};
use anyhow::Result;
use course::content::quiz::{Pool, split_name};
use course::content::{Course, Exercise, Quiz};
use course::format::{Draw, Feedback, lot};
use course::question::{Question, Variant, picks};
use course::text::{counted, pattern};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

pub struct Paper<'a> {
    pub quiz: &'a Quiz,
    pub items: Vec<PaperQuestion>,
}

/// One question of a paper.
pub struct PaperQuestion {
    /// `EXERCISE/QUESTION`.
    pub name: String,
    pub variant: Arc<Variant>,
    /// With its options in the author's order, which is how it is graded.
    pub question: Question,
    /// Its options in the student's order.
    pub options: Vec<String>,
    /// For each option as shown, its place in the author's order.
    pub order: Vec<usize>,
    pub points: f64,
    pub attempts: u32,
    pub is_dropped: bool,
}

/// The questions that a student drew, each with the values of its parameters. Where asif itself has
/// kept this, it overrides a new draw, so that editing a pool or a list of values does not change what
/// somebody was asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deal(pub BTreeMap<String, Draw>);

impl Deal {
    /// What is on a student's paper, without the work of making it.
    pub fn new(course: &Course, quiz: &Quiz, student: &str, dealt: &Deal) -> Result<Deal> {
        let (seed, mut deal) = (seed(quiz, student), Deal::default());
        for name in quiz.entries.iter().flat_map(|entry| drawn(entry, seed, dealt)) {
            deal.0
                .insert(name.clone(), dealt.values(course.any_exercise(split_name(name).0)?, seed));
        }
        Ok(deal)
    }

    /// Has equal draws share their memory, so that a whole class's deals can be held at once.
    pub fn share_with(&mut self, seen: &mut HashSet<Draw>) {
        for draw in self.0.values_mut() {
            match seen.get(draw) {
                Some(equal) => *draw = equal.clone(),
                None => _ = seen.insert(draw.clone()),
            }
        }
    }

    /// Those that `seed` draws for an exercise, unless others have been dealt.
    fn values(&self, exercise: &Exercise, seed: u64) -> Draw {
        let earlier = self.0.iter().find(|it| split_name(it.0).0 == exercise.id());
        exercise.parameters.keeping(exercise.draw(seed), earlier.map(|it| it.1))
    }
}

fn seed(quiz: &Quiz, student: &str) -> u64 {
    lot(&format!("{}/{}", quiz.id, student.trim().to_lowercase()))
}

impl<'a> Paper<'a> {
    pub fn new(course: &Course, quiz: &'a Quiz, student: &str, dealt: &Deal) -> Result<Paper<'a>> {
        Paper::part(course, quiz, student, dealt, |_| true)
    }

    /// Those of the paper's questions whose names are `wanted`.
    pub fn part(
        course: &Course,
        quiz: &'a Quiz,
        student: &str,
        dealt: &Deal,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Paper<'a>> {
        let seed = seed(quiz, student);
        let mut items = Vec::new();
        for entry in &quiz.entries {
            for name in drawn(entry, seed, dealt).filter(|name| wanted(name)) {
                let (exercise, question) = split_name(name);
                let exercise = course.any_exercise(exercise)?;
                let variant = exercise.shared(dealt.values(exercise, seed))?;
                let question = variant.question(question)?.clone();
                let order = shuffled(question.options(), entry.shuffle.then_some((seed, name)));
                let options =
                    order.iter().map(|&index| question.options()[index].clone()).collect();
                items.push(PaperQuestion {
                    name: name.clone(),
                    points: quiz.worth(entry, name),
                    attempts: entry.attempts,
                    is_dropped: quiz.dropped.contains(name),
                    variant,
                    question,
                    options,
                    order,
                });
            }
        }
        Ok(Paper { quiz, items })
    }

    pub fn deal(&self) -> Deal {
        Deal(self.items.iter().map(|item| (item.name.clone(), item.variant.draw.clone())).collect())
    }

    pub fn dropped(&self) -> BTreeSet<String> {
        self.items.iter().filter(|item| item.is_dropped).map(|item| item.name.clone()).collect()
    }

    /// The questions that are put to the student.
    pub fn asked(&self) -> Vec<&PaperQuestion> {
        self.items.iter().filter(|item| !item.is_dropped).collect()
    }
}

impl PaperQuestion {
    /// A question as the book asks it, with its options in the author's order.
    pub fn unshuffled(variant: Variant, question: &str) -> Result<PaperQuestion> {
        let question = variant.question(question)?.clone();
        Ok(PaperQuestion {
            name: format!("{}/{}", variant.id, question.id),
            options: question.options().to_vec(),
            order: (0..question.options().len()).collect(),
            points: question.points,
            attempts: 1,
            is_dropped: false,
            variant: Arc::new(variant),
            question,
        })
    }

    /// An answer as people are told it. Letters mean something else to each student, so a choice is
    /// told by its options' texts.
    pub fn spelled(&self, answer: &str) -> String {
        let options = self.question.options();
        if let Some(picked) = picks(options, answer) {
            return picked.iter().map(|&at| options[at].as_str()).collect::<Vec<_>>().join("\n");
        }
        if self.question.starter().is_some() { answer } else { answer.trim() }.to_owned()
    }
}

/// The members of a pool with the lowest lots, in the author's order.
pub fn drawn<'a>(entry: &'a Pool, seed: u64, dealt: &Deal) -> impl Iterator<Item = &'a String> {
    let mut ranked: Vec<_> = entry.pool.iter().collect();
    ranked
        .sort_by_cached_key(|name| (!dealt.0.contains_key(*name), lot(&format!("{seed}/{name}"))));
    ranked.truncate(entry.draw);
    entry.pool.iter().filter(move |name| ranked.contains(name))
}

/// Sorting by independent lots makes every order as likely as any other.
fn shuffled(options: &[String], by: Option<(u64, &String)>) -> Vec<usize> {
    let mut order: Vec<_> = (0..options.len()).collect();
    if let Some((seed, name)) = by {
        order[..movable(options)]
            .sort_by_cached_key(|index| lot(&format!("{seed}/{name}/{index}")));
    }
    order
}

/// How many of the options, from the first, can change places. Those like "None of the above" stay
/// at the end. If one stands elsewhere, or names others by letter, they all stay.
fn movable(options: &[String]) -> usize {
    let is_about_others = |option: &&String| {
        pattern!(r"(?i)\b(?:the|listed) (?:above|below)\W*$|\b(?:of these|the others|(?:of the )?other options|something else)\W*$")
            .is_match(option)
    };
    let by_letter = pattern!(
        r"(?i)^(?:both |either |neither |only |options? )*\(?[a-h]\)?(?:, \(?[a-h]\)?)*,? (?:and|or|nor) \(?[a-h]\)?\W*$"
    );
    let movable = options.len() - options.iter().rev().take_while(is_about_others).count();
    let is_bound =
        options[..movable].iter().any(|it| is_about_others(&it) || by_letter.is_match(it));
    if is_bound { 0 } else { movable }
}

/// What a student who starts at `start` should know, a sentence at a time.
pub fn rules(quiz: &Quiz, clock: &Clock, start: Timestamp) -> Vec<String> {
    let total = format!("It is worth {}.", counted(quiz.total(), "point"));
    let closes_first = clock.deadline_from(start) == clock.closes();
    let limit = clock.minutes().map(|minutes| {
        if closes_first {
            "You have only until it closes.".into()
        } else {
            format!("You have {} once you start.", time_span(minutes))
        }
    });
    let closing = clock.closes().map(|closes| format!("It closes on {}.", local_time(closes)));
    let answering = match quiz.feedback {
        Feedback::Immediate => {
            "You are told at once whether an answer is right. One that cannot be read costs no attempt."
        }
        _ => "You can change an answer until you hand in. The last one counts.",
    };
    let penalty = (quiz.penalty > 0.0 && quiz.feedback == Feedback::Immediate).then(|| {
        let percent = course::content::quiz::rounded(quiz.penalty * 100.0);
        format!("Each wrong attempt costs {percent}% of the question's points.")
    });
    let credit = if quiz.partial_credit {
        "Where several options may be right, you earn the share of the right ones that you \
         choose, less the share of the wrong ones."
    } else {
        "An answer that is only partly right earns nothing, except where a question says otherwise."
    };
    let peers = quiz
        .accept_real_compilers
        .then(|| "An answer that is true of gcc or clang counts as right.".into());
    let review = match clock.review(quiz.feedback) {
        Review::Finishing => "and the answers once you have handed in",
        Review::Closing(_) => "once it has closed, and the answers once everybody has finished",
        Review::Release => "and the answers when your instructor gives them out",
    };
    let review = format!("You see your score {review}.");
    let (answering, credit) = (Some(answering.into()), Some(credit.into()));
    [Some(total), limit, closing, answering, penalty, credit, peers, Some(review)]
        .into_iter()
        .flatten()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally<T: Ord>(outcomes: impl Iterator<Item = T>) -> Vec<u32> {
        let mut counts = BTreeMap::new();
        outcomes.for_each(|outcome| *counts.entry(outcome).or_default() += 1);
        counts.into_values().collect()
    }

    fn pool(names: &[&str]) -> Pool {
        let pool = names.iter().map(ToString::to_string).collect();
        Pool { pool, draw: 2, points: 1.0, attempts: 1, shuffle: true }
    }

    #[test]
    fn every_order_of_options_is_as_likely() {
        let order = |seed| shuffled(&vec![String::new(); 3], Some((seed, &"x/q".into())));
        let counts = tally((0..6000).map(order));
        assert!(counts.len() == 6 && counts.iter().all(|n| (900..1100).contains(n)), "{counts:?}");
        assert_eq!([0, 1, 2].map(order), [[1, 2, 0], [1, 2, 0], [1, 0, 2]], "in every release");
    }

    #[test]
    fn an_option_about_the_others_keeps_its_place() {
        let count =
            |texts: &[&str]| movable(&texts.iter().map(ToString::to_string).collect::<Vec<_>>());
        assert_eq!(count(&["Above the loop", "In it", "All of these", "None of the above."]), 2);
        assert_eq!(count(&["1", "2", "Both of the above", "3"]), 0);
        assert_eq!(count(&["1", "2", "Both (a) and (b)"]), 0);
        assert_eq!(count(&["`a` and `b`", "None of them runs", "Neither"]), 3);
    }

    #[test]
    fn every_draw_from_a_pool_is_as_likely() {
        let (entry, fresh) = (pool(&["x/a", "x/b", "x/c", "x/d"]), Deal::default());
        let draw = |seed| drawn(&entry, seed, &fresh).collect::<Vec<_>>();
        let counts = tally((0..6000).map(draw));
        assert!(counts.len() == 6 && counts.iter().all(|n| (900..1100).contains(n)), "{counts:?}");
        assert_eq!(draw(0), ["x/b", "x/d"], "in every release");
    }

    #[test]
    fn a_pool_that_grows_keeps_what_was_dealt() {
        let dealt = Deal(["x/a", "x/b"].map(|name| (name.into(), Draw::default())).into());
        let entry = pool(&["x/a", "x/b", "x/c", "x/d"]);
        assert!((0..50).all(|seed| drawn(&entry, seed, &dealt).eq(["x/a", "x/b"])));
    }
}
