//! What helps a learner after a wrong answer: a small failing input, and the question again later.

use super::browser::in_chromium;
use super::driver::Browser;
use super::school::School;
use super::support::{Desk, MANIFEST};
use pretty_assertions::assert_eq;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let in_a_page = in_chromium(trials![the_review_page_asks_again]);
    let others = trials![a_missed_question_returns_until_it_is_known, a_failing_input_is_asifs_own];
    others.into_iter().chain(in_a_page).collect()
}

fn a_missed_question_returns_until_it_is_known() {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, "[1234]", "[1234, 4321]");
    desk.answer("slots", "4");
    desk.answer(
        "fix",
        "int total(const int *bias, int n) { return 0; } int seven(void) { return 7; }",
    );
    desk.answer("reads", "1");
    let first = desk.asif(&["reveal", "total", "reads", "--json"]).json()["measured"].take();
    let (first, other) = if first == "1234" { ("1234", "4321") } else { ("4321", "1234") };
    let (listed, review) = (desk.asif(&["list", "--json"]).json(), |input: &str| {
        desk.asif_reading(&["review"], input)
    });
    let wait = |days: i64| {
        let progress = rusqlite::Connection::open(desk.path("home/progress.sqlite")).unwrap();
        progress.execute("UPDATE attempts SET time = time - ? * 86400", [days]).unwrap();
    };
    review("").prints("Still to review: 1 question, from").withholds("How often");
    wait(1);
    desk.asif(&[]).prints("asif review");
    review(&format!("{first}\n{other}\n"))
        .prints(&format!("is {other}?"))
        .prints("Incorrect")
        .withholds("slots has");
    wait(2);
    review("").withholds("How often");
    wait(1);
    review(&format!("{first}\n")).prints(&format!("is {first}?")).prints("Nothing is left");
    assert_eq!(desk.asif(&["list", "--json"]).json(), listed);
}

fn the_review_page_asks_again() {
    let desk = Desk::with_course();
    desk.write("roster.csv", "ID\nann\n");
    let school = School::empty(desk);
    school.tries(0, "total/slots", "3");
    let mut browser = Browser::open(&school.url(&school.book(0, "review.html")));
    browser.sees(".asif-review", "1 more question to come, the first within 24 hours");
    browser.click("[data-early]");
    browser.enter("[data-question=slots] input", "4");
    browser.sees(".asif-verdict", "Correct");
    browser.screenshot("review");
    browser.reload();
    browser.sees(".asif-review", "Nothing is due");
    assert!(!browser.text(".asif-review").contains("to come"));
}

fn a_failing_input_is_asifs_own() {
    let subject = "void add(int *sum, const int *values, int n) { for (int i = 0; i < n; i++) *sum += values[i]; }";
    let driver = |call: &str| {
        format!(
            "#include <stdio.h>\nvoid add(int *, const int *, int);\nint main(void) {{ int v[] = {{777, 888, 999}}, s = 0; {call}; printf(\"%d\", s + v[1]); }}"
        )
    };
    let solution = "void add(int *sum, const int *values, int n) { for (int i = n; i > 0; i--) *sum += values[n - i]; }";
    let manifest = "[[questions]]\nid = \"q\"\nask = \"?\"\nmust_use = [\"--\"]\nsolution = \"solution.c\"\nhidden = \"hidden.c\"\n";
    let files = [
        ("subject.c", subject),
        ("solution.c", solution),
        ("driver.c", &driver("add(&s, v, 3)")),
        ("hidden.c", &driver("add(v + 1, v, 3); add(0, 0, 0)")),
    ];
    let desk = Desk::with_exercise(manifest, &files);
    let local = "void add(int *sum, const int *values, int n) { int s = 0; while (n--) s += values[n]; if (s) *sum += s; }";
    desk.grades(local, "incorrect", "other inputs").prints("add(a + 1, a, 2)").withholds("777");
    let overrun =
        "void add(int *sum, const int *values, int n) { do *sum += values[--n]; while (n); }";
    desk.grades(overrun, "incorrect", "add(a, b, 0);")
        .prints("has undefined behaviour (out-of-bounds) on line 1");
}
