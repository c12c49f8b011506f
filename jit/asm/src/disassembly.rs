//! Turns a listing that was pasted from objdump or gdb into what an assembler would take.

use base::text::pattern;

struct DisassembledLine {
    address: u64,
    text: String,
    /// Whether it has a field that the linker is yet to fill in.
    is_unlinked: bool,
}

/// `None` if `text` is no such listing.
pub fn as_source(text: &str) -> Option<Result<String, String>> {
    let is_listing = pattern!(
        r"(?m)^\s*[0-9a-f]+ <.+>:\s*$|^\s*[0-9a-f]+:\s+(?:[0-9a-f]{2} )+\s|0x[0-9a-f]+ <[\w.]*\+\d+>:"
    );
    is_listing.is_match(text).then(|| assemble(&lines(text)))
}

fn lines(text: &str) -> Vec<DisassembledLine> {
    let numbered = pattern!(
        r"^\s*(?:=>\s*)?(?:0x)?([0-9a-f]+)(?: <[\w.]*\+\d+>)?:\s+((?:[0-9a-f]{2}(?:\s+|$))*)(.*)$"
    );
    let mut lines = Vec::<DisassembledLine>::new();
    for parts in text.lines().filter_map(|line| numbered.captures(line)) {
        let (bytes, text) = (parts[2].trim(), parts[3].trim());
        let relocation = pattern!(r"^R_X86_64_\w+\s+([\w.]+)").captures(text);
        match (relocation, lines.last_mut()) {
            (Some(relocation), Some(last)) => link(last, &relocation[1]),
            // The rest of a long instruction's bytes.
            _ if text.is_empty() => {}
            _ => {
                let is_blank_jump = pattern!("^e[89] 00 00 00 00$").is_match(bytes);
                let is_unlinked =
                    is_blank_jump || pattern!(r"\b0x0\(%rip\)|\[rip\+0x0\]").is_match(text);
                let address = u64::from_str_radix(&parts[1], 16).unwrap_or_default();
                lines.push(DisassembledLine { address, text: text.into(), is_unlinked });
            }
        }
    }
    let is_padding = |line: &mut DisassembledLine| {
        pattern!(r"^(?:(?:data16|cs)\s+)*(?:nop|xchg\s+%?ax,\s*%?ax|int3)").is_match(&line.text)
    };
    while lines.pop_if(is_padding).is_some() {}
    lines
}

/// Has the line's target, or its address relative to `%rip`, name `symbol`.
fn link(line: &mut DisassembledLine, symbol: &str) {
    let code = line.text.split('#').next().unwrap_or_default();
    let field = pattern!(r"-?0x[0-9a-f]+\(%rip\)|\[rip[+-]0x[0-9a-f]+\]|(?:0x)?[0-9a-f]+ <.*>");
    let spell = |found: &regex::Captures| match &found[0] {
        att if att.ends_with(')') => format!("{symbol}(%rip)"),
        intel if intel.ends_with(']') => format!("[rip+{symbol}]"),
        _ => symbol.to_owned(),
    };
    (line.text, line.is_unlinked) = (field.replace(code, spell).into_owned(), false);
}

fn assemble(lines: &[DisassembledLine]) -> Result<String, String> {
    let (mut statements, mut targets) = (Vec::new(), Vec::new());
    for line in lines {
        if line.is_unlinked {
            return Err(
                "That listing does not say what it calls or reads. Use `objdump -dr`.".into()
            );
        }
        let mut line = DisassembledLine { text: line.text.clone(), ..*line };
        if let Some(named) =
            pattern!(r"(?:0x)?([0-9a-f]+) <([^>@]+)(?:@[^>]*)?>\s*$").captures(&line.text)
        {
            let address = u64::from_str_radix(&named[1], 16).unwrap_or_default();
            let is_own =
                !line.text.starts_with("call") && lines.iter().any(|it| it.address == address);
            let symbol = if is_own { format!(".L{address:x}") } else { named[2].to_owned() };
            targets.extend(is_own.then_some(address));
            link(&mut line, &symbol);
        }
        statements.push(line);
    }
    let spell = |DisassembledLine { address, text, .. }: &DisassembledLine| {
        let label =
            if targets.contains(address) { format!(".L{address:x}:") } else { String::new() };
        format!("{label} {text}\n")
    };
    Ok(statements.iter().map(spell).collect())
}
