//! Runs asif beside tcc, gcc and valgrind, checks that their outputs agree, and prints ratios.
//!
//! `cargo bench -p asif --bench speed [-- snippet|kernels|emulator|scaling|classes|grading]`. It needs those three tools and
//! GNU `time`. `ASIF` names another binary to measure.

mod classes;
mod grading;
mod timing;

use std::fs;
use std::path::{Path, PathBuf};
use timing::{Contender, peak_megabytes, race};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed");

struct Bench {
    asif: String,
    scratch: tempfile::TempDir,
}

fn main() {
    if !std::env::args().any(|word| word == "--bench") {
        return;
    }
    let asif = std::env::var("ASIF").unwrap_or(env!("CARGO_BIN_EXE_asif").into());
    let bench = Bench { asif, scratch: tempfile::tempdir().expect("there is a temporary folder") };
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts = [
        ("snippet", Bench::snippet as fn(&Bench)),
        ("kernels", Bench::kernels),
        ("emulator", Bench::emulator),
        ("scaling", Bench::scaling),
        ("classes", Bench::classes),
        ("grading", Bench::grading),
    ];
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            println!("\n{name}");
            part(&bench);
        }
    }
}

impl Bench {
    fn asif(&self, command: &str, source: &Path) -> Contender {
        Contender::new(&self.asif, [command, "-O2"]).with(source)
    }

    /// The command that builds `source`, and the program that it makes.
    fn gcc(&self, source: &Path) -> (Contender, PathBuf) {
        let program = self.scratch.path().join(source.file_stem().unwrap_or_default());
        let gcc = Contender::new("gcc", ["-O2", "-fno-tree-vectorize", "-o"]);
        (gcc.with(&program).with(source).with("-lm"), program)
    }

    fn snippet(&self) {
        let source = Path::new(HERE).join("snippet.c");
        let [run, tcc] =
            race([self.asif("run", &source), Contender::new("tcc", ["-run"]).with(&source)], 200);
        assert_eq!(run.stdout, tcc.stdout);
        println!(
            "  run      {:6.1} ms, {:5.2} times tcc -run",
            run.seconds * 1e3,
            run.seconds / tcc.seconds
        );

        let (gcc, program) = self.gcc(&source);
        let measure = || self.asif("measure", &source);
        let [gcc, text, callgrind, json] =
            race([gcc, measure(), callgrind(&program), measure().with("--json")], 40);
        assert_eq!(printed(&json.stdout), callgrind.stdout);
        assert!(callgrind.stdout.lines().all(|line| text.stdout.contains(line)));
        for (name, ours) in [("measure", text), ("--json", json)] {
            let ratio = (gcc.seconds + callgrind.seconds) / ours.seconds;
            println!(
                "  {name:8} {:6.1} ms, {ratio:5.1} times faster than gcc and callgrind",
                ours.seconds * 1e3
            );
        }
        println!("  memory   {:6.1} MB", peak_megabytes(&measure()));
    }

    /// For the code alone, each side is also timed with a `main` that returns at once, and that is taken off.
    /// For the whole, asif's time includes compiling, and gcc's does not.
    fn kernels(&self) {
        let sources = kernels();
        println!("  {:12} {:>8} {:>8} {:>8}", "", "code", "whole", "counted");
        let mut logarithms = [0.0; 3];
        for source in &sources {
            let idle = self.without_work(source);
            let [(gcc, program), (idle_gcc, idle_program)] = [source, &idle].map(|it| self.gcc(it));
            race([gcc, idle_gcc], 1);
            let contenders = [
                Contender::new(program, []),
                Contender::new(idle_program, []),
                self.asif("run", source),
                self.asif("run", &idle),
                self.asif("measure", source).with("--json"),
            ];
            let [theirs, their_start, ours, our_start, counted] = race(contenders, 9);
            assert_eq!([&ours.stdout, &printed(&counted.stdout)], [&theirs.stdout; 2]);
            let ratios = [
                (ours.seconds - our_start.seconds) / (theirs.seconds - their_start.seconds),
                ours.seconds / theirs.seconds,
                counted.seconds / ours.seconds,
            ];
            let name = source.file_stem().unwrap_or_default().to_string_lossy();
            println!("  {name:12} {:8.2} {:8.2} {:8.2}", ratios[0], ratios[1], ratios[2]);
            logarithms = [0, 1, 2].map(|column| logarithms[column] + ratios[column].ln());
        }
        let [code, whole, counted] = logarithms.map(|sum| (sum / sources.len() as f64).exp());
        println!("  {:12} {code:8.2} {whole:8.2} {counted:8.2}", "geomean");
    }

    /// A program that has all the code of `source`, and runs none of it.
    fn without_work(&self, source: &Path) -> PathBuf {
        let text = fs::read_to_string(source).expect("a kernel can be read");
        let idle = self.scratch.path().join("idle.c");
        fs::write(&idle, format!("#define main work\n{text}\n#undef main\nint main(void) {{}}\n"))
            .expect("the temporary folder can be written");
        idle
    }

    /// Both times include compiling.
    fn emulator(&self) {
        let (sources, mut logarithms) = (kernels(), 0.0);
        for source in &sources {
            let on = |executor| self.asif("run", source).with("--executor").with(executor);
            let [native, emulated] = race([on("native"), on("emulated")], 1);
            assert_eq!(native.stdout, emulated.stdout);
            let name = source.file_stem().unwrap_or_default().to_string_lossy();
            let ratio = emulated.seconds / native.seconds;
            println!("  {name:12} {ratio:8.1} times the processor's time");
            logarithms += ratio.ln();
        }
        println!("  {:12} {:8.1}", "geomean", (logarithms / sources.len() as f64).exp());
    }

    fn scaling(&self) {
        let shapes = [
            ("one function", one_function as fn(usize) -> String, 300),
            ("many functions", many_functions, 300),
            ("nested loops", nested_loops, 40),
        ];
        for (name, shape, small) in shapes {
            let runs = [small, 10 * small].map(|size| {
                let source = self.scratch.path().join(format!("{size}.c"));
                fs::write(&source, shape(size)).expect("the temporary folder can be written");
                self.asif("run", &source)
            });
            let [less, more] = runs.each_ref().map(peak_megabytes);
            let [short, long] = race(runs, 9);
            let (time, memory) = (long.seconds / short.seconds, more / less);
            println!(
                "  {name:15} ten times the source: {time:4.1} times the time, {memory:4.1} the memory"
            );
        }
    }
}

fn kernels() -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(HERE).join("kernels")).expect("the kernels are there");
    let mut sources: Vec<_> = entries.map(|entry| entry.expect("it can be read").path()).collect();
    sources.sort();
    sources
}

fn callgrind(program: &Path) -> Contender {
    Contender::new("valgrind", ["--tool=callgrind", "--callgrind-out-file=/dev/null"]).with(program)
}

/// What the program printed, from the JSON of `asif measure`.
fn printed(json: &str) -> String {
    let measurement: serde_json::Value = serde_json::from_str(json).expect("it is JSON");
    measurement["stdout"].as_str().expect("it has output").into()
}

fn one_function(size: usize) -> String {
    let statement = |n| {
        let [tested, global, read, written] = [n % 61, n % 59, n * 7 % 53, n % 47];
        format!(
            "if (p[{tested}] > x) g[{global}] += s, s += p[{read}]; else p[{written}] = s ^ {n}, x++;\n"
        )
    };
    let body: String = (0..size).map(statement).collect();
    format!(
        "unsigned g[64], a[64];\nint f(unsigned *p, unsigned x) {{ unsigned s = 0;\n{body}return s; }}\nint main() {{ f(a, 1); }}"
    )
}

fn nested_loops(depth: usize) -> String {
    let loops: String =
        (0..depth).map(|n| format!("for (int i{n} = 0; i{n} < n; i{n}++)\n")).collect();
    format!("int total;\nint main(int n, char **words) {{\n{loops}total += n; }}")
}

fn many_functions(size: usize) -> String {
    let body = "for (int i = 0; i < n; i++) if (p[i] & 1) s += p[i]; else p[i] = s;";
    let function = |n| format!("int f{n}(int *p, int n) {{ int s = {n}; {body} return s; }}\n");
    (0..size).map(function).chain(["int main() {}".into()]).collect()
}
