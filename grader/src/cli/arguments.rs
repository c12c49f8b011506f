//! The commands and their options. Compiler flags are taken out before clap sees the line.

use asif_jit::{ExecutorKind, Limits, View};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use std::{path::PathBuf, time::Duration};
use strum::VariantNames;

const OVERVIEW: &str = "Examples:
  asif                     see your progress and what comes next
  asif serve               open the course in your browser
  asif run -O2 hello.c     compile and run a C program";

const RUN: &str = "Compiler flags, anywhere on the line; the last one wins:
  -O0 -Og -O1 -O2                     how far to optimize; -O0 is the default
  -O3 -Os -Oz                         stand for -O2
  -masm=intel                         list instructions in Intel syntax
  -DNAME[=BODY] -UNAME -IDIR -std=c17 the preprocessor and the language
  -w -Wall -Werror -fanalyzer         fewer or more warnings
  -g                                  keep the source, types and bounds in `show --emit ir`
  -fwrapv -fno-strict-overflow        make overflow wrap
  -fno-strict-aliasing                let any two types overlap
  -fno-delete-null-pointer-checks     keep a null check after a dereference
  -fno-aggressive-loop-optimizations  keep an exit that only an undefined run could take
  -fno-inline -fno-builtin            keep calls to your functions, or to the library's
  -fno-threadsafe-statics             guard a C++ static without a lock
  -fremove-dead-guards                remove a static that only decides its own stores
  -ftrivial-auto-var-init=uninitialized|zero|pattern
                                      initialize every automatic variable
  -Rpass=REGEX -Rpass-missed=REGEX    say what the matching passes did, or could not do
  -fopt-info[-inline-optimized]       the same, as gcc spells it
  -fprofile-generate[=FILE] -fprofile-use=FILE -fdiagnostics-hotness-threshold=N|auto
                                      rank remarks by a training run
  --passes LIST --disable-pass NAME   replace the pipeline, or leave a pass out
  --plugin FILE[,after=PASS|,instead=PASS]
                                      run a pass written in C; --passes takes such files too
  --disable-alias-rule NAME           make alias analysis do without one of its rules
  --assume-restrict                   treat every pointer parameter as `restrict`
  --trace-facts --cache BYTES,WAYS,LINE
                                      also measure the stack's depth, and misses in a cache
  --verify                            check the compiler's work after each pass

Example:
  asif run -O2 subject.c driver.c -- first-argument";

/// A self-grading course on what an optimizer does to a program's memory
#[derive(Parser)]
#[command(name = "asif", version, after_help = OVERVIEW)]
pub struct Arguments {
    /// Use the course in DIR, a folder that holds exercises/, in place of the built-in one
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub course: Option<PathBuf>,
    /// Run programs on the processor, which is the default where it can be done, or on the emulator
    #[arg(
        long,
        global = true,
        env = "ASIF_EXECUTOR",
        ignore_case = true,
        display_order = 101,
        value_parser = PossibleValuesParser::new(ExecutorKind::VARIANTS)
            .try_map(|name| name.to_lowercase().parse::<ExecutorKind>())
    )]
    pub executor: Option<ExecutorKind>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Open the book, with live exercises, in your browser
    #[command(after_help = "Example:\n  asif serve --port 8080 --no-open")]
    Serve {
        /// The loopback port to listen on; 0 picks a free one
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Print the URL without opening a browser
        #[arg(long)]
        no_open: bool,
    },
    /// Work through the exercises in the terminal
    #[command(after_help = "Example:\n  asif study licm-one-keyword")]
    Study {
        /// Study only this exercise
        exercise: Option<String>,
        /// Draw the parameters from this seed in place of your own
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
    /// Answer again, with other numbers, the questions that you missed a while ago
    #[command(after_help = "Example:\n  asif review")]
    Review {
        /// Also those that are not due yet
        #[arg(long)]
        now: bool,
    },
    /// List the exercises and their state
    #[command(after_help = "Example:\n  asif list --json")]
    List {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Grade one answer: exit status 0 if correct, 1 if incorrect, 2 if it cannot be graded
    #[command(after_help = "Example:\n  asif answer licm-one-keyword loads 1,000")]
    Answer {
        #[command(flatten)]
        target: QuestionOptions,
        /// Your answer, or @FILE to read it from a file
        #[arg(allow_hyphen_values = true)]
        answer: String,
    },
    /// Take the next hint for a question
    #[command(after_help = "Example:\n  asif hint licm-one-keyword loads")]
    Hint(QuestionOptions),
    /// See the answer to a question that you have attempted
    #[command(after_help = "Example:\n  asif reveal licm-one-keyword loads")]
    Reveal(QuestionOptions),
    /// Carry your progress to a browser or another machine, and back
    #[command(subcommand, after_help = "Example:\n  asif progress import asif-progress.json")]
    Progress(ProgressCommand),
    /// Compile a C or C++ program and run it
    #[command(after_help = RUN)]
    Run(RunOptions),
    /// Compile as gcc and clang do, from their command line
    #[command(after_help = super::cc::HELP)]
    Cc {
        /// Source files, and objects to link them with
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Look at one stage of compiling a file
    #[command(after_help = "`asif run --help` lists the compiler flags.\n\n\
                            Example:\n  asif show -O2 subject.c --emit asm --function fill")]
    Show(ShowOptions),
    /// Run a program and count its slots, loads, stores and calls
    #[command(after_help = "`asif run --help` lists the compiler flags.\n\n\
                            Example:\n  asif measure -O2 subject.c driver.c --json")]
    Measure(MeasureOptions),
    /// List a run instruction by instruction, with what each loads, stores and changes
    #[command(after_help = "`asif run --help` lists the compiler flags.\n\n\
                            Example:\n  asif trace -O2 subject.c driver.c --function fill")]
    Trace(TraceOptions),
    /// Run a program as the standard describes it, and stop at undefined behaviour
    #[command(after_help = "Exit status: 0 if the run is clean, 1 if it has undefined behaviour, \
                            2 if it could not be checked to its end.\n\n\
                            Example:\n  asif check subject.c driver.c")]
    Check(CheckOptions),
    /// Name the pass and the licence that make -O2 behave unlike -O0
    #[command(after_help = "`asif run --help` lists the compiler flags.\n\n\
                            Example:\n  asif why subject.c driver.c")]
    Why {
        #[command(flatten)]
        experiment: ExperimentOptions,
        /// Ask it of this gcc or clang, whose builds run without a sandbox
        #[arg(long, value_name = "CC")]
        with: Option<String>,
    },
    /// Show the same facts from the installed gcc and clang, whose builds run without a sandbox
    #[command(
        after_help = "`asif run --help` lists the compiler flags. Counting needs valgrind.\n\n\
                            Example:\n  asif compare -O2 subject.c driver.c --with gcc-14"
    )]
    Compare {
        #[command(flatten)]
        experiment: ExperimentOptions,
        /// Compare with this compiler in place of gcc and clang; may be repeated
        #[arg(long, value_name = "CC")]
        with: Vec<String>,
    },
    /// Take a quiz in the terminal, or grade a folder of submissions
    #[command(subcommand, after_help = "Example:\n  asif quiz take warm-up --student 00123")]
    Quiz(super::quiz::QuizCommand),
    /// Teach a class in the browser, with the book, homework, quizzes and a gradebook
    #[command(
        subcommand,
        after_help = "Example:\n  asif class create cs101.db --roster roster.csv"
    )]
    Class(super::class::ClassCommand),
    /// Tools for the author of a course
    #[command(subcommand, after_help = "Example:\n  asif lab check --course my-course")]
    Lab(LabCommand),
    /// Make the course into a static site
    #[command(subcommand, after_help = "Example:\n  asif book build --out site")]
    Book(BookCommand),
    /// Print the script that lets a shell complete asif's commands
    #[command(after_help = "Example:\n  source <(asif completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum LabCommand {
    /// Make a course, an exercise or a quiz that already works
    #[command(after_help = "Examples:\n  asif lab new my-course\n  \
                            asif lab new 02-loops/01-hoist --kind rewrite --course my-course")]
    New {
        /// A course's folder, a quiz's ID, or an exercise's NAME, CHAPTER/NAME or quizzes/QUIZ/NAME
        name: String,
        /// What to make [default: prediction within a course, and otherwise course]
        #[arg(long, value_enum)]
        kind: Option<crate::lab::Scaffold>,
    },
    /// Print a file's JSON Schema, for an editor
    #[command(after_help = "Example:\n  asif lab schema quiz")]
    Schema {
        /// The kind of file
        #[arg(value_enum)]
        file: crate::lab::Schema,
    },
    /// Measure every answer, and report every fault in the course
    #[command(after_help = "Example:\n  asif lab check --course my-course")]
    Check {
        /// Check only these exercises or quizzes, and skip the book
        #[arg(value_name = "ID")]
        only: Vec<String>,
        /// Show each graded fact as gcc and clang have it; their builds run without a sandbox
        #[arg(long)]
        compare: bool,
        /// Also write that beside each exercise, for learners who have neither
        #[arg(long)]
        record: bool,
        /// Compare with this compiler in place of gcc and clang; may be repeated
        #[arg(long, value_name = "CC")]
        with: Vec<String>,
    },
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum ProgressCommand {
    /// Write all your attempts, hints and drafts to a file, beside any progress that it has
    #[command(after_help = "Example:\n  asif progress export asif-progress.json")]
    Export { file: PathBuf },
    /// Merge such a file into your progress, losing nothing of either
    #[command(after_help = "Example:\n  asif progress import asif-progress.json")]
    Import { file: PathBuf },
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum BookCommand {
    /// Write the course as a site for any static host, which grades if it has the engine
    #[command(after_help = "Example:\n  asif book build --out site --engine asif-engine.wasm")]
    Build {
        /// The folder to write into
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The WebAssembly engine, in place of any that is built in
        #[arg(long, value_name = "FILE")]
        engine: Option<PathBuf>,
        /// Leave the engine out, and put each answer behind a reveal
        #[arg(long, conflicts_with = "engine")]
        reveals: bool,
    },
    /// Act as a preprocessor for mdBook
    #[command(
        after_help = "Example, in book.toml:\n  [preprocessor.asif]\n  command = \"asif book preprocess\""
    )]
    Preprocess {
        /// mdBook's `supports RENDERER`
        query: Vec<String>,
    },
}

// clap would print a doc comment on one of these structs in place of the command's own.

// One question of one learner's variant.
#[derive(Args)]
pub struct QuestionOptions {
    /// The exercise's ID, as `asif list` shows it
    pub exercise: String,
    /// The question's ID
    pub question: String,
    /// Draw the parameters from this seed in place of your own
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

// What to build, and what to give it.
#[derive(Args)]
pub struct FilesAndArguments {
    /// Source files, each its own translation unit
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Arguments for the program's main
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<String>,
}

#[derive(Args)]
pub struct RunOptions {
    #[command(flatten)]
    pub invocation: FilesAndArguments,
    /// Stop the program after S seconds
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Let the program make any system call
    #[arg(long)]
    pub no_sandbox: bool,
}

#[derive(Args)]
pub struct MeasureOptions {
    #[command(flatten)]
    pub program: RunOptions,
    /// Print one JSON object, whatever becomes of the program
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct TraceOptions {
    #[command(flatten)]
    pub invocation: FilesAndArguments,
    /// List only this function's instructions
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct CheckOptions {
    #[command(flatten)]
    pub invocation: FilesAndArguments,
    /// Give up after N instructions
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    pub steps: u64,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

// A program that is run several times, with an empty stdin.
#[derive(Args)]
pub struct ExperimentOptions {
    #[command(flatten)]
    pub invocation: FilesAndArguments,
    /// Take a run to hang after S seconds
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ShowOptions {
    /// The source file
    pub file: PathBuf,
    /// The stage to show
    #[arg(long, value_name = "VIEW", default_value = "asm")]
    #[arg(value_parser = PossibleValuesParser::new(View::VARIANTS).try_map(|name| name.parse::<View>()))]
    pub emit: View,
    /// Show only this function
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    const A_YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0);
    let seconds = seconds.ok_or("give a number of seconds above zero, such as 2 or 0.5")?;
    Ok(Duration::from_secs_f64(seconds.min(A_YEAR)))
}
