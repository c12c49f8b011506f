//! The code of the program and of the library, decoded as it is first reached.
//!
//! No page of code can be written, so what has been decoded stays true.

use super::decode;
use super::instruction::{Instruction, Step};
use super::registers::THREAD_BLOCKS;
use crate::memory::locate;
use iced_x86::{Decoder, DecoderOptions};

/// A thread that is stopped in the middle of a block starts a new one there, so they are kept short.
const LONGEST_BLOCK: usize = 64;
const NOT_DECODED: u32 = u32::MAX;

pub struct Code {
    /// The program's and then the library's, as their regions are numbered.
    segments: [Segment; 2],
    blocks: Vec<Box<[Instruction]>>,
}

struct Segment {
    bytes: Vec<u8>,
    /// For each offset, the block that starts there.
    entries: Vec<u32>,
}

impl Code {
    pub fn new(segments: [Vec<u8>; 2]) -> Code {
        let segment = |bytes: Vec<u8>| Segment { entries: vec![NOT_DECODED; bytes.len()], bytes };
        Code { segments: segments.map(segment), blocks: Vec::new() }
    }

    /// The instructions from `address` to the next jump, or `None` if there is no code there.
    #[inline(always)]
    pub fn block(&mut self, address: u64) -> Step<Option<&[Instruction]>> {
        let (region, offset) = locate(address);
        let entry = self.segments.get(region).and_then(|it| it.entries.get(offset));
        let block = match entry {
            None => return Ok(None),
            Some(&NOT_DECODED) => self.decode(address)?,
            Some(&block) => block,
        };
        Ok(Some(&self.blocks[block as usize]))
    }

    #[cold]
    fn decode(&mut self, address: u64) -> Step<u32> {
        let (region, offset) = locate(address);
        let segment = &mut self.segments[region];
        let decoder = Decoder::with_ip(64, &segment.bytes[offset..], address, DecoderOptions::NONE);
        let mut block = Vec::new();
        for decoded in decoder.into_iter().take(LONGEST_BLOCK) {
            let instruction = match decode::translate(&decoded, THREAD_BLOCKS[region]) {
                Ok(instruction) => instruction,
                Err(fault) if block.is_empty() => return Err(fault),
                // It faults once it is reached, as the start of a block of its own.
                Err(_) => break,
            };
            block.push(instruction);
            if instruction.operation.ends_a_block() {
                break;
            }
        }
        segment.entries[offset] = self.blocks.len() as u32;
        self.blocks.push(block.into());
        Ok(segment.entries[offset])
    }
}
