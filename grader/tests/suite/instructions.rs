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
        a_constant_that_is_given_must_be_right,
        a_variable_does_not_stand_for_a_constant,
        a_table_is_tried_row_by_row,
        a_jump_table_is_followed,
        vectors_are_followed,
        volatile_and_atomic_accesses_keep_their_order,
        locks_and_fences_must_be_kept,
        a_record_is_passed_without_its_padding,
        a_local_may_be_lent_through_memory,
        undefined_inputs_prove_nothing,
        a_function_need_not_return,
        the_author_is_told_of_code_that_cannot_be_run,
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

/// Each slip replaces a part of the right answer.
fn grades_slips(desk: &Desk, right: &str, slips: &[(&str, &str, &str)]) {
    desk.grades(right, "correct", "");
    for (part, slip, why) in slips {
        assert!(right.contains(part), "{part}");
        desk.grades(&right.replace(part, slip), "incorrect", why);
    }
}

fn a_constant_that_is_given_must_be_right() {
    let desk = asking("double f(double a) { return a * 2.5; }", "");
    let right = "mulsd .LC0(%rip), %xmm0\nret\n.LC0: .double 2.5";
    grades_slips(&desk, right, &[("2.5", "3.5", "With `a` = ")]);
    let desk = asking("void h(const char *); void f(void) { h(\"yes\"); }", "");
    let right = "movl $.LC0, %edi\njmp h\n.LC0: .string \"yes\"";
    grades_slips(&desk, right, &[("yes", "no", "yours passes the address of")]);
}

fn a_variable_does_not_stand_for_a_constant() {
    let desk = asking("static double scale = 2.5; double f(double a) { return a * scale; }", "");
    grades_slips(&desk, "mulsd .LC0(%rip), %xmm0", &[(".LC0", "scale", "")]);
    let desk = asking("int f(void) { static int count; return ++count; }", "");
    let right = "movl $1, %eax; addl count.0(%rip), %eax; movl %eax, count.0(%rip)";
    grades_slips(&desk, right, &[("$1", "$2", "yours leaves")]);
}

fn a_table_is_tried_row_by_row() {
    let rows: Vec<_> = (0..40).map(|row| row * row % 97 + 100).collect();
    let cases =
        rows.iter().zip(1000..).map(|(value, case)| format!("case {case}: return {value};"));
    let cases: String = cases.collect();
    let desk = asking(&format!("int f(int k) {{ switch (k) {{ {cases} }} return -1; }}"), "");
    let code = "subl $1000, %edi\nmovl $-1, %eax\ncmpl $39, %edi\nja out\nmovl CSWTCH.1(,%rdi,4), %eax\nout: ret";
    desk.grades(code, "correct", "");
    let bytes = format!("{rows:?}").replace(['[', ']'], "");
    let narrow = code.replace("movl CSWTCH.1(,%rdi,4)", "movzbl CSWTCH.1(%rdi)");
    let slip = (&*format!(" {},", rows[37]), " 0,", "`k` = 1037");
    grades_slips(&desk, &format!("{narrow}\nCSWTCH.1: .byte {bytes}"), &[slip]);
    desk.grades(&narrow, "incorrect", "does not say what `CSWTCH.1` holds");
}

fn a_jump_table_is_followed() {
    let cases = ["a + b", "a - b", "a * b", "a & b", "a | b", "a ^ b"];
    let cases: String =
        cases.iter().zip(0..).map(|(it, k)| format!("case {k}: return {it};")).collect();
    let desk =
        asking(&format!("int f(int k, int a, int b) {{ switch (k) {{ {cases} }} return a; }}"), "");
    let mut right = "mov eax, esi\ncmp edi, 5\nja out\nmov edi, edi\njmp [QWORD PTR .T[0+rdi*8]]\n\
                     .T: .quad .Ladd, .Lsub, .Limul, .Land, .Lor, .Lxor\n"
        .to_owned();
    for operation in ["xor", "or", "and", "imul", "sub", "add"] {
        right += &format!(".L{operation}: {operation} eax, edx\nret\n");
    }
    let slips = [(".Land, .Lor", ".Lor, .Land", "With `k` = "), ("edi, 5", "edi, 6", "`k` = 6")];
    grades_slips(&desk, &(right + "out: ret"), &slips);
}

fn vectors_are_followed() {
    let subject = "struct S { long a[4]; }; void f(struct S *to, struct S *from) { *to = *from; }";
    let right =
        "movdqu xmm3, [rsi+16]; movdqu xmm2, [rsi]; movdqu [rdi+16], xmm3; movdqu [rdi], xmm2";
    let slips =
        [("movdqu", "movdqa", "aligned to 16"), ("[rdi], xmm2", "[rdi], xmm3", "another byte")];
    grades_slips(&asking(subject, ""), right, &slips);
    let desk = asking("double f(double a, double b) { return a > b ? a : b; }", "");
    let slip = ("maxsd xmm0, xmm1", "maxsd xmm1, xmm0; movaps xmm0, xmm1", "");
    grades_slips(&desk, "maxsd xmm0, xmm1", &[slip]);
    let desk = asking("double f(double a, double b) { return a < b ? a : 0; }", "");
    let right = "movapd xmm2, xmm0; cmpltsd xmm2, xmm1; andpd xmm0, xmm2";
    grades_slips(&desk, right, &[("cmpltsd", "cmpnltsd", ""), ("cmpltsd", "cmpeqsd", "")]);
}

fn volatile_and_atomic_accesses_keep_their_order() {
    let (in_order, swapped) = ("mov [one], 1; mov [two], 2", "mov [two], 2; mov [one], 1");
    let [in_order, swapped] = [in_order, swapped].map(|it| it.replace('[', "dword ptr ["));
    for (subject, verdict) in [
        ("volatile int one, two; void f(void) { one = 1; two = 2; }", "incorrect"),
        (
            "int one, two; void f(void) { one = 1; asm volatile(\"\" ::: \"memory\"); two = 2; }",
            "incorrect",
        ),
        (
            "int one, two; void f(void) { one = 1; __atomic_store_n(&two, 2, __ATOMIC_RELEASE); }",
            "incorrect",
        ),
        (
            "int one, two; void f(void) { one = 1; __atomic_store_n(&two, 2, __ATOMIC_RELAXED); }",
            "correct",
        ),
        ("int one; volatile int two; void f(void) { one = 1; two = 2; }", "correct"),
    ] {
        let desk = asking(subject, "");
        desk.grades(&in_order, "correct", "");
        desk.grades(&swapped, verdict, if verdict == "correct" { "" } else { "must come after" });
    }
    let desk =
        asking("volatile int port; int f(void) { int first = port; return first - port; }", "");
    let right = "mov eax, [port]; sub eax, [port]";
    grades_slips(
        &desk,
        right,
        &[("sub eax, [port]", "and eax, [port]; xor eax, eax", "yours leaves 0")],
    );
}

fn locks_and_fences_must_be_kept() {
    let desk = asking("_Atomic int total; void f(void) { total++; }", "");
    grades_slips(&desk, "lock incl total(%rip)", &[("lock ", "", "one locked access")]);
    let subject =
        "int one, two; void f(void) { one = 1; __atomic_thread_fence(__ATOMIC_SEQ_CST); two = 2; }";
    let right = "movl $1, one(%rip); lock orq $0, (%rsp); movl $2, two(%rip)";
    grades_slips(&asking(subject, ""), right, &[("lock orq $0, (%rsp)", "nop", "the fence")]);
}

fn a_record_is_passed_without_its_padding() {
    let desk =
        asking("struct S { char c; int i; } f(char c, int i) { return (struct S){c, i}; }", "");
    let right = "shl rsi, 32; movsx eax, dil; or rax, rsi";
    grades_slips(&desk, right, &[("rsi, 32", "rsi, 16", "in `%rax`")]);
    let subject =
        "struct S { long a[4]; }; void h(struct S); int f(struct S *p) { h(*p); return 1; }";
    let right = "sub rsp, 40; movdqu xmm1, [rdi+16]; movdqu xmm0, [rdi]; movdqu [rsp+16], xmm1; \
                 movdqu [rsp], xmm0; call h; add rsp, 40; mov eax, 1";
    grades_slips(
        &asking(subject, ""),
        right,
        &[("[rsp+16], xmm1", "[rsp+16], xmm0", "on the stack")],
    );
}

fn a_local_may_be_lent_through_memory() {
    let desk = asking("void h(int **); int f(int a) { int x = a, *p = &x; h(&p); return x; }", "");
    let right = "sub rsp, 40; lea rax, [rsp+4]; mov [rsp+4], edi; mov [rsp+24], rax; lea rdi, [rsp+24]; \
                 call h; mov eax, [rsp+4]; add rsp, 40";
    grades_slips(
        &desk,
        right,
        &[("rax, [rsp+4]", "rax, [rsp+8]", ""), ("[rsp+4], edi", "[rsp+4], esi", "")],
    );
}

fn undefined_inputs_prove_nothing() {
    let subject = "long f(int a) { return a + 1; }";
    let wide = "movsxd rax, edi; inc rax";
    asking(subject, "").grades(wide, "correct", "");
    let subject = "long f(int a) { return (int)(a + 1u); }";
    asking(subject, "").grades(wide, "incorrect", "`a` = 2147483647");
    let desk = asking("_Bool f(_Bool *p) { return !*p; }", "");
    grades_slips(&desk, "mov al, [rdi]; xor al, 1", &[("al, 1", "al, 3", "")]);
    let early = "movl (%rdi), %eax; movq $2, (%rsi)";
    asking("int f(int *p, long *q) { *q = 2; return *p; }", "").grades(early, "correct", "");
    let subject = "int f(int *p, long *q) { __builtin_memcpy(q, &(long){2}, 8); return *p; }";
    asking(subject, "").grades(early, "incorrect", "the function returns 2");
}

fn a_function_need_not_return() {
    let desk =
        asking("#include <stdlib.h>\nint f(int a) { if (a < 0) abort(); return a * 2; }", "");
    let right = "test edi, edi; js bad; lea eax, [rdi+rdi]; ret; bad: push rax; call abort";
    grades_slips(&desk, right, &[("js", "jle", "calls `abort` where the function returns")]);
    let desk = asking("int done; void f(void) { while (!done); }", "");
    desk.grades("cmpl $0, done(%rip); jne out; again: jmp again; out: ret", "correct", "");
    desk.grades("again: cmpl $0, done(%rip); je again", "incorrect", "an empty loop");
}

fn the_author_is_told_of_code_that_cannot_be_run() {
    let subject = "void h(int *); int f(int n) { int a[n]; h(a); return a[0]; }";
    asking(subject, "").asif(&["lab", "check"]).prints("add `exact = true`");
    asking("int f(int a) { return a; }", "").grades(
        "crc32 eax, edi",
        "incorrect",
        "cannot run `crc32",
    );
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
