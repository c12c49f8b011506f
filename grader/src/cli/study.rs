//! `asif study` and `asif review`: the course as a conversation in the terminal, or with a pipe.

use super::draft::DraftFile;
use super::learner::{read_answer, summary};
use super::terminal::{self, BOLD, CODE, FAINT, complain, read_line};
use crate::learner::Learner;
use crate::quiz::local_time;
use anyhow::Result;
use course::question::{Question, Variant};
use course::text::counted;
use course::tutor::{Reply, Tutor, Verdict};
use jiff::Timestamp;
use rustyline::{DefaultEditor, ExternalPrinter};
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{thread, time::Duration};

const HELP: &str = "Type your answer, or: hint, reveal, skip, source, quit.";
const DRAFT_HELP: &str = "Each save is graded. Or: check grades it now, edit opens it in $EDITOR, \
                          reset starts again, and @FILE gives another file.";

/// How often a working file is read, to see whether it was saved.
const GLANCE: Duration = Duration::from_millis(150);

/// Whether to go on to what comes next, or to stop studying.
type GoOn = ControlFlow<()>;

pub fn study(learner: &Learner, only: Option<String>) -> Result<u8> {
    let tutor = &learner.tutor();
    let exercises = match &only {
        Some(id) => vec![tutor.course.exercise(id)?],
        None => tutor.unfinished()?,
    };
    let editor = DefaultEditor::new()?;
    let mut session =
        Session { tutor, home: learner.store.home(), editor, out: anstream::stdout() };
    if exercises.is_empty() {
        writeln!(session.out, "No question is open. `asif study EXERCISE` takes one again.")?;
    }
    for (index, exercise) in exercises.into_iter().enumerate() {
        if index > 0 && session.pause()?.is_break()
            || session.exercise(&tutor.variant(exercise.id())?)?.is_break()
        {
            break;
        }
    }
    writeln!(session.out, "{}", summary(&tutor.tally(&tutor.course.exercises)?))?;
    Ok(0)
}

/// With `early`, also the questions that are not due yet.
pub fn review(learner: &Learner, early: bool) -> Result<u8> {
    let (tutor, editor) = (&learner.tutor(), DefaultEditor::new()?);
    let mut session =
        Session { tutor, home: learner.store.home(), editor, out: anstream::stdout() };
    let due =
        tutor.rounds()?.into_iter().filter(|round| early || round.due <= tutor.progress.now());
    for (index, round) in due.enumerate() {
        if index > 0 && session.pause()?.is_break()
            || session.exercise(&tutor.round_variant(&round)?)?.is_break()
        {
            break;
        }
    }
    let rounds = tutor.rounds()?;
    let left = counted(rounds.iter().map(|round| round.questions.len()).sum::<usize>(), "question");
    match rounds.first() {
        None => writeln!(session.out, "Nothing is left to review."),
        Some(next) if next.due <= tutor.progress.now() => {
            writeln!(session.out, "Still to review: {left}.")
        }
        Some(next) => {
            let due = local_time(Timestamp::from_second(next.due)?);
            writeln!(
                session.out,
                "Still to review: {left}, from {due}. `asif review --now` does not wait."
            )
        }
    }?;
    Ok(0)
}

struct Session<'a> {
    tutor: &'a Tutor<'a>,
    /// The folder that holds the learner's progress.
    home: &'a Path,
    editor: DefaultEditor,
    out: anstream::Stdout,
}

impl Session<'_> {
    /// Asks the open questions, or all of them again if none is open.
    fn exercise(&mut self, variant: &Variant) -> Result<GoOn> {
        writeln!(
            self.out,
            "{BOLD}━━ {}{BOLD:#} {FAINT}({}){FAINT:#}\n",
            variant.title, variant.id
        )?;
        terminal::exercise(&mut self.out, variant)?;
        writeln!(self.out, "{FAINT}{HELP}{FAINT:#}\n")?;
        let mut is_any_open = false;
        for question in &variant.questions {
            is_any_open |= !self.tutor.standing(variant, question)?.state.is_settled();
        }
        for (question, number) in variant.questions.iter().zip(1..) {
            let standing = self.tutor.standing(variant, question)?;
            if standing.state.is_settled() && is_any_open {
                continue;
            }
            let (count, id, flags) = (variant.questions.len(), &question.id, &question.flags_text);
            writeln!(
                self.out,
                "{BOLD}Question {number} of {count}{BOLD:#} {FAINT}({id}){FAINT:#}, at {flags}"
            )?;
            terminal::question(&mut self.out, question, question.options())?;
            if !standing.hints.is_empty() {
                terminal::hints(&mut self.out, &standing, 0)?;
            }
            if self.ask(variant, question)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn ask(&mut self, variant: &Variant, question: &Question) -> Result<GoOn> {
        let answer = self.tutor.standing(variant, question)?.answer;
        let mut draft = DraftFile::open(self.home, variant, question, answer.as_deref())?;
        if let Some(DraftFile { path, .. }) = &draft {
            writeln!(
                self.out,
                "Edit {CODE}{}{CODE:#}\n{FAINT}{DRAFT_HELP}{FAINT:#}",
                path.display()
            )?;
        }
        let tutor = self.tutor;
        let grade = |answer: String| tutor.answer(variant, question, &answer);
        let mut has_passed = false;
        loop {
            let line = match &mut draft {
                Some(draft) => self.read_watching(draft, |text| {
                    let reply = grade(text)?;
                    has_passed |= reply.verdict == Some(Verdict::Correct);
                    Ok(reply)
                }),
                None => read_line(&mut self.editor, "> "),
            };
            let Some(line) = line? else { return Ok(Break(())) };
            let reply = match line.trim().trim_start_matches(':').to_lowercase().as_str() {
                "" if has_passed => return Ok(Continue(())),
                "" => continue,
                "quit" | "q" => return Ok(Break(())),
                "skip" => return Ok(writeln!(self.out).map(Continue)?),
                "help" | "?" => {
                    writeln!(
                        self.out,
                        "{HELP} Put quotes around an answer that is one of these words."
                    )?;
                    continue;
                }
                "source" => {
                    terminal::exercise(&mut self.out, variant)?;
                    terminal::question(&mut self.out, question, question.options())?;
                    continue;
                }
                "hint" => {
                    let seen = self.tutor.standing(variant, question)?.hints.len();
                    terminal::hints(&mut self.out, &self.tutor.hint(variant, question)?, seen)?;
                    continue;
                }
                "reveal" => self.tutor.reveal(variant, question),
                "check" if let Some(draft) = &mut draft => draft.read().and_then(grade),
                "edit" if let Some(draft) = &mut draft => {
                    draft.edit().and_then(|()| draft.read()).and_then(grade)
                }
                "reset" if let Some(draft) = &mut draft => {
                    if let Some(kept) = draft.reset()? {
                        writeln!(self.out, "Your version is kept as {}.", kept.display())?;
                    }
                    writeln!(self.out, "The file is the original again.")?;
                    continue;
                }
                _ => read_answer(line.trim()).and_then(grade),
            };
            let Ok(reply) = reply.map_err(|error| complain(format!("{error:#}"))) else { continue };
            terminal::reply(&mut self.out, &reply)?;
            match reply.verdict {
                None | Some(Verdict::Correct) => return Ok(Continue(())),
                Some(Verdict::Incorrect) => {
                    let hint = if reply.hints_left > 0 { "hint, " } else { "" };
                    writeln!(self.out, "{FAINT}Try again, or: {hint}reveal, skip.{FAINT:#}")?;
                }
                Some(Verdict::Invalid) => {}
            }
        }
    }

    /// Keeps the next exercise from scrolling the last evidence away.
    fn pause(&mut self) -> Result<GoOn> {
        if !std::io::stdin().is_terminal() {
            return Ok(Continue(()));
        }
        let line =
            read_line(&mut self.editor, "Press Enter for the next exercise, or type quit. ")?;
        Ok(if line.is_none_or(|line| line.trim().starts_with('q')) {
            Break(())
        } else {
            Continue(())
        })
    }

    /// Reads a line, and while waiting for it grades each save of `draft`.
    fn read_watching(
        &mut self,
        draft: &mut DraftFile,
        mut grade: impl FnMut(String) -> Result<Reply> + Send,
    ) -> Result<Option<String>> {
        // On a terminal this prints above the line that is being typed. A pipe has no such line.
        let mut printer = self.editor.create_external_printer().ok();
        let (reading, finished) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let watcher = scope.spawn(move || {
                while finished.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                    let Some(text) = draft.saved() else { continue };
                    let report = report_on_save(grade(text))?;
                    match &mut printer {
                        Some(printer) => printer.print(report)?,
                        None => io::stdout().write_all(report.as_bytes())?,
                    }
                }
                anyhow::Ok(())
            });
            let line = read_line(&mut self.editor, "> ");
            drop(reading);
            watcher.join().expect("grading does not panic").and(line)
        })
    }
}

/// In colour if standard output would be.
fn report_on_save(reply: Result<Reply>) -> Result<String> {
    let colours = anstream::AutoStream::choice(&io::stdout());
    let mut out = anstream::AutoStream::new(Vec::new(), colours);
    writeln!(out, "{FAINT}── saved{FAINT:#}")?;
    match reply {
        Ok(reply) => {
            terminal::reply(&mut out, &reply)?;
            let next = match reply.verdict {
                Some(Verdict::Correct) => "Press Enter to go on.",
                _ => "Save again when you are ready, or: hint, reveal, skip.",
            };
            writeln!(out, "{FAINT}{next}{FAINT:#}")?;
        }
        Err(error) => writeln!(out, "{error:#}")?,
    }
    Ok(String::from_utf8(out.into_inner())?)
}
