//! Sets the size of the engine's stack and memory.

fn main() {
    if std::env::var("TARGET").unwrap_or_default().starts_with("wasm32") {
        // The part of each frame that lies in memory must never run out before the browser's own stack.
        println!("cargo::rustc-link-arg=-zstack-size={}", 16 << 20);
        println!("cargo::rustc-link-arg=--max-memory={}", 2u64 << 30);
    }
}
