//! `asif quiz`: taking, grading, regrading and exporting.

use super::support::{Desk, FOLDER, MANIFEST, Outcome};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Command;

pub const QUIZ: &str = "course/quizzes/mid.toml";
pub const FIX: &str =
    "int total(const int *bias, int n) { return *bias * n; } int seven(void) { return 7; }";
pub const ROSTER: &str = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n\
                          \"Lee, Sam\",41,00123,ann,A\n\"Lee, Sam\",42,00124,bob,A\n\
                          =1+<b>1</b>,43,00125,cy,B\n";

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_killed_run_resumes_and_tells_nothing,
        attempts_cost_points_and_unreadable_answers_do_not,
        some_right_options_earn_some_points,
        the_clock_is_kept,
        one_bad_submission_does_not_stop_the_rest,
        a_friends_file_is_not_ones_own,
        regrading_shows_why_and_keeps_the_earlier_grades,
        nobody_loses_points_to_a_question_they_could_not_answer,
        grades_are_exported_for_canvas_and_moodle,
        the_autograder_runs_in_gradescopes_layout,
        a_quizs_slips_are_named_by_line,
        none_of_the_above_stays_below,
    ]
}

/// A course with the quiz `mid`, which asks these questions of `total` on these terms.
pub fn desk(terms: &str, questions: &[&str]) -> Desk {
    let entry = |id| format!("[[questions]]\nexercise = \"total\"\nquestion = \"{id}\"\n");
    let entries: String = questions.iter().map(entry).collect();
    let desk = Desk::with_course();
    desk.write(QUIZ, format!("version = 1\nid = \"mid\"\ntitle = \"Midterm\"\n{terms}\n{entries}"));
    desk.write("roster.csv", ROSTER);
    desk
}

fn take(desk: &Desk, student: &str, input: &str) -> Outcome {
    let out = format!("in/{student}.json");
    desk.asif_reading(&["quiz", "take", "mid", "--student", student, "--out", &out], input)
}

fn grade(desk: &Desk) -> Value {
    desk.asif(&["quiz", "grade", "mid", "in", "--json"]).json()
}

fn scores(report: &Value) -> Value {
    report["grades"].as_array().unwrap().iter().map(|grade| grade["score"].clone()).collect()
}

fn a_killed_run_resumes_and_tells_nothing() {
    let desk = desk("", &["reads", "slots", "fix"]);
    let arguments = ["quiz", "take", "mid", "--student", "ann", "--out", "in/ann.json"];
    let mut child = desk.command(&arguments).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"1\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Saved.")));
    child.kill().and_then(|()| child.wait()).unwrap();

    let resumed = take(&desk, "ann", &format!("many\n4\n{FIX}\nsubmit\n"));
    resumed.exits(0).withholds("Question 1 of").prints("is not a number").prints("3 of 3");
    for secret in ["orrect", "would be right", "aardvark", "chinchilla", "elephant", "flamingo"] {
        resumed.withholds(secret);
    }
    take(&desk, "ann", "go 1\n1234\n").exits(0).withholds("Saved");
    assert_eq!(scores(&grade(&desk)), json!([2.0]));
}

fn attempts_cost_points_and_unreadable_answers_do_not() {
    let desk = desk("feedback = \"immediate\"\nattempts = 2\npenalty = 0.25", &["reads", "slots"]);
    let sitting = take(&desk, "ann", "1\nlots\n1234\n1\n2\nback\n4\n");
    sitting.prints("Incorrect. 1 attempt left.").prints("no attempt spent").prints("Correct.");
    sitting.prints("takes no more answers").withholds("movl").withholds("would be right");
    take(&desk, "ann", "submit\n").prints("The answer is 4").prints("Your score is 1.5/3.");
    assert_eq!(scores(&grade(&desk)), json!([1.5]));
}

fn some_right_options_earn_some_points() {
    let desk = desk("partial_credit = true\nshuffle = false", &["pick"]);
    let more = "several = true\noptions = [{ text = \"Also\", correct = true }, \"Nor\",";
    desk.edit(MANIFEST, "options = [", more);
    for (student, answer) in [("a", "a, d"), ("b", "a"), ("c", "abd"), ("d", "abcd"), ("e", "b")] {
        take(&desk, student, &format!("{answer}\n")).exits(0);
    }
    assert_eq!(scores(&grade(&desk)), json!([1.0, 0.5, 0.5, 0.0, 0.0]));
}

fn the_clock_is_kept() {
    let desk = desk("minutes = 5\nopens = 2999-01-01T09:00:00Z", &["reads"]);
    take(&desk, "ann", "1\n").exits(2).complains("opens on");
    desk.edit(QUIZ, "opens = 2999", "closes = 1999");
    take(&desk, "ann", "1\n").exits(2).complains("has closed");
    desk.edit(QUIZ, "1999", "2999");
    take(&desk, "ann", "").exits(0).prints("You have 5 minutes");
    desk.edit("in/ann.json", "\"started\": \"2", "\"started\": \"1");
    take(&desk, "ann", "1234\n").exits(0).prints("Your time is up").prints("0 of 1");
}

fn one_bad_submission_does_not_stop_the_rest() {
    let desk = desk("", &["reads", "fix"]);
    desk.edit(MANIFEST, "flags", "timeout = 1\nflags");
    let endless = FIX.replace("return *bias", "for (;;) {} return *bias");
    take(&desk, "ann", &format!("1234\n{FIX}\n"));
    take(&desk, "bob", &format!("1234\n{endless}\n"));
    take(&desk, "cy", "1\n");
    let (ann, cy) = (desk.read("in/ann.json"), desk.read("in/cy.json"));
    desk.write("in/copy/ann.json", format!("\u{feff}{}", ann.replace('\n', "\r\n")));
    desk.write("in/cy-again.json", cy.replace("\"1\"", "\"1234\""));
    desk.write("in/cut.json", &ann[..ann.len() / 2]);
    desk.write("in/new.json", ann.replace("\"version\": 1", "\"version\": 2"));
    desk.write("in/who.json", ann.replace("\"ann\"", "\"zed\""));
    desk.write("in/long.json", ann.replace("\"1234\"", &format!("\"{}\"", "1".repeat(70_000))));
    desk.edit("in/bob.json", "{", "{\"score\": 3,");
    let outcome = desk.asif(&["quiz", "grade", "mid", "in", "--roster", "roster.csv"]);
    outcome
        .exits(1)
        .prints("3/3  Lee, Sam (00123)")
        .prints("2/3  Lee, Sam (00124)")
        .prints("no grade  =1");
    for problem in [
        "copy/ann.json: a duplicate",
        "different answers",
        "cut.json: not graded: it is damaged",
        "needs a newer asif",
        "is over 64 KiB",
        "nobody on the roster",
        "bob.json: the answer to total/fix ran away",
    ] {
        outcome.complains(problem);
    }
    let export = desk.asif(&["quiz", "export", "mid"]);
    export.exits(1).prints("43,,B,not marked").complains("cut.json was not graded");
}

fn a_friends_file_is_not_ones_own() {
    let desk = desk("", &["reads"]);
    let values: Vec<_> = (1000..1100).collect();
    desk.edit(MANIFEST, "[1234]", &format!("{values:?}"));
    take(&desk, "ann", "1000\n");
    desk.edit("in/ann.json", "\"ann\"", "\"bob\"");
    desk.asif(&["quiz", "grade", "mid", "in"]).exits(1).complains("not those that `bob` draws");
}

fn regrading_shows_why_and_keeps_the_earlier_grades() {
    let desk = desk("", &["reads", "pick", "slots"]);
    take(&desk, "ann", "1234\nNo\n4\n");
    take(&desk, "bob", "1\nYes\n9\n");
    assert_eq!(scores(&grade(&desk)), json!([4.0, 0.0]));
    // None of these may change what anybody was asked or answered.
    desk.edit(MANIFEST, "[1234]", "[7]").edit(MANIFEST, "options = [", "options = [\"Perhaps\",");
    desk.asif(&["quiz", "regrade", "mid", "in"]).exits(0).prints("No earlier grade changes");

    let hoisted = "int once = *bias;\n    for (int i = 0; i < n; i++)\n        sum += once;";
    let original = "for (int i = 0; i < n; i++)\n        sum += *bias;";
    desk.edit(&format!("{FOLDER}/subject.c"), original, hoisted);
    desk.edit(QUIZ, "title", "drop = [\"total/slots\"]\ntitle");
    let before = desk.read("mid-grades.json");
    let preview = desk.asif(&["quiz", "regrade", "mid", "in"]);
    preview.prints("ann: 4/4 → 1/3").prints("bob: 0/4 → 2/3").prints("total/slots: dropped");
    preview.prints("the answer is now `1`, not `1234`, and they gave `1` (0/2 → 2/2)");
    assert_eq!(desk.read("mid-grades.json"), before);
    desk.asif(&["quiz", "regrade", "mid", "in", "--apply"]).exits(0).prints("grading 2");
    desk.asif(&["quiz", "export", "mid"]).prints("bob,bob,,,2,3,2,0,0");
    desk.asif(&["quiz", "export", "mid", "--grading", "1"]).prints("bob,bob,,,0,4,0,0,0");
}

fn nobody_loses_points_to_a_question_they_could_not_answer() {
    let desk = desk("", &["reads"]);
    take(&desk, "ann", "1234\n");
    desk.edit(MANIFEST, "total.loads[*bias]", "absent.loads");
    assert_eq!(scores(&grade(&desk)), json!([null]));
    desk.edit(QUIZ, "reads", "slots");
    let report = grade(&desk);
    assert_eq!(scores(&report), json!([null]));
    assert!(report["problems"][0]["message"].as_str().unwrap().contains("not on their paper"));
}

fn grades_are_exported_for_canvas_and_moodle() {
    let desk = desk("", &["reads"]);
    take(&desk, "00123", "1234\n");
    take(&desk, "CY", "1\n");
    desk.asif(&["quiz", "grade", "mid", "in", "--roster", "roster.csv"]).exits(0);
    let export = |format| desk.asif(&["quiz", "export", "mid", "--format", format]);
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Midterm\n    Points Possible,,,,,2\n\
                  \"Lee, Sam\",41,00123,ann,A,2\n\
                  '=1+<b>1</b>,43,00125,cy,B,0\n";
    assert_eq!(export("canvas").stdout, canvas);
    let moodle =
        "Name,ID number,Username,Midterm\n\"Lee, Sam\",00123,ann,2\n'=1+<b>1</b>,00125,cy,0\n";
    assert_eq!(export("moodle").complains("out of 2").stdout, moodle);
    desk.asif(&["quiz", "export", "mid", "--format", "moodle", "--out-of", "100"])
        .prints("ann,100\n");
    for command in ["export", "gradescope"] {
        desk.asif(&["quiz", command, "mid", "--out", "mid-grades.json"])
            .exits(2)
            .complains("records");
    }
    desk.edit(QUIZ, "Midterm", "Week 6 (2026)")
        .asif(&["quiz", "grade", "mid", "in"])
        .prints("grading 1");
    export("canvas").prints("Section,Week 6 [2026]");
    let mark = export("json").json()["grades"][2]["marks"][0].take();
    assert_eq!([&mark["key"], &mark["misconception"]], ["1234", "-O2"]);

    desk.write("gaps.csv", "Name,ID,Login\nAnn,00123,\nCy,,cy\n");
    desk.asif(&["quiz", "grade", "mid", "in", "--roster", "gaps.csv"]);
    export("moodle").exits(2).complains("Cy (cy) has no ID number");
}

fn the_autograder_runs_in_gradescopes_layout() {
    let desk = desk("", &["reads", "slots"]);
    take(&desk, "Ann@example.org", "1234\n9\n");
    desk.asif(&["quiz", "gradescope", "mid"]).exits(0);
    let zip = std::fs::File::open(desk.path("autograder.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(desk.path("root/source")).unwrap();
    desk.write("root/submission/mine.json", desk.read("in/Ann@example.org.json"));
    std::fs::remove_dir_all(desk.path("course")).unwrap();
    let run = |script: &str| {
        let mut command = Command::new(desk.path("root/source").join(script));
        assert!(command.env("AUTOGRADER", desk.path("root")).output().unwrap().status.success());
    };
    let results = |email: &str| {
        let metadata = json!({ "users": [{ "email": email, "id": 1, "name": "A" }] });
        desk.write("root/submission_metadata.json", metadata.to_string());
        run("run_autograder");
        serde_json::from_str::<Value>(&desk.read("root/results/results.json")).unwrap()
    };
    run("setup.sh");
    let own = results("ann@example.org");
    let passed = json!({
        "name": "total/reads", "number": "1", "score": 2.0, "max_score": 2.0, "status": "passed",
        "output": "correct.", "output_format": "text", "visibility": "after_due_date",
    });
    assert_eq!((&own["score"], &own["tests"][0]), (&json!(2.0), &passed));
    assert_eq!(own["tests"][1]["status"], "failed");
    assert_eq!(results("bob@example.org")["score"], 0);
    desk.write("root/submission_metadata.json", r#"{"users": []}"#);
    run("run_autograder");
    assert!(desk.read("root/results/results.json").contains(r#""score":2.0,"tests""#));
}

fn a_quizs_slips_are_named_by_line() {
    for (terms, words) in [
        ("minuts = 5", "did you mean `minutes`?"),
        ("closes = 2027-03-02T09:00:00", "offset from UTC"),
        ("attempts = 3", "feedback = \"immediate\""),
        ("penalty = 25", "from 0 to 1"),
        ("drop = [\"total/raeds\"]", "did you mean `total/reads`?"),
        ("questions = [{ pool = [\"total/reads\", \"total/slots\"] }]", "differ in points"),
        ("questions = [{ pool = [\"total/pick\"], draw = 2 }]", "from 1 to 1"),
    ] {
        let questions: &[_] = if terms.starts_with("questions") { &[] } else { &["reads"] };
        let outcome = desk(terms, questions).asif(&["quiz", "list"]);
        outcome.complains("mid.toml:4:").complains(words);
    }
}

fn none_of_the_above_stays_below() {
    let desk = desk("", &["pick"]);
    desk.edit(MANIFEST, "text = \"No\"", "text = \"None of the above\"");
    for student in 0..8 {
        let shown = take(&desk, &format!("s{student}"), "").stdout;
        assert!(shown.find("Yes").unwrap() < shown.find("None of the above").unwrap(), "{shown}");
    }
}
