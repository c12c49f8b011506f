//! What a class's server keeps from students and from assistants, by every route that it has.

use super::classroom::{request, send_with};
use super::quizzes::{FIX, QUIZ, desk};
use super::school::{School, assert_free_of, in_hours};
use super::support::{FOLDER, MANIFEST};
use pretty_assertions::assert_eq;
use serde_json::json;
use std::time::Duration;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        no_route_gives_a_student_a_key,
        no_route_gives_away_open_homework,
        no_route_gives_an_assistant_a_key_or_another_section,
        another_site_can_change_nothing,
        a_closed_chapter_is_in_no_file,
        the_book_keeps_a_quizs_key_as_the_quiz_does,
        a_chain_does_not_give_away_the_passes_that_it_borrows,
    ]
}

const QUESTIONS: [&str; 5] = ["output", "code", "pick", "fix", "reads"];
const ANSWERS: [&str; 5] = ["7", "ret", "Yes", "int x;", "1"];
const ACTIONS: [&str; 10] = [
    "",
    "/standing",
    "/reveal",
    "/answer",
    "/judge",
    "/diagnose",
    "/reveal",
    "/notes",
    "/faults",
    "/program",
];

/// Every path that the holder of `token` could make up, each with an answer to send there. The routes
/// are read from the server's source, so that a new one is walked too.
fn paths(token: &str, ids: &[&str], keys: &[&str]) -> Vec<(String, &'static str)> {
    let source = include_str!("../../src/class/server/mod.rs");
    let route = regex::Regex::new(r#"\.route\(\s*"([^"]+)""#).unwrap();
    let mut paths: Vec<_> =
        route.captures_iter(source).map(|found| (found[1].to_owned(), "1")).collect();
    assert!(paths.len() > 20);
    paths.extend(
        ["/", "/api/total/reads/reveal", "/c.db", "/../course/quizzes/mid.toml"]
            .map(|it| (it.into(), "1")),
    );
    let plain = |values: &[&str]| values.iter().map(|it| (it.to_string(), "")).collect::<Vec<_>>();
    let answered = || QUESTIONS.into_iter().zip(ANSWERS);
    let mut requests = plain(&[
        "progress",
        "export",
        "reset",
        "import",
        "draft",
        "total/draw",
        "total~1/reads/answer",
        "total~1/reads/reveal",
    ]);
    requests.extend(
        answered().flat_map(|(id, answer)| ACTIONS.map(|it| (format!("total/{id}{it}"), answer))),
    );
    let pages = [
        "index.html",
        "print.html",
        "homework.html?id=hw",
        "hidden.c",
        "../../exercises/2-sums/total/solution.c",
    ];
    for (name, values) in [
        ("{token}", plain(&[token])),
        ("{secret}", plain(&[token])),
        ("{quiz}", plain(ids)),
        ("{key}", plain(keys)),
        ("{late}", plain(&["1"])),
        ("{order}", plain(&["regrade"])),
        ("{asset}", plain(&["class.js"])),
        ("{format}", plain(&["json", "csv"])),
        ("{survey}", plain(&["gradebook", "trouble", "log", "settings"])),
        ("{*page}", plain(&pages)),
        ("{*question}", answered().map(|(id, answer)| (format!("total/{id}"), answer)).collect()),
        ("{*request}", requests),
    ] {
        let fill = |(path, answer): (String, &'static str)| -> Vec<_> {
            let filled = values.iter().map(|(value, own)| {
                (path.replace(name, value), if own.is_empty() { answer } else { *own })
            });
            if path.contains(name) { filled.collect() } else { vec![(path, answer)] }
        };
        paths = paths.into_iter().flat_map(fill).collect();
    }
    assert!(
        paths.iter().all(|it| !it.0.contains('{')),
        "a route has a part that nothing is tried for"
    );
    paths.sort_by_key(|it| it.0.ends_with("submit"));
    paths
}

/// All that the server says to a POST and a GET of each. It must refuse those that are `barred`.
fn walk(school: &School, paths: &[(String, &str)], is_barred: impl Fn(&str) -> bool) -> String {
    let mut seen = String::new();
    for (path, answer) in paths {
        for (method, answer) in [("POST", Some(*answer)), ("GET", None)] {
            let (status, body) = loop {
                match request(&school.address, &format!("{method} {path}"), answer) {
                    Ok((429, _)) => std::thread::sleep(Duration::from_millis(100)),
                    reply => break reply.unwrap(),
                }
            };
            assert!(status < 500 && (!is_barred(path) || status >= 403), "{path}: {status}");
            seen += if path.ends_with(".css") || path.ends_with(".js") { "" } else { &body };
        }
    }
    seen
}

fn no_route_gives_a_student_a_key() {
    for (feedback, book) in [("after-close", "open"), ("immediate", "closed")] {
        let terms = format!("feedback = \"{feedback}\"\ncloses = 2999-01-01T00:00:00Z");
        let school = School::open(desk(&terms, &["output", "code", "pick", "fix"]));
        school.class("assign", &["mid", "--book", book]);
        school
            .desk
            .write("course/quizzes/later.toml", school.desk.read(QUIZ).replace("mid", "later"));
        school.post(1, "start", None);
        assert_eq!(school.answer(1, "output", "gazelle"), 204);
        school.post(1, "submit", None);
        let token = &school.links[0]["/s/".len()..];
        let mut seen = school.page(0) + &school.get(&school.book(0, "print.html")).1;
        assert_free_of(&seen, &["bias"]);
        // The first walk starts the quiz and ends by handing it in.
        let paths = paths(token, &["mid", "later"], &["2"]);
        for _ in 0..2 {
            seen +=
                &walk(&school, &paths, |path| path.starts_with("/i/") || path.contains("later"));
            seen += &school.page(0);
        }
        school.awaits(&format!("{}/mid", school.instructor), "<dt>Mean");
        seen += &(school.page(0) + &school.get(&school.links[0]).1);
        assert!(seen.contains("Handed in") && seen.contains("is in the quiz “Midterm”"));
        assert_eq!(seen.contains("The book is closed"), book == "closed");
        assert_eq!(seen.contains("Incorrect"), feedback == "immediate");
        let keys = ["2468", "movl", "chinchilla", "dromedary", "elephant", "would be right", "0/4"];
        let never =
            ["flamingo", "aardvark", "gazelle", &school.links[1][3..], &school.instructor[3..]];
        assert_free_of(&seen.replace(token, ""), &[&keys[..], &never].concat());

        // The same search does find the keys, once their time has come.
        school.class("release", &["mid"]);
        let review = school.awaits(&school.quiz(0), "Score");
        assert!(
            ["2468", "movl", "dromedary", "elephant", "0/4"].iter().all(|it| review.contains(it))
        );
        assert_free_of(&review, &never);
        assert!(school.get(&school.book(0, "")).1.contains("sum += *bias"));
    }
}

fn no_route_gives_away_open_homework() {
    let school = School::empty(desk("", &["reads"]));
    let questions = QUESTIONS.map(|it| format!("total/{it}")).join(",");
    school.class(
        "assign",
        &["hw", "--exercise", &questions, "--due", &in_hours(1), "--section", "A"],
    );
    school.class("assign", &["hw", "--due", &in_hours(-1), "--section", "B"]);
    // For one of them it has closed, and the other has solved the rewrite.
    assert_eq!(school.tries(0, "total/fix", FIX)["verdict"], "correct");
    let mut seen = String::new();
    for student in [0, 2] {
        let token = &school.links[student]["/s/".len()..];
        seen += &walk(&school, &paths(token, &["hw"], &["1"]), |path| path.starts_with("/i/"))
            .replace(token, "");
    }
    assert!(seen.contains("1 would be right") && seen.contains("dromedary"));
    let keys = ["2468", "chinchilla", "elephant", "<strong>Answer"];
    assert_free_of(&seen, &[&keys[..], &["flamingo"]].concat());

    school.class("assign", &["hw", "--due", "now", "--section", "A"]);
    let shown = ["output", "reads", "fix"]
        .map(|id| school.ask(0, &format!("total/{id}/reveal"), json!({})).1)
        .concat();
    assert!(keys.iter().all(|it| shown.contains(it)) && !shown.contains("flamingo"), "{shown}");
}

fn no_route_gives_an_assistant_a_key_or_another_section() {
    let desk = desk("closes = 2999-01-01T00:00:00Z", &["output", "pick", "fix"]);
    desk.write("roster.csv", "Name,ID,Section\nAnn,1001,A\nWalrus,7654321,B\n");
    let school = School::open(desk);
    school.class("assign", &["hw", "--exercise", "total", "--due", &in_hours(1)]);
    for student in [0, 1] {
        school.tries(student, "total/output", "<i>2468</i>");
        school.tries(student, "total/reads", "1");
        school.post(student, "start", None);
        school.answer(student, "output", "<i>2468</i>");
        school.post(student, "submit", None);
    }
    school.class("excuse", &["hw", "7654321", "--reason", "measles"]);
    school.class("export", &["mid"]);
    let assistant = school.assistant("Tam", "a");
    let paths = paths(&assistant["/i/".len()..], &["mid", "hw"], &["1", "2"]);
    let is_barred = |path: &str| {
        path.contains("students/2")
            || path.contains("settings")
            || path.starts_with("/s/")
            || path.starts_with("/b/")
    };
    let others = [
        "Walrus",
        "7654321",
        "measles",
        "flamingo",
        &school.links[0][3..],
        &school.links[1][3..],
        &school.instructor[3..],
    ];
    let keys = ["2468", "elephant", "would be right"];
    let seen = walk(&school, &paths, is_barred).replace(&assistant, "");
    assert!(seen.contains("Ann") && seen.contains("1/3"));
    assert_free_of(&seen, &[&keys[..], &others].concat());

    school.class("override", &["hw", "1001", "0", "--reason", "copied"]);
    for (order, fields, status) in [
        ("excuse", "assignment=hw&student=1&reason=kind", 422),
        ("undo", "number=5", 422),
        ("override", "assignment=mid&student=1&points=2&reason=oral", 200),
        ("override", "assignment=mid&student=2&points=2&reason=oral", 404),
        ("undo", "number=3", 422),
        ("assign", "subject=named/mid&closes=now", 422),
        ("unassign", "assignment=hw", 422),
        ("release", "assignment=mid", 422),
        ("regrade", "assignment=mid", 422),
        ("appoint", "name=Tam&instructor=on", 422),
        ("revoke", "name=Tam", 422),
        ("preview", "", 422),
        ("chapters", "", 422),
        ("weigh", "category=homework&weight=1", 422),
        ("slip", "days=9", 422),
    ] {
        assert_eq!(school.order(&assistant, order, fields).0, status, "{order} {fields}");
    }
    school.class("log", &[]).prints("by Tam").prints("Why: measles").withholds("undone");

    school.class("assign", &["mid", "--closes", "now"]);
    school.class("assign", &["hw", "--due", "now"]);
    let seen = walk(&school, &paths, is_barred).replace(&assistant, "");
    assert!(keys.iter().all(|it| seen.contains(it)));
    assert_free_of(&seen, &others);
    school.class("staff", &["--revoke", "tam"]);
    assert_eq!(school.get(&assistant).0, 404);
}

fn another_site_can_change_nothing() {
    let school = School::open(desk("", &["reads"]));
    let excuse = format!("POST {}/~/do/excuse", school.instructor);
    let send = |line: &str, from: &str| {
        let headers = format!(
            "Host: class.test\r\nContent-Type: application/x-www-form-urlencoded\r\n{from}"
        );
        send_with(&school.address, line, &headers, "assignment=mid&student=1&reason=x").unwrap().0
    };
    for from in [
        "Origin: http://other.test",
        "Origin: null",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
    ] {
        for line in [
            &excuse,
            &format!("POST {}/start", school.quiz(0)),
            &format!("POST {}", school.book(0, "api/draft")),
        ] {
            assert_eq!(send(line, from), 403, "{line} {from}");
        }
    }
    school.class("view", &["ann"]).prints("mid: open");
    // Behind a proxy, the host is another.
    for from in
        ["Origin: http://class.test", "Origin: https://proxy.test\r\nSec-Fetch-Site: same-origin"]
    {
        assert_eq!(send(&excuse, from), 200);
    }
    assert_eq!(school.class("log", &[]).stdout.matches("excused").count(), 1);
}

fn a_closed_chapter_is_in_no_file() {
    let desk = desk("", &["reads"]);
    desk.write("course/book/book.toml", "[book]\ntitle = \"Sums\"\n");
    desk.write("course/book/src/SUMMARY.md", "[Hello](hello.md)\n\n- [Adding](adding.md)\n");
    desk.write("course/book/src/hello.md", "# Hello\n");
    desk.write("course/book/src/adding.md", "# Adding\n\nOf the ocelot.\n\n{{#exercise total}}\n");
    let school = School::empty(desk);
    let everything = || {
        let pages = ["adding.html", "print.html", "api/progress"]
            .map(|it| school.get(&school.book(0, it)).1)
            .concat();
        let index =
            regex::Regex::new(r"searchindex[\w-]*\.js").unwrap().find(&pages).unwrap().as_str();
        [school.get(&school.book(0, index)).1, pages]
    };
    assert!(everything().iter().all(|it| it.contains("ocelot")));
    school.class("book", &["--close", "2"]).prints("2-sums: closed");
    assert_free_of(&everything().concat(), &["ocelot", "bias", "running"]);
    assert_eq!(school.ask(0, "total/reads/hint", json!({})).0, 404);

    school.class("assign", &["--chapter", "2-sums", "--opens", &in_hours(1)]);
    assert_eq!(school.ask(0, "total/reads/hint", json!({})).0, 404);
    school.class("assign", &["--chapter", "2-sums", "--opens", "now"]);
    assert!(everything().iter().all(|it| it.contains("ocelot")));
    school.class("book", &[]).prints("2-sums: open, as homework");
}

fn a_chain_does_not_give_away_the_passes_that_it_borrows() {
    let desk = desk("", &["reads"]);
    desk.asif(&["lab", "new", "2-sums/tidy", "--kind", "pass"]).exits(0);
    let solution = format!("{}/tidy/solution.c", FOLDER.trim_end_matches("/total"));
    desk.write(&solution, desk.read(&solution) + "// ibex\n");
    let chain = "[[questions]]\nid = \"all\"\nask = \"Which?\"\nchain = { tidy = \"tidy\" }\npipeline = \"tidy\"\nrequire = [\"loads <= 99999\"]\n";
    desk.write(MANIFEST, desk.read(MANIFEST) + "\n" + chain);
    let school = School::empty(desk);
    school.tries(0, "total/all", "tidy");
    let program = || school.ask(0, "total/all/program", json!({ "answer": "tidy" }));
    assert_eq!(program().0, 403);
    school.tries(0, "tidy/write", &school.desk.read(&solution.replace("solution", "starter")));
    school.ask(0, "tidy/write/reveal", json!({}));
    assert!(program().1.contains("ibex"));
}

fn the_book_keeps_a_quizs_key_as_the_quiz_does() {
    let school = School::empty(desk("feedback = \"after-submit\"", &["reads"]));
    school.class("assign", &["mid", "--section", "A"]);
    assert_eq!(school.ask(2, "total/reads/hint", json!({})).0, 404);
    school.post(0, "start", None);
    school.post(0, "submit", None);
    school.tries(0, "total/reads", "1");
    school.class("reopen", &["mid", "ann"]).complains("shown the answers");
}
