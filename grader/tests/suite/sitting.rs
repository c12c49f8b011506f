//! Taking a quiz in a browser, on a network and at a pace that are not ideal.

use super::browser::in_chromium;
use super::driver::{Browser, element};
use super::quizzes::{FIX, QUIZ, desk};
use super::school::{School, assert_free_of};
use jiff::{SignedDuration, Timestamp};
use pretty_assertions::assert_eq;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    in_chromium(trials![
        a_student_takes_a_quiz_and_the_instructor_reads_the_result,
        a_laptop_that_comes_back_gives_way_to_the_phone,
        a_verdict_stands_under_the_answer_that_it_is_about,
        a_stale_page_hands_in_nothing_but_what_it_shows,
        a_regrading_interrupts_a_handing_in,
        answers_outlast_an_outage_and_a_reload,
        handing_in_waits_out_an_outage,
        answers_that_miss_the_deadline_are_kept_for_the_instructor,
        a_failed_save_is_tried_again,
        one_tab_sends_what_another_has_left,
        the_timer_never_runs_later_than_the_server,
        steady_typing_is_saved,
        what_is_typed_in_the_last_seconds_counts,
        new_times_reach_an_open_page,
        an_unchecked_answer_outlasts_a_reload_and_counts,
        the_instructors_tables_fit_a_phone,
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

fn a_verdict_stands_under_the_answer_that_it_is_about() {
    let school = School::open(desk("feedback = \"immediate\"\nattempts = 3", &["reads"]));
    let mut browser = seated(&school);
    browser.enter(READS, "1");
    browser.sees(STATUS, "Incorrect. 2 attempts");
    assert_eq!(school.answer(0, "reads", "1234"), 204);
    browser.sees(READS, "1234");
    browser.sees(STATUS, "Correct");
}

/// Presses Hand in on a page that has not heard of `change`.
fn hand_in_unaware(school: &School, change: impl FnOnce()) -> Browser {
    let mut browser = seated(school);
    browser.enter(READS, "1");
    browser.sees(STATUS, "Saved.");
    browser.block(&["/state"]);
    change();
    browser.click("#submit button");
    browser.sees("body", "anded in");
    assert_free_of(&school.page(0), &["Handed in"]);
    browser.block(&[]);
    browser.sees("#notice", "the quiz or an answer has changed");
    assert_free_of(&school.page(0), &["Handed in"]);
    browser
}

fn a_stale_page_hands_in_nothing_but_what_it_shows() {
    let school = School::open(desk("", &["reads"]));
    let mut browser = hand_in_unaware(&school, || assert_eq!(school.answer(0, "reads", "2"), 204));
    assert_eq!(browser.text(READS), "2");
}

fn a_regrading_interrupts_a_handing_in() {
    let school = School::open(desk("", &["reads", "slots"]));
    let mut browser = hand_in_unaware(&school, || {
        school.desk.edit(QUIZ, "title", "drop = [\"total/slots\"]\ntitle");
        school.class("regrade", &["mid", "--apply"]);
    });
    browser.sees("#progress", "1 of 1 answered");
}

fn answers_outlast_an_outage_and_a_reload() {
    let mut school = School::open(desk("", &["reads"]));
    let mut browser = seated(&school);
    school.room = None;
    browser.enter(READS, "1234");
    browser.sees(STATUS, "cannot be reached");
    browser.reload();
    school.restart();
    browser.go(&school.url(&school.quiz(0)));
    browser.sees(READS, "1234");
    browser.sees(STATUS, "Saved.");
}

fn handing_in_waits_out_an_outage() {
    let mut school = School::open(desk("", &["reads"]));
    let mut browser = seated(&school);
    school.room = None;
    browser.enter(READS, "1234");
    browser.click("#submit button");
    browser.sees("body", "Not handed in yet");
    browser.sees("#notice", "wait in this browser");
    browser.screenshot("outage");
    school.restart();
    browser.sees(".score", "Handed in");
    school.class("export", &["mid"]).prints("41,,A,2,2");
}

fn answers_that_miss_the_deadline_are_kept_for_the_instructor() {
    let mut school = School::open(desk("", &["reads"]));
    let mut browser = seated(&school);
    school.room = None;
    browser.enter(READS, "0x4D2");
    browser.sees(STATUS, "cannot be reached");
    school.class("assign", &["mid", "--closes", "now"]);
    school.restart();
    school.awaits(&school.quiz(0), "0x4D2");
    browser.sees("#late", "0x4D2");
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
    browser.holds("performance.getEntriesByType('resource').some(it => it.responseStatus === 500)");
    class.execute_batch("DROP TRIGGER fault").unwrap();
    school.awaits(&school.quiz(0), "value=\"1234\"");

    class.execute_batch(fault).unwrap();
    browser.enter(READS, "0x4D2");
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

/// The first answer's save is lost on the way, and the second is typed at "1 s left".
fn what_is_typed_in_the_last_seconds_counts() {
    let school = School::open(desk("", &["reads", "slots"]));
    let mut browser = seated(&school);
    let closes = Timestamp::now() + SignedDuration::from_secs(25);
    school.class(
        "assign",
        &["mid", "--closes", &closes.round(jiff::Unit::Second).unwrap().to_string()],
    );
    browser.reload();
    browser.network(Some(400));
    browser.stall("0x4D2");
    browser.evaluate(
        "[[7, 'reads', '0x4D2'], [1, 'slots', '4']].forEach(([seconds, question, answer]) => {
            const field = document.querySelector(`[data-question='total/${question}'] input`);
            new MutationObserver(() => {
                if (field.value || !(timer.textContent.match(/(\\d+) s/)?.[1] <= seconds)) return;
                field.focus();
                document.execCommand('insertText', false, answer);
            }).observe(timer, { childList: true });
        })",
    );
    school.awaits(&school.quiz(0), "chinchilla");
    school.class("export", &["mid"]).prints("41,,A,3,3,2,1");
}

fn new_times_reach_an_open_page() {
    let school = School::open(desk("minutes = 30", &["reads"]));
    let mut browser = seated(&school);
    school.class("extend", &["ann", "120"]);
    browser.sees("#timer", "2 h");
    browser.holds(&format!("{}.textContent.includes('150 minutes')", element("#rules")));
}

fn an_unchecked_answer_outlasts_a_reload_and_counts() {
    let school = School::open(desk("feedback = \"immediate\"", &["reads"]));
    let mut browser = seated(&school);
    browser.fill(READS, "1234");
    browser.reload();
    browser.sees(READS, "1234");
    browser.sees(STATUS, "Saved, but not checked");
    school.class("assign", &["mid", "--closes", "now"]);
    browser.sees(".score", "2/2");
}

fn the_instructors_tables_fit_a_phone() {
    let school = School::open(desk("", &["reads", "slots", "pick", "fix"]));
    school.post(2, "start", None);
    school.answer(2, "reads", "1");
    school.post(2, "submit", None);
    school.class("export", &["mid"]);
    let mut browser = Browser::open(&school.url(&format!("{}/mid", school.instructor)));
    browser.emulate(340, "light");
    browser.holds("document.documentElement.scrollWidth <= innerWidth");
    browser.evaluate("document.querySelector('#questions').scrollIntoView()");
    browser.screenshot("results-phone");
}
