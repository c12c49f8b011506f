//! Judging homework's wrong answers again, against its exercises as the course's folder now has them.
//!
//! An answer that was called right stays right, since its author had no reason to try another.

use super::Homework;
use crate::class::homework_terms::{HomeworkTerms, Origin};
use crate::class::records::BookAttempt;
use crate::class::{Class, EnrolledStudent};
use crate::lab::Lab;
use crate::parallel::in_parallel;
use crate::quiz::{Answer, Deal, Grade, GradeChange, PaperQuestion, changes};
use anyhow::{Result, ensure};
use course::content::Course;
use course::content::quiz::split_name;
use course::grade::Judgement;
use indicatif::ProgressBar;
use std::collections::BTreeSet;

impl Class {
    /// Gives the grades that it leads to, and how they differ from those on record.
    pub fn regrade_homework(
        &self,
        kept: &Homework,
        apply: bool,
        progress: &ProgressBar,
    ) -> Result<(Vec<Grade>, Vec<GradeChange>)> {
        let (old, folder) = (self.book()?, self.folder()?);
        let new = self.proposed_book(&folder, &kept.terms.exercises())?;
        let proposed = self.homework_of(kept.terms.following(&folder, &new)?)?;
        self.vet_homework(&proposed.terms, &new)?;
        let (mut all, slip_days) = (self.homework()?, self.records.about()?.settings.slip_days);
        all.retain(|it| it.terms.id != kept.terms.id);
        let (students, lab) = (self.records.everybody_ever()?, Lab::for_a_class(usize::MAX));
        progress.set_length(students.len() as u64);
        let uphold = |enrolled: &EnrolledStudent| {
            let mut upheld = Vec::new();
            for (name, _) in proposed
                .drawn(enrolled)
                .into_iter()
                .filter(|it| !proposed.terms.free.contains(it.0))
            {
                // Only an answer that came before the first right one of its round can matter.
                let mut solved_rounds = BTreeSet::new();
                for attempt in self.records.attempts(enrolled.key, name)? {
                    let outcome = attempt.outcome;
                    if outcome.is_practice || solved_rounds.contains(&outcome.round) {
                        continue;
                    }
                    if outcome.is_correct
                        || is_right_now([&old.course, &new], &lab, name, &attempt)?
                    {
                        solved_rounds.insert(outcome.round);
                        upheld.extend((!outcome.is_correct).then_some((name, attempt)));
                    }
                }
            }
            progress.inc(1);
            anyhow::Ok(upheld)
        };
        let upheld = in_parallel(&students, uphold).into_iter().collect::<Result<Vec<_>>>()?;
        let on_roster: BTreeSet<_> =
            self.records.enrolled_students()?.iter().map(|it| it.key).collect();
        let (before, mut after) = (self.homework_grades(kept)?, Vec::new());
        for (enrolled, upheld) in
            students.iter().zip(&upheld).filter(|it| on_roster.contains(&it.0.key))
        {
            let mut tries = self.records.tries(enrolled.key)?;
            for (name, attempt) in upheld {
                tries.entry(name.to_string()).or_default().iter_mut().for_each(|it| {
                    it.is_correct |=
                        (it.time, it.round) == (attempt.outcome.time, attempt.outcome.round);
                });
            }
            let scores =
                super::scoring::scores(all.iter().chain([&proposed]), enrolled, &tries, slip_days);
            after.extend(
                scores.homework.get(&kept.terms.id).map(|it| it.grade(&proposed, enrolled)),
            );
        }
        if apply {
            let upheld: Vec<_> = upheld.iter().flatten().map(|(_, attempt)| attempt.id).collect();
            self.records.set_homework(&proposed.terms, Some(&new.files), &upheld)?;
            self.follow_course()?;
        }
        let begun: Vec<_> = before.into_iter().filter(|it| it.score.is_some()).collect();
        let changes = changes(&begun, &after);
        Ok((after, changes))
    }

    /// Fails unless this machine can grade every variant that a student has.
    pub(in crate::class) fn vet_homework(
        &self,
        terms: &HomeworkTerms,
        course: &Course,
    ) -> Result<()> {
        let names = || terms.questions().filter(|name| !terms.free.contains(*name));
        let mut deals = Vec::new();
        for enrolled in self.records.enrolled_students()? {
            let mut deal = Deal::default();
            for name in names() {
                let exercise = course.any_exercise(split_name(name).0)?;
                deal.0.insert(name.into(), exercise.draw(enrolled.seed));
            }
            deals.push(deal);
        }
        crate::quiz::Marker::default().vet_questions(course, &terms.id, names(), &deals)
    }
}

/// Whether an answer to the question as the `old` course put it is right in the `new`.
fn is_right_now(
    [old, new]: [&Course; 2],
    lab: &Lab,
    name: &str,
    attempt: &BookAttempt,
) -> Result<bool> {
    let (exercise, question) = split_name(name);
    let asked =
        PaperQuestion::unshuffled(old.any_exercise(exercise)?.variant(attempt.seed)?, question)?;
    let exercise = new.any_exercise(exercise)?;
    let draw = exercise.draw(attempt.seed);
    let variant =
        exercise.instantiate(exercise.parameters.keeping(draw, Some(&asked.variant.draw)))?;
    let item = PaperQuestion::unshuffled(variant, question)?;
    let Ok(answer) = Answer::new(&asked, &attempt.answer, attempt.outcome.time) else {
        return Ok(false);
    };
    let graded = lab.pose(&item.variant, &item.question).judge(&answer.canonical(&item))?;
    Ok(graded.judgement == Judgement::Correct)
}

impl HomeworkTerms {
    /// Without the questions that `book` no longer has, or that the quiz it came from has dropped, and
    /// with the points that the others are now worth.
    fn following(&self, folder: &Course, book: &Course) -> Result<HomeworkTerms> {
        ensure!(
            folder.faults.is_empty(),
            "the course has faults:{}",
            crate::class::quiz::faults(folder)
        );
        let mut gone = match &self.origin {
            Origin::Quiz(id) => {
                folder.quiz(id).map(|quiz| quiz.dropped.clone()).unwrap_or_default()
            }
            _ => BTreeSet::new(),
        };
        for name in self.questions() {
            let (exercise, question) = split_name(name);
            let variant = book.any_exercise(exercise).ok().map(|it| it.variant(0)).transpose()?;
            if variant.is_none_or(|it| it.question(question).is_err()) {
                gone.insert(name.into());
            }
        }
        let mut terms = self.clone();
        terms.drop(&gone);
        for pool in &mut terms.pools {
            let (exercise, question) = split_name(&pool.pool[0]);
            let points = match &self.origin {
                Origin::Quiz(id) => folder
                    .quiz(id)
                    .ok()
                    .and_then(|quiz| quiz.entries.iter().find(|it| it.pool.contains(&pool.pool[0])))
                    .map(|it| it.points),
                _ => Some(book.any_exercise(exercise)?.variant(0)?.question(question)?.points),
            };
            pool.points = points.unwrap_or(pool.points);
        }
        ensure!(!terms.pools.is_empty(), "none of the questions of `{}` would be left", self.id);
        Ok(terms)
    }

    /// A question that only some students draw stays in its pool, so that nobody's draw changes.
    pub(in crate::class) fn drop(&mut self, names: &BTreeSet<String>) {
        for pool in &mut self.pools {
            if pool.is_lottery() {
                self.free.extend(pool.pool.iter().filter(|name| names.contains(*name)).cloned());
            } else {
                pool.pool.retain(|name| !names.contains(name));
                pool.draw = pool.pool.len();
            }
        }
        self.pools.retain(|pool| pool.draw > 0);
    }
}
