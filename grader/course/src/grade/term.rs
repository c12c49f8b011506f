//! Answers that are one of a few terms, each with the everyday ways to say it.

use super::Judgement;
use crate::text::{excerpt, pattern};

/// For each term, the name that a measurement gives it and then its synonyms.
pub type Vocabulary = &'static [&'static [&'static str]];

pub const STATUSES: Vocabulary = &[
    &[
        "exited",
        "exit",
        "exits",
        "exited normally",
        "exits normally",
        "returns",
        "ends",
        "finishes",
        "terminates",
    ],
    &[
        "signal",
        "signaled",
        "signalled",
        "crash",
        "crashes",
        "crashed",
        "segfault",
        "segfaults",
        "segv",
        "segmentation fault",
        "segmentation fault (core dumped)",
        "core dump",
        "bus error",
        "abort",
        "aborts",
        "aborted",
        "trap",
        "traps",
        "illegal instruction",
        "floating point exception",
        "stack overflow",
        "sigsegv",
        "sigbus",
        "sigabrt",
        "sigfpe",
        "sigill",
        "sigtrap",
    ],
    &[
        "timeout",
        "times out",
        "timed out",
        "hang",
        "hangs",
        "infinite loop",
        "endless loop",
        "loops forever",
        "runs forever",
        "spins forever",
        "never ends",
        "never finishes",
        "never terminates",
        "does not terminate",
        "doesn't terminate",
        "deadlock",
    ],
    &["limit"],
    &[
        "compile-error",
        "compiler error",
        "compilation error",
        "does not compile",
        "doesn't compile",
    ],
];

pub const LOCATIONS: Vocabulary = &[
    &["stack", "on the stack", "slot", "a slot", "in a slot", "stack slot", "frame", "memory"],
    &["register", "a register", "in a register", "registers"],
    &["constant", "a constant"],
    &["optimized-out", "optimised out", "optimized away", "nowhere", "gone"],
];

pub const SECTIONS: Vocabulary = &[
    &[".data"],
    &[".bss"],
    &[".rodata", "read-only", "read-only data"],
    &["none", "nowhere", "removed", "gone", "optimized-out"],
];

pub const YES_OR_NO: Vocabulary = &[&["yes", "y", "true"], &["no", "n", "false"]];

pub const ALIAS_VERDICTS: Vocabulary = &[
    &["no", "no alias", "never", "cannot"],
    &["may", "may alias", "maybe"],
    &["partial", "partial alias", "partly"],
    &["must", "must alias", "always"],
];

pub const ALIAS_REASONS: Vocabulary = &[
    &["different-offsets"],
    &["different-objects"],
    &["not-escaped"],
    &["fresh-allocation"],
    &["address-never-taken"],
    &["restrict"],
    &["different-types"],
    &["different-members"],
    &["same-address"],
    &["overlap"],
    &["same-object"],
    &["escaped"],
    &["character-type"],
    &["call"],
    &["barrier"],
    &["unknown"],
];

pub const UNDEFINED_BEHAVIOURS: Vocabulary = &[
    &["none", "no", "nothing", "clean", "defined", "well defined"],
    &["signed-overflow", "overflow", "integer overflow", "signed integer overflow"],
    &["division-by-zero", "divide by zero", "integer-divide-by-zero"],
    &["shift", "oversized shift", "invalid shift", "shift-exponent", "shift-base"],
    &["null-dereference", "null", "null pointer", "null pointer dereference", "null deref"],
    &[
        "out-of-bounds",
        "buffer overflow",
        "out-of-bounds access",
        "index out of bounds",
        "bounds",
        "oob",
        "heap-buffer-overflow",
        "stack-buffer-overflow",
        "stack-buffer-underflow",
        "global-buffer-overflow",
    ],
    &["use-after-free", "heap-use-after-free", "uaf"],
    &[
        "dangling-stack",
        "dangling",
        "use after return",
        "use after scope",
        "stack-use-after-return",
        "stack-use-after-scope",
    ],
    &["invalid-free", "double free", "bad-free", "attempting double-free"],
    &[
        "uninitialized",
        "uninitialised",
        "uninitialized read",
        "uninitialised read",
        "uninitialized variable",
        "uninitialized value",
        "use-of-uninitialized-value",
    ],
    &["strict-aliasing", "aliasing", "type punning", "strict aliasing violation"],
    &["restrict", "restrict violation", "broken restrict"],
    &["write-to-const", "const"],
    &["data-race", "race"],
    &["float-conversion", "float-cast-overflow"],
    &["invalid-call"],
    &["unreachable"],
    &["false-attribute"],
    &["misaligned", "alignment", "unaligned", "misaligned pointer", "misaligned-pointer-use"],
    &["invalid-value", "invalid-bool-load", "invalid-enum-load"],
    &["invalid-argument", "invalid-builtin-use"],
    &["wrong-format", "format", "format mismatch"],
    &["missing-return"],
    &["unrelated-pointers", "invalid-pointer-pair"],
    &["unsequenced", "sequence point"],
    &["use-after-destructor", "use-after-dtor"],
    &["invalid-iterator", "iterator invalidation", "invalidated iterator"],
    &["lost-volatile"],
];

pub fn judge(vocabulary: Vocabulary, measured: &str, answer: &str) -> Judgement {
    let letters =
        |text: &str| text.to_lowercase().matches(char::is_alphanumeric).collect::<String>();
    let preamble =
        pattern!(r"(?i)^\W*(?:(?:it|the program|the run)(?:\s+(?:will|is)|['’]s)?\s+)?(?:an?\s+)?");
    let given = [letters(answer), letters(&preamble.replace(answer, ""))];
    match vocabulary.iter().find(|names| names.iter().any(|name| given.contains(&letters(name)))) {
        Some(names) => Judgement::of(names[0] == measured),
        None => {
            let terms: Vec<_> = vocabulary.iter().map(|names| format!("`{}`", names[0])).collect();
            let problem = match answer.trim() {
                "" => "Give".to_owned(),
                answer => format!("`{}` is not", excerpt(answer)),
            };
            Judgement::Invalid(format!("{problem} one of {}.", terms.join(", ")))
        }
    }
}
