//! An instruction in AT&T syntax, spelled again in Intel's, as `gcc -masm=intel` spells it.
//!
//! Listings are made, stored and graded in AT&T syntax, so this works on their text. It knows what
//! asif emits and the scalar code of gcc and clang. Labels and directives pass through unchanged.

/// The integer instructions, whose width AT&T syntax gives by a last letter.
const SUFFIXED: [&str; 42] = [
    "mov", "movabs", "lea", "add", "adc", "sub", "sbb", "and", "or", "xor", "cmp", "test", "not",
    "neg", "inc", "dec", "mul", "imul", "div", "idiv", "sal", "shl", "shr", "sar", "rol", "ror",
    "bt", "bts", "btr", "btc", "lzcnt", "tzcnt", "bsf", "bsr", "bswap", "popcnt", "xchg", "xadd",
    "cmpxchg", "push", "pop", "stos",
];
const RENAMED: [(&str, &str); 7] = [
    ("cltd", "cdq"),
    ("cltq", "cdqe"),
    ("cqto", "cqo"),
    ("cwtl", "cwde"),
    // AT&T's assembler had these backwards.
    ("fsubrp", "fsubp"),
    ("fdivrp", "fdivp"),
    ("fldt", "fld"),
];

/// Each line keeps its indentation.
pub fn respell(listing: &str) -> String {
    listing.split('\n').map(respell_line).collect::<Vec<_>>().join("\n")
}

fn respell_line(line: &str) -> String {
    let text = line.trim_start();
    let indent = &line[..line.len() - text.len()];
    if text.is_empty() || text.starts_with(['.', '#', '(']) || text.ends_with(':') {
        return line.into();
    }
    let (mnemonic, rest) = text.split_once(' ').unwrap_or((text, ""));
    if matches!(mnemonic, "lock" | "rep") {
        return format!("{indent}{mnemonic} {}", respell_line(rest));
    }
    let is_jump = mnemonic.starts_with('j') || mnemonic.starts_with("call");
    if is_jump && !rest.starts_with('*') {
        return line.into();
    }
    let (mnemonic, width) =
        if is_jump { (mnemonic.trim_end_matches('q'), "QWORD") } else { renamed(mnemonic, rest) };
    let operands =
        operands(rest).into_iter().rev().map(|it| operand(it.trim_start_matches('*'), width));
    format!("{indent}{mnemonic} {}", operands.collect::<Vec<_>>().join(", ")).trim_end().into()
}

/// Intel's name for an instruction, and the width of its operand in memory.
fn renamed<'a>(mnemonic: &'a str, operands: &str) -> (&'a str, &'static str) {
    let (stem, last) = mnemonic.split_at(mnemonic.floor_char_boundary(mnemonic.len() - 1));
    let integer = |letter: &str| match letter {
        "b" => "BYTE",
        "w" => "WORD",
        "l" => "DWORD",
        "q" => "QWORD",
        _ => "",
    };
    let is_extension =
        |prefix| stem.strip_prefix(prefix).is_some_and(|from| !integer(from).is_empty());
    match (stem, last) {
        _ if let Some((_, name)) = RENAMED.iter().find(|it| it.0 == mnemonic) => (name, "TBYTE"),
        ("fstp", "t") => (stem, "TBYTE"),
        ("fld" | "fstp" | "fadd" | "fmul" | "fsub" | "fdiv", "s") => (stem, "DWORD"),
        ("fld" | "fstp" | "fadd" | "fmul" | "fsub" | "fdiv", "l") => (stem, "QWORD"),
        ("fildl" | "fisttpl" | "fistpl", "l") => (&stem[..stem.len() - 1], "QWORD"),
        ("fild" | "fisttp" | "fistp", "l" | "q") => (stem, integer(last)),
        ("mov", "d") => (mnemonic, "DWORD"),
        ("mov", "q") if operands.contains("%xmm") => (mnemonic, "QWORD"),
        ("movsl", "q") => ("movsxd", "DWORD"),
        _ if is_extension("movs") => ("movsx", integer(&stem[4..])),
        _ if is_extension("movz") => ("movzx", integer(&stem[4..])),
        ("lea", _) => (stem, ""),
        ("cvtsi2ss" | "cvtsi2sd", "l" | "q") => (stem, integer(last)),
        _ if SUFFIXED.contains(&stem) && !integer(last).is_empty() => (stem, integer(last)),
        // In `cmovll`, the first `l` is the condition and the second the width.
        _ if stem.starts_with("cmov")
            && !["cmov", "cmovn"].contains(&stem)
            && !integer(last).is_empty() =>
        {
            (stem, "")
        }
        _ if mnemonic.starts_with("set") => (mnemonic, "BYTE"),
        _ if mnemonic.contains("ss2") || mnemonic.ends_with("ss") && !mnemonic.contains('2') => {
            (mnemonic, "DWORD")
        }
        _ if mnemonic.contains("sd2") || mnemonic.ends_with("sd") && !mnemonic.contains('2') => {
            (mnemonic, "QWORD")
        }
        _ if operands.contains("%xmm") && !mnemonic.contains('2') => (mnemonic, "XMMWORD"),
        _ => (mnemonic, ""),
    }
}

/// Splits at the commas that are outside an address.
fn operands(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn operand(text: &str, width: &str) -> String {
    let is_number = |text: &str| text.starts_with(|it: char| it == '-' || it.is_ascii_digit());
    if let Some(constant) = text.strip_prefix('$') {
        return if is_number(constant) { constant.into() } else { format!("OFFSET {constant}") };
    }
    let (segment, address) = match text.strip_prefix('%') {
        Some(rest) if rest.contains(':') => rest.split_at(3),
        Some(register) => return register.into(),
        None => ("", text),
    };
    let width = if width.is_empty() { String::new() } else { format!("{width} PTR ") };
    let Some((outside, inside)) = address.strip_suffix(')').and_then(|it| it.rsplit_once('('))
    else {
        return format!("{width}{segment}{address}");
    };
    let mut parts = inside.split(',').map(|part| part.trim().trim_start_matches('%'));
    let mut sum = parts.next().unwrap_or_default().to_owned();
    if let Some(index) = parts.next() {
        sum += &format!("{}{index}", if sum.is_empty() { "" } else { "+" });
        sum.extend(parts.map(|scale| format!("*{scale}")));
    }
    match outside {
        _ if outside.starts_with('-') => format!("{width}{segment}[{sum}{outside}]"),
        _ if is_number(outside) => format!("{width}{segment}[{sum}+{outside}]"),
        symbol => format!("{width}{segment}{symbol}[{sum}]"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn instructions_read_as_gcc_writes_them() {
        for (att, intel) in [
            ("    movl -4(%rbp), %eax", "    mov eax, DWORD PTR [rbp-4]"),
            ("addq $1, 8(%rdi,%rax,8)", "add QWORD PTR [rdi+rax*8+8], 1"),
            ("leal 0(,%rdi,8), %eax", "lea eax, [rdi*8+0]"),
            ("movzbl total(%rip), %eax", "movzx eax, BYTE PTR total[rip]"),
            ("movsd (%rdi), %xmm0", "movsd xmm0, QWORD PTR [rdi]"),
            ("lock xaddl %eax, (%rdi)", "lock xadd DWORD PTR [rdi], eax"),
            ("cmovll %esi, %eax", "cmovl eax, esi"),
            ("cmovnb %esi, %eax", "cmovnb eax, esi"),
            ("call *%rax", "call rax"),
            ("call Holder::log(int) const", "call Holder::log(int) const"),
            (".L2:", ".L2:"),
        ] {
            assert_eq!(super::respell(att), intel);
        }
    }
}
