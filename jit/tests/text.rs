//! The IR's text form: a printed program reads back, prints alike and runs alike, and with `-g` it
//! is also measured alike.

use crate::support::{files, job, measure_to_exit, program, source, trial};
use asif_jit::{Error, Source, View, worker};
use libtest_mimic::Trial;
use pretty_assertions::assert_str_eq;
use std::path::{Path, PathBuf};

pub fn trials() -> Vec<Trial> {
    let programs = [files("stepping", "c"), files("programs/machine", "c")];
    let whole = |path: PathBuf| {
        trial(format!("text/whole/{}", path.file_stem().unwrap().display()), move || {
            keeps_everything(&path)
        })
    };
    let varied =
        [files("programs/defined", "c"), files("programs/language", "c"), files("fidelity", "cpp")];
    let named = |path: PathBuf| {
        trial(format!("text/{}", path.file_stem().unwrap().display()), move || reads_back(&path))
    };
    programs
        .into_iter()
        .flatten()
        .map(named)
        // How often a thread spins is luck.
        .chain(
            varied.into_iter().flatten().filter(|it| !it.ends_with("ordered-threads.c")).map(whole),
        )
        .chain([
            trial("text/faults-are-named", faults_are_named),
            trial("text/the-frame-and-jump-tables-are-shown", the_frame_and_jump_tables_are_shown),
        ])
        .collect()
}

pub fn printed(source: Source, flags: &str) -> Result<Source, Error> {
    Ok(Source::new("printed.ir", worker::show(&job(vec![source], flags), View::Ir, None)?.text))
}

fn reads_back(path: &Path) {
    let expected = measure_to_exit(&job(vec![source(path)], "")).stdout;
    for level in ["-O0", "-O2"] {
        // Reading may order the declarations anew, so the comparison starts one round later.
        let once = printed(printed(source(path), level).unwrap(), "").unwrap();
        assert_str_eq!(once.text, printed(once.clone(), "").unwrap().text);
        assert_str_eq!(expected, measure_to_exit(&job(vec![once], "-O2")).stdout);
    }
}

fn keeps_everything(path: &Path) {
    let (sources, flags) = program(path);
    let print = |source: &Source| printed(source.clone(), &format!("{flags} -O0 -g")).unwrap();
    let texts: Vec<_> = sources.iter().map(print).collect();
    for level in ["-O0", "-O2"] {
        let [of_source, of_text] = [&sources, &texts].map(|sources| {
            let functions =
                measure_to_exit(&job(sources.clone(), &format!("{flags} {level}"))).functions;
            functions
                .into_iter()
                .map(|(name, it)| (name, it.expressions, it.loops, it.variables))
                .collect::<Vec<_>>()
        });
        pretty_assertions::assert_eq!(of_source, of_text, "at {level}");
    }
}

fn the_frame_and_jump_tables_are_shown() {
    let text = "int g(int); int f(int x) { int y = g(x); switch (y) { case 0: return g(5) + x;
        case 1: return g(9); case 2: return x; case 3: return g(x) * 3; case 4: return 7; } return y; }";
    let show =
        |view| worker::show(&job(vec![Source::new("f.c", text)], "-O2"), view, None).unwrap().text;
    let (frame, assembly) = (show(View::Frame), show(View::Asm));
    assert!(frame.contains("8 bytes  return address") && frame.contains("saved %rbx"), "{frame}");
    let entries: Vec<_> = assembly.lines().filter_map(|it| it.strip_prefix("    .long ")).collect();
    assert_eq!(entries.len(), 5, "{assembly}");
    for label in entries.iter().flat_map(|entry| entry.split('-')) {
        assert!(assembly.contains(&format!("\n{label}:\n")), "{assembly}");
    }
}

fn faults_are_named() {
    let faults = [
        ("ret i32 %x", "`%x` is never defined"),
        ("ret i64 0", "`ret i64 0` has an operand or result of the wrong type"),
        ("%x = add i32 1, 2", "`entry` does not end in a terminator"),
        ("%x = add i32 %y, 1 %y = add i32 1, 1 ret i32 %x", "may run before its operand"),
        ("br label %entry", "jumps to the entry"),
        (
            "br label %next next: %x = phi i32 [1, %next] ret i32 %x",
            "one entry for each predecessor",
        ),
        ("br label %next next: %x = alloca 4, align 4 ret i32 0", "is outside the entry block"),
        ("ret i32 0 !at(0 1 2)", "no file has this place"),
        ("ret i32 0 !whole", "this instruction cannot have that"),
        ("%x = alloca 4, align 4 !shape(0) ret i32 0", "the number of an earlier shape"),
        ("%x = frobnicate i32 1", "expected an instruction, not `frobnicate`"),
    ];
    for (body, expected) in faults {
        let text = format!("define i32 @f() {{ entry: {body} }}");
        let message = printed(Source::new("f.ir", text), "").unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
