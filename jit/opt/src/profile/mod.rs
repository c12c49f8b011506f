//! Profiles: how often each part of a program ran in a training run, so that remarks can be ranked.
//!
//! A profile counts the blocks of the unoptimized IR. It therefore fits any later compilation of the
//! same source, at any level and with or without automatic initialization.

mod hotness;
mod training;

pub use hotness::Hotness;
pub use training::Training;

use base::diagnostic::{Diagnostic, Result};
use base::source::SourceMap;
use ir::{Function, Module};
use serde::{Deserialize, Serialize};
use std::path::Path;

const VERSION: u32 = 1;
const RETRAIN: &str = "run the program again with -fprofile-generate";

/// The file, which is JSON.
#[derive(Serialize, Deserialize)]
struct Profile {
    asif_profile: u32,
    functions: Vec<FunctionProfile>,
    /// Of `functions`, to tell a damaged count from a real one.
    checksum: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct FunctionProfile {
    /// Without its folder, so that a profile outlives a move.
    file: String,
    name: String,
    /// Checksums of the file's text and of the function's control flow.
    text: u32,
    shape: u32,
    /// One for each block.
    counts: Vec<u64>,
}

impl FunctionProfile {
    /// A profile for each of a unit's functions, as yet without counts.
    fn blank(module: &Module, sources: &SourceMap) -> Vec<FunctionProfile> {
        let mut texts = rustc_hash::FxHashMap::default();
        let describe = |function: &Function| {
            let file = &sources.files[function.span.file];
            let flow =
                function.blocks().map(|block| format!("{block}{:?}", function.successors(block)));
            FunctionProfile {
                file: file.name.rsplit('/').next().unwrap_or_default().to_owned(),
                name: module.symbols[function.symbol].name.to_string(),
                text: *texts
                    .entry(function.span.file)
                    .or_insert_with(|| crc32fast::hash(file.text.as_bytes())),
                shape: crc32fast::hash(flow.collect::<String>().as_bytes()),
                counts: Vec::new(),
            }
        };
        module.functions.iter().map(describe).collect()
    }
}

impl Profile {
    fn new(functions: Vec<FunctionProfile>) -> Profile {
        let checksum =
            crc32fast::hash(&serde_json::to_vec(&functions).expect("a profile is plain data"));
        Profile { asif_profile: VERSION, functions, checksum }
    }

    fn parse(path: &Path, text: &str) -> Result<Profile> {
        #[derive(Deserialize)]
        struct Heading {
            asif_profile: u32,
        }
        let fault = |what: String| {
            Diagnostic::error(None, format!("the profile `{}` {what}", path.display()))
                .help(RETRAIN)
        };
        let damaged =
            |cause: serde_json::Error| fault(format!("is damaged, or is not asif's: {cause}"));
        let text = text.trim_start_matches('\u{feff}');
        let version = serde_json::from_str::<Heading>(text).map_err(damaged)?.asif_profile;
        if version != VERSION {
            return Err(fault(format!(
                "has version {version}, and this asif reads version {VERSION}"
            )));
        }
        let stored: Profile = serde_json::from_str(text).map_err(damaged)?;
        let intact = Profile::new(stored.functions);
        if intact.checksum != stored.checksum {
            return Err(fault("is damaged: its counts do not match their checksum".into()));
        }
        Ok(intact)
    }
}
