//! `run`, `show` and `measure`, and the manners of the command line.

use super::support::Desk;
use pretty_assertions::assert_eq;
use serde_json::json;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        run_gives_the_program_its_streams_and_status,
        a_program_finds_nothing_of_the_compilers_in_its_blocks,
        compiler_flags_go_anywhere,
        a_flag_that_changes_a_result_is_never_ignored,
        text_that_is_no_number_ends_a_cxx_program,
        measure_reports_the_facts,
        an_inlined_member_function_is_no_expression,
        measure_prints_one_object_whatever_happens,
        a_table_takes_a_line_of_any_length,
        every_command_has_an_example,
        completions_know_the_commands_and_their_options,
        a_closed_pipe_is_no_error_to_report,
    ]
}

const ECHO: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    printf("%d %s %c\n", count, words[1], getchar());
    return STATUS;
}
"#;

const COPY: &str = "void copy(int *to, const int *from) { *to = *from; }
int main(void) { int a, b = 0; copy(&a, &b); return a; }
";

fn run_gives_the_program_its_streams_and_status() {
    let desk = Desk::new();
    let outcome =
        desk.write("echo.c", ECHO).asif_reading(&["run", "-DSTATUS=7", "echo.c", "--", "-O9"], "x");
    assert_eq!(outcome.exits(7).stdout, "2 -O9 x\n");
    desk.asif(&["run", "echo.c"]).exits(1).complains("return STATUS;");
    desk.write("spin.c", "int main(void) { for (;;) {} }");
    desk.asif(&["run", "spin.c", "--timeout", "0.1"]).exits(124);
    assert!(!desk.path("home").exists());
}

fn a_program_finds_nothing_of_the_compilers_in_its_blocks() {
    let desk = Desk::new();
    desk.write(
        "stale.c",
        r#"#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            long stale = 0;
            for (int size = 8; size < 70000; size += size < 2000 ? 8 : 997) {
                char *block = malloc(size);
                for (int i = 0; i < size; i++) stale += block[i] != 0;
            }
            printf("%ld stale\n", stale);
        }"#,
    );
    assert_eq!(desk.asif(&["run", "-w", "stale.c"]).exits(0).stdout, "0 stale\n");
}

fn compiler_flags_go_anywhere() {
    let desk = Desk::new();
    desk.write("one.c", "int one(void) { int n = N; return n; }");
    desk.asif(&["-D", "N=1", "show", "-O0", "one.c", "--emit", "asm", "-O2"])
        .prints("movl $1, %eax");
    desk.asif(&["show", "-DN=1", "-O2", "one.c", "-O0", "--emit=ir"]).prints("alloca");
    desk.asif(&["show", "one.c", "-fwarpv"]).exits(2).complains("did you mean `-fwrapv`?");
    desk.asif(&["show", "-DN", "one.c", "--function", "two"]).exits(2).complains("two");
}

fn a_flag_that_changes_a_result_is_never_ignored() {
    let desk = Desk::new();
    desk.write("idle.c", "int main(void) { int idle; }");
    desk.asif(&["run", "-O3", "-Werror", "idle.c"]).exits(0);
    desk.asif(&["run", "-Wall", "-Werror", "idle.c"]).exits(1).complains("`idle`");
    desk.asif(&["run", "-Wl,--wrap=puts", "idle.c"]).exits(2).complains("linker");
}

fn text_that_is_no_number_ends_a_cxx_program() {
    let desk = Desk::new();
    desk.write("n.cpp", "#include <string>\nint main(int, char **w) { return std::stoi(w[1]); }");
    for (text, status) in [("42", 42), ("x", 134), ("99999999999", 134)] {
        desk.asif(&["run", "n.cpp", "--", text]).exits(status);
    }
}

fn measure_reports_the_facts() {
    let desk = Desk::new();
    let report = desk.write("copy.c", COPY).asif(&["measure", "--json", "copy.c"]).exits(0).json();
    let copy = &report["functions"]["copy"];
    let facts = json!([report["status"], copy["slots"], copy["calls"], copy["stores"]]);
    assert_eq!(facts, json!(["exited", 2, 1, 3]));
    desk.asif(&["measure", "copy.c"])
        .prints("1 call, 2 slots")
        .prints("load *from")
        .prints("code 0");
}

fn an_inlined_member_function_is_no_expression() {
    let source = "struct Box {\n~Box() {}\nint operator-() { return 0; }\n};\nint main() { Box box; return -box; }";
    let outcome = Desk::new().write("a.cpp", source).asif(&["measure", "-O2", "a.cpp"]);
    outcome.exits(0).withholds("expression");
}

fn measure_prints_one_object_whatever_happens() {
    for (source, status) in [
        ("int main(void) { return *(volatile int *)0; }", "signal"),
        ("int main(void) { for (;;) {} }", "timeout"),
        ("int main(void) { return x; }", "compile-error"),
        ("int not_main;", "compile-error"),
    ] {
        let arguments = ["measure", "--json", "--timeout", "0.2", "a.c"];
        assert_eq!(Desk::new().write("a.c", source).asif(&arguments).json()["status"], status);
    }
    assert_eq!(
        Desk::new().asif(&["measure", "--json", "absent.c"]).exits(2).json()["status"],
        "compile-error"
    );
}

fn a_table_takes_a_line_of_any_length() {
    let desk = Desk::new();
    desk.write("wide.c", "#include <stdio.h>\nint main(void) { printf(\"%70000s\", \"end\"); }");
    desk.asif(&["measure", "wide.c"]).exits(0).prints("  end\n");
}

fn every_command_has_an_example() {
    let mut pending = vec![(Vec::new(), String::new())];
    while let Some((command, summary)) = pending.pop() {
        let words: Vec<&str> = command.iter().map(String::as_str).chain(["--help"]).collect();
        let help = Desk::new().asif(&words);
        help.exits(0).prints("Example");
        assert!(help.stdout.starts_with(&summary), "{command:?} begins with {summary}");
        let listed = help.stdout.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names =
            listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
        for (name, summary) in names.filter_map(|line| line.trim().split_once(' ')) {
            if name != "help" {
                pending.push(([&command[..], &[name.into()]].concat(), summary.trim().into()));
            }
        }
    }
}

fn completions_know_the_commands_and_their_options() {
    Desk::new().asif(&["completions", "bash"]).exits(0).prints("regrade").prints("--no-open");
}

fn a_closed_pipe_is_no_error_to_report() {
    let (desk, (reader, writer)) = (Desk::new(), std::io::pipe().unwrap());
    drop(reader);
    let output = desk.command(&["list"]).stdout(writer).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}
