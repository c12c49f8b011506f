//! An instructor's course as a site that grades by itself, and its learners' clumsy days.

use super::driver::Browser;
use super::host::{Host, engine, publish};
use super::oracle::{self, progress_file};
use super::server::Server;
use super::support::{Desk, EXERCISE, FOLDER, MANIFEST, lacks};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use serde_json::json;
use std::io::Read;

pub fn trials() -> Vec<Trial> {
    let in_a_browser = with_engine(trials![
        the_folder_has_a_small_engine_and_nothing_of_a_quiz,
        a_chapter_reads_before_the_engine_and_is_graded_on_its_own_numbers,
        two_tabs_and_a_reload_lose_nothing,
        a_runaway_or_a_crash_costs_no_draft_and_no_attempt,
        refused_storage_is_said_and_the_work_can_be_saved,
        one_file_carries_progress_to_the_command_line_and_back,
        it_works_offline_and_a_new_version_takes_over,
        a_program_is_shared_as_a_link,
        two_courses_on_one_plain_host_keep_apart,
        the_stepper_steps,
        it_fits_a_phone,
    ]);
    let rest = trials![without_an_engine_it_says_how_to_get_one];
    [in_a_browser, rest].into_iter().flatten().collect()
}

/// Building the engine takes a Rust with the WebAssembly target, which only CI must have.
pub fn with_engine(trials: Vec<Trial>) -> Vec<Trial> {
    let is_ignored = lacks("chromedriver") || engine().is_none() && lacks("a built engine");
    trials.into_iter().map(|trial| trial.with_ignored_flag(is_ignored)).collect()
}

const READS: &str = "[data-question=reads]";
const FIELD: &str = "[data-question=reads] input";
const FIX: &str = "[data-question=fix]";
const AREA: &str = "[data-question=fix] textarea";
const EDITOR: &str = ".asif-playground textarea";
const IS_KEPT_OFFLINE: &str = "navigator.serviceWorker.controller !== null";

fn open(desk: &Desk) -> (Host, Browser) {
    let host = Host::of(desk);
    let mut browser = Browser::open(&host.url(""));
    browser.sees(".asif-score", "of 6 solved");
    (host, browser)
}

/// A course in which hardly any two seeds draw the same number.
fn varied() -> Desk {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, "[1234]", &format!("{:?}", Vec::from_iter(1000..2000)));
    desk
}

/// The number that the question shows.
fn number(browser: &mut Browser) -> String {
    browser.sees(".asif-score", "of 6 solved");
    browser.text(READS).split(" is ").nth(1).unwrap()[..4].to_owned()
}

fn files(desk: &Desk) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(desk.path("www")).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|it| (it.file_name().display().to_string(), std::fs::read(it.path()).unwrap()))
        .collect()
}

/// Whether any file has the word, once it is unpacked.
fn holds(desk: &Desk, word: &str) -> bool {
    files(desk).into_iter().any(|(name, mut bytes)| {
        if name == "course.bin" {
            flate2::read::GzDecoder::new(&*std::mem::take(&mut bytes))
                .read_to_end(&mut bytes)
                .unwrap();
        }
        String::from_utf8_lossy(&bytes).contains(word)
    })
}

fn without_an_engine_it_says_how_to_get_one() {
    let desk = Desk::with_course();
    desk.asif(&["book", "build", "--out", "www"]).exits(0).prints(".ci/engine");
    desk.asif(&["book", "build", "--out", "www", "--reveals"]).exits(0).withholds("engine");
    desk.write("text.wasm", "<html>").write("other.wasm", "\0asm\x01\0\0\0");
    for (file, words) in [
        ("none.wasm", "cannot read none.wasm"),
        ("text.wasm", "text.wasm is not a WebAssembly module"),
        ("other.wasm", "other.wasm is not the engine of this version"),
    ] {
        desk.asif(&["book", "build", "--out", "www", "--engine", file]).exits(2).complains(words);
    }
}

fn the_folder_has_a_small_engine_and_nothing_of_a_quiz() {
    let desk = Desk::with_course();
    let second = "course/exercises/2-sums/second";
    desk.write(
        &format!("{second}/exercise.toml"),
        "id = 'second'\ntitle = 'Giraffe'\n[[questions]]\nid = 'q'\nask = '?'\nmeasure = 'f.slots'",
    );
    desk.write(&format!("{second}/subject.c"), "void f(void) {}")
        .write(&format!("{second}/driver.c"), "int main(void) {}");
    desk.write(&format!("{FOLDER}/notes.md"), "hyena").write("www/term/CNAME", "mine");
    publish(&desk, "term");
    assert!(holds(&desk, "Giraffe") && !holds(&desk, "hyena"));

    desk.write(
        "course/quizzes/mid.toml",
        "version = 1\nid = 'mid'\ntitle = 'Ibex'\nquestions = [{ exercise = 'second', question = 'q' }]",
    );
    std::fs::rename(desk.path(second), desk.path("course/quizzes/second")).unwrap();
    publish(&desk, "term");
    assert!(holds(&desk, "aardvark") && !holds(&desk, "Giraffe") && !holds(&desk, "Ibex"));
    assert_eq!(desk.read("www/term/CNAME"), "mine");
    let engines: Vec<_> =
        files(&desk).into_iter().filter(|it| it.0.starts_with("asif-engine")).collect();
    assert!(engines.len() == 1 && engines[0].1.len() <= 3_000_000);
}

fn a_chapter_reads_before_the_engine_and_is_graded_on_its_own_numbers() {
    let desk = varied();
    let host = Host::of(&desk);
    host.network.lock().unwrap().lost = Some("asif-engine");
    let mut browser = Browser::open(&host.url(""));
    browser.sees(".asif-exercise", "sum += *bias");
    browser.sees(READS, "the network is down");
    assert_eq!(browser.evaluate(&format!("document.querySelector('{READS} form').inert")), true);
    browser.holds("performance.now() > 2000");
    let example = browser.text(READS);
    host.network.lock().unwrap().lost = None;
    let own = number(&mut browser);
    assert_eq!(browser.text(READS).contains("Read the code again"), !example.contains(&own));
    browser.enter(FIELD, "1");
    browser.sees(READS, "Not quite");
    browser.click("[data-question=reads] [data-action=hint]");
    browser.sees(READS, "aardvark");
    browser.enter(FIELD, &own);
    browser.sees(READS, "chinchilla");
    browser.click("[data-question=reads] [data-action=inspect]");
    browser.sees("[data-pane=Assembly]", "load *bias");
    browser.click(".asif-dialog header a");
    browser.sees(EDITOR, "sum += *bias");
    browser.go(&host.url("progress.html"));
    browser.click(".asif-onward a");
    assert_eq!(number(&mut browser), own);
}

fn two_tabs_and_a_reload_lose_nothing() {
    let desk = Desk::with_course();
    let (host, mut browser) = open(&desk);
    let first = browser.new_tab(&host.url(""));
    browser.fill(AREA, "int typed_in_the_second;");
    // Both tabs answer one question as fast as they can.
    let burst = "void (window.burst = import(new URL('asif/server.js', document.getElementById('asif-script').src))
        .then(async ({ ask }) => { for (let n = 0; n < 25; n++) await ask(['total', 'slots', 'answer'], { answer: `9${n}` }); }))";
    browser.evaluate(burst);
    let second = browser.turn_to(first);
    browser.evaluate(burst);
    browser.evaluate("window.burst");
    browser.sees(AREA, "typed_in_the_second");
    browser.turn_to(second);
    browser.evaluate("window.burst");
    browser.double_click("[data-question=pick] [value=a]", "true");
    browser.double_click("[data-question=pick] [type=submit]", "true");
    browser.sees("[data-question=pick]", "dromedary");
    browser.reload();
    browser.sees(AREA, "typed_in_the_second");
    browser.sees("[data-question=pick]", "dromedary");

    save(&desk, &host, &mut browser);
    let file: serde_json::Value = serde_json::from_str(&desk.read("carried.json")).unwrap();
    let attempts = ["total/slots", "total/pick"]
        .map(|it| file["questions"][it]["attempts"].as_array().unwrap().len());
    assert_eq!(attempts, [50, 1]);
}

fn save(desk: &Desk, host: &Host, browser: &mut Browser) {
    browser.go(&host.url("progress.html"));
    browser.sees(".asif-overview", "solved");
    browser.click("[data-transfer=save]");
    browser.downloaded("asif-progress.json", &desk.path("carried.json"));
}

fn a_runaway_or_a_crash_costs_no_draft_and_no_attempt() {
    let desk = Desk::with_course();
    desk.edit(MANIFEST, "[parameters]", "timeout = 0.5\n[parameters]");
    let (host, mut browser) = open(&desk);
    let deep = format!(
        "int total(const int *bias, int n) {{ return {}n{}; }}",
        "(-".repeat(490),
        ")".repeat(490)
    );
    let deep =
        format!("{deep}\nint seven(void) {{ int n = 0; return n{}; }}", " + n".repeat(15_000));
    browser.fill(AREA, &deep);
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(FIX, "nests too deeply");
    browser.reload();
    browser.sees(AREA, "(-(-");
    browser.holds("document.querySelector('[data-question=fix]').dataset.state === 'new'");
    browser.fill(AREA, "int total(const int *bias, int n) { for (;;); }");
    browser.click("[data-question=fix] [type=submit]");
    browser.sees(FIX, "Not quite");

    browser.go(&host.url("playground.html"));
    browser.sees(".asif-summary", "exit code 0");
    browser.fill(EDITOR, "int main(void) { for (volatile int n = 0;; n = 1); }");
    browser.sees(".asif-status", "Still compiling and running");
    browser.fill(EDITOR, "int main(void) { return 42; }");
    browser.sees(".asif-summary", "exit code 42");
    browser.fill(
        EDITOR,
        "#include <stdlib.h>\nint main(void) { for (;;) *(volatile char *)malloc(900 << 20) = 1; }",
    );
    browser.sees(".asif-playground .asif-verdict", "out of memory");
    browser.reload();
    browser.sees(EDITOR, "900 << 20");
}

fn refused_storage_is_said_and_the_work_can_be_saved() {
    let desk = varied();
    let host = Host::of(&desk);
    let mut browser = Browser::refusing_storage(&host.url(""));
    browser.sees(".asif-notice", "not keeping your progress");
    let own = number(&mut browser);
    browser.enter(FIELD, &own);
    browser.sees(READS, "Solved");
    browser.fill(AREA, "int unsaved;");
    browser.sees(FIX, "a reload will lose it");
    browser.screenshot("site-refused");
    browser.click(".asif-notice button");
    browser.downloaded("asif-progress.json", &desk.path("carried.json"));
    // The checked answer is still a draft too, since nothing has kept its record.
    desk.asif(&["progress", "import", "carried.json"]).exits(0).prints("1 question, and 2 drafts");
    desk.answer("reads", &own).exits(0);

    let mut browser = Browser::open(&host.url(""));
    let own = number(&mut browser);
    let origin = browser.evaluate("location.origin");
    browser
        .chromium("Storage.clearDataForOrigin", json!({ "origin": origin, "storageTypes": "all" }));
    browser.enter(FIELD, &own);
    browser.sees(READS, "Solved");
    browser.sees(".asif-notice", "just cleared");
}

fn one_file_carries_progress_to_the_command_line_and_back() {
    let desk = varied();
    let host = Host::of(&desk);
    let mut browser = Browser::open("about:blank");
    oracle::enrol(&desk, &host, &mut browser, 1);
    browser.go(&host.url(""));
    let stale = number(&mut browser);
    let first = browser.new_tab(&host.url("progress.html"));

    // The exercise is begun in the terminal, and comes to the browser with the terminal's numbers.
    desk.write("begun.json", progress_file(2, &["total/slots".into()]));
    desk.asif(&["progress", "import", "begun.json"]).exits(0);
    desk.answer("pick", "b").exits(0);
    desk.asif(&["progress", "export", "carried.json"]).exits(0);
    browser.choose(".asif-transfer input", &desk.path(MANIFEST));
    browser.sees(".asif-transfer", "is not an asif-progress file");
    let utf16 = format!("\u{feff}{}", desk.read("carried.json").replace('\n', "\r\n"));
    desk.write("utf16.json", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    browser.choose(".asif-transfer input", &desk.path("utf16.json"));
    browser.sees(".asif-transfer", "Brought in work on 2 questions.");
    browser.sees(".asif-overview", "1 of 6");
    browser.turn_to(first);
    browser.enter(FIELD, &stale);
    browser.sees(READS, "Your numbers for this exercise have changed");
    browser.reload();
    let own = number(&mut browser);
    assert_ne!(own, stale);
    browser.enter(FIELD, &own);
    browser.sees(READS, "Solved");
    browser.fill(AREA, "int begun_in_the_browser;");

    save(&desk, &host, &mut browser);
    desk.answer("code", "movl $7, %eax").exits(0);
    desk.asif(&["progress", "import", "carried.json"]).exits(0).prints("work on 1 question");
    desk.asif(&["progress", "import", "carried.json"]).exits(0).prints("nothing that was not here");
    assert_eq!(desk.answer("reads", &own).exits(0).json()["attempts"], 2);
    let server = Server::start(&desk);
    browser.go(&server.url(""));
    browser.sees(".asif-score", "3 of 6");
    browser.sees(AREA, "begun_in_the_browser");
}

fn it_works_offline_and_a_new_version_takes_over() {
    let desk = Desk::with_course();
    let (host, mut browser) = open(&desk);
    browser.holds(IS_KEPT_OFFLINE);
    let (root, address) = (host.url(""), host.stop());
    browser.go(&format!("{root}playground.html"));
    browser.sees(".asif-summary", "exit code 0");
    browser.go(&root);
    browser.sees(".asif-score", "0 of 6");
    browser.enter(FIELD, "1234");
    browser.sees(READS, "Solved");
    browser.fill(AREA, "int typed_offline;");

    desk.write(MANIFEST, EXERCISE.replace("How many slots has", "Count the slots of"));
    publish(&desk, "term");
    let host = Host::at(&desk, &address);
    let old = browser.new_tab(&root);
    browser.sees("[data-question=slots]", "Count the slots of");
    browser.sees(".asif-score", "1 of 6");
    browser.turn_to(old);
    browser.sees(".asif-notice", "newer version");
    browser.enter("[data-question=slots] input", "4");
    browser.sees("[data-question=slots]", "Solved");
    assert_eq!(browser.evaluate("caches.keys().then(names => names.length)"), 1);
    host.stop();
    browser.click(".asif-notice button");
    browser.sees("[data-question=slots]", "Count the slots of");
    browser.sees(".asif-score", "2 of 6");
    browser.sees(AREA, "typed_offline");
}

fn a_program_is_shared_as_a_link() {
    let desk = Desk::with_course();
    let host = Host::of(&desk);
    let mut sender = Browser::open(&host.url("playground.html"));
    sender.fill(EDITOR, "// <img src=x onerror=alert(1)> é\nint main(void) { return 17; }");
    sender.enter("[name=flags]", "-O1");
    sender.sees(".asif-summary", "exit code 17");
    sender.click("[data-action=share]");
    sender.sees(".asif-link input", "#shared-1/");
    let link = sender.text(".asif-link input");
    drop(sender);

    let mut browser = Browser::open(&host.url("playground.html"));
    browser.fill(EDITOR, "int main(void) { return 3; }");
    browser.sees(".asif-summary", "exit code 3");
    browser.go(&format!("{link})."));
    for (selector, text) in [
        (EDITOR, "onerror=alert(1)> é"),
        (".asif-summary", "-O1"),
        (".asif-summary", "exit code 17"),
    ] {
        browser.sees(selector, text);
    }
    browser.fill(EDITOR, "int main(void) { return 18; }");
    browser.reload();
    browser.sees(".asif-summary", "exit code 18");
    browser.go(&link[..link.len() - 9]);
    browser.sees(".asif-playground", "cut short");
    browser.go(&host.url("playground.html"));
    browser.sees(EDITOR, "return 3;");
}

/// A browser gives a page that came by plain HTTP no service worker, and little else that is new.
fn two_courses_on_one_plain_host_keep_apart() {
    let desk = Desk::with_course();
    desk.write("course/book/src/SUMMARY.md", "- [One](part/one.md)\n");
    desk.write("course/book/src/part/one.md", "# One\n\n{{#exercise total}}\n");
    publish(&desk, "other");
    let host = Host::of(&desk);
    let page = host.url("part/one.html").replace("127.0.0.1", "plain.test");
    let mut browser = Browser::open(&page);
    browser.sees(".asif-score", "0 of 6");
    assert_eq!(browser.evaluate("isSecureContext"), false);
    browser.enter(FIELD, "1234");
    browser.sees(READS, "Solved");
    browser.fill(AREA, "int only_here;");
    browser.go(&page.replace("/term/", "/other/"));
    browser.sees(".asif-score", "0 of 6");
    browser.sees(AREA, "sum += *bias");
    browser.go(&page.replace("part/one.html", ""));
    browser.sees(".asif-score", "1 of 6");
    browser.sees(AREA, "only_here");
    browser.go(&format!("file://{}", desk.path("www/term/index.html").display()));
    browser.sees("main", "opened as a file cannot grade");
}

fn it_fits_a_phone() {
    let desk = Desk::with_course();
    let (host, mut browser) = open(&desk);
    let overflow =
        "[document.querySelector('.content')].map(it => it.scrollWidth - it.clientWidth)[0]";
    for (page, control, shown, text) in [
        ("index", "[data-question=reads] [data-action=hint]", READS, "aardvark"),
        ("progress", "[data-transfer=save]", ".asif-transfer", "among your downloads"),
        ("playground", "[data-action=share]", ".asif-link input", "#shared"),
    ] {
        browser.emulate(360, "light");
        browser.go(&host.url(&format!("{page}.html")));
        browser.holds("document.querySelector('.asif-provisional') === null");
        browser.click(control);
        browser.sees(shown, text);
        assert_eq!(
            (browser.evaluate(overflow), browser.unlabelled()),
            (json!(0), json!([])),
            "{page}"
        );
        browser.screenshot(&format!("site-{page}"));
    }
}

fn the_stepper_steps() {
    let desk = Desk::new();
    let host = Host::of(&desk);
    super::stepping::watch_the_secret_survive(&mut Browser::open(
        &host.url("06-scrubbing-secrets.html"),
    ));
}
