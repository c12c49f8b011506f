//! Taking a quiz in a browser, on a network and at a pace that are not ideal.

use super::browser::in_chromium;
use super::driver::{Browser, element};
use super::quizzes::{FIX, desk};
use super::school::School;
use jiff::{SignedDuration, Timestamp};
use pretty_assertions::assert_eq;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    in_chromium(trials![
        a_student_takes_a_quiz_and_the_instructor_reads_the_result,
        a_laptop_that_comes_back_gives_way_to_the_phone,
        a_stale_page_shows_and_hands_in_what_the_server_holds,
        answers_outlast_an_outage_and_a_reload,
        answers_that_miss_the_deadline_are_kept_for_the_instructor,
        a_failed_save_is_tried_again,
        one_tab_sends_what_another_has_left,
        the_timer_never_runs_later_than_the_server,
        steady_typing_is_saved,
        new_times_reach_an_open_page_and_unchecked_work_counts,
    ])
}

const READS: &str = "[data-question='total/reads'] input";
const STATUS: &str = "[data-question='total/reads'] .status";

/// The first student's page, with the quiz started.
fn seated(school: &School) -> Browser {
    school.post(0, "start", None);
    let mut browser = Browser::open(&school.url(&school.quiz(0)));
    browser.sees("#progress", "answered");
    browser
}

fn a_student_takes_a_quiz_and_the_instructor_reads_the_result() {
    let terms = "minutes = 30\nfeedback = \"after-submit\"\nshuffle = false";
    let school = School::open(desk(terms, &["reads", "slots", "pick", "fix"]));
    let within = |question: &str, rest: &str| format!("[data-question='total/{question}'] {rest}");
    let mut browser = Browser::open(&school.url(&school.links[2]));
    browser.click("td a");
    browser.click("#start");
    browser.sees("#timer", " min");
    browser.enter(READS, "1");
    browser.enter(&within("slots", "input"), "several");
    browser.sees(&within("slots", ".status"), "is not a number");
    browser.enter(&within("slots", "input"), "4");
    browser.click(&within("pick", "[value=b]"));
    browser.enter(&within("fix", "textarea"), FIX);
    for question in ["reads", "slots", "pick", "fix"] {
        browser.sees(&within(question, ".status"), "Saved.");
    }
    browser.reload();
    browser.sees("#progress", "4 of 4 answered");
    browser.sees(&within("pick", ":checked"), "b");
    browser.sees(&within("fix", "textarea"), "*bias * n");
    browser.click("#submit button");
    browser.sees(".score", "3/5");
    browser.sees(&within("reads", "details"), "chinchilla");

    browser.go(&school.url(&school.instructor));
    browser.click("h2 a");
    browser.sees("#students tbody", "=1+<b>1</b>\t00125\tHanded in\t4\t3/5");
    browser.sees(&within("reads", ".earned"), " 0%");
    browser.sees(&within("reads", ".error"), "1 would be right");
    browser.screenshot("results");
    browser.emulate(340, "light");
    browser.holds("document.documentElement.scrollWidth <= innerWidth");
    browser.evaluate("document.querySelector('#questions').scrollIntoView()");
    browser.screenshot("results-phone");
}

fn a_laptop_that_comes_back_gives_way_to_the_phone() {
    let school = School::open(desk("", &["reads"]));
    let mut laptop = seated(&school);
    laptop.network(None);
    laptop.enter(READS, "1");
    laptop.sees(STATUS, "cannot be reached");
    assert_eq!(school.answer(0, "reads", "1234"), 204);
    laptop.network(Some(0));
    laptop.sees(READS, "1234");
    laptop.sees(STATUS, "Saved.");
    laptop.screenshot("superseded");
    assert!(school.page(0).contains("value=\"1234\""));
    laptop.click(".replaced button");
    school.awaits(&school.quiz(0), "value=\"1\"");
}

fn a_stale_page_shows_and_hands_in_what_the_server_holds() {
    let school = School::open(desk("feedback = \"immediate\"\nattempts = 3", &["reads"]));
    let mut browser = seated(&school);
    browser.enter(READS, "1");
    browser.sees(STATUS, "Incorrect. 2 attempts");
    browser.network(None);
    school.answer(0, "reads", "2");
    browser.click("#submit button");
    browser.sees("#notice", "Not handed in yet");
    browser.network(Some(0));
    browser.sees("#notice", "an answer has changed");
    browser.sees(STATUS, "Incorrect. 1 attempt");
    assert_eq!((browser.text(READS), school.answer(0, "reads", "1234")), ("2".into(), 204));
    browser.sees(STATUS, "Correct");
    assert_eq!(browser.text(READS), "1234");
}

fn answers_outlast_an_outage_and_a_reload() {
    let mut school = School::open(desk("", &["reads", "slots"]));
    let mut browser = seated(&school);
    school.room = None;
    browser.enter(READS, "1234");
    browser.sees("#notice", "wait in this browser");
    browser.screenshot("outage");
    browser.reload();
    school.restart();
    browser.go(&school.url(&school.quiz(0)));
    browser.sees(STATUS, "Saved.");

    school.room = None;
    browser.enter("[data-question='total/slots'] input", "4");
    browser.click("#submit button");
    browser.sees("#notice", "Not handed in yet");
    school.restart();
    browser.sees(".score", "Handed in");
    school.class("export", &["mid"]).prints("41,,A,3,3");
}

fn answers_that_miss_the_deadline_are_kept_for_the_instructor() {
    let mut school = School::open(desk("", &["reads"]));
    let mut browser = seated(&school);
    school.room = None;
    browser.enter(READS, "1234");
    browser.sees(STATUS, "cannot be reached");
    school.class("assign", &["mid", "--closes", "now"]);
    school.restart();
    browser.sees("#late", "1234");
    browser.sees(".score", "0/2");
    browser.screenshot("late");

    browser.go(&school.url(&format!("{}/mid", school.instructor)));
    browser.sees("#students", "1 late answer");
    browser.click("#students a");
    browser.screenshot("accept");
    browser.click("#late button");
    browser.sees(".score", "2/2");
}

fn a_failed_save_is_tried_again() {
    let school = School::open(desk("", &["reads"]));
    let mut browser = seated(&school);
    let class = rusqlite::Connection::open(school.desk.path("c.db")).unwrap();
    let fault =
        "CREATE TRIGGER fault BEFORE UPDATE ON sheets BEGIN SELECT raise(FAIL, 'a test'); END";
    class.execute_batch(fault).unwrap();
    browser.enter(READS, "1234");
    browser.sees("#progress", "some not saved");
    browser.click("#submit button");
    browser.sees("#notice", "Not handed in yet");
    class.execute_batch("DROP TRIGGER fault").unwrap();
    browser.sees(".score", "Handed in");
    school.class("export", &["mid"]).prints("41,,A,2,2");
}

fn one_tab_sends_what_another_has_left() {
    let school = School::open(desk("", &["reads"]));
    let mut browser = seated(&school);
    let first = browser.new_tab(&school.url(&school.quiz(0)));
    browser.network(None);
    browser.enter(READS, "1234");
    browser.turn_to(first);
    browser.sees(READS, "1234");
    assert!(school.page(0).contains("value=\"1234\""));
}

fn the_timer_never_runs_later_than_the_server() {
    let school = School::open(desk("", &["reads"]));
    let closes = Timestamp::from_second(Timestamp::now().as_second()).unwrap()
        + SignedDuration::from_mins(30);
    school.class("assign", &["mid", "--closes", &closes.to_string()]);
    let mut browser = seated(&school);
    browser.network(Some(1500));
    browser.reload();
    browser.evaluate(
        "window.ends = [], new MutationObserver(() => {
            const [minutes, seconds] = timer.textContent.match(/\\d+/g).map(Number);
            ends.push(Date.now() + (minutes * 60 + seconds) * 1000);
        }).observe(timer, { childList: true })",
    );
    browser.holds("ends.length > 15");
    let latest = browser.evaluate("Math.max(...ends)").as_f64().unwrap() as i64;
    assert!(latest + 1500 < closes.as_millisecond(), "no time is left for the answer to arrive");
}

fn steady_typing_is_saved() {
    let school = School::open(desk("", &["reads"]));
    let mut browser = seated(&school);
    browser.fill(READS, "7");
    browser.evaluate("setInterval(() => document.execCommand('insertText', false, '7'), 100)");
    school.awaits(&school.quiz(0), "value=\"777");
}

fn new_times_reach_an_open_page_and_unchecked_work_counts() {
    let school = School::open(desk("feedback = \"immediate\"\nminutes = 30", &["reads"]));
    let mut browser = seated(&school);
    browser.fill(READS, "1234");
    school.class("extend", &["ann", "120"]);
    browser.sees("#timer", "2 h");
    browser.holds(&format!("{}.textContent.includes('150 minutes')", element("#rules")));
    browser.sees(STATUS, "Saved, but not checked");
    browser.reload();
    browser.sees(READS, "1234");
    school.class("extend", &["ann", "0"]);
    school.class("assign", &["mid", "--closes", "now"]);
    browser.sees(".score", "2/2");
}
