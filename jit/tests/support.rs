//! Finding test files, and making jobs of them.

use asif_jit::{ExecutorKind, Includes, Job, Measurement, Source};
use libtest_mimic::Trial;
use pretty_assertions::{assert_eq, assert_str_eq};
use std::fs;
use std::path::{Path, PathBuf};

/// Tests run in the package's folder.
const ROOT: &str = "tests";

/// The files under `tests/folder`, at any depth, that end in `extension`, in order.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(Path::new(ROOT).join(folder)).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// A test that passes unless it panics.
pub fn trial(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

/// One test for each of [`files`].
pub fn file_trials(folder: &str, extension: &str, test: fn(&Path)) -> Vec<Trial> {
    let named = |path: PathBuf| {
        let name = path.strip_prefix(ROOT).unwrap().with_extension("").display().to_string();
        trial(name, move || test(&path))
    };
    files(folder, extension).into_iter().map(named).collect()
}

pub fn source(path: &Path) -> Source {
    Source::new(path.display().to_string(), String::from_utf8_lossy(&fs::read(path).unwrap()))
}

/// The file with the `.unit` beside it, if there is one, and the flags on its first line.
pub fn program(path: &Path) -> (Vec<Source>, String) {
    let units = [path.to_owned(), path.with_extension("unit")];
    let mut sources: Vec<_> =
        units.iter().filter(|unit| unit.exists()).map(|unit| source(unit)).collect();
    if let [first, second] = &mut sources[..]
        && first.name.ends_with(".cpp")
    {
        second.name += ".cpp";
    }
    let flags = flags_of(&sources[0].text).into();
    (sources, flags)
}

/// What follows `// flags:` on the first line.
pub fn flags_of(text: &str) -> &str {
    text.lines().next().and_then(|line| line.strip_prefix("// flags:")).unwrap_or("")
}

/// A job that verifies the IR after every pass and checks the register allocator.
pub fn job(sources: Vec<Source>, flags: &str) -> Job {
    let flags = format!("--verify {flags}").parse().unwrap();
    Job { includes: Includes::FileSystem, ..Job::new(sources, flags) }
}

pub fn measure(job: &Job) -> Measurement {
    asif_jit::worker::measure(job).unwrap_or_else(|error| panic!("{error}"))
}

pub fn emulated(job: &Job) -> Job {
    let mut job = job.clone();
    job.limits.executor = Some(ExecutorKind::Emulated);
    job
}

/// The processor's measurement, which must be the emulator's too.
pub fn measure_on_both(job: &Job) -> Measurement {
    let native = measure(job);
    assert_emulated_alike(job, &native);
    native
}

/// The counts of a program with threads depend on their timing, so only its output must agree.
pub fn assert_emulated_alike(job: &Job, native: &Measurement) {
    let mut emulated = measure(&emulated(job));
    let mut callees = native.functions.values().flat_map(|it| it.callees.keys());
    if callees.any(|it| base::library::STARTS_THREADS.contains(&it.as_str())) {
        emulated.functions.clone_from(&native.functions);
    }
    assert_eq!(*native, emulated, "natively, and on the emulator");
}

/// The measurement of a job that must compile and exit.
pub fn measure_to_exit(job: &Job) -> Measurement {
    let measurement = measure(job);
    let messages: Vec<_> = measurement.diagnostics.iter().map(|one| &*one.rendered).collect();
    assert!(
        measurement.exit_code.is_some(),
        "{}: {:?}\n{}\n{}",
        measurement.status,
        measurement.stop,
        messages.join("\n"),
        measurement.stderr
    );
    measurement
}

pub fn assert_golden(path: &Path, actual: &str) {
    if std::env::var_os("ASIF_BLESS").is_some() {
        fs::write(path, actual).unwrap();
    }
    assert_str_eq!(fs::read_to_string(path).unwrap_or_default(), actual, "{}", path.display());
}
