//! The handler on a host with no files, no database and nothing to run programs on.

use super::*;
use crate::bench::{Bench, Run};
use crate::content::Course;
use crate::files::Files;
use crate::progress::drafts::Draft;
use crate::progress::{Progress, QuestionId, QuestionProgress, State};
use anyhow::{Result, bail};
use base::checking::Checked;
use base::host::Bare;
use base::{Error, Job};
use compiler::anatomy::Anatomy;
use compiler::{Shown, View};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

const EXERCISE: &str = r#"
id = "kept"
title = "Kept"
flags = "-O2"

[[questions]]
id = "slots"
ask = "How many slots?"
measure = "f.slots"
"#;

/// Takes a program that compiles to have exited, which is enough for a fact about its code.
struct OnlyCompiles;

impl Bench for OnlyCompiles {
    fn run(&self, job: Job) -> Result<Arc<Run>> {
        self.run_afresh(job).map(Arc::new)
    }

    fn run_afresh(&self, job: Job) -> Result<Run> {
        let mut measurement = compiler::compile(&job, &Bare)?;
        (measurement.status, measurement.exit_code) = (base::measurement::Status::Exited, Some(0));
        Ok(Run { job, measurement })
    }

    fn compile(&self, job: Job) -> Result<Arc<Run>> {
        Ok(Arc::new(Run { measurement: compiler::compile(&job, &Bare)?, job }))
    }

    fn check(&self, job: Job) -> Result<Arc<Checked>> {
        Ok(Arc::new(compiler::check(&job, &Bare, &mut std::io::empty())?))
    }

    fn show(&self, job: &Job, view: View, function: Option<&str>) -> Result<Shown, Error> {
        compiler::show(job, &Bare, view, function)
    }

    fn dissect(&self, job: &Job, key: Option<&str>) -> Result<Anatomy, Error> {
        compiler::dissect(job, &Bare, key)
    }

    fn for_answers(&self) -> &dyn Bench {
        self
    }
}

#[derive(Default)]
struct OneQuestion(Mutex<QuestionProgress>);

impl Progress for OneQuestion {
    fn of(&self, _: QuestionId) -> Result<QuestionProgress> {
        Ok(self.0.lock().unwrap().clone())
    }

    fn record_attempt(&self, _: QuestionId, _: u64, answer: &str, correct: bool) -> Result<()> {
        let mut progress = self.0.lock().unwrap();
        progress.attempts += 1;
        progress.answer = Some(answer.into());
        progress.state = if correct { State::Solved } else { State::Missed };
        Ok(())
    }

    fn take_hint(&self, _: QuestionId, _: u32) -> Result<()> {
        bail!("not kept")
    }

    fn record_reveal(&self, _: QuestionId) -> Result<()> {
        bail!("not kept")
    }

    fn latest_exercise(&self) -> Result<Option<String>> {
        Ok(None)
    }

    fn reset(&self, _: &[QuestionId]) -> Result<()> {
        bail!("not kept")
    }

    fn latest_reset(&self) -> Result<Option<(i64, u32)>> {
        Ok(None)
    }

    fn undo_reset(&self, _: i64) -> Result<()> {
        bail!("not kept")
    }

    fn draft(&self, _: &str, _: Option<DraftChange>) -> Result<Draft> {
        bail!("not kept")
    }
}

#[test]
fn another_host_grades_through_the_same_handler() {
    let mut files = Files::default();
    for (name, text) in [
        ("exercise.toml", EXERCISE),
        ("subject.c", "int f(int n) { volatile int a = n, b = 2; int c = a; return b + c; }"),
        ("driver.c", "int f(int); int main(void) { return f(-2); }"),
    ] {
        files.insert(format!("exercises/01-only/01-kept/{name}"), text.as_bytes());
    }
    let (course, progress) = (Course::of(files, None), OneQuestion::default());
    let tutor = Tutor { course: &course, bench: &OnlyCompiles, progress: &progress, seed: 1 };
    let homes = Homes::of(&Files::default());
    let ask = |method: Method, path: &str, body: Value| {
        let reply = Route::find(&method, path)?.answer(&tutor, &homes, body.to_string().as_bytes());
        Ok(serde_json::from_str::<Value>(&reply?).unwrap())
    };
    let status = |reply: Result<Value, Refusal>| reply.unwrap_err().0;
    let answer = |text| ask(Method::POST, "kept/slots/answer", json!({ "answer": text })).unwrap();

    let early = ask(Method::POST, "kept/slots/program", json!({ "answer": "" }));
    assert_eq!(status(early), StatusCode::FORBIDDEN);
    assert_eq!(answer("several")["verdict"], "invalid");
    assert_eq!(answer("3")["verdict"], "incorrect");
    assert_eq!(answer("2")["verdict"], "correct");
    assert_eq!(ask(Method::GET, "kept/slots", Value::Null).unwrap()["state"], "solved");
    assert_eq!(progress.0.lock().unwrap().attempts, 2);

    assert_eq!(status(ask(Method::GET, "kept/loads", Value::Null)), StatusCode::NOT_FOUND);
    assert_eq!(status(ask(Method::GET, "reset", Value::Null)), StatusCode::METHOD_NOT_ALLOWED);
}
