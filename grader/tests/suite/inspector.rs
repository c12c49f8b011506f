//! The inspector and the playground in a real browser.

use super::browser::{in_chromium, open};
use super::driver::{Browser, Key};
use super::server::Server;
use super::support::Desk;
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    in_chromium(trials![
        every_view_opens_after_an_answer,
        three_compilers_stand_side_by_side_in_either_syntax,
        a_redrawing_keeps_the_step,
        a_phone_shows_every_step,
        an_arrow_never_turns_the_page,
        the_playground_keeps_what_is_typed,
        a_slow_run_says_so,
        a_fix_does_not_wait_behind_a_slow_run,
        an_error_leads_to_its_file,
        choosing_a_function_opens_its_file,
        undefined_behaviour_shows_in_every_view_and_build,
    ])
}

const INSPECT: &str = "[data-question=reads] [data-action=inspect]";
const EDITOR: &str = ".asif-playground textarea";
const OVERLOADS: &str = "struct Holder { int log(int, char); int log(long); };
int Holder::log(int, char) { return 11; }
int Holder::log(long) { return 22; }";

fn view(browser: &mut Browser, name: &str, pane: &str, text: &str) {
    browser.click(&format!("[role=tab][value={name}]"));
    browser.sees(&format!("[data-pane='{pane}']"), text);
}

fn three_compilers_stand_side_by_side_in_either_syntax() {
    const QUESTION: &str = "[data-exercise=slots-struct] [data-question=code]";
    let desk = Desk::new();
    desk.asif(&["answer", "slots-struct", "code", "ret"]).exits(1);
    desk.asif(&["reveal", "slots-struct", "code"]).exits(0);
    let server = super::server::Server::start(&desk);
    let mut browser = Browser::open(&server.url("03-where-variables-go.html"));
    let clang = format!("{QUESTION} td[data-column^=clang]");
    browser.sees(&clang, "%eax");
    browser.click(&format!("{QUESTION} .asif-syntax"));
    browser.sees(&clang, "eax, [");
    browser.sees(&format!("{QUESTION} .asif-answer"), "eax, [");
    browser.sees(".asif-either", "mov ");
    assert!(!browser.text(".asif-either").contains('%'));
    browser.screenshot("side-by-side");
    browser.emulate(390, "dark");
    browser.reload();
    browser.sees(&clang, "eax, [");
    browser.click(&format!("{QUESTION} .asif-syntax"));
    browser.sees(&clang, "%eax");
    browser.screenshot("side-by-side-phone");
    browser.click(&format!("{QUESTION} [data-action=inspect]"));
    browser.sees("[data-pane=Assembly]", "%eax");
    browser.click(".asif-inspector .asif-syntax");
    browser.sees("[data-pane=Assembly]", "eax, [");
    browser.screenshot("inspector-in-intel");
}

fn every_view_opens_after_an_answer() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.enter("[data-question=reads] input", "1234");
    browser.holds(&format!("!document.querySelector('{INSPECT}').hidden"));
    browser.click(INSPECT);

    browser.sees("[data-pane=Assembly]", "load *bias");
    browser.sees("[data-pane=Source] [data-place='subject.c:5'] .asif-count", "1,234");
    browser.click("[data-pane=Source] [data-place='subject.c:4']");
    browser.press(&[Key::Down]);
    browser.sees(".asif-status", "Line 5 of subject.c");
    browser.sees("[data-pane=IR] .asif-pinned", "load");
    browser.sees("[data-pane=Assembly] .asif-pinned .asif-count", "1,234");
    browser.click("[data-pane=IR] .asif-label + .asif-row .asif-value");
    assert_eq!(browser.texts(".asif-followed").as_array().unwrap().len(), 3);

    view(&mut browser, "frame", "Frame", "return address");
    assert_eq!(browser.texts("[data-kind=variable] b"), json!(["sum", "i"]));
    browser.press(&[Key::Right]);
    browser.sees("[data-pane='Control flow']", "1,235×");
    assert_eq!(browser.texts("g.asif-edge text:not(:empty)").as_array().unwrap().len(), 2);
    view(&mut browser, "data", "Data segment", r#""<i>%d</i>\n""#);
    view(&mut browser, "run", "Run", "<i>2468</i>");
    browser.sees("[data-pane=Run]", "No undefined behaviour");

    browser.enter("[name=flags]", "-Ofast");
    browser.sees(".asif-inspector [role=alert]", "did you mean `-O2`");
    browser.enter("[name=flags]", "-O2");
    view(&mut browser, "passes", "Passes", "as the front end wrote it");
    browser.click("[data-step='1']");
    browser.click("[data-step='1']");
    browser.sees(".asif-step:not([hidden])", "sum is kept in a register");
    browser.sees(".asif-step:not([hidden]) .asif-removed", "alloca");
    browser.sees(".asif-step:not([hidden]) .asif-added", "phi");

    browser.click("[name=compare]");
    view(&mut browser, "code", "Assembly", "-O2");
    assert_eq!(browser.texts(".asif-pane .asif-flags"), json!(["-O2", "-O0"]));
    browser.sees(".asif-summary p + p", "4 slots");
    assert_eq!(browser.unlabelled(), json!([]));

    browser.click(".asif-dialog a");
    browser.sees(EDITOR, "sum += *bias;");
    browser.sees(".asif-summary p + p", "4 slots");
    browser.go(&server.url("playground.html"));
    browser.sees(EDITOR, "void fill(");

    browser.go(&server.url(""));
    browser.sees("[data-question=reads]", "Solved");
    browser.click(INSPECT);
    browser.sees("[data-pane=IR]", "@total");
    browser.press(&[Key::Escape]);
    browser.holds(&format!("document.activeElement.matches('{INSPECT}')"));
}

/// The inspector of a solved question, at the step of the optimizer that promotes `sum`.
fn at_a_later_pass(desk: &Desk) -> (Server, Browser) {
    desk.answer("reads", "1234").exits(0);
    let (server, mut browser) = open(desk);
    browser.click(INSPECT);
    browser.sees("[data-pane=Assembly]", "load *bias");
    browser.enter("[name=flags]", "-O2");
    browser.sees(".asif-summary", "-O2");
    view(&mut browser, "passes", "Passes", "as the front end wrote it");
    browser.click("[data-step='1']");
    browser.click("[data-step='1']");
    browser.sees(".asif-step:not([hidden])", "sum is kept in a register");
    (server, browser)
}

fn a_redrawing_keeps_the_step() {
    let desk = Desk::with_course();
    let (_server, mut browser) = at_a_later_pass(&desk);
    browser.enter("[name=flags]", "-O2 -fwrapv");
    browser.sees(".asif-summary", "-fwrapv");
    browser.sees(".asif-step:not([hidden])", "sum is kept in a register");
}

fn a_phone_shows_every_step() {
    let desk = Desk::with_course();
    let (_server, mut browser) = playground(&desk);
    browser.fill(EDITOR, "#include <stdio.h>
        static int term(int i) { int both[2] = {i, 2 * i}; return both[0] + both[1]; }
        int sum; int main(int n, char **v) { for (int i = 0; i < n; i++) if (i % 3) sum += term(i); return 7; }");
    browser.enter("[name=flags]", "-O2");
    browser.sees(".asif-summary", "exit code 7");
    view(&mut browser, "passes", "Passes", "inline");
    browser.emulate(320, "light");
    browser.holds(
        "[document.querySelector('.asif-steps')].every(it => it.scrollHeight <= it.clientHeight)",
    );
}

/// mdBook turns the page on any arrow that reaches the document.
fn an_arrow_never_turns_the_page() {
    let desk = Desk::with_course();
    let (_server, mut browser) = at_a_later_pass(&desk);
    browser.evaluate("document.addEventListener('keydown', () => window.hasTurned = true), window.hasTurned = false, document.activeElement.blur()");
    browser.press(&[Key::Right]);
    assert_eq!(browser.evaluate("window.hasTurned"), false);
}

fn the_playground_keeps_what_is_typed() {
    let desk = Desk::with_course();
    let (server, mut browser) = open(&desk);
    browser.go(&server.url("playground.html"));
    browser.sees("[data-pane=Assembly]", "1,000");
    browser.enter(EDITOR, "int half(int n) {\n    return m / 2; // <img src=x>\n}");
    browser.sees(".asif-copy .asif-error[data-place='snippet.c:2']", "<img src=x>");
    browser.sees("[data-pane=Errors]", "snippet.c:2:12");
    browser.enter(EDITOR, "unsigned half(unsigned n) { return n / 2; }");
    browser.sees("[data-pane=Assembly]", "shrl");
    browser.sees(".asif-summary", "not run");

    browser.click("[data-action=add]");
    browser.enter(EDITOR, "unsigned half(unsigned);\nint main(void) { return half(14); }");
    browser.sees(".asif-summary", "exit code 7");
    browser.reload();
    browser.sees(".asif-summary", "exit code 7");
    browser.click("[data-action=restart]");
    browser.sees(EDITOR, "void fill(");
    browser.click("[data-action=undo]");
    browser.sees(".asif-summary", "exit code 7");

    browser.click(".asif-files button + button");
    browser.click("[data-action=remove]");
    browser.enter(".asif-pane footer input", "snippet.cpp");
    browser.enter(EDITOR, OVERLOADS);
    browser.sees("[name=function]", "Holder::log(int, char)");
    browser.sees("[data-pane=Assembly]", "$11");
    browser.evaluate("document.querySelector('[name=function]').focus()");
    browser.press(&[Key::Down]);
    browser.sees("[data-pane=Assembly]", "$22");

    drop(server);
    browser.enter(EDITOR, "int typed_later;");
    browser.sees(".asif-inspector [role=alert]", "asif is not answering");
    browser.sees(EDITOR, "typed_later");
}

fn playground(desk: &Desk) -> (Server, Browser) {
    let server = Server::start(desk);
    let mut browser = Browser::open(&server.url("playground.html"));
    browser.sees(".asif-summary", "exit code 0");
    (server, browser)
}

fn a_slow_run_says_so() {
    let desk = Desk::with_course();
    let (_server, mut browser) = playground(&desk);
    browser.fill(EDITOR, "int main(void) { for (;;) {} }");
    browser.sees(".asif-status", "Still compiling and running");
}

fn a_fix_does_not_wait_behind_a_slow_run() {
    let desk = Desk::with_course();
    let (_server, mut browser) = playground(&desk);
    browser.stall("for (;;)");
    browser.fill(EDITOR, "int main(void) { for (;;) {} }");
    browser.holds("window.hasStalled");
    browser.fill(EDITOR, "int main(void) { return 7; }");
    browser.sees(".asif-summary", "exit code 7");
}

/// Leaves the first file open, whose `main` calls `next` in the second.
fn write_two_files(browser: &mut Browser, sum: &str) {
    browser.fill(EDITOR, "int next(int);\nint main(void) { return next(2147483647) > 0; }");
    browser.click("[data-action=add]");
    browser.fill(EDITOR, &format!("int next(int n) {{\n    return {sum};\n}}"));
    browser.click(".asif-files button");
}

fn an_error_leads_to_its_file() {
    let desk = Desk::with_course();
    let (_server, mut browser) = playground(&desk);
    write_two_files(&mut browser, "m + 1");
    browser.click(".asif-notes button");
    browser.sees(EDITOR, "m + 1");
}

fn choosing_a_function_opens_its_file() {
    let desk = Desk::with_course();
    let (_server, mut browser) = playground(&desk);
    write_two_files(&mut browser, "n - 1");
    browser.sees(".asif-summary", "exit code 1");
    browser.evaluate("document.querySelector('[name=function]').focus()");
    browser.press(&[Key::End]);
    browser.sees(EDITOR, "n - 1");
}

fn undefined_behaviour_shows_in_every_view_and_build() {
    let desk = Desk::with_course();
    let (_server, mut browser) = playground(&desk);
    write_two_files(&mut browser, "n + 1");
    browser.enter("[name=flags]", "-O2 -fno-inline -fwrapv");
    browser.click("[name=compare]");
    browser.sees(".asif-summary p + p", "undefined behaviour at unit2.c:2");
    assert!(!browser.text(".asif-summary p").contains("undefined"));
    browser.screenshot("undefined");
}
