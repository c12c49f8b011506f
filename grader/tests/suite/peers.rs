//! gcc and clang: their command line, their records, and what an answer that is true of them earns.

use super::support::{Desk, lacks};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::process::Command;

const RECORD: &str = "course/exercises/1/x/compilers.json";
const OVERFLOW: &str = "int wraps(int x) { return x + 100 < x; }\n";

pub fn trials() -> Vec<Trial> {
    let with_gcc = trials![
        cc_compiles_and_links_with_the_systems_tools,
        an_answer_that_is_true_of_gcc_costs_no_attempt,
        a_quiz_may_give_its_points,
        a_record_that_no_longer_matches_is_a_fault,
        gcc_is_counted_by_loop_and_by_expression,
        compare_needs_no_main,
        gcc_is_not_held_to_what_it_did_not_do,
        why_answers_for_gcc,
    ];
    let is_unable = lacks("gcc") || lacks("valgrind");
    let with_gcc = with_gcc.into_iter().map(|trial| trial.with_ignored_flag(is_unable));
    let with_clang = trials![why_names_a_pass_of_clangs, clangs_automatic_bytes_are_counted];
    let lacks_clang = asif_jit::peers::Peer::find("clang").is_none();
    let with_clang = with_clang.into_iter().map(|trial| trial.with_ignored_flag(lacks_clang));
    let others = trials![cc_takes_what_people_type, cc_refuses_what_would_lose_work];
    others.into_iter().chain(with_gcc).chain(with_clang).collect()
}

fn cc(desk: &Desk, line: &str) -> super::support::Outcome {
    desk.asif(&["cc"].into_iter().chain(line.split(' ')).collect::<Vec<_>>())
}

fn cc_takes_what_people_type() {
    let desk = Desk::new();
    desk.write("ovf.c", OVERFLOW);
    desk.write("cat.c", "void use(char *);\nstatic void pass(char *p) { use(p); }\nvoid f(void) { char b[64]; pass(b); }\n");
    desk.write("a.cpp", "void use(int &);\nvoid f() { int n; use(n); }\n");
    let printed = cc(&desk, "-O2 -S ovf.c");
    printed.exits(0).prints(".globl wraps").prints("xorl %eax, %eax");
    assert_eq!(desk.read("ovf.s"), printed.stdout);
    cc(&desk, "-S -o- -masm=intel -g -Wextra -pedantic ovf.c").exits(0).prints("DWORD PTR [rbp-4]");
    cc(&desk, "-O3 -S -o- ovf.c").prints("xorl").complains("`-O3` stands for `-O2`");
    cc(&desk, "-O2 -fdump-tree-optimized -fsyntax-only ovf.c").prints("ret i32 0");
    cc(&desk, "-O2 -fopt-info-inline-optimized -S -o cat.s cat.c")
        .complains("`pass`")
        .withholds("call");
    let remarks = "cat.c -O2 -S -o- -ftrivial-auto-var-init=zero -Rpass-missed=annotation-remarks";
    cc(&desk, remarks).prints("call use").complains("`b`");
    let pattern = "-S -emit-llvm -O2 -ftrivial-auto-var-init=pattern -o- a.cpp -fno-exceptions";
    cc(&desk, pattern).exits(0).prints("!auto-init");
    desk.asif(&["show", "-O2", "-masm=intel", "ovf.c"]).prints("xor eax, eax");
}

fn cc_refuses_what_would_lose_work() {
    let desk = Desk::new();
    desk.write("a.c", OVERFLOW).write("b.c", "int b = ;");
    cc(&desk, "-S a.c -o a.c").exits(2).complains("would overwrite");
    assert_eq!(desk.read("a.c"), OVERFLOW);
    cc(&desk, "-S a.c b.c -o both.s").exits(2).complains("names one file");
    cc(&desk, "-S b.c").exits(1).complains("b.c:1:");
    cc(&desk, "-S a.c -o").exits(2).complains("needs a file");
}

fn cc_compiles_and_links_with_the_systems_tools() {
    let desk = Desk::new();
    desk.write("count.c", "_Thread_local int count = 40; int next(void) { return ++count; }");
    let main = "#include <stdio.h>\nextern _Thread_local int count; int next(void);\n\
                int main(void) { next(); fprintf(stdout, \"%d\\n\", count + 1); }";
    cc(desk.write("main.c", main), "-O2 -c count.c").exits(0);
    cc(&desk, "main.c count.o -o counted -lm").exits(0);
    assert_eq!(Command::new(desk.path("counted")).output().unwrap().stdout, b"42\n");
}

/// An exercise whose program prints 1 under asif and 2 under gcc, with its record.
fn recorded() -> Desk {
    let manifest = "flags = \"-O2\"\n[parameters]\nn = [10, 20]\n\
        [[questions]]\nid = \"q\"\nask = \"?\"\nmeasure = \"stdout\"\n\
        [[questions]]\nid = \"pick\"\nask = \"?\"\nmeasure = \"stdout\"\noptions = [1, 2, 3]\n\
        [[questions]]\nid = \"code\"\nask = \"?\"\nmeasure = \"which.asm\"\n";
    let subject = "int which(void) { return 1 + HAS; }\n";
    let subject = format!(
        "#if __has_include(<sys/utsname.h>)\n#define HAS 1\n#else\n#define HAS 0\n#endif\n{subject}"
    );
    let driver = "#include <stdio.h>\nint which(void);\nint main(void) { printf(\"%d\", which() * {{n}} / {{n}}); }";
    let desk = Desk::with_exercise(manifest, &[("subject.c", &subject), ("driver.c", driver)]);
    desk.asif(&["lab", "check", "--compare", "--record", "--with", "gcc"]).exits(0).prints("≠ 2");
    desk
}

fn an_answer_that_is_true_of_gcc_costs_no_attempt() {
    let desk = recorded();
    assert_eq!(desk.grades("2", "invalid", "true of gcc").json()["attempts"], 0);
    desk.grades("3", "incorrect", "").withholds("gcc");
    desk.grades("1", "correct", "Beside other compilers").withholds("movl $2");
    let answer = |question, text| desk.asif(&["answer", "x", question, text]);
    answer("pick", "b").exits(2).prints("true of gcc");
    answer("code", "mov eax, 2; ret").exits(2).prints("true of gcc");
    answer("code", "mov eax, 1; ret").exits(0).prints("movl $2, %eax");
    desk.asif(&["reveal", "x", "code", "-masm=intel"]).prints("mov eax, 2");
}

fn gcc_is_not_held_to_what_it_did_not_do() {
    let desk = recorded();
    desk.edit("course/exercises/1/x/exercise.toml", "-O2", "-O2 --disable-pass gvn");
    desk.asif(&["lab", "check", "--compare", "--record", "--with", "gcc"]).exits(0);
    desk.grades("2", "incorrect", "");

    let source = "struct big { long a[9]; } make(struct big *), *kept;\n\
        __attribute__((noinline)) void again(struct big *p) { *p = make(p); }\n\
        __attribute__((noinline)) void drain(volatile int *left) { while (--*left) {} }\n";
    let driver = "struct big { long a[9]; } one; void again(struct big *), drain(volatile int *);\n\
        struct big make(struct big *p) { return *p; }\nint main(void) { int n = 20; again(&one); drain(&n); }\n";
    let compared = desk
        .write("a.c", source)
        .write("b.c", driver)
        .asif(&["compare", "-O2", "a.c", "b.c", "--with", "gcc", "--json"])
        .json();
    let of_gcc = |fact: &str| {
        compared["facts"].as_array().unwrap().iter().find(|it| it["fact"] == fact).unwrap()["peers"]
            [0]
        .clone()
    };
    assert!(of_gcc("again.slots").is_null() && of_gcc("drain.calls")["value"] == "1", "{compared}");
}

fn a_quiz_may_give_its_points() {
    let desk = recorded();
    let score = |terms: &str, answer: &str| {
        let quiz = format!(
            "version = 1\nid = \"z\"\ntitle = \"Z\"\n{terms}\n[[questions]]\nexercise = \"x\"\nquestion = \"pick\"\nshuffle = false\n"
        );
        let student = format!("s{}{answer}", terms.len());
        let out = format!("{student}/it.json");
        desk.write("course/quizzes/z.toml", quiz);
        desk.asif_reading(
            &["quiz", "take", "z", "--student", &student, "--out", &out],
            &format!("{answer}\nsubmit\n"),
        );
        desk.asif(&["quiz", "grade", "z", &student, "--json"]).json()["grades"][0]["score"].clone()
    };
    assert_eq!(score("", "b"), 0.0);
    desk.asif(&["lab", "check"]).exits(0).prints("`x/pick` would take points");
    assert_eq!(
        ["a", "b", "c"].map(|it| score("accept_real_compilers = true", it)),
        [1.0, 1.0, 0.0]
    );
    desk.asif(&["lab", "check"]).exits(0).withholds("would take points");
}

fn a_record_that_no_longer_matches_is_a_fault() {
    let desk = recorded();
    let subject = "course/exercises/1/x/subject.c";
    desk.write(subject, desk.read(subject).replace('\n', "\r\n"))
        .write(RECORD, format!("\u{feff}{}", desk.read(RECORD)));
    desk.asif(&["lab", "check"]).exits(0);
    desk.edit(subject, "1 + HAS", "1 + HAS + HAS");
    desk.asif(&["lab", "check"])
        .exits(1)
        .complains("compilers.json")
        .complains("no longer matches");
    desk.grades("2", "incorrect", "");
    desk.write(RECORD, "{").asif(&["lab", "check"]).exits(1).complains("damaged");
    desk.grades("1", "correct", "");
    desk.asif(&["lab", "check", "--record", "--with", "no-such-cc"])
        .exits(2)
        .complains("nothing was recorded");
    desk.asif(&["lab", "check", "--record", "--with", "gcc"]).exits(0);
    desk.asif(&["lab", "check"]).exits(0);
}

/// What `peer` gives for each fact of a subject, in a record.
fn readings(peer: &str, flags: &str, subject: &str, call: &str, facts: &[&str]) -> Vec<String> {
    let question =
        |(fact, id)| format!("[[questions]]\nid = \"q{id}\"\nask = \"?\"\nmeasure = \"{fact}\"\n");
    let manifest =
        format!("flags = \"{flags}\"\n{}", facts.iter().zip(0..).map(question).collect::<String>());
    let driver =
        format!("void f(); void use(void *p) {{}} int a[60], b = 2; int main(void) {{ {call}; }}");
    let desk = Desk::with_exercise(&manifest, &[("subject.c", subject), ("driver.c", &driver)]);
    desk.asif(&["lab", "check", "--record", "--with", peer]).exits(0);
    let record: serde_json::Value = serde_json::from_str(&desk.read(RECORD)).unwrap();
    let build = record["builds"].as_object().unwrap().values().next().unwrap();
    facts
        .iter()
        .map(|fact| build[0]["facts"][fact].as_str().unwrap_or("unknown").to_owned())
        .collect()
}

fn gcc_is_counted_by_loop_and_by_expression() {
    let subject = "void f(int *RESTRICT out, const int *step, int n) {\n    for (int i = 0; i < n; i++)\n        out[i] += *step;\n}\n";
    let facts = [
        "f.loads[*step]",
        "f.loads[out[i]]",
        "f.stores[out[i]]",
        "f.loop[1].iterations",
        "f.loop[1].loads",
        "f.slots",
    ];
    let of = |flags| readings("gcc", flags, subject, "f(a, &b, 60)", &facts);
    assert_eq!(of("-O2 -DRESTRICT="), ["60", "60", "60", "60", "120", "0"]);
    assert_eq!(of("-O2 -DRESTRICT=restrict"), ["1", "60", "60", "60", "60", "0"]);
    let literal = of("-O0 -DRESTRICT=");
    assert_eq!([&literal[0], &literal[3], &literal[5]], ["60", "60", "4"]);
}

fn clangs_automatic_bytes_are_counted() {
    let subject =
        "void use(void *);\nvoid f(void) { char big[500]; int set; set = 1; use(big), use(&set); }";
    let flags = "-O2 -ftrivial-auto-var-init=zero";
    assert_eq!(readings("clang", flags, subject, "f(), f()", &["f.auto_init_bytes"]), ["1000"]);
}

fn compare_needs_no_main() {
    let desk = Desk::new();
    let shown = desk.write("ovf.c", OVERFLOW).asif(&["compare", "-O2", "ovf.c", "--with", "gcc"]);
    shown.exits(0).prints("wraps.asm").prints("on 0 of 2 facts");
}

fn why_with(peer: &str) -> serde_json::Value {
    let desk = Desk::new();
    desk.write("pun.c", "int f(int *i, float *x) { *i = 1; *x = 0; return *i; }");
    desk.write(
        "main.c",
        "int f(int *, float *), cell; int main(void) { return f(&cell, (float *)&cell); }",
    );
    let report = desk.asif(&["why", "--with", peer, "main.c", "pun.c", "--json"]).exits(0).json();
    assert_eq!([&report["verdict"], &report["cause"]["kind"]], ["differs", "strict-aliasing"]);
    assert_eq!(report["hidden_by"][0], "-fno-strict-aliasing");
    report
}

fn why_answers_for_gcc() {
    assert!(why_with("gcc")["guilty_flags"][0].as_str().unwrap().starts_with("-fno-"));
    let desk = Desk::new();
    desk.write("case.c", "int main(void) { int i = 0; return (i++ + i++) * 0; }");
    desk.asif(&["why", "case.c"]).prints("behaves the same").prints("--with gcc");
    desk.asif(&["why", "case.c", "--with", "no-such-cc"]).exits(2).complains("not installed");
}

fn why_names_a_pass_of_clangs() {
    let report = why_with("clang");
    assert_eq!(report["culprit"]["function"], "f", "{report}");
}
