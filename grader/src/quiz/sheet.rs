//! A student's answers: the submission file, and what a class keeps of each attempt at a quiz.

use super::{Deal, Paper, PaperQuestion};
use anyhow::{Result, ensure};
use course::content::Quiz;
use course::format::Feedback;
use course::question::letter;
use course::question::letters;
use course::question::{MAX_ANSWER_BYTES, picks};
use course::text;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const FORMAT: text::JsonFormat = text::JsonFormat { name: "asif-submission", version: 1 };
/// Only a file needs more.
const MAX_SHORT_ANSWER_BYTES: usize = 4 << 10;
/// With immediate feedback every answer is kept, even one that costs no attempt.
pub const MOST_ANSWERS: usize = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub quiz: String,
    /// The ID from which the paper was drawn.
    pub student: String,
    pub name: Option<String>,
    pub started: Timestamp,
    pub handed_in: Option<Timestamp>,
    /// What a student at a terminal says that they were granted.
    #[serde(default)]
    pub extra_minutes: u32,
    pub dealt: Deal,
    /// The questions that were dealt but, being dropped, were kept from the student.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub withheld: BTreeSet<String>,
    /// By `EXERCISE/QUESTION`, oldest first.
    pub answers: BTreeMap<String, Vec<Answer>>,
    /// In a class, the millisecond at which each question's answer was last changed or cleared. It
    /// puts the saves of a student's several pages in order.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub typed: BTreeMap<String, i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// As it was given.
    pub text: String,
    pub at: Timestamp,
    /// The options that it named, which letters would no longer tell once the author has added one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Picked>,
    /// With immediate feedback: typed, and not yet put to the test. If it is still there at the end,
    /// it is the last attempt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unchecked: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picked {
    /// In the author's order, from 0.
    pub index: usize,
    /// How many options there were.
    pub among: usize,
    pub text: String,
}

impl Sheet {
    pub fn new(paper: &Paper, student: &str, started: Timestamp) -> Sheet {
        Sheet {
            quiz: paper.quiz.id.clone(),
            student: student.trim().to_owned(),
            name: None,
            started,
            handed_in: None,
            extra_minutes: 0,
            dealt: paper.deal(),
            withheld: paper.dropped(),
            answers: BTreeMap::new(),
            typed: BTreeMap::new(),
        }
    }

    /// Notes that a student who is still at work now has this paper before them.
    pub fn follow(&mut self, paper: &Paper) {
        self.dealt.0.extend(paper.deal().0);
        self.withheld = paper.dropped();
    }

    pub fn was_asked(&self, item: &PaperQuestion) -> bool {
        let was_shown =
            self.dealt.0.contains_key(&item.name) && !self.withheld.contains(&item.name);
        was_shown || !self.answers_to(item).is_empty()
    }

    pub fn parse(json: &str) -> Result<Sheet> {
        let sheet: Sheet = FORMAT.parse(json)?;
        ensure!(!sheet.student.trim().is_empty(), "it names no student");
        for (name, answers) in &sheet.answers {
            let name = text::excerpt(name);
            ensure!(answers.len() <= MOST_ANSWERS, "`{name}` has over {MOST_ANSWERS} answers");
            let is_too_long = answers.iter().any(|answer| answer.text.len() > MAX_ANSWER_BYTES);
            ensure!(!is_too_long, "an answer to `{name}` is over {} KiB", MAX_ANSWER_BYTES >> 10);
        }
        Ok(sheet)
    }

    pub fn to_json(&self) -> Result<String> {
        FORMAT.print(self)
    }

    /// As a class stores it.
    pub fn to_compact_json(&self) -> Result<String> {
        FORMAT.print_compactly(self)
    }

    pub fn answers_to(&self, item: &PaperQuestion) -> &[Answer] {
        self.answers.get(&item.name).map_or(&[], Vec::as_slice)
    }

    /// Without one whose verdict the student has yet to ask for.
    pub fn checked_answers_to(&self, feedback: Feedback, item: &PaperQuestion) -> &[Answer] {
        match self.answers_to(item) {
            [checked @ .., Answer { is_unchecked: true, .. }]
                if feedback == Feedback::Immediate =>
            {
                checked
            }
            all => all,
        }
    }

    /// Takes an answer without judging it, or says why not. Giving the same one again changes
    /// nothing, so a request whose reply was lost can be repeated.
    pub fn record(
        &mut self,
        feedback: Feedback,
        question: &str,
        answer: Answer,
    ) -> Result<(), String> {
        let answers = self.answers.entry(question.to_owned()).or_default();
        answers.pop_if(|last| last.is_unchecked);
        if answers.last().is_some_and(|last| last.repeats(&answer)) {
            return Ok(());
        }
        if feedback != Feedback::Immediate {
            answers.clear();
        } else if answers.len() == MOST_ANSWERS {
            return Err(format!(
                "A question takes {MOST_ANSWERS} answers at most, readable or not."
            ));
        }
        if !answer.text.trim().is_empty() {
            answers.push(answer);
        }
        Ok(())
    }

    /// How many of the questions that still count have an answer.
    pub fn answered(&self, quiz: &Quiz) -> usize {
        let counts =
            |name: &str| !quiz.dropped.contains(name) && quiz.questions().any(|it| it == name);
        self.answers.iter().filter(|(name, answers)| counts(name) && !answers.is_empty()).count()
    }
}

fn picked(item: &PaperQuestion, text: &str) -> Vec<Picked> {
    let options = &item.options;
    let picked = |at: usize| Picked {
        index: item.order[at],
        among: options.len(),
        text: options[at].clone(),
    };
    picks(options, text).into_iter().flatten().map(picked).collect()
}

impl Answer {
    /// `text` as an answer to `item` as the student sees it, unless it is too long.
    pub fn new(item: &PaperQuestion, text: &str, at: Timestamp) -> Result<Answer, String> {
        let limit = if item.question.starter().is_some() {
            MAX_ANSWER_BYTES
        } else {
            MAX_SHORT_ANSWER_BYTES
        };
        if text.len() > limit {
            return Err(format!("This answer may be up to {} KiB long.", limit >> 10));
        }
        Ok(Answer { text: text.to_owned(), at, options: picked(item, text), is_unchecked: false })
    }

    pub fn repeats(&self, other: &Answer) -> bool {
        self.text == other.text && self.options == other.options
    }

    /// The answer as the student's page holds it, which for a choice is letters in their own order.
    pub fn as_shown(&self, item: &PaperQuestion) -> String {
        let options @ [_, ..] = item.question.options() else { return self.text.clone() };
        let chosen = picks(options, &self.canonical(item)).unwrap_or_default();
        letters((0..options.len()).filter(|&place| chosen.contains(&item.order[place])))
    }

    /// The answer as the grader takes it, which for a choice is letters in the author's order. An
    /// option is found by its text or, if it was reworded where it stood, by its place.
    pub fn canonical(&self, item: &PaperQuestion) -> String {
        let options @ [_, ..] = item.question.options() else { return self.text.clone() };
        let named = if self.options.is_empty() { &picked(item, &self.text) } else { &self.options };
        let letters = named.iter().map(|Picked { index, among, text }| {
            let is_in_place = options.get(*index).is_some_and(|option| option == text);
            let moved = options.iter().position(|option| !is_in_place && option == text);
            let stayed = (is_in_place || *among == options.len()).then_some(*index);
            moved.or(stayed).map_or("(an option that is gone)".into(), |at| letter(at).to_string())
        });
        if named.is_empty() {
            self.text.clone()
        } else {
            letters.collect::<Vec<String>>().join(", ")
        }
    }
}
