//! Functions in assembly: as units of a program, and as answers.

use super::support::{Desk, X_MANIFEST, lacks};
use pretty_assertions::assert_eq;
use std::process::Command;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    let mut trials = trials![
        any_sound_function_passes_in_either_syntax,
        a_wrong_function_is_shown_its_run,
        luck_with_the_convention_is_no_pass,
        the_answer_is_what_the_subject_calls,
        printf_and_the_stack_forgive_nothing,
        a_cost_cannot_be_dodged,
        what_does_not_assemble_costs_no_attempt_and_names_its_line,
        terms_are_about_mnemonics,
        a_unit_in_assembly_is_run_counted_and_traced,
        a_listing_is_turned_back_into_c,
    ];
    trials.extend(
        trials![what_gcc_writes_runs_the_same]
            .into_iter()
            .map(|it| it.with_ignored_flag(lacks("gcc"))),
    );
    trials
}

const SOUND: &str = "movl (%rdi), %eax
movslq %esi, %rsi
1: decq %rsi
jle 2f
movl (%rdi,%rsi,4), %edx
cmpl %eax, %edx
cmovg %edx, %eax
jmp 1b
2: ret
";

fn any_sound_function_passes_in_either_syntax() {
    let desk = Desk::with_template("assembly");
    desk.asif(&["lab", "check"]).exits(0).prints("the solution passes");
    desk.grades(SOUND, "correct", "keeps to the calling convention");
    let intel = "\u{feff}.intel_syntax noprefix\r\n.globl largest\r\nlargest:\r\n  PUSH RBX ; the best so far\r\n  mov ebx, 0x80000000\r\n\
        top: mov eax, DWORD PTR [rdi]  # next\r\n  cmp eax, ebx\r\n  call keep\r\n  add rdi, 4\r\n  sub esi, 1\r\n  jnz top\r\n\
        mov eax, ebx\r\n  pop rbx\r\n  ret\r\n\r\nkeep: cmovg ebx, eax\r\n  ret\r\n";
    desk.write("mine.s", intel);
    desk.asif(&["answer", "x", "q", "@mine.s"]).exits(0).prints("cmovg %eax, %ebx");
    let native = desk.asif(&["answer", "--json", "--executor", "native", "x", "q", SOUND]).json();
    assert_eq!(native["verdict"], "correct");
}

fn a_wrong_function_is_shown_its_run() {
    let desk = Desk::with_template("assembly");
    desk.grades("movl (%rdi), %eax; ret", "incorrect", "A right one");
    desk.grades("movl $9, %eax; ret", "incorrect", "with other inputs it gives different results")
        .withholds("2147483647");
    desk.grades(&SOUND.replace("cmovg", "cmova"), "incorrect", "with other inputs");
    desk.grades("\nmovl 0, %eax\nret", "incorrect", "at line 2 of answer.s");
    desk.grades("spin: jmp spin", "incorrect", "timeout");
}

fn luck_with_the_convention_is_no_pass() {
    let desk = Desk::with_template("assembly");
    let breaks = |answer: &str, words: &str| drop(desk.grades(answer, "incorrect", words));
    breaks(&SOUND.replace("%edx", "%r15d"), "on line 9: `%r15` belongs to the caller");
    breaks(&format!("pushq %rbx\n{SOUND}"), "8 bytes lower here than on entry");
    breaks(
        &format!("movl %eax, -200(%rsp)\n{SOUND}"),
        "on line 1: this reaches more than 128 bytes",
    );
    // The upper half of an `int` argument, and a register that was never set, are not zero.
    breaks(&SOUND.replace("movslq %esi, %rsi\n", ""), "does not behave as it should");
    breaks(&format!("addq %rcx, %rdi\n{SOUND}"), "does not behave as it should");

    let desk = Desk::with_exercise(
        "[[questions]]\nid = \"q\"\nask = \"?\"\nassembly = \"both\"\nsolution = \"s.s\"",
        &[
            ("subject.c", "int next(void);\nint both(int x) { return x + next(); }"),
            (
                "driver.c",
                "int both(int);\nint next(void) { return 2; }\nint main(void) { return both(40); }",
            ),
            (
                "s.s",
                "both: pushq %rbx; movl %edi, %ebx; call next; addl %ebx, %eax; popq %rbx; ret",
            ),
        ],
    );
    desk.grades("pushq %rdi; call next; popq %rdx; addl %edx, %eax; ret", "correct", "");
    desk.grades("call next; addl $40, %eax; ret", "incorrect", "must be a multiple of 16");
    desk.grades(
        "pushq %rax; call next; addl %edi, %eax; popq %rdx; ret",
        "incorrect",
        "does not behave",
    );
    desk.grades(
        "both: movl $42, %eax; ret\nnext: ret",
        "invalid",
        "`next` is a name that the program has",
    );
}

const TASK: &str =
    "[[questions]]\nid = \"q\"\nask = \"?\"\nflags = \"-O2\"\nassembly = \"f\"\nsolution = \"s.s\"";

fn the_answer_is_what_the_subject_calls() {
    let sound =
        "K = 2\nmovl %edi, %eax; imull scale(%rip), %eax; addl $(K*3), %eax; subl $'#', %eax; ret";
    for linkage in ["", "static"] {
        let subject = format!(
            "static int scale = 3;\n{linkage} int f(int x) {{ return x * scale - 29; }}\nint g(int x) {{ return f(x) + f(x + 1); }}"
        );
        let desk = Desk::with_exercise(
            TASK,
            &[
                ("subject.c", &subject),
                ("driver.c", "int g(int);\nint main(void) { return g(20); }"),
                ("s.s", sound),
            ],
        );
        desk.grades(sound, "correct", "");
        desk.grades("movl $12345, %eax; ret", "incorrect", "does not behave");
        desk.grades("lea eax, [edi+edi*2-29]\n; neg eax\nret ; that is all", "correct", "");
        desk.grades(
            "lea eax, [rdi+rdi*2-29] ; neg eax\nret",
            "invalid",
            "a comment or an instruction",
        );
        desk.grades(
            "movq scale@GOTPCREL(%rip), %rax; imull (%rax), %edi; leal -29(%rdi), %eax; ret",
            "correct",
            "",
        );
    }
}

fn printf_and_the_stack_forgive_nothing() {
    let sound = "form: .string \"%g\"\nf: pushq %rdi; leaq form(%rip), %rdi; movl $1, %eax; call printf; popq %rax; ret";
    let subject = "#include <stdio.h>\nint f(int x, double y) { printf(\"%g\", y); return x; }";
    let desk = Desk::with_exercise(
        TASK,
        &[
            ("subject.c", subject),
            ("driver.c", "int f(int, double);\nint main(void) { return f(7, 0.5); }"),
            ("s.s", sound),
        ],
    );
    desk.grades(sound, "correct", "");
    desk.grades(&sound.replace("$1", "$0"), "incorrect", "does not behave");
    let in_red_zone = sound
        .replace("pushq %rdi", "pushq %rdi; movl %edi, -64(%rsp)")
        .replace("popq %rax", "movl -64(%rsp), %eax; popq %rcx");
    desk.grades(&in_red_zone, "incorrect", "does not behave");
    desk.grades(
        &sound.replace("ret", "movq $0, 8(%rsp); ret"),
        "incorrect",
        "in the caller's frame",
    );
}

fn a_cost_cannot_be_dodged() {
    let desk = Desk::with_template("assembly");
    let twice = SOUND.replace("cmpl %eax, %edx", "cmpl %eax, (%rdi,%rsi,4)");
    desk.grades(
        &twice,
        "incorrect",
        "It works, but the task needs `largest.loads <= 20`, and yours gives `39`",
    );
    desk.grades(
        &format!("largest: jmp helper\n.globl helper\nhelper: {twice}"),
        "incorrect",
        "gives `39`",
    );
    let pushed = twice.replace("movl (%rdi,%rsi,4), %edx", "pushq (%rdi,%rsi,4); popq %rdx");
    desk.grades(&pushed, "incorrect", "gives `39`");
    desk.grades(
        "movq %rsp, %rdx\nmovq %rdi, %rsp\npopq %rax\nmovq %rdx, %rsp\nret",
        "incorrect",
        "on line 2: this moves `%rsp` out",
    );
    let by_heart = format!("cmpl $20, %esi; jne 3f; movl $9, %eax; ret\n3: {twice}");
    desk.grades(&by_heart, "incorrect", "holds only for the driver that you can see");
    desk.grades("leaq qsort(%rip), %rax; ret", "invalid", "does not use `qsort`");
}

fn what_does_not_assemble_costs_no_attempt_and_names_its_line() {
    let desk = Desk::with_template("assembly");
    for (line, words) in [
        ("movl %rdi, %eax", "sizes do not agree"),
        ("mov $1, (%rdi)", "how many bytes"),
        ("movl (%rdi), (%rsi)", "only one operand can be in memory"),
        ("movl (%edi), %eax", "64-bit registers"),
        ("movl (%rdi,%rsi,3), %eax", "scaled by 1, 2, 4 or 8"),
        ("addq $0x100000000, %rax", "no form of `addq`"),
        ("movb %ah, %r8b", "no form of `movb`"),
        ("shll %edx, %eax", "no form of `shll`"),
        ("syscall", "cannot run this form of `syscall`"),
        ("rep movsb", "cannot run `movsb`"),
        ("cmpltpd %xmm0, %xmm1", "cannot run this form"),
        ("jne nowhere", "no label `nowhere`"),
        ("call largst", "Did you mean `largest`?"),
        ("mvo %eax, %edx", "not an x86-64 instruction"),
        (".data", "only constants"),
        ("largest:", "Line 1 has the label"),
    ] {
        let answer = format!("largest:\n/* two\nlines */ nop\n\n  {line}\n  ret\n");
        desk.grades(&answer, "invalid", words).prints("answer.s:5").prints("\"attempts\":0");
    }
    desk.grades("movl $9, %eax", "invalid", "runs off its end");
    desk.grades("answer.s", "invalid", "@FILE");
    desk.grades(&"nop\n".repeat(3000), "invalid", "up to 2000 instructions");
}

fn terms_are_about_mnemonics() {
    let desk = Desk::with_template("assembly");
    desk.edit(
        X_MANIFEST,
        "solution =",
        "forbid = [\"sal\"]\nmust_use = [\"dec\"]\nmost_instructions = 9\nsolution =",
    );
    desk.grades(SOUND, "correct", "");
    desk.grades(&SOUND.replace("decq", "subq $1,"), "incorrect", "asks you to use `dec`");
    desk.grades(&format!("shl r8, 1\n{SOUND}"), "incorrect", "It uses `sal`");
    desk.grades(
        &format!("nop\n{SOUND}"),
        "incorrect",
        "It has 10 instructions, and the task allows 9",
    );
    desk.edit(X_MANIFEST, "most_instructions = 9", "");
    desk.grades(
        &(SOUND.replace("decq", "subq $1,") + "decq %rax; ret"),
        "incorrect",
        "no such instruction of yours runs",
    );
    desk.edit(X_MANIFEST, "\"sal\"", "\"cmov\"");
    desk.asif(&["lab", "check"]).exits(1).complains("forbids: `cmov");
    desk.edit(X_MANIFEST, "largest.loads", "largest.slots");
    desk.asif(&["lab", "check"]).exits(1).complains("of assembly, one can require");
}

fn a_unit_in_assembly_is_run_counted_and_traced() {
    let desk = Desk::new();
    desk.write(
        "main.c",
        "long total = 40;\nvoid greet(int);\nint main(void) { greet(2); return total; }",
    );
    let greet = r#"    .section .rodata
    .LC0: .string "%d; #\"%s\"\n"
    name: .asciz "you"
        .text
    greet:
        movslq %edi, %rsi
        addq %rsi, total(%rip)
        leaq .LC0(%rip), %rdi
        leaq name+1(%rip), %rdx
        xorl %eax, %eax
        jmp printf@PLT
    "#;
    desk.write("greet.s", greet);
    for executor in ["native", "emulated"] {
        desk.asif(&["run", "--executor", executor, "greet.s", "main.c"])
            .exits(42)
            .prints("2; #\"ou\"\n");
        let facts = &desk
            .asif(&["measure", "--json", "--executor", executor, "greet.s", "main.c"])
            .json()["functions"]["greet"];
        assert_eq!(
            [&facts["executed"], &facts["loads"], &facts["stores"], &facts["callees"]["printf"]],
            [6, 1, 1, 1]
        );
    }
    desk.asif(&["trace", "greet.s", "main.c"]).prints("greet.s:7").prints("store 42 to total");
    desk.asif(&["check", "greet.s", "main.c"]).complains("`greet.s` is assembly");
}

fn what_gcc_writes_runs_the_same() {
    let functions = "unsigned bits(unsigned long x) { unsigned n = 0; for (; x; x &= x - 1) n++; return n; }
        long mix(long a, int b, short c, unsigned char d) { return a / 7 + b % 10 * c - (d >> 2) + (a < b) + ((unsigned long)a < d); }
        int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
        double mean(const float *v, int n) { double s = 0.5; for (int i = 0; i < n; i++) s += v[i] > 1 ? v[i] : -v[i]; return s / n; }
        unsigned flip(unsigned x, int k) { return x >> k & 1 ? x & ~(1u << k) : x << 3 | x >> 29; }
        int apply(int (*f)(int), int x) { return f(x) + f(x + 1); }";
    let main = r#"#include <stdio.h>
        unsigned bits(unsigned long), flip(unsigned, int); long mix(long, int, short, unsigned char);
        int fib(int), apply(int (*)(int), int); double mean(const float *, int);
        int main(void) {
            for (int i = -3; i < 9; i++)
                printf("%u %ld %u %d %g\n", bits(i * 77777777777L), mix(i * 999, -i * 31, i - 2, i * 40), flip(i * 1234567, i & 7),
                       apply(fib, i), mean((float[]){i, 0.25f, 3}, 3));
        }"#;
    let desk = Desk::new();
    desk.write("f.c", functions).write("main.c", main);
    let expected = desk.asif(&["run", "f.c", "main.c"]).exits(0).stdout.clone();
    for flags in ["-O0", "-O1", "-O2", "-Os", "-O1 -masm=intel"] {
        let mut gcc = Command::new("gcc");
        gcc.args(flags.split(' ')).args([
            "-S",
            "-fno-tree-vectorize",
            "-fno-stack-protector",
            "-fno-ipa-ra",
            "f.c",
        ]);
        assert!(gcc.current_dir(desk.path("")).status().unwrap().success());
        for executor in ["native", "emulated"] {
            let measured =
                desk.asif(&["measure", "--json", "--executor", executor, "f.s", "main.c"]).json();
            assert_eq!(
                (measured["stdout"].as_str(), measured.get("breach")),
                (Some(&*expected), None),
                "{flags}: {}",
                measured["diagnostics"]
            );
        }
    }
}

fn a_listing_is_turned_back_into_c() {
    let desk = Desk::with_template("listing");
    desk.asif(&["lab", "check"]).exits(0);
    desk.asif_reading(&["study", "x"], "quit\n").prints("cmpl").withholds("5 * x");
    assert_eq!(desk.asif(&["list", "--json"]).json()[0]["kinds"][0], "assembly");
    let answer = |test: &str| {
        format!("int mystery(int a, int b) {{ if ({test}) return b - a; return a + a * 4; }}")
    };
    desk.grades(&answer("a <= b"), "correct", "The instructions of `mystery`");
    desk.grades(&answer("a < b"), "incorrect", "with other inputs");
    desk.grades(&answer("a > b"), "incorrect", "does not behave as it should");

    let with_table =
        "static const int steps[] = {77, 78};\nint mystery(int a, int b) { return steps[a > b]; }";
    desk.write("course/exercises/1/x/solution.c", with_table);
    desk.asif_reading(&["study", "x"], "quit\n").prints("steps:").prints("77").withholds(".globl");
}
