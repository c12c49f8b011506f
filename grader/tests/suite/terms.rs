//! A class is marked against one key, and its times change only as the instructor says.

use super::quizzes::{FIX, QUIZ, desk};
use super::school::{School, assert_free_of};
use super::support::{FOLDER, MANIFEST};
use pretty_assertions::assert_eq;
use serde_json::json;
use std::fs;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        an_edit_waits_for_a_regrading,
        an_edit_before_anybody_starts_is_taken,
        the_folder_can_go_away,
        a_quiz_that_cannot_be_marked_is_refused,
        whoever_saw_the_key_stays_finished,
        a_later_closing_time_reopens_nothing_for_whoever_saw_the_key,
        one_extension_hides_nobody_elses_score,
        an_extension_that_changes_nothing_says_so,
        a_late_joiner_is_told_their_real_time,
        a_named_zone_is_honoured,
        an_old_save_never_replaces_a_newer,
        an_unchecked_answer_is_the_last_attempt,
        a_late_answer_is_kept_and_can_be_accepted,
        a_dropped_question_is_announced,
        only_a_question_that_was_shown_can_be_missed,
        a_late_answer_counts_only_as_it_should,
        a_download_waits_for_the_marking,
    ]
}

const AT_O0: &str = "total.slots\"\nflags = \"-O0\"";
const AT_O2: &str = "total.slots\"";

fn sit(school: &School, student: usize, question: &str, answer: &str) {
    school.post(student, "start", None);
    assert_eq!(school.answer(student, question, answer), 204);
}

fn an_edit_waits_for_a_regrading() {
    let mut school = School::open(desk("", &["slots", "reads"]));
    for student in [0, 1] {
        sit(&school, student, "slots", "4");
    }
    school.post(0, "submit", None);
    school.class("export", &["mid"]);
    school.desk.edit(MANIFEST, AT_O0, AT_O2).edit(QUIZ, "title", "drop = [\"total/reads\"]\ntitle");
    let assigned = school.class("assign", &["mid", "--minutes", "90"]);
    school.restart();
    school.post(1, "submit", None);
    school.class("export", &["mid"]).prints("41,,A,1,3").prints("42,,A,1,3");
    assigned.complains("regrade");
    school.class("regrade", &["mid", "--apply"]);
    school.class("export", &["mid"]).prints("41,,A,0,1").prints("42,,A,0,1");
}

fn an_edit_before_anybody_starts_is_taken() {
    let mut school = School::open(desk("", &["slots"]));
    school.desk.edit(QUIZ, "Midterm", "Second thoughts");
    school.restart();
    assert!(school.page(0).contains("Second thoughts"));
    school.desk.edit(QUIZ, "Second", "Third");
    school.class("assign", &["mid"]);
    assert!(school.page(0).contains("Third thoughts"));
}

fn the_folder_can_go_away() {
    let mut school = School::open(desk("feedback = \"after-submit\"", &["slots"]));
    sit(&school, 0, "slots", "4");
    fs::rename(school.desk.path("course"), school.desk.path("moved")).unwrap();
    school.class("assign", &["mid", "--minutes", "90", "--course", "moved"]);
    assert_eq!(school.get(&school.quiz(0)).0, 200);
    school.class("regrade", &["mid"]);
    fs::remove_dir_all(school.desk.path("moved")).unwrap();
    school.restart();
    school.post(0, "submit", None);
    school.awaits(&school.quiz(0), "1/1");
}

fn a_quiz_that_cannot_be_marked_is_refused() {
    for (file, from, to) in [
        ("driver.c", "return 0;", "return zero;"),
        ("hidden.c", "300", "three_hundred"),
        ("solution.c", "* n", "* 7"),
        ("exercise.toml", "<= 1", "<= 9999"),
    ] {
        let (desk, file) = (desk("", &["fix"]), format!("{FOLDER}/{file}"));
        let create = |name, quiz: &[_]| {
            desk.asif(&[&["class", "create", name, "--roster", "roster.csv"], quiz].concat())
        };
        create("sound.db", &["--quiz", "mid"]).exits(0);
        create("empty.db", &[]).exits(0);
        desk.edit(&file, from, to);
        create("c.db", &["--quiz", "mid"]).exits(2).complains("total/fix");
        assert!(!desk.path("c.db").exists());
        for command in [
            &["class", "assign", "empty.db", "mid"][..],
            &["class", "serve", "sound.db", "--port", "0"],
            &["class", "regrade", "sound.db", "mid", "--apply"],
            &["quiz", "gradescope", "mid"],
        ] {
            desk.asif(command).exits(2).complains("cannot be marked");
        }
    }
}

fn whoever_saw_the_key_stays_finished() {
    let school = School::open(desk("", &["reads"]));
    for student in [0, 1, 2] {
        sit(&school, student, "reads", "1");
    }
    school.class("assign", &["mid", "--closes", "now"]);
    for student in [0, 2] {
        school.awaits(&school.quiz(student), "chinchilla");
    }
    school.try_class("extend", &["ann", "60"]).exits(1).prints("shown the answers");
    school
        .class("assign", &["mid", "--closes", "2999-01-01 09:00"])
        .prints("stays closed for 2 students");
    school.desk.edit(QUIZ, "title", "feedback = \"never\"\ntitle");
    school.class("regrade", &["mid", "--apply"]);
    assert_eq!([0, 1, 2].map(|student| school.answer(student, "reads", "1234")), [409, 204, 409]);
    school.try_class("accept", &["mid", "ann"]).exits(1).complains("--even-after-key");
    school.class("export", &["mid"]).prints("41,,A,0,2");

    school.class("extend", &["ann", "--reopen"]);
    assert_eq!([0, 2].map(|student| school.answer(student, "reads", "1,234")), [204, 409]);
    school.class("assign", &["mid", "--reopen"]).prints("open again for 1 student");
    assert_eq!(school.answer(2, "reads", "1,234"), 204);
}

fn a_later_closing_time_reopens_nothing_for_whoever_saw_the_key() {
    let school = School::open(desk("", &["reads"]));
    sit(&school, 0, "reads", "1");
    school.class("assign", &["mid", "--closes", "now"]);
    school.awaits(&school.quiz(0), "chinchilla");
    school.class("assign", &["mid", "--closes", "2999-01-01 09:00"]);
    assert_eq!(school.answer(0, "reads", "1234"), 409);
}

fn one_extension_hides_nobody_elses_score() {
    let school = School::open(desk("", &["reads"]));
    sit(&school, 0, "reads", "1234");
    school.class("assign", &["mid", "--closes", "now"]);
    school.class("extend", &["bob", "600"]);
    assert_free_of(&school.awaits(&school.quiz(0), "2/2"), &["chinchilla"]);
}

fn an_extension_that_changes_nothing_says_so() {
    let school = School::open(desk("", &["reads"]));
    let refused = |arguments: &[&str], why: &str| {
        _ = school.try_class("extend", arguments).exits(1).prints(why)
    };
    refused(&["ann", "30"], "never closes");
    school.class("assign", &["mid", "--closes", "2999-01-01 09:00"]);
    refused(&["cy", "50%"], "no time limit");
    school.class("extend", &["ann", "10", "--quiz", "mid"]);
    refused(&["ann", "30"], "for this quiz alone");
    refused(&["ann", "10", "--quiz", "mid"], "just as it does now");
    school
        .try_class("extend", &["ann", "50%", "--quiz", "mid"])
        .exits(2)
        .complains("take time away");
    school.class("extend", &["ann", "5", "--quiz", "mid"]).prints("less than they had");
    sit(&school, 1, "reads", "1");
    school.post(1, "submit", None);
    refused(&["bob", "30"], "handed in");
    school.class("assign", &["mid", "--closes", "2001-01-01 09:00"]);
    refused(&["cy", "30"], "even so their time ended");
}

fn a_late_joiner_is_told_their_real_time() {
    let school = School::open(desk("minutes = 25", &["reads"]));
    school.class("assign", &["mid", "--closes", "now"]);
    school.class("extend", &["ann", "10080"]);
    assert_free_of(&school.page(0), &["10105"]);
    assert!(school.page(0).contains("only until it closes"));
    school.class("extend", &["bob", "--quiz", "mid", "--closes", "2999-01-01 09:00"]);
    assert!(school.page(1).contains("You have 25 minutes") && school.page(2).contains("Closed"));
}

fn a_named_zone_is_honoured() {
    let school = School::open(desk("", &["reads"]));
    school.class("assign", &["mid", "--closes", "2999-03-02 09:00[America/Chicago]"]);
    assert!(school.get(&school.links[0]).1.contains("2999-03-02T15:00:00Z"));
    school.try_class("assign", &["mid", "--closes", "2999-03-02 09:00[America/Nowhere]"]).exits(2);
}

fn an_old_save_never_replaces_a_newer() {
    let school = School::open(desk("", &["reads"]));
    school.post(0, "start", None);
    let save = |answer: &str, typed: i64| {
        school.save(0, "reads", json!({ "answer": answer, "typed": typed }))
    };
    assert_eq!(
        [save("1234", 20), save("1", 10), save("", 30), save("2", 25)],
        [204, 412, 204, 412]
    );
    // A clock that is far ahead does not lock the question.
    assert_eq!(save("3", i64::MAX), 204);
    assert_eq!(save("1234", jiff::Timestamp::now().as_millisecond()), 204);
    assert_eq!(school.post(0, "submit?revision=2", None), 412);
    school.post(0, "submit", None);
    school.class("export", &["mid"]).prints("41,,A,2,2");
}

fn an_unchecked_answer_is_the_last_attempt() {
    let school =
        School::open(desk("feedback = \"immediate\"\nattempts = 2\npenalty = 0.5", &["reads"]));
    for (student, wrong) in [(0, &[][..]), (1, &["1"]), (2, &["1", "2"])] {
        school.post(student, "start", None);
        for answer in wrong {
            assert_eq!(school.answer(student, "reads", answer), 204);
        }
        for typed in ["12", "1234"] {
            assert_eq!(
                school.save(student, "reads", json!({ "answer": typed, "is_unchecked": true })),
                204
            );
        }
        assert_free_of(
            &school.get(&format!("{}/answers/total/reads", school.quiz(student))).1,
            &["Correct"],
        );
    }
    school.class("assign", &["mid", "--closes", "now"]);
    school.class("export", &["mid"]).prints("41,,A,2,2").prints("42,,A,1,2").prints("43,,B,0,2");
}

fn a_late_answer_is_kept_and_can_be_accepted() {
    let mut school = School::open(desk("feedback = \"never\"", &["reads"]));
    sit(&school, 0, "reads", "1");
    school.class("assign", &["mid", "--closes", "now"]);
    assert_eq!(["12", "1234"].map(|answer| school.answer(0, "reads", answer)), [409, 409]);
    school.restart();
    assert!(school.page(0).contains("arrived late") && school.page(0).contains("1234"));
    school.class("export", &["mid"]).prints("41,,A,0,2").complains("late answers");
    school.class("late", &["mid"]).prints("total/reads: 1234").prints("1 late answer");
    school.class("accept", &["mid", "ann"]);
    school.class("export", &["mid"]).prints("41,,A,2,2");
    assert!(school.page(0).contains("Accepted."));
}

fn a_dropped_question_is_announced() {
    let school = School::open(desk("", &["reads", "slots"]));
    sit(&school, 0, "reads", "1");
    school.answer(0, "slots", "1");
    school.desk.edit(QUIZ, "title", "drop = [\"total/slots\"]\ntitle");
    school.class("regrade", &["mid", "--apply"]);
    let while_working = school.page(0);
    school.post(0, "submit", None);
    assert!(school.page(0).contains("You answered 1 of 1"));
    assert!(while_working.contains("dropped 1 question"));
}

fn only_a_question_that_was_shown_can_be_missed() {
    let school = School::open(desk("drop = [\"total/slots\"]", &["reads", "slots"]));
    sit(&school, 0, "reads", "1234");
    sit(&school, 1, "reads", "1234");
    school.post(0, "submit", None);
    let added = "[[questions]]\nexercise = \"total\"\nquestion = \"pick\"\n";
    let undropped = school.desk.read(QUIZ).replace("drop = [\"total/slots\"]", "minutes = 90");
    school.desk.write(QUIZ, &undropped);
    school.class("regrade", &["mid"]).prints("2/2 → no grade").complains("changes its times");
    school.desk.write(QUIZ, undropped + added);
    school.class("regrade", &["mid", "--apply"]);
    school.post(1, "submit", None);
    school.try_class("export", &["mid"]).exits(1).prints("41,,A,not marked").prints("42,,A,2,4");
}

fn a_late_answer_counts_only_as_it_should() {
    let school = School::open(desk("feedback = \"immediate\"", &["reads"]));
    for student in [0, 1] {
        sit(&school, student, "reads", "1");
        school.post(student, "submit", None);
        assert_eq!(school.answer(student, "reads", "1234"), 409);
    }
    school.try_class("accept", &["mid", "ann"]).exits(2).complains("no attempt left");
    school.answer(1, "reads", "1");
    school.class("late", &["mid"]).withholds("(00124)");

    school.post(2, "start", None);
    school.post(2, "submit", None);
    school.awaits(&school.quiz(2), "chinchilla");
    school.class("extend", &["cy", "--reopen"]);
    school.post(2, "submit", None);
    school.answer(2, "reads", "1234");
    school.try_class("accept", &["mid", "cy"]).exits(1).complains("shown the answers");
}

fn a_download_waits_for_the_marking() {
    let school = School::open(desk("", &["fix"]));
    sit(&school, 0, "fix", FIX);
    sit(&school, 1, "fix", FIX);
    school.post(0, "submit", None);
    let (_, canvas) = school.get(&format!("{}/mid/export/canvas", school.instructor));
    assert_eq!(canvas.lines().skip(2).collect::<Vec<_>>(), ["\"Lee, Sam\",41,00123,ann,A,1"]);
}
