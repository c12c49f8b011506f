//! `asif class`: making, changing and serving a class.

mod arguments;
mod people;
mod reports;
mod times;

pub use arguments::ClassCommand;

use super::terminal::{NOTICE, complain};
use crate::class::desk::{Desk, Order, Receipt, Subject, one_line};
use crate::class::staff::{Role, Staff};
use crate::class::{self, Class, Drift, EnrolledStudent, Records};
use anyhow::{Context, Result};
use arguments::{AssignOptions, ClassQuiz, StudentWork};
use std::io::Write;
use std::net::{IpAddr, TcpListener};
use std::path::Path;

pub fn run(root: Option<&Path>, command: ClassCommand) -> Result<u8> {
    let at =
        |path: &Path, work: &dyn Fn(&Desk) -> Result<u8>| work(&desk(&Class::open(path, root)?)?);
    let change =
        |path: &Path, work: &dyn Fn(&Desk) -> Result<Receipt>| at(path, &|desk| tell(work(desk)?));
    let rule = |work: &StudentWork,
                act: &dyn Fn(&Desk, &str, &EnrolledStudent) -> Result<Receipt>| {
        change(&work.target.class, &|desk| {
            act(desk, &work.target.quiz, &desk.student(&work.student)?)
        })
    };
    match command {
        ClassCommand::Create { enrolment, title, quizzes } => {
            people::create(root, &enrolment, title, &quizzes)
        }
        ClassCommand::Enrol(enrolment) => {
            change(&enrolment.class, &|desk| desk.enrol(&enrolment.read()?))
        }
        ClassCommand::Links { site, out } => people::links(&site, out.as_deref()),
        ClassCommand::Reissue { site, student, .. } => {
            at(&site.class, &|desk| people::reissue(desk, &site, student.as_deref()))
        }
        ClassCommand::Staff { site, add: Some(name), sections, instructor, .. } => {
            at(&site.class, &|desk| {
                let (staff, token) = desk.appoint(&name, instructor, &sections)?;
                say(format!("{}, {}: {}", staff.name, staff.post(), site.link("i", &token)))
            })
        }
        ClassCommand::Staff { site, revoke: Some(name), .. } => {
            change(&site.class, &|desk| desk.revoke(&name))
        }
        ClassCommand::Staff { site, .. } => people::staff(&site),
        ClassCommand::Preview { site, section } => {
            at(&site.class, &|desk| say(site.link("s", &desk.preview(section.as_deref())?)))
        }

        ClassCommand::Assign(options) => change(&options.class, &|desk| assign(desk, &options)),
        ClassCommand::Unassign { target, sections } => {
            change(&target.class, &|desk| desk.unassign(&target.quiz, &sections))
        }
        ClassCommand::Book { class, open, close } => at(&class, &|desk| {
            if !open.is_empty() || !close.is_empty() {
                tell(desk.open_chapters(&close, &open)?)?;
            }
            reports::chapters(desk)
        }),
        ClassCommand::Gradebook { class, category, weight, drop, slip_days } => {
            change(&class, &|desk| {
                let notes = slip_days
                    .map(|days| desk.allow_slip_days(days))
                    .transpose()?
                    .unwrap_or_default()
                    .notes;
                category.as_deref().map(|name| desk.weigh(name, weight, drop)).transpose()?;
                Ok(Receipt { notes, ..desk.policy()? })
            })
        }
        ClassCommand::Release { target, scores } => {
            change(&target.class, &|desk| desk.release(&target.quiz, scores))
        }
        ClassCommand::Regrade { target, apply, json } => {
            at(&target.class, &|desk| reports::regrade(desk, &target.quiz, apply, json))
        }

        ClassCommand::Override { work, points, extra_credit, reason } => {
            rule(&work, &|desk, id, who| {
                desk.override_score(id, who, points, extra_credit, &reason)
            })
        }
        ClassCommand::Excuse { work, reason } => {
            rule(&work, &|desk, id, who| desk.excuse(id, who, &reason))
        }
        ClassCommand::Reopen { work, minutes, reason } => {
            rule(&work, &|desk, id, who| desk.reopen(id, who, minutes, &reason))
        }
        ClassCommand::Fresh { work, due, exercises, reason } => {
            rule(&work, &|desk, id, who| desk.grant_afresh(id, who, &exercises, due, &reason))
        }
        ClassCommand::Undo { class, number, reason } => {
            change(&class, &|desk| desk.undo(number, &reason))
        }
        ClassCommand::Extend(options) => at(&options.class, &|desk| times::extend(desk, &options)),
        ClassCommand::Late(ClassQuiz { class, quiz }) => {
            at(&class, &|desk| times::list_late(desk.class, &quiz))
        }
        ClassCommand::Accept { target, student, question, even_after_key } => {
            at(&target.class, &|desk| {
                times::accept(desk, &target.quiz, &student, question.as_deref(), even_after_key)
            })
        }

        ClassCommand::View { class, student } => at(&class, &|desk| reports::view(desk, &student)),
        ClassCommand::Log { class, json } => at(&class, &|desk| reports::log(desk, json)),
        ClassCommand::Behind { class } => at(&class, &reports::behind),
        ClassCommand::Misconceptions { class } => at(&class, &reports::misconceptions),
        ClassCommand::Alike(ClassQuiz { class, quiz }) => {
            at(&class, &|desk| reports::alike(desk, &quiz))
        }
        ClassCommand::Export { class, quiz: Some(id), options, sections, .. } => {
            at(&class, &|desk| reports::export(desk, &id, &options, &sections))
        }
        ClassCommand::Export { class, options, sections, .. } => {
            at(&class, &|desk| reports::export_all(desk, &options, &sections))
        }

        ClassCommand::Serve { class, port, host } => serve(Class::open(&class, root)?, host, port),
        ClassCommand::Backup { class, copy } => {
            Records::open(&class)?.back_up(&copy)?;
            say(format!("Wrote {}.", copy.display()))
        }
    }
}

/// Whoever can open the file is an instructor. The log has the name of their account.
fn desk(class: &Class) -> Result<Desk<'_>> {
    let mut names =
        ["ASIF_USER", "USER", "USERNAME"].into_iter().filter_map(|it| std::env::var(it).ok());
    let name =
        one_line("a name", &names.find(|it| !it.trim().is_empty()).unwrap_or("Instructor".into()))?;
    Ok(Desk { class, staff: Staff { name, role: Role::Instructor } })
}

fn assign(desk: &Desk, options: &AssignOptions) -> Result<Receipt> {
    let id = options.quiz.clone().unwrap_or_default();
    let subject = match &options.chapter {
        Some(chapter) => Subject::Chapter(chapter.clone()),
        None if !options.exercises.is_empty() => {
            Subject::Exercises { id, names: options.exercises.clone() }
        }
        None if options.homework => Subject::QuizAsHomework(id),
        None if options.closes.is_some() || options.minutes.is_some() => Subject::Quiz(id),
        None => Subject::Named(id),
    };
    let order = Order {
        sections: options.sections.clone(),
        opens: options.opens,
        category: options.category.clone(),
        closes: options.closes,
        minutes: options.minutes,
        is_open_book: options.book.as_ref().map(|it| it == "open"),
        reopens: options.reopen,
        widens: options.everybody,
        dropped: options.drop.clone(),
        due: options.due,
        attempts: options.attempts,
        late_minutes: options.late,
        penalty: options.penalty,
        title: options.title.clone(),
    };
    desk.assign(&subject, order)
}

/// While a student's clock is running, nothing may delay the saving of answers. The quizzes are then
/// vetted beside the server, and trouble is only reported.
fn serve(class: Class, host: IpAddr, port: u16) -> Result<u8> {
    let prepare = |class: &Class| {
        match class.refresh_book() {
            Ok(edited) => edited.iter().for_each(|id| note(&Drift::Edited.described(id))),
            Err(error) => note(&format!("the book does not follow the course's folder: {error:#}")),
        }
        class.prepare()?.iter().for_each(|(quiz, drift)| note(&drift.described(quiz)));
        anyhow::Ok(())
    };
    let is_urgent = class.is_in_session()?;
    if !is_urgent {
        prepare(&class)?;
    }
    let listener = TcpListener::bind((host, port))
        .with_context(|| format!("cannot listen on port {port} of {host}"))?;
    if !host.is_loopback() {
        complain(format!(
            "{NOTICE}note:{NOTICE:#} without a TLS proxy, links cross the network in the clear"
        ));
    }
    let (address, secret) = (listener.local_addr()?, class.records.about()?.secret);
    say(format!(
        "The instructor's page is at http://{address}/i/{secret} until you press Ctrl-C."
    ))?;
    class::serve(class, listener, move |class| {
        if is_urgent && let Err(error) = prepare(class) {
            complain(format!("error: {error:#}"));
        }
    })?;
    Ok(0)
}

/// Gives the exit status of success, as [`tell`] does.
fn say(line: impl std::fmt::Display) -> Result<u8> {
    writeln!(anstream::stdout(), "{line}")?;
    Ok(0)
}

fn note(text: &str) {
    complain(format!("note: {text}"));
}

fn tell(Receipt { lines, notes }: Receipt) -> Result<u8> {
    let told = lines.iter().try_fold(0, |_, line| say(line));
    notes.iter().for_each(|it| note(it));
    told
}
