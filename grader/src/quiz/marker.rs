//! From answers to points, and what a student is told on the way.
//!
//! While a quiz runs, a student gets a [`Standing`] and nothing else: no clue, diagnosis or evidence.
//! What a submitted program printed is never shown at all, since it may have run beside a hidden
//! driver.

use super::sheet::Answer;
use super::{Deal, Grade, Mark, Outcome, Paper, PaperQuestion, Sheet};
use crate::lab::Lab;
use crate::parallel::in_parallel;
use crate::roster::Student;
use anyhow::{Context, Result, anyhow, ensure};
use course::content::quiz::{rounded, split_name};
use course::content::{Course, Quiz};
use course::format::{Draw, Feedback};
use course::grade::{Exhibit, Graded, Judgement};
use course::memo::Memo;
use course::question::{Posed, ValidAnswer, Validation, for_author};
use course::tutor::{Reply, Verdict};
use std::collections::BTreeMap;
use std::sync::Arc;

const MOST_MARKS: usize = 2048;

/// Each serves one version of one course.
pub struct Marker {
    lab: Lab,
    /// The key of each variant of a question that has been vetted. A task has none.
    vetted: Memo<Option<String>, (String, Draw)>,
    /// Many students give the same answers to the same variant.
    marks: Memo<Mark, (String, Draw, Vec<String>)>,
}

/// All that a student may know of one question while the quiz runs.
#[derive(Default)]
pub struct Standing {
    /// Of the last answer that was looked at. It is `Correct` or `Incorrect` only with immediate
    /// feedback.
    pub verdict: Option<Verdict>,
    /// Why that answer is invalid, and what the compiler said of it.
    pub flaw: Option<(String, Vec<Exhibit>)>,
    /// With immediate feedback.
    pub attempts_left: Option<u32>,
    /// How many of the answers were looked at, from the first.
    pub looked_at: usize,
}

impl Standing {
    /// One line of Markdown.
    pub fn describe(&self) -> String {
        let left = self.attempts_left.map(|left| match left {
            0 => "No attempt is left.".to_owned(),
            left => format!("{} left.", course::text::counted(left, "attempt")),
        });
        match (self.verdict, &self.flaw, left) {
            (Some(Verdict::Correct), ..) => "Correct.".into(),
            (Some(Verdict::Incorrect), _, left) => {
                format!("Incorrect. {}", left.unwrap_or_default())
            }
            (_, Some((why, _)), Some(_)) => format!("Not graded, and no attempt spent. {why}"),
            (_, Some((why, _)), None) => format!("Saved, but it earns nothing as it is. {why}"),
            (_, None, left) => left.unwrap_or("Saved.".into()),
        }
    }
}

/// An answer that was looked at.
struct Attempt<'a> {
    answer: String,
    /// Unless it could not be read.
    valid: Option<Box<dyn ValidAnswer + 'a>>,
    outcome: Outcome,
    /// The share of the points that it earns, after any penalty.
    credit: f64,
    graded: Graded,
}

impl Default for Marker {
    fn default() -> Marker {
        // A quiz has only so many programs, and none need be forgotten.
        Marker {
            lab: Lab::for_a_class(usize::MAX),
            vetted: Memo::new(usize::MAX),
            marks: Memo::new(MOST_MARKS),
        }
    }
}

impl Marker {
    pub fn standing(&self, quiz: &Quiz, item: &PaperQuestion, sheet: &Sheet) -> Result<Standing> {
        let answers = sheet.checked_answers_to(quiz.feedback, item);
        let explain =
            |graded: Graded| (message(graded.judgement).unwrap_or_default(), graded.evidence);
        if quiz.feedback != Feedback::Immediate {
            let validation = answers.last().map(|last| self.validate(item, &last.canonical(item)));
            let flaw = match validation.transpose()? {
                Some(Validation::Invalid(flaw)) => Some(explain(flaw)),
                Some(Validation::Valid(_)) | None => None,
            };
            let verdict = flaw.as_ref().map(|_| Verdict::Invalid);
            return Ok(Standing { verdict, flaw, attempts_left: None, looked_at: answers.len() });
        }
        if !answers.is_empty() {
            self.vetted(item)?;
        }
        let mut attempts = self.attempts(quiz, item, answers)?;
        let (left, looked_at) = (item.attempts - spent(&attempts), attempts.len());
        let (verdict, flaw, left) = match attempts.pop() {
            None => (None, None, left),
            Some(Attempt { outcome: Outcome::Correct, .. }) => (Some(Verdict::Correct), None, 0),
            Some(Attempt { outcome: Outcome::Unreadable, graded, .. }) => {
                (Some(Verdict::Invalid), Some(explain(graded)), left)
            }
            Some(_) => (Some(Verdict::Incorrect), None, left),
        };
        Ok(Standing { verdict, flaw, attempts_left: Some(left), looked_at })
    }

    /// Whether any of the answers is fit to be run.
    pub fn would_run_any(&self, item: &PaperQuestion, answers: &[Answer]) -> Result<bool> {
        for answer in answers {
            if let Validation::Valid(_) = self.validate(item, &answer.canonical(item))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn grade(&self, paper: &Paper, sheet: &Sheet, student: Student) -> Grade {
        let mark = |item: &PaperQuestion| {
            let blank =
                Mark { question: item.name.clone(), possible: item.points, ..Mark::default() };
            self.mark(paper.quiz, item, sheet, blank.clone()).unwrap_or_else(|error| Mark {
                outcome: Outcome::Ungraded,
                message: Some(for_author(&error)),
                ..blank
            })
        };
        let marks: Vec<_> = paper.items.iter().map(mark).collect();
        let is_whole = marks.iter().all(|mark| mark.outcome != Outcome::Ungraded);
        let score = is_whole.then(|| rounded(marks.iter().map(|mark| mark.points).sum()));
        let (possible, dealt) = (paper.quiz.total(), paper.deal());
        Grade { student, score, possible, marks, dealt, pending: None, overridden: false }.settled()
    }

    /// The paper as it is read, with its directives expanded.
    pub fn shown<'a>(&self, mut paper: Paper<'a>) -> Result<Paper<'a>> {
        for item in &mut paper.items {
            item.variant = Arc::new(item.variant.shown(&self.lab)?);
            item.question = item.variant.question(&item.question.id)?.clone();
        }
        Ok(paper)
    }

    /// The answer, its explanation and its evidence, for a student whose time for them has come.
    pub fn review(&self, item: &PaperQuestion) -> Result<Reply> {
        let reply = Reply::default().revealing(self.pose(item))?;
        Ok(Reply { measured: reply.measured.as_deref().map(|key| item.spelled(key)), ..reply })
    }

    /// Fails unless this machine can mark every question of the quiz, and each variant on these
    /// papers. It also measures the keys, so that no student waits for one.
    pub fn vet(&self, course: &Course, quiz: &Quiz, deals: &[Deal]) -> Result<()> {
        let names = quiz.questions().filter(|name| !quiz.dropped.contains(*name));
        self.vet_questions(course, &quiz.id, names, deals)
    }

    /// The same for the questions of any assignment, whose ID is `id`.
    pub fn vet_questions<'a>(
        &self,
        course: &Course,
        id: &str,
        names: impl Iterator<Item = &'a str>,
        deals: &[Deal],
    ) -> Result<()> {
        let mut posed = BTreeMap::new();
        for name in names {
            let exercise = course.any_exercise(split_name(name).0)?;
            let first = exercise.draw(0);
            let dealt = deals.iter().filter_map(|deal| deal.0.get(name));
            for draw in dealt.chain([&first]) {
                posed.entry((name, draw.describe())).or_insert((exercise, draw.clone()));
            }
        }
        let posed: Vec<_> = posed.into_iter().collect();
        let verdicts = in_parallel(&posed, |((name, values), (exercise, draw))| {
            let variant = exercise.instantiate(draw.clone())?;
            variant.shown(&self.lab).with_context(|| format!("{name} cannot be shown"))?;
            self.lab.pose(&variant, variant.question(split_name(name).1)?).vet().map(drop).map_err(
                |error| {
                    let values =
                        values.as_ref().map(|it| format!(" with {it}")).unwrap_or_default();
                    anyhow!(
                        "`{id}` cannot be marked, because of {name}{values}: {}",
                        for_author(&error)
                    )
                },
            )
        });
        verdicts.into_iter().collect()
    }

    fn pose<'a>(&'a self, item: &'a PaperQuestion) -> Posed<'a> {
        self.lab.pose(&item.variant, &item.question)
    }

    /// In a quiz a blank is no answer, even where nothing is printed.
    fn validate<'a>(&'a self, item: &'a PaperQuestion, answer: &str) -> Result<Validation<'a>> {
        if answer.trim().is_empty() {
            return Ok(Validation::Invalid(Graded::invalid("The answer is empty.")));
        }
        self.pose(item).validate(answer)
    }

    fn mark(&self, quiz: &Quiz, item: &PaperQuestion, sheet: &Sheet, blank: Mark) -> Result<Mark> {
        if item.is_dropped {
            return Ok(Mark { outcome: Outcome::Dropped, points: item.points, ..blank });
        }
        let answers = sheet.answers_to(item);
        ensure!(
            sheet.was_asked(item),
            "it was not on their paper. To take a question out, leave it in the quiz and `drop` it"
        );
        // A blank may be the fault of a task that took no answer.
        let blank = Mark { key: Option::clone(&*self.vetted(item)?), ..blank };
        let given: Vec<_> = answers.iter().map(|answer| answer.canonical(item)).collect();
        let mark = |_| self.mark_answers(quiz, item, answers, blank);
        Ok(Mark::clone(
            &*self.marks.recall_or((item.name.clone(), item.variant.draw.clone(), given), mark)?,
        ))
    }

    fn vetted(&self, item: &PaperQuestion) -> Result<Arc<Option<String>>> {
        self.vetted.recall_or((item.name.clone(), item.variant.draw.clone()), |_| {
            self.pose(item).vet()?;
            let key = (!item.question.is_task()).then(|| self.pose(item).solution()).transpose()?;
            Ok(key.map(|key| item.spelled(&key)))
        })
    }

    fn mark_answers(
        &self,
        quiz: &Quiz,
        item: &PaperQuestion,
        answers: &[Answer],
        blank: Mark,
    ) -> Result<Mark> {
        let attempts = self.attempts(quiz, item, answers)?;
        let spent = spent(&attempts);
        let rank = |attempt: &Attempt| (attempt.credit, attempt.outcome != Outcome::Unreadable);
        let best = attempts
            .into_iter()
            .reduce(|best, next| if rank(&next) >= rank(&best) { next } else { best });
        let Some(Attempt { answer, valid, outcome, credit, mut graded }) = best else {
            return Ok(blank);
        };
        if let Some(valid) = valid {
            graded = valid.diagnose(graded)?;
        }
        Ok(Mark {
            outcome,
            points: rounded(credit * item.points),
            attempts: spent,
            answer: Some(item.spelled(&answer)),
            misconception: graded.misconception,
            message: message(graded.judgement),
            ..blank
        })
    }

    /// With immediate feedback, the answers up to a right one or the last attempt. Otherwise the last.
    /// The question must have been vetted.
    fn attempts<'a>(
        &'a self,
        quiz: &Quiz,
        item: &'a PaperQuestion,
        answers: &[Answer],
    ) -> Result<Vec<Attempt<'a>>> {
        let first = if quiz.feedback == Feedback::Immediate { 0 } else { answers.len().max(1) - 1 };
        let mut attempts = Vec::new();
        for answer in &answers[first..] {
            let mut attempt = self.attempt(quiz, item, answer.canonical(item))?;
            attempt.credit *= (1.0 - quiz.penalty * f64::from(spent(&attempts))).max(0.0);
            let is_right = attempt.outcome == Outcome::Correct;
            attempts.push(attempt);
            if is_right || spent(&attempts) == item.attempts {
                break;
            }
        }
        Ok(attempts)
    }

    fn attempt<'a>(
        &'a self,
        quiz: &Quiz,
        item: &'a PaperQuestion,
        answer: String,
    ) -> Result<Attempt<'a>> {
        let valid = match self.validate(item, &answer)? {
            Validation::Valid(valid) => valid,
            Validation::Invalid(graded) => {
                return Ok(Attempt {
                    answer,
                    valid: None,
                    outcome: Outcome::Unreadable,
                    credit: 0.0,
                    graded,
                });
            }
        };
        let mut graded = valid.judge()?;
        if quiz.accept_real_compilers && graded.judgement != Judgement::Correct {
            graded.partial_credit =
                graded.partial_credit.max(self.pose(item).share_under_peers(&answer)?);
            if graded.partial_credit == 1.0 {
                graded = Graded::new(Judgement::Correct, Vec::new());
            }
        }
        let (outcome, credit) = match graded.judgement {
            Judgement::Correct => (Outcome::Correct, 1.0),
            _ if graded.ran_away => (Outcome::Runaway, 0.0),
            _ if (quiz.partial_credit || item.question.kind.always_earns_its_share())
                && graded.partial_credit > 0.0 =>
            {
                (Outcome::Partial, graded.partial_credit)
            }
            _ => (Outcome::Incorrect, 0.0),
        };
        Ok(Attempt { answer, valid: Some(valid), outcome, credit, graded })
    }
}

fn spent(attempts: &[Attempt]) -> u32 {
    attempts.iter().filter(|attempt| attempt.outcome != Outcome::Unreadable).count() as u32
}

fn message(judgement: Judgement) -> Option<String> {
    match judgement {
        Judgement::Correct => None,
        Judgement::Incorrect(message) => message,
        Judgement::Invalid(why) => Some(why),
    }
}
