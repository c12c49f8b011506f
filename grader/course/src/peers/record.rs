//! The file beside an exercise that keeps what gcc and clang made of it.

use crate::text::JsonFormat;
use anyhow::Result;
use base::{Includes, Job};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub const FILE: &str = "compilers.json";
const FORMAT: JsonFormat = JsonFormat { name: "asif-record", version: 1 };

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// Each with its version, such as `gcc 14.2.0`.
    pub compilers: Vec<String>,
    /// By [`fingerprint`]: what each of the compilers, in order, made of one program.
    pub builds: BTreeMap<String, Vec<Readings>>,
    /// Most variants share their code, so each listing is kept once.
    pub listings: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Readings {
    /// Each fact that was asked, as a learner would answer it, or `None` if the compiler cannot tell.
    pub facts: BTreeMap<String, Option<String>>,
    /// Where among the listings each function's is.
    pub code: BTreeMap<String, usize>,
}

/// Stands for a program's files and flags, so a record never speaks of one that has been edited.
pub fn fingerprint(job: &Job, flags: &str) -> String {
    let headers = if let Includes::Only(headers) = &job.includes { &headers[..] } else { &[] };
    let mut digest =
        Sha256::new_with_prefix(flags.split_whitespace().collect::<Vec<_>>().join(" "));
    for source in job.sources.iter().chain(headers) {
        // A checkout on Windows has other line ends.
        for line in [source.name.as_str()].into_iter().chain(source.text.trim_end().lines()) {
            digest.update(format!("\n{line}"));
        }
        digest.update([0]);
    }
    digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Record {
    pub fn to_json(&self) -> Result<String> {
        FORMAT.print(self)
    }

    /// Returns its place among the listings.
    pub fn add_listing(&mut self, listing: String) -> usize {
        self.listings.iter().position(|known| *known == listing).unwrap_or_else(|| {
            self.listings.push(listing);
            self.listings.len() - 1
        })
    }
}

/// A record's file, which is read only if a question needs it.
#[derive(Debug)]
pub struct RecordFile {
    json: String,
    parsed: OnceLock<Result<Record, String>>,
}

impl RecordFile {
    pub fn new(json: String) -> RecordFile {
        RecordFile { json, parsed: OnceLock::new() }
    }

    pub fn read(&self) -> Result<&Record, &str> {
        let parse = || FORMAT.parse(&self.json).map_err(|error| format!("{error:#}"));
        self.parsed.get_or_init(parse).as_ref().map_err(String::as_str)
    }
}
