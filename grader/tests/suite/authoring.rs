//! `asif lab check` names the file and line of each slip, and a slip is never graded.

use super::support::{Desk, EXERCISE, FOLDER, MANIFEST};
use libtest_mimic::Trial;
use std::fs;

/// A name, an edit of `exercise.toml`, and the line and words of the fault that it causes.
const SLIPS: &[(&str, &str, &str, u32, &str)] = &[
    ("syntax", "\"-O2\"", "-O2", 3, "error"),
    ("key", "hints =", "hnts =", 15, "did you mean `hints`?"),
    ("version", "id =", "version = 2\nnovel = 1\nid =", 1, "needs a newer asif"),
    ("flag", "-O2", "-O2 -fwarpv", 3, "did you mean `-fwrapv`?"),
    ("empty_parameter", "[1234]", "[]", 6, "one or more"),
    ("unknown_parameter", "is {{n}}", "is {{m}}", 10, "unknown parameter `m`"),
    ("fact", "total.slots", "total.slot", 21, "did you mean `slots`?"),
    ("function", "total.slots", "totl.slots", 21, "did you mean `total`?"),
    ("loop", "total.slots", "total.loop[2].loads", 21, "has 1 loop"),
    ("expression", "loads[*bias]", "loads[*bais]", 11, "did you mean `*bias`?"),
    ("callee", "total.slots", "main.callees.prinf", 21, "did you mean `printf`?"),
    ("stale_expect", "\"{{n}}\"", "\"{{n}} + 1\"", 14, "the measured answer is 1234"),
    ("duplicate_question", "\"slots\"", "\"reads\"", 19, "duplicate question ID"),
    ("no_kind", "measure = \"total.slots\"", "", 19, "needs either"),
    ("no_right_option", "slots == 0", "slots == 9", 35, "no option is right"),
    ("missing_file", "\"hidden.c\"", "\"hiden.c\"", 48, "did you mean `hidden.c`?"),
    ("passing_starter", "<= 1", "<= 9999", 43, "the starter already passes"),
    ("failing_solution", "<= 1", "< 1", 43, "the `solution` fails"),
    ("no_solution", "solution = \"solution.c\"", "", 43, "needs a `solution`"),
    ("unknown_kind", "title", "undefined = \"overflow\"\ntitle", 2, "`signed-overflow`"),
    ("stale_kind", "title", "undefined = \"shift\"\ntitle", 2, "no run meets it"),
    ("condition", "<= 1", "at most 1", 46, "not a condition"),
];

pub fn trials() -> Vec<Trial> {
    let slips = SLIPS.iter().map(|&(name, from, to, line, words)| {
        crate::trial(&format!("authoring::slip::{name}"), move || {
            let outcome = Desk::with_course().edit(MANIFEST, from, to).asif(&["lab", "check"]);
            outcome.exits(1).complains(&format!("{MANIFEST}:{line}:")).complains(words);
        })
    });
    let others = trials![
        a_missing_function_is_not_graded_as_zero,
        a_compile_error_shows_the_source,
        an_endless_run_has_a_status_but_no_counts,
        one_faulty_exercise_leaves_the_rest_usable,
        two_exercises_cannot_share_an_id,
        undefined_behaviour_must_be_declared,
        an_answer_must_hold_still,
        a_quiz_must_name_real_questions,
        orphans_are_reported,
        text_that_would_be_garbled_is_a_fault,
        a_quiz_only_exercise_can_be_tried,
        everything_that_lab_new_makes_works,
        the_published_schemas_are_current,
    ];
    slips.chain(others).collect()
}

fn a_missing_function_is_not_graded_as_zero() {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, "total.slots", "absent.slots");
    desk.answer("slots", "0").exits(2).complains("no function `absent`");
}

fn a_compile_error_shows_the_source() {
    let desk = Desk::with_course();
    desk.edit(&format!("{FOLDER}/subject.c"), "return sum;", "return summ;");
    desk.asif(&["lab", "check"])
        .exits(1)
        .complains("subject.c:6:")
        .complains("return summ;")
        .prints("1 fault.");
}

fn an_endless_run_has_a_status_but_no_counts() {
    let desk = Desk::with_course();
    desk.edit(&format!("{FOLDER}/driver.c"), "return 0;", "for (;;) {}");
    desk.edit(MANIFEST, "flags", "timeout = 0.2\nflags").edit(MANIFEST, "\"stdout\"", "\"status\"");
    desk.answer("output", "timeout").exits(0);
    desk.answer("slots", "4").exits(0);
    desk.answer("reads", "1234").exits(2).complains("timeout");
}

fn one_faulty_exercise_leaves_the_rest_usable() {
    let desk = Desk::with_course();
    desk.write("course/exercises/1-start/half/subject.c", "");
    desk.answer("slots", "4").exits(0).complains("half: has no exercise.toml");
    desk.asif(&["lab", "check"]).exits(1);
}

fn two_exercises_cannot_share_an_id() {
    let desk = Desk::with_course();
    let copy = EXERCISE.split("[[questions]]").take(2).collect::<Vec<_>>().join("[[questions]]");
    for (name, text) in [("exercise.toml", copy.as_str()), ("subject.c", ""), ("driver.c", "")] {
        desk.write(&format!("course/exercises/3-more/copy/{name}"), text);
    }
    desk.asif(&["lab", "check"])
        .exits(1)
        .complains("duplicate exercise ID `total`")
        .complains(MANIFEST);
    desk.answer("reads", "1234").exits(2);
}

fn a_quiz_must_name_real_questions() {
    let (desk, path) = (Desk::with_course(), "course/quizzes/first.toml");
    let entry = "[[questions]]\nexercise = \"total\"\nquestion = \"reads\"\n";
    desk.write(path, format!("version = 1\nid = \"first\"\ntitle = \"First\"\n{entry}"));
    desk.asif(&["lab", "check", "first"]).exits(0).prints("1 question, 2 points");
    desk.edit(path, "reads", "raeds").asif(&["lab", "check"]).exits(1).complains("first.toml:6:");
}

fn undefined_behaviour_must_be_declared() {
    let desk = Desk::with_course();
    desk.edit(
        &format!("{FOLDER}/driver.c"),
        "return 0;",
        "int top = 0x7fffffff; return top++ < 0;",
    );
    desk.asif(&["lab", "check"]).exits(1).complains("signed-overflow").complains("driver.c:6:");
    desk.edit(MANIFEST, "title", "undefined = [\"signed-overflow\"]\ntitle");
    desk.asif(&["lab", "check"]).exits(0);
}

fn an_answer_must_hold_still() {
    for varying in ["getpid()", "(int)time(0)"] {
        let (desk, driver) = (Desk::with_course(), &format!("{FOLDER}/driver.c"));
        desk.edit(driver, "unused[0][0])", &format!("{varying} % 100000)"));
        desk.edit(driver, "#include", "#include <time.h>\n#include <unistd.h>\n#include");
        desk.asif(&["lab", "check"]).exits(1).complains("`output` of `total`").complains("varies");
    }
}

fn text_that_would_be_garbled_is_a_fault() {
    for (braces, why) in
        [("{{#stepper subject.c}}", "has no directive `stepper`"), ("{{n * 4}}", "no arithmetic")]
    {
        let desk = Desk::with_course();
        desk.edit(MANIFEST, "What is printed?", &format!("What is `{{{{0}}}}` or {braces}?"));
        desk.asif(&["lab", "check"]).exits(1).complains(why).complains("exercise.toml:31");
    }
    let desk = Desk::with_course();
    desk.write(
        "course/quizzes/q.toml",
        b"version = 1\nid = 'q'\ntitle = 'Contr\xf4le'\n[[questions]]\npool = ['total/slots']",
    );
    desk.asif(&["lab", "check"]).exits(1).complains("q.toml: line 3 is not UTF-8");
}

fn a_quiz_only_exercise_can_be_tried() {
    let answer = "int hours(int day, int usual) { return usual; }";
    Desk::new().asif(&["answer", "machine-weekday", "fix", answer]).exits(1).prints("Incorrect");
}

fn orphans_are_reported() {
    let desk = Desk::with_course();
    desk.asif(&["lab", "new", "quizzes/mid/spare"]).exits(0);
    desk.edit(MANIFEST, "hidden = \"hidden.c\"", "");
    desk.write("course/quizzes/mid.tml", "").write(&format!("{FOLDER}/NOTES.md"), "");
    desk.write("course/book/src/SUMMARY.md", "- [One](one.md)");
    desk.write("course/book/src/one.md", "").write("course/book/src/two.md", "");
    let outcome = desk.asif(&["lab", "check"]);
    outcome.exits(1).prints("4 faults").complains("no quiz asks it");
    for file in ["total/hidden.c: this file", "mid.tml: this file", "two.md: this chapter"] {
        outcome.complains(&format!("{file} is an orphan"));
    }
}

fn everything_that_lab_new_makes_works() {
    let desk = Desk::new();
    desk.asif(&["lab", "new", "course"]).exits(0);
    for kind in ["choice", "rewrite", "witness"] {
        desk.asif(&["lab", "new", &format!("quizzes/mid/1-a-{kind}"), "--kind", kind]).exits(0);
    }
    desk.asif(&["lab", "new", "mid", "--kind", "quiz"]).exits(0);
    desk.asif(&["lab", "check"]).exits(0).prints("3 questions").prints("Checked 4 exercises");
    // What is reserved for a quiz can be tried by its author, and cannot be studied.
    desk.asif(&["list"]).prints("total").withholds("a-choice");
    desk.asif(&["answer", "a-choice", "where", "b"]).exits(0);
    desk.asif(&["study", "a-choice"]).exits(2);
    desk.asif(&["lab", "new", "total"]).exits(2).complains("already has");
    desk.asif(&["lab", "new", "../out"]).exits(2).complains("CHAPTER/NAME");
}

fn the_published_schemas_are_current() {
    for file in ["exercise", "quiz"] {
        let path = format!("{}/built-in/book/src/schemas/{file}.json", env!("CARGO_MANIFEST_DIR"));
        let is_current =
            Desk::new().asif(&["lab", "schema", file]).stdout == fs::read_to_string(&path).unwrap();
        assert!(is_current, "run: asif lab schema {file} > {path}");
    }
}
