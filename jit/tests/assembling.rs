//! What `-S` writes assembles with GNU as, in either syntax to the same bytes, and links with the
//! system's tools into a program that prints what the test program must.

use crate::support::{files, job, program, source, trial};
use asif_jit::{View, worker};
use libtest_mimic::Trial;
use pretty_assertions::assert_str_eq;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

/// Between them they have every kind of data, of symbol and of instruction. `ASIF_ASSEMBLE_ALL` asks
/// for all the programs.
const CHOSEN: [&str; 6] = [
    "floating-point",
    "atomics",
    "standard-threads",
    "merged-and-unrolled",
    "containers",
    "streams",
];

pub fn trials() -> Vec<Trial> {
    let wants_all = std::env::var_os("ASIF_ASSEMBLE_ALL").is_some();
    let mut trials = Vec::new();
    for path in [files("programs", "c"), files("programs", "cpp")].concat() {
        let name = path.file_stem().unwrap().display().to_string();
        let has_two_units = path.with_extension("unit").exists();
        if wants_all || has_two_units || CHOSEN.contains(&name.as_str()) {
            trials.push(trial(format!("assembling/{name}"), move || links_and_runs(&path)));
        }
    }
    trials
}

fn run(command: &mut Command) -> String {
    let output = command.stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn links_and_runs(path: &Path) {
    let (sources, flags) = program(path);
    let folder = tempfile::tempdir().unwrap();
    let (text, executable) = (folder.path().join("unit.s"), folder.path().join("program"));
    let mut linker = Command::new(if path.extension().unwrap() == "c" { "cc" } else { "c++" });
    for (number, unit) in sources.into_iter().enumerate() {
        let object = folder.path().join(format!("{number}.o"));
        let [intel, att] = ["intel", "att"].map(|syntax| {
            let job = job(vec![unit.clone()], &format!("-O2 {flags} -masm={syntax}"));
            fs::write(&text, worker::show(&job, View::Assembler, None).unwrap().text).unwrap();
            run(Command::new("as").arg("--fatal-warnings").arg(&text).arg("-o").arg(&object));
            run(Command::new("objdump").arg("-dr").arg(&object))
        });
        assert_str_eq!(att, intel);
        linker.arg(object);
    }
    run(linker.args(["-lm", "-pthread", "-o"]).arg(&executable));
    assert_str_eq!(source(&path.with_extension("stdout")).text, run(&mut Command::new(executable)));
}
