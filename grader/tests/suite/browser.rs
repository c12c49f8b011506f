//! The live book in a real browser.

use super::support::{Desk, lacks};
use super::{chromium::Chromium, server::Server};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

pub fn trials() -> Vec<Trial> {
    let trials = trials![
        progress_is_kept_across_a_reload,
        a_stopped_server_is_reported,
        a_rewrite_is_edited_in_the_page,
        a_witness_shows_both_runs
    ];
    trials.into_iter().map(|trial| trial.with_ignored_flag(lacks("chromium"))).collect()
}

const READS: &str = "[data-question=reads]";
const FIELD: &str = "[data-question=reads] input";

fn open(desk: &Desk) -> (Server, Chromium) {
    let server = Server::start(desk);
    let mut browser = Chromium::open(&format!("http://{}/", server.address));
    browser.sees(".asif-score", "0 of 6");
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
    drop(server);
    browser.enter(FIELD, "77");
    browser.sees(READS, "asif is not answering");
    browser.sees(FIELD, "77");
}

fn a_rewrite_is_edited_in_the_page() {
    let (question, area) = ("[data-question=fix]", "[data-question=fix] textarea");
    let desk = Desk::with_course();
    let (_server, mut browser) = open(&desk);
    browser.sees(area, "sum += *bias;");
    browser.enter(area, "int total(const int *bias, int n) {\n    return *bias * m;\n}");
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(question, "subject.c:2:");
    browser.reload();
    browser.sees(area, "*bias * m");
    browser.click("[data-question=fix] [type=reset]");
    browser.sees(area, "sum += *bias;");
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(question, "That is the original");
    browser.enter(area, "int total(const int *bias, int n) { return n * *bias; }");
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(question, "elephant");
    browser.sees(question, "Solved");
}

fn a_witness_shows_both_runs() {
    let desk = super::witnesses::desk();
    let server = Server::start(&desk);
    let mut browser = Chromium::open(&format!("http://{}/", server.address));
    browser.sees(".asif-score", "0 of 1");
    browser.enter("[data-question=q] input", "twice(&y, &y, 1)");
    for shown in ["Correct", "28", "21"] {
        browser.sees("[data-question=q]", shown);
    }
}
