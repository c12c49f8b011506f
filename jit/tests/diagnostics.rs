//! Programs that must be refused or warned about, and some that must not be.
//!
//! A file is a list of programs with a blank line between them. A line that ends in
//! `// error: WORDS` or `// warning: WORDS` must get that message, and no other line may get any. A
//! first line `// flags: ...` applies to the whole file.

use crate::support::{files, flags_of, job, source, trial};
use asif_jit::{Error, Source, View};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for path in [files("diagnostics", "c"), files("diagnostics", "cpp")].concat() {
        let (text, stem) = (source(&path).text, path.file_stem().unwrap().display().to_string());
        let mut line = 1;
        for program in text.split("\n\n") {
            let (flags, own) = (flags_of(&text).to_owned(), program.to_owned());
            let own = Source::new(path.display().to_string(), own);
            trials.push(trial(format!("diagnostics/{stem}:{line}"), move || check(own, &flags)));
            line += program.lines().count() + 1;
        }
    }
    trials
}

/// The line and the text of each message, its severity first.
pub fn messages(program: &str, flags: &str) -> Vec<(usize, String)> {
    messages_about(Source::new("test.c", program), flags)
}

fn messages_about(program: Source, flags: &str) -> Vec<(usize, String)> {
    let job = job(vec![program], flags);
    let report = match asif_jit::worker::show(&job, View::Ir, None) {
        Ok(shown) => shown.messages,
        Err(error @ Error::Compile(_)) => error.to_string(),
        Err(error) => panic!("{error}"),
    };
    let lines: Vec<_> = report.lines().collect();
    let headed =
        lines.windows(2).filter(|it| it[0].starts_with("error") || it[0].starts_with("warning"));
    let line_of = |place: &str| place.split(':').nth(1).unwrap().parse().unwrap();
    headed.map(|pair| (line_of(pair[1]), pair[0].to_owned())).collect()
}

fn check(program: Source, flags: &str) {
    let expected: Vec<_> = (1..)
        .zip(program.text.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("// ")?.1.to_owned())))
        .filter(|(_, comment)| comment.starts_with("error: ") || comment.starts_with("warning: "))
        .collect();
    let mut actual = messages_about(program, flags);
    for ((_, message), (_, wanted)) in actual.iter_mut().zip(&expected) {
        let (severity, words) = wanted.split_once(": ").unwrap();
        if message.starts_with(severity) && message.contains(words) {
            message.clone_from(wanted);
        }
    }
    assert_eq!(expected, actual);
}
