//! What an exercise can be made of: several sources, IR, parameters that go together, directives and layouts.

use super::support::{Desk, X_MANIFEST, lacks};
use pretty_assertions::assert_eq;
use std::collections::BTreeSet;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials![
        a_lab_has_several_sources_and_any_can_be_rewritten,
        a_subject_may_be_in_ir,
        parameters_are_drawn_together_and_derived,
        a_faulty_parameter_is_named,
        an_exercise_has_directives,
        layouts_are_measured_and_shown,
        a_layout_can_be_required,
    ];
    trials.extend(
        trials![gcc_agrees_about_layouts].into_iter().map(|it| it.with_ignored_flag(lacks("gcc"))),
    );
    trials
}

const QUESTION: &str = "[[questions]]\nid = \"q\"\nask = \"?\"\n";
const MAIN: (&str, &str) = ("driver.c", "int main(void) { return 0; }");

fn a_lab_has_several_sources_and_any_can_be_rewritten() {
    let manifest = format!(
        "sources = [\"sum.c\"]\nflags = \"-O2\"\n{QUESTION}file = \"sum.c\"\nrequire = [\"sum.stores <= 1\"]\nsolution = \"fixed.c\"\n\
         [[questions]]\nid = \"calls\"\nask = \"?\"\nmeasure = \"twice.callees.sum\"\nexpect = 2"
    );
    let fixed = "void sum(int *to, const int *v) { int s = *to; for (int i = 0; i < 50; i++) s += v[i]; *to = s; }";
    let desk = Desk::with_exercise(
        &manifest.replace("<= 1", "<= 2"),
        &[
            (
                "subject.c",
                "void sum(int *, const int *);\nint twice(const int *v) { int s = 0; sum(&s, v); sum(&s, v); return s; }",
            ),
            (
                "sum.c",
                "void sum(int *to, const int *v) { for (int i = 0; i < 50; i++) *to += v[i]; }",
            ),
            (
                "driver.c",
                "int twice(const int *);\nint main(void) { return twice((int[50]){1, 2}); }",
            ),
            ("fixed.c", fixed),
        ],
    );
    desk.asif(&["lab", "check"]).exits(0);
    desk.asif_reading(&["study", "x"], "quit\n")
        .prints("*to += v[i]")
        .prints("q/sum.c")
        .withholds("int s = *to");
    desk.grades(fixed, "correct", "");
    desk.grades(&fixed.replace("int s = *to", "int s = 0"), "incorrect", "does not behave");
    desk.edit(X_MANIFEST, "file = \"sum.c\"", "file = \"driver.c\"");
    desk.asif(&["lab", "check"]).exits(1).complains("takes the place of the subject");
    desk.edit(X_MANIFEST, "[\"sum.c\"]", "[\"sum.c\", \"subject.c\"]");
    desk.asif(&["lab", "check"]).exits(1).complains("`subject.c` is compiled already");
}

fn a_subject_may_be_in_ir() {
    let subject = "define i32 @get(ptr %p) {\nentry:\n  %a = load i32, ptr %p\n  %b = load i32, ptr %p\n  %c = add i32 %a, %b\n  ret i32 %c\n}\n";
    let fixed = subject.replace("  %b = load i32, ptr %p\n", "").replace("%a, %b", "%a, %a");
    let manifest = format!(
        "{QUESTION}require = [\"get.loads <= 1\"]\nsolution = \"fixed.ir\"\n\
         [[questions]]\nid = \"after\"\nask = \"?\"\nflags = \"-O2\"\nmeasure = \"get.ir[gvn].load\"\nexpect = 1"
    );
    let driver = "int get(int *);\nint main(void) { return get(&(int){21}); }";
    let desk = Desk::with_exercise(
        &manifest,
        &[("subject.ir", subject), ("fixed.ir", &fixed), ("driver.c", driver)],
    );
    desk.asif(&["lab", "check", "--compare"]).exits(0);
    desk.grades(subject, "incorrect", "That is the original");
    desk.grades(&fixed.replace("add i32 %a, %a", "mul i32 %a, 2"), "correct", "");
    desk.grades(&fixed.replace("%a, %a", "%a, %z"), "invalid", "subject.ir:4");
    desk.asif(&["answer", "x", "after", "2"]).exits(1);
}

fn with_parameters(parameters: &str, ask: &str) -> Desk {
    let manifest = format!(
        "[parameters]\n{parameters}\n[[questions]]\nid = \"q\"\nask = \"{ask}\"\nmeasure = \"exit_code\""
    );
    Desk::with_exercise(&manifest, &[("subject.c", "int unused;"), MAIN])
}

fn parameters_are_drawn_together_and_derived() {
    let parameters = r#"element = [{ type = "char", size = 1 }, { type = "long", size = 8 }]
        n = [3, 10]
        a_lines = "({{bytes}} + 63) / 64"
        bytes = "n * size - -1 * 0 + (1 << 4) % 0x10""#;
    let desk = with_parameters(parameters, "<{{type}} {{size}} {{n}} {{bytes}} {{a_lines}}>");
    desk.asif(&["lab", "check"]).exits(0).prints("4 variants");
    let mut seen = BTreeSet::new();
    for seed in 0..24 {
        let shown =
            desk.asif_reading(&["study", "x", "--seed", &seed.to_string()], "quit\n").stdout;
        seen.extend(shown.lines().filter(|it| it.starts_with('<')).map(str::to_owned));
    }
    assert_eq!(
        Vec::from_iter(seen),
        ["<char 1 10 10 1>", "<char 1 3 3 1>", "<long 8 10 80 2>", "<long 8 3 24 1>"]
    );
}

fn a_faulty_parameter_is_named() {
    for (parameters, words) in [
        ("n = [2, 0]\nm = \"8 / n\"", "with n = 0, `8 / 0` has no value"),
        ("count = [2]\nm = \"cuont + 1\"", "did you mean `count`?"),
        ("a = \"b\"\nb = \"a\"", "depends on itself"),
        ("t = [\"int\"]\nm = \"t + 1\"", "`int` is not a whole number"),
        ("n = [2]\nm = \"(n + 1\"", "a `)` is missing"),
        ("p = [{ a = 1, b = 2 }, { a = 3 }]", "each row of `p` needs the same names"),
        ("a = [1]\np = [{ a = 1 }]", "two parameters are called `a`"),
    ] {
        with_parameters(parameters, "?")
            .asif(&["lab", "check"])
            .exits(1)
            .complains(words)
            .complains("exercise.toml:");
    }
}

fn an_exercise_has_directives() {
    let manifest = r#"flags = "-O2"
        intro = "At `-O0`: {{#asm -O0: f}} and `{{#asm}}` stays."
        [parameters]
        n = [6]
        [[questions]]
        id = "q"
        ask = "It has {{#fact -O0: f.slots}} slot. {{#ir}} {{#assert: exit_code == {{n}}}}"
        measure = "f.slots"
        hints = ["{{#frame -O0: f}}"]
        explain = "It returns {{#fact: exit_code}}.""#;
    let desk = Desk::with_exercise(
        manifest,
        &[
            ("subject.c", "int f(int x) { return x * {{n}}; }"),
            ("driver.c", "int f(int);\nint main(void) { return f(1); }"),
        ],
    );
    desk.asif(&["lab", "check"]).exits(0);
    let shown = desk.asif_reading(&["study", "x"], "hint\n0\n");
    for words in [
        "pushq %rbp",
        "`{{#asm}}` stays",
        "It has 1 slot.",
        "define i32 @f",
        "return address",
        "It returns 6.",
    ] {
        shown.prints(words);
    }
    shown.withholds("@main");
    desk.asif_reading(&["study", "x", "-masm=intel"], "quit\n").prints("push rbp");
    desk.asif(&["book", "build", "--out", "site"]).exits(0);
    assert!(desk.read("site/chapter-1.html").contains("It has 1 slot."));
    desk.edit(X_MANIFEST, "{{#frame -O0: f}}", "{{#frame -O0: g}}");
    desk.asif(&["lab", "check"])
        .exits(1)
        .complains("exercise.toml:11")
        .complains("no function `g`");
    desk.edit(X_MANIFEST, "{{#frame -O0: g}}", "{{#stepper}}");
    desk.asif(&["lab", "check"]).exits(1).complains("an exercise has no directive `stepper`");
}

const TYPES: &str = "#include <stdint.h>
struct record { char tag; double value; short id; };
typedef struct { uint8_t a; union { int b; char c[5]; }; struct record many[3]; unsigned flag : 3, wide : 9; } Outer;
struct __attribute__((packed)) tight { char c; long l; };
";

const LAYOUTS: [(&str, u32); 9] = [
    ("sizeof[struct record]", 24),
    ("offsetof[struct record, id]", 16),
    ("padding[struct record]", 13),
    ("sizeof[Outer]", 96),
    ("offsetof[Outer, c]", 4),
    ("offsetof[Outer, many[2].value]", 72),
    ("padding[Outer]", 16),
    ("padding[struct tight]", 0),
    ("sizeof[long double[2]]", 32),
];

fn with_layouts() -> Desk {
    let question = |(index, (fact, bytes))| {
        format!(
            "[[questions]]\nid = \"q{index}\"\nask = \"?\"\nmeasure = \"{fact}\"\nexpect = {bytes}\n"
        )
    };
    let manifest: String = LAYOUTS.into_iter().enumerate().map(question).collect();
    Desk::with_exercise(&manifest.replacen("q0", "q", 1), &[("subject.c", TYPES), MAIN])
}

fn layouts_are_measured_and_shown() {
    let desk = with_layouts();
    desk.asif(&["lab", "check"]).exits(0);
    desk.grades("11", "incorrect", "end to end").withholds("(padding)");
    desk.grades("18", "incorrect", "where the last member ends");
    desk.grades("24 bytes", "correct", r#"["1","7","(padding)",""]"#);
    for (fact, words) in [
        ("sizeof[struct recrod]", "is not known here"),
        ("offsetof[Outer, flag]", "a bit-field"),
        ("offsetof[Outer, z]", "has no member `z`"),
        ("padding[int]", "only a struct or a union"),
        ("offsetof[Outer]", "a type and a member"),
    ] {
        let desk = Desk::with_exercise(
            &format!("{QUESTION}measure = \"{fact}\""),
            &[("subject.c", TYPES), MAIN],
        );
        desk.asif(&["lab", "check"]).exits(1).complains(words);
    }
    let pair = "template <class A, class B> struct Pair { A first; B second; };";
    let manifest = format!("{QUESTION}measure = \"offsetof[Pair<char, long>, second]\"");
    Desk::with_exercise(&manifest, &[("subject.cpp", pair), MAIN]).grades("8", "correct", "");
}

fn a_layout_can_be_required() {
    let manifest = format!(
        "{QUESTION}require = [\"sizeof[struct record] <= 16\"]\nkeep = [\"record\"]\nforbid = [\"packed\"]\nsolution = \"s.c\""
    );
    let subject = |members: &str| format!("struct record {{ {members} }};");
    let (starter, solution) = (
        subject("char tag; double value; short id;"),
        subject("double value; short id; char tag;"),
    );
    let desk = Desk::with_exercise(&manifest, &[("subject.c", &starter), ("s.c", &solution), MAIN]);
    desk.asif(&["lab", "check"]).exits(0);
    desk.grades(&subject("char tag; short id; double value;"), "correct", "aligned to 8");
    desk.grades(&subject("short id; double value; char tag;"), "incorrect", "yours gives `24`");
    desk.grades(&subject("char tag; float value; short id;"), "incorrect", "must stay");
    for disguise in [
        "#define record small\nstruct small { char c; };",
        "#define __typeof__(x) char",
        "#define __asif_specimen y; extern char __asif_specimen",
    ] {
        let outcome = desk.asif(&["answer", "--json", "x", "q", &format!("{starter}\n{disguise}")]);
        assert_eq!(outcome.json()["verdict"], "incorrect", "{disguise}");
    }
}

fn gcc_agrees_about_layouts() {
    let desk = with_layouts();
    desk.asif(&["lab", "check", "--compare", "--record", "--with", "gcc"]).exits(0);
    let record = desk.read("course/exercises/1/x/compilers.json");
    for (fact, bytes) in LAYOUTS.into_iter().filter(|it| !it.0.starts_with("padding")) {
        assert!(record.contains(&format!("\"{fact}\": \"{bytes}\"")), "{fact} in {record}");
    }
}
