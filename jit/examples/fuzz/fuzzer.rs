//! Damages good programs at random, and checks that asif either compiles each or says why not.
//!
//! The compiler stops at the first error, so a mutant has only a few changes, and most of them swap
//! a word for another of its kind. Many mutants thus get past the parser, and with the verifier on
//! they test the passes and the back end too. No mutant is run.

use asif_jit::{Error, Job, Source, View, worker};
use fastrand::Rng;
use std::fs;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    C,
    Ir,
}

/// Values at the edges, and text that seldom turns up in a working program.
const ODDITIES: &str = r#"0 1 -1 63 64 255 65536 2147483647 2147483648 4294967296 9223372036854775807
    -9223372036854775808 18446744073709551615 99999999999999999999 1e999 0x 08 '' "" ' " \ /* # ## ...
    é “ [] () {} [0] :0 void _Atomic _Bool _Thread_local _Alignas(0) register __VA_ARGS__ defined"#;

pub struct Fuzzer {
    language: Language,
    corpus: Vec<String>,
}

pub struct Mutant {
    pub source: Source,
    pub flags: &'static str,
}

impl Fuzzer {
    /// Starts from the project's test programs, or from their IR.
    pub fn new(language: Language) -> Fuzzer {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let programs = entries.filter(|entry| entry.path().extension() == Some("c".as_ref()));
        let read =
            |entry: walkdir::DirEntry| fs::read(entry.path()).expect("the corpus is readable");
        let corpus = programs.map(read).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Fuzzer { language, corpus: corpus.collect() }
    }

    /// The same seed gives the same mutant for as long as the corpus stays the same.
    pub fn mutant(&self, seed: u64) -> Mutant {
        let random = &mut Rng::with_seed(seed);
        let (name, text) = match self.language {
            Language::C => ("mutant.c", pick(random, &self.corpus).clone()),
            Language::Ir => ("mutant.ir", self.some_ir(random)),
        };
        let donor = match self.language {
            Language::C if random.bool() => pick(random, &self.corpus),
            _ => &text,
        };
        let (mut pieces, donor) = (split(&text), split(donor));
        for _ in 0..*pick(random, &[1, 1, 1, 2, 2, 5]) {
            mutate(&mut pieces, &donor, random);
        }
        let flags = *pick(random, &["-O0", "-O2", "-O2 -Wall", "-O1 -std=c23", "-Og -std=c89"]);
        Mutant { source: Source::new(name, pieces.concat()), flags }
    }

    fn some_ir(&self, random: &mut Rng) -> String {
        let attempt = |_| {
            let source = Source::new("seed.c", pick(random, &self.corpus));
            compile(source, pick::<&str>(random, &["-O0", "-O2"]), View::Ir).ok()
        };
        (0..100).find_map(attempt).expect("most of the corpus compiles")
    }
}

impl Mutant {
    /// Whether it compiled. An error is a panic, a hang or a complaint from the verifier.
    pub fn check(&self) -> Result<bool, String> {
        match compile(self.source.clone(), self.flags, View::Asm) {
            Ok(_) => Ok(true),
            Err(Error::Compile(_)) => Ok(false),
            Err(error) => Err(error.to_string()),
        }
    }
}

fn compile(source: Source, flags: &str, view: View) -> Result<String, Error> {
    let flags = format!("{flags} --verify").parse().expect("the flags are valid");
    worker::show(&Job::new(vec![source], flags), view, None).map(|shown| shown.text)
}

#[derive(PartialEq)]
enum Class {
    Number,
    Word,
    Blank,
    Bracket,
    Operator,
}

fn class(piece: &str) -> Class {
    match piece.chars().next().unwrap_or(' ') {
        '0'..='9' => Class::Number,
        first if first.is_alphabetic() || first == '_' => Class::Word,
        first if first.is_whitespace() => Class::Blank,
        first if "()[]{};,\"'".contains(first) => Class::Bracket,
        _ => Class::Operator,
    }
}

/// Whole words and numbers, and every other character by itself.
fn split(text: &str) -> Vec<&str> {
    let piece = regex_lite::Regex::new(r"(?s)\w+|.").expect("the pattern is valid");
    piece.find_iter(text).map(|found| found.as_str()).collect()
}

fn mutate<'a>(pieces: &mut Vec<&'a str>, donor: &[&'a str], random: &mut Rng) {
    let visible = (0..pieces.len()).filter(|&at| class(pieces[at]) != Class::Blank);
    let Some(at) = random.choice(visible.collect::<Vec<_>>()) else { return };
    let short_run = at..pieces.len().min(at + random.usize(1..6));
    let donated = random.usize(..donor.len());
    match random.u32(..12) {
        0 => drop(pieces.drain(short_run)),
        1 => drop(pieces.drain(line_around(pieces, at))),
        2 => drop(pieces.splice(at..at, donor.iter().copied().skip(donated).take(short_run.len()))),
        3 => {
            let start = line_around(pieces, at).start;
            pieces.splice(start..start, donor[line_around(donor, donated)].iter().copied());
        }
        4 => pieces.truncate(at + 1),
        5 | 6 => {
            pieces[at] = pick::<&str>(random, &ODDITIES.split_whitespace().collect::<Vec<_>>())
        }
        _ => {
            let alike = donor.iter().filter(|piece| class(piece) == class(pieces[at]));
            pieces[at] = random.choice(alike.collect::<Vec<_>>()).unwrap_or(&"");
        }
    }
}

fn line_around(pieces: &[&str], at: usize) -> std::ops::Range<usize> {
    let start = pieces[..at].iter().rposition(|&piece| piece == "\n").map_or(0, |end| end + 1);
    let length = pieces[at..].iter().position(|&piece| piece == "\n");
    start..length.map_or(pieces.len(), |length| at + length + 1)
}

fn pick<'a, T>(random: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[random.usize(..choices.len())]
}
