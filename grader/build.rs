//! Rebuilds the binary when an embedded file changes, and links it to start quickly.

fn main() {
    println!("cargo::rerun-if-changed=built-in");
    println!("cargo::rerun-if-changed=assets");
    // Every run, and every graded answer, starts this binary. Were it position-independent, the
    // loader would first patch some 50,000 pointers, which takes as long as compiling a snippet.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    println!("cargo::rerun-if-changed=templates");
}
