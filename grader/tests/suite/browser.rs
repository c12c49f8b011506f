//! The live book in a real browser.

use super::driver::{Browser, Key, element};
use super::oracle::progress_file;
use super::server::Server;
use super::support::{Desk, MANIFEST, lacks};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<Trial> {
    in_chromium(trials![
        progress_is_kept_across_a_reload,
        a_stopped_server_is_reported,
        every_kind_of_prediction_is_answered_by_keyboard,
        the_progress_page_leads_on_and_resets,
        every_page_fits_a_phone_in_both_themes,
        a_rewrite_is_edited_in_the_page,
        a_witness_shows_both_runs,
        progress_that_is_brought_in_brings_its_numbers,
        the_page_follows_its_authors_edits,
        a_heading_named_exports_leaves_search_and_copying_alone,
    ])
}

pub fn in_chromium(trials: Vec<Trial>) -> Vec<Trial> {
    trials.into_iter().map(|trial| trial.with_ignored_flag(lacks("chromedriver"))).collect()
}

const READS: &str = "[data-question=reads]";
const FIELD: &str = "[data-question=reads] input";

pub fn open(desk: &Desk) -> (Server, Browser) {
    let server = Server::start(desk);
    let mut browser = Browser::open(&server.url(""));
    browser.sees(".asif-score", "of 6 solved");
    (server, browser)
}

fn progress_is_kept_across_a_reload() {
    let desk = Desk::with_course();
    let (_server, mut browser) = open(&desk);
    browser.enter(FIELD, "1");
    browser.sees(READS, "Not quite");
    assert_eq!(browser.evaluate("document.body.innerHTML.includes('aardvark')"), false);
    browser.click("[data-question=reads] [data-action=hint]");
    browser.sees(READS, "aardvark");
    browser.enter(FIELD, "1,234");
    browser.sees(READS, "chinchilla");
    browser.click("[data-question=pick] [value=a]");
    browser.click("[data-question=pick] [type=submit]");
    browser.sees("[data-question=pick]", "dromedary");

    browser.reload();
    for kept in ["Solved", "aardvark", "chinchilla", "load *bias"] {
        browser.sees(READS, kept);
    }
    browser.sees(FIELD, "1,234");
    browser.sees("[data-question=pick] :checked", "a");
    browser.click("[data-question=pick] [data-action=reveal]");
    browser.sees("[data-question=pick]", "has no slots");
    desk.asif(&[]).prints("solved 1 of 6");
}

fn a_stopped_server_is_reported() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    let address = server.stop();
    browser.enter(FIELD, "77");
    browser.sees(READS, "asif is not answering");
    browser.sees(FIELD, "77");
    let _server = Server::at(&desk, &address);
    browser.holds("!document.body.innerText.includes('not answering')");
    browser.sees(FIELD, "77");
}

fn every_kind_of_prediction_is_answered_by_keyboard() {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, "id = \"pick\"", "id = \"pick\"\nseveral = true");
    let (_server, mut browser) = open(&desk);
    browser.click("[data-question=slots] input");
    for (question, answer) in
        [("slots", "4"), ("code", "movl $7, %eax\nret"), ("output", "<i>2468</i>")]
    {
        tab_to(&mut browser, &format!("[data-question={question}] [name=answer]"));
        browser.write(answer);
        browser.press(&[Key::Control, Key::Enter]);
        browser.sees(&format!("[data-question={question}] [role=status]"), "Correct");
    }
    browser.click("[data-question=pick] [type=checkbox][value=b]");
    browser.enter(FIELD, "");
    browser.write("99");
    browser.reload();
    browser.sees(FIELD, "99");
    browser.sees(".asif-score", "3 of 6");
    browser.click("[data-question=output] textarea");
    tab_to(&mut browser, "[data-question=pick] [type=submit]");
    browser.press(&[Key::Enter]);
    browser.sees(".asif-score", "4 of 6");
    assert_eq!(browser.unlabelled(), json!([]));
}

fn tab_to(browser: &mut Browser, selector: &str) {
    let has_arrived = format!("document.activeElement.matches({})", json!(selector));
    for _ in 0..30 {
        if browser.evaluate(&has_arrived) == true {
            return;
        }
        browser.press(&[Key::Tab]);
    }
    panic!("Tab does not reach {selector}");
}

fn the_progress_page_leads_on_and_resets() {
    let desk = Desk::with_course();
    desk.answer("reads", "1234").exits(0);
    desk.answer("slots", "99").exits(1);
    desk.answer("pick", "a").exits(1);
    desk.asif(&["reveal", "total", "pick"]).exits(0);
    let (server, mut browser) = open(&desk);
    browser.go(&server.url("progress.html"));
    browser.sees(".asif-overview", "1 of 6 questions solved");
    browser.sees(".asif-onward", "Go on with A <b>running</b> total");
    assert_eq!(browser.texts(".asif-missed .asif-state"), json!(["missed", "answer shown"]));

    browser.click(".asif-missed button");
    browser.sees("[data-question=slots]", "Try again");
    browser.click("[data-question=pick] [value=b]");
    browser.click("[data-question=pick] [type=submit]");
    browser.sees("[data-question=pick]", "Solved");

    browser.go(&server.url("progress.html"));
    browser.sees(".asif-chapter", "2 of 6");
    for control in [".asif-chapter > summary", ".asif-reset > summary", ".asif-reset button"] {
        browser.click(control);
    }
    browser.sees(".asif-overview", "0 of 6 questions solved");
    desk.asif(&[]).prints("solved 0 of 6");
    browser.reload();
    browser.click("[data-undo]");
    browser.sees(".asif-overview", "2 of 6 questions solved");
}

/// The static book is read from its files, with no server.
fn every_page_fits_a_phone_in_both_themes() {
    let desk = Desk::with_course();
    desk.asif(&["book", "build", "--out", "site"]).exits(0);
    let (server, mut browser) = open(&desk);
    let static_book = format!("file://{}", desk.path("site/index.html").display());
    let foreign = "performance.getEntriesByType('resource').map(it => it.name)
                   .filter(url => !url.startsWith(location.origin))";
    let overflow =
        "[document.querySelector('.content')].map(it => it.scrollWidth - it.clientWidth)[0]";
    for (url, selector, text) in [
        (server.url(""), ".asif-score", "0 of 6"),
        (server.url("progress.html"), ".asif-onward", "Begin with"),
        (server.url("playground.html"), ".asif-summary", "exit code 0"),
        (static_book, ".asif-question", "Show the answer"),
    ] {
        browser.emulate(360, "light");
        browser.go(&url);
        browser.sees(selector, text);
        let colour = format!("getComputedStyle(document.querySelector('{selector}')).color");
        let light = browser.evaluate(&colour);
        browser.emulate(360, "dark");
        browser.holds(&format!("{colour} !== {light}"));
        assert_eq!(
            (browser.evaluate(overflow), browser.evaluate(foreign)),
            (json!(0), json!([])),
            "{url}"
        );
    }
    assert_eq!(browser.evaluate("document.body.innerText.includes('chinchilla')"), false);
    browser.click(".asif-reveal:last-child > summary");
    browser.sees(".asif-question", "chinchilla");
    browser.sees(".asif-question .asif-exhibit", "1234");
}

fn a_rewrite_is_edited_in_the_page() {
    let (question, area) = ("[data-question=fix]", "[data-question=fix] textarea");
    let desk = Desk::with_course();
    let (_server, mut browser) = open(&desk);
    browser.sees(area, "sum += *bias;");
    browser.enter(area, "int total(const int *bias, int n) {\n    return *bias * m;\n}");
    browser.sees(".asif-copy .asif-error[data-place='subject.c:2']", "`m`");
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(question, "subject.c:2:");
    browser.reload();
    browser.sees(area, "*bias * m");
    browser.click("[data-question=fix] [type=reset]");
    browser.sees(area, "sum += *bias;");
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(question, "That is the original");
    let faulty = "int total(const int *bias, int n) {\n\n    return bias[99];\n}";
    browser.enter(area, faulty);
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(".asif-copy .asif-error[data-place='subject.c:3']", "undefined behaviour");
    // A pause in typing can come after the verdict, and must not take its mark away.
    browser.enter(area, "int total(const int *bias, int n) { return m; }");
    browser.sees(".asif-copy .asif-error[data-place='subject.c:1']", "`m`");
    // Notes arrive unasked, so they must not move the button from under the pointer.
    let place = format!("{}.offsetTop", element("[data-question=fix] [type=submit]"));
    let with_notes = browser.evaluate(&place);
    browser.enter(area, "int total(const int *bias, int n) { return n; }");
    browser.holds(&format!("{} === null", element("[data-question=fix] .asif-notes > *")));
    assert_eq!(browser.evaluate(&place), with_notes);
    browser.enter(area, faulty);
    browser.sees(".asif-copy .asif-error[data-place='subject.c:3']", "undefined behaviour");
    browser.enter(area, "int total(const int *bias, int n) { return n * *bias; }");
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(question, "elephant");
    browser.sees(question, "Solved");
}

fn a_witness_shows_both_runs() {
    let desk = super::witnesses::desk();
    let server = Server::start(&desk);
    let mut browser = Browser::open(&server.url(""));
    browser.sees(".asif-score", "0 of 1");
    browser.enter("[data-question=q] input", "twice(&y, &y, 1)");
    for shown in ["Correct", "28", "21"] {
        browser.sees("[data-question=q]", shown);
    }
    browser.click("[data-action=inspect]");
    browser.sees("[aria-label='Run at -O0']", "28");
    browser.sees("[aria-label='Run at -O2']", "21");
}

fn progress_that_is_brought_in_brings_its_numbers() {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, "[1234]", &format!("{:?}", Vec::from_iter(1000..2000)));
    desk.write("first.json", progress_file(1, &[]));
    desk.asif(&["progress", "import", "first.json"]).exits(0);
    let (server, mut browser) = open(&desk);
    let (before, stale) = (browser.text(READS), browser.new_tab(&server.url("progress.html")));
    // It is longer than any other request may be.
    desk.write("second.json", progress_file(2, &["total/slots".into()]) + &" ".repeat(3 << 20));
    browser.choose(".asif-transfer input", &desk.path("second.json"));
    browser.sees(".asif-missed", "How many slots");
    browser.turn_to(stale);
    browser.enter(FIELD, "1");
    browser.sees(READS, "Your numbers for this exercise have changed");
    browser.reload();
    browser.sees("[data-question=slots]", "Try again");
    assert_ne!(browser.text(READS), before);
    assert_eq!(desk.asif(&["hint", "total", "reads", "--json"]).json()["attempts"], 0);
}

fn the_page_follows_its_authors_edits() {
    let desk = Desk::with_course();
    let (_server, mut browser) = open(&desk);
    desk.edit(MANIFEST, "hints =", "hnts =");
    browser.sees(".asif-faults", "did you mean `hints`?");
    desk.edit(MANIFEST, "hnts =", "hints =").edit(MANIFEST, "[1234]", "[77]");
    browser.sees(READS, "is 77");
    assert_eq!(browser.evaluate("document.querySelector('.asif-faults')"), json!(null));
}

/// A heading's `id` is a global name in scripts, and mdBook's take `exports` for a sign of Node.
fn a_heading_named_exports_leaves_search_and_copying_alone() {
    let desk = Desk::with_course();
    desk.write("course/book/src/SUMMARY.md", "- [One](one.md)\n");
    desk.write("course/book/src/one.md", "# One\n\n## Exports\n\n```\nwalrus\n```\n");
    let server = Server::start(&desk);
    let mut browser = Browser::open(&server.url("one.html?search=walrus"));
    browser.sees("#mdbook-searchresults", "Exports");
    browser.holds("typeof ClipboardJS === 'function'");
}
