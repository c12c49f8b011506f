//! Puts a program and its C library in memory, and binds their imports.

use crate::cpu::Code;
use crate::library::Library;
use crate::memory::{Fixed, Memory};
use crate::service::ServiceTable;
use base::Error;
use ir::Layout;
use x64::{Image, Pointer};

pub struct LoadedImages {
    pub code: Code,
    pub services: ServiceTable,
    /// What a thread's locals are copied from, for the program and for the library.
    pub thread_blocks: [Option<(u64, Layout)>; 2],
    /// Where `errno` is in the library's block.
    pub errno: u64,
    /// The addresses of the library's entry point and of its `exit`.
    pub start: u64,
    pub exit: u64,
}

pub fn load(program: &Image, memory: &mut Memory) -> Result<LoadedImages, Error> {
    let mut imports = Vec::new();
    for (_, pointer) in &program.pointers {
        if let Pointer::Import(name, _) = pointer {
            imports.push(without_brackets(name));
        }
    }
    let library = Library::providing(&imports);
    let in_library = |name: &str| library.offset(name).map(|at| Fixed::Library.start() + at);
    let mut services = ServiceTable::default();
    let mut resolve = |name: &str| {
        let name = without_brackets(name);
        in_library(name).unwrap_or_else(|| Fixed::Services.start() + services.offset(name))
    };
    let images = [(program, Fixed::Program), (&library.image, Fixed::Library)];
    let mut code = [Vec::new(), Vec::new()];
    for (image, region) in images {
        code[region as usize] = place(image, region, memory, &mut resolve)?;
    }
    let thread_blocks = images.map(|(image, region)| {
        image.thread_block.map(|(offset, layout)| (region.start() + offset, layout))
    });
    let [start, exit] = [clib::START, "exit"].map(|it| in_library(it).expect("it is always there"));
    let (code, errno) = (Code::new(code), library.errno());
    Ok(LoadedImages { code, services, thread_blocks, errno, start, exit })
}

/// `operator new[]` is `operator new`.
fn without_brackets(name: &str) -> &str {
    name.trim_end_matches("[]")
}

/// Gives the image's code, with its pointers filled in.
fn place(
    image: &Image,
    region: Fixed,
    memory: &mut Memory,
    resolve: &mut impl FnMut(&str) -> u64,
) -> Result<Vec<u8>, Error> {
    if !memory.grow(region, image.writable.end)? {
        let message = "the program's static objects take more memory than it may have";
        return Err(Error::System(message.into()));
    }
    let start = region.start();
    let bytes = memory.bytes_mut(start, image.writable.end).expect("it has just been mapped");
    let mut write = |offset: u64, data: &[u8]| {
        bytes[offset as usize..][..data.len()].copy_from_slice(data);
    };
    write(0, &image.code);
    for (offset, data) in &image.bytes {
        write(*offset, data);
    }
    for (offset, pointer) in &image.pointers {
        let address = match pointer {
            Pointer::Inside(offset) => start.wrapping_add(*offset),
            Pointer::Import(name, addend) => resolve(name).wrapping_add_signed(*addend),
        };
        write(*offset, &address.to_le_bytes());
    }
    let code = bytes[..image.code.len()].to_vec();
    memory.protect(region, image.writable.start, &image.counters);
    Ok(code)
}
