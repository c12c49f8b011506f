//! What the forked child does: confine itself, and then become the program.
//!
//! `main` runs on a new thread. That gives it a stack of a known size and a heap that the compiler
//! has never used, so what it finds in uninitialized or freed memory is its own doing.

use super::sandbox::Sandbox;
use super::{crash, scratch_files, threads};
use crate::ir::Layout;
use crate::job::Limits;
use libc::{c_char, c_int, c_void};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigHandler, SigSet, Signal, signal};
use std::error::Error;
use std::ffi::CString;
use std::io::IsTerminal;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::ptr::null_mut;

const STACK_BYTES: usize = 8 << 20;
/// Larger than any frame, so that none can step over it.
const GUARD_BYTES: usize = 2 << 30;

/// The addresses of a loaded program's parts, and its command line.
pub struct Entry {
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
    limits: &Limits,
    sandbox: Option<&mut Sandbox>,
    captured: Option<[OwnedFd; 2]>,
) -> Result<(), Box<dyn Error>> {
    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    // What was printed before a crash is evidence, so captured output is not held back either.
    if captured.is_some() || std::io::stdout().is_terminal() {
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
    crash::install_handlers()?;

    limit(Resource::RLIMIT_CORE, 0)?;
    limit(Resource::RLIMIT_CPU, u64::MAX)?;
    if let Some(sandbox) = sandbox {
        limit(Resource::RLIMIT_DATA, limits.memory_bytes)?;
        scratch_files::enable();
        sandbox.enter().map_err(|cause| {
            format!(
                "the sandbox is unavailable ({cause}). It needs a Linux kernel with seccomp, as in WSL 2 \
                 or an x86-64 virtual machine; WSL 1 and emulated containers have none. For code that \
                 you trust, `asif run` and `asif measure` take --no-sandbox"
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

pub fn start(entry: &Entry) -> ! {
    if let Some(block) = entry.thread_block {
        threads::THREAD_BLOCK.get_or_init(|| block);
    }
    let (mut thread, mut attributes) = (0, MaybeUninit::uninit());
    // SAFETY: the attributes are initialized before use. `entry` outlives the thread, because this
    // frame is never unwound.
    unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), STACK_BYTES);
        libc::pthread_attr_setguardsize(attributes.as_mut_ptr(), GUARD_BYTES);
        let entry = std::ptr::from_ref(entry).cast_mut().cast();
        if threads::pthread_create(&mut thread, attributes.as_ptr(), run_main, entry) != 0 {
            libc::perror(c"asif: cannot start the program's thread".as_ptr());
            libc::abort();
        }
        // Signals sent to the process are for the program's own threads.
        _ = SigSet::all().thread_block();
        libc::pthread_join(thread, null_mut());
    }
    // `main` called `pthread_exit`, so the process lasts as long as any other thread does.
    threads::abandon()
}

unsafe extern "C-unwind" fn run_main(entry: *mut c_void) -> *mut c_void {
    type Main =
        unsafe extern "C-unwind" fn(c_int, *const *const c_char, *const *const c_char) -> c_int;
    // SAFETY: `start` passed a live `Entry`, whose addresses are those of compiled functions. What
    // they do is the program's own affair, in its own process.
    unsafe {
        let entry = &*entry.cast::<Entry>();
        let pointers = entry.arguments.iter().map(|argument| argument.as_ptr());
        let arguments = pointers.chain([std::ptr::null()]).collect::<Vec<_>>().leak();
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
