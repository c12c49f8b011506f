//! Says whether this build can run programs on the processor.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(has_native)");
    let target = ["OS", "ARCH", "ENV"].map(|part| var(format!("CARGO_CFG_TARGET_{part}")));
    let suits = target.map(Result::unwrap_or_default) == ["linux", "x86_64", "gnu"];
    if suits && var("CARGO_FEATURE_NATIVE").is_ok() {
        println!("cargo::rustc-cfg=has_native");
    }
}
