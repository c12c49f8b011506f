//! The C library that programs link against: the host's own, with a few
//! functions supplied or wrapped here.

use super::{cxx, scratch_files, threads};
use libc::{c_int, c_void};
use std::ffi::CString;
use std::io;

/// What an image's import stands for.
pub fn address(name: &str) -> io::Result<u64> {
    let supplied = match name {
        // glibc keeps this one in a static library, out of `dlsym`'s sight.
        "atexit" => libc::atexit as *const (),
        "explicit_bzero" => explicit_bzero as *const (),
        "memset_explicit" => memset_explicit as *const (),
        "memset_s" => memset_s as *const (),
        "pthread_create" => threads::pthread_create as *const (),
        "thrd_create" => threads::thrd_create as *const (),
        "fopen" => scratch_files::fopen as *const (),
        "tmpfile" => scratch_files::tmpfile as *const (),
        "tmpnam" => scratch_files::tmpnam as *const (),
        "remove" => scratch_files::remove as *const (),
        "rename" => scratch_files::rename as *const (),
        "operator new" | "operator new[]" => cxx::operator_new as *const (),
        "operator delete" | "operator delete[]" => libc::free as *const (),
        "__cxa_guard_acquire" => cxx::guard_acquire as *const (),
        "__cxa_guard_release" => cxx::guard_release as *const (),
        _ => {
            let lack = || io::Error::other(format!("this machine's C library has no `{name}`"));
            return from_host(name).ok_or_else(lack);
        }
    };
    Ok(supplied as u64)
}

fn from_host(name: &str) -> Option<u64> {
    let name = CString::new(name).ok()?;
    let search = |library: *mut c_void| {
        // SAFETY: the handle is a real or a default one, and the name is a C string.
        let address = unsafe { libc::dlsym(library, name.as_ptr()) };
        (!address.is_null()).then_some(address as u64)
    };
    // SAFETY: loading the maths library runs nothing but its own initializers.
    let maths = || unsafe { libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_LAZY) };
    search(libc::RTLD_DEFAULT).or_else(|| search(maths()))
}

// The optimizer cannot see into these three, which is all that makes them different from `memset`.

unsafe extern "C" fn explicit_bzero(to: *mut c_void, size: usize) {
    // SAFETY: the program answers for its own pointers, in its own process.
    unsafe { memset_explicit(to, 0, size) };
}

unsafe extern "C" fn memset_explicit(to: *mut c_void, byte: c_int, size: usize) -> *mut c_void {
    // SAFETY: as above.
    unsafe { libc::memset(to, byte, size) }
}

/// C11 K.3.7.4.1: asked for too much, it still fills all the room that there is.
unsafe extern "C" fn memset_s(to: *mut c_void, room: usize, byte: c_int, size: usize) -> c_int {
    const RSIZE_MAX: usize = usize::MAX >> 1;
    if to.is_null() {
        return libc::EINVAL;
    }
    if room > RSIZE_MAX {
        return libc::E2BIG;
    }
    // SAFETY: as above.
    unsafe { memset_explicit(to, byte, size.min(room)) };
    if size > room { libc::EOVERFLOW } else { 0 }
}
