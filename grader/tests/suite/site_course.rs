//! The built-in course, taken on a site, against the verdicts that the processor gives.

use super::driver::{Browser, element};
use super::host::Host;
use super::oracle::{self, Oracle};
use super::site::with_engine;
use super::support::{Desk, lacks};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

/// Any will do. This one does not fit in 32 bits, or in a number of JavaScript's.
const SEED: u64 = 0xfedc_ba98_7654_3211;

pub fn trials() -> Vec<Trial> {
    let mut firefox = with_engine(trials![firefox_grades_each_kind_with_and_without_a_network]);
    if lacks("geckodriver") {
        firefox = firefox.into_iter().map(|trial| trial.with_ignored_flag(true)).collect();
    }
    [with_engine(trials![every_question_is_graded_as_it_is_natively]), firefox]
        .into_iter()
        .flatten()
        .collect()
}

/// A page, a question and a wrong answer to it. An empty one stands for the original with a line added.
const WRONG: [(&str, &str, &str); 6] = [
    ("01-reading-the-machine", "machine-registers/third", "movl %esi, %eax"),
    ("03-where-variables-go", "slots-four-names/slots", "77"),
    ("04-who-may-point-where", "alias-break-it/witness", "pay(&accounts[0], &accounts[1], 10)"),
    ("07-leaving-the-loop", "licm-one-keyword/loads", "1"),
    ("07-leaving-the-loop", "licm-one-keyword/stores", "b"),
    ("07-leaving-the-loop", "licm-say-it-with-locals/fix", ""),
];

fn text_of(browser: &mut Browser, html: &Value) -> Value {
    browser.evaluate(&format!(
        "Object.assign(document.createElement('div'), {{ innerHTML: {html} }}).textContent"
    ))
}

/// Gives one answer to both.
#[track_caller]
fn compare(browser: &mut Browser, oracle: &Oracle, name: &str, answer: &str, verdict: &str) {
    let native = oracle.grade(name, answer);
    assert_eq!(native["verdict"], verdict, "{name}: {answer}\n{}", native["verdict_html"]);
    let shown = oracle::answer(browser, name, native["answer"].as_str().unwrap(), 0);
    assert_eq!(shown["verdict"], text_of(browser, &native["verdict_html"]), "{name}");
    // How long one thread waits for another differs between any two runs on the processor.
    let exercise = element(&format!("[data-exercise={}]", name.split_once('/').unwrap().0));
    if browser.evaluate(&format!("{exercise}.textContent.includes('pthread_create')")) == false {
        assert_eq!(shown["result"], text_of(browser, &native["result_html"]), "{name}");
    }
}

/// Answers wrongly and then rightly.
fn take_each_kind(
    browser: &mut Browser,
    root: &str,
    oracle: &Oracle,
    wrong: &[(&str, &str, &str)],
) {
    for &(page, name, wrong) in wrong {
        browser.go(&format!("{root}{page}.html"));
        let key = oracle.key(name);
        let (exercise, _) = name.split_once('/').unwrap();
        let editor = format!(
            "document.querySelector('[data-exercise={exercise}]:not(.asif-provisional) .asif-editor')"
        );
        let mut wrong = wrong.to_owned();
        if wrong.is_empty() {
            browser.holds(&format!("{editor} !== null"));
            wrong = browser
                .evaluate(&format!("{editor}.dataset.original + 'int unused;'"))
                .as_str()
                .unwrap()
                .into();
        }
        compare(browser, oracle, name, &wrong, "incorrect");
        compare(browser, oracle, name, &key, "correct");
    }
}

fn every_question_is_graded_as_it_is_natively() {
    let desk = Desk::new();
    let (host, oracle) = (Host::of(&desk), Oracle::start(&desk, SEED));
    let mut browser = Browser::open(&host.url(""));
    oracle::enrol(&desk, &host, &mut browser, SEED);
    take_each_kind(&mut browser, &host.url(""), &oracle, &WRONG);
    let mut count = 0;
    for (page, names) in &oracle.chapters {
        browser.go(&host.url(page));
        for name in names.iter().filter(|name| WRONG.iter().all(|wrong| wrong.1 != *name)) {
            compare(&mut browser, &oracle, name, &oracle.key(name), "correct");
        }
        count += names.len();
        let foreign = "performance.getEntriesByType('resource').map(it => it.name)";
        let foreign = format!("{foreign}.filter(url => !url.startsWith({}))", json!(host.url("")));
        assert_eq!(browser.evaluate(&foreign), json!([]));
    }
    browser.go(&host.url("progress.html"));
    browser.sees(".asif-overview", &format!("{count} of {count} questions solved"));
}

fn firefox_grades_each_kind_with_and_without_a_network() {
    let desk = Desk::new();
    let (host, oracle) = (Host::of(&desk), Oracle::start(&desk, SEED));
    let (root, mut browser) = (host.url(""), Browser::firefox(&host.url("")));
    oracle::enrol(&desk, &host, &mut browser, SEED);
    let (online, offline) = WRONG.split_at(WRONG.len() / 2);
    take_each_kind(&mut browser, &root, &oracle, online);
    browser.holds("navigator.serviceWorker.controller !== null");
    host.stop();
    take_each_kind(&mut browser, &root, &oracle, offline);
    browser.go(&format!("{root}playground.html"));
    browser.sees(".asif-summary", "exit code 0");
    browser.go(&format!("{root}progress.html"));
    browser.sees(".asif-overview", &format!("{} of", WRONG.len()));
}
