//! A scratch folder in which to run asif, and a small course that the built-in one knows nothing of.

use pretty_assertions::assert_eq;
use serde_json::Value;
use std::io::Write;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{fs, str};
use tempfile::TempDir;

pub const FOLDER: &str = "course/exercises/2-sums/total";
pub const MANIFEST: &str = "course/exercises/2-sums/total/exercise.toml";

pub const EXERCISE: &str = r#"id = "total"
title = "A <b>running</b> total"
flags = "-O2"

[parameters]
n = [1234]

[[questions]]
id = "reads"
ask = "How often does `total` read `*bias` when `n` is {{n}}? <script>alert(1)</script>"
measure = "total.loads[*bias]"
flags = "-O0"
points = 2
expect = "{{n}}"
hints = ["Nothing is hoisted aardvark.", "Count the iterations buffalo."]
explain = "One for each iteration chinchilla."

[[questions]]
id = "slots"
ask = "How many slots has `total`?"
measure = "total.slots"
flags = "-O0"

[[questions]]
id = "code"
ask = "What is left of `seven`?"
measure = "seven.asm"

[[questions]]
id = "output"
ask = "What is printed?"
measure = "stdout"

[[questions]]
id = "pick"
ask = "Does `seven` keep a slot?"
options = [
    { text = "Yes", when = "seven.slots > 0", why = "Nothing takes its address dromedary." },
    { text = "No", when = "seven.slots == 0" },
]

[[questions]]
id = "fix"
ask = "Read `*bias` once."
flags = "-O0"
require = ["total.loads[*bias] <= 1"]
solution = "solution.c"
hidden = "hidden.c"
"#;

pub const SUBJECT: &str = r#"#include "shared.h"
int total(const int *bias, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += *bias;
    return sum;
}

int seven(void) {
    int three = 3;
    return three + 4;
}
"#;

const DRIVER: &str = r#"#include <stdio.h>
#include "shared.h"
int main(void) {
    int bias[1][2] = {{2, 5}}, unused[1][1] = {{0}};
    printf("<i>%d</i>\n", total(bias[0], {{n}}) + unused[0][0]);
    return 0;
}
"#;

const SOLUTION: &str = r#"// elephant
int total(const int *bias, int n) { return *bias * n; }
int seven(void) { return 7; }
"#;

const HIDDEN: &str = r#"#include <stdio.h>
#include "shared.h"
int main(void) { printf("flamingo %d\n", total(&(int){-5}, 300)); }
"#;

pub const X_MANIFEST: &str = "course/exercises/1/x/exercise.toml";

pub struct Desk(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    /// A desk with a course in `course/`, which every command is given.
    pub fn with_course() -> Desk {
        let desk = Desk::new();
        for (name, text) in [
            ("exercise.toml", EXERCISE),
            ("subject.c", SUBJECT),
            ("driver.c", DRIVER),
            ("shared.h", "int total(const int *bias, int n);\n"),
            ("solution.c", SOLUTION),
            ("hidden.c", HIDDEN),
        ] {
            desk.write(&format!("{FOLDER}/{name}"), text);
        }
        desk
    }

    /// A desk with a course of one exercise, `x`, made of these files.
    pub fn with_exercise(manifest: &str, files: &[(&str, &str)]) -> Desk {
        let desk = Desk::new();
        let manifest = format!("id = \"x\"\ntitle = \"X\"\n{manifest}");
        for (name, text) in [("exercise.toml", manifest.as_str())].iter().chain(files) {
            desk.write(&format!("course/exercises/1/x/{name}"), text);
        }
        desk
    }

    /// A desk with a course of one exercise, `x`, as `lab new` makes it. Its first question is renamed `q`.
    pub fn with_template(kind: &str) -> Desk {
        let desk = Desk::new();
        fs::create_dir_all(desk.path("course/exercises")).unwrap();
        desk.asif(&["lab", "new", "1/x", "--kind", kind]).exits(0);
        let first = regex::Regex::new(r"(\[\[questions\]\]\nid = )\S+").unwrap();
        let manifest = first.replace(&desk.read(X_MANIFEST), "$1\"q\"").into_owned();
        desk.write(X_MANIFEST, manifest);
        desk
    }

    /// Answers the question `q` of the exercise `x`, which must give `verdict` and say `words`.
    #[track_caller]
    pub fn grades(&self, answer: &str, verdict: &str, words: &str) -> Outcome {
        let outcome = self.asif(&["answer", "--json", "x", "q", "--", answer]);
        let reply = outcome.json();
        assert_eq!(reply["verdict"], verdict, "{answer}\n{}", reply["message"]);
        outcome.prints(words);
        outcome
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Desk {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Desk {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from}");
        self.write(name, text.replacen(from, to, 1))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.completed(Command::new(self.program()), arguments)
    }

    /// The command, in a shell that runs `preamble` first.
    pub fn under(&self, preamble: &str, arguments: &[&str]) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{preamble}; exec \"$0\" \"$@\"")]).arg(self.program());
        self.completed(shell, arguments)
    }

    /// A copy of asif on the desk, or else the one that was built.
    fn program(&self) -> PathBuf {
        let built = std::env::var("ASIF_UNDER_TEST").unwrap_or(env!("CARGO_BIN_EXE_asif").into());
        Some(self.path("asif")).filter(|copy| copy.is_file()).unwrap_or(built.into())
    }

    fn completed(&self, mut command: Command, arguments: &[&str]) -> Command {
        if self.path("course").exists() {
            command.args(["--course", "course"]);
        }
        command.args(arguments).current_dir(self.0.path()).env("ASIF_HOME", self.path("home"));
        command.env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn asif(&self, arguments: &[&str]) -> Outcome {
        self.asif_reading(arguments, "")
    }

    pub fn asif_reading(&self, arguments: &[&str], input: &str) -> Outcome {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| str::from_utf8(bytes).unwrap().to_owned();
        Outcome {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Answers a question of the exercise `total`.
    pub fn answer(&self, question: &str, answer: &str) -> Outcome {
        self.asif(&["answer", "total", question, answer, "--json"])
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(&self, status: i32) -> &Outcome {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Outcome {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn withholds(&self, text: &str) -> &Outcome {
        assert!(!self.stdout.contains(text), "{text:?} is in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn complains(&self, text: &str) -> &Outcome {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

/// Whether to ignore a test that needs `program`: only when it is missing, and never in CI.
pub fn lacks(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_installed = std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    !is_installed && !std::env::var("CI").is_ok_and(|value| value == "true")
}

/// An address at which a server can be stopped and started again: the kernel gives no port this low to a
/// connection or to another test.
pub fn free_address() -> String {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next =
        || 10_000 + (std::process::id() * 211 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 20_000;
    let mut addresses = std::iter::repeat_with(|| format!("127.0.0.1:{}", next()));
    addresses.find(|address| TcpStream::connect(address).is_err()).unwrap()
}
