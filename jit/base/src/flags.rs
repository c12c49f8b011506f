//! Compiler flags, spelled as gcc and clang spell them. The last one wins.

use crate::diagnostic::closest;
use crate::measurement::AliasReason;
use crate::pass_id::{PassId, pass_names};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::str::FromStr;
use strum::VariantArray;

/// How to compile a program. Built by [`Flags::extract`], or parsed from a string of flags.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags {
    pub level: Level,
    pub standard: Standard,
    /// `-D` and `-U` in order: a macro's name, and its body unless it is being undefined.
    pub macros: Vec<(String, Option<String>)>,
    pub include_paths: Vec<PathBuf>,
    /// Cleared by `-w`.
    pub warnings: bool,
    /// Set by `-Wall`.
    pub all_warnings: bool,
    /// `-Werror`.
    pub warnings_are_errors: bool,
    pub signed_overflow_wraps: bool,
    pub pointer_overflow_wraps: bool,
    pub strict_aliasing: bool,
    pub delete_null_checks: bool,
    /// Whether a loop may be taken to end before it leaves an array or overflows.
    pub trust_loop_bounds: bool,
    pub inline: bool,
    /// Whether library functions mean what the standard says they mean.
    pub builtins: bool,
    pub threadsafe_statics: bool,
    pub remove_dead_guards: bool,
    pub analyzer: bool,
    pub auto_init: AutoInit,
    /// The passes whose remarks are printed.
    pub passed_remarks: Vec<PassId>,
    pub missed_remarks: Vec<PassId>,
    pub profile_generate: Option<PathBuf>,
    pub profile_use: Option<PathBuf>,
    pub hotness_threshold: Option<Threshold>,
    /// Replaces the level's pipeline.
    pub passes: Option<Vec<PassId>>,
    pub disabled_passes: Vec<PassId>,
    pub plugins: Vec<PluginFlag>,
    pub disabled_alias_rules: Vec<AliasReason>,
    /// Treat every pointer parameter as if it were `restrict`.
    pub assume_restrict: bool,
    /// Stop optimizing after this many runs of a pass. Only `why` sets it.
    pub step_limit: Option<usize>,
    /// Check the IR after every pass, and the register allocator's work.
    pub verify: bool,
    /// Set by `-g`: the IR's text is to keep everything.
    pub debug_info: bool,
    /// Whether a measurement also follows the run on the emulator, for the stack's depth and the cache.
    pub trace_facts: bool,
    pub cache: CacheShape,
    /// Set by `-masm=intel`.
    pub intel_syntax: bool,
    /// A level that was asked for and that asif does not have, such as `-O3`. It stands for `-O2`.
    pub borrowed_level: Option<String>,
    /// Annotate the IR for the abstract machine. No flag sets this.
    pub checking: bool,
}

/// Each displays as its flag.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[strum(prefix = "-")]
pub enum Level {
    O0,
    Og,
    O1,
    O2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Edition {
    C89,
    C99,
    C11,
    C17,
    C23,
    /// What a `.cpp` file is read as, whatever the flags say.
    Cxx20,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Standard {
    pub edition: Edition,
    /// `-std=gnu17` rather than `-std=c17`.
    pub gnu: bool,
}

impl Standard {
    pub const CXX: Standard = Standard { edition: Edition::Cxx20, gnu: true };

    pub fn is_cxx(self) -> bool {
        self.edition == Edition::Cxx20
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AutoInit {
    Uninitialized,
    Zero,
    Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Threshold {
    AtLeast(u64),
    Auto,
}

/// The simulated cache. `line` is in bytes too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CacheShape {
    pub bytes: u64,
    pub ways: u64,
    pub line: u64,
}

/// A pass that is written in C.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PluginFlag {
    pub file: String,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Placement {
    /// Where `--passes` names it: the nth plugin so placed is the nth [`PassId::Plugin`] there.
    Listed,
    After(PassId),
    Instead(PassId),
    Last,
}

/// A flag that asif does not know, or one with a bad value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FlagError(String);

impl Default for Flags {
    fn default() -> Flags {
        Flags {
            level: Level::O0,
            standard: Standard { edition: Edition::C17, gnu: true },
            macros: Vec::new(),
            include_paths: Vec::new(),
            warnings: true,
            all_warnings: false,
            warnings_are_errors: false,
            signed_overflow_wraps: false,
            pointer_overflow_wraps: false,
            strict_aliasing: true,
            delete_null_checks: true,
            trust_loop_bounds: true,
            inline: true,
            builtins: true,
            threadsafe_statics: true,
            remove_dead_guards: false,
            analyzer: false,
            auto_init: AutoInit::Uninitialized,
            passed_remarks: Vec::new(),
            missed_remarks: Vec::new(),
            profile_generate: None,
            profile_use: None,
            hotness_threshold: None,
            passes: None,
            disabled_passes: Vec::new(),
            plugins: Vec::new(),
            disabled_alias_rules: Vec::new(),
            assume_restrict: false,
            step_limit: None,
            verify: false,
            debug_info: false,
            trace_facts: false,
            cache: CacheShape { bytes: 32 << 10, ways: 8, line: 64 },
            intel_syntax: false,
            borrowed_level: None,
            checking: false,
        }
    }
}

const DEFAULT_PROFILE: &str = "default.profile";

type ApplySwitch = fn(&mut Flags);
type ApplySetting = fn(&mut Flags, &str) -> Result<(), String>;

/// Flags that stand alone.
const SWITCHES: &[(&str, ApplySwitch)] = &[
    ("-O0", |flags| flags.level = Level::O0),
    ("-Og", |flags| flags.level = Level::Og),
    ("-O", |flags| flags.level = Level::O1),
    ("-O1", |flags| flags.level = Level::O1),
    ("-O2", |flags| flags.level = Level::O2),
    ("-g", |flags| flags.debug_info = true),
    ("-masm=att", |flags| flags.intel_syntax = false),
    ("-masm=intel", |flags| flags.intel_syntax = true),
    ("-w", |flags| flags.warnings = false),
    ("-Wall", |flags| flags.all_warnings = true),
    ("-Werror", |flags| flags.warnings_are_errors = true),
    ("-Wno-error", |flags| flags.warnings_are_errors = false),
    ("-fwrapv", |flags| flags.signed_overflow_wraps = true),
    ("-fno-wrapv", |flags| flags.signed_overflow_wraps = false),
    ("-fstrict-overflow", |flags| flags.set_overflow_wraps(false)),
    ("-fno-strict-overflow", |flags| flags.set_overflow_wraps(true)),
    ("-fstrict-aliasing", |flags| flags.strict_aliasing = true),
    ("-fno-strict-aliasing", |flags| flags.strict_aliasing = false),
    ("-fdelete-null-pointer-checks", |flags| flags.delete_null_checks = true),
    ("-fno-delete-null-pointer-checks", |flags| flags.delete_null_checks = false),
    ("-faggressive-loop-optimizations", |flags| flags.trust_loop_bounds = true),
    ("-fno-aggressive-loop-optimizations", |flags| flags.trust_loop_bounds = false),
    ("-fno-unroll-loops", |flags| flags.disabled_passes.push(PassId::Unroll)),
    ("-fno-store-merging", |flags| flags.disabled_passes.push(PassId::MergeStores)),
    ("-fno-tree-switch-conversion", |flags| flags.disabled_passes.push(PassId::SwitchTable)),
    ("-finline", |flags| flags.inline = true),
    ("-fno-inline", |flags| flags.inline = false),
    ("-fbuiltin", |flags| flags.builtins = true),
    ("-fno-builtin", |flags| flags.builtins = false),
    ("-fthreadsafe-statics", |flags| flags.threadsafe_statics = true),
    ("-fno-threadsafe-statics", |flags| flags.threadsafe_statics = false),
    ("-fremove-dead-guards", |flags| flags.remove_dead_guards = true),
    ("-fno-remove-dead-guards", |flags| flags.remove_dead_guards = false),
    ("-fanalyzer", |flags| flags.analyzer = true),
    ("-fno-analyzer", |flags| flags.analyzer = false),
    ("-fopt-info", |flags| flags.passed_remarks = PassId::all()),
    ("-fopt-info-optimized", |flags| flags.passed_remarks = PassId::all()),
    ("-fopt-info-missed", |flags| flags.missed_remarks = PassId::all()),
    ("-fopt-info-inline-optimized", |flags| flags.passed_remarks = vec![PassId::Inline]),
    ("-fopt-info-inline-missed", |flags| flags.missed_remarks = vec![PassId::Inline]),
    ("-fprofile-generate", |flags| flags.profile_generate = Some(DEFAULT_PROFILE.into())),
    ("-fprofile-use", |flags| flags.profile_use = Some(DEFAULT_PROFILE.into())),
    ("--assume-restrict", |flags| flags.assume_restrict = true),
    ("--trace-facts", |flags| flags.trace_facts = true),
    ("--verify", |flags| flags.verify = true),
];

/// Levels that asif does not have. What they add is vectorizing, and trading speed for size.
const BORROWED_LEVELS: [&str; 3] = ["-O3", "-Os", "-Oz"];

/// Flags of gcc and clang that can change no result here, and what such flags begin with.
const WITHOUT_EFFECT: [&str; 25] = [
    "-pedantic",
    "-pedantic-errors",
    "-pipe",
    "-m64",
    "-march=x86-64",
    "-mtune=generic",
    // The maths library and threads are always there.
    "-lm",
    "-lpthread",
    "-pthread",
    "-lstdc++",
    // asif does none of these in any case.
    "-fno-exceptions",
    "-fno-rtti",
    "-fno-stack-protector",
    "-fcf-protection=none",
    "-fno-asynchronous-unwind-tables",
    "-fno-tree-vectorize",
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-fno-common",
    // Its code runs at any address.
    "-fPIE",
    "-fpie",
    "-pie",
    "-no-pie",
    "-fverbose-asm",
    "-g0",
];
const PREFIXES_WITHOUT_EFFECT: [&str; 3] = ["-W", "-fdiagnostics-color", "-fmessage-length="];

/// Flags with a value. One that ends in `=` has it attached; the others may also take the next word.
const SETTINGS: &[(&str, ApplySetting)] = &[
    ("-D", |flags, text| {
        let (name, body) = text.split_once('=').unwrap_or((text, "1"));
        flags.macros.push((name.into(), Some(body.into())));
        Ok(())
    }),
    ("-U", |flags, name| {
        flags.macros.push((name.into(), None));
        Ok(())
    }),
    ("-I", |flags, path| {
        flags.include_paths.push(path.into());
        Ok(())
    }),
    ("-std=", |flags, name| match name.strip_prefix("c++").or(name.strip_prefix("gnu++")) {
        Some("11" | "14" | "17" | "20" | "2a") => Ok(()),
        Some(_) => Err(format!("`{name}` is not c++11, c++14, c++17, c++20 or a gnu twin of one")),
        None => standard(name).map(|chosen| flags.standard = chosen),
    }),
    ("-ftrivial-auto-var-init=", |flags, name| auto_init(name).map(|how| flags.auto_init = how)),
    ("-Rpass=", |flags, text| matching(text).map(|passes| flags.passed_remarks = passes)),
    ("-Rpass-missed=", |flags, text| matching(text).map(|passes| flags.missed_remarks = passes)),
    ("-fprofile-generate=", |flags, path| {
        flags.profile_generate = Some(path.into());
        Ok(())
    }),
    ("-fprofile-use=", |flags, path| {
        flags.profile_use = Some(path.into());
        Ok(())
    }),
    ("-fdiagnostics-hotness-threshold=", |flags, text| {
        text.parse().map(|threshold| flags.hotness_threshold = Some(threshold))
    }),
    ("--cache", |flags, text| text.parse().map(|shape| flags.cache = shape)),
    ("--passes", Flags::set_passes),
    ("--plugin", |flags, text| plugin(text).map(|plugin| flags.plugins.push(plugin))),
    ("--disable-pass", |flags, list| {
        passes_in(list).map(|passes| flags.disabled_passes.extend(passes))
    }),
    ("--disable-alias-rule", |flags, name| {
        alias_rule(name).map(|rule| flags.disabled_alias_rules.push(rule))
    }),
];

impl Flags {
    /// Whether they choose among asif's own passes or rules, which no other compiler can be asked to do.
    pub fn tailor_the_optimizer(&self) -> bool {
        self.passes.is_some()
            || !self.disabled_passes.is_empty()
            || !self.plugins.is_empty()
            || !self.disabled_alias_rules.is_empty()
    }

    /// Takes the compiler flags out of a command line, and returns them with the other words: file
    /// names, `--long` options that are not the compiler's, `-h`, and everything from `--` on.
    pub fn extract(
        words: impl IntoIterator<Item = String>,
    ) -> Result<(Flags, Vec<String>), FlagError> {
        Flags::default().amend(words)
    }

    /// These flags followed by `more`, which are separated by white space.
    pub fn with(&self, more: &str) -> Result<Flags, FlagError> {
        let (flags, others) = self.clone().amend(more.split_whitespace().map(str::to_owned))?;
        others.first().map_or(Ok(flags), |word| Err(unknown(word)))
    }

    fn amend(
        self,
        words: impl IntoIterator<Item = String>,
    ) -> Result<(Flags, Vec<String>), FlagError> {
        let (mut flags, mut others) = (self, Vec::new());
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if word == "--" {
                others.push(word);
                others.extend(&mut words);
            } else if let Some((_, switch)) = SWITCHES.iter().find(|(name, _)| *name == word) {
                switch(&mut flags);
                flags.borrowed_level.take_if(|_| word.starts_with("-O"));
            } else if BORROWED_LEVELS.contains(&word.as_str()) {
                (flags.level, flags.borrowed_level) = (Level::O2, Some(word));
            } else if ["-Wl,", "-Wa,", "-Wp,"].iter().any(|it| word.starts_with(it)) {
                let why = "is for a separate tool; only `asif cc` has a linker to take `-Wl,`";
                return Err(FlagError(format!("`{word}` {why}")));
            } else if WITHOUT_EFFECT.contains(&word.as_str())
                || PREFIXES_WITHOUT_EFFECT.iter().any(|it| word.starts_with(it))
            {
                continue;
            } else if ["-g1", "-g2", "-g3", "-ggdb", "-gdwarf"]
                .iter()
                .any(|it| word.starts_with(it))
            {
                flags.debug_info = true;
            } else if let Some((name, setting, attached)) = find_setting(&word) {
                let detached = || if name.ends_with('=') { None } else { words.next() };
                let value = attached.map(str::to_owned).or_else(detached);
                let value = value.ok_or_else(|| FlagError(format!("`{name}` needs a value")))?;
                setting(&mut flags, &value).map_err(|why| FlagError(format!("`{name}`: {why}")))?;
            } else if word.starts_with('-') && !word.starts_with("--") && word != "-h" {
                return Err(unknown(&word));
            } else {
                others.push(word);
            }
        }
        Ok((flags, others))
    }

    fn set_passes(&mut self, list: &str) -> Result<(), String> {
        self.plugins.retain(|it| it.placement != Placement::Listed);
        let mut passes = Vec::new();
        for name in list.split(',') {
            if name.ends_with(".c") {
                self.plugins.push(PluginFlag { file: name.into(), placement: Placement::Listed });
                passes.push(PassId::Plugin);
            } else {
                passes.extend(passes_in(name)?);
            }
        }
        self.passes = Some(passes);
        Ok(())
    }

    pub(crate) fn set_overflow_wraps(&mut self, wraps: bool) {
        self.signed_overflow_wraps = wraps;
        self.pointer_overflow_wraps = wraps;
    }
}

impl FromStr for Flags {
    type Err = FlagError;

    /// Reads flags separated by white space, such as `-O2 -fwrapv`.
    fn from_str(text: &str) -> Result<Flags, FlagError> {
        Flags::default().with(text)
    }
}

/// The setting that `word` begins with, and the value attached to it.
fn find_setting(word: &str) -> Option<(&'static str, ApplySetting, Option<&str>)> {
    SETTINGS.iter().find_map(|&(name, setting)| match word.strip_prefix(name)? {
        "" => Some((name, setting, None)),
        rest if name.starts_with("--") => Some((name, setting, Some(rest.strip_prefix('=')?))),
        rest => Some((name, setting, Some(rest))),
    })
}

fn unknown(word: &str) -> FlagError {
    let name = word.split_inclusive('=').next().unwrap_or(word);
    let known = SWITCHES.iter().map(|flag| flag.0).chain(SETTINGS.iter().map(|flag| flag.0));
    let suggestion = if matches!(word, "-Ofast" | "-o2" | "-02") {
        Some("-O2")
    } else {
        closest(name, known).filter(|_| name.len() > 2)
    };
    FlagError(match suggestion {
        Some(flag) => format!("unknown flag `{word}`; did you mean `{flag}`?"),
        None => format!("unknown flag `{word}`; `asif run --help` lists the flags"),
    })
}

fn standard(name: &str) -> Result<Standard, String> {
    let edition = match name.strip_prefix("gnu").or(name.strip_prefix('c')) {
        Some("89" | "90") => Edition::C89,
        Some("99") => Edition::C99,
        Some("11") => Edition::C11,
        Some("17" | "18") => Edition::C17,
        Some("23" | "2x") => Edition::C23,
        _ => return Err(format!("`{name}` is not c89, c99, c11, c17, c23 or a gnu twin of one")),
    };
    Ok(Standard { edition, gnu: name.starts_with("gnu") })
}

fn auto_init(name: &str) -> Result<AutoInit, String> {
    match name {
        "uninitialized" => Ok(AutoInit::Uninitialized),
        "zero" => Ok(AutoInit::Zero),
        "pattern" => Ok(AutoInit::Pattern),
        _ => Err(format!("`{name}` is not uninitialized, zero or pattern")),
    }
}

/// The passes whose names match a regular expression.
fn matching(text: &str) -> Result<Vec<PassId>, String> {
    let pattern = regex_lite::Regex::new(text)
        .map_err(|error| format!("`{text}` is not a regular expression: {error}"))?;
    Ok(PassId::all().into_iter().filter(|pass| pattern.is_match(pass.name())).collect())
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Threshold, String> {
        match (text, text.parse()) {
            ("auto", _) => Ok(Threshold::Auto),
            (_, Ok(count)) => Ok(Threshold::AtLeast(count)),
            _ => Err(format!("`{text}` is neither a count nor `auto`")),
        }
    }
}

impl FromStr for CacheShape {
    type Err = String;

    fn from_str(text: &str) -> Result<CacheShape, String> {
        let numbers: Result<Vec<u64>, _> = text.split(',').map(str::parse).collect();
        let Ok(&[bytes @ 1..=0x400_0000, ways @ 1..=64, line @ 1..=4096]) = numbers.as_deref()
        else {
            return Err(
                "give BYTES,WAYS,LINE, as in 32768,8,64, with up to 64 MiB, 64 ways and 4096 bytes"
                    .into(),
            );
        };
        if bytes % (ways * line) != 0 || bytes / line > 1 << 20 {
            return Err(format!(
                "{bytes} bytes are not up to a million lines of {line}, in whole sets of {ways}"
            ));
        }
        Ok(CacheShape { bytes, ways, line })
    }
}

fn passes_in(list: &str) -> Result<Vec<PassId>, String> {
    let known: Vec<&str> = pass_names().collect();
    let names = list.split(',').filter(|name| !name.is_empty());
    names
        .map(|name| position_among(name, "a pass", &known).map(|index| PassId::VARIANTS[index]))
        .collect()
}

fn plugin(text: &str) -> Result<PluginFlag, String> {
    let (file, place) = text.split_once(',').unwrap_or((text, ""));
    let placement = match place.split_once('=').map(|(word, name)| (word, passes_in(name))) {
        None if place.is_empty() => Placement::Last,
        Some((_, Err(why))) => return Err(why),
        Some(("after", Ok(passes))) if passes.len() == 1 => Placement::After(passes[0]),
        Some(("instead", Ok(passes))) if passes.len() == 1 => Placement::Instead(passes[0]),
        _ => return Err("give FILE, FILE,after=PASS or FILE,instead=PASS".into()),
    };
    Ok(PluginFlag { file: file.into(), placement })
}

fn alias_rule(name: &str) -> Result<AliasReason, String> {
    let known = AliasReason::RULES.map(<&str>::from);
    position_among(name, "an alias rule", &known).map(|index| AliasReason::RULES[index])
}

fn position_among(name: &str, kind: &str, known: &[&str]) -> Result<usize, String> {
    known.iter().position(|&candidate| candidate == name).ok_or_else(|| {
        match closest(name, known.iter().copied()) {
            Some(meant) => format!("`{name}` is not {kind}; did you mean `{meant}`?"),
            None => format!("`{name}` is not {kind}; choose from {}", known.join(", ")),
        }
    })
}
