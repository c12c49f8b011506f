//! Counts the bytes that clang's `-ftrivial-auto-var-init` writes.
//!
//! In its optimized IR, clang marks each store and fill that is there for that flag. A counter is put
//! beside each, and the IR is built as it stands. gcc leaves no such marks.

use super::source_name;
use std::collections::BTreeMap;

/// Each counter lies in one section, after a pointer to its function's name. This prints them all.
pub const REPORTER: &str = r#"
#include <stdio.h>
extern struct counter { const char *name; unsigned long bytes; } __start_asif_counters[], __stop_asif_counters[];
__attribute__((destructor(101))) static void report(void) {
    FILE *file = fopen(REPORT, "w");
    for (struct counter *at = __start_asif_counters; at != __stop_asif_counters; at++)
        fprintf(file, "%s %lu\n", at->name, at->bytes);
    fclose(file);
}
"#;

/// `None` if a marked instruction is of a kind whose size is not known here.
pub fn with_counters(ir: &str) -> Option<String> {
    let marks = ir.lines().filter(|it| it.starts_with('!') && it.contains("!\"auto-init\""));
    let marks: Vec<String> =
        marks.filter_map(|it| Some(format!("!annotation {}", it.split(' ').next()?))).collect();
    let (mut text, mut counters, mut functions) = (String::new(), String::new(), 0);
    for (number, line) in ir.lines().enumerate() {
        if line.starts_with("define ") {
            let name = line.split_once('@')?.1.split('(').next()?;
            functions += 1;
            counters += &format!(
                "@asif.name{functions} = private constant [{} x i8] c\"{name}\\00\"\n\
                 @asif.counter{functions} = internal global {{ ptr, i64 }} {{ ptr @asif.name{functions}, i64 0 }}, \
                 section \"asif_counters\", align 8\n",
                name.len() + 1
            );
        } else if marks.iter().any(|mark| line.split(", ").any(|it| it == mark)) {
            let counter = format!("getelementptr (i8, ptr @asif.counter{functions}, i64 8)");
            text += &format!(
                "  %asif.{number} = atomicrmw add ptr {counter}, i64 {} monotonic\n",
                size_of(line)?
            );
        }
        text += line;
        text.push('\n');
    }
    Some(text + &counters)
}

/// The bytes that an instruction writes, as an operand.
fn size_of(instruction: &str) -> Option<String> {
    if instruction.contains("@llvm.mem") {
        return Some(instruction.rsplit_once(", i1 ")?.0.rsplit(' ').next()?.into());
    }
    let Some(stored) = instruction.trim_start().strip_prefix("store ") else {
        return (!instruction.contains("call ")).then(|| "0".into());
    };
    Some(match stored.trim_start_matches("volatile ").split(' ').next()? {
        "float" => "4".into(),
        "double" | "ptr" => "8".into(),
        integer => integer.strip_prefix('i')?.parse::<u32>().ok()?.div_ceil(8).to_string(),
    })
}

/// What [`REPORTER`] wrote, by function.
pub fn read(report: &str) -> BTreeMap<String, Option<u64>> {
    let mut all = BTreeMap::<String, Option<u64>>::new();
    for (symbol, bytes) in report.lines().filter_map(|line| line.split_once(' ')) {
        *all.entry(source_name(symbol)).or_default().get_or_insert(0) += bytes.parse().unwrap_or(0);
    }
    all
}

/// The functions in which the flag has caused a fill that has no mark. That happens when clang
/// joins the fill to a store of the program's.
pub fn with_lost_marks(ir: &str, without_the_flag: &str) -> Vec<String> {
    let unmarked_fills = |ir: &str| -> BTreeMap<String, usize> {
        let count = |definition: &str| {
            let name = source_name(definition.split_once('@')?.1.split('(').next()?);
            let body = definition.split("\n}").next()?.lines();
            Some((
                name,
                body.filter(|it| it.contains("@llvm.memset") && !it.contains("!annotation"))
                    .count(),
            ))
        };
        ir.split("\ndefine ").skip(1).filter_map(count).collect()
    };
    let usual = unmarked_fills(without_the_flag);
    unmarked_fills(ir)
        .into_iter()
        .filter(|it| it.1 > usual.get(&it.0).copied().unwrap_or(0))
        .map(|it| it.0)
        .collect()
}
