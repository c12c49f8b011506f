//! What staff decide about one student's quiz, and what they learn of the class.

use super::quizzes::{QUIZ, desk};
use super::school::{School, assert_free_of, in_hours};
use super::support::MANIFEST;
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        an_override_survives_a_regrading_and_is_undone,
        a_reopened_sheet_can_be_put_back,
        a_fresh_attempt_replaces_the_first_once_it_is_started,
        a_date_and_a_limit_move_separately,
        the_answers_wait_for_the_last_section,
        scores_are_released_without_the_answers,
        copied_code_is_shown_and_natural_code_is_not,
    ]
}

fn sits(school: &School, student: usize, question: &str, answer: &str) {
    school.post(student, "start", None);
    assert_eq!(school.answer(student, question, answer), 204);
    school.post(student, "submit", None);
}

fn an_override_survives_a_regrading_and_is_undone() {
    let school = School::open(desk("feedback = \"after-submit\"", &["slots", "reads"]));
    sits(&school, 0, "slots", "0");
    school
        .try_class("override", &["mid", "ann", "25", "--reason", "x"])
        .exits(2)
        .complains("worth 3 points");
    school
        .try_class("override", &["mid", "ann", "2", "--reason", " "])
        .exits(2)
        .complains("give a reason");
    school.class("override", &["mid", "ann", "2,5", "--reason", "<b>oral</b>"]).prints("number 2");
    school.class("excuse", &["mid", "cy", "--reason", "ill"]);
    school.desk.edit(MANIFEST, "total.slots\"\nflags = \"-O0\"", "total.slots\"");
    school.class("regrade", &["mid", "--apply"]).prints("2.5/3 → 2.5/3");
    school
        .class("export", &["mid", "--format", "canvas"])
        .prints("ann,A,2.5")
        .prints("cy,B,EX")
        .withholds("bob");
    assert!(school.page(0).contains("2.5/3</strong>, as set by staff"));
    assert_free_of(&(school.page(0) + &school.get(&school.links[0]).1), &["oral"]);
    assert!(school.get(&format!("{}/~/log", school.instructor)).1.contains("&lt;b&gt;oral"));

    school.class("undo", &["2", "--reason", "the key was at fault"]);
    school.class("undo", &["2"]).prints("undone already");
    school.try_class("undo", &["1"]).exits(2).complains("cannot be undone");
    assert_eq!(school.scores("mid"), json!([1.0, null, null]));
    let log = school.class("log", &["--json"]).json();
    let entry = ["act", "points", "reason", "undone"].map(|key| log[1][key].clone());
    assert_eq!(json!(entry), json!(["override", 2.5, "<b>oral</b>", true]));
}

fn a_reopened_sheet_can_be_put_back() {
    let school = School::open(desk("minutes = 30", &["reads"]));
    school.try_class("reopen", &["mid", "ann"]).exits(2).complains("has not started");
    sits(&school, 0, "reads", "1");
    school.class("reopen", &["mid", "ann"]).prints("number 2");
    school.class("reopen", &["mid", "ann"]).prints("nothing has changed");
    sits(&school, 0, "reads", "1234");
    assert_eq!(school.scores("mid")[0], 2.0);

    school.class("assign", &["mid", "--closes", "now"]);
    sits_in_vain(&school);
    school.try_class("reopen", &["mid", "ann"]).exits(2).complains("--for");
    school.class("reopen", &["mid", "ann", "--for", "1h"]).prints("number 4");
    assert_eq!(school.answer(0, "reads", "7"), 204);
    school.try_class("undo", &["2"]).exits(2).complains("undo number 4 first");
    school.class("undo", &["4"]);
    assert_eq!(school.scores("mid")[0], 2.0);
    school.class("undo", &["2"]);
    assert_eq!(school.scores("mid")[0], 0.0);
    sits_in_vain(&school);
}

fn sits_in_vain(school: &School) {
    assert_eq!(school.answer(0, "reads", ""), 409);
}

fn a_fresh_attempt_replaces_the_first_once_it_is_started() {
    let desk = desk("", &["reads"]);
    desk.edit(MANIFEST, "[1234]", "[1234, 4321]");
    let school = School::open(desk);
    let key = || if school.page(0).contains("is 1234?") { "1234" } else { "4321" };
    school.post(0, "start", None);
    let (first, state) = (key(), school.get(&format!("{}/state", school.quiz(0))).1);
    sits(&school, 0, "reads", "1");
    sits(&school, 1, "reads", "1");
    school.class("assign", &["mid", "--closes", "now"]);
    school.try_class("fresh", &["mid", "ann", "--reason", "x"]).exits(2).complains("--due");
    school
        .class("fresh", &["mid", "ann", "--reason", "power cut", "--due", &in_hours(1)])
        .prints("number 3");
    assert_eq!(school.scores("mid"), json!([0.0, 0.0, 0.0]));
    assert_free_of(&(school.page(0) + &school.page(1)), &["chinchilla"]);

    for _ in 0..2 {
        school.post(0, "start", None);
    }
    assert_ne!(key(), first);
    // A tab that was left open on the first attempt has no say in the second.
    let started = serde_json::from_str::<serde_json::Value>(&state).unwrap()["started"].take();
    assert_eq!(school.save(0, "reads", json!({ "answer": "9", "started": started })), 412);
    sits(&school, 0, "reads", key());
    assert_eq!(school.scores("mid")[0], 2.0);
    school.class("regrade", &["mid", "--apply"]).prints("No earlier grade changes");
    school.class("undo", &["3"]);
    assert_eq!(school.scores("mid")[0], 0.0);
    assert_eq!(key(), first);
}

fn a_date_and_a_limit_move_separately() {
    let school = School::open(desk("minutes = 30\ncloses = 2999-01-01T00:00:00Z", &["reads"]));
    let extend =
        |options: &[&str]| school.class("extend", &[&["ann", "--quiz", "mid"], options].concat());
    extend(&["--due", "1d12h"]).prints("The time limit is 30 minutes");
    extend(&["--limit", "1h"]).prints("The time limit is 90 minutes");
    school.class("extend", &["bob", "--limit", "50%"]);
    school.class("extend", &["cy", "--due", "2d"]);
    let dates =
        [0, 1, 2].map(|student| school.gradebook()[student]["assignments"]["mid"]["due"].take());
    assert_eq!(
        json!(dates),
        json!(["2999-01-02T12:00:00Z", "2999-01-01T00:00:00Z", "2999-01-01T00:00:00Z"])
    );
    for (student, minutes) in [90, 45, 30].into_iter().enumerate() {
        assert!(school.page(student).contains(&format!("You have {minutes} minutes")));
    }
    school
        .try_class("extend", &["ann", "--quiz", "mid", "--due", "2998-01-01"])
        .exits(2)
        .complains("before the usual");
}

fn the_answers_wait_for_the_last_section() {
    let school = School::empty(desk("", &["reads"]));
    school.class("assign", &["mid", "--section", "A"]);
    assert_eq!(school.get(&school.quiz(2)).0, 404);
    school.class(
        "assign",
        &["mid", "--section", "B", "--opens", &in_hours(1), "--closes", &in_hours(2)],
    );
    sits(&school, 0, "reads", "1234");
    school.class("assign", &["mid", "--section", "A", "--closes", "now"]);
    assert_free_of(&school.awaits(&school.quiz(0), "2/2"), &["chinchilla"]);
    assert!(school.page(1).contains("Closed") && school.page(2).contains("Opens on"));
    school.class("assign", &["mid", "--section", "B", "--opens", &in_hours(-1), "--closes", "now"]);
    assert!(school.page(0).contains("chinchilla"));

    school.class("unassign", &["mid"]).prints("withdrawn");
    assert_eq!(school.get(&school.quiz(0)).0, 404);
    school.class("assign", &["mid"]);
    assert_eq!(school.scores("mid")[0], 2.0);
}

fn scores_are_released_without_the_answers() {
    let school = School::open(desk("feedback = \"never\"", &["reads"]));
    sits(&school, 0, "reads", "1234");
    school.class("export", &["mid"]);
    // Nor does the total give the score away.
    assert_free_of(&school.get(&school.links[0]).1, &["2/2", "100%"]);
    school.class("release", &["mid", "--scores"]);
    assert!(school.get(&school.links[0]).1.contains("100%"));
    assert_free_of(&school.awaits(&school.quiz(0), "2/2"), &["chinchilla", "Correct"]);
}

fn copied_code_is_shown_and_natural_code_is_not() {
    let desk = desk("", &["fix"]);
    desk.write("roster.csv", "ID\nann\nbob\ncy\ndi\ned\n").edit(QUIZ, "Midterm", "<Midterm>");
    let school = School::open(desk);
    let natural = "int total(const int *bias, int n) { int each = *bias, sum = 0; for (int i = 0; i < n; i++) sum += each; return sum; }";
    let odd = "int total(const int *bias, int n) {\n unsigned step = (unsigned)bias[0], sum = 0;\n while (n > 0) {\n  if ((n & 1) != 0) sum = sum + step;\n  step <<= 1; n = n / 2;\n }\n return (int)sum;\n}";
    let renamed =
        format!("// <script>\n{}", odd.replace("step", "stride").replace("sum", "result"));
    for (student, answer) in [natural, odd, natural, &renamed, natural].into_iter().enumerate() {
        sits(&school, student, "fix", answer);
    }
    school
        .class("alike", &["mid"])
        .prints("total/fix: 100% alike")
        .prints("| di")
        .prints("1 pair")
        .withholds("ann");
    let page = school.get(&format!("{}/mid/alike", school.instructor)).1;
    assert!(
        page.contains("<mark>  stride &lt;&lt;= 1")
            && page.contains("// &lt;script&gt;\n")
            && page.contains("&lt;Midterm")
    );
}
