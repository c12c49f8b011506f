//! The learner's one-step commands.

use super::arguments::QuestionOptions;
use super::terminal::{self, BOLD, CODE, FAINT, GOOD, NOTICE};
use super::{FAILURE, TROUBLE};
use crate::disk;
use crate::learner::Learner;
use crate::web::Server;
use anyhow::Result;
use course::question::{Question, Variant};
use course::text::{self, counted};
use course::tutor::{Reply, Stage, Tally, Tutor, Verdict};
use serde::Serialize;
use std::io::Write;
use std::path::Path;

const BAR_WIDTH: usize = 16;

pub fn status(tutor: &Tutor) -> Result<u8> {
    let mut out = anstream::stdout().lock();
    writeln!(
        out,
        "{BOLD}asif{BOLD:#}: predict what the optimizer does, then see what really ran.\n"
    )?;
    for (title, exercises) in tutor.course.chapters() {
        let Tally { settled, questions, .. } = tutor.tally(exercises)?;
        let filled = BAR_WIDTH * settled / questions.max(1);
        let (done, open) = ("━".repeat(filled), "·".repeat(BAR_WIDTH - filled));
        writeln!(
            out,
            "  {GOOD}{done}{GOOD:#}{FAINT}{open}{FAINT:#} {settled:>3}/{questions:<3} {title}"
        )?;
    }
    writeln!(out, "\n{}", summary(&tutor.tally(&tutor.course.exercises)?))?;
    if tutor.rounds()?.first().is_some_and(|round| round.due <= tutor.progress.now()) {
        writeln!(out, "Questions that you missed are due again: {CODE}asif review{CODE:#}")?;
    }
    let Some(next) = tutor.unfinished()?.first().copied() else {
        writeln!(out, "You have finished the course.")?;
        return Ok(0);
    };
    let course = tutor.course.root.as_ref().map(|root| format!(" --course {}", root.display()));
    let course = course.unwrap_or_default();
    writeln!(out, "Next: {BOLD}{}{BOLD:#} ({})\n", tutor.draw(next)?.title, next.id())?;
    writeln!(out, "  {CODE}asif serve{course}{CODE:#}   read the book and answer in your browser")?;
    writeln!(out, "  {CODE}asif study{course}{CODE:#}   answer here, in the terminal")?;
    Ok(0)
}

pub fn summary(tally: &Tally) -> String {
    let (questions, points) =
        (counted(tally.questions, "question"), counted(tally.points_possible, "point"));
    format!("You have solved {} of {questions}, for {} of {points}.", tally.solved, tally.points)
}

#[derive(Serialize)]
struct ListedExercise {
    id: String,
    chapter: String,
    title: String,
    state: Stage,
    question_ids: Vec<String>,
    kinds: Vec<&'static str>,
    #[serde(flatten)]
    tally: Tally,
}

pub fn list(tutor: &Tutor, json: bool) -> Result<u8> {
    let mut chapters = Vec::new();
    for (title, exercises) in tutor.course.chapters() {
        let listed = exercises.iter().map(|exercise| {
            let (variant, tally) = (tutor.draw(exercise)?, tutor.tally([exercise])?);
            let kinds = variant.questions.iter().map(|question| question.kind.name()).collect();
            let question_ids = variant.questions.into_iter().map(|question| question.id).collect();
            let (chapter, state) = (exercise.chapter.clone(), tally.stage());
            Ok(ListedExercise {
                id: variant.id,
                chapter,
                title: variant.title,
                state,
                question_ids,
                kinds,
                tally,
            })
        });
        chapters.push((title, listed.collect::<Result<Vec<_>>>()?));
    }
    let all = || chapters.iter().flat_map(|(_, listed)| listed);
    if json {
        return terminal::print_json(&all().collect::<Vec<_>>()).map(|()| 0);
    }
    let width = all().map(|listed| listed.id.chars().count()).max().unwrap_or(0);
    let mut out = anstream::stdout().lock();
    for (chapter, listed) in &chapters {
        writeln!(out, "{BOLD}{chapter}{BOLD:#}")?;
        for ListedExercise { id, title, state, tally, .. } in listed {
            let style = match state {
                Stage::New => FAINT,
                Stage::Started => NOTICE,
                Stage::Done => GOOD,
            };
            let score = format!("{}/{}", tally.solved, tally.questions);
            writeln!(
                out,
                "  {style}{state:<7}{style:#} {score:>5}  {CODE}{id:<width$}{CODE:#}  {title}"
            )?;
        }
    }
    Ok(0)
}

pub fn answer(root: Option<&Path>, target: &QuestionOptions, answer: &str) -> Result<u8> {
    let reply = consult(root, target, |tutor, variant, question| {
        tutor.answer(variant, question, &read_answer(answer)?)
    })?;
    if !target.json {
        let mut out = anstream::stdout().lock();
        terminal::reply(&mut out, &reply)?;
        if reply.verdict == Some(Verdict::Incorrect) {
            let hint = if reply.hints_left > 0 { "`asif hint` gives a hint, and " } else { "" };
            writeln!(out, "{FAINT}Try again; {hint}`asif reveal` shows the answer.{FAINT:#}")?;
        }
    }
    Ok(exit_status(&reply))
}

/// `@FILE` stands for the contents of the file.
pub fn read_answer(answer: &str) -> Result<String> {
    match answer.strip_prefix('@') {
        Some(path) => Ok(text::decode(&disk::read(Path::new(path))?)),
        None => Ok(answer.to_owned()),
    }
}

pub fn hint(root: Option<&Path>, target: &QuestionOptions) -> Result<u8> {
    let reply = consult(root, target, |tutor, variant, question| tutor.hint(variant, question))?;
    if !target.json {
        terminal::hints(&mut anstream::stdout().lock(), &reply, 0)?;
    }
    Ok(0)
}

pub fn reveal(root: Option<&Path>, target: &QuestionOptions) -> Result<u8> {
    let reply = consult(root, target, |tutor, variant, question| tutor.reveal(variant, question))?;
    if !target.json {
        terminal::reply(&mut anstream::stdout().lock(), &reply)?;
    }
    Ok(exit_status(&reply))
}

/// Puts one request to the tutor. With `--json` there is one object even if that fails.
fn consult(
    root: Option<&Path>,
    target: &QuestionOptions,
    request: impl FnOnce(&Tutor, &Variant, &Question) -> Result<Reply>,
) -> Result<Reply> {
    let reply = super::open_learner(root, target.seed).and_then(|learner| {
        let tutor = learner.tutor();
        let variant =
            tutor.draw(tutor.course.any_exercise(&target.exercise)?)?.shown(tutor.bench)?;
        request(&tutor, &variant, variant.question(&target.question)?)
    });
    match &reply {
        Ok(reply) if target.json => terminal::print_json(reply)?,
        Err(error) if target.json => {
            terminal::print_json(&Reply::default().invalid(format!("{error:#}")))?
        }
        _ => {}
    }
    reply
}

fn exit_status(reply: &Reply) -> u8 {
    match reply.verdict {
        None | Some(Verdict::Correct) => 0,
        Some(Verdict::Incorrect) => FAILURE,
        Some(Verdict::Invalid) => TROUBLE,
    }
}

pub fn serve(learner: Learner, port: Option<u16>, open_browser: bool) -> Result<u8> {
    let server = Server::bind(learner, port)?;
    let url = server.url()?;
    writeln!(anstream::stdout(), "The course is at {url} until you press Ctrl-C.")?;
    if open_browser {
        // The URL is on the screen, so a machine without a desktop needs no complaint.
        std::thread::spawn(move || open::that(url));
    }
    server.run().map(|()| 0)
}
