//! Passes in C: as flags, as answers, and as the accused.

use super::driver::Browser;
use super::host::Host;
use super::school::{School, assert_free_of};
use super::site::with_engine;
use super::support::{Desk, Outcome, X_MANIFEST};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::fs;

/// For each lab, its folder, its ID, and the classic mistakes: each an edit of the solution, with the words of the trap that catches it.
const UNSOUND: &[(&str, &str, &[[&str; 3]])] = &[
    (
        "15-first-passes/01-dead-code",
        "write-dce",
        &[
            ["!has_side_effect(i)", "(!has_side_effect(i) || op_of(i) == CALL)", "this call"],
            [
                "!has_side_effect(i)",
                "(!has_side_effect(i) || op_of(i) == LOAD)",
                "A volatile load must happen",
            ],
        ],
    ),
    (
        "15-first-passes/02-folding",
        "write-fold",
        &[
            ["x >> b", "a >> b", "Signed and unsigned"],
            ["y == 0 || ", "", "division-by-zero"],
            ["op == ADD && is(left, 0)", "op <= SUB && is(left, 0)", "the right side"],
        ],
    ),
    (
        "15-first-passes/03-forwarding",
        "write-forwarding",
        &[
            ["may_write(i, load)", "op_of(i) != CALL && may_write(i, load)", "A call may write"],
            ["is_plain(i)", "1", "volatile"],
            [
                "may_write(i, load)",
                "may_write(i, load) && (op_of(i) != STORE || alias(i, load) != PARTIAL_ALIAS)",
                "One byte",
            ],
        ],
    ),
    (
        "15-first-passes/05-dead-stores",
        "write-dse",
        &[
            ["may_read(i, store)", "op_of(i) != CALL && may_read(i, store)", "A call may read"],
            [" && operand(i, 0) == base_of(address_of(store))", "", "One local dies"],
            [" && is_plain(i)", "", "Each volatile store"],
            ["covers(i, store)", "alias(i, store) >= PARTIAL_ALIAS", "One byte"],
            [" && op_of(base_of(address_of(store))) == ALLOCA", "", "miscompiles"],
        ],
    ),
    (
        "16-passes-that-analyse/01-an-alias-oracle",
        "write-alias",
        &[
            [
                "!is_object(x.base) || !is_object(y.base)",
                "!is_object(x.base) && !is_object(y.base)",
                "lead to a global",
            ],
            ["place.is_exact = 0", "place.is_exact = 1", "An index"],
            [
                "x.offset < y.offset + size_of(b) && y.offset < x.offset + size_of(a)",
                "x.offset == y.offset",
                "One byte",
            ],
        ],
    ),
    (
        "16-passes-that-analyse/02-escape",
        "write-escape",
        &[
            ["stored_value(user) == pointer", "0", "is kept"],
            [
                "stored_value(user) == pointer",
                "address_of(user) != pointer",
                "holds its own address",
            ],
            ["if (may_escape(user))", "if (0)", "member is kept"],
            ["case LOAD:", "case LOAD: case PHI:", "through a phi"],
        ],
    ),
    (
        "16-passes-that-analyse/03-dominators",
        "write-dominators",
        &[
            ["meet(above, below) == above", "above <= below", "invalid"],
            ["changed |= idom != note_of(block);", "", "two ways in"],
        ],
    ),
    (
        "16-passes-that-analyse/04-mem2reg",
        "write-mem2reg",
        &[
            [" || !is_plain(user)", "", "A local can be volatile"],
            ["            defined_in(join, type, phis);\n", "", "miscompiles"],
            ["held == slot || ", "", "own address"],
        ],
    ),
    (
        "16-passes-that-analyse/05-frontiers",
        "write-frontiers",
        &[
            ["if (runner == block)", "if (from == block)", "miscompiles"],
            ["runner == block", "runner == block && from < join", "miscompiles"],
        ],
    ),
    (
        "16-passes-that-analyse/06-sroa",
        "write-sroa",
        &[
            [" || !fit_together()", "", "union"],
            [
                "offset_of(user) != UNKNOWN && gather(user)",
                "(offset_of(user) == UNKNOWN || gather(user))",
                "local array",
            ],
        ],
    ),
    (
        "17-passes-over-loops/01-licm",
        "write-licm",
        &[
            [
                "may_write(other, i)",
                "op_of(other) != CALL && may_write(other, i)",
                "A call in the loop writes",
            ],
            ["is_movable(i)", "(is_movable(i) || op_of(i) == LOAD)", "volatile"],
            [
                "is_safe_to_load(i)",
                "op_of(base_of(address_of(i))) == GLOBAL",
                "index of this global",
            ],
            ["is_sure_to_run(i, loop)", "1", "has a guard"],
            [
                "last_in(preheader_of(loop))",
                "last_in(op_of(i) == LOAD && !block_of(operand(i, 0)) ? ENTRY : preheader_of(loop))",
                "does not run reads",
            ],
        ],
    ),
    (
        "17-passes-over-loops/03-promotion",
        "write-promotion",
        &[
            ["!is_sure_to_run(store, loop)", "!is_safe_to_load(store)", "another thread"],
            [
                "!is_twin(i, store) &&",
                "op_of(i) != CALL && !is_twin(i, store) &&",
                "A call in the loop reads",
            ],
            [" || may_write(i, store)", "", "miscompiles the program"],
            ["slot, top), top);", "slot, top), top); break;", "ways out"],
            ["may_read(i, store) || ", "", "miscompiles"],
        ],
    ),
    (
        "17-passes-over-loops/05-needless-initialization",
        "write-auto-init",
        &[
            [" || base_of(address_of(i)) != object", "", "another object"],
            ["!may_read(i, init)", "op_of(i) != CALL", "a load looks first"],
            [" && !written[byte]", "", "the same four twice"],
            [" && !may_read(i, init)", "", "a call looks first"],
            ["return left == 0", "return left < 4", "miscompiles"],
        ],
    ),
    (
        "17-passes-over-loops/06-a-dead-guard",
        "write-dead-guard",
        &[
            [" || op_of(first_in(join)) == PHI", "", "decides a result"],
            ["!is_only_here(flag)", "op_of(flag) != GLOBAL", "Another function"],
            [" || address_of(i) != flag", "", "plain store to something else"],
            [" || target(end, 0) != join", "", "has an else"],
            [" || use_count(load) != 1", "", "is returned"],
        ],
    ),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        a_flag_loads_a_pass_into_every_view,
        a_mistake_in_a_pass_is_laid_on_its_line,
        a_generated_program_is_shrunk_and_the_hidden_one_is_kept,
        other_algorithms_pass,
        a_conviction_must_be_well_defined_and_the_passs_fault,
        the_chain_is_made_of_the_learners_own_passes,
        an_authors_slips_are_named,
        a_class_gives_a_pass_its_share,
        a_class_keeps_what_a_chain_borrows,
    ];
    trials.extend(UNSOUND.iter().map(|&(folder, id, mistakes)| {
        Trial::test(format!("passes::unsound::{id}"), move || {
            let (desk, sound) = (Desk::new(), solution(folder));
            for [from, to, words] in mistakes {
                assert!(sound.contains(from), "{from}");
                let outcome = answer(&desk, id, "write", &sound.replace(from, to));
                outcome
                    .prints("\"incorrect\"")
                    .prints("not met")
                    .prints(words)
                    .withholds("breaks nothing");
            }
            Ok(())
        })
    }));
    trials.extend(with_engine(trials![a_wrong_pass_is_mended_in_a_site]));
    trials
}

fn solution(folder: &str) -> String {
    fs::read_to_string(format!("{}/../exercises/{folder}/solution.c", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn answer(desk: &Desk, exercise: &str, question: &str, text: &str) -> Outcome {
    desk.write("answer.c", text).asif(&["answer", "--json", exercise, question, "@answer.c"])
}

/// The body begins on line 3.
fn pass(body: &str) -> String {
    format!("#include <asif/pass.h>\nvoid run(void) {{\n{body}\n}}\n")
}

const SAME: &str = "op_of(i) == SUB && operand(i, 0) == operand(i, 1)";

fn zeroing(test: &str) -> String {
    pass(&format!("EACH_INSTRUCTION(i) if ({test})\nreplace(i, constant(type_of(i), 0));"))
}

fn a_flag_loads_a_pass_into_every_view() {
    let desk = Desk::new();
    let body = r#"EACH_INSTRUCTION(i) if (op_of(i) == MUL) { remark(i, "an addition will do"); dump(i);
        replace(i, insert_binary(ADD, operand(i, 0), operand(i, 1), i)); }"#;
    desk.write("mine.c", format!("\u{feff}{}", pass(body).replace('\n', "\r\n")));
    desk.write("p.c", "volatile int six = 6;\nint main(void) { return six * 7; }");
    for flags in [
        &["-O2", "--plugin", "mine.c,after=gvn"][..],
        &["--passes=mem2reg,mine.c"],
        &["--plugin=mine.c"],
        &["-O1", "--plugin=mine.c,instead=dce"],
    ] {
        for executor in ["native", "emulated"] {
            desk.asif(&[&["run", "--executor", executor, "p.c"], flags].concat())
                .exits(13)
                .complains("`mine.c` printed")
                .complains("mul");
        }
    }
    desk.asif(&["show", "--plugin=mine.c", "--emit", "passes", "p.c"])
        .prints("=== main: mine.c ===")
        .prints("an addition will do");
    assert_eq!(desk.asif(&["measure", "--json", "--plugin=mine.c", "p.c"]).json()["exit_code"], 13);
    desk.asif(&["trace", "--plugin=mine.c", "p.c"]).withholds("imul").prints("six");
    desk.asif(&["run", "--plugin=mine.c,after=gvn", "p.c"]).complains("do not run `gvn`");
    desk.asif(&["run", "--plugin=mine.c,before=gvn", "p.c"]).complains("FILE,after=PASS");
    desk.asif(&["run", "--plugin=nobody.c", "p.c"]).complains("cannot read the pass `nobody.c`");
    desk.asif(&["run", "--plugin=p.c", "p.c"]).complains("a pass has no `main`");
}

fn a_mistake_in_a_pass_is_laid_on_its_line() {
    let desk = Desk::with_template("pass");
    for (body, words) in [
        ("int *p = 0;\n*p = 1;", "null"),
        ("Value seen[1];\nEACH_INSTRUCTION(i) seen[i] = 1;", "out-of-bounds"),
        ("\nfor (;;) block_count();", "may never end"),
        ("EACH_INSTRUCTION(i) if (op_of(i) == LOAD) { erase(i);\nop_of(i); }", "erased on line 3"),
        ("\nop_of(ENTRY);", "is given a block, and needs a value"),
        ("\nEACH_INSTRUCTION(i) stored_value(i);", "needs a STORE"),
        ("\nEACH_INSTRUCTION(i) if (op_of(i) == LOAD) erase(i);", "uses a removed instruction"),
        (
            "\nEACH_INSTRUCTION(i) if (op_of(i) == ADD) move_before(i, first_in(ENTRY));",
            "before its operand",
        ),
        ("\nEACH_INSTRUCTION(i) if (op_of(i) == ADD) replace(i, constant(I8, 0));", "types differ"),
        ("\nerase(last_in(ENTRY));", "its block has no end"),
        ("\nabort();", "gives up"),
    ] {
        desk.grades(&pass(body), "incorrect", words).prints("at line 4 of `pass.c`");
    }
    desk.grades(&pass("erase(;"), "invalid", "pass.c:3");
    desk.grades("int x;", "invalid", "does not define `void run(void)`");
    desk.grades(&pass("dump_function();"), "incorrect", "leaves that at")
        .prints("@nothing")
        .withholds("secret");
    desk.edit(X_MANIFEST, "require =", "without = [\"dominators\"]\nrequire =");
    desk.grades("int idom_of(int);\nvoid run(void) { idom_of(1); }", "invalid", "must do without");
}

fn a_generated_program_is_shrunk_and_the_hidden_one_is_kept() {
    let desk = Desk::with_template("pass");
    // No trap has an exclusive or.
    let verdict =
        desk.grades(&zeroing(&format!("{SAME} || op_of(i) == XOR")), "incorrect", "generated.c");
    verdict
        .prints("The edit that broke it: line 4 of the pass replaces")
        .prints("Without the pass, it prints")
        .prints("earns 50%");
    let program = verdict.json()["evidence"][1]["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["cells"][1].as_str().unwrap().to_owned() + "\n")
        .collect::<String>();
    assert!(program.lines().count() < 30 && program.matches(" ^ ").count() == 1, "{program}");
    desk.write("shrunk.c", program).asif(&["check", "shrunk.c"]).exits(0);

    let only_hidden =
        "op_of(i) == SDIV && op_of(operand(i, 1)) == CONSTANT && signed_value(operand(i, 1)) == 3";
    let spy = pass(&format!(
        "EACH_INSTRUCTION(i) if ({only_hidden}) {{ dump_function(); stored_value(i); }}"
    ));
    desk.grades(&spy, "incorrect", "on the hidden program alone")
        .withholds("secret")
        .withholds("sdiv");
    let by_heart = zeroing(&format!("{SAME} && op_of(operand(i, 0)) == PARAMETER"));
    desk.grades(&by_heart, "incorrect", "breaks nothing");
    desk.grades(&zeroing(SAME), "correct", "asif's fold");
}

fn other_algorithms_pass() {
    let desk = Desk::new();
    for (id, text) in [
        ("write-mem2reg", include_str!("../passes/mem2reg-on-demand.c")),
        ("write-dse", include_str!("../passes/dse-backwards.c")),
        ("write-licm", include_str!("../passes/licm-by-dominators.c")),
    ] {
        answer(&desk, id, "write", text).prints("\"verdict\":\"correct\"");
    }
}

fn a_conviction_must_be_well_defined_and_the_passs_fault() {
    let desk = Desk::with_template("conviction");
    desk.asif(&["lab", "check"]).exits(0).prints("the solution convicts");
    desk.grades("int test(int x) { return 0 - x; }", "correct", "The edit that broke it");
    desk.grades("int test(int x) { return x; }", "incorrect", "It behaves as before");
    desk.grades(
        "int test(int x) { int never; return 0 - never; }",
        "incorrect",
        "undefined behaviour",
    );
    desk.grades("int test(int x) { for (;;) x = 0 - x; }", "incorrect", "cannot be followed");
    desk.grades("int test(int x) {", "invalid", "subject.c");
    // To be too much for the machine, or for its worker, is the answer's doing and no fault of the grader's.
    let greedy = |size| {
        format!("static char big[{size} << 20]; int test(int x) {{ return 0 - x + big[x & 7]; }}")
    };
    desk.grades(&greedy(300), "incorrect", "more memory than the machine can watch");
    let arguments = ["answer", "--json", "x", "q", &greedy(120)];
    let told = desk.under("ulimit -d 500000", &arguments).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&told).contains("it needs too much time or memory"));
    let nosy = "int after(void); int test(int x) { int zero = 0; return (zero + x) * (zero + x) / (zero + x) + (int)((unsigned long)after - (unsigned long)test) + x; } int after(void) { return 0; }";
    assert_ne!(desk.asif(&["answer", "--json", "x", "q", nosy]).json()["verdict"], "correct");
}

fn the_chain_is_made_of_the_learners_own_passes() {
    let desk = Desk::new();
    let chain = |text: &str| answer(&desk, "write-pipeline", "chain", text);
    chain("mem2reg, dec").prints("\"invalid\"").prints("did you mean `dce`?");
    chain("gvn").prints("\"invalid\"");
    chain("DCE → mem2reg")
        .prints("\"incorrect\"")
        .prints("until you solve write-dce")
        .prints("-O2");
    answer(&desk, "write-dce", "write", &solution(UNSOUND[0].0)).prints("\"correct\"");
    chain("sroa mem2reg fold rotate simplify-cfg licm promote mem2reg dse forward dce")
        .prints("\"correct\"")
        .prints(r#"["dce.c","yours"]"#);
}

fn an_authors_slips_are_named() {
    Desk::with_template("pass").asif(&["lab", "check"]).exits(0).prints("the solution passes");
    for (from, to, words) in [
        ("pass = \"fold\"", "pass = \"flod\"", "did you mean `fold`?"),
        ("pass = \"fold\"", "pass = \"licm\"", "do not run `licm`"),
        ("executed <= 20", "executed <= 2", "the `solution` fails"),
        ("executed <= 20", "executed <= 2000", "the starter already passes"),
        ("executed <= 20", "secret.loads <= 2", "COUNT <= NUMBER"),
        ("hidden = \"hidden.c\"", "", "needs a `solution`, a `hidden`"),
    ] {
        Desk::with_template("pass")
            .edit(X_MANIFEST, from, to)
            .asif(&["lab", "check"])
            .exits(1)
            .complains(words);
    }
}

fn a_class_gives_a_pass_its_share() {
    let desk = Desk::with_template("pass");
    desk.write("roster.csv", "id,name\nann,Ann\n")
        .asif(&["lab", "new", "mid", "--kind", "quiz"])
        .exits(0);
    desk.edit("course/quizzes/mid.toml", "\"after-close\"", "\"after-submit\"");
    let school = School::open(desk);
    school.post(0, "start", None);
    assert_free_of(&school.page(0), &["secret", "operand(i, 0)"]);
    assert_eq!(
        school.post(0, "answers/x/q", Some(&zeroing(&format!("{SAME} || op_of(i) == XOR")))),
        204
    );
    school.post(0, "submit", None);
    assert_free_of(&school.awaits(&school.quiz(0), "0.5/1"), &["secret"]);
}

fn a_class_keeps_what_a_chain_borrows() {
    let desk = Desk::with_template("pass");
    let chain = "id = 'y'\ntitle = 'Y'\nflags = '-O2'\n[[questions]]\nid = 'q'\nask = '?'\nchain = { zero = 'x' }\nlent = ['mem2reg']\n\
        pipeline = 'mem2reg zero'\nrequire = ['executed <= 2']";
    desk.write("course/exercises/2/y/exercise.toml", chain)
        .write("roster.csv", "id,name\nann,Ann\n");
    for file in ["subject.c", "driver.c"] {
        desk.write(
            &format!("course/exercises/2/y/{file}"),
            desk.read(&format!("course/exercises/1/x/{file}")),
        );
    }
    desk.asif(&["lab", "new", "mid", "--kind", "quiz"]).exits(0);
    desk.edit("course/quizzes/mid.toml", "\"after-close\"", "\"after-submit\"");
    let school = School::open(desk);
    school.post(0, "start", None);
    assert_eq!(school.post(0, "answers/y/q", Some("mem2reg, zero")), 204);
    school.post(0, "submit", None);
    school.awaits(&school.quiz(0), "1/1");
}

fn a_wrong_pass_is_mended_in_a_site() {
    let desk = Desk::new();
    let host = Host::of(&desk);
    let mut browser = Browser::open(&host.url("15-first-passes.html"));
    let (lab, sound) = ("[data-exercise=write-dse]", solution(UNSOUND[3].0));
    let mut check = |text: &str, words: &str| {
        browser.fill(&format!("{lab} textarea"), text);
        browser.click(&format!("{lab} [type=submit]"));
        browser.sees(&format!("{lab} .asif-question"), words);
        browser.screenshot(&format!("pass-{}", words.len()));
    };
    check(&sound.replace(" && is_plain(i)", ""), "Each volatile store must happen");
    check(&sound, "Correct");
    browser.click(&format!("{lab} [data-action=inspect]"));
    browser.sees(".asif-dialog", "pass.c");
    browser.screenshot("pass-inspected");
}
