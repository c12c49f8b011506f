//! What commit 7d80230 wrote opens whole. The files in `tests/released` are its own, and so are the
//! outputs beside them.

use super::classroom::paths;
use super::school::School;
use super::support::Desk;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use std::fs;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        progress_opens,
        a_class_opens,
        submissions_and_grades_open,
        a_missing_score_is_made_good
    ]
}

fn released() -> Desk {
    let (desk, root) = (Desk::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released"));
    for entry in walkdir::WalkDir::new(root).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let name = match entry.path().strip_prefix(root).unwrap().to_str().unwrap() {
            "class.db" => "c.db",
            "progress.sqlite" => "home/progress.sqlite",
            name => name,
        };
        desk.write(name, fs::read(entry.path()).unwrap());
    }
    desk
}

fn recorded(desk: &Desk, name: &str) -> Value {
    serde_json::from_str(&desk.read(name)).unwrap()
}

fn progress_opens() {
    let desk = released();
    let mut listed = recorded(&desk, "list.json");
    listed[0]["kinds"] = json!(["prediction", "choice", "rewrite"]);
    assert_eq!(desk.asif(&["list", "--json"]).json(), listed);
    let reply = desk.asif(&["answer", "total", "reads", "2", "--json"]).json();
    assert_eq!([&reply["attempts"], &reply["hints"]], [&json!(2), &json!(["Nothing is hoisted."])]);
    assert_eq!(
        desk.asif(&["answer", "total", "pick", "Yes", "--json"]).json()["state"],
        "revealed"
    );
}

fn a_class_opens() {
    let school = School::of(released());
    assert_eq!(school.links, paths(&school.desk.read("links.csv")));
    let mut before = recorded(&school.desk, "class-export.json");
    before["grades"][2]["pending"] = json!("working");
    assert_eq!(school.class("export", &["mid", "--format", "json"]).json(), before);
    school.class("export", &["mid", "--grading", "1"]).prints("second@example.edu,,3,4");
    school.class("regrade", &["mid"]).prints("No earlier grade changes");
    assert!(school.get(&format!("{}/mid", school.instructor)).1.contains("+15 minutes"));
    school.try_class("extend", &["001", "5"]).exits(1).prints("shown the answers");

    let unfinished = school.page(2);
    let chosen = regex::Regex::new(r#" checked [^>]*><span>Yes"#).unwrap();
    assert!(unfinished.contains("value=\"30\"") && chosen.is_match(&unfinished), "{unfinished}");
    school.post(2, "submit", None);
    school.awaits(&school.quiz(2), "Score");

    // It carries a term like any other.
    school.class("assign", &["--chapter", "1"]);
    assert_eq!(school.tries(1, "total/pick", "Yes")["state"], "solved");
    school.class("override", &["mid", "001", "1", "--reason", "copied"]);
    school
        .class("export", &["--all"])
        .prints("first@example.edu,,1,,")
        .prints("second@example.edu,,3,1,");
}

/// As it was left by a server that ran out of files.
fn a_missing_score_is_made_good() {
    let desk = released();
    let class = rusqlite::Connection::open(desk.path("c.db")).unwrap();
    class.execute("UPDATE grades SET grade = json_set(grade, '$.score', NULL)", []).unwrap();
    drop(class);
    desk.asif(&["class", "export", "c.db", "mid"]).exits(0).prints("second@example.edu,,3,4");
}

fn submissions_and_grades_open() {
    let desk = released();
    let export = || desk.asif(&["quiz", "export", "mid", "--format", "json"]).json();
    assert_eq!(export(), recorded(&desk, "quiz-export.json"));
    desk.asif(&["quiz", "grade", "mid", "in"]).exits(0).prints("No earlier grade changes");
    let resumed =
        desk.asif_reading(&["quiz", "take", "mid", "--student", "002", "--out", "in/002.json"], "");
    resumed.exits(0).prints("2 of 3");
}
