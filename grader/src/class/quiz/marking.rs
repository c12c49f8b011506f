//! Marking the sheets that are finished: in the server's background, or for a command.
//!
//! A sheet that got no score, through a fault of the quiz's or of the machine's, stays due.

use super::{Assignment, phase};
use crate::class::records::Marked;
use crate::class::{Class, EnrolledStudent};
use crate::http::log;
use crate::parallel::in_parallel;
use crate::quiz::{self, Grade, GradeChange, Phase, now};
use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// In a large class, a pause is this many times as long as looking for work took.
const IDLENESS: u32 = 20;
/// The wait before a sheet is tried again doubles from the first of these to the second.
const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// A quiz, a student's key, and the revision of their sheet.
type SheetId = (String, i64, i64);

/// A sheet that the server has taken up.
struct MarkingRetry {
    /// `None` while it is queued or being marked.
    again: Option<Instant>,
    wait: Duration,
}

impl Class {
    /// Everybody's grade, once each finished sheet has been tried. Students may finish meanwhile.
    pub fn marked_grades(
        &self,
        assignment: &Assignment,
        progress: &ProgressBar,
    ) -> Result<Vec<Grade>> {
        loop {
            self.catch_up(assignment, progress)?;
            let grades = self.grades(assignment, None)?;
            if !grades.iter().any(Grade::is_untried) {
                return Ok(grades);
            }
            let edition = self.terms(&assignment.quiz().id)?.edition;
            ensure!(
                edition == assignment.edition.number,
                "the quiz has just been regraded; try again"
            );
        }
    }

    /// Marks the finished sheets that have no score yet.
    pub fn catch_up(&self, assignment: &Assignment, progress: &ProgressBar) -> Result<()> {
        let (quiz, edition) = (&assignment.quiz().id, assignment.edition.number);
        let due = self.due(assignment)?;
        progress.set_length(due.len() as u64);
        let mark = |(enrolled, _): &(EnrolledStudent, i64)| {
            self.records
                .add_grade(quiz, edition, &self.mark(assignment, enrolled)?)
                .map(|()| progress.inc(1))
        };
        in_parallel(&due, mark).into_iter().collect()
    }

    /// Marks every finished sheet against the quiz as the folder now has it. With `apply`, that
    /// becomes the edition in force and the next grading.
    pub fn regrade(
        &self,
        quiz: &str,
        apply: bool,
        progress: &ProgressBar,
    ) -> Result<(Vec<Grade>, Vec<GradeChange>)> {
        let (kept, proposed) = (self.assignment(quiz)?, self.proposed(quiz)?);
        self.vet(&proposed)?;
        self.catch_up(&kept, &ProgressBar::hidden())?;
        let before = self.grades(&kept, None)?;
        let (finished, others): (Vec<_>, Vec<_>) =
            self.takers(&proposed, now())?.into_iter().partition(|it| it.1 == Phase::Finished);
        progress.set_length(finished.len() as u64);
        let mark =
            |(enrolled, _): &(_, _)| self.mark(&proposed, enrolled).inspect(|_| progress.inc(1));
        let marked = in_parallel(&finished, mark).into_iter().collect::<Result<Vec<_>>>()?;
        if apply {
            self.records.add_grading(quiz, &proposed.edition.course.files, &marked)?;
            self.follow_course()?;
            for (enrolled, _) in
                others.into_iter().filter(|it| matches!(it.1, Phase::Running { .. }))
            {
                let seat = self.seat(&proposed, enrolled)?;
                let paper = proposed.paper(&seat)?;
                self.records.amend(seat.enrolled.key, quiz, |work| {
                    work.sheet.follow(&paper);
                    anyhow::Ok(())
                })??;
            }
        }
        let after: Vec<_> = marked
            .into_iter()
            .map(|(key, _, grade)| proposed.rulings.on(key).applied_to(grade))
            .collect();
        let changes = quiz::changes(&before, &after);
        Ok((after, changes))
    }

    /// Marks each sheet soon after it is finished. A slow one holds up only its own thread.
    pub fn mark_for_ever(&self, threads: usize) {
        let (sender, receiver) = mpsc::channel::<(SheetId, EnrolledStudent)>();
        let (receiver, tries) =
            (Mutex::new(receiver), Mutex::new(HashMap::<SheetId, MarkingRetry>::new()));
        let next = || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv();
        let tries = || tries.lock().unwrap_or_else(PoisonError::into_inner);
        let look = || {
            for assignment in self.assignments()? {
                for (enrolled, revision) in self.due(&assignment)? {
                    let id = (assignment.quiz().id.clone(), enrolled.key, revision);
                    let (mut tries, now) = (tries(), Instant::now());
                    let own = tries
                        .entry(id.clone())
                        .or_insert(MarkingRetry { again: Some(now), wait: FIRST_WAIT });
                    if own.again.take_if(|again| *again <= now).is_some() {
                        sender.send((id, enrolled))?;
                    }
                }
            }
            anyhow::Ok(())
        };
        let work = || {
            while let Ok((id, enrolled)) = next() {
                let context =
                    format!("marking {} failed, and will be tried again", enrolled.student);
                let Err(error) = self.mark_and_keep(&id.0, enrolled) else {
                    tries().remove(&id);
                    continue;
                };
                log(&error.context(context));
                tries().entry(id).and_modify(|own| {
                    own.again = Some(Instant::now() + own.wait);
                    own.wait = LONGEST_WAIT.min(own.wait * 2);
                });
            }
        };
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(work);
            }
            loop {
                let began = Instant::now();
                if let Err(error) = look() {
                    log(&error.context("cannot look for work to mark, and will try again"));
                    thread::sleep(FIRST_WAIT);
                }
                thread::sleep(PAUSE.max(began.elapsed() * IDLENESS).min(LONGEST_PAUSE));
            }
        })
    }

    /// A grade without a score is kept too, since it tells the instructor what is wrong.
    fn mark_and_keep(&self, quiz: &str, enrolled: EnrolledStudent) -> Result<()> {
        let assignment = self.assignment(quiz)?;
        let marked = self.mark(&assignment, &enrolled)?;
        self.records.add_grade(quiz, assignment.edition.number, &marked)?;
        match marked.2 {
            Grade { score: Some(_), .. } => Ok(()),
            grade => bail!(grade.problems().collect::<Vec<_>>().join("; ")),
        }
    }

    /// The students whose sheets are finished and have no score, with the revisions of those sheets.
    fn due(&self, assignment: &Assignment) -> Result<Vec<(EnrolledStudent, i64)>> {
        let (mut unmarked, now) = (self.records.unmarked(&assignment.quiz().id)?, now());
        unmarked.retain(|(enrolled, state)| {
            phase(assignment.clock(enrolled), Some(*state), now) == Phase::Finished
        });
        Ok(unmarked.into_iter().map(|(enrolled, state)| (enrolled, state.revision)).collect())
    }

    fn mark(&self, assignment: &Assignment, enrolled: &EnrolledStudent) -> Result<Marked> {
        let seat = self.seat(assignment, enrolled.clone())?;
        let sheet = seat.sheet().context("there is no sheet to mark")?;
        let grade =
            assignment.marker().grade(&assignment.paper(&seat)?, sheet, enrolled.student.clone());
        Ok((enrolled.key, seat.revision(), grade))
    }
}
