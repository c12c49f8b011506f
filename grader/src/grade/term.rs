//! Answers that are one of a few terms, each with the everyday ways to say it.

use super::Judgement;
use crate::text::excerpt;

/// For each term, the name that a measurement gives it and then its synonyms.
pub type Vocabulary = &'static [&'static [&'static str]];

pub const STATUSES: Vocabulary = &[
    &["exited", "exit", "exits", "exited normally", "exits normally"],
    &["signal", "signaled", "signalled", "crash", "crashes", "crashed"],
    &["timeout", "times out", "timed out", "hang", "hangs"],
    &["limit"],
    &["compile-error", "compiler error", "compilation error"],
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
    &["division-by-zero", "divide by zero"],
    &["shift", "oversized shift", "invalid shift"],
    &["null-dereference", "null", "null pointer", "null pointer dereference", "null deref"],
    &["out-of-bounds", "buffer overflow", "out-of-bounds access"],
    &["use-after-free"],
    &["dangling-stack", "dangling", "use after return", "use after scope"],
    &["invalid-free", "double free"],
    &["uninitialized", "uninitialised", "uninitialized read", "uninitialised read"],
    &["strict-aliasing", "aliasing", "type punning", "strict aliasing violation"],
    &["restrict", "restrict violation", "broken restrict"],
    &["write-to-const", "const"],
    &["data-race", "race"],
    &["float-conversion"],
    &["invalid-call"],
    &["unreachable"],
];

pub fn judge(vocabulary: Vocabulary, measured: &str, answer: &str) -> Judgement {
    let letters =
        |text: &str| text.to_lowercase().matches(char::is_alphanumeric).collect::<String>();
    let given = letters(answer);
    match vocabulary.iter().find(|names| names.iter().any(|name| letters(name) == given)) {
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
