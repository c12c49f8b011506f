//! The little that compiling needs of the system that it runs on.

use std::io;
use std::path::{Path, PathBuf};

/// Files are asked for only by a job whose includes are [`FileSystem`](crate::Includes::FileSystem).
pub trait Host {
    /// One name for every spelling of a file's path. `None` if there is no such file.
    fn canonical(&self, path: &Path) -> Option<PathBuf>;

    /// The first `most` bytes of a regular file.
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>>;

    fn write(&self, path: &Path, text: &str) -> io::Result<()>;

    /// Calls `work` once, with room to recurse as deep as the front end's limits allow.
    fn on_a_deep_stack(&self, work: &mut dyn FnMut());
}

impl dyn Host + '_ {
    /// The result of `work`, done [on a deep stack](Host::on_a_deep_stack).
    pub fn recursing<T>(&self, mut work: impl FnMut() -> T) -> T {
        let mut result = None;
        self.on_a_deep_stack(&mut || result = Some(work()));
        result.expect("a host does the work")
    }
}

/// A host with no files, and no stack but the caller's.
pub struct Bare;

impl Host for Bare {
    fn canonical(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn read(&self, _: &Path, _: u64) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn write(&self, _: &Path, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn on_a_deep_stack(&self, work: &mut dyn FnMut()) {
        work();
    }
}
