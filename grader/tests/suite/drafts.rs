//! In the book, no search, second tab, double click or Back destroys or misstates work.

use super::browser::{in_chromium, open};
use super::driver::{Browser, Key, element};
use super::server::Server;
use super::support::{Desk, MANIFEST, SUBJECT};
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    in_chromium(trials![
        a_search_leaves_the_editor_whole,
        a_draft_follows_the_learner_to_another_port,
        the_checked_answer_outlasts_an_older_draft,
        tabs_share_a_draft_and_lose_neither_text,
        a_double_click_on_check_is_one_attempt,
        a_double_click_on_the_last_hint_reveals_nothing,
        a_double_click_on_remove_keeps_the_other_file,
        starting_a_rewrite_again_can_be_undone,
        a_late_undo_keeps_what_was_typed_since,
        a_draft_that_is_too_long_to_send_blocks_no_other,
        back_shows_what_has_been_solved,
        a_verdict_never_stands_under_other_text,
        a_link_to_a_question_lands_on_it,
    ])
}

const AREA: &str = "[data-question=fix] textarea";
const READS: &str = "[data-question=reads]";
const FIELD: &str = "[data-question=reads] input";
const EDITOR: &str = ".asif-playground textarea";

/// Waits until the browser has nothing left to send.
fn sent(browser: &mut Browser) {
    browser.holds("!Object.keys(localStorage).some(key => key.startsWith('asif-draft/'))");
}

fn restore_newest(browser: &mut Browser, within: &str) {
    let list = element(&format!("{within} .asif-versions"));
    browser.holds(&format!("{list}.checkVisibility() && ({list}.focus(), true)"));
    browser.press(&[Key::Down]);
}

fn a_search_leaves_the_editor_whole() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.go(&server.url("index.html?highlight=bias"));
    browser.holds("!!document.querySelector('mark')");
    browser.sees(".asif-score", "of 6 solved");
    let text = format!("{}.value", element(AREA));
    assert_eq!(browser.evaluate(&text), SUBJECT);
    browser.fill(AREA, "int mine;");
    browser.click("[data-question=fix] [type=reset]");
    assert_eq!(browser.evaluate(&text), SUBJECT);

    browser.go(&server.url("playground.html"));
    browser.fill(EDITOR, "int mine;");
    browser.go(&server.url("playground.html?highlight=playground#playground"));
    browser.sees(EDITOR, "int mine;");
}

fn a_draft_follows_the_learner_to_another_port() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    // This is how 7d80230 kept a draft.
    browser.evaluate("localStorage.setItem('asif-draft/total/reads', '77')");
    browser.reload();
    browser.sees(FIELD, "77");
    let address = server.stop();
    browser.fill(AREA, "int typed_in_an_outage;");
    let server = Server::at(&desk, &address);
    browser.reload();
    browser.sees(AREA, "typed_in_an_outage");
    sent(&mut browser);
    drop(server);
    let server = Server::start(&desk);
    browser.go(&server.url(""));
    browser.sees(FIELD, "77");
    browser.sees(AREA, "typed_in_an_outage");
}

fn the_checked_answer_outlasts_an_older_draft() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.fill(FIELD, "7");
    sent(&mut browser);
    browser.block(&["/api/draft"]);
    browser.enter(FIELD, "78");
    browser.sees(&format!("{READS} .asif-verdict"), "Not quite");
    browser.reload();
    browser.block(&[]);
    sent(&mut browser);
    browser.reload();
    browser.sees(&format!("{READS} .asif-verdict"), "Not quite");
    browser.sees(FIELD, "78");
    let draft = || server.post("/api/draft", r#"{"name": "total/reads"}"#).1;
    browser.awaits("the draft to go", |_| match draft() {
        reply if reply.contains(r#""text":null"#) => Ok(()),
        reply => Err(reply),
    });
}

fn tabs_share_a_draft_and_lose_neither_text() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.go(&server.url("playground.html"));
    let first = browser.new_tab(&server.url("playground.html"));
    browser.sees(EDITOR, "void fill(");
    browser.fill(EDITOR, "int from_the_second;");
    let second = browser.turn_to(first);
    browser.click("[role=tab][value=frame]");
    browser.sees(EDITOR, "from_the_second");

    browser.network(None);
    browser.fill(EDITOR, "int typed_offline;");
    let first = browser.turn_to(second);
    browser.fill(EDITOR, "int typed_online;");
    while !server.post("/api/draft", r#"{"name": "playground"}"#).1.contains("typed_online") {}
    browser.turn_to(first);
    browser.network(Some(0));
    sent(&mut browser);
    browser.reload();
    browser.sees(EDITOR, "typed_offline");
    restore_newest(&mut browser, "");
    browser.sees(EDITOR, "typed_online");
}

fn a_double_click_on_check_is_one_attempt() {
    let desk = Desk::with_course();
    let (_server, mut browser) = open(&desk);
    browser.fill(FIELD, "1");
    browser.double_click(
        "[data-question=reads] [type=submit]",
        "document.body.innerText.includes('Not quite')",
    );
    browser.enter(FIELD, "1234");
    browser.sees(READS, "Solved");
    assert_eq!(desk.answer("reads", "1234").json()["attempts"], 3);
}

fn a_double_click_on_the_last_hint_reveals_nothing() {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, ", \"Count the iterations buffalo.\"", "");
    let (_server, mut browser) = open(&desk);
    browser.enter(FIELD, "1");
    browser.sees(READS, "Not quite");
    let hint = "[data-question=reads] [data-action=hint]";
    browser.double_click(hint, &format!("{}.hidden", element(hint)));
    browser.enter(FIELD, "1234");
    browser.sees(READS, "Solved");
}

fn a_double_click_on_remove_keeps_the_other_file() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.go(&server.url("playground.html"));
    browser.fill(EDITOR, "int mine;");
    browser.click("[data-action=add]");
    let remove = "[data-action=remove]";
    browser.double_click(remove, &format!("{}.hidden", element(remove)));
    assert_eq!(
        (browser.text(EDITOR), browser.texts(".asif-files button")),
        ("int mine;".into(), json!(["snippet.c"]))
    );
}

fn starting_a_rewrite_again_can_be_undone() {
    nothing_is_lost_to_a_restart("", AREA, "[data-question=fix]", "[type=reset]");
}

fn a_late_undo_keeps_what_was_typed_since() {
    nothing_is_lost_to_a_restart("playground.html", EDITOR, "", "[data-action=restart]");
}

fn nothing_is_lost_to_a_restart(page: &str, area: &str, part: &str, restart: &str) {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.go(&server.url(page));
    browser.fill(area, "int first;");
    browser.click(&format!("{part} {restart}"));
    browser.fill(area, "int since;");
    browser.click(&format!("{part} [data-action=undo]"));
    browser.sees(area, "int first;");
    browser.screenshot(&format!("undo-{page}"));
    browser.reload();
    browser.sees(area, "int first;");
    restore_newest(&mut browser, part);
    browser.sees(area, "int since;");
}

fn a_draft_that_is_too_long_to_send_blocks_no_other() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.fill(AREA, &"// too long ".repeat(25_000));
    browser.sees("[data-question=fix]", "Only this browser has your text");
    browser.click("[data-question=fix] [type=reset]");
    browser.fill(AREA, "int short_enough;");
    while !server.post("/api/draft", r#"{"name": "total/fix"}"#).1.contains("short_enough") {}
    restore_newest(&mut browser, "[data-question=fix]");
    browser.sees(AREA, "// too long");
}

fn back_shows_what_has_been_solved() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.enter(FIELD, "1234");
    browser.sees(READS, "Correct.");
    browser.go(&server.url("progress.html"));
    desk.answer("pick", "No").exits(0);
    browser.back();
    browser.sees(".asif-score", "2 of 6");
    browser.sees("[data-question=pick] :checked", "b");
}

fn a_verdict_never_stands_under_other_text() {
    let desk = Desk::with_course();
    let (_server, mut browser) = open(&desk);
    browser.enter(FIELD, "1234");
    browser.sees(READS, "Correct.");
    browser.fill(FIELD, "99");
    browser.reload();
    browser.sees(READS, "Solved");
    browser.sees(FIELD, "99");
    assert!(!browser.text(READS).contains("Correct."));
    browser.sees("[data-question=reads] .asif-verdict", "not checked yet");
}

fn a_link_to_a_question_lands_on_it() {
    let desk = Desk::with_course();
    for (question, answer) in
        [("reads", "1234"), ("output", "<i>2468</i>"), ("pick", "b"), ("fix", SUBJECT)]
    {
        desk.answer(question, answer);
    }
    let server = Server::start(&desk);
    let mut browser = Browser::open(&server.url("progress.html"));
    browser.network(Some(300));
    browser.click(".asif-missed a");
    browser.sees(".asif-score", "3 of 6");
    browser.sees(READS, "chinchilla");
    let top = format!("{}.getBoundingClientRect().top", element("[data-question=fix]"));
    browser.holds(&format!("!document.querySelector('[aria-busy]') && {top} > 0 && {top} < 200"));
}
