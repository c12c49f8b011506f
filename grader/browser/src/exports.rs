//! What the worker calls. Text goes in and comes out through one buffer in the module's memory.
//!
//! The only `unsafe` here is that of giving a function an unmangled name. That is sound because the
//! module is linked with nothing else, and no crate has another symbol that begins `asif_`.
#![allow(unsafe_code)]

use crate::Engine;
use anyhow::{Context, Result};
use course::bundle::ENGINE_MARK;
use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static ENGINE: RefCell<Option<Engine>> = RefCell::default();
}

/// Makes the buffer so long, for the worker to fill.
#[unsafe(no_mangle)]
extern "C" fn asif_reserve(length: usize) {
    BUFFER.set(vec![0; length]);
}

#[unsafe(no_mangle)]
extern "C" fn asif_address() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn asif_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Takes a course's bundle from the buffer.
#[unsafe(no_mangle)]
extern "C" fn asif_open() {
    // A panic ends in a trap, after which the worker finds its message in the buffer.
    std::panic::set_hook(Box::new(|panic| {
        BUFFER.set(format!("{panic}\n{ENGINE_MARK}").into_bytes());
    }));
    exchange(|bundle| {
        ENGINE.set(Some(Engine::open(bundle)?));
        Ok(Vec::new())
    });
}

/// Takes a [`Request`](crate::Request) from the buffer, and leaves its response there, both as JSON.
#[unsafe(no_mangle)]
extern "C" fn asif_respond() {
    exchange(|request| {
        let request = serde_json::from_str(request)?;
        let response = ENGINE.with_borrow_mut(|engine| Some(engine.as_mut()?.respond(request)));
        Ok(serde_json::to_vec(&response.context("no course is open")?)?)
    });
}

fn exchange(work: impl FnOnce(&str) -> Result<Vec<u8>>) {
    let input = BUFFER.take();
    BUFFER.set(work(&String::from_utf8_lossy(&input)).expect("the page and the engine agree"));
}
