//! Times the built-in course's site on a phone-class profile in Chromium, beside `asif serve`.
//!
//! `ASIF_ENGINE=$(.ci/engine) cargo bench -p asif --bench site [-- cold|right|read|passes|steps] [page|process]`.

/// The shared modules list their tests, which are not wanted here.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        Vec::new()
    };
}

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite"]
mod suite {
    pub mod driver;
    pub mod host;
    pub mod oracle;
    pub mod server;
    pub mod support;
}

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};
use suite::driver::Browser;
use suite::host::Host;
use suite::oracle::{self, ANSWER, Oracle};
use suite::support::Desk;

const SLOWDOWN: u32 = 4;
/// With a shorter turn, the time that a process takes to wake would slow it further.
const TURN: Duration = Duration::from_millis(3);
const BITS_PER_SECOND: u32 = 10_000_000;
const LATENCY: Duration = Duration::from_millis(40);
const COLD_VISITS: usize = 5;
const SEED: u64 = 1;
/// How long a very quick reader spends on a question.
const READING_MILLISECONDS: u32 = 1000;
const TARGET_MILLISECONDS: f64 = 200.0;

/// A fixed piece of work in a worker, which gives the milliseconds that it took.
const YARDSTICK: &str = "new Promise(done => new Worker(URL.createObjectURL(new Blob([`
    const start = performance.now(); let x = 1;
    for (let n = 0; n < 5e7; n++) x = Math.imul(x, 69069) + 1 | 0;
    postMessage([performance.now() - start, x])`]))).onmessage = event => done(event.data[0]))";

/// What is made slower.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Throttle {
    /// Chromium's own setting, which holds back a page's main thread.
    Page,
    /// Each process that holds pages is stopped for most of the time, with its workers.
    Process,
}

fn main() {
    if !std::env::args().any(|word| word == "--bench") {
        return;
    }
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let desk = Desk::new();
    let (host, oracle) = (Host::of(&desk), Oracle::start(&desk, SEED));
    let is_named = |name: &dyn ToString| wanted.contains(&name.to_string());
    let (throttles, manners) = ([Throttle::Page, Throttle::Process], [Manner::Right, Manner::Read]);
    let is_any_throttle = !throttles.iter().any(|it| is_named(it));
    let is_any_part = !["cold", "passes", "steps"].iter().any(|it| is_named(it))
        && !manners.iter().any(|it| is_named(it));
    for throttle in throttles.into_iter().filter(|it| is_any_throttle || is_named(it)) {
        println!("\n{throttle}");
        if is_any_part || is_named(&"cold") {
            cold(&host, &oracle, throttle);
        }
        if is_any_part || is_named(&"passes") {
            passes(&host, &oracle, throttle);
        }
        if is_any_part || is_named(&"steps") {
            steps(&host.url("playground.html"), "the site", throttle);
            steps(&oracle.url("playground.html"), "asif serve", throttle);
        }
        for manner in manners.into_iter().filter(|it| is_any_part || is_named(it)) {
            later(&desk, &host, &oracle, throttle, manner);
        }
    }
}

/// A run of over a million instructions in the stepper: the wait for its recording, and then for each move.
fn steps(url: &str, host: &str, throttle: Throttle) {
    const LONG: &str = "volatile int data[64];\nint main(void) { for (int i = 0; i < 150000; i++) data[i & 63] += i; }";
    const TIMED: &str = "(selector => new Promise(done => {
        const text = () => document.querySelector('.asif-stepper')?.textContent ?? '';
        const [start, before] = [performance.now(), text()];
        document.querySelector(selector).click();
        const look = () => text() !== before && text().includes('Instruction') ? done(performance.now() - start) : setTimeout(look, 1);
        look();
    }))";
    let mut browser = Browser::open(url);
    browser.sees("[data-pane=Assembly]", "ret");
    browser.fill(".asif-playground textarea", LONG);
    browser.sees("[data-pane=Assembly]", "data");
    let (first, moves) = slowly(&mut browser, throttle, |browser| {
        let mut time = |selector: &str| {
            browser.evaluate(&format!("{TIMED}({})", json!(selector))).as_f64().unwrap()
        };
        let (first, mut moves) =
            (time("[role=tab][value=step]"), vec![time("[value=all][data-step=forwards]")]);
        for stride in ["instruction", "iteration"].repeat(10) {
            moves.push(time(&format!("[value={stride}][data-step=backwards]")));
        }
        (first, sorted(moves.into_iter()))
    });
    let length = browser
        .text(".asif-stepper")
        .split("Instruction ")
        .nth(1)
        .and_then(|it| it.split('.').next())
        .unwrap()
        .to_owned();
    println!(
        "steps  {first:.0} ms to open, then {:.0} ms in the median and {:.0} ms at worst, on {host}, at {length}",
        median(&moves),
        moves[moves.len() - 1]
    );
}

/// The verdict on the solution of each lab in which a pass is written.
fn passes(host: &Host, oracle: &Oracle, throttle: Throttle) {
    let (mut browser, mut served, mut shown) =
        (Browser::open(&host.url("")), Vec::new(), Vec::new());
    for (page, names) in &oracle.chapters {
        for name in names.iter().filter(|it| it.starts_with("write-") && it.ends_with("/write")) {
            // A line is added, so that no verdict is remembered.
            let (answer, start) = (oracle.key(name) + "\n// Mine.\n", Instant::now());
            assert_eq!(oracle.grade(name, &answer)["verdict"], "correct");
            served.push(start.elapsed().as_secs_f64());
            browser.go(&host.url(page));
            let verdict =
                slowly(&mut browser, throttle, |browser| oracle::answer(browser, name, &answer, 0));
            assert!(verdict["verdict"].as_str().unwrap().starts_with("Correct"), "{verdict}");
            shown.push(verdict["milliseconds"].as_f64().unwrap() / 1e3);
        }
    }
    for (host, times) in
        [("the site", sorted(shown.into_iter())), ("asif serve", sorted(served.into_iter()))]
    {
        println!(
            "passes {:.1} s in the median and {:.1} s at worst, on {host}",
            median(&times),
            times[times.len() - 1]
        );
    }
}

/// From a link in a new profile to the verdict on a wrong answer, which takes the most work.
fn cold(host: &Host, oracle: &Oracle, throttle: Throttle) {
    let (page, names) = &oracle.chapters[0];
    let wrong = answer_to(oracle, &names[0], Manner::Read, &mut Vec::new());
    let visit = |url: &str| {
        let mut browser = Browser::open("about:blank");
        // A browser that has just been started is busy for a while.
        thread::sleep(Duration::from_secs(4));
        browser.emulate(360, "light");
        let source = format!("window.first = {ANSWER}({}, {}, 0)", json!(names[0]), json!(wrong));
        browser.chromium("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
        let quick = browser.evaluate(YARDSTICK).as_f64().unwrap();
        slowly(&mut browser, throttle, |browser| {
            let slowdown = browser.evaluate(YARDSTICK).as_f64().unwrap() / quick;
            browser.go(url);
            let first = browser.evaluate("window.first");
            assert!(first["verdict"].as_str().unwrap().starts_with("Not quite"), "{first}");
            let painted = browser
                .evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime");
            [first["moment"].as_f64().unwrap(), painted.as_f64().unwrap(), slowdown]
        })
    };
    let set_network = |latency, time_per_byte| {
        let mut network = host.network.lock().unwrap();
        (network.latency, network.time_per_byte) = (latency, time_per_byte);
    };
    set_network(LATENCY, Duration::from_secs(8) / BITS_PER_SECOND);
    let visits: Vec<_> = (0..COLD_VISITS).map(|_| visit(&host.url(page))).collect();
    set_network(Duration::ZERO, Duration::ZERO);
    let [verdict, painted, slowdown] = [0, 1, 2].map(|at| sorted(visits.iter().map(|it| it[at])));
    oracle.key(&names[0]);
    let served = visit(&oracle.url(page))[0];
    println!(
        "cold   text after {:.0} ms, verdict after {:.0} ms and {:.0} at worst, {:.1} times asif serve with no network; \
         a worker ran {:.1} times slower",
        median(&painted),
        median(&verdict),
        verdict[COLD_VISITS - 1],
        median(&verdict) / served,
        median(&slowdown)
    );
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Manner {
    /// Each answer is given the moment that the one before has its verdict.
    Right,
    /// Wrong, after reading the question.
    Read,
}

/// The predictions and choices of each chapter, after the first on its page.
fn later(desk: &Desk, host: &Host, oracle: &Oracle, throttle: Throttle, manner: Manner) {
    let mut browser = Browser::open("about:blank");
    oracle::enrol(desk, host, &mut browser, SEED);
    browser.holds("navigator.serviceWorker.controller !== null");
    let (mut times, mut served) = (Vec::new(), Vec::new());
    for (page, names) in &oracle.chapters {
        browser.go(&host.url(page));
        let mut answers = Vec::new();
        for name in names {
            answers.extend(answer_to(oracle, name, manner, &mut served).map(|it| (name, it)));
        }
        let reading = if manner == Manner::Read { READING_MILLISECONDS } else { 0 };
        slowly(&mut browser, throttle, |browser| {
            for (index, (name, answer)) in answers.iter().enumerate() {
                let shown = oracle::answer(browser, name, answer, reading);
                if index > 0 {
                    times.push((shown["milliseconds"].as_f64().unwrap(), *name));
                }
            }
        });
    }
    times.sort_by(|one, other| one.0.total_cmp(&other.0));
    let late: Vec<_> = times.iter().filter(|it| it.0 >= TARGET_MILLISECONDS).collect();
    let middle = times[times.len() / 2].0;
    println!(
        "{manner:<6} {middle:.0} ms in the median, {:.1} times asif serve at full speed; {} of {} took \
         {TARGET_MILLISECONDS} ms or more",
        middle / median(&sorted(served.into_iter())),
        late.len(),
        times.len()
    );
    for (time, name) in late.iter().rev().take(8) {
        println!("         {time:5.0} ms  {name}");
    }
}

/// A task has none. The server's time for the answer is added to `served`.
fn answer_to(oracle: &Oracle, name: &str, manner: Manner, served: &mut Vec<f64>) -> Option<String> {
    let start = Instant::now();
    let key = oracle.key(name);
    let right = oracle.grade(name, &key);
    let is_task = right["result_html"].as_str()?.contains("One answer");
    if is_task {
        return None;
    }
    let mut answer = right["answer"].as_str()?.to_owned();
    if manner != Manner::Right {
        let guesses =
            ["12345", "a", "b", "yes", "no", "may", "exited", "timeout", "stack", ".bss", "ret"];
        answer =
            guesses.into_iter().find(|it| oracle.grade(name, it)["verdict"] == "incorrect")?.into();
    }
    served.push(start.elapsed().as_secs_f64() * 1e3);
    Some(answer)
}

fn slowly<T>(browser: &mut Browser, throttle: Throttle, work: impl FnOnce(&mut Browser) -> T) -> T {
    struct Finish<'a>(&'a AtomicBool);
    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    if throttle == Throttle::Page {
        browser.chromium("Emulation.setCPUThrottlingRate", json!({ "rate": SLOWDOWN }));
        return work(browser);
    }
    let (driver, is_done) = (browser.process(), AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(|| hold_back(driver, &is_done));
        let _finish = Finish(&is_done);
        work(browser)
    })
}

fn hold_back(driver: u32, is_done: &AtomicBool) {
    while !is_done.load(Relaxed) {
        let mut processes = descendants(driver);
        processes.retain(|it| {
            let line = fs::read_to_string(format!("/proc/{}/cmdline", it.as_raw_pid()));
            line.is_ok_and(|line| line.contains("--type=renderer"))
        });
        let signal = |signal| processes.iter().for_each(|&it| _ = kill_process(it, signal));
        for _ in 0..8 {
            let start = Instant::now();
            thread::sleep(TURN);
            signal(Signal::STOP);
            thread::sleep(start.elapsed() * (SLOWDOWN - 1));
            signal(Signal::CONT);
        }
    }
}

fn descendants(process: u32) -> Vec<Pid> {
    let mut found = Vec::new();
    for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace().filter_map(|it| it.parse::<u32>().ok()) {
            found.extend(Pid::from_raw(child as i32));
            found.extend(descendants(child));
        }
    }
    found
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

fn median(sorted: &[f64]) -> f64 {
    sorted[sorted.len() / 2]
}
