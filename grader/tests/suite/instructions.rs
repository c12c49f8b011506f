//! Predicted instructions, judged by running them.

use super::support::Desk;
use libtest_mimic::Trial;

pub fn trials() -> Vec<Trial> {
    trials![
        other_instructions_that_do_the_same_are_right,
        a_wrong_answer_is_shown_an_input,
        one_constant_is_enough_to_differ,
        a_loop_is_kept_going,
        doing_more_is_told_apart_from_not_working,
        memory_and_its_aliases_are_compared,
        calls_and_the_convention_are_compared,
        arguments_on_the_stack_are_compared,
        a_local_may_lie_anywhere_in_the_frame,
        a_constant_may_have_any_label,
        a_call_through_a_pointer_is_followed,
        what_no_assembler_takes_is_wrong,
        an_author_may_ask_for_the_very_instructions,
        clangs_listing_is_right_in_the_built_in_course,
    ]
}

fn asking(subject: &str, more: &str) -> Desk {
    let manifest = format!(
        "flags = \"-O2\"\n[[questions]]\nid = \"q\"\nask = \"?\"\nmeasure = \"f.asm\"\n{more}"
    );
    let driver = "int g(int a, long b) { return 0; } void h() {} int main(void) {}";
    Desk::with_exercise(&manifest, &[("subject.c", subject), ("driver.c", driver)])
}

fn other_instructions_that_do_the_same_are_right() {
    let desk = asking("int f(int a, int b) { return (a ^ 5) - (b & 12); }", "");
    desk.grades(
        "andl $12, %esi; xorl $5, %edi; subl %esi, %edi; movl %edi, %eax; ret",
        "correct",
        "Yours does the same",
    );
    desk.grades("mov rax, rdi; and esi, 12; xor al, 5; sub eax, esi", "correct", "");
    let desk = asking("int f(int a, int b) { return a > b ? a : b; }", "");
    desk.grades("cmpl %esi, %edi; movl %esi, %eax; cmovge %edi, %eax; ret", "correct", "");
    desk.grades(
        "cmpl %esi, %edi; movl %esi, %eax; cmovae %edi, %eax; ret",
        "incorrect",
        "With `a` = ",
    );
    asking("int f(int a, int k) { return a | 1u << k; }", "").grades(
        "mov eax, edi; bts eax, esi",
        "correct",
        "",
    );
    asking("_Bool f(long a) { return a == 0; }", "").grades("cmp rdi, 0; sete al", "correct", "");
    asking("double f(double a, double b) { return a * b + a; }", "").grades(
        "mulsd xmm1, xmm0; addsd xmm0, xmm1",
        "correct",
        "",
    );
}

fn a_wrong_answer_is_shown_an_input() {
    let desk = asking("long f(int a) { return a; }", "");
    desk.grades("movl %edi, %eax", "incorrect", "and the function returns -");
    desk.grades("movq %rdi, %rax", "incorrect", "in `%rax`");
    desk.grades("again: jmp again", "incorrect", "does not end");
    desk.grades("movq 8, %rax", "incorrect", "faults");
}

fn one_constant_is_enough_to_differ() {
    let desk = asking("int f(int a) { return a > 123456789; }", "");
    desk.grades("xor eax, eax; cmp edi, 123456790; setge al", "correct", "");
    desk.grades("xor eax, eax; cmp edi, 123456789; setge al", "incorrect", "`a` = 123456789");
    desk.grades("xor eax, eax; cmp edi, 123456790; setg al", "incorrect", "`a` = 123456790");
}

fn a_loop_is_kept_going() {
    let desk =
        asking("long f(const char *s) { long n = 0; while (s[n] == 'x') n++; return n; }", "");
    let counting = "mov rax, -1; again: inc rax; cmp byte ptr [rdi+rax], 120; je again; ret";
    desk.grades(counting, "correct", "");
    desk.grades(&counting.replace("rdi+rax", "rdi+rax*2"), "incorrect", "the function returns");
}

fn doing_more_is_told_apart_from_not_working() {
    let desk = asking("int f(int *p) { int first = *p; return p ? first : -1; }", "");
    desk.grades("mov ecx, [rdi]; mov eax, ecx", "incorrect", "That works, but it does more");
    desk.grades("mov eax, [rdi]; and eax, [rdi]", "incorrect", "2 loads");
    desk.grades(
        "mov eax, -1; test rdi, rdi; je out; mov eax, [rdi]; out: ret",
        "incorrect",
        "folded it away",
    );
}

fn memory_and_its_aliases_are_compared() {
    let early = "movl (%rsi), %eax; movl $1, (%rdi)";
    let subject = |promise| format!("int f(int *{promise} p, int *q) {{ *p = 1; return *q; }}");
    asking(&subject(""), "").grades(early, "incorrect", "the function returns 1");
    let desk = asking(&subject("restrict"), "");
    desk.grades(early, "correct", "");
    desk.grades("movl (%rsi), %eax; movq $1, (%rdi)", "incorrect", "another byte");
    let desk = asking("int one, two; void f(void) { one = 1, two = 2; }", "");
    desk.grades("movl $2, two(%rip); movl $1, one(%rip)", "correct", "");
    desk.grades("movl $1, two(%rip); movl $2, one(%rip)", "incorrect", "another byte");
}

fn calls_and_the_convention_are_compared() {
    let desk = asking("int g(int, long); int f(int a) { return g(3, 4) + a; }", "");
    let saving = |register: &str| {
        format!(
            "push {register}; mov esi, 4; mov {register}, rdi; mov edi, 3; call g; add rax, {register}; pop {register}"
        )
    };
    desk.grades(&saving("r12"), "correct", "");
    desk.grades(&saving("rcx"), "incorrect", "in `%rax`");
    desk.grades(&saving("r12").replace("esi, 4", "esi, 5"), "incorrect", "passes 5 to `g`");
    desk.grades(
        "mov ebx, edi; mov esi, 4; mov edi, 3; call g; add eax, ebx",
        "incorrect",
        "`%rsp`",
    );
    desk.grades(
        "push rax; mov ebx, edi; mov esi, 4; mov edi, 3; call g; add eax, ebx; pop rcx",
        "incorrect",
        "changes `%rbx`",
    );
}

fn arguments_on_the_stack_are_compared() {
    let seven = "int, int, int, int, int, int, int";
    let desk = asking(
        &format!("void h({seven}); int f(int a) {{ h(a, 2, 3, 4, 5, 6, 7); return 1; }}"),
        "",
    );
    let passing = |last: &str| {
        format!(
            "{last}; mov r9d, 6; mov r8d, 5; mov ecx, 4; mov edx, 3; mov esi, 2; call h; mov eax, 1; pop rcx"
        )
    };
    desk.grades(&passing("push 7"), "correct", "");
    desk.grades(&passing("sub rsp, 8; mov dword ptr [rsp], 7"), "correct", "");
    desk.grades(&passing("push 8"), "incorrect", "passes 8 to `h` on the stack");
    let desk = asking(
        "void h(void); int f(int a, int b, int c, int d, int e, int i, int j) { h(); return j; }",
        "",
    );
    desk.grades("push rax; call h; mov eax, [rsp+16]; pop rcx", "correct", "");
    desk.grades("push rax; call h; mov eax, [rsp+24]; pop rcx", "incorrect", "");
}

fn a_local_may_lie_anywhere_in_the_frame() {
    let desk =
        asking("void h(int *); int f(int a) { int x[2] = {a, a}; h(x + 1); return x[0]; }", "");
    let right = "sub rsp, 24; mov [rsp+12], edi; mov [rsp+8], edi; lea rdi, [rsp+12]; call h; mov eax, [rsp+8]; add rsp, 24";
    desk.grades(right, "correct", "");
    for (part, slip) in [
        ("[rsp+8], edi", "[rsp+8], esi"),
        ("[rsp+12], edi", "[rsp+16], edi"),
        ("rdi, [rsp+12]", "rdi, [rsp+8]"),
        ("eax, [rsp+8]", "eax, [rsp+12]"),
        ("call h; mov eax, [rsp+8]", "mov eax, [rsp+8]; call h"),
    ] {
        desk.grades(&right.replace(part, slip), "incorrect", "");
    }
}

fn a_constant_may_have_any_label() {
    let desk = asking("double f(double a, double b) { return a * 2.5 + b; }", "");
    desk.grades("mulsd .LC0(%rip), %xmm0; addsd %xmm1, %xmm0", "correct", "");
    desk.grades("mulsd .LC0(%rip), %xmm1; addsd %xmm1, %xmm0", "incorrect", "");
    let desk = asking("void h(const char *, const char *); void f(void) { h(\"a\", \"b\"); }", "");
    desk.grades("lea rsi, [rip+.LC0]; lea rdi, [rip+.LC1]; jmp h", "correct", "");
    desk.grades("lea rdi, [rip+.LC0]; lea rsi, [rip+.LC1]; jmp h", "correct", "");
    desk.grades("lea rdi, [rip+.LC0]; lea rsi, [rip+.LC0]; jmp h", "incorrect", "");
    let desk = asking("void h(const char *, int); void f(void) { h(\"a\", 0); }", "");
    desk.grades("movl $0, %esi; leaq .Ltext(%rip), %rdi; jmp h", "correct", "");
    desk.grades("movl $0, %edi; leaq .Ltext(%rip), %rsi; jmp h", "incorrect", "");
}

fn a_call_through_a_pointer_is_followed() {
    let desk = asking("int f(int a, int (*p)(int)) { return p(a * 2); }", "");
    desk.grades("addl %edi, %edi; jmp *%rsi", "correct", "");
    desk.grades("addl %edi, %edi; jmp *%rdx", "incorrect", "yours calls");
    desk.grades("jmp *%rsi", "incorrect", "yours passes");
    let desk = asking("int f(int (**table)(int)) { return table[1](7); }", "");
    desk.grades("mov rax, rdi; mov edi, 7; jmp [rax+8]", "correct", "");
    desk.grades("mov rax, rdi; mov edi, 7; jmp [rax+16]", "incorrect", "");
}

fn what_no_assembler_takes_is_wrong() {
    asking("long f(long a) { return a * 7; }", "").grades("lea rax, [rdi*7]", "incorrect", "");
    asking("long f(long a) { return a + (1L << 40); }", "").grades(
        "mov rax, rdi; add rax, 0x10000000000",
        "incorrect",
        "",
    );
    asking("void f(int *p, int *q) { *p = *q; }", "").grades(
        "movl (%rsi), (%rdi)",
        "incorrect",
        "",
    );
}

fn an_author_may_ask_for_the_very_instructions() {
    let zero = "int f(void) { return 0; }";
    asking(zero, "").grades("movl $0, %eax", "correct", "");
    let desk = asking(zero, "exact = true");
    desk.grades("movl $0, %eax", "incorrect", "");
    desk.asif_reading(&["study"], "").prints("Exactly the instructions");
}

fn clangs_listing_is_right_in_the_built_in_course() {
    let answer = |text: &str| {
        Desk::new().asif(&["answer", "--json", "--seed=0", "slots-struct", "code", text]).json()
    };
    let settled = answer("leal (%rsi,%rdi,4), %eax; addl $3, %eax; ret");
    assert_eq!(settled["verdict"], "correct", "{settled}");
    assert_eq!(answer("leal (%rsi,%rdi,4), %eax; addl $4, %eax; ret")["verdict"], "incorrect");
}
