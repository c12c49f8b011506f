//! The names that a program may import. Every executor must supply them, or refuse them by name.

/// The C library, with a newline on each side of every name.
const C_LIBRARY: &str = concat!("\n", include_str!("symbols.txt"));
const CXX_RUNTIME: [&str; 7] = [
    "operator new",
    "operator new[]",
    "operator delete",
    "operator delete[]",
    "__cxa_guard_acquire",
    "__cxa_guard_release",
    "__cxa_atexit",
];

// Imports by which a program's code may start again while it is running.
pub const STARTS_THREADS: [&str; 3] = ["pthread_create", "thrd_create", "clone"];
pub const SETS_HANDLERS: [&str; 2] = ["signal", "sigaction"];

/// Imports whose results differ from one run to the next.
pub const ASKS_THE_SYSTEM: [&str; 14] = [
    "clock",
    "clock_gettime",
    "getentropy",
    "getpid",
    "getppid",
    "getrandom",
    "getrusage",
    "gettid",
    "gettimeofday",
    "mkstemp",
    "syscall",
    "time",
    "timespec_get",
    "tmpnam",
];

/// Those of the C library, in order.
pub fn names() -> impl Iterator<Item = &'static str> {
    C_LIBRARY.split_whitespace()
}

/// Whether the C library has something of this name.
pub fn provides(name: &str) -> bool {
    !name.contains('\n') && C_LIBRARY.contains(&format!("\n{name}\n"))
}

pub fn can_import(name: &str) -> bool {
    CXX_RUNTIME.contains(&name) || provides(name)
}
