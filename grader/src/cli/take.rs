//! `asif quiz take`: a quiz as a conversation. The submission file is rewritten at each answer, so it
//! is also what a run resumes from.

use super::draft::DraftFile;
use super::learner::read_answer;
use super::terminal::{self, BAD, BOLD, CODE, FAINT, GOOD, complain, read_line};
use crate::disk;
use crate::quiz::folder::read_sheet;
use crate::quiz::{
    Answer, Clock, Deal, Marker, Outcome, Paper, PaperQuestion, Phase, Sheet, local_time, now,
    rules,
};
use crate::roster::Student;
use anyhow::{Context, Error, Result, bail, ensure};
use clap::Args;
use course::content::Course;
use course::format::Feedback;
use course::text::{counted, excerpt, pattern};
use course::tutor::Verdict;
use rustyline::DefaultEditor;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

const HELP: &str = "Type your answer, or: skip, back, go N, list, source, submit, quit.";
const DRAFT_HELP: &str = "Then type check to give it as your answer. Or: edit opens it in $EDITOR, \
                          and @FILE gives another file.";

#[derive(Args)]
pub struct TakeOptions {
    /// The quiz's ID, as `asif quiz list` shows it
    quiz: String,
    /// Your ID, login or email address, as your instructor's roster has it
    #[arg(long, value_name = "ID")]
    student: String,
    /// Your name
    #[arg(long)]
    name: Option<String>,
    /// The submission file [default: QUIZ-ID.json]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Extra time that you were granted; your instructor is told of it
    #[arg(long, value_name = "N")]
    extra_minutes: Option<u32>,
}

pub fn take(course: &Course, options: TakeOptions) -> Result<()> {
    let (quiz, student) = (course.quiz(&options.quiz)?, options.student.trim());
    ensure!(!student.is_empty(), "--student needs your ID, login or email address");
    let file_name =
        format!("{}-{}.json", quiz.id, pattern!(r"[^\w@.+-]").replace_all(student, "_"));
    let path = options.out.unwrap_or(file_name.into());
    let saved = path.exists().then(|| read_sheet(&path, quiz)).transpose();
    let saved = saved.with_context(|| format!("cannot resume from {}", path.display()))?;
    if let Some(Sheet { student: owner, .. }) = &saved {
        let is_own = Student::named(owner, None).answers_to(student);
        ensure!(is_own, "{} belongs to `{}`", path.display(), excerpt(owner));
    }
    let extra_minutes = options.extra_minutes.or(saved.as_ref().map(|it| it.extra_minutes));
    let clock = Clock::new(quiz.schedule, extra_minutes.unwrap_or(0));
    match clock.phase(saved.as_ref().map(Sheet::sitting), now()) {
        Phase::Early { opens } => bail!("the quiz opens on {}", local_time(opens)),
        Phase::Missed => bail!("the quiz has closed"),
        _ => {}
    }
    let dealt = saved.as_ref().map_or_else(Deal::default, |sheet| sheet.dealt.clone());
    let marker = Marker::default();
    let paper = marker.shown(Paper::new(course, quiz, student, &dealt)?)?;
    let mut out = anstream::stdout();
    writeln!(out, "{BOLD}━━ {}{BOLD:#}\n", quiz.title)?;
    let mut editor = DefaultEditor::new()?;
    if saved.is_none() {
        for paragraph in quiz.intro.iter().chain([&rules(quiz, &clock, now()).join(" ")]) {
            writeln!(out, "{}\n", terminal::prose(paragraph.trim()))?;
        }
        if std::io::stdin().is_terminal()
            && read_line(&mut editor, "Press Enter to start. ")?.is_none()
        {
            return Ok(());
        }
    }
    let mut sheet = saved.unwrap_or_else(|| Sheet::new(&paper, student, now()));
    (sheet.name, sheet.extra_minutes) = (options.name.or(sheet.name), clock.extra_minutes);
    if clock.phase(Some(sheet.sitting()), now()) != Phase::Finished {
        sheet.follow(&paper);
    }
    disk::write(&path, sheet.to_json()?.as_bytes())?;
    let items = paper.asked();
    let mut sitting = Sitting { paper: &paper, items, sheet, clock, marker, path, editor, out };
    sitting.ask()?;
    sitting.conclude()
}

struct Sitting<'a> {
    paper: &'a Paper<'a>,
    items: Vec<&'a PaperQuestion>,
    sheet: Sheet,
    clock: Clock,
    marker: Marker,
    path: PathBuf,
    editor: DefaultEditor,
    out: anstream::Stdout,
}

impl Sitting<'_> {
    fn phase(&self) -> Phase {
        self.clock.phase(Some(self.sheet.sitting()), now())
    }

    /// Past the last question is the place where one hands in.
    fn ask(&mut self) -> Result<()> {
        let end = self.items.len();
        let (mut at, mut shown) = (self.first_open(), None);
        while let Phase::Running { deadline } = self.phase() {
            if shown != Some(at) {
                self.show(at, shown)?;
                shown = Some(at);
            }
            let left = deadline.map(|deadline| deadline.duration_since(now()).as_secs());
            let prompt = left.map(|left| format!("[{}:{:02} left] ", left / 60, left % 60));
            let Some(line) = read_line(&mut self.editor, &(prompt.unwrap_or_default() + "> "))?
            else {
                break;
            };
            let command = line.trim().trim_start_matches(':').to_lowercase();
            match command.as_str() {
                "" => {}
                "quit" => break,
                "submit" => self.update(|sheet| {
                    sheet.handed_in.get_or_insert(now());
                    Ok(())
                })?,
                "skip" | "next" => at = end.min(at + 1),
                "back" => at = at.saturating_sub(1),
                "list" => self.list()?,
                "source" => shown = None,
                "help" | "?" => writeln!(self.out, "{HELP} Quote an answer that is one of these.")?,
                _ if let Some(Ok(number)) =
                    command.strip_prefix("go ").map(str::parse::<usize>) =>
                {
                    at = number.clamp(1, end + 1) - 1;
                }
                _ if at == end => writeln!(self.out, "Type submit, go N or quit.")?,
                _ => match self.answer(self.items[at], line.trim(), &command) {
                    Ok(moves_on) => at += usize::from(moves_on),
                    Err(error) => complain(super::describe(&error)),
                },
            }
        }
        Ok(())
    }

    fn first_open(&self) -> usize {
        let is_open = |item: &&PaperQuestion| {
            let standing = self.marker.standing(self.paper.quiz, item, &self.sheet);
            self.sheet.answers_to(item).is_empty()
                || standing.is_ok_and(|it| it.flaw.is_some() || it.attempts_left > Some(0))
        };
        self.items.iter().position(is_open).unwrap_or(self.items.len())
    }

    fn show(&mut self, at: usize, before: Option<usize>) -> Result<()> {
        let Some(&item) = self.items.get(at) else {
            self.list()?;
            return Ok(writeln!(self.out, "Type submit to hand in, go N to return, or quit.")?);
        };
        let (out, variant) = (&mut self.out, &item.variant);
        if before.is_none() {
            writeln!(out, "{FAINT}{HELP}{FAINT:#}\n")?;
        }
        if before.and_then(|at| self.items.get(at)).is_none_or(|it| it.variant.id != variant.id) {
            writeln!(out, "{BOLD}── {}{BOLD:#}\n", variant.title)?;
            terminal::exercise(out, variant)?;
        }
        let mut terms = vec![item.name.clone(), counted(item.points, "point")];
        let is_immediate = self.paper.quiz.feedback == Feedback::Immediate;
        terms.extend(is_immediate.then(|| counted(item.attempts, "attempt")));
        let (number, count, terms) = (at + 1, self.items.len(), terms.join(", "));
        let flags = &item.question.flags_text;
        writeln!(
            out,
            "{BOLD}Question {number} of {count}{BOLD:#} {FAINT}({terms}){FAINT:#}, at {flags}"
        )?;
        terminal::question(out, &item.question, &item.options)?;
        if let Some(DraftFile { path, .. }) = draft(&self.path, item)? {
            writeln!(out, "Edit {CODE}{}{CODE:#}\n{FAINT}{DRAFT_HELP}{FAINT:#}", path.display())?;
        }
        if let Some(last) = self.sheet.answers_to(item).last() {
            writeln!(out, "You have answered: {}", excerpt(&last.text))?;
        }
        Ok(())
    }

    fn list(&mut self) -> Result<()> {
        for (item, number) in self.items.iter().zip(1..) {
            let last = self.sheet.answers_to(item).last().map(|last| excerpt(&last.text));
            writeln!(
                self.out,
                "{number:>3}  {}",
                last.unwrap_or(format!("{BAD}no answer{BAD:#}"))
            )?;
        }
        Ok(())
    }

    /// Whether to go on to the next question.
    fn answer(&mut self, item: &PaperQuestion, line: &str, command: &str) -> Result<bool> {
        let quiz = self.paper.quiz;
        let text = match (command, draft(&self.path, item)?) {
            ("check", Some(mut draft)) => draft.read()?,
            ("edit", Some(mut draft)) => draft.edit().and_then(|()| draft.read())?,
            _ => read_answer(line)?,
        };
        let is_spent = quiz.feedback == Feedback::Immediate
            && self.marker.standing(quiz, item, &self.sheet)?.attempts_left == Some(0);
        if is_spent {
            writeln!(self.out, "This question takes no more answers.\n")?;
            return Ok(true);
        }
        let clock = self.clock;
        self.update(|sheet| {
            let is_running = clock.phase(Some(sheet.sitting()), now()) != Phase::Finished;
            ensure!(is_running, "that answer came after the quiz had ended");
            let answer = Answer::new(item, &text, now()).map_err(Error::msg)?;
            sheet.record(quiz.feedback, &item.name, answer).map_err(Error::msg)
        })?;
        let standing = self.marker.standing(quiz, item, &self.sheet);
        let standing =
            standing.context("the answer is saved, but cannot be looked at; type skip")?;
        let style = match standing.verdict {
            Some(Verdict::Incorrect | Verdict::Invalid) => BAD,
            _ => GOOD,
        };
        writeln!(self.out, "{style}{}{style:#}\n", standing.describe())?;
        if let Some((_, messages)) = &standing.flaw {
            terminal::exhibits(&mut self.out, messages)?;
        }
        Ok(standing.flaw.is_none() && standing.attempts_left.unwrap_or(0) == 0)
    }

    /// Starts from the file, in case another terminal has written to it.
    fn update(&mut self, change: impl FnOnce(&mut Sheet) -> Result<()>) -> Result<()> {
        let mut sheet = read_sheet(&self.path, self.paper.quiz).unwrap_or(self.sheet.clone());
        change(&mut sheet)?;
        disk::write(&self.path, sheet.to_json()?.as_bytes())?;
        self.sheet = sheet;
        Ok(())
    }

    fn conclude(&mut self) -> Result<()> {
        let answered = format!(
            "{} of {}",
            self.sheet.answered(self.paper.quiz),
            counted(self.items.len(), "question")
        );
        let state = match self.phase() {
            Phase::Running { deadline: None } => "Run the same command to go on.".into(),
            Phase::Running { deadline: Some(deadline) } => {
                format!("Run the same command to go on, before {}.", local_time(deadline))
            }
            _ if self.sheet.handed_in.is_some() => "Give that file to your instructor.".into(),
            _ => "Your time is up. Give that file to your instructor.".to_owned(),
        };
        writeln!(self.out, "Your answers to {answered} are in {}. {state}", self.path.display())?;
        if self.phase() == Phase::Finished
            && self.clock.allows_review(self.paper.quiz.feedback, now())
        {
            self.review()?;
        }
        Ok(())
    }

    fn review(&mut self) -> Result<()> {
        let student = Student::named(&self.sheet.student, None);
        let grade = self.marker.grade(self.paper, &self.sheet, student);
        let marked = self.paper.items.iter().zip(&grade.marks).filter(|(item, _)| !item.is_dropped);
        for ((item, mark), number) in marked.zip(1..) {
            let (out, style) =
                (&mut self.out, if mark.outcome == Outcome::Correct { GOOD } else { BAD });
            let result = format!("{}, {}/{}", mark.outcome, mark.points, mark.possible);
            writeln!(out, "\n{BOLD}Question {number}{BOLD:#}: {style}{result}{style:#}")?;
            if matches!(mark.outcome, Outcome::Correct | Outcome::Ungraded) {
                continue;
            }
            for paragraph in [&item.question.ask].into_iter().chain(&mark.message) {
                writeln!(out, "{}", terminal::prose(paragraph))?;
            }
            terminal::reply(out, &self.marker.review(item)?)?;
        }
        Ok(writeln!(self.out, "\n{BOLD}Your score is {}.{BOLD:#}", grade.fraction())?)
    }
}

/// Drafts are kept in a hidden folder beside the submission, which grading passes over.
fn draft<'a>(submission: &Path, item: &'a PaperQuestion) -> Result<Option<DraftFile<'a>>> {
    let name = submission.file_stem().unwrap_or_default().to_string_lossy();
    let home = submission.with_file_name(format!(".{name}"));
    DraftFile::open(&home, &item.variant, &item.question, None)
}
