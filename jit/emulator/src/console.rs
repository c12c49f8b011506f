//! The standard streams. stdout holds text back as glibc's does, so a crash loses the same text.

use crate::halt::Outcome;
use std::io::{Read, Write};
use x64::{End, signal};

const BUFFER_BYTES: usize = 4096;

/// Where a program's input comes from, and where its output goes.
pub struct Streams<'a> {
    pub stdin: &'a mut dyn Read,
    /// stdout and stderr. Without them, output is captured.
    pub outputs: Option<[&'a mut dyn Write; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Stdout,
    Stderr,
}

/// Numbered as `setvbuf` takes it.
#[derive(Clone, Copy, strum::FromRepr)]
pub enum Buffering {
    Full,
    ByLine,
    None,
}

pub struct Console<'a, 's> {
    streams: &'a mut Streams<'s>,
    pub captured: [Vec<u8>; 2],
    most_captured: usize,
    pub buffering: Buffering,
    held_back: Vec<u8>,
    /// For descriptors 0, 1 and 2.
    is_open: [bool; 3],
}

impl<'a, 's> Console<'a, 's> {
    pub fn new(streams: &'a mut Streams<'s>, most_captured: usize) -> Console<'a, 's> {
        let (captured, held_back) = Default::default();
        let (buffering, is_open) = (Buffering::ByLine, [true; 3]);
        Console { streams, captured, most_captured, buffering, held_back, is_open }
    }

    /// How many bytes have gone to a captured stdout, or wait in its buffer.
    pub fn printed(&self) -> usize {
        self.captured[Output::Stdout as usize].len() + self.held_back.len()
    }

    /// What a descriptor writes to, if it can be written.
    pub fn output(&self, descriptor: i32) -> Option<Output> {
        match descriptor {
            1 if self.is_open[1] => Some(Output::Stdout),
            2 if self.is_open[2] => Some(Output::Stderr),
            _ => None,
        }
    }

    /// Whether the descriptor was open.
    pub fn close(&mut self, descriptor: i32) -> bool {
        if descriptor == 1 {
            self.held_back.clear();
        }
        let is_open = usize::try_from(descriptor).ok().and_then(|it| self.is_open.get_mut(it));
        is_open.is_some_and(std::mem::take)
    }

    /// The next byte of stdin. A prompt is shown first.
    pub fn read(&mut self) -> Outcome<Option<u8>> {
        if self.streams.outputs.is_some() {
            self.flush()?;
        }
        let mut byte = [0];
        let has_read = self.is_open[0] && self.streams.stdin.read_exact(&mut byte).is_ok();
        Ok(has_read.then_some(byte[0]))
    }

    /// Writes through the stream's buffer.
    pub fn print(&mut self, output: Output, bytes: &[u8]) -> Outcome {
        if output == Output::Stderr {
            return self.write(output, bytes);
        }
        let held = self.held_back.len();
        self.held_back.extend(bytes);
        let whole_buffers = self.held_back.len().saturating_sub(1) / BUFFER_BYTES * BUFFER_BYTES;
        let ready = match self.buffering {
            Buffering::Full => whole_buffers,
            Buffering::ByLine => match bytes.iter().rposition(|&byte| byte == b'\n') {
                Some(newline) => held + newline + 1,
                None => whole_buffers,
            },
            Buffering::None => self.held_back.len(),
        };
        self.release(ready)
    }

    pub fn flush(&mut self) -> Outcome {
        self.release(self.held_back.len())
    }

    fn release(&mut self, count: usize) -> Outcome {
        if count == 0 {
            return Ok(());
        }
        let ready: Vec<u8> = self.held_back.drain(..count).collect();
        self.write(Output::Stdout, &ready)
    }

    /// Writes at once.
    pub fn write(&mut self, output: Output, bytes: &[u8]) -> Outcome {
        if let Some(outputs) = &mut self.streams.outputs {
            let stream = &mut outputs[output as usize];
            let written = stream.write_all(bytes).and_then(|()| stream.flush());
            return written.map_err(|_| End::by_signal(signal::PIPE, None, None).into());
        }
        let total = self.captured[0].len() + self.captured[1].len() + bytes.len();
        let captured = &mut self.captured[output as usize];
        captured.extend(bytes.iter().take(self.most_captured - captured.len()));
        if total > self.most_captured {
            return Err(End::by_printing(self.most_captured).into());
        }
        Ok(())
    }
}
