//! Setting a quiz or homework, changing its terms, and taking it back.

use super::typed::Attempts;
use super::{Desk, Receipt, one_line};
use crate::class::audience::Audience;
use crate::class::homework_terms::{HomeworkTerms, LateWindow, Origin, Penalty};
use crate::class::quiz::{Barrier, faults};
use crate::class::records::{AssignmentTerms, QuizPolicy};
use crate::class::rulings::Act;
use crate::class::{Assigned, Assignment, Drift, Homework};
use crate::quiz::{later, local_time, now, time_span};
use anyhow::{Context, Result, bail, ensure};
use course::content::quiz::{Pool, split_name};
use course::content::{Course, Exercise, Schedule, numbered};
use course::format::is_id;
use course::text::{counted, excerpt, suggest};
use jiff::Timestamp;
use std::collections::{BTreeMap, BTreeSet};

const DAY_MINUTES: u32 = 24 * 60;

/// What is to be assigned.
pub enum Subject {
    /// A quiz of the course, or anything that is assigned already.
    Named(String),
    Quiz(String),
    QuizAsHomework(String),
    Chapter(String),
    /// Each is `EXERCISE` or `EXERCISE/QUESTION`. They join any that the homework has.
    Exercises {
        id: String,
        names: Vec<String>,
    },
}

/// The terms to change. What is left out stays as it is.
#[derive(Default)]
pub struct Order {
    /// Whom the times are for. With none, everybody who has it.
    pub sections: Vec<String>,
    /// Whether what only some sections have is to go to the whole class.
    pub widens: bool,
    pub opens: Option<Timestamp>,
    pub category: Option<String>,
    // For a quiz.
    pub closes: Option<Timestamp>,
    pub minutes: Option<u32>,
    pub is_open_book: Option<bool>,
    pub reopens: bool,
    // For homework.
    pub due: Option<Timestamp>,
    pub attempts: Option<Attempts>,
    pub late_minutes: Option<u32>,
    pub penalty: Option<Penalty>,
    pub title: Option<String>,
    /// Each is `EXERCISE` or `EXERCISE/QUESTION`.
    pub dropped: Vec<String>,
}

impl Desk<'_> {
    pub fn assign(&self, subject: &Subject, mut order: Order) -> Result<Receipt> {
        self.as_instructor()?;
        order.sections = self.known_sections(&order.sections)?;
        order.category = order.category.as_deref().map(category_name).transpose()?;
        let is_past =
            order.due.or(order.closes).is_some_and(|date| later(date, DAY_MINUTES) < now());
        let mut receipt = match subject {
            Subject::Named(id)
                if self.class.records.homework_ever()?.iter().all(|it| it.id != *id) =>
            {
                self.assign_quiz(id, order)
            }
            Subject::Quiz(id) => self.assign_quiz(id, order),
            _ => self.assign_homework(subject, order),
        }?;
        receipt.notes.extend(is_past.then(|| "that date has passed; is its year right?".into()));
        Ok(receipt)
    }

    fn assign_quiz(&self, quiz: &str, order: Order) -> Result<Receipt> {
        let (class, Order { sections, opens, closes, minutes, .. }) = (self.class, &order);
        ensure!(
            order.due.is_none()
                && order.attempts.is_none()
                && order.late_minutes.is_none()
                && order.penalty.is_none()
                && order.title.is_none()
                && order.dropped.is_empty(),
            "a due date, attempts, a late window and a title are for homework. A quiz closes (--closes), \
             unless you assign it as homework (--homework), with hints and verdicts"
        );
        ensure!(
            class.records.homework()?.iter().all(|it| it.id != quiz),
            "`{quiz}` is assigned as homework already"
        );
        let unassigned = || AssignmentTerms {
            policy: QuizPolicy { audience: Audience::nobody(), ..QuizPolicy::default() },
            ..AssignmentTerms::default()
        };
        let mut terms = class.records.terms(quiz)?.unwrap_or_else(unassigned);
        let times = Schedule { opens: *opens, closes: *closes, minutes: *minutes };
        terms.policy.audience.admit(&mut terms.schedule, sections, times, order.widens);
        terms.policy.category = order.category.or(terms.policy.category);
        terms.policy.is_open_book = order.is_open_book.unwrap_or(terms.policy.is_open_book);
        let notes = Vec::from_iter(class.assign(quiz, terms)?.map(|drift| drift.described(quiz)));
        class.records.forget_homework(quiz)?;
        let assignment = class.assignment(quiz)?;
        let mut receipt = self.noted(quiz, Receipt { lines: assignment.described(), notes })?;

        let mut barred = Vec::new();
        for seat in class.seats(&assignment)? {
            let seat = seat?;
            barred.extend(
                (seat.obstacle(now()) == Some(Barrier::Shown) && !seat.is_handed_in())
                    .then_some(seat.enrolled.key),
            );
        }
        let who =
            format!("{} who ran out of time and saw the answers", counted(barred.len(), "student"));
        if order.reopens && !barred.is_empty() {
            for key in barred {
                class.records.rule(&self.ruling(
                    quiz,
                    Some(key),
                    Act::Reopen { until: None },
                    "",
                )?)?;
            }
            receipt.lines.push(format!("It is open again for {who}."));
        } else if !barred.is_empty() {
            receipt
                .lines
                .push(format!("It stays closed for {who}; --reopen lets them change theirs."));
        }
        self.add_advice(&Assigned::Quiz(assignment), receipt)
    }

    fn assign_homework(&self, subject: &Subject, mut order: Order) -> Result<Receipt> {
        let class = self.class;
        ensure!(
            order.closes.is_none()
                && order.minutes.is_none()
                && order.is_open_book.is_none()
                && !order.reopens,
            "a closing time, a time limit and a closed book are for a quiz. Homework is due (--due), and may \
             have a late window (--late)"
        );
        let (kept, folder) = (class.book()?, class.folder());
        let id = match subject {
            Subject::Chapter(name) => chapter_named(folder.as_ref().unwrap_or(&kept.course), name)?,
            Subject::Named(id)
            | Subject::Quiz(id)
            | Subject::QuizAsHomework(id)
            | Subject::Exercises { id, .. } => id.clone(),
        };
        if class.records.terms(&id)?.is_some_and(|it| it.policy.audience.is_nobody()) {
            class.records.forget_quiz(&id)?;
        }
        ensure!(class.records.terms(&id)?.is_none(), "`{id}` is assigned as a quiz already");
        let earlier = class.records.homework_ever()?.into_iter().find(|it| it.id == id);
        order.widens |= matches!(subject, Subject::Chapter(_)) && order.due.is_some();
        // Once a student has answered, only a regrading takes edits, and only a list of exercises adds questions.
        let is_begun = earlier.as_ref().map(|it| self.is_begun(it)).transpose()?.unwrap_or(false);
        let keeps_questions = matches!(subject, Subject::Named(_))
            || is_begun && !matches!(subject, Subject::Exercises { .. });
        let (mut terms, book) = match earlier {
            Some(earlier) if keeps_questions => {
                // While it was withdrawn, the book may have lost one of its exercises.
                earlier
                    .exercises()
                    .iter()
                    .try_for_each(|it| kept.course.any_exercise(it).map(drop))?;
                (earlier, None)
            }
            earlier => {
                let folder = folder?;
                ensure!(folder.faults.is_empty(), "the course has faults:{}", faults(&folder));
                let mut renewed = earlier
                    .as_ref()
                    .filter(|_| !is_begun)
                    .map(HomeworkTerms::exercises)
                    .unwrap_or_default();
                let others = class.records.homework()?;
                renewed.retain(|it| {
                    others.iter().all(|other| other.id == id || !other.exercises().contains(it))
                });
                let book = class.proposed_book(&folder, &renewed)?;
                let new = new_homework(&id, subject, &folder, &book)?;
                class.vet_homework(&new, &book)?;
                let terms = match earlier {
                    Some(earlier) if matches!(subject, Subject::Exercises { .. }) => {
                        earlier.joined_by(new)
                    }
                    Some(earlier) => HomeworkTerms {
                        origin: new.origin,
                        pools: new.pools,
                        free: new.free,
                        intro: new.intro,
                        ..earlier
                    },
                    None => new,
                };
                (terms, Some(book))
            }
        };
        let slip_days = class.records.about()?.settings.slip_days;
        terms.take(order, slip_days)?;
        let files = book.as_ref().map(|it| &it.files).filter(|files| **files != kept.course.files);
        class.records.set_homework(&terms, files, &[])?;
        class.follow_course()?;
        let receipt =
            self.noted(&id, Receipt { lines: terms.described(slip_days), notes: Vec::new() })?;
        self.add_advice(&Assigned::Homework(class.homework_of(terms)?), receipt)
    }

    fn is_begun(&self, terms: &HomeworkTerms) -> Result<bool> {
        for enrolled in self.class.records.everybody_ever()? {
            let tries = self.class.records.tries(enrolled.key)?;
            if terms.questions().any(|name| tries.contains_key(name)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells of what an assignment does to the book and to the total.
    fn add_advice(&self, assigned: &Assigned, mut receipt: Receipt) -> Result<Receipt> {
        let (id, term) = (assigned.id(), self.class.term(now())?);
        let exercises = |it: &Assigned| -> BTreeSet<String> {
            it.questions().into_iter().map(|name| split_name(name).0.to_owned()).collect()
        };
        let own = exercises(assigned);
        for other in term
            .assigned
            .iter()
            .filter(|it| matches!(it, Assigned::Quiz(_)) != matches!(assigned, Assigned::Quiz(_)))
        {
            let shared = exercises(other).intersection(&own).count();
            if shared > 0 {
                let shared = counted(shared, "exercise");
                receipt.notes.push(format!(
                    "`{id}` and `{}` share {shared}, so the homework is practice for the quiz",
                    other.id()
                ));
            }
        }
        if let Assigned::Quiz(quiz) = assigned
            && !quiz.edition.course.exercises.is_empty()
            && !self.class.records.is_started(id)?
        {
            let public = counted(quiz.edition.course.exercises.len(), "exercise");
            receipt.notes.push(format!("`{id}` asks {public} of the book, which students cannot open there until its answers are out"));
        }
        let category = term.categories.iter().find(|it| it.name == assigned.category());
        if term.is_weighted() && category.is_some_and(|it| it.weight.is_none()) {
            receipt.notes.push(format!(
                "the category `{}` has no weight, so `{id}` adds nothing to the total",
                assigned.category()
            ));
        }
        Ok(receipt)
    }

    /// From the whole class, or from these sections. Nobody's work is deleted.
    pub fn unassign(&self, id: &str, sections: &[String]) -> Result<Receipt> {
        self.as_instructor()?;
        let (records, sections) = (&self.class.records, self.known_sections(sections)?);
        let withdraw = |audience: &mut Audience| {
            ensure!(
                sections.is_empty() || !audience.is_whole_class,
                "the whole class has `{id}`, so it cannot be withdrawn from one section; excuse its students"
            );
            if let Some(section) = sections.iter().find(|it| !audience.sections.contains_key(*it)) {
                bail!("the section {section} does not have `{id}`");
            }
            audience.is_withdrawn =
                sections.is_empty() || audience.sections.keys().all(|it| sections.contains(it));
            audience.sections.retain(|it, _| audience.is_withdrawn || !sections.contains(it));
            Ok(())
        };
        let lines = match self.class.assigned(id)? {
            Assigned::Quiz(_) => {
                let mut terms = self.class.terms(id)?;
                withdraw(&mut terms.policy.audience)?;
                records.assign(id, &terms, None)?;
                self.class.assignment(id)?.described()
            }
            Assigned::Homework(Homework { mut terms, .. }) => {
                withdraw(&mut terms.audience)?;
                records.set_homework(&terms, None, &[])?;
                if terms.audience.is_withdrawn {
                    Vec::new()
                } else {
                    terms.described(records.about()?.settings.slip_days)
                }
            }
        };
        if lines.is_empty() {
            return self.noted(id, format!("`{id}` is withdrawn. Its terms and the students' work are kept, in case you assign it again."));
        }
        self.noted(id, Receipt { lines, notes: Vec::new() })
    }
}

/// The name of the chapter's folder, given that or its number.
pub fn chapter_named(course: &Course, name: &str) -> Result<String> {
    let chapters: Vec<_> = course.chapters().map(|(_, exercises)| &exercises[0].chapter).collect();
    let name = name.trim().trim_end_matches('/');
    let is_meant =
        |it: &&&String| it.eq_ignore_ascii_case(name) || name.parse() == Ok(numbered(it).0);
    match chapters.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [chapter] => Ok(chapter.to_string()),
        _ if let Some(chapter) = chapters.iter().find(|it| **it == name) => Ok(chapter.to_string()),
        _ => bail!("there is no chapter `{}`{}", excerpt(name), suggest(name, chapters)),
    }
}

pub fn category_name(name: &str) -> Result<String> {
    let name = one_line("a category's name", name)?.to_lowercase();
    ensure!(!name.is_empty(), "a category needs a name");
    Ok(name)
}

/// For nobody yet. Its exercises are the `book`'s, and a quiz's file is the `folder`'s.
fn new_homework(
    id: &str,
    subject: &Subject,
    folder: &Course,
    book: &Course,
) -> Result<HomeworkTerms> {
    let mut terms = HomeworkTerms {
        id: id.into(),
        title: id.into(),
        intro: None,
        origin: Origin::Exercises,
        pools: Vec::new(),
        free: BTreeSet::new(),
        schedule: Schedule::default(),
        audience: Audience::nobody(),
        given: BTreeMap::new(),
        added: BTreeMap::new(),
        attempts: None,
        late: None,
        category: None,
        is_released: false,
    };
    match subject {
        Subject::Chapter(_) => {
            let found = book.chapters().find(|(_, exercises)| exercises[0].chapter == id);
            let (title, exercises) =
                found.with_context(|| format!("there is no chapter `{id}`"))?;
            (terms.title, terms.origin) = (title, Origin::Chapter(id.into()));
            exercises.iter().try_for_each(|exercise| terms.add(exercise, None))?;
        }
        Subject::Exercises { names, .. } => {
            ensure!(
                is_id(id) && id.len() <= 100,
                "an ID is made of up to 100 letters, digits, `-`, `_` and `.`"
            );
            for name in names {
                let (exercise, question) = split_name(name.trim());
                terms.add(
                    book.any_exercise(exercise)?,
                    Some(question).filter(|it| !it.is_empty()),
                )?;
            }
            ensure!(!terms.pools.is_empty(), "name at least one exercise");
        }
        Subject::QuizAsHomework(_) | Subject::Quiz(_) | Subject::Named(_) => {
            let quiz = folder.quiz(id)?;
            (terms.title, terms.intro) = (quiz.title.clone(), quiz.intro.clone());
            (terms.origin, terms.pools) = (Origin::Quiz(id.into()), quiz.entries.clone());
            terms.schedule = Schedule { minutes: None, ..quiz.schedule };
            terms.drop(&quiz.dropped);
        }
    }
    Ok(terms)
}

impl HomeworkTerms {
    /// Adds one of an exercise's questions, or all of them.
    fn add(&mut self, exercise: &Exercise, only: Option<&str>) -> Result<()> {
        let variant = exercise.variant(0)?;
        let questions = only.map_or(Ok(&variant.questions[..]), |id| {
            variant.question(id).map(std::slice::from_ref)
        })?;
        for question in questions {
            let name = format!("{}/{}", variant.id, question.id);
            if self.questions().all(|it| it != name) {
                self.pools.push(Pool {
                    pool: vec![name],
                    draw: 1,
                    points: question.points,
                    attempts: 1,
                    shuffle: false,
                });
            }
        }
        Ok(())
    }

    fn joined_by(mut self, more: HomeworkTerms) -> HomeworkTerms {
        for pool in more.pools {
            if self.questions().all(|it| it != pool.pool[0]) {
                self.added.insert(pool.pool[0].clone(), now());
                self.pools.push(pool);
            }
        }
        self
    }

    fn take(&mut self, order: Order, slip_days: u32) -> Result<()> {
        let times = Schedule { opens: order.opens, closes: order.due, minutes: None };
        self.audience.admit(&mut self.schedule, &order.sections, times, order.widens);
        for name in &order.dropped {
            let named = self.questions().filter(|it| it == name || split_name(it).0 == name);
            let named: BTreeSet<_> = named.map(String::from).collect();
            ensure!(
                !named.is_empty(),
                "`{}` has no `{}`{}",
                self.id,
                excerpt(name),
                suggest(name, self.questions())
            );
            self.drop(&named);
        }
        ensure!(!self.pools.is_empty(), "no question would be left");
        let schedules = self.audience.schedules(self.schedule);
        ensure!(!schedules.iter().any(|it| it.1.is_backwards()), "it would be due before it opens");
        for section in
            order.sections.into_iter().chain(self.audience.is_whole_class.then(String::new))
        {
            self.given.entry(section).or_insert(now());
        }
        match order.attempts {
            Some(Attempts::Counted(limit)) => self.attempts = Some(limit),
            Some(Attempts::Unlimited) => self.attempts = None,
            None => {}
        }
        let minutes =
            order.late_minutes.or(self.late.map(|it| it.minutes)).filter(|&minutes| minutes > 0);
        let penalty = order.penalty.or(self.late.map(|it| it.penalty));
        let only_slip_days = (slip_days > 0).then_some(Penalty { percent: 100.0, is_daily: false });
        self.late = match (minutes, penalty.or(only_slip_days)) {
            (Some(minutes), Some(penalty)) => Some(LateWindow { minutes, penalty }),
            (Some(_), None) => bail!(
                "say what a late answer loses (--penalty 20%), or first give the class slip days"
            ),
            (None, _) if order.penalty.is_some() => {
                bail!("a penalty needs a late window (--late 2d)")
            }
            (None, _) => None,
        };
        if let Some(title) =
            order.title.map(|it| one_line("a title", &it)).transpose()?.filter(|it| !it.is_empty())
        {
            self.title = title;
        }
        self.category = order.category.or(self.category.take());
        Ok(())
    }

    pub fn described(&self, slip_days: u32) -> Vec<String> {
        let questions = counted(self.pools.iter().map(|it| it.draw).sum::<usize>(), "question");
        let mut lines = vec![format!(
            "`{}` is homework of {questions}, worth {}.",
            self.id,
            counted(self.possible(), "point")
        )];
        for (section, Schedule { opens, closes, .. }) in self.audience.schedules(self.schedule) {
            let due = match closes {
                Some(due) if due < now() => format!("was due on {}", local_time(due)),
                Some(due) => format!("is due on {}", local_time(due)),
                None => "has no due date".into(),
            };
            let whom = section.map_or("It".into(), |it| format!("For {it}, it"));
            lines.push(format!("{whom} {}, and {due}.", opening(opens)));
        }
        lines.extend((!self.audience.is_whole_class).then(|| "No other section has it.".into()));
        [lines, self.rules(slip_days)].concat()
    }
}

impl Assignment {
    /// A sentence for the whole class, and one for each section that has times of its own.
    pub fn described(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (section, Schedule { opens, closes, minutes }) in
            self.policy.audience.schedules(self.schedule)
        {
            let limit = minutes
                .map_or("no time limit".into(), |it| format!("a limit of {}", time_span(it)));
            let times = match closes {
                Some(closes) if closes <= now() => format!("closed on {}", local_time(closes)),
                Some(closes) => {
                    format!("{}, closes on {}, and has {limit}", opening(opens), local_time(closes))
                }
                None => format!("{}, never closes, and has {limit}", opening(opens)),
            };
            let whom = section.map(|it| format!("For {it}, ")).unwrap_or_default();
            lines.push(format!("{whom}`{}` {times}.", self.quiz().id));
        }
        if !self.policy.audience.is_whole_class && !lines.is_empty() {
            lines.push("No other section has it.".into());
        }
        if self.policy.is_open_book && !lines.is_empty() {
            lines.push("The book stays open during it.".into());
        }
        lines
    }
}

fn opening(opens: Option<Timestamp>) -> String {
    opens.map_or("is open".into(), |at| format!("opens on {}", local_time(at)))
}

impl Drift {
    pub fn described(&self, id: &str) -> String {
        match self {
            Drift::Edited => format!(
                "`{id}` has been edited since a student started it. The class keeps the version that it \
                 was shown, until `asif class regrade` with --apply"
            ),
            Drift::Unreadable(why) => format!("the class's own copy of `{id}` is used: {why:#}"),
        }
    }
}
