//! The files and the stack that this computer gives the compiler.

use base::Host;
use corosensei::stack::DefaultStack;
use std::cell::Cell;
use std::fs::OpenOptions;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Only the pages that are touched cost anything.
const DEEP_STACK_BYTES: usize = 256 << 20;

thread_local! {
    static KEPT_STACK: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

pub struct Computer;

/// For a thread that will compile many times, and need not touch a new stack for each.
#[cfg(has_native)]
pub fn keep_a_stack() {
    KEPT_STACK.set(Some(deep_stack()));
}

fn deep_stack() -> DefaultStack {
    DefaultStack::new(DEEP_STACK_BYTES).expect("there is address space for a stack")
}

impl Host for Computer {
    fn canonical(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|real| !real.is_dir())
    }

    /// A pipe or a device is refused without waiting on it.
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        let file = options.read(true).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn write(&self, path: &Path, text: &str) -> io::Result<()> {
        std::fs::write(path, text)
    }

    fn on_a_deep_stack(&self, work: &mut dyn FnMut()) {
        let Some(mut stack) = KEPT_STACK.take() else {
            return corosensei::on_stack(deep_stack(), work);
        };
        corosensei::on_stack(&mut stack, work);
        KEPT_STACK.set(Some(stack));
    }
}
