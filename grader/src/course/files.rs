//! A tree of files held in memory, so that the built-in course and one on disk are read alike.

use crate::text;
use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry, include_dir};
use std::{borrow::Cow, collections::BTreeMap, fs, path::Path};
use walkdir::WalkDir;

/// `course/` holds links to the workspace's `book/`, `exercises/` and `quizzes/`, because
/// `cargo package` takes only what lies under the package's own folder.
static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/course");

/// Contents by relative path, with `/` between the parts.
#[derive(Clone, Default, PartialEq)]
pub struct Files(BTreeMap<String, Cow<'static, [u8]>>);

impl Files {
    pub fn built_in() -> Files {
        let mut files = Files::default();
        files.add_embedded(&BUILT_IN);
        files
    }

    pub fn add_embedded(&mut self, folder: &'static Dir) {
        let mut pending: Vec<&DirEntry> = folder.entries().iter().collect();
        while let Some(entry) = pending.pop() {
            pending.extend(entry.children());
            if let Some(file) = entry.as_file() {
                self.insert(file.path().to_string_lossy(), file.contents());
            }
        }
    }

    /// Adds the files that [`Files::walk`] finds under `root/folder`.
    pub fn read_folder(&mut self, root: &Path, folder: &str) -> Result<()> {
        for entry in Files::walk(&root.join(folder)) {
            let path = entry?.into_path();
            self.insert(path.strip_prefix(root)?.to_string_lossy(), text::read(&path)?);
        }
        Ok(())
    }

    /// The files under `folder`, in order, except the hidden ones that editors and archivers leave.
    pub fn walk(
        folder: &Path,
    ) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> + use<> {
        fn is_hidden(path: &Path) -> bool {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        }
        let entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
        let entries = entries.into_iter().filter_entry(|entry| !is_hidden(entry.path()));
        entries.filter(|entry| match entry {
            Ok(entry) => entry.file_type().is_file(),
            // A link to nowhere, such as Emacs's lock, fails before `filter_entry` sees it.
            Err(error) => !error.path().is_some_and(is_hidden),
        })
    }

    pub fn write_to(&self, root: &Path) -> Result<()> {
        for (name, bytes) in &self.0 {
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap_or(root))
                .and_then(|()| fs::write(&path, bytes))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    pub fn insert(&mut self, path: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) {
        self.0.insert(path.into(), bytes.into());
    }

    pub fn bytes(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(AsRef::as_ref)
    }

    pub fn text(&self, path: &str) -> Option<String> {
        self.bytes(path).map(text::decode)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The paths of everything under `folder`, relative to it.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = format!("{folder}/");
        self.0.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix))
    }
}
