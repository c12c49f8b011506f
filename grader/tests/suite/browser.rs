//! The live book in a real browser.

use super::support::{Desk, lacks};
use super::{chromium::Chromium, server::Server};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

pub fn trials() -> Vec<Trial> {
    let trials = trials![progress_is_kept_across_a_reload, a_stopped_server_is_reported];
    trials.into_iter().map(|trial| trial.with_ignored_flag(lacks("chromium"))).collect()
}

const READS: &str = "[data-question=reads]";
const FIELD: &str = "[data-question=reads] input";

fn open(desk: &Desk) -> (Server, Chromium) {
    let server = Server::start(desk);
    let mut browser = Chromium::open(&format!("http://{}/", server.address));
    browser.sees(".asif-score", "0 of 5");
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
    desk.asif(&[]).prints("solved 1 of 5");
}

fn a_stopped_server_is_reported() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    drop(server);
    browser.enter(FIELD, "77");
    browser.sees(READS, "asif is not answering");
    browser.sees(FIELD, "77");
}
