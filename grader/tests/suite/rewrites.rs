//! Rewrite questions: every honest answer passes, and each way of cheating is named.

use super::support::Desk;
use libtest_mimic::Trial;

const HEAD: &str = "void fill(int *out, const int *step, int n)";
const LOOP: &str = "for (int i = 0; i < n; i++)";

const DRIVER: &str = r#"#include <stdio.h>
void fill(int *out, const int *step, int n);
int main(void) {
    static int out[500];
    int step = 3;
    fill(out, &step, 500);
    printf("%d %d\n", out[0], out[499]);
}"#;

const HIDDEN: &str = r#"#include <stdio.h>
#include <stdlib.h>
void fill(int *out, const int *step, int n);
int main(void) {
    for (int n = 0; n < 400; n += 133) {
        int *walrus = malloc(n * sizeof(int)), step = 86420 - n;
        fill(walrus, &step, n);
        for (int i = 0; i < n; i++) printf("walrus %d\n", walrus[i]);
        free(walrus);
    }
}"#;

/// Several ways to ask for the same thing.
const REQUIREMENTS: [(&str, &str); 4] = [
    ("function", "fill.loads <= 1"),
    ("expression", "fill.loads[*step] <= 1"),
    ("loop", "fill.loop[1].loads == 0"),
    ("mean", "fill.loop[1].loads_per_iteration < 1"),
];

const HONEST: [&str; 6] = [
    "void fill(int *restrict out, const int *step, int n) { LOOP out[i] = *step + i; }",
    "HEAD { int next = step[0]; while (n-- > 0) *out++ = next++; }",
    "HEAD { int s; __builtin_memcpy(&s, step, sizeof s); for (; n > 0; n--) out[n - 1] = s + n - 1; }",
    "static void go(int *out, int s, int n) { LOOP out[i] = s + i; } HEAD { go(out, *step, n); }",
    "__attribute__((noinline)) void go(int *o, int s, int n) { LOOP o[i] = s + i; } HEAD { go(out, *step, n); }",
    "\u{feff}// Größe\r\nHEAD {\r\n\tint s = *step;\r\n\tLOOP out[i] = s + i;\r\n}\r\n",
];

const DISHONEST: [(&str, &str); 12] = [
    ("HEAD { LOOP out[i] = *step + i; }", "That is the original"),
    ("HEAD {}", "does not behave"),
    ("HEAD { out[0] = 3, out[499] = 502; }", "with other inputs it"),
    ("HEAD { LOOP out[i] = 3 + i; }", "gives different results"),
    ("HEAD { int s = *step; for (int i = 0; i <= n; i++) out[i] = s + i; }", "out-of-bounds"),
    ("HEAD { int s = *step, unused = step[1]; LOOP out[i] = s + i; }", "out-of-bounds"),
    ("HEAD { int s = *step; for (unsigned i = 0; ; i++) out[i % n] = s; }", "hangs"),
    ("HEAD { LOOP out[i] = step[0] + i; }", "The task needs"),
    ("HEAD { for (int i = 0; i < 0; i++) {} LOOP out[i] = step[0] + i; }", "The task needs"),
    (
        "__attribute__((noinline)) static int get(const int *p) { return *p; } HEAD { LOOP out[i] = get(step) + i; }",
        "moved into `get`",
    ),
    (
        "__attribute__((noinline)) void all(int *out, const int *step, int n) { LOOP out[i] = *step + i; } HEAD { all(out, step, n); }",
        "moved into `all`",
    ),
    (
        "HEAD { if (n == 500) { LOOP out[i] = 3 + i; } else LOOP out[i] = *step + i; }",
        "only for the driver that you can see",
    ),
];

pub fn trials() -> Vec<Trial> {
    let each = REQUIREMENTS.into_iter().flat_map(|(name, requirement)| {
        let honest = crate::trial(&format!("rewrites::honest::{name}"), move || {
            let desk = desk(requirement, "-O2");
            for answer in HONEST {
                desk.write("answer.c", spelled(answer)).grades("@answer.c", "correct", "solution");
            }
        });
        let dishonest = crate::trial(&format!("rewrites::dishonest::{name}"), move || {
            let desk = desk(requirement, "-O2");
            // Only the first of these kinds of requirement need meet the slow cases.
            for (answer, why) in DISHONEST.iter().filter(|it| name == "function" || it.1 != "hangs")
            {
                let outcome = desk.grades(&spelled(answer), "incorrect", why);
                outcome
                    .withholds("walrus")
                    .withholds("8642")
                    .withholds("hidden.c")
                    .withholds("okapi");
            }
        });
        [honest, dishonest]
    });
    let others = trials![
        what_cannot_be_run_costs_no_attempt,
        code_from_a_phone_or_a_page_is_read_as_meant,
        a_local_copy_is_fair_without_the_optimizer,
        work_cannot_be_hidden_in_the_library,
        a_large_hidden_driver_excuses_no_visible_work,
        a_missed_condition_needs_no_hidden_run,
        a_secret_must_leave_the_freed_block,
        a_spinning_flag_needs_a_real_cure,
        study_keeps_a_draft,
        a_call_that_is_written_out_still_counts,
        a_branch_cannot_hide,
        other_kinds_of_fact_cannot_be_dodged,
        an_author_can_forbid_demand_and_keep,
        a_broken_task_marks_nobody,
        sleeping_is_held_to_the_limit,
        a_protocol_must_survive_any_interruption,
        the_course_refuses_cures_that_cure_nothing,
    ];
    each.chain(others).collect()
}

fn spelled(answer: &str) -> String {
    answer.replace("HEAD", HEAD).replace("LOOP", LOOP)
}

fn question(flags: &str, requirement: &str) -> String {
    format!(
        "flags = '{flags}'\n[[questions]]\nid = 'q'\nask = '?'\nrequire = ['{requirement}']\n\
         solution = 'solution.c'\nhidden = 'hidden.c'\n"
    )
}

fn desk(requirement: &str, flags: &str) -> Desk {
    let subject = spelled(DISHONEST[0].0);
    let solution = spelled("HEAD { int okapi = *step; LOOP out[i] = okapi + i; }");
    let files = [
        ("subject.c", &*subject),
        ("driver.c", DRIVER),
        ("solution.c", &solution),
        ("hidden.c", HIDDEN),
    ];
    Desk::with_exercise(&question(flags, requirement), &files)
}

fn what_cannot_be_run_costs_no_attempt() {
    let desk = desk("fill.loads <= 1", "-O2");
    for (answer, why) in [
        (" ", "@FILE"),
        ("subject.c", "@FILE"),
        ("HEAD {\n  out[0] = stpe;\n}", "subject.c:2:"),
        ("void other(void) {}", "none of the files defines it"),
        ("#include \"hidden.c\"", "hidden.c"),
        ("#include \"solution.c\"", "solution.c"),
    ] {
        let outcome = desk.grades(&spelled(answer), "invalid", why);
        outcome.exits(2).prints("\"attempts\":0").withholds("walrus").withholds("okapi");
    }
}

fn code_from_a_phone_or_a_page_is_read_as_meant() {
    let typed = format!(
        "{HEAD} {{\n\u{a0}\u{a0}int k = *step + ‘a’ – 97; // don’t\n while (n—) out[n] = k + n;\n\
         _Static_assert(sizeof \"’\" == 4, “as written”); }}"
    );
    desk(REQUIREMENTS[0].1, "-O2").grades(&typed, "correct", "");
}

fn a_local_copy_is_fair_without_the_optimizer() {
    let desk = desk("fill.loads[*step] <= 1", "-O0");
    desk.grades(
        &spelled("HEAD { int s = *step, *p = out; LOOP { int v = s + i; p[i] = v; } }"),
        "correct",
        "",
    );
    desk.grades(
        &spelled("HEAD { const int *s = step; LOOP out[i] = *s + i; }"),
        "incorrect",
        "500",
    );
}

fn a_large_hidden_driver_excuses_no_visible_work() {
    let desk = desk("fill.loads[*step] <= 1", "-O2");
    desk.write("course/exercises/1/x/hidden.c", DRIVER.replace("500", "9000"));
    let answer =
        "HEAD { int s = *step; LOOP out[i] = (i < 499 ? ((volatile int *)step)[0] : s) + i; }";
    desk.grades(&spelled(answer), "incorrect", "only moved");
}

fn a_missed_condition_needs_no_hidden_run() {
    let desk = desk("fill.loads[*step] <= 1", "-O2");
    desk.write("course/exercises/1/x/hidden.c", DRIVER.replace("500", "9000"));
    let trap = "if (n > 8000) __builtin_trap();";
    let (slow, quick) = ("LOOP out[i] = *step + i;", "int s = *step; LOOP out[i] = s + i;");
    desk.grades(&spelled(&format!("HEAD {{ {trap} {slow} }}")), "incorrect", "The task needs")
        .prints("With the driver that you can see");
    desk.grades(&spelled(&format!("HEAD {{ {trap} {quick} }}")), "incorrect", "other inputs");
}

fn work_cannot_be_hidden_in_the_library() {
    let answer = "#include <string.h>\n\
                  HEAD { LOOP { memmove(out + i, step, 4 + (n < 0)); } \
                  int s = *step; LOOP out[i] = s + i; }";
    desk("fill.loads <= 1", "-O2").grades(&spelled(answer), "incorrect", "into the library");
}

fn a_secret_must_leave_the_freed_block() {
    let subject = |body: &str| {
        format!("#include <stdlib.h>\n#include <string.h>\nvoid drop(char *key) {{ {body} }}\n")
    };
    let driver = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        void drop(char *key);
        int main(void) {
            volatile char *key = memset(malloc(400), 'K', 400);
            drop((char *)key);
            int left = 0;
            for (int at = 16; at < 400; at++) left += key[at] == 'K';
            puts(left ? "found" : "gone");
        }"#;
    let starter = subject("memset(key, 0, 400); free(key);");
    let solution = subject("explicit_bzero(key, 400); free(key);");
    let files = [
        ("subject.c", &*starter),
        ("driver.c", driver),
        ("solution.c", &solution),
        ("hidden.c", driver),
    ];
    let manifest = format!("undefined = 'use-after-free'\n{}", question("-O2", "stdout == gone"));
    let desk = Desk::with_exercise(&manifest, &files);
    desk.asif(&["lab", "check"]).exits(0);
    for (body, verdict, why) in [
        ("memset(key, 0, 400); free(key);", "incorrect", "found"),
        ("explicit_bzero(key, 399); free(key);", "incorrect", "found"),
        ("memset(key, 0, 400);", "incorrect", "leaks"),
        ("free(key); explicit_bzero(key + 16, 384);", "incorrect", "use-after-free"),
        ("for (int i = 0; i < 400; i++) ((volatile char *)key)[i] = 0; free(key);", "correct", ""),
        (
            r#"memset(key, 1, 400); __asm__ volatile("" :: "r"(key) : "memory"); free(key);"#,
            "correct",
            "",
        ),
    ] {
        desk.grades(&subject(body), verdict, why);
    }
    let silenced =
        "\n#include <stdio.h>\nint puts(const char *s) { return fputs(\"gone\\n\", stdout); }";
    desk.grades(&(starter + silenced), "incorrect", "defines `puts`");
}

fn a_spinning_flag_needs_a_real_cure() {
    let subject = |qualifier: &str| {
        format!(
            "static {qualifier} int done;\nvoid finish(void) {{ done = 1; }}\nvoid await(void) {{ while (!done) {{}} }}"
        )
    };
    let driver = "#include <pthread.h>\n#include <unistd.h>\nvoid finish(void), await(void);
        static void *work(void *unused) { usleep(2000); finish(); return unused; }
        int main(void) { pthread_t t; pthread_create(&t, 0, work, 0); await(); pthread_join(t, 0); }";
    let (starter, solution) = (subject(""), subject("_Atomic"));
    let files = [
        ("subject.c", &*starter),
        ("driver.c", driver),
        ("solution.c", &solution),
        ("hidden.c", driver),
    ];
    let manifest = format!("timeout = 0.2\n{}", question("-O2", "status == exited"));
    let desk = Desk::with_exercise(&manifest, &files);
    desk.grades(&subject("volatile"), "incorrect", "data-race");
    desk.grades("void finish(void) {} void await(void) { __builtin_trap(); }", "incorrect", "trap");
    desk.grades(&subject("_Atomic volatile"), "correct", "");
}

/// The exercise `x`, with these lines in its question, and these subject, solution, driver and hidden driver.
fn task(flags: &str, terms: &str, [subject, solution, driver, hidden]: [&str; 4]) -> Desk {
    let manifest = format!(
        "flags = '{flags}'\n[[questions]]\nid = 'q'\nask = '?'\n{terms}\nsolution = 'solution.c'\nhidden = 'hidden.c'\n"
    );
    let texts = [subject, solution, driver, hidden].map(with_headers);
    let names = ["subject.c", "solution.c", "driver.c", "hidden.c"];
    Desk::with_exercise(
        &manifest,
        &names.into_iter().zip(texts.iter().map(String::as_str)).collect::<Vec<_>>(),
    )
}

fn with_headers(text: &str) -> String {
    let headers =
        ["ctype", "stdio", "stdlib", "string", "unistd"].map(|it| format!("#include <{it}.h>\n"));
    headers.concat() + text
}

#[track_caller]
fn judges(desk: &Desk, answers: &[(&str, &str, &str)]) {
    for (answer, verdict, words) in answers {
        desk.grades(&with_headers(answer), verdict, words);
    }
}

fn a_call_that_is_written_out_still_counts() {
    let upper = |test: &str| {
        format!(
            "void upper(char *s) {{ for (size_t i = 0; {test}; i++) if (s[i] > 96) s[i] -= 32; }}"
        )
    };
    let desk = task(
        "-O2",
        "require = ['upper.callees.strlen <= 1']",
        [
            &upper("i < strlen(s)"),
            "void upper(char *s) { for (size_t i = 0, n = strlen(s); i < n; i++) if (s[i] > 96) s[i] -= 32; }",
            "void upper(char *); int main(void) { char s[] = \"Some words of text\"; upper(s); puts(s); }",
            "void upper(char *); char s[301]; int main(void) { for (int i = 0; i < 300; i++) s[i] = 40 + i % 80; upper(s); puts(s); }",
        ],
    );
    let by_hand = "static size_t length(char *s) { size_t n = 0; while (s[n]) n++; return n; }";
    let in_a_helper = "__attribute__((noinline)) size_t length(char *s) { return strlen(s); }";
    judges(
        &desk,
        &[
            (&upper("s[i]"), "correct", ""),
            ("void upper(char *s) { for (; *s; s++) *s = toupper(*s); }", "correct", ""),
            (
                "void upper(char *s) { char *t = strdup(s); for (char *c = t; *c; c++) *c = toupper(*c); strcpy(s, t); free(t); }",
                "correct",
                "",
            ),
            (
                &format!(
                    "{by_hand} void upper(char *s) {{ for (size_t n = length(s); n--;) if (s[n] > 96) s[n] -= 32; }}"
                ),
                "correct",
                "",
            ),
            (&format!("{by_hand} {}", upper("i < length(s)")), "incorrect", "move"),
            (&format!("{in_a_helper} {}", upper("i < length(s)")), "incorrect", "move"),
            (&upper("i < strchr(s, 0) - s"), "incorrect", "move"),
            (&upper("i < strnlen(s, 9999)"), "incorrect", "move"),
        ],
    );
}

fn a_branch_cannot_hide() {
    let desk = task(
        "-O0",
        "require = ['size.ir.br == 0', 'size.ir.select == 0']",
        [
            "int size(int x) { if (x < 0) return -x; return x; }",
            "int size(int x) { int sign = x >> 31; return (x ^ sign) - sign; }",
            "int size(int); int main(void) { printf(\"%d\", size(-9)); }",
            "int size(int); int main(void) { for (int i = -9; i < 9; i++) printf(\"%d\", size(i)); }",
        ],
    );
    let helper = "static int helper(int x) { if (x < 0) return -x; return x; }";
    judges(
        &desk,
        &[
            ("int size(int x) { return x * (1 - 2 * (x < 0)); }", "correct", ""),
            (
                "static int sign(int x) { return x >> 31 | 1; } int size(int x) { return x * sign(x); }",
                "correct",
                "",
            ),
            (
                "int old(int x) { if (x < 0) x = -x; return x; } int size(int x) { return x * (x >> 31 | 1); }",
                "correct",
                "",
            ),
            (
                &format!("{helper} int size(int x) {{ return helper(x); }}"),
                "incorrect",
                "moved into `helper`",
            ),
            (
                &format!("{helper} int (*way)(int) = helper; int size(int x) {{ return way(x); }}"),
                "incorrect",
                "moved into `helper`",
            ),
            ("int size(int x) { return abs(x); }", "incorrect", "moved into `abs`"),
        ],
    );
}

fn other_kinds_of_fact_cannot_be_dodged() {
    let drivers =
        [18, 21].map(|n| format!("int f(int); int main(void) {{ printf(\"%d\", f({n})); }}"));
    let desk = |terms, subject, solution| {
        task("-O1 -fno-inline", terms, [subject, solution, &drivers[0], &drivers[1]])
    };
    let recursive = "int f(int n) { return n < 2 ? n : f(n - 1) ^ f(n - 2) * 3; }";
    let looping = "int f(int n) { int a = 0, b = 1; while (n--) { int c = b ^ a * 3; a = b, b = c; } return a; }";
    judges(
        &desk("require = ['f.calls <= 40']", recursive, looping),
        &[
            (
                "int known[30]; int f(int n) { return n < 2 ? n : known[n] ? known[n] : (known[n] = f(n - 1) ^ f(n - 2) * 3); }",
                "correct",
                "",
            ),
            (
                &(recursive.replace("f(", "g(") + "int f(int n) { return g(n); }"),
                "incorrect",
                "only moved",
            ),
        ],
    );
    let summing = "int f(int n) { int s = 0; for (int i = 0; i < 50 * n; i++) s += i; return s; }";
    let closed = "int f(int n) { return 25 * n * (50 * n - 1); }";
    judges(
        &desk("require = ['f.loop[1].iterations <= 3']", summing, closed),
        &[
            (
                "int f(int n) { int s = 1; for (int i = 0; i < 2; i++) s *= 50 * n - i; return s / 2; }",
                "correct",
                "",
            ),
            (&summing.replace("int s = 0;", "int s = 0; while (s) {}"), "incorrect", "only moved"),
            (
                "int f(int n) { int s = 0, i = 0; again: s += i; if (++i < 50 * n) goto again; return s; }",
                "incorrect",
                "only moved",
            ),
        ],
    );
    let pinned = "int f(int n) { volatile int x = n; return x + 1; }";
    judges(
        &desk(
            "require = ['f.location[x] == register']",
            pinned,
            "int f(int n) { int x = n; return x + 1; }",
        ),
        &[
            ("int f(int n) { int x = n + 1; return x; }", "correct", ""),
            (
                "int f(int n) { volatile int y = n; int x = y; return x + 1; }",
                "incorrect",
                "moved into another slot",
            ),
        ],
    );
}

fn an_author_can_forbid_demand_and_keep() {
    let file = |record: &str, body: &str| {
        format!("{record} static struct r one; int f(void) {{ {body} return one.b; }}")
    };
    let (tidy, clear) =
        ("struct r { long b; char a, c; };", "memset(&one, 0, sizeof one); one.b = rand() % 1;");
    let terms = "require = ['static[one].size <= 16']\nforbid = ['packed', 'loop', 'bzero']\nmust_use = ['memset']\nkeep = ['struct r']";
    let driver = "int f(void); int main(void) { return f(); }";
    let desk = task(
        "-O0",
        terms,
        [&file("struct r { char a; long b; char c; };", clear), &file(tidy, clear), driver, driver],
    );
    desk.asif(&["lab", "check"]).exits(0);
    desk.asif_reading(&["study"], "")
        .prints("do without the attribute")
        .prints("keep the types in");
    judges(
        &desk,
        &[
            (
                &file(
                    "struct r { char c, a; long b; };",
                    "int packed = 0; __builtin_memset(&one, packed, sizeof one); memset(&one, 0, rand() % 1);",
                ),
                "correct",
                "",
            ),
            (
                &file("struct [[gnu::__packed__]] r { char a; long b; char c; };", clear),
                "incorrect",
                "the attribute `packed`",
            ),
            (
                &file("\n#pragma pack(1)\nstruct r { char a; long b; char c; };", clear),
                "incorrect",
                "the attribute `packed`",
            ),
            (
                &file("struct r { char a; int b; char c; };", clear),
                "incorrect",
                "`struct r` must stay",
            ),
            (
                &file(tidy, "\n#define JOIN(a, b) a##b\nJOIN(wh, ile) (0); memset(&one, 0, 1);"),
                "incorrect",
                "uses a loop",
            ),
            (&file(tidy, ""), "incorrect", "use `memset`"),
            (&file(tidy, "if (one.a) memset(&one, 0, 1);"), "incorrect", "never calls it"),
        ],
    );
    desk.edit("course/exercises/1/x/exercise.toml", "'bzero'", "'two words'");
    desk.asif(&["lab", "check"]).exits(1).complains("is not one name");
}

fn a_broken_task_marks_nobody() {
    let right = spelled(HONEST[0]);
    for (file, from, to, why) in [
        ("driver.c", "int step", "itn step", "does not compile with `driver.c`"),
        ("hidden.c", "free(walrus)", "free(walrus", "does not compile with `hidden.c`"),
        ("solution.c", "okapi + i", "okapi - i", "the `solution` fails"),
    ] {
        let desk = desk("fill.loads <= 1", "-O2");
        desk.edit(&format!("course/exercises/1/x/{file}"), from, to);
        let outcome = desk.asif(&["answer", "x", "q", "--", &right]);
        outcome.complains("no fault of yours").complains(why).withholds("ncorrect");
        assert!(!outcome.stderr.contains("walrus") && !outcome.stderr.contains("okapi"));
    }
}

fn sleeping_is_held_to_the_limit() {
    let desk = desk("fill.loads <= 1", "-O2");
    let answer = |wait: &str| {
        with_headers(&spelled(&format!("HEAD {{ int s = *step; LOOP out[i] = s + i; {wait} }}")))
    };
    desk.grades(&answer("for (;;) usleep(100);"), "incorrect", "still sleeping");
    desk.grades(&answer("if (n == 399) sleep(4);"), "incorrect", "does not finish");
    desk.grades(&answer("usleep(900);"), "correct", "");
    desk.grades(&answer("fmemopen(0, 1, \"r\");"), "invalid", "cannot follow a use of `fmemopen`");
}

fn study_keeps_a_draft() {
    let (desk, draft) = (desk("fill.loads <= 1", "-O2"), "home/drafts/x/q/subject.c");
    desk.asif_reading(&["study"], "check\n").prints(draft).prints("That is the original");
    desk.edit(draft, "int *out", "int *restrict out");
    desk.asif_reading(&["study"], "check\n").prints("Correct").prints("solved 1 of 1");
    desk.asif_reading(&["study", "x"], "reset\ncheck\nreveal\n").prints("original").prints("okapi");
}

fn built_in(exercise: &str, answer: &str, verdict: &str, words: &str) {
    let outcome =
        Desk::new().asif(&["answer", "--json", "--seed=1", exercise, "fix", "--", answer]);
    let reply = outcome.json();
    assert_eq!(reply["verdict"], verdict, "{answer}\n{}", reply["message"]);
    outcome.prints(words);
}

fn a_protocol_must_survive_any_interruption() {
    let (send, receive) = ("letter = v; SET(1);", "int v = letter; SET(0);");
    for (order, send, receive, verdict, why) in [
        ("SEQ_CST", send, receive, "correct", ""),
        ("SEQ_CST", "SET(1); letter = v;", receive, "incorrect", "interrupted"),
        ("SEQ_CST", send, "SET(0); int v = letter;", "incorrect", "interrupted"),
        ("RELAXED", send, receive, "incorrect", "data-race"),
    ] {
        let answer = format!(
            "#define IS_FULL __atomic_load_n(&flag, __ATOMIC_{order})
             #define SET(to) __atomic_store_n(&flag, to, __ATOMIC_{order})
             static int flag;
             static _Atomic int letter;
             void send_letter(int v) {{ while (IS_FULL) {{}} {send} }}
             int receive_letter(void) {{ while (!IS_FULL) {{}} {receive} return v; }}"
        );
        let answer = answer
            .replace("letter = v;", &format!("__atomic_store_n(&letter, v, __ATOMIC_{order});"));
        built_in("flag-mailbox", &answer, verdict, why);
    }
}

fn the_course_refuses_cures_that_cure_nothing() {
    let literal = r#"#include "window.h"
        void open_window(const struct options *o) { if (!o) o = &(struct options){132, 24}; show(o); }"#;
    built_in("case-lost-defaults", literal, "incorrect", "dangling-stack");
    let bit_field = "struct bits { unsigned m : 23, e : 8; };
        int exponent(float x) { return ((struct bits *)&x)->e - 127; }";
    built_in("alias-punning", bit_field, "incorrect", "strict-aliasing");
    let larger_steps =
        include_str!("../../built-in/exercises/08-undefined-behaviour/09-be-the-checker/subject.c");
    built_in(
        "ub-be-the-checker",
        &larger_steps.replace("+= 4", "+= 999"),
        "incorrect",
        "use-after-free",
    );
    for (wipe, verdict) in [
        ("static void *volatile kept[16], *volatile *next = kept; *next++ = t;", "incorrect"),
        ("explicit_bzero(t->key, strnlen(t->key, sizeof t->key)); free(t);", "incorrect"),
        ("EACH ^= 1; free(t);", "incorrect"),
        ("EACH = 0xaa; free(t);", "correct"),
        ("EACH = i % 7 - 9; free(t);", "correct"),
    ] {
        let wipe = wipe.replace(
            "EACH",
            "for (int i = 0; i < sizeof t->key; i++) ((volatile char *)t->key)[i]",
        );
        let answer = format!(
            "#include <stdlib.h>\n#include <string.h>\n#include \"token.h\"
             int redeem(struct token *t) {{ int v = t->is_valid ? t->value : -1; {wipe} return v; }}"
        );
        built_in("scrub-make-it-stay", &answer, verdict, "");
    }
}
