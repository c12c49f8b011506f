//! Every listing is real assembly, and GNU as turns it into the very bytes that asif emitted.

use crate::support::{files, job, measure_to_exit, source, trial};
use asif_jit::measurement::ListedInstruction;
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn trials() -> Vec<Trial> {
    let programs = [
        files("stepping", "c"),
        files("programs/applications", "c"),
        files("programs/machine", "c"),
        having_rare_forms("programs/corners"),
        having_rare_forms("programs/library"),
    ];
    let named = |path: PathBuf| {
        trial(format!("encoding/{}", path.file_stem().unwrap().display()), move || {
            matches_the_assembler(&path)
        })
    };
    programs.into_iter().flatten().map(named).collect()
}

/// Those with the x87's instructions, locked ones and thread-locals.
fn having_rare_forms(folder: &str) -> Vec<PathBuf> {
    let names = ["floating-point.c", "atomics.c", "standard-threads.c"];
    let is_named = |path: &PathBuf| names.iter().any(|name| path.ends_with(name));
    files(folder, "c").into_iter().filter(is_named).collect()
}

fn matches_the_assembler(path: &Path) {
    for level in ["-O0", "-O2"] {
        let functions = measure_to_exit(&job(vec![source(path)], level)).functions;
        let mut text = String::new();
        for (number, facts) in functions.values().enumerate() {
            for listed in &facts.listing {
                let label =
                    listed.label.iter().map(|label| format!("{label}: ")).collect::<String>();
                text += &format!("{label}{}\n", listed.text).replace(".L", &format!(".L{number}_"));
            }
        }
        let assembled = assemble(&text);
        let mut rest = &assembled[..];
        for listed in functions.values().flat_map(|facts| &facts.listing) {
            let bytes =
                rest.split_off(..listed.bytes.len() / 2).expect("the assembler's code is as long");
            let bytes: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            if !needs_the_linker(listed) {
                assert_eq!(bytes, listed.bytes, "{} at {level}", listed.text);
            }
        }
        assert!(rest.is_empty(), "the assembler's code is longer at {level}");
    }
}

fn needs_the_linker(ListedInstruction { text, .. }: &ListedInstruction) -> bool {
    let names_function =
        (text.starts_with("call") || text.starts_with("jmp")) && !text.contains(['*', '.']);
    let names_object =
        text.split_once('$').is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic));
    names_function || names_object || text.contains("%rip")
}

/// Rust's linker comes with these two tools, so they are always there.
fn assemble(text: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("code.s"), text).unwrap();
    for command in ["as code.s -o code.o", "objcopy -O binary -j .text code.o code.bin"] {
        let words: Vec<&str> = command.split(' ').collect();
        let output =
            Command::new(words[0]).args(&words[1..]).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    fs::read(folder.path().join("code.bin")).unwrap()
}
