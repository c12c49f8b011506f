//! Rebuilds the binary when a file of the embedded course is added, changed or removed.

fn main() {
    println!("cargo::rerun-if-changed=course");
}
