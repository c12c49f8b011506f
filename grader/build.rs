//! Finds the built-in course and engine, rebuilds the binary when an embedded file changes, and links it.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    // `built-in/` holds links to the workspace's folders, because `cargo package` takes only what lies
    // under the package's own. On Windows, git usually checks a link out as a file of text.
    let root = if Path::new("built-in/exercises").is_dir() { "built-in" } else { ".." };
    println!("cargo::rustc-env=ASIF_BUILT_IN={root}");
    for folder in ["exercises", "quizzes", "book"] {
        println!("cargo::rerun-if-changed={root}/{folder}");
    }
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-env-changed=ASIF_BUILT_IN_ENGINE");
    println!("cargo::rustc-env=ASIF_ENGINE_FILE={}", engine().display());

    match env::var("TARGET").unwrap_or_default().as_str() {
        // Every run, and every graded answer, starts this binary. Were it position-independent, the
        // loader would first patch some 50,000 pointers, which takes as long as compiling a snippet.
        "x86_64-unknown-linux-gnu" => println!("cargo::rustc-link-arg-bins=-no-pie"),
        // The main thread gets the 8 MiB that other systems give it.
        target if target.ends_with("msvc") => println!("cargo::rustc-link-arg-bins=/STACK:8388608"),
        _ => {}
    }
}

/// The absolute path that `ASIF_BUILT_IN_ENGINE` gives, or else that of an empty file.
fn engine() -> PathBuf {
    env::var_os("ASIF_BUILT_IN_ENGINE").map(PathBuf::from).unwrap_or_else(|| {
        let empty = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("no-engine");
        if !empty.exists() {
            fs::write(&empty, []).expect("the build's folder can be written");
        }
        empty
    })
}
