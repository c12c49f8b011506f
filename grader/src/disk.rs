//! Files and folders, and the ones that are built into the binary.

use anyhow::{Context, Result, ensure};
use course::content::Course;
use course::files::Files;
use include_dir::{Dir, DirEntry, include_dir};
use path_slash::PathExt;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use walkdir::WalkDir;

/// In the order of [`Course::FOLDERS`]. The build script says where they are.
static BUILT_IN: [Dir; 3] = [
    include_dir!("$CARGO_MANIFEST_DIR/$ASIF_BUILT_IN/exercises"),
    include_dir!("$CARGO_MANIFEST_DIR/$ASIF_BUILT_IN/quizzes"),
    include_dir!("$CARGO_MANIFEST_DIR/$ASIF_BUILT_IN/book"),
];

const MAX_FILE_MEBIBYTES: u64 = 64;

/// The contents of a file, or of a pipe, that is not absurdly large.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let (limit, mut bytes) = (MAX_FILE_MEBIBYTES << 20, Vec::new());
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= limit, "{} is over {MAX_FILE_MEBIBYTES} MiB", path.display());
    Ok(bytes)
}

/// Replaces a file in one step, so that a kill leaves the old contents or the new. Only its owner
/// can read it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        if path.exists() && !path.is_file() {
            return Ok(fs::write(path, bytes)?);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes).and_then(|()| file.as_file().sync_all())?;
        anyhow::Ok(file.persist(&path).map(drop)?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// The course in `root`, or the built-in one.
pub fn course(root: Option<&Path>) -> Result<Course> {
    let mut files = Files::default();
    let Some(root) = root else {
        for (name, folder) in Course::FOLDERS.into_iter().zip(&BUILT_IN) {
            add_embedded_under(&mut files, Path::new(name), folder);
        }
        return Ok(Course::of(files, None));
    };
    let shown = root.display();
    ensure!(root.is_dir(), "cannot open the course {shown}: there is no such folder");
    ensure!(
        root.join("exercises").is_dir(),
        "{shown} is not a course: it has no exercises/ folder"
    );
    for folder in Course::FOLDERS {
        if root.join(folder).is_dir() {
            add_folder(&mut files, root, folder)?;
        }
    }
    Ok(Course::of(files, Some(root)))
}

pub fn add_embedded(files: &mut Files, folder: &'static Dir) {
    add_embedded_under(files, Path::new(""), folder);
}

fn add_embedded_under(files: &mut Files, parent: &Path, folder: &'static Dir) {
    let mut pending: Vec<&DirEntry> = folder.entries().iter().collect();
    while let Some(entry) = pending.pop() {
        pending.extend(entry.children());
        if let Some(file) = entry.as_file() {
            files.insert(parent.join(file.path()).to_slash_lossy(), file.contents());
        }
    }
}

/// Adds the files that [`walk`] finds under `root/folder`.
pub fn add_folder(files: &mut Files, root: &Path, folder: &str) -> Result<()> {
    for entry in walk(&root.join(folder)) {
        let path = entry?.into_path();
        files.insert(path.strip_prefix(root)?.to_slash_lossy(), read(&path)?);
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

pub fn write_all(files: &Files, root: &Path) -> Result<()> {
    for name in files.paths() {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(root))
            .and_then(|()| fs::write(&path, files.bytes(name).unwrap_or_default()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_built_in_course_has_no_orphan() {
        assert_eq!(super::course(None).unwrap().orphans(), []);
    }
}
