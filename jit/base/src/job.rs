//! Everything needed to compile and run one program.

use crate::flags::{Flags, Standard};
use crate::measurement::{Place, Probe};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::time::Duration;

/// A named piece of text. The name's extension selects the language: `.c`, `.cpp`, `.ir` or `.s`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source { name: name.into(), text: text.into() }
    }

    pub fn language(&self) -> Language {
        match self.name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).as_deref() {
            Some("ir") => Language::Ir,
            Some("s") => Language::Assembly,
            Some("cpp" | "cc" | "cxx") => Language::Cxx,
            _ => Language::C,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    Ir,
    Assembly,
}

/// Where `#include` may look besides the built-in headers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Includes {
    /// Beside the including file and along `-I`, as any compiler does.
    FileSystem,
    /// Only among these files. The file system is never touched.
    Only(Vec<Source>),
}

/// What runs the machine code.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum ExecutorKind {
    /// The processor, which takes Linux on x86-64.
    Native,
    Emulated,
}

/// What a run may use before it is stopped.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// For computing and sleeping, but not for waiting on a busy machine. `None` is for ever.
    pub time: Option<Duration>,
    /// For stdout and stderr together, when they are captured.
    pub output_bytes: usize,
    pub memory_bytes: u64,
    pub sandbox: bool,
    /// `None` leaves the choice to the host.
    pub executor: Option<ExecutorKind>,
    /// How many instructions the abstract machine executes before it gives up.
    pub steps: u64,
    /// With a seed, the machine's threads take short turns of random length and not long, even ones.
    pub shuffle: Option<u64>,
    /// Has the machine also record the first unit's calls, and give up once the program has slept
    /// for `time`.
    pub audit: bool,
    /// Places at which the machine goes on past a faulty computation, as a processor would.
    pub overlooked: Vec<Place>,
    /// The processor time that a worker may spend on compiling and checking.
    pub compiler_seconds: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            time: Some(Duration::from_secs(10)),
            output_bytes: 1 << 20,
            memory_bytes: 4 << 30,
            sandbox: true,
            executor: None,
            steps: 300_000_000,
            shuffle: None,
            audit: false,
            overlooked: Vec::new(),
            compiler_seconds: 120,
        }
    }
}

/// A program, the flags to compile it with, and the terms on which it runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Job {
    /// One translation unit each. Nothing is optimized across two of them.
    pub sources: Vec<Source>,
    pub flags: Flags,
    pub includes: Includes,
    /// `argv[1..]`.
    pub arguments: Vec<String>,
    pub limits: Limits,
    /// Questions for the optimizer, which a measurement answers in its `findings`.
    pub probes: Vec<Probe>,
}

impl Job {
    /// A job with the default limits that can include only the built-in headers.
    pub fn new(sources: Vec<Source>, flags: Flags) -> Job {
        let includes = Includes::Only(Vec::new());
        let (arguments, probes) = (Vec::new(), Vec::new());
        Job { sources, flags, includes, arguments, limits: Limits::default(), probes }
    }

    /// The job as the front end takes it for one of its sources.
    pub fn for_source(&self, source: &Source) -> Cow<'_, Job> {
        if source.language() != Language::Cxx {
            return Cow::Borrowed(self);
        }
        let flags = Flags { standard: Standard::CXX, ..self.flags.clone() };
        Cow::Owned(Job { flags, ..self.clone() })
    }
}
