//! The three functions of a C++ runtime that programs here need, so that the host need not have one.
//!
//! A guard is eight bytes. The Itanium ABI (3.3.3) gives the first to the generated code, which
//! reads it without a call, and leaves the rest to the runtime.

use libc::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

#[repr(C)]
pub struct StaticGuard {
    is_done: AtomicBool,
    is_taken: AtomicBool,
}

static LOCK: Mutex<()> = Mutex::new(());
static RELEASED: Condvar = Condvar::new();

/// Whether the caller is the one to initialize the object. Waits while another thread is doing so.
pub extern "C" fn guard_acquire(guard: &StaticGuard) -> c_int {
    let lock = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    let _lock = RELEASED.wait_while(lock, |()| guard.is_taken.load(Ordering::Relaxed));
    let is_first = !guard.is_done.load(Ordering::Acquire);
    guard.is_taken.store(is_first, Ordering::Relaxed);
    is_first.into()
}

pub extern "C" fn guard_release(guard: &StaticGuard) {
    let _lock = LOCK.lock();
    guard.is_done.store(true, Ordering::Release);
    guard.is_taken.store(false, Ordering::Relaxed);
    RELEASED.notify_all();
}

/// With no exceptions to throw, running out of memory ends the program.
pub extern "C" fn operator_new(size: usize) -> *mut c_void {
    // SAFETY: any size may be asked for.
    let memory = unsafe { libc::malloc(size) };
    if memory.is_null() {
        std::process::abort();
    }
    memory
}
