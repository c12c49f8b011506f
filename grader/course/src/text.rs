//! Small jobs on text that every layer needs.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::borrow::Cow;

pub use base::text::{counted, excerpt, pattern, plain_punctuation, shortened};

/// A kind of JSON file, which begins by saying what it is.
#[derive(Clone, Copy, Serialize)]
pub struct JsonFormat {
    #[serde(rename = "format")]
    pub name: &'static str,
    pub version: u32,
}

impl JsonFormat {
    pub fn print(self, contents: &impl Serialize) -> Result<String> {
        Ok(serde_json::to_string_pretty(&self.labelled(contents))? + "\n")
    }

    /// For what no person will read.
    pub fn print_compactly(self, contents: &impl Serialize) -> Result<String> {
        Ok(serde_json::to_string(&self.labelled(contents))?)
    }

    pub fn labelled(self, contents: impl Serialize) -> impl Serialize {
        #[derive(Serialize)]
        struct Labelled<T> {
            #[serde(flatten)]
            format: JsonFormat,
            #[serde(flatten)]
            contents: T,
        }
        Labelled { format: self, contents }
    }

    /// The version comes first, since a newer file may hold anything.
    pub fn parse<T: DeserializeOwned>(self, json: &str) -> Result<T> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }
        let foreign = || format!("it is damaged, or is not an {} file", self.name);
        let Label { format, version } = serde_json::from_str(json).with_context(foreign)?;
        ensure!(format == self.name, foreign());
        ensure!(version <= self.version, "version {version} of its format needs a newer asif");
        serde_json::from_str(json).context("it is damaged")
    }
}

/// A file's text, without the byte order mark and carriage returns that some editors add.
pub fn decode(bytes: &[u8]) -> String {
    as_text(bytes).0.replace("\r\n", "\n")
}

/// Also gives whether any bytes were malformed.
#[cfg(not(target_arch = "wasm32"))]
fn as_text(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

/// A site's engine is given only what has been decoded, and need not carry every encoding's tables.
#[cfg(target_arch = "wasm32")]
fn as_text(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    (String::from_utf8_lossy(bytes), false)
}

/// [`plain_punctuation`] for C, with its no-break spaces too. Comments and literals are left as they are, so code
/// that compiles is never changed.
pub fn plain_code(code: &str) -> String {
    let piece = pattern!(
        r#"(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|([^\x00-\x7f\w])"#
    );
    let mend = |found: &regex::Captures| match found.get(1).map(|it| it.as_str()) {
        None => found[0].to_owned(),
        Some("—") => "--".into(),
        Some(space) if space.trim().is_empty() => " ".into(),
        Some(other) => plain_punctuation(other),
    };
    piece.replace_all(code, mend).into()
}

/// The line of the first bytes that are not text in UTF-8 or UTF-16, if there are any.
pub fn garbled_line(bytes: &[u8]) -> Option<usize> {
    let (text, is_malformed) = as_text(bytes);
    Some(text.lines().position(|line| is_malformed && line.contains('\u{fffd}'))? + 1)
}

/// The end of a sentence about an unknown name: the likeliest intended one, or else the known ones.
pub fn suggest<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> String {
    const MAX_LISTED: usize = 30;
    let mut names: Vec<_> = known.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    names.dedup();
    let wrong = format!("`{}`", excerpt(wrong).to_lowercase());
    let distance = |name: &&String| strsim::osa_distance(&wrong, &name.to_lowercase());
    match names.iter().min_by_key(distance) {
        Some(name) if distance(&name) <= wrong.len() / 3 => format!("; did you mean {name}?"),
        Some(_) if names.len() <= MAX_LISTED => format!("; it could be {}", names.join(" or ")),
        _ => String::new(),
    }
}

/// `1,000,000`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
