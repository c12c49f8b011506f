//! Each case is measured code, and answers that must be correct, incorrect or invalid.

use super::*;
use proptest::prelude::*;

/// Reads code in which `LABEL: ` precedes an instruction and ` <- rax rdx` follows one that hands
/// those registers over.
fn measured(code: &str) -> Assembly {
    let listed = |line: &str| {
        let (line, handed) = line.split_once(" <- ").unwrap_or((line, ""));
        let (label, text) = line.split_once(": ").map_or((None, line), |it| (Some(it.0), it.1));
        ListedInstruction {
            label: label.map(str::to_owned),
            text: text.to_owned(),
            hands_over: handed.split_whitespace().map(str::to_owned).collect(),
            ..ListedInstruction::default()
        }
    };
    let function =
        FunctionFacts { listing: code.split("; ").map(listed).collect(), ..Default::default() };
    Assembly::new(&function, &Measurement::default()).unwrap()
}

#[track_caller]
fn check(code: &str, correct: &[&str], incorrect: &[&str]) {
    let code = measured(code);
    for answer in correct.iter().copied().chain([code.to_string().as_str()]) {
        assert_eq!(code.judge(answer), Judgement::Correct, "{answer}");
    }
    for answer in incorrect {
        let judgement = code.judge(answer);
        assert!(matches!(judgement, Judgement::Incorrect(_)), "{answer}: {judgement:?}");
    }
}

const AREA: &str = "leal 3(%rsi,%rdi,2), %eax; ret <- rax";

#[test]
fn syntax_case_suffixes_and_the_final_return_do_not_matter() {
    let correct = [
        "leal 3(%rsi,%rdi,2), %eax",
        "lea 0x3( %rsi , %rdi , 2 ),%eax ; retq",
        "LEAL 3(%RSI,%RDI,2), %EAX\r\nRET\r\n",
        "leal 3(rsi,rdi,2), eax",
        "lea eax, [rsi+rdi*2+3]",
        "LEA EAX, [3 + 2*RDI + RSI]; RET;",
        "lea eax, 3[rsi+rdi*2]",
        "lea eax, DWORD PTR [rdi*2 + 3h + rsi]",
        "lea eax, [rsi + rdi + rdi + 4 - 1]",
        "area:\n\t.cfi_startproc\n\tendbr64\n\tleal\t3(%rsi,%rdi,2), %eax # sum; done\n\tret // out",
        "area(int, int):\n lea eax, [rsi+rdi*2+3] ; add the two (x first)\n ret ; done",
        "```asm\nlea eax, [rsi+rdi*2+3]\nret\n```",
        "`leal 3(%rsi,%rdi,2), %eax`\\nret",
    ];
    let incorrect = [
        "leal 4(%rsi,%rdi,2), %eax",
        "leal -3(%rsi,%rdi,2), %eax",
        "leal 3(%rdi,%rsi,2), %eax",
        "leal 3(%rsi,%rdi,4), %eax",
        "leal 3(%rsi,%rdi,3), %eax",
        "leal 3(%esi,%edi,2), %eax",
        "leaq 3(%rsi,%rdi,2), %rax",
        "leaq 3(%rsi,%rdi,2), %eax",
        "leal 3(%rsi,%rdi,2), %ecx",
        "leal 3(%rdx,%rcx,2), %eax",
        "movl 3(%rsi,%rdi,2), %eax",
        "lea [rsi+rdi*2+3], eax",
        "leal 3(%rsi,%rdi,2), %eax; ret; ret",
        "leal 3(%rsi,%rdi,2), %eax; nop",
        "ret",
    ];
    check(AREA, &correct, &incorrect);
}

#[test]
fn unreadable_text_is_invalid_and_says_why() {
    for (answer, reason) in [
        ("", "one or more instructions"),
        ("# only a comment", "one or more instructions"),
        ("42", "`42` is not an x86-64 instruction"),
        ("banana split", "`banana` is not"),
        ("leal 3(%rsi,%rdi,2), %eax; rte", "`rte` is not"),
        ("lea eax, [rsi+rdi*2+3] ; addd eax, 1", "`addd` is not"),
        ("leal 3(%rsi,%rdi,2), %eqx", "`%eqx` is not a register"),
        ("leal 3(%rsi,%rdi,2, %eax", "is not a register, a number or an address"),
        ("lea eax, [rsi+]", "is not a register, a number or an address"),
        ("lea eax,", "an operand is missing"),
        ("mov eax", "cannot take 1 operand"),
        ("mov eax 7", "is not a register"),
        ("mov eqx, 7", "`eqx` is not a register"),
        ("not sure", "`sure` is not a register"),
    ] {
        let judgement = measured(AREA).judge(answer);
        let says_why = matches!(&judgement, Judgement::Invalid(why) if why.contains(reason));
        assert!(says_why, "{answer}: {judgement:?}");
    }
}

#[test]
fn operand_order_follows_the_syntax() {
    check(
        "movl %edi, %eax; addl %esi, %eax; ret <- rax",
        &[
            "mov eax, edi; add eax, esi",
            "movl edi, eax; addl esi, eax",
            "mov eax, edi ; 100% of it\nadd eax, esi",
            "mov %edi,%eax; add esi, eax",
        ],
        &[
            "mov edi, eax; add esi, eax",
            "mov %eax, %edi; add %eax, %esi",
            "movl eax, edi; addl eax, esi",
        ],
    );
}

#[test]
fn base_and_index_swap_only_at_scale_one() {
    let swapped = ["leal (%rsi,%rdi), %eax", "leal 0(%rsi,%rdi,1), %eax", "lea eax, [rsi+rdi]"];
    check("leal (%rdi,%rsi), %eax; ret <- rax", &swapped, &["leal (%rdi,%rdi), %eax"]);
    check("leal (%rdi,%rdi), %eax; ret <- rax", &["lea eax, [rdi*2]"], &["lea eax, [rdi]"]);
}

#[test]
fn constants_are_compared_at_the_width_of_the_operation() {
    let same = ["mov eax, 0xFFFFFFFF", "movl $4294967295, %eax", "mov eax, -0x1", "movl eax, -1"];
    let other = ["mov eax, 255", "movl -1, %eax", "mov eax, 0x1FFFFFFFF", "mov rax, -1"];
    check("movl $-1, %eax; ret <- rax", &same, &other);
    check("movq $-1, %rax; ret <- rax", &["mov rax, 0xffffffffffffffff"], &["mov rax, 0xffffffff"]);
    check(
        "xorl %eax, %eax; ret <- rax",
        &["xor eax, eax"],
        &["mov eax, 0", "xor ecx, ecx", "xor eax, ecx"],
    );
}

#[test]
fn a_stated_width_of_memory_must_be_right() {
    check(
        "movl $3, (%rdi); ret",
        &["mov DWORD PTR [rdi], 3", "mov dword [rdi], 3", "mov [rdi], 3", "mov $3, 0(%rdi)"],
        &["movq $3, (%rdi)", "mov BYTE PTR [rdi], 3", "movl $3, %edi", "movl $3, (%rsi)"],
    );
    check(
        "movl (%rdi), %eax; ret <- rax",
        &["mov eax, [rdi]"],
        &["mov eax, QWORD PTR [rdi]", "mov [rdi], eax"],
    );
    check(
        "addsd (%rdi), %xmm0; ret <- xmm0",
        &["addsd xmm0, QWORD PTR [rdi]"],
        &["addsd xmm0, DWORD PTR [rdi]"],
    );
}

#[test]
fn aliases_are_one_operation() {
    let bytes = ["movzx eax, BYTE PTR [rdi]", "movzx eax, [rdi]", "movzb (%rdi), %eax"];
    check(
        "movzbl (%rdi), %eax; ret <- rax",
        &bytes,
        &["movzwl (%rdi), %eax", "movsbl (%rdi), %eax"],
    );
    check(
        "movslq %edi, %rax; ret <- rax",
        &["movsxd rax, edi", "movsx rax, edi"],
        &["movsx rax, di"],
    );
    check(
        "movl %edi, %eax; sall %eax; cltq; ret <- rax",
        &["mov eax, edi; shl eax, 1; cdqe"],
        &["mov eax, edi; sar eax, 1; cdqe"],
    );
    check(
        "testl %esi, %edi; sete %al; ret <- al",
        &["test esi, edi; setz al"],
        &["test edi, esi; setnz al"],
    );
    check(
        "cmovl %esi, %edi; ret",
        &["cmovngel %esi, %edi", "cmovll %esi, %edi"],
        &["cmovle %esi, %edi"],
    );
    check("imull $3, %eax, %eax; ret <- rax", &["imul eax, 3"], &["imul eax, edi, 3"]);
    check(
        "movd %xmm0, %eax; ret <- rax",
        &["movd eax, xmm0"],
        &["movq rax, xmm0", "movd eax, xmm1"],
    );
    check(
        "movq %xmm0, %rax; ret <- rax",
        &["movq rax, xmm0"],
        &["movd eax, xmm0", "movq xmm0, rax"],
    );
    check("lock xaddl %esi, (%rdi); ret", &["lock; xadd [rdi], esi"], &["xadd [rdi], esi"]);
}

#[test]
fn symbols_keep_their_names() {
    check(
        "jmp free <- rdi",
        &["JMP free@PLT", "jmpq free"],
        &["call free; ret", "jmp malloc", "jmp free; ret"],
    );
    check(
        "movl total+4(%rip), %eax; ret <- rax",
        &[
            "mov eax, DWORD PTR total[rip+4]",
            "mov eax, [rip + total + 4]",
            "movl 4+total(%rip), %eax",
            "mov eax, [rel total+4]",
            "movl total+4, %eax",
        ],
        &["movl total(%rip), %eax", "movl other+4(%rip), %eax"],
    );
    check(
        "leaq 0(,%rdi,8), %rax; ret <- rax",
        &["lea rax, [8*rdi]"],
        &["leaq (%rdi,%rdi,7), %rax"],
    );
    check(
        "movl next.count(%rip), %eax; ret <- rax",
        &["movl count.0(%rip), %eax", "mov eax, [count]"],
        &["movl next(%rip), %eax"],
    );
    check("movl 12(%rdi), %eax; ret <- rax", &["movl 014(%rdi), %eax"], &["movl 012(%rdi), %eax"]);
    check(
        "movsd g(%rip), %xmm0; addsd .LK0(%rip), %xmm0; ret <- xmm0",
        &["movsd g(%rip), %xmm0; addsd one(%rip), %xmm0"],
        &["movsd g(%rip), %xmm0; addsd g(%rip), %xmm0"],
    );
    check(
        "leaq .LC0(%rip), %rdi; jmp puts <- rdi",
        &["lea rdi, [rip+.L.str]; jmp puts"],
        &["lea rsi, [rip+.LC0]; jmp puts"],
    );
}

#[test]
fn scratch_registers_may_be_renamed_consistently() {
    let swap = |a: &str, b: &str, c: &str, d: &str| {
        format!("mov {a}, [rdi]; mov {b}, [rsi]; mov [rdi], {c}; mov [rsi], {d}")
    };
    check(
        "movl (%rdi), %eax; movl (%rsi), %ecx; movl %ecx, (%rdi); movl %eax, (%rsi); ret",
        &[
            &swap("eax", "edx", "edx", "eax"),
            &swap("ecx", "eax", "eax", "ecx"),
            &swap("r8d", "r11d", "r11d", "r8d"),
        ],
        &[
            &swap("eax", "edx", "ecx", "eax"),
            &swap("eax", "eax", "eax", "eax"),
            &swap("eax", "edx", "eax", "edx"),
            &swap("esi", "edx", "edx", "esi"),
            &swap("ebx", "edx", "edx", "ebx"),
            &swap("esp", "edx", "edx", "esp"),
        ],
    );
}

#[test]
fn registers_that_an_operation_implies_are_pinned() {
    check(
        "movl %edi, %eax; cltd; idivl %esi; ret <- rax",
        &["mov eax, edi; cdq; idiv esi"],
        &["mov ecx, edi; cdq; idiv esi"],
    );
    check(
        "movl %esi, %ecx; sall %cl, %edi; ret",
        &["mov ecx, esi; shl edi, cl"],
        &["mov edx, esi; shl edi, dl"],
    );
    check("movl $1, %edi; jmp f <- rdi", &["mov edi, 1; jmp f"], &["mov esi, 1; jmp f"]);
}

#[test]
fn a_byte_write_keeps_the_rest_of_its_register() {
    check(
        "xorl %eax, %eax; testl %edi, %edi; sete %al; ret <- rax",
        &["xor eax, eax; test edi, edi; sete al"],
        &["xor ecx, ecx; test edi, edi; sete al"],
    );
    check(
        "sete %al; movzbl %al, %eax; ret <- rax",
        &["sete cl; movzx eax, cl"],
        &["sete cl; movzx eax, al"],
    );
}

#[test]
fn a_saved_register_may_be_any_that_calls_preserve() {
    let keep = |r: &str| format!("push {r}; mov {r}, rdi; call f; mov rax, {r}; pop {r}; ret");
    check(
        "pushq %rbx; movq %rdi, %rbx; call f <- rdi; movq %rbx, %rax; popq %rbx; ret <- rax",
        &[&keep("rbx"), &keep("r12"), &keep("rbp")],
        &[
            &keep("rcx"),
            &keep("r12").replace("pop r12", "pop rbx"),
            &keep("r12").replace("push r12", "push rbx"),
        ],
    );
}

#[test]
fn labels_may_have_any_names_but_must_be_in_the_same_places() {
    check(
        "xorl %ecx, %ecx; .L2: addl $1, %ecx; cmpl %edi, %ecx; jne .L2; ret",
        &[
            "xor edx, edx\nagain:\nadd edx, 1\ncmp edx, edi\njnz again",
            "xor ecx, ecx; 1: add ecx, 1; cmp ecx, edi; jne 1b",
            "xorl %ecx, %ecx; addl $1, %ecx; cmpl %edi, %ecx; jne .L7; ret",
        ],
        &[
            "top: xor ecx, ecx; add ecx, 1; cmp ecx, edi; jne top",
            "xor ecx, ecx; l: add ecx, 1; cmp edi, ecx; jne l",
        ],
    );
    check(".L2: jmp .L2", &["spin: jmp spin", "jmp .L5"], &["jmp abort"]);
}

#[test]
fn a_value_must_survive_the_way_round_a_loop() {
    check(
        ".L1: movl %esi, (%rdi); movl (%rdx), %eax; testl %eax, %eax; jne .L1; ret",
        &["l: mov [rdi], esi; mov ecx, [rdx]; test ecx, ecx; jne l"],
        &["l: mov [rdi], esi; mov esi, [rdx]; test esi, esi; jne l"],
    );
}

/// Pieces of instructions, so that random text gets past the first word.
const PIECES: &str = r"(mov|lea|imul|sar|jne|jmp|call|push|ret|xchg|movzb|setl|cvtsi2sd|lock|[lq ,;:\n()\[\]*+$%#-]|, |ax|%eax|rdi|rip|xmm1|cl|0x|[0-9]{1,20}|\.L2|dword ptr |\PC){0,14}";

#[test]
fn fuzz_any_text_is_judged_without_a_panic() {
    let codes = [AREA, "pushq %rbx; .L2: sarl %eax; jne .L2; jmp *%rax", "ret"].map(measured);
    crate::tests::fuzz(PIECES, |answer| {
        for code in &codes {
            let judgement = code.judge(&answer);
            prop_assert_eq!(&judgement, &code.judge(&format!("\n{answer}")));
        }
        Ok(())
    });
}

#[test]
fn fuzz_two_addresses_are_one_only_if_they_are_equal() {
    let address = || (0..3usize, 0..3usize, 0..4u32, -2..3i32);
    crate::tests::fuzz((address(), address(), 0..3usize), |(real, given, rotation)| {
        let names = ["rdi", "rsi", "r9"];
        let sum = |(base, index, shift, offset): (usize, usize, u32, i32)| {
            let mut scales = [0; 3];
            scales[base] += 1;
            scales[index] += 1 << shift;
            (scales, offset)
        };
        let (base, index, scale) = (names[real.0], names[real.1], 1 << real.2);
        let code =
            measured(&format!("movl {}(%{base},%{index},{scale}), %eax; ret <- rax", real.3));
        let scaled = format!("{}*{}", 1 << given.2, names[given.1]);
        let mut terms = [names[given.0].to_owned(), scaled, given.3.to_string()];
        terms.rotate_left(rotation);
        let judgement = code.judge(&format!("mov eax, [{}]", terms.join(" + ")));
        prop_assert!(!matches!(judgement, Judgement::Invalid(_)));
        prop_assert_eq!(judgement == Judgement::Correct, sum(real) == sum(given));
        Ok(())
    });
}

#[test]
fn pasted_and_autocorrected_text_is_read() {
    let objdump = "area.o:     file format elf64-x86-64\n\nDisassembly of section .text:\n\n\
                   0000000000000000 <area>:\n   0:\t8d 44 7e 03          \tlea    0x3(%rsi,%rdi,2),%eax\n   \
                   4:\tc3                   \tret\n   5:\t66 66 2e 0f 1f 84 00 \tdata16 cs nopw 0x0(%rax,%rax,1)\n   \
                   c:\t00 00 00 00 ";
    let gdb = "Dump of assembler code for function area:\n=> 0x0000000000001140 <+0>:\tlea    eax,[rsi+rdi*2+0x3]\n   \
               0x0000000000001144 <+4>:\tret\nEnd of assembler dump.";
    let grouped = ["lea eax, [rsi+(rdi*2)+3]", "lea eax, [(rsi + (2×rdi)) + 4 – (1)]; rep; ret"];
    check(AREA, &[objdump, gdb, grouped[0], grouped[1]], &["lea eax, [rsi+(rdi*4)+3]"]);
    check("movq -8(%rdi), %rax; ret <- rax", &["mov rax, [rdi – 8]", "movq −8(%rdi), %rax"], &[]);

    let code = ".L1: decl count(%rip); jne .L1; jmp send";
    let linked = "1130:\tff 0d da 2e 00 00 \tdecl 0x2eda(%rip)  # 4010 <count>\n1136:\t75 f8 \tjne 1130 <f>\n\
                  1138:\te9 f3 fe ff ff \tjmp 1030 <send@plt>";
    let relocated = "0:\tff 0d 00 00 00 00 \tdecl 0x0(%rip)  # 6 <f+0x6>\n\t\t2: R_X86_64_PC32\tcount-0x4\n\
                     6:\t75 f8 \tjne 0 <f>\n8:\te9 00 00 00 00 \tjmp d <f+0xd>\n\t\t9: R_X86_64_PLT32\tsend-0x4";
    check(code, &[linked, relocated, "LBB0_1: decl _count(%rip); jne LBB0_1; jmp _send"], &[]);
    let unlinked = measured("jmp send").judge("0:\te9 00 00 00 00 \tjmp 5 <f+0x5>");
    assert!(matches!(unlinked, Judgement::Invalid(why) if why.contains("objdump -dr")));
}

#[test]
fn a_symbol_keeps_its_case() {
    let code = "movl Count(%rip), %edi; jmp send <- rdi";
    let correct = ["mov edi, [Count]; JMP send", "MOV EDI, [COUNT]; JMP SEND"];
    check(code, &correct, &["movl count(%rip), %edi; jmp send", "mov edi, [Count]; jmp Send"]);
}

#[test]
fn common_slips_are_named() {
    for (code, answer, slip) in [
        (
            "movl %edi, %eax; ret <- rax",
            "movl %eax, %edi",
            Some("in AT&T syntax the destination comes last"),
        ),
        (
            "movl (%rdi), %eax; addl %esi, %eax; ret <- rax",
            "mov [rdi], eax; add esi, eax",
            Some("in Intel syntax"),
        ),
        ("movl 12(%rdi), %eax; ret <- rax", "movl 3(%rdi), %eax", Some("counts in elements")),
        ("movq (%rdi,%rsi,8), %rax; ret <- rax", "mov rax, [rdi+rsi]", Some("counts in elements")),
        ("movl 12(%rdi), %eax; ret <- rax", "movl 4(%rdi), %eax", None),
        ("movl %edi, %eax; ret <- rax", "movl %esi, %eax", None),
    ] {
        let Judgement::Incorrect(Some(why)) = measured(code).judge(answer) else {
            panic!("{answer}")
        };
        let is_named = why.contains("reversed") || why.contains("elements");
        assert!(slip.map_or(!is_named, |slip| why.contains(slip)), "{answer}: {why}");
    }
}
