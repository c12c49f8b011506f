//! The C library of the abstract machine and of the emulator, which is the same on every host.
//!
//! Most of it is written in C, in `c/`. That rests on a few [`Primitive`]s, which each of the two
//! provides over its own kind of memory, with the help of the functions here.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod digits;
mod errors;
mod format;
mod maths;
mod numerals;

pub use digits::ConversionSpecification;
pub use errors::{Errno, describe_error};
pub use format::{FormatArguments, Formatted, format};
pub use maths::Maths;
pub use numerals::{Parsed, parse_float, parse_integer};

use base::host::Bare;
use base::source::SourceMap;
use base::{Flags, Job};
use ir::Module;
use std::sync::LazyLock;

/// The library's function that calls `main`, and its name for `errno`.
pub const START: &str = "__start";
pub const ERRNO: &str = "__errno";
/// How much of a string is looked at for a number.
pub const LONGEST_NUMBER: u64 = 1024;

const COMMON: &str = concat!(
    include_str!("c/primitives.h"),
    include_str!("c/string.c"),
    include_str!("c/stdlib.c"),
    include_str!("c/stdio.c"),
);
/// Reading these takes longer than running a snippet, so it waits for a program that needs them.
pub const RARE: [&str; 6] = [
    concat!(include_str!("c/time.c"), include_str!("c/threads.c")),
    include_str!("c/math.c"),
    include_str!("c/files.c"),
    include_str!("c/signals.c"),
    include_str!("c/calendar.c"),
    include_str!("c/wide.c"),
];

/// The functions that the machine or the emulator provides. `c/primitives.h` says what the unusual ones do.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Primitive {
    Memcpy,
    Memmove,
    Memset,
    Strnlen,
    Free,
    Realloc,
    Vsnprintf,
    #[strum(serialize = "_setjmp", serialize = "setjmp", serialize = "__sigsetjmp")]
    SetJump,
    #[strum(serialize = "longjmp", serialize = "_longjmp", serialize = "siglongjmp")]
    LongJump,
    #[strum(serialize = "_Exit", serialize = "_exit")]
    Exit,
    MachineAllocate,
    MachinePrint,
    MachineWrite,
    MachineFlush,
    MachineBuffer,
    MachineRead,
    MachineParseInteger,
    MachineParseFloat,
    MachineDescribeError,
    MachineAbort,
    MachineNow,
    MachineSpawn,
    MachineFinish,
    MachineWait,
    MachineWake,
    MachineAcquire,
    MachineRelease,
    MachineLack,
    MachineCatch,
    MachineAlarm,
    MachineBlocked,
    MachineBlock,
    MachineKill,
}

/// The unoptimized IR of whatever `imports` lead to. `extras` are further parts, after the rare ones.
pub fn translate(
    imports: &[&str],
    extras: &[&str],
    flags: Flags,
    sources: &mut SourceMap,
) -> Module {
    let imports = [imports, &[START]].concat();
    static DEFINED: LazyLock<[Vec<&str>; RARE.len()]> =
        LazyLock::new(|| RARE.map(|it| functions(it).collect()));
    let is_imported = |name: &str| imports.contains(&name);
    let rare = RARE.into_iter().zip(&*DEFINED).filter(|it| it.1.iter().copied().any(is_imported));
    let extras = extras.iter().copied().filter(|part| functions(part).any(is_imported));
    let needed = rare.map(|it| it.0).chain(extras);
    let text: String = [COMMON].into_iter().chain(needed).collect();
    let file = sources.add("the C library", &text, true);
    front::compile_once(
        file,
        &Job::new(Vec::new(), flags),
        &Bare,
        &imports,
        sources,
        &mut Vec::new(),
    )
    .unwrap_or_else(|error| panic!("{}", error.render(sources).rendered))
}

/// The names that some of the library's text defines. Each definition starts a line.
pub fn functions(text: &str) -> impl Iterator<Item = &str> {
    let heads = text.lines().filter(|line| !line.starts_with(' '));
    heads.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_of_a_rare_part_is_known_to_be_there() {
        let all: Vec<_> = base::library::names().collect();
        let defined = |text: &str| {
            let (mut sources, job) = (SourceMap::default(), Job::new(Vec::new(), Flags::default()));
            let file = sources.add("library", text, true);
            let module =
                front::compile(file, &job, &Bare, &all, &mut sources, &mut Vec::new()).unwrap();
            let names = module.functions.iter().map(|it| module.symbols[it.symbol].name.clone());
            names.collect::<Vec<_>>()
        };
        let common = defined(COMMON);
        for part in RARE {
            let mut own = defined(&format!("{COMMON}{part}"));
            own.retain(|name| !common.contains(name));
            assert!(!own.is_empty());
            own.retain(|name| functions(part).all(|it| it != name));
            assert!(own.is_empty(), "{own:?}");
        }
    }
}
