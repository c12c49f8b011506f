//! What staff can learn from the class's work: who is behind, what is misunderstood, and what was copied.

use super::desk::Desk;
use super::likeness::{self, Likeness};
use super::term::{Entry, Report, Status, Term};
use super::{Assigned, EnrolledStudent};
use crate::quiz::{PaperQuestion, now};
use anyhow::Result;
use base::job::Language;
use course::content::quiz::split_name;
use std::collections::{BTreeMap, BTreeSet};

/// For one question.
const MOST_PAIRS: usize = 50;

pub struct Straggler {
    pub report: Report,
    /// The places in the term of the assignments with which they are behind.
    pub arrears: Vec<usize>,
}

pub struct Misconception {
    /// In Markdown: the flags under which the answer would be right, a slip, or the options chosen.
    pub name: String,
    pub students: usize,
    /// The question on which it is commonest, and what one student was told there.
    pub question: String,
    pub example: Option<String>,
}

pub struct Resemblance {
    pub question: String,
    pub students: [EnrolledStudent; 2],
    pub answers: [String; 2],
    pub likeness: Likeness,
}

impl Entry {
    /// Whether it is past its date with some of it untried, or under half of its points.
    fn is_in_arrears(&self, possible: f64, now: jiff::Timestamp) -> bool {
        let is_past = self.due.is_some_and(|due| due < now) && self.status != Status::Excused;
        let is_unfinished = self.untried > 0 && !self.overridden;
        is_past && (is_unfinished || self.score.is_some_and(|score| score < possible / 2.0))
    }
}

impl Desk<'_> {
    /// Those with the most in arrears come first.
    pub fn behind(&self, term: &Term) -> Result<Vec<Straggler>> {
        let mut stragglers = Vec::new();
        for report in term.reports(None, |it| self.staff.oversees(it))? {
            let is_behind = |&place: &usize| {
                report.entries[place]
                    .as_ref()
                    .is_some_and(|it| it.is_in_arrears(term.assigned[place].possible(), term.now))
            };
            let arrears: Vec<_> = (0..term.assigned.len()).filter(is_behind).collect();
            if !arrears.is_empty() {
                stragglers.push(Straggler { report, arrears });
            }
        }
        let total = |it: &Straggler| it.report.total.unwrap_or(0.0);
        stragglers.sort_by(|one, other| {
            other.arrears.len().cmp(&one.arrears.len()).then(total(one).total_cmp(&total(other)))
        });
        Ok(stragglers)
    }

    /// By the title of each chapter that has some, the commonest first.
    pub fn misconceptions(&self) -> Result<Vec<(String, Vec<Misconception>)>> {
        let (book, mut secret) = (self.class.book()?, BTreeSet::new());
        for assigned in self.class.all_assigned()? {
            if !self.may_see_answers(&assigned)? {
                secret.extend(
                    assigned.questions().into_iter().map(|name| split_name(name).0.to_owned()),
                );
            }
        }
        let mut sightings: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for enrolled in self.students()? {
            for (question, name, sentence) in self.class.records.misconceptions(enrolled.key)? {
                sightings.entry(split_name(&question).0.into()).or_default().push((
                    name,
                    question,
                    sentence,
                    enrolled.key,
                ));
            }
        }
        sightings.retain(|exercise, _| !secret.contains(exercise));
        let reserved = ("Homework from quizzes".to_owned(), &book.course.reserved[..]);
        let mut chapters = Vec::new();
        for (title, exercises) in book.course.chapters().chain([reserved]) {
            let mut own: Vec<_> =
                exercises.iter().filter_map(|it| sightings.get(it.id())).flatten().collect();
            own.sort();
            // An option means something only in its own question.
            let beliefs = own.chunk_by(|one, next| {
                one.0 == next.0 && (one.0.starts_with('`') || one.1 == next.1)
            });
            let mut found = Vec::new();
            for belief in beliefs {
                let commonest =
                    belief.chunk_by(|one, next| one.1 == next.1).max_by_key(|it| it.len());
                let (name, question, example, _) =
                    commonest.expect("a chunk is not empty")[0].clone();
                let students = belief.iter().map(|it| it.3).collect::<BTreeSet<_>>().len();
                found.push(Misconception { name, students, question, example });
            }
            found.sort_by_key(|it| std::cmp::Reverse(it.students));
            chapters.extend((!found.is_empty()).then_some((title, found)));
        }
        Ok(chapters)
    }

    /// The whole class is compared, so that a natural answer is known for one, and only one's own students are shown.
    pub fn alike(&self, assigned: &Assigned) -> Result<Vec<Resemblance>> {
        anyhow::ensure!(
            self.may_see_answers(assigned)?,
            "an assistant sees the answers once every student may"
        );
        let (book, mut found) = (self.class.book()?, Vec::new());
        let course =
            if let Assigned::Quiz(it) = assigned { &it.edition.course } else { &book.course };
        for name in assigned.questions() {
            let (exercise, question) = split_name(name);
            let Ok(exercise) = course.any_exercise(exercise) else { continue };
            let Ok(item) = PaperQuestion::unshuffled(exercise.variant(0)?, question) else {
                continue;
            };
            let Some(starter) = item.question.starter() else { continue };
            let answers = self.answers(assigned, &item)?;
            let texts: Vec<_> = answers.iter().map(|it| it.1.as_str()).collect();
            let is_assembly = starter.language() == Language::Assembly;
            for likeness in likeness::alike(&texts, &supplied(&item), is_assembly, MOST_PAIRS) {
                let [one, other] = likeness.pair.map(|place| answers[place].clone());
                if self.staff.oversees(&one.0) && self.staff.oversees(&other.0) {
                    let (students, answers) = ([one.0, other.0], [one.1, other.1]);
                    found.push(Resemblance { question: name.into(), students, answers, likeness });
                }
            }
        }
        Ok(found)
    }

    /// Each student's last answer or, in the book, their first right one.
    fn answers(
        &self,
        assigned: &Assigned,
        item: &PaperQuestion,
    ) -> Result<Vec<(EnrolledStudent, String)>> {
        let (records, mut answers) = (&self.class.records, Vec::new());
        for enrolled in records.enrolled_students()? {
            let answer = match assigned {
                Assigned::Quiz(_) => {
                    let work = records.work(enrolled.key, assigned.id())?;
                    work.and_then(|work| {
                        work.sheet.answers_to(item).last().map(|it| it.text.clone())
                    })
                }
                Assigned::Homework(_) => {
                    let attempts = records.attempts(enrolled.key, &item.name)?;
                    attempts
                        .iter()
                        .find(|it| it.outcome.is_correct)
                        .or(attempts.last())
                        .map(|it| it.answer.clone())
                }
            };
            answers.extend(answer.map(|answer| (enrolled, answer)));
        }
        Ok(answers)
    }

    /// Whether keys may be shown, and students' answers, of which the right ones are keys too.
    pub fn may_see_answers(&self, assigned: &Assigned) -> Result<bool> {
        if self.staff.is_instructor() {
            return Ok(true);
        }
        let exercises: BTreeSet<_> =
            assigned.questions().into_iter().map(|name| split_name(name).0).collect();
        for other in self.class.all_assigned()? {
            if !other.questions().into_iter().any(|name| exercises.contains(split_name(name).0)) {
                continue;
            }
            let are_out = match &other {
                Assigned::Quiz(it) => self.class.are_quiz_answers_out(it, now())?,
                Assigned::Homework(it) => self.class.has_closed_for_all(it, now())?,
            };
            if !are_out {
                return Ok(false);
            }
        }
        // A quiz that has been withdrawn may be given again.
        Ok(!assigned.schedules().is_empty())
    }
}

/// All the code that the author wrote for the question, and its hints.
/// A pass is too long for anybody to write the author's by chance, so there the solution is not among them.
fn supplied(PaperQuestion { variant, question, .. }: &PaperQuestion) -> Vec<&str> {
    let solutions = variant.extras.iter().filter(|_| question.kind.lends().is_none());
    let files =
        variant.files().chain(solutions).chain(question.starter()).map(|file| file.text.as_str());
    files.chain(question.hints.iter().chain([&question.ask]).map(String::as_str)).collect()
}
