//! What the server draws for the inspector, and what it refuses to.

use super::server::Server;
use super::support::Desk;
use pretty_assertions::assert_eq;
use regex::Regex;
use serde_json::{Value, json};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_prediction_must_be_settled_first,
        a_page_reaches_no_file,
        blocks_have_their_true_counts,
        a_frame_is_drawn_without_gaps,
        awkward_programs_are_explained,
    ]
}

fn inspect(server: &Server, text: &str, flags: &str, view: &str) -> (u16, String) {
    let files = json!([{ "name": "a.c", "text": text }]);
    let request = json!({ "files": files, "flags": flags, "view": view, "milliseconds": 2000 });
    server.post("/api/inspect", &request.to_string())
}

fn panes(server: &Server, text: &str, flags: &str, view: &str) -> String {
    let (status, body) = inspect(server, text, flags, view);
    assert_eq!(status, 200, "{body}");
    serde_json::from_str::<Value>(&body).unwrap()["panes_html"].as_str().unwrap().to_owned()
}

/// The two groups of each match.
fn pairs(pattern: &str, html: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    pattern.captures_iter(html).map(|it| format!("{} {}", &it[1], &it[2])).collect()
}

fn a_prediction_must_be_settled_first() {
    let desk = Desk::with_course();
    let server = Server::start(&desk);
    let program = |question: &str| {
        server.post(&format!("/api/total/{question}/program"), r#"{"answer": "int mine;"}"#)
    };
    desk.answer("reads", "1").exits(1);
    assert_eq!([program("reads").0, program("fix").0], [403, 403]);
    desk.asif(&["reveal", "total", "reads"]).exits(0);
    assert!(program("reads").1.contains("sum += *bias"));

    desk.answer("fix", "int total(const int *bias, int n) { return 0; }").exits(1);
    let (status, task) = program("fix");
    assert!(status == 200 && task.contains("int mine;"), "{task}");
    assert!(!task.contains("flamingo") && !task.contains("elephant"), "{task}");
}

fn a_page_reaches_no_file() {
    let desk = Desk::with_course();
    desk.write("private/key.h", "#error giraffe\n").write("private/run.profile", "giraffe");
    let server = Server::start(&desk);
    let folder = desk.path("private").display().to_string();
    let main = "int main(void) {}";
    for (text, flags, words) in [
        (format!("#include \"{folder}/key.h\""), String::new(), "does not compile"),
        ("#include \"private/key.h\"".into(), String::new(), "does not compile"),
        ("#include <key.h>".into(), format!("-I {folder}"), "does not compile"),
        (main.into(), format!("-fprofile-use={folder}/run.profile"), "does not compile"),
        (main.into(), format!("-fprofile-generate={folder}/run.profile"), "writes a file"),
    ] {
        let body = inspect(&server, &text, &flags, "run").1;
        assert!(body.contains(words) && !body.contains("giraffe"), "{text} {flags}: {body}");
    }
    assert_eq!(desk.read("private/run.profile"), "giraffe");
}

/// At `-O2` the block that returns is copied to the end of each branch.
fn blocks_have_their_true_counts() {
    let program = "volatile int low, high;
        void sort(int n) { if (n < 3) low = n; else high = n; low = 0; }
        int main(void) { for (int i = 0; i < 10; i++) sort(i); }";
    let server = Server::start(&Desk::with_course());
    for flags in ["-O0", "-O2 -fno-inline"] {
        let graph = panes(&server, program, flags, "graph");
        let mut counts = pairs(r#"asif-name[^>]*>([^<]*)</text><text[^>]*>([^<]*)"#, &graph);
        counts.sort();
        assert_eq!(counts, ["entry 10×", "if.else 7×", "if.end 10×", "if.then 3×"], "{flags}");
    }
}

fn a_frame_is_drawn_without_gaps() {
    let program = "void use(void *); void f(void) { char c; long l; use(&c); use(&l); }";
    let server = Server::start(&Desk::with_course());
    let frame = panes(&server, program, "-O0", "frame");
    assert_eq!(
        pairs(r#"asif-address">([^<]*).*?<b>([^<]*)"#, &frame),
        [
            "8(%rbp) return address",
            "0(%rbp) saved %rbp",
            "-1(%rbp) c",
            "-8(%rbp) padding",
            "-16(%rbp) l"
        ]
    );
}

fn awkward_programs_are_explained() {
    let server = Server::start(&Desk::with_course());
    let branches = format!("volatile int v; void f(void) {{ {} }}", "if (v) v = 1;".repeat(60));
    for (program, view, words) in [
        ("", "code", "no function"),
        ("static int unused(void) { return 1; }", "frame", "deleted"),
        ("int f(void) { return 1; }", "run", "not a whole program"),
        ("int main(void) { return *(volatile int *)0; }", "run", "at line 1 of a.c"),
        ("void f(void) { for (;;); }", "graph", "asif-back"),
        (&branches, "graph", "up to 150 edges"),
    ] {
        let drawn = panes(&server, program, "-O2", view);
        assert!(drawn.contains(words), "{program}: {drawn}");
    }
    for (names, words) in
        [(&["a.c", "a.c"][..], "Two files"), (&[""], "no name"), (&["a.h"], ".cpp")]
    {
        let files: Vec<_> = names.iter().map(|name| json!({ "name": name, "text": "" })).collect();
        let request = json!({ "files": files, "flags": "", "view": "code" });
        let (status, body) = server.post("/api/inspect", &request.to_string());
        assert!(status == 422 && body.contains(words), "{body}");
    }
}
