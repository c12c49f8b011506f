//! The book as a site that grades by itself, on any static host.
//!
//! Such a host sets no headers, and caches what it likes. So whatever a page loads has a digest of its
//! contents in its name, and a page of one version can never meet the scripts or the course of another.

use super::{BookKind, Publisher, scripts};
use crate::disk;
use crate::lab::Lab;
use anyhow::{Context, Result, ensure};
use course::api::Homes;
use course::bundle::{Bundle, ENGINE_MARK};
use course::content::Course;
use course::files::Files;
use course::text::{self, JsonFormat};
use flate2::{Compression, write::GzEncoder};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::Write;
use std::path::{Component, Path};
use std::{borrow::Cow, fs};

const FORMAT: JsonFormat = JsonFormat { name: "asif-site", version: 1 };
const MANIFEST: &str = "asif-site.json";
/// It must be at the top, since it can serve only what lies under its own folder.
const SERVICE_WORKER: &str = "asif-offline.js";

/// What the service worker keeps, and what the next build may delete.
#[derive(Serialize, Deserialize)]
struct Manifest {
    digest: String,
    files: Vec<String>,
}

/// The WebAssembly module that `grader/browser` is built into.
pub struct Engine(Cow<'static, [u8]>);

impl Engine {
    /// The one that was built into this program, if any was.
    pub fn built_in() -> Result<Option<Engine>> {
        const BYTES: &[u8] = include_bytes!(env!("ASIF_ENGINE_FILE"));
        (!BYTES.is_empty()).then(|| Engine::new(BYTES.into(), "the built-in engine")).transpose()
    }

    pub fn read(path: &Path) -> Result<Engine> {
        Engine::new(disk::read(path)?.into(), &path.display().to_string())
    }

    fn new(bytes: Cow<'static, [u8]>, name: &str) -> Result<Engine> {
        ensure!(bytes.starts_with(b"\0asm"), "{name} is not a WebAssembly module");
        let fits = String::from_utf8_lossy(&bytes).contains(ENGINE_MARK);
        ensure!(
            fits,
            "{name} is not the engine of this version of asif; build both from one source"
        );
        Ok(Engine(bytes))
    }
}

pub fn build(course: &Course, engine: &Engine) -> Result<Files> {
    let mut site = Publisher { course, lab: &Lab::default(), edition: BookKind::Site }.build()?;
    let mut assets = scripts::assets();
    assets.insert("course.bin", gzip(Bundle::of(course, Homes::of(&site)).to_json()?.as_bytes())?);
    let folder = format!("asif-{}/", digest(&assets));
    let engine_name = format!("asif-engine-{}.bin", short(Sha256::new_with_prefix(&engine.0)));
    scripts::link(&mut site, &folder, Some(&engine_name));
    for name in assets.paths().filter(|name| !name.starts_with("class/")) {
        site.insert(format!("{folder}{name}"), assets.bytes(name).unwrap_or_default().to_vec());
    }
    site.insert(engine_name, gzip(&engine.0)?);

    let files = site.paths().filter(|path| *path != ".nojekyll").map(String::from).collect();
    let manifest = Manifest { digest: digest(&site), files };
    // A browser installs a service worker anew only if its text has changed.
    let worker = assets.text("workers/offline.js").context("the service worker is built in")?;
    site.insert(SERVICE_WORKER, worker.replacen("SITE_DIGEST", &manifest.digest, 1).into_bytes());
    site.insert(MANIFEST, FORMAT.print(&manifest)?.into_bytes());
    Ok(site)
}

/// Writes a site or a static book, and deletes whatever else an earlier site left in `folder`. That
/// may hold an exercise that has since moved to a quiz. Other files stay.
pub fn write(book: &Files, folder: &Path) -> Result<()> {
    let mut earlier = Vec::new();
    if folder.join(MANIFEST).exists() {
        let path = folder.join(MANIFEST);
        let manifest = FORMAT.parse::<Manifest>(&text::decode(&disk::read(&path)?));
        earlier = manifest.with_context(|| format!("cannot use {}", path.display()))?.files;
        earlier.extend([SERVICE_WORKER, MANIFEST].map(String::from));
    }
    disk::write_all(book, folder)?;
    for name in earlier.iter().filter(|name| book.bytes(name).is_none()) {
        let is_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        let path = folder.join(name);
        if !is_inside || !path.is_file() {
            continue;
        }
        fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()))?;
        for parent in path.ancestors().skip(1).take_while(|parent| *parent != folder) {
            // This fails for a folder that still holds something.
            _ = fs::remove_dir(parent);
        }
    }
    Ok(())
}

/// The page undoes this itself, since a host may not compress what it does not know.
fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

fn digest(files: &Files) -> String {
    let mut hasher = Sha256::new();
    for path in files.paths() {
        let bytes = files.bytes(path).unwrap_or_default();
        hasher.update(format!("{path}\n{}\n", bytes.len()));
        hasher.update(bytes);
    }
    short(hasher)
}

fn short(hasher: Sha256) -> String {
    hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
