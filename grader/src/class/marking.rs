//! Marking the sheets that are finished: in the server's background, or for a command.

use super::records::Marked;
use super::{Assignment, Class, Pupil, Seat};
use crate::parallel::in_parallel;
use crate::quiz::{self, Change, Grade, Phase, now};
use anyhow::{Context, Result};
use indicatif::ProgressBar;
use std::collections::HashSet;
use std::sync::{Mutex, PoisonError, mpsc};
use std::{thread, time::Duration};

const PAUSE: Duration = Duration::from_millis(500);

impl Class {
    /// Marks the finished sheets that have no grade yet.
    pub fn catch_up(&self, assignment: &Assignment, progress: &ProgressBar) -> Result<()> {
        let marked = self.mark_all(assignment, &self.due(assignment)?, progress)?;
        let add = |marked| self.records.add_grade(&assignment.quiz.id, assignment.edition, marked);
        marked.iter().try_for_each(add)
    }

    /// Marks every finished sheet again. With `apply`, that becomes the next grading.
    pub fn regrade(
        &self,
        assignment: &Assignment,
        apply: bool,
        progress: &ProgressBar,
    ) -> Result<(Vec<Grade>, Vec<Change>)> {
        let before = self.grades(assignment, None)?;
        let mut seats = self.seats(assignment)?;
        seats.retain(|seat| seat.phase(now()) == Phase::Finished);
        let marked = self.mark_all(assignment, &seats, progress)?;
        if apply {
            self.records.add_grading(&assignment.quiz.id, &marked)?;
        }
        let after: Vec<_> = marked.into_iter().map(|(.., grade)| grade).collect();
        let changes = quiz::changes(&before, &after);
        Ok((after, changes))
    }

    /// Marks each sheet soon after it is finished. A slow one holds up only its own thread.
    pub(super) fn mark_for_ever(&self, threads: usize) {
        let (sender, receiver) = mpsc::channel::<(String, Pupil)>();
        let (receiver, queued) = (Mutex::new(receiver), Mutex::new(HashSet::new()));
        let next = || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv();
        let queued = || queued.lock().unwrap_or_else(PoisonError::into_inner);
        let mark = |quiz: &str, pupil| {
            let edition = self.edition()?;
            let assignment = self.assignment(&edition, quiz)?;
            let marked = self.mark(&assignment, &self.seat(&assignment, pupil)?)?;
            self.records.add_grade(quiz, assignment.edition, &marked)
        };
        let look = || {
            for assignment in self.assignments(&self.edition()?)? {
                for Seat { pupil, .. } in self.due(&assignment)? {
                    if queued().insert((assignment.quiz.id.clone(), pupil.key)) {
                        sender.send((assignment.quiz.id.clone(), pupil))?;
                    }
                }
            }
            anyhow::Ok(())
        };
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| {
                    while let Ok((quiz, pupil)) = next() {
                        let key = pupil.key;
                        rest_after_failure(mark(&quiz, pupil));
                        queued().remove(&(quiz, key));
                    }
                });
            }
            loop {
                rest_after_failure(look());
                thread::sleep(PAUSE);
            }
        })
    }

    /// Measures every student's keys, so that nobody waits for one and a faulty question is found now.
    pub(super) fn prepare(&self) -> Result<()> {
        let edition = self.edition()?;
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for assignment in self.assignments(&edition)? {
            for seat in self.seats(&assignment)? {
                let own = assignment.paper(&seat)?.items.into_iter().filter(|it| !it.is_dropped);
                items.extend(
                    own.filter(|it| seen.insert((it.name.clone(), it.variant.draw.describe()))),
                );
            }
        }
        let prepare = |item: &quiz::Item| {
            self.marker.vet(item).with_context(|| format!("{} cannot be graded", item.name))
        };
        in_parallel(&items, prepare).into_iter().collect()
    }

    fn due(&self, assignment: &Assignment) -> Result<Vec<Seat>> {
        let pupils = self.records.unmarked(&assignment.quiz.id)?.into_iter();
        let mut seats =
            pupils.map(|pupil| self.seat(assignment, pupil)).collect::<Result<Vec<_>>>()?;
        seats.retain(|seat| seat.phase(now()) == Phase::Finished);
        Ok(seats)
    }

    fn mark_all(
        &self,
        assignment: &Assignment,
        seats: &[Seat],
        progress: &ProgressBar,
    ) -> Result<Vec<Marked>> {
        progress.set_length(seats.len() as u64);
        let mark = |seat: &Seat| self.mark(assignment, seat).inspect(|_| progress.inc(1));
        in_parallel(seats, mark).into_iter().collect()
    }

    fn mark(&self, assignment: &Assignment, seat: &Seat) -> Result<Marked> {
        let sheet = seat.sheet.as_ref().context("there is no sheet to mark")?;
        let grade = self.marker.grade(&assignment.paper(seat)?, sheet, seat.pupil.student.clone());
        Ok((seat.pupil.key, seat.revision, grade))
    }
}

fn rest_after_failure(result: Result<()>) {
    if let Err(error) = result {
        super::server::log(&error.context("marking failed, and will be tried again"));
        thread::sleep(PAUSE * 20);
    }
}
