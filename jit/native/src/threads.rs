//! Starts the program's threads.
//!
//! Each, the one that runs `main` included, gets its own copy of the thread-locals, reached through `%gs`
//! because the C library owns `%fs`, and a spare stack on which a crash can still be reported when the
//! real one is used up.

use super::crash::{self, Trouble};
use ir::Layout;
use libc::{c_int, c_void, pthread_attr_t, pthread_t};
use std::mem::MaybeUninit;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Of `main`, and of each thread that asks for no other size.
pub const STACK_BYTES: usize = 8 << 20;
/// Any machine should have room for this many threads. A program that wants more takes its chances.
const ASSURED_THREADS: usize = 64;
const SIGNAL_STACK_BYTES: usize = 16 << 10;
const ARCH_SET_GS: c_int = 0x1001;

/// The address and layout of the initial thread-locals.
pub static THREAD_BLOCK: OnceLock<(usize, Layout)> = OnceLock::new();

/// `pthread_exit` and `longjmp` may leave it without returning.
pub type StartRoutine = unsafe extern "C-unwind" fn(*mut c_void) -> *mut c_void;

/// The C library would take the size from `ulimit -s`, which differs between machines.
pub fn set_default_stack() -> std::io::Result<()> {
    unsafe extern "C" {
        fn pthread_setattr_default_np(_: *const pthread_attr_t) -> c_int;
    }
    let mut attributes = MaybeUninit::uninit();
    // SAFETY: the attributes are initialized before use.
    let error = unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), STACK_BYTES);
        pthread_setattr_default_np(attributes.as_ptr())
    };
    if error == 0 { Ok(()) } else { Err(std::io::Error::from_raw_os_error(error)) }
}

/// The program's own `pthread_create`.
pub unsafe extern "C" fn pthread_create(
    thread: *mut pthread_t,
    attributes: *const pthread_attr_t,
    routine: StartRoutine,
    argument: *mut c_void,
) -> c_int {
    static STARTED: AtomicUsize = AtomicUsize::new(0);
    // SAFETY: the program answers for its own pointers.
    let error = unsafe { spawn(thread, attributes, routine, argument) };
    let is_ordinary = STARTED.fetch_add(1, Relaxed) < ASSURED_THREADS && attributes.is_null();
    let has_room = || memmap2::MmapMut::map_anon(2 * STACK_BYTES).is_ok();
    if error == libc::EAGAIN && is_ordinary && has_room() {
        crash::abandon_run(Trouble::NoThread);
    }
    error
}

/// # Safety
/// As for `pthread_create`.
unsafe fn spawn(
    thread: *mut pthread_t,
    attributes: *const pthread_attr_t,
    routine: StartRoutine,
    argument: *mut c_void,
) -> c_int {
    unsafe extern "C" {
        #[link_name = "pthread_create"]
        fn create(
            _: *mut pthread_t,
            _: *const pthread_attr_t,
            _: StartRoutine,
            _: *mut c_void,
        ) -> c_int;
    }
    let task = Box::into_raw(Box::new((routine, argument)));
    // SAFETY: the program answers for its own pointers, and the task is left for `begin`.
    unsafe { create(thread, attributes, begin, task.cast()) }
}

/// A C11 thread returns an `int` where a POSIX one returns a pointer: the same register.
pub unsafe extern "C" fn thrd_create(
    thread: *mut pthread_t,
    routine: StartRoutine,
    argument: *mut c_void,
) -> c_int {
    const THRD_ERROR: c_int = 2;
    // SAFETY: as above.
    let error = unsafe { pthread_create(thread, std::ptr::null(), routine, argument) };
    if error == 0 { 0 } else { THRD_ERROR }
}

unsafe extern "C-unwind" fn begin(task: *mut c_void) -> *mut c_void {
    // SAFETY: `spawn` made this box for this thread alone. It is not freed, so that the
    // program finds nothing of asif's in memory that it is given.
    let (routine, argument) = unsafe { task.cast::<(StartRoutine, *mut c_void)>().read() };
    // SAFETY: the program answers for its own code, in its own process.
    with_own_state(|| unsafe { routine(argument) })
}

/// Gives the calling thread its spare stack and its thread-locals, and runs `program` on it.
pub fn with_own_state<T>(program: impl FnOnce() -> T) -> T {
    let mut spare = MaybeUninit::<[u8; SIGNAL_STACK_BYTES]>::uninit();
    let stack = libc::stack_t {
        ss_sp: spare.as_mut_ptr().cast(),
        ss_flags: 0,
        ss_size: SIGNAL_STACK_BYTES,
    };
    // SAFETY: the spare stack lies in this frame, which outlasts all the program's code on this thread.
    unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
    if let Some(&(template, layout)) = THREAD_BLOCK.get() {
        copy_thread_locals(template as *const u8, layout);
    }
    let result = program();
    std::hint::black_box(&spare);
    result
}

/// The block is never freed, since the destructors of thread-specific keys may still use it.
fn copy_thread_locals(template: *const u8, Layout { size, align }: Layout) {
    let layout = std::alloc::Layout::from_size_align(size as usize, align as usize)
        .expect("the linker's layouts are valid");
    // SAFETY: the block holds at least a pointer, so it is not empty, and the template is as large.
    // Nothing else in the process uses `%gs`.
    unsafe {
        let block = std::alloc::alloc(layout);
        if block.is_null() {
            std::alloc::handle_alloc_error(layout);
        }
        block.copy_from_nonoverlapping(template, layout.size());
        block.cast::<*mut u8>().write(block);
        if libc::syscall(libc::SYS_arch_prctl, ARCH_SET_GS, block) != 0 {
            crash::abandon_run(Trouble::NoThreadLocals);
        }
    }
}
