//! What the forked child does: confine itself, and then become the program.
//!
//! `main` runs on the child's one thread, as in any process, but on a new stack of a known size.

use super::sandbox::Sandbox;
use super::threads::STACK_BYTES;
use super::{crash, heap, process, scratch_files, threads};
use base::job::Limits;
use ir::Layout;
use libc::{c_char, c_int};
use nix::sys::mman::{MapFlags, ProtFlags, mmap_anonymous, mprotect};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigHandler, SigSet, Signal, signal};
use nix::unistd::Pid;
use std::error::Error;
use std::ffi::CString;
use std::fmt::Display;
use std::io::{self, IsTerminal, PipeWriter, Write};
use std::num::NonZeroUsize;
use std::os::fd::OwnedFd;
use std::ptr::null_mut;

/// Larger than any frame, so that none can step over it.
const GUARD_BYTES: usize = 2 << 30;
/// Left free at the top of the stack. Otherwise `main`'s arrays would lie at the end of a page, where
/// `strcmp` and its kin take a slow path.
const HEADROOM: usize = 2 << 10;

/// The addresses of a loaded program's parts, and its command line.
pub struct EntryPoints {
    pub main: usize,
    /// In the order that they run.
    pub constructors: Vec<usize>,
    /// In the opposite order to that in which they run.
    pub destructors: Vec<usize>,
    pub thread_block: Option<(usize, Layout)>,
    pub arguments: Vec<CString>,
}

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    static environ: *const *const c_char;
}

/// Everything that can fail before the program starts. `captured` replaces stdout and stderr.
pub fn prepare(
    parent: Pid,
    limits: &Limits,
    sandbox: Option<&mut Sandbox>,
    captured: Option<[OwnedFd; 2]>,
) -> Result<(), Box<dyn Error>> {
    process::die_with(parent)?;
    // What was printed before a crash is evidence, so captured output is not held back either.
    let is_measured = captured.is_some();
    if is_measured || io::stdout().is_terminal() {
        // SAFETY: nothing has used the C library's stdout yet.
        unsafe { libc::setvbuf(stdout, null_mut(), libc::_IOLBF, 0) };
    }
    if let Some([output, errors]) = captured {
        nix::unistd::dup2_stdout(output)?;
        nix::unistd::dup2_stderr(errors)?;
    }
    // SAFETY: restoring a default action runs no code of ours.
    unsafe { signal(Signal::SIGPIPE, SigHandler::SigDfl)? };
    SigSet::empty().thread_set_mask()?;
    crash::install_handlers(is_measured)?;
    threads::set_default_stack()?;

    limit(Resource::RLIMIT_CORE, 0)?;
    limit(Resource::RLIMIT_CPU, u64::MAX)?;
    if let Some(sandbox) = sandbox {
        limit(Resource::RLIMIT_DATA, limits.memory_bytes)?;
        scratch_files::enable();
        sandbox.enter().map_err(|cause| {
            format!(
                "the sandbox is unavailable ({cause}). It needs a Linux kernel with seccomp, as in WSL 2 \
                 or an x86-64 virtual machine; WSL 1 and emulated containers have none. Use \
                 `--executor emulated` or, for code that you trust, --no-sandbox"
            )
        })?;
    }
    Ok(())
}

/// Sets a limit, or as near to it as this process is allowed.
pub fn limit(resource: Resource, wanted: u64) -> nix::Result<()> {
    let (_, hard) = getrlimit(resource)?;
    setrlimit(resource, wanted.min(hard), hard)
}

/// Tells the supervisor why the program could not be started.
pub fn give_up(mut reporter: &PipeWriter, failure: &dyn Display) -> ! {
    _ = write!(reporter, "{failure}");
    // SAFETY: the child ends here, without running the parent's exit handlers.
    unsafe { libc::_exit(1) }
}

/// The guard is never writable, even for a moment, so it does not count toward the limit on memory.
/// One that the C library makes may be.
fn map_stack() -> nix::Result<*mut u8> {
    let length = NonZeroUsize::new(GUARD_BYTES + STACK_BYTES).expect("a stack is not empty");
    let flags = MapFlags::MAP_PRIVATE | MapFlags::MAP_NORESERVE | MapFlags::MAP_STACK;
    // SAFETY: the mapping is new, and the part that is opened lies inside it.
    unsafe {
        let stack =
            mmap_anonymous(None, length, ProtFlags::PROT_NONE, flags)?.byte_add(GUARD_BYTES);
        mprotect(stack, STACK_BYTES, ProtFlags::PROT_READ | ProtFlags::PROT_WRITE)?;
        Ok(stack.as_ptr().cast())
    }
}

pub fn start(entry: &EntryPoints, reporter: PipeWriter) -> ! {
    if let Some(block) = entry.thread_block {
        threads::THREAD_BLOCK.get_or_init(|| block);
    }
    let stack = map_stack().unwrap_or_else(|cause| {
        give_up(&reporter, &format_args!("cannot make the program's stack ({cause})"))
    });
    // From here on the program's own code runs, and only asif may report a failure.
    drop(reporter);
    let program = || threads::with_own_state(|| run_main(entry));
    // SAFETY: the stack is aligned and never unmapped. `pthread_exit` unwinds no further than the
    // program's own frames, which have no tables for it, and nothing here waits to be dropped.
    unsafe { psm::replace_stack(stack, STACK_BYTES - HEADROOM, program) }
}

fn run_main(entry: &EntryPoints) {
    type Main =
        unsafe extern "C-unwind" fn(c_int, *const *const c_char, *const *const c_char) -> c_int;
    let pointers = entry.arguments.iter().map(|argument| argument.as_ptr());
    let arguments = pointers.chain([std::ptr::null()]).collect::<Vec<_>>().leak();
    heap::use_up();
    // SAFETY: the addresses are those of compiled functions. What they do is the program's own
    // affair, in its own process.
    unsafe {
        let call = |address: usize| {
            let function = std::mem::transmute::<usize, Main>(address);
            function(entry.arguments.len() as c_int, arguments.as_ptr(), environ)
        };
        for &destructor in &entry.destructors {
            libc::atexit(std::mem::transmute::<usize, extern "C" fn()>(destructor));
        }
        nix::errno::Errno::clear();
        for &constructor in &entry.constructors {
            call(constructor);
        }
        libc::exit(call(entry.main))
    }
}
