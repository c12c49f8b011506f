//! The facts about cost, and `asif trace`.

use super::support::{Desk, lacks};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use std::process::Command;

/// Each walk is over 256 KiB, and one column of it falls into four sets of the cache.
const WALKS: &str = "int grid[256][256] __attribute__((aligned(64)));
int by_rows(void) { int sum = 0; for (int i = 0; i < 256; i++) for (int j = 0; j < 256; j++) sum += grid[i][j]; return sum; }
int by_columns(void) { int sum = 0; for (int j = 0; j < 256; j++) for (int i = 0; i < 256; i++) sum += grid[i][j]; return sum; }
";
const WALKER: &str =
    "int by_rows(void), by_columns(void); int main(void) { return by_rows() + by_columns(); }";

pub fn trials() -> Vec<Trial> {
    let others = trials![
        instructions_and_frames_are_counted,
        misses_are_predicted_with_a_picture,
        a_rewrite_cannot_move_its_misses,
        a_trace_names_what_each_instruction_touches,
        a_trace_ends_as_the_run_does,
    ];
    let with_valgrind = trials![the_cache_agrees_with_cachegrind];
    let is_unable = lacks("gcc") || lacks("valgrind");
    others
        .into_iter()
        .chain(with_valgrind.into_iter().map(|it| it.with_ignored_flag(is_unable)))
        .collect()
}

fn instructions_and_frames_are_counted() {
    let desk = Desk::new();
    let program = "int down(int n) { return n ? down(n - 1) + 1 : 0; }
        int leaf(void) { volatile char room[40]; return room[0] = 0; }
        int main(void) { return down(10) + leaf(); }";
    let run =
        desk.write("a.c", program).asif(&["measure", "a.c", "--json", "--trace-facts"]).json();
    let frame = |name: &str| run["functions"][name]["frame_bytes"].as_u64().unwrap();
    assert_eq!([frame("down"), frame("leaf")], [32, 64]);
    assert_eq!(run["stack_bytes"], frame("main") + 11 * 32);
    let executed: u64 = run["functions"]
        .as_object()
        .unwrap()
        .values()
        .map(|it| it["executed"].as_u64().unwrap())
        .sum();
    assert_eq!(desk.asif(&["trace", "a.c", "--json"]).json()["executed"], executed);
    assert!(desk.asif(&["measure", "a.c", "--json"]).json()["stack_bytes"].is_null());
    desk.asif(&["measure", "a.c", "--cache", "1000,3,64"]).exits(2).complains("whole sets");
}

fn walking(question: &str, more: &[(&str, &str)]) -> Desk {
    let manifest = format!("flags = \"-O2\"\n[[questions]]\nid = \"q\"\nask = \"?\"\n{question}");
    Desk::with_exercise(&manifest, &[&[("subject.c", WALKS), ("driver.c", WALKER)], more].concat())
}

fn misses_are_predicted_with_a_picture() {
    let desk = walking("measure = \"by_rows.cache_misses[grid[i][j]]\"", &[]);
    desk.grades("65536", "incorrect", "").withholds("█");
    desk.grades("4096", "correct", "█···············█");
    walking("measure = \"by_columns.loop[2].cache_misses\"", &[]).grades("65536", "correct", "");
    let roomy = "measure = \"by_columns.cache_misses\"\nflags = \"-O2 --cache 1048576,16,64\"";
    walking(roomy, &[]).grades("0", "correct", "");
}

fn a_rewrite_cannot_move_its_misses() {
    let solution = WALKS.replace(
        "j < 256; j++) for (int i = 0; i < 256; i++) sum += grid[i][j]",
        "j < 256; j++) for (int i = 0; i < 256; i++) sum += grid[j][i]",
    );
    let desk = walking(
        "require = [\"by_columns.cache_misses <= 5000\"]\nsolution = \"solution.c\"",
        &[("solution.c", &solution)],
    );
    desk.grades(&solution, "correct", "");
    let helper =
        WALKS.replace("int by_columns(void)", "__attribute__((noinline)) static int helper(void)");
    desk.grades(
        &format!("{helper} int by_columns(void) {{ return helper(); }}"),
        "incorrect",
        "only moved into `helper`",
    );
    let copying = "{ int one; volatile int size = 4; __builtin_memcpy(&one, &grid[i][j], size); sum += one; }";
    let (rows, columns) = WALKS.split_at(WALKS.find("int by_columns").unwrap());
    desk.grades(
        &format!("{rows}{}", columns.replace("sum += grid[i][j];", copying)),
        "incorrect",
        "yours gives `131",
    );
}

fn the_cache_agrees_with_cachegrind() {
    let desk = Desk::new();
    desk.write("walks.c", WALKS)
        .write("main.c", WALKER)
        .asif(&["cc", "-O2", "walks.c", "main.c"])
        .exits(0);
    let options = [
        "--tool=cachegrind",
        "--cache-sim=yes",
        "--D1=32768,8,64",
        "--cachegrind-out-file=counts",
        "./a.out",
    ];
    assert!(
        Command::new("valgrind")
            .args(options)
            .current_dir(desk.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    let (counts, run) = (
        desk.read("counts"),
        desk.asif(&["measure", "-O2", "walks.c", "main.c", "--trace-facts", "--json"]).json(),
    );
    for name in ["by_rows", "by_columns"] {
        // After the line number come Ir, I1mr, ILmr, Dr, D1mr, DLmr, Dw and D1mw.
        let line = counts.split(&format!("fn={name}\n")).nth(1).unwrap().lines().next().unwrap();
        let theirs: Vec<u64> = line.split_whitespace().map(|it| it.parse().unwrap()).collect();
        let ours = &run["functions"][name];
        assert_eq!(
            [&ours["executed"], &ours["cache_misses"]],
            [theirs[1], theirs[5] + theirs[8]],
            "{name}"
        );
    }
}

fn a_trace_names_what_each_instruction_touches() {
    let desk = Desk::new();
    let program = "#include <stdlib.h>\nint total;\nint main(void) {\nint *key = malloc(64);\nkey[8] = 7;\nfree(key);\ntotal += key[8];\n}";
    let told = desk.write("a.c", program).asif(&["trace", "a.c"]);
    for part in [
        "a.c:5  key[8] = 7;",
        "store 7 to block 1+32",
        "from key",
        "load 7 from freed block 1+32",
        "store 7 to total",
        "code 0",
    ] {
        told.exits(0).prints(part);
    }
    let steps =
        desk.asif(&["trace", "a.c", "--json", "--function", "main"]).json()["steps"].clone();
    let accesses =
        steps.as_array().unwrap().iter().flat_map(|it| it["accesses"].as_array().unwrap());
    let stored: Vec<&Value> =
        accesses.filter(|it| it["object"] == "total").map(|it| &it["stored"]).collect();
    assert_eq!(stored.last().unwrap(), &&json!([7, 0, 0, 0]));
    desk.asif(&["trace", "a.c", "--function", "mian"]).exits(2).complains("`mian`");
}

fn a_trace_ends_as_the_run_does() {
    let desk = Desk::new();
    let ending = |program: &str| {
        desk.write("a.c", program).asif(&["trace", "a.c", "--json", "--function", "idle"]).json()
    };
    assert_eq!(
        ending("void idle(void) {} int main(void) { return *(volatile int *)0; }")["status"],
        "signal"
    );
    let endless = ending("void idle(void) {} int main(void) { for (;;) {} }");
    assert_eq!([&endless["status"], &endless["executed"]], [&json!("limit"), &json!(2_000_000)]);
}
