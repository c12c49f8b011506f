//! The built-in headers, embedded from `include/`.
//!
//! They agree with glibc on x86-64 but say only what a program needs, so they are quick to read
//! and no answer depends on the headers of the host.

macro_rules! embed {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../include/", $name)))),*] };
}

const HEADERS: &[(&str, &str)] = &embed!(
    "alloca.h" "asif/base.h" "asif/mbstate.h" "asif/modes.h" "asif/pass.h"
    "asif/sigset.h" "asif/timespec.h"
    "assert.h" "ctype.h" "endian.h" "errno.h" "fcntl.h" "fenv.h" "float.h" "inttypes.h" "iso646.h"
    "limits.h" "locale.h" "malloc.h" "math.h" "memory.h" "pthread.h" "sched.h" "semaphore.h"
    "setjmp.h" "signal.h" "stdalign.h" "stdarg.h" "stdatomic.h" "stdbool.h" "stdckdint.h"
    "stddef.h" "stdint.h" "stdio.h" "stdlib.h" "stdnoreturn.h" "string.h" "strings.h"
    "sys/mman.h" "sys/param.h" "sys/stat.h" "sys/time.h" "sys/types.h" "sys/wait.h" "tgmath.h"
    "threads.h" "time.h" "uchar.h" "unistd.h" "wchar.h" "wctype.h"
);

const CXX_HEADERS: &[(&str, &str)] = &embed!(
    "c++/algorithm" "c++/array" "c++/cassert" "c++/cctype" "c++/cerrno" "c++/cfloat" "c++/cinttypes"
    "c++/climits" "c++/cmath" "c++/cstdarg" "c++/cstddef" "c++/cstdint" "c++/cstdio" "c++/cstdlib"
    "c++/cstring" "c++/ctime" "c++/functional" "c++/initializer_list" "c++/iomanip" "c++/iostream"
    "c++/iterator" "c++/math.h" "c++/memory" "c++/new" "c++/numeric" "c++/optional" "c++/stdlib.h"
    "c++/string" "c++/string_view" "c++/utility" "c++/vector"
);

/// C++ wraps a few of C's headers under their own names, and reaches the originals as `c/name`.
pub fn text(name: &str, is_cxx: bool) -> Option<&'static str> {
    let own =
        CXX_HEADERS.iter().find(|(known, _)| is_cxx && known.strip_prefix("c++/") == Some(name));
    let name = name.strip_prefix("c/").filter(|_| is_cxx).unwrap_or(name);
    own.or_else(|| HEADERS.iter().find(|(known, _)| *known == name)).map(|(_, text)| *text)
}

/// The C++ header that declares `std::name`.
pub fn cxx_header_of(name: &str) -> Option<&'static str> {
    // Each begins with a comment that lists what it declares.
    let declares =
        |text: &str| text.split_whitespace().take_while(|&it| it != "*/").any(|it| it == name);
    CXX_HEADERS.iter().find(|(_, text)| declares(text))?.0.strip_prefix("c++/")
}

/// The names that a program may write. Those under `asif/` are no part of the library.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    HEADERS.iter().map(|(name, _)| *name).filter(|name| !name.starts_with("asif/"))
}

/// Why a well-known header is missing.
pub fn left_out(name: &str) -> Option<&'static str> {
    match name {
        "complex.h" => Some("complex numbers are not supported"),
        "conio.h" | "windows.h" => Some("it belongs to Windows, and programs here run on Linux"),
        _ if name == "bits/stdc++.h" || text(name, true).is_some() => {
            Some("it belongs to C++, and this is C")
        }
        _ if name.ends_with("intrin.h") => Some("vector intrinsics are not supported"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::names;
    use crate::preprocessor::preprocess;
    use crate::token::{Token, TokenKind};
    use base::source::SourceMap;
    use base::{Flags, Job};

    /// The functions and objects that `tokens` declare. In these headers, such a name stands
    /// outside all brackets, and either opens a parameter list or is in an `extern` declaration.
    fn declared(tokens: &[Token]) -> Vec<&str> {
        let (mut found, mut depth, mut first) = (Vec::new(), 0, "");
        for [before, token, after] in tokens.array_windows() {
            match token.text.as_str() {
                "(" | "{" => depth += 1,
                ")" | "}" => depth -= 1,
                word if depth == 0 && before.text == ";" => first = word,
                name if depth == 0 && token.kind == TokenKind::Identifier => {
                    let function = after.text == "(" && first != "typedef";
                    let object = first == "extern" && (after.text == "," || after.text == ";");
                    found.extend((function || object).then_some(name));
                }
                _ => {}
            }
        }
        found
    }

    #[test]
    fn the_loader_allows_all_that_the_headers_declare() {
        let allowed: Vec<&str> = base::library::names().collect();
        assert!(allowed.is_sorted_by(|a, b| a < b));
        assert!(!allowed.iter().any(|name| name.starts_with("dl")));

        let includes: String = names().map(|name| format!("#include <{name}>\n")).collect();
        let mut sources = SourceMap::default();
        let file = sources.add("all.c", &format!("#define _GNU_SOURCE\n;\n{includes}"), false);
        let job = Job::new(Vec::new(), Flags::default());
        let tokens =
            preprocess(file, &job, &base::host::Bare, &mut sources, &mut Vec::new()).unwrap();
        let declared = declared(&tokens);
        assert!(["printf", "stderr", "powl"].iter().all(|name| declared.contains(name)));
        let missing: Vec<_> = declared.iter().filter(|name| !allowed.contains(name)).collect();
        assert!(missing.is_empty(), "symbols.txt lacks {missing:?}");
    }
}
