//! Damages good programs at random, and checks that asif either compiles each or says why not.
//!
//! The compiler stops at the first error, so a mutant has only a few changes, and most of them swap
//! a word for another of its kind. Many mutants thus get past the parser, and with the verifier on
//! they test the passes and the back end too. No mutant is run.

use asif_jit::{Error, Includes, Job, Source, View, worker};
use fastrand::Rng;
use std::cell::OnceCell;
use std::fs;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    C,
    Cpp,
    Ir,
}

impl Language {
    pub fn extension(self) -> &'static str {
        match self {
            Language::C => ".c",
            Language::Cpp => ".cpp",
            Language::Ir => ".ir",
        }
    }
}

/// Values at the edges, and text that seldom turns up in a working program.
const ODDITIES: &str = r#"0 1 -1 63 64 255 65536 2147483647 2147483648 4294967296 9223372036854775807
    -9223372036854775808 18446744073709551615 99999999999999999999 1e999 0x 08 '' "" ' " \ /* # ## ...
    é “ [] () {} [0] :0 void _Atomic _Bool _Thread_local _Alignas(0) register __VA_ARGS__ defined"#;

pub struct Fuzzer {
    language: Language,
    corpus: Vec<Original>,
}

struct Original {
    source: Source,
    /// At `-O0` and `-O2`, made on first need. `None` if the source is meant to be refused.
    ir: [OnceCell<Option<String>>; 2],
}

pub struct Mutant {
    pub source: Source,
    pub flags: &'static str,
}

impl Fuzzer {
    /// Starts from the sources among the project's tests, or from their IR.
    pub fn new(language: Language) -> Fuzzer {
        let original = |entry: walkdir::DirEntry| {
            let name = entry.file_name().to_str()?;
            let wanted = name.ends_with(language.extension())
                || language == Language::Ir && name.ends_with(".c");
            let bytes = wanted.then(|| fs::read(entry.path()).expect("the tests are readable"))?;
            let source = Source::new(name, String::from_utf8_lossy(&bytes));
            Some(Original { source, ir: Default::default() })
        };
        let tests = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests"));
        let corpus = tests.sort_by_file_name().into_iter().flatten().filter_map(original).collect();
        Fuzzer { language, corpus }
    }

    /// The same seed gives the same mutant for as long as the corpus stays the same.
    pub fn mutant(&self, seed: u64) -> Mutant {
        let random = &mut Rng::with_seed(seed);
        let text = self.original(random);
        let donor = if random.u8(..4) == 0 { self.original(random) } else { text };
        let (mut pieces, donor) = (split(text), split(donor));
        for _ in 0..*pick(random, &[1, 1, 1, 2, 2, 5]) {
            mutate(&mut pieces, &donor, random);
        }
        let flags = *pick(random, &["-O0", "-O2", "-O2 -Wall", "-O1 -std=c23", "-Og -std=c89"]);
        let name = format!("mutant{}", self.language.extension());
        Mutant { source: Source::new(name, pieces.concat()), flags }
    }

    fn original(&self, random: &mut Rng) -> &str {
        let attempt = |_| {
            let Original { source, ir } = pick(random, &self.corpus);
            if self.language != Language::Ir {
                return Some(&source.text);
            }
            let (ir, level) = if random.bool() { (&ir[0], "-O0") } else { (&ir[1], "-O2") };
            ir.get_or_init(|| compile(source.clone(), level, View::Ir).ok()).as_ref()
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
    let header = Source::new("noisy.h", include_str!("../../tests/programs/cxx/noisy.h"));
    let includes = Includes::Only(vec![header]);
    worker::show(&Job { includes, ..Job::new(vec![source], flags) }, view, None)
        .map(|shown| shown.text)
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
    let in_word = |character: char| character.is_alphanumeric() || character == '_';
    let pieces = text.split_inclusive(|character| !in_word(character));
    let halves = pieces.flat_map(|piece| {
        <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(|last| !in_word(last)).len()))
    });
    halves.filter(|half| !half.is_empty()).collect()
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
