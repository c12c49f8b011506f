//! Where static objects go, what they begin as, and whether they keep a guard.

use crate::support::{job, measure_to_exit, trial};
use asif_jit::Source;
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

const PROGRAM: &str = "
    struct Idle { Idle() {} };
    struct Fixed { constexpr Fixed(char a) : a(a), b(a + 1) {} char a, b; };
    struct Busy { Busy(); int n; };
    int made;
    Busy::Busy() : n(++made) {}
    int idle() { static Idle it; return 7; }
    int fixed() { static Fixed it(4); return it.b++; }
    const char *table() { static constexpr Fixed it(1); return &it.a; }
    const Busy &busy() { static const Busy it; return it; }
    int flag() { static bool it; if (!it) it = true; return 7; }
    int main() {}
";

/// For each static: its section, its bytes, and a `!` if it has a guard.
const CASES: [(&str, &str); 4] = [
    (
        "-O0",
        "idle .bss 00!, fixed .data 0405, table .rodata 0102, busy .bss 00000000!, flag .bss 00",
    ),
    ("-O2", "idle none !, fixed .data 0405, table .rodata 0102, busy .bss 00000000!, flag .bss 00"),
    (
        "-O2 -fremove-dead-guards",
        "idle none , fixed .data 0405, table .rodata 0102, busy .bss 00000000!, flag none ",
    ),
    (
        "-O2 -fremove-dead-guards -fno-threadsafe-statics",
        "idle none , fixed .data 0405, table .rodata 0102, busy .bss 00000000!, flag none ",
    ),
];

pub fn trials() -> Vec<Trial> {
    CASES
        .map(|(flags, expected)| trial(format!("statics/{flags}"), move || check(flags, expected)))
        .into()
}

fn check(flags: &str, expected: &str) {
    let statics = measure_to_exit(&job(vec![Source::new("statics.cpp", PROGRAM)], flags)).statics;
    let describe = |function: &str| {
        let it = &statics[&format!("{function}.it")];
        let bytes: String = it.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let section = it.section.as_deref().unwrap_or("none");
        format!("{function} {section} {bytes}{}", if it.has_guard { "!" } else { "" })
    };
    assert_eq!(expected, ["idle", "fixed", "table", "busy", "flag"].map(describe).join(", "));
}
