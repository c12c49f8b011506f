//! What `asif serve` says of the answers that a site is given, and a learner who gives them in its pages.

use super::driver::Browser;
use super::host::Host;
use super::server::Server;
use super::support::Desk;
use serde_json::{Value, json};

pub struct Oracle {
    server: Server,
    seed: u64,
    /// For each chapter's page, its questions as `EXERCISE/QUESTION`.
    pub chapters: Vec<(String, Vec<String>)>,
}

/// A progress file of somebody with this seed who has missed each of `questions`.
pub fn progress_file(seed: u64, questions: &[String]) -> String {
    let attempt = json!({ "seed": seed, "answer": "?", "correct": false, "time": 1, "retired": 0 });
    let history = json!({ "attempts": [attempt], "hints": 0, "revealed": false });
    let questions: serde_json::Map<_, _> =
        questions.iter().map(|it| (it.clone(), history.clone())).collect();
    let seeds = json!({ "own": seed, "exercises": {} });
    json!({ "format": "asif-progress", "version": 1, "seeds": seeds, "questions": questions, "drafts": {} }).to_string()
}

/// Gives the site's learner this seed.
pub fn enrol(desk: &Desk, host: &Host, browser: &mut Browser, seed: u64) {
    desk.write("seed.json", progress_file(seed, &[]));
    browser.go(&host.url("progress.html"));
    browser.sees(".asif-onward", "Begin with");
    browser.choose(".asif-transfer input", &desk.path("seed.json"));
    browser.sees(".asif-transfer [role=status]", "nothing that was not here");
}

impl Oracle {
    pub fn start(desk: &Desk, seed: u64) -> Oracle {
        let mut chapters: Vec<(String, Vec<String>)> = Vec::new();
        for exercise in desk.asif(&["list", "--json"]).json().as_array().unwrap() {
            let page = format!("{}.html", exercise["chapter"].as_str().unwrap());
            if chapters.last().is_none_or(|last| last.0 != page) {
                chapters.push((page, Vec::new()));
            }
            for question in exercise["question_ids"].as_array().unwrap() {
                let name =
                    format!("{}/{}", exercise["id"].as_str().unwrap(), question.as_str().unwrap());
                chapters.last_mut().unwrap().1.push(name);
            }
        }
        desk.write("seed.json", progress_file(seed, &[]));
        desk.asif(&["progress", "import", "seed.json"]).exits(0);
        Oracle { server: Server::start(desk), seed, chapters }
    }

    #[allow(dead_code, reason = "a benchmark uses it")]
    pub fn url(&self, page: &str) -> String {
        self.server.url(page)
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let (status, reply) = self.server.post(&format!("/api/{path}"), &body.to_string());
        assert_eq!(status, 200, "{path}: {reply}");
        serde_json::from_str(&reply).unwrap()
    }

    /// Misses a question, asks to be shown its answer, and then makes it new.
    pub fn key(&self, name: &str) -> String {
        self.post(
            "import",
            serde_json::from_str(&progress_file(self.seed, &[name.into()])).unwrap(),
        );
        let shown = self.post(&format!("{name}/reveal"), json!({}));
        let (exercise, question) = name.split_once('/').unwrap();
        self.post("reset", json!({ "exercise": exercise, "question": question }));
        let answer =
            regex::Regex::new(r"(?s)<(?:samp|code class[^>]*)>(?:<span[^>]*>)?([^<]*)").unwrap();
        let html = answer.captures(shown["result_html"].as_str().unwrap()).unwrap()[1].to_owned();
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
        entities.iter().fold(html, |text, (entity, plain)| text.replace(entity, plain))
    }

    pub fn grade(&self, name: &str, answer: &str) -> Value {
        self.post(&format!("{name}/answer"), json!({ "answer": answer }))
    }
}

/// Goes to a question, thinks, puts in an answer and checks it. Gives the `verdict` and the `result` as
/// text, the `milliseconds` that they took, and the `moment` of their coming since the page was opened.
pub const ANSWER: &str = r#"(async (name, answer, thinking) => {
    const [exercise, id] = name.split("/");
    const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    const find = (more) => document.querySelector(`[data-exercise="${exercise}"] [data-question="${id}"]${more}`);
    while (!find("") || document.readyState === "loading") await sleep(50);
    find("").scrollIntoView({ behavior: "instant" });
    while (!find("[data-state]")) await sleep(20);
    if (thinking) await sleep(thinking);
    const question = find("");
    const [form, verdict] = [question.querySelector("form"), question.querySelector(".asif-verdict")];
    const fields = [...form.querySelectorAll("[name=answer]")];
    for (const [index, field] of fields.entries()) {
        if ("blank" in field.dataset) field.value = answer.split(";")[index].trim();
        else if (field.closest("fieldset")) field.checked = answer.split(", ").includes(field.value);
        else field.value = field.tagName === "INPUT" ? answer.replaceAll("\n", " ") : answer;
    }
    fields[0].dispatchEvent(new Event("input", { bubbles: true }));
    const start = performance.now();
    await new Promise((resolve) => {
        const isDone = () => verdict.querySelector("strong, .asif-trouble") && !verdict.querySelector(".asif-form-note");
        new MutationObserver(() => isDone() && resolve()).observe(verdict, { childList: true });
        form.requestSubmit();
    });
    const moment = performance.now();
    // On a site, a wrong answer's diagnosis follows its verdict.
    while (form.ariaBusy) await sleep(5);
    const result = question.querySelector(".asif-result").textContent;
    return { verdict: verdict.textContent, result, milliseconds: moment - start, moment };
})"#;

pub fn answer(browser: &mut Browser, name: &str, answer: &str, thinking: u32) -> Value {
    browser.evaluate(&format!("{ANSWER}({}, {}, {thinking})", json!(name), json!(answer)))
}
