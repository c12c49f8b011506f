//! Files for a sandboxed program, which has no file system.
//!
//! A name without a `/` is a file in the program's own memory, gone when it ends. Any other name
//! goes to the C library, and the sandbox stops the program there.

use libc::{FILE, c_char, c_int, off64_t, size_t, ssize_t};
use nix::errno::Errno;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::io::{Cursor, IsTerminal, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once};

const LARGEST_FILE: u64 = 64 << 20;

type Bytes = Arc<Mutex<Vec<u8>>>;

static ENABLED: AtomicBool = AtomicBool::new(false);
static FILES: Mutex<BTreeMap<CString, Bytes>> = Mutex::new(BTreeMap::new());

pub fn enable() {
    ENABLED.store(true, Ordering::Relaxed);
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("nothing panics while it holds a file")
}

/// `name` if it stands for a scratch file.
///
/// # Safety
/// `name` must be a C string.
unsafe fn scratch_name<'a>(name: *const c_char) -> Option<&'a CStr> {
    static NOTICE: Once = Once::new();
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) };
    if !ENABLED.load(Ordering::Relaxed) || name.to_bytes().contains(&b'/') {
        return None;
    }
    if std::io::stderr().is_terminal() {
        NOTICE
            .call_once(|| eprintln!("asif: files are in memory only; --no-sandbox uses real ones"));
    }
    Some(name)
}

pub unsafe extern "C" fn fopen(name: *const c_char, mode: *const c_char) -> *mut FILE {
    // SAFETY: the program answers for its own strings, in its own process.
    let (scratch, mode) = unsafe { (scratch_name(name), CStr::from_ptr(mode)) };
    let Some(name) = scratch else {
        // SAFETY: as above.
        return unsafe { libc::fopen(name, mode.as_ptr()) };
    };
    let mut files = lock(&FILES);
    let refusal = match (mode.to_bytes(), files.contains_key(name)) {
        ([b'r', ..], false) => Errno::ENOENT,
        ([b'w', rest @ ..], true) if rest.contains(&b'x') => Errno::EEXIST,
        _ => return open(Arc::clone(files.entry(name.into()).or_default()), mode),
    };
    refusal.set();
    std::ptr::null_mut()
}

/// glibc's own looks in `/tmp`, and finds nothing from inside the sandbox.
pub unsafe extern "C" fn tmpnam(buffer: *mut c_char) -> *mut c_char {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let name = format!("t{}-{:x}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let name = CString::new(name).expect("it has no zero byte");
    if buffer.is_null() {
        return name.into_raw();
    }
    // SAFETY: the program answers for its own buffer, and the name is shorter than `L_tmpnam`.
    unsafe { libc::strcpy(buffer, name.as_ptr()) }
}

pub extern "C" fn tmpfile() -> *mut FILE {
    if ENABLED.load(Ordering::Relaxed) {
        open(Bytes::default(), c"w+")
    } else {
        // SAFETY: it takes no arguments.
        unsafe { libc::tmpfile() }
    }
}

pub unsafe extern "C" fn remove(name: *const c_char) -> c_int {
    // SAFETY: the program answers for its own strings, in its own process.
    match unsafe { scratch_name(name) } {
        Some(name) => found(lock(&FILES).remove(name)),
        // SAFETY: as above.
        None => unsafe { libc::remove(name) },
    }
}

pub unsafe extern "C" fn rename(old: *const c_char, new: *const c_char) -> c_int {
    // SAFETY: the program answers for its own strings, in its own process.
    let Some((old, new)) = (unsafe { scratch_name(old).zip(scratch_name(new)) }) else {
        // SAFETY: as above.
        return unsafe { libc::rename(old, new) };
    };
    let mut files = lock(&FILES);
    found(files.remove(old).map(|bytes| files.insert(new.into(), bytes)))
}

fn found<T>(file: Option<T>) -> c_int {
    file.map_or_else(|| failure(Errno::ENOENT), |_| 0)
}

fn failure(cause: Errno) -> c_int {
    cause.set();
    -1
}

/// One open stream. glibc does the buffering, and calls the four functions below for the rest.
struct Stream {
    bytes: Bytes,
    position: u64,
    appends: bool,
}

#[repr(C)]
struct StreamFunctions {
    read: unsafe extern "C" fn(&mut Stream, *mut u8, size_t) -> ssize_t,
    write: unsafe extern "C" fn(&mut Stream, *const u8, size_t) -> ssize_t,
    seek: extern "C" fn(&mut Stream, &mut off64_t, c_int) -> c_int,
    close: unsafe extern "C" fn(*mut Stream) -> c_int,
}

unsafe extern "C" {
    fn fopencookie(
        stream: *mut libc::c_void,
        mode: *const c_char,
        functions: StreamFunctions,
    ) -> *mut FILE;
}

fn open(bytes: Bytes, mode: &CStr) -> *mut FILE {
    if mode.to_bytes().starts_with(b"w") {
        lock(&bytes).clear();
    }
    let stream =
        Box::new(Stream { bytes, position: 0, appends: mode.to_bytes().starts_with(b"a") });
    let functions = StreamFunctions { read, write, seek, close };
    // SAFETY: glibc hands the stream to one of these functions at a time, and to `close` last.
    unsafe { fopencookie(Box::into_raw(stream).cast(), mode.as_ptr(), functions) }
}

impl Stream {
    fn with_cursor<T>(&mut self, act: impl FnOnce(&mut Cursor<&mut Vec<u8>>) -> T) -> T {
        let mut bytes = lock(&self.bytes);
        let mut cursor = Cursor::new(&mut *bytes);
        cursor.set_position(self.position);
        let result = act(&mut cursor);
        self.position = cursor.position();
        result
    }
}

unsafe extern "C" fn read(stream: &mut Stream, into: *mut u8, size: size_t) -> ssize_t {
    // SAFETY: glibc passes a buffer of that size.
    let into = unsafe { std::slice::from_raw_parts_mut(into, size) };
    stream.with_cursor(|cursor| cursor.read(into).map_or(-1, |count| count as ssize_t))
}

unsafe extern "C" fn write(stream: &mut Stream, from: *const u8, size: size_t) -> ssize_t {
    // SAFETY: glibc passes a buffer of that size.
    let from = unsafe { std::slice::from_raw_parts(from, size) };
    if stream.appends {
        stream.position = lock(&stream.bytes).len() as u64;
    }
    if stream.position.saturating_add(size as u64) > LARGEST_FILE {
        Errno::EFBIG.set();
        return 0;
    }
    stream.with_cursor(|cursor| cursor.write(from).unwrap_or(0) as ssize_t)
}

extern "C" fn seek(stream: &mut Stream, offset: &mut off64_t, whence: c_int) -> c_int {
    let to = match (whence, u64::try_from(*offset)) {
        (libc::SEEK_SET, Ok(position)) => SeekFrom::Start(position),
        (libc::SEEK_CUR, _) => SeekFrom::Current(*offset),
        (libc::SEEK_END, _) => SeekFrom::End(*offset),
        _ => return failure(Errno::EINVAL),
    };
    let Ok(position) = stream.with_cursor(|cursor| cursor.seek(to)) else {
        return failure(Errno::EINVAL);
    };
    *offset = position as off64_t;
    0
}

unsafe extern "C" fn close(stream: *mut Stream) -> c_int {
    // SAFETY: `open` made this box, and glibc does not use it again.
    drop(unsafe { Box::from_raw(stream) });
    0
}
