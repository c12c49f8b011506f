//! The handler on a host with no files, no database and no processes.

use super::*;
use course::api::Homes;
use course::files::Files;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

const EXERCISE: &str = r#"
id = "kept"
title = "Kept"
flags = "-O2"
parameters = { n = [-2] }

[[questions]]
id = "slots"
ask = "How many slots?"
measure = "f.slots"

[[questions]]
id = "levels"
ask = "How many at each level?"
blanks = "{{? -O0: f.slots}}, {{? -O1: f.slots}} and {{? f.slots}}"
"#;

/// An engine, and the storage that a page would keep for it.
struct Tab {
    engine: Engine,
    unseen: Entries,
}

impl Tab {
    fn open() -> Tab {
        let mut files = Files::default();
        for (name, text) in [
            ("exercise.toml", EXERCISE),
            ("subject.c", "int f(int n) { volatile int a = n, b = 2; int c = a; return b + c; }"),
            ("driver.c", "int f(int); int main(void) { return f({{n}}); }"),
        ] {
            files.insert(format!("exercises/01-only/01-kept/{name}"), text.as_bytes());
        }
        let bundle = Bundle::of(&Course::of(files, None), Homes::of(&Files::default())).to_json();
        Tab { engine: Engine::open(&bundle.unwrap()).unwrap(), unseen: Entries::new() }
    }

    fn send(&mut self, work: Work) -> Result<Value, u16> {
        let changed = std::mem::take(&mut self.unseen);
        let response = self.engine.respond(Request { work, changed, now: 9, seed: 5 });
        self.unseen = response.writes;
        serde_json::from_str(&response.body).map_err(|_| response.status)
    }

    fn ask(&mut self, path: &str, body: Value) -> Result<Value, u16> {
        let body = (!body.is_null()).then(|| body.to_string());
        self.send(Work::Api { path: path.into(), body })
    }

    fn answer(&mut self, text: &str) -> Value {
        self.ask("kept/slots/answer", json!({ "answer": text })).unwrap()["verdict"].take()
    }
}

#[test]
fn another_host_grades_through_the_same_handler() {
    let mut tab = Tab::open();
    assert_eq!(tab.ask("kept/slots/program", json!({ "answer": "" })), Err(403));
    assert_eq!(tab.answer("several"), "invalid");
    assert_eq!(tab.answer("3"), "incorrect");
    assert_eq!(tab.answer("2"), "correct");
    assert_eq!(tab.ask("kept/slots", Value::Null).unwrap()["state"], "solved");
    let file = tab.ask("export", Value::Null).unwrap();
    let record = course::progress::Record::parse(file["text"].as_str().unwrap().as_bytes());
    assert_eq!(record.unwrap().questions["kept/slots"].attempts.len(), 2);

    assert_eq!(tab.ask("kept/loads", Value::Null), Err(404));
    assert_eq!(tab.ask("reset", Value::Null), Err(405));
    assert_eq!(tab.ask("inspect", json!("x".repeat(300 << 10))), Err(413));
}

#[test]
fn a_response_that_was_not_stored_leaves_no_trace() {
    let mut tab = Tab::open();
    assert_eq!(tab.answer("2"), "correct");
    tab.unseen.clear();
    assert_eq!(tab.ask("kept/slots", Value::Null).unwrap()["state"], "new");
}

#[test]
fn an_answer_to_other_numbers_is_not_graded() {
    let mut tab = Tab::open();
    let drawn = tab.ask("kept/draw", json!({})).unwrap();
    assert!(drawn["html"].as_str().unwrap().contains("data-seed=\"5\""));
    let mut answer = |seed| tab.ask("kept/slots/answer", json!({ "answer": "2", "seed": seed }));
    assert_eq!(answer("6"), Err(409));
    assert_eq!(answer("5").unwrap()["verdict"], "correct");
}

#[test]
fn once_prepared_a_wrong_answer_needs_no_new_job() {
    let mut tab = Tab::open();
    let mut steps = 1;
    while tab.send(Work::Prepare {
        exercise: "kept".into(),
        question: "slots".into(),
        stage: crate::Stage::Diagnosis,
    }) == Ok(json!(false))
    {
        steps += 1;
    }
    assert!(steps > 10);
    let (course, bench) = (tab.engine.bundle.load(&Scope::All), &tab.engine.bench);
    let variant = course.exercises[0].variant(5).unwrap();
    let posed =
        course::question::Posed { variant: &variant, question: &variant.questions[0], bench };
    assert!(bench.with_one_turn(|| posed.grade("77")).is_ok());
}

#[test]
fn each_build_of_a_question_with_blanks_is_prepared_in_its_turn() {
    let (mut tab, stage) = (Tab::open(), crate::Stage::Verdict);
    let step =
        |_| tab.send(Work::Prepare { exercise: "kept".into(), question: "levels".into(), stage });
    assert_eq!([0; 3].map(step), [false, false, true].map(|it| Ok(json!(it))));
}
