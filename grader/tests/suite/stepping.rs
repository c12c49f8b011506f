//! The stepper, through its request and in a real browser.

use super::browser::in_chromium;
use super::driver::{Browser, Key};
use super::server::Server;
use super::support::Desk;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials![
        each_stride_goes_there_and_back,
        registers_are_named_for_their_variables,
        a_freed_block_keeps_its_stale_bytes,
        two_builds_part_at_a_store_or_in_their_output,
        a_long_run_is_followed_to_a_stated_limit,
        a_crash_is_the_last_moment,
    ];
    trials.extend(in_chromium(trials![
        the_secret_survives_in_its_chapter,
        the_playground_steps_by_keyboard
    ]));
    trials
}

const SUM: &str = "int data[4] = {10, 20, 30, 40};
__attribute__((noipa)) int sum(const int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}
int main(void) { return sum(data, 4); }
";

/// A stepper without its page.
struct Walk<'a> {
    server: &'a Server,
    request: Value,
    reply: Value,
}

impl<'a> Walk<'a> {
    fn new(server: &'a Server, text: &str, builds: &[&str], function: &str) -> Walk<'a> {
        let files = json!([{ "name": "a.c", "text": text }]);
        let request = json!({ "files": files, "flags": builds[0], "against": builds.get(1), "function": function });
        let mut walk = Walk { server, request, reply: Value::Null };
        walk.send(Value::Null);
        walk
    }

    fn send(&mut self, wanted: Value) -> &mut Self {
        self.request["move"] = wanted;
        let (status, reply) = self.server.post("/api/step", &self.request.to_string());
        assert_eq!(status, 200, "{reply}");
        self.reply = serde_json::from_str(&reply).unwrap();
        let builds = self.reply["builds"].as_array().unwrap();
        self.request["times"] = builds.iter().map(|it| it["time"].clone()).collect();
        self
    }

    fn on(&mut self, stride: &str) -> &mut Self {
        self.send(json!({ "stride": stride, "direction": "forwards" }))
    }

    fn back(&mut self, stride: &str) -> &mut Self {
        self.send(json!({ "stride": stride, "direction": "backwards" }))
    }

    fn follow(&mut self, key: &str) -> &mut Self {
        self.request["object"] = key.into();
        self
    }

    fn text(&self, build: usize) -> String {
        let html = format!(
            "{} {}",
            self.reply["said_html"].as_str().unwrap(),
            self.reply["builds"][build]["html"].as_str().unwrap()
        );
        let text = regex::Regex::new("<[^>]*>").unwrap().replace_all(&html, " ").into_owned();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn shows(&mut self, build: usize, words: &str) -> &mut Self {
        assert!(self.text(build).contains(words), "no “{words}” in {}", self.text(build));
        self
    }

    fn next_line(&self) -> String {
        let next = regex::Regex::new(r#"asif-next"><span>(\d+)"#).unwrap();
        next.captures(self.reply["builds"][0]["html"].as_str().unwrap()).unwrap()[1].into()
    }
}

fn each_stride_goes_there_and_back() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut walk = Walk::new(&server, SUM, &["-O0"], "sum");
    let lines: Vec<_> = (0..5).map(|_| walk.on("line").next_line()).collect();
    assert_eq!(lines, ["3", "4", "5", "4", "5"]);
    let here = walk.reply.clone();
    for stride in ["instruction", "line"] {
        assert_eq!(walk.on(stride).back(stride).reply, here, "{stride}");
    }
    walk.on("iteration").shows(0, "total 30 ").on("iteration").shows(0, "total 60 ");
    walk.on("iteration").shows(0, "There is no later iteration");
    walk.back("iteration").shows(0, "total 30 ").on("access").shows(0, "Choose an object first");
    walk.follow("data").on("access").shows(0, "Loaded 4 bytes from data+8");
    walk.back("access")
        .shows(0, "from data+4")
        .back("all")
        .back("access")
        .shows(0, "no earlier access");
    walk.on("all").shows(0, "The program exits with code 100.").shows(0, "data 4 loads 0 stores");
}

fn registers_are_named_for_their_variables() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut walk = Walk::new(&server, SUM, &["-O2"], "sum");
    walk.shows(0, "rdi values = → data").shows(0, "rsi count = 4");
    for (i, total) in [0, 10, 30, 60].into_iter().enumerate() {
        walk.on("iteration")
            .shows(0, &format!("rax total = {total}"))
            .shows(0, &format!("rcx i = {i}"));
    }
    // A copy of a variable that lives in memory is named only while it is up to date.
    let text =
        "int main(void) {\nvolatile int n = 5;\nint twice = n + n;\nn = 7;\nreturn twice;\n}";
    let mut walk = Walk::new(&server, text, &["-O0"], "main");
    walk.follow("n (a.c:2)").on("access").on("access").shows(0, "n = 5").on("access").on("access");
    assert!(!walk.shows(0, "Stored 4 bytes to n").text(0).contains("n = 5 "), "{}", walk.text(0));
}

fn a_freed_block_keeps_its_stale_bytes() {
    let text = r#"#include <stdlib.h>
        #include <string.h>
        int main(void) {
            char *first = strdup("0123456789abcdefsecret!");
            free(first);
            char *second = malloc(24);
            free(malloc(1 << 20));
            return calloc(1 << 20, 1) == second;
        }"#;
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut walk = Walk::new(&server, text, &["-O0"], "main");
    walk.follow("block 1")
        .on("access")
        .shows(0, "The library stored 24 bytes to block 1")
        .shows(0, "01234567");
    walk.on("access").shows(0, "block 1 freed").shows(0, "73 65 63 72 65 74 21 00 secret!");
    assert!(!walk.text(0).contains("01234567 "));
    walk.on("all")
        .shows(0, "second → block 2")
        .shows(0, "secret!")
        .shows(0, "bytes 0 to 63 of 1,048,576");
    assert!(!walk.text(0).contains("freed"));
}

fn two_builds_part_at_a_store_or_in_their_output() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    Walk::new(&server, SUM, &["-O0", "-O2"], "sum").on("parting").shows(0, "They print the same");
    let twice = "int g;\nint main(void) {\ng = 1;\ng = 2;\n}";
    let mut walk = Walk::new(&server, twice, &["-O2", "-O0"], "main");
    walk.on("parting").shows(1, "At -O0 , the store just made to g is one that -O2 does not make");
    walk.shows(1, "g 1 ").shows(0, "g 0 ");
    let overflow = r#"#include <stdio.h>
        __attribute__((noipa)) int grows(int x) { return x + 1 > x; }
        int main(void) { puts("same"); printf("%d\n", grows(2147483647)); puts("after"); }"#;
    let mut walk = Walk::new(&server, overflow, &["-O2 -fwrapv", "-O2"], "main");
    walk.on("parting").shows(0, "have not printed the same").shows(0, "Output same 0 Registers");
    walk.shows(1, "Output same 1 Registers");
}

fn a_long_run_is_followed_to_a_stated_limit() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let endless = "volatile unsigned n;\nint main(void) { for (;;) n++; }";
    let mut walk = Walk::new(&server, endless, &["-O2"], "main");
    walk.on("all")
        .shows(0, "Instruction 2,000,000 of 2,000,000.")
        .shows(0, "only its first 2 million instructions");
    walk.follow("n").back("access").shows(0, "n 4999");
    let filling =
        "#include <string.h>\nchar big[40 << 20];\nint main(void) { memset(big, 1, sizeof big); }";
    Walk::new(&server, filling, &["-O0"], "main")
        .on("all")
        .shows(0, "only its first 32 MiB of stores");
}

fn a_crash_is_the_last_moment() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let text = "int *volatile nowhere;\nint main(void) {\nreturn *nowhere;\n}";
    let mut walk = Walk::new(&server, text, &["-O2"], "main");
    walk.request["times"] = json!([4_000_000_000u32]);
    assert_eq!(walk.send(Value::Null).shows(0, "The run ends here").next_line(), "3");
    let (status, reply) =
        server.post("/api/step", r#"{"files":[{"name":"a.c","text":"int x;"}],"flags":""}"#);
    assert_eq!((status, reply.contains("main")), (422, true), "{reply}");
}

const FIRST: &str = ".asif-builds > :first-child";
const SECOND: &str = ".asif-builds > :last-child";

/// In a site too.
pub fn watch_the_secret_survive(browser: &mut Browser) {
    browser.holds("document.querySelector('.asif-stepper.asif-live') !== null");
    browser.click("[value=parting]");
    browser.sees(".asif-said", "the store just made to key is one that -O2 does not make");
    browser.sees(&format!("{FIRST} .asif-object mark"), "00 00 00 00 00 00 00 00");
    browser.click(".asif-stepper [value=all][data-step=forwards]");
    browser.sees(&format!("{SECOND} .asif-stale"), "hunter2-");
    browser.sees(&format!("{FIRST} .asif-stale"), "00 00 00 00 00 00 00 00");
    assert!(!browser.text(&format!("{FIRST} .asif-memory")).contains("hunter"));
}

fn the_secret_survives_in_its_chapter() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut browser = Browser::open(&server.url("06-scrubbing-secrets.html"));
    browser.sees(&format!("{SECOND} .asif-code"), "sign");
    watch_the_secret_survive(&mut browser);
    browser.screenshot("stepper-chapter");
    assert_eq!(browser.unlabelled(), json!([]));
    browser.emulate(390, "dark");
    browser.reload();
    watch_the_secret_survive(&mut browser);
    browser.screenshot("stepper-phone");
    browser.holds("document.documentElement.scrollWidth <= innerWidth");
}

fn the_playground_steps_by_keyboard() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut browser = Browser::open(&server.url("playground.html"));
    browser.sees("[data-pane=Assembly]", "ret");
    browser.click("[role=tab][value=step]");
    browser.sees(".asif-registers", "n = 1000");
    browser.double_click("[value=iteration][data-step=forwards]", "true");
    browser.sees(".asif-registers", "i = 1");
    browser.press(&[Key::Shift, Key::Right]);
    browser.sees(".asif-registers", "i = 2");
    browser.click(".asif-strip [data-object^=step]");
    browser.press(&[Key::Shift, Key::Down]);
    browser.sees(".asif-latest", "Loaded 4 bytes from step");
    browser.screenshot("stepper-playground");
    // Another view and back is no reason to lose the place.
    browser.click("[role=tab][value=frame]");
    browser.sees("[data-pane=Frame]", "return address");
    browser.click("[role=tab][value=step]");
    browser.sees(".asif-latest", "Loaded 4 bytes from step");
    browser.click("[value=line][data-step=forwards]");
    browser.press(&[Key::End]);
    browser.sees(".asif-output", "2997");
    browser.fill(".asif-playground textarea", "int lonely(void) { return 1; }");
    browser.sees("[data-pane=Run]", "not a whole program");
}
