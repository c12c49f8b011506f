//! The built-in headers, embedded from `include/`.
//!
//! They agree with glibc on x86-64 but say only what a program needs, so they are quick to read
//! and no answer depends on the headers of the host.

macro_rules! embed {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../../include/", $name)))),*] };
}

const HEADERS: &[(&str, &str)] = &embed!("stdbool.h");

pub fn text(name: &str) -> Option<&'static str> {
    HEADERS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

/// The names that a program may write. Those under `asif/` hold what the others share.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    HEADERS.iter().map(|(name, _)| *name).filter(|name| !name.starts_with("asif/"))
}

/// Why a well-known header is missing.
pub fn left_out(name: &str) -> Option<&'static str> {
    match name {
        "complex.h" => Some("complex numbers are not supported"),
        "conio.h" | "windows.h" => Some("it belongs to Windows, and programs here run on Linux"),
        "iostream" | "vector" | "string" | "bits/stdc++.h" => {
            Some("it belongs to C++, and this is C")
        }
        _ if name.ends_with("intrin.h") => Some("vector intrinsics are not supported"),
        _ => None,
    }
}
