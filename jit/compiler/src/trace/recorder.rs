//! Makes a [`Recording`] of a run.

use super::objects::{Holder, Objects};
use super::register_log::{Finished, RegisterLog};
use super::site_table::{self, Effects};
use super::stack::Stacks;
use super::{MOST_STEPS, Site, ending, follow};
use crate::compile::Compilation;
use crate::executable::Executable;
use crate::replay::{
    Home, ObjectId, RecordedCall, Recording, Time, Touch, TouchKind, WORD, WordChange,
};
use base::{Error, Host, Job};
use emulator::Moment;
use iced_x86::Register;
use std::ops::{ControlFlow, Range};
use x64::Counting;

/// How much may be stored in a run, by the library too, counted in whole words.
const MOST_STORED_MEBIBYTES: usize = 32;
const MOST_WORDS: usize = (MOST_STORED_MEBIBYTES << 20) / WORD as usize;

/// Compiles `job`, and runs it on the emulator.
pub fn record(job: &Job, host: &dyn Host) -> Result<Recording, Error> {
    let mut job = job.clone();
    job.flags.debug_info = true;
    let mut compilation = Compilation::new(&job, host);
    let program = compilation.program().map_err(|error| compilation.failure(&error))?;
    let executable =
        Executable::new(&program, Counting::Off).map_err(|error| compilation.failure(&error))?;
    let (mut recording, mut objects) =
        (Recording::default(), Objects::new(&executable, &compilation.sources));
    let effects =
        site_table::describe(&executable, &compilation.sources, &mut objects, &mut recording);
    let mut recorder = Recorder {
        recording,
        objects,
        effects: &effects,
        registers: RegisterLog::new(),
        running: None,
        last_moments: Vec::new(),
    };
    let mut limit = None;
    let execution = follow(&compilation, &executable, |site, moment, stacks| {
        recorder.take(site, moment, stacks).map_break(|reason| limit = Some(reason))
    })?;
    let Recorder { mut recording, objects, registers, .. } = recorder;
    let ended = ending(&execution, &executable, &compilation);
    recording.is_cut_short = limit.is_some();
    recording.ending = match (limit, ended.stop) {
        (Some(limit), _) => format!("The run goes on, but only {limit} are followed."),
        (None, Some(stop)) => format!("The run ends here: {}.", stop.message),
        (None, None) => {
            format!("The program exits with code {}.", ended.exit_code.unwrap_or_default())
        }
    };
    if recording.steps.is_empty() {
        return Err(Error::System(format!(
            "There is nothing to step through. {}",
            recording.ending
        )));
    }
    recording.words.sort_unstable_by_key(|it| (it.address, it.time));
    Ok(Recording {
        objects: objects.all,
        registers: registers.histories,
        stdout: execution.stdout,
        ..recording
    })
}

struct Recorder<'a> {
    recording: Recording,
    objects: Objects,
    effects: &'a [Effects],
    registers: RegisterLog,
    running: Option<Running>,
    /// For each call, the last moment at which it was the innermost.
    last_moments: Vec<Time>,
}

/// The instruction that was about to run at the moment before.
#[derive(Clone, Copy)]
struct Running {
    site: usize,
    written: u32,
    loaded: Option<ObjectId>,
    stack_pointer: u64,
}

impl Recorder<'_> {
    /// To break is to name the limit that has been reached.
    fn take(&mut self, site: &Site, moment: Moment, stacks: &Stacks) -> ControlFlow<String> {
        let time = self.recording.steps.len() as Time;
        if u64::from(time) == MOST_STEPS {
            return ControlFlow::Break(format!(
                "its first {} million instructions",
                MOST_STEPS / 1_000_000
            ));
        }
        self.note_memory(time, moment)?;
        for &event in &moment.journal.heap {
            self.recording.unmapped.extend(self.objects.notice(event, time).map(|it| (time, it)));
        }
        if let Some(running) = self.running.filter(|it| self.effects[it.site].is_call) {
            self.note_library_stores(time - 1, running.stack_pointer, moment, stacks);
        }
        if moment.printed as u32 > self.recording.printed.last().map_or(0, |it| it.1) {
            self.recording.printed.push((time, moment.printed as u32));
        }
        let finished = self.running.map(|Running { site, written, loaded, .. }| Finished {
            effects: &self.effects[site],
            written,
            loaded,
        });
        self.registers.note_values(time, moment, finished);
        let stack_pointer = moment.register(Register::RSP);
        self.note_call(time, stack_pointer, stacks);

        let function = &mut self.recording.functions[site.function];
        function.registers |= site.used;
        let number = function.sites.start as usize + site.line;
        self.recording.steps.push(number as u32);
        self.registers.note_reads(&self.effects[number]);
        let loaded =
            self.effects[number].is_counted.then(|| self.note_accesses(time, site, moment, stacks));
        self.running = Some(Running {
            site: number,
            written: site.written,
            loaded: loaded.flatten(),
            stack_pointer,
        });
        ControlFlow::Continue(())
    }

    /// At the first moment that is the static objects and a return address, and afterwards whatever was written.
    fn note_memory(&mut self, time: Time, moment: Moment) -> ControlFlow<String> {
        let words = &mut self.recording.words;
        let mut note = |extent: Range<u64>| {
            for address in (extent.start - extent.start % WORD..extent.end).step_by(WORD as usize) {
                let value = moment.word(address);
                if time > 0 && words.len() >= MOST_WORDS {
                    return ControlFlow::Break(format!(
                        "its first {MOST_STORED_MEBIBYTES} MiB of stores"
                    ));
                } else if time > 0 || value != 0 {
                    words.push(WordChange { address, time, value });
                }
            }
            ControlFlow::Continue(())
        };
        if time == 0 {
            let return_address = moment.register(Register::RSP);
            note(return_address..return_address + WORD)?;
            for object in &self.objects.all {
                if let Home::Static { address, bytes, .. } = object.home {
                    note(address..address + bytes)?;
                }
            }
        }
        for extent in moment.journal.written.iter() {
            note(extent.clone())?;
        }
        ControlFlow::Continue(())
    }

    /// What lies below the caller's `stack_pointer` is the library's own frames.
    fn note_library_stores(
        &mut self,
        time: Time,
        stack_pointer: u64,
        moment: Moment,
        stacks: &Stacks,
    ) {
        for written in moment.journal.written.iter() {
            let is_on_stack = written.start >> 32 == stack_pointer >> 32;
            let mut address =
                if is_on_stack { written.start.max(stack_pointer) } else { written.start };
            while address < written.end {
                let Some(holder) = self.objects.holding(address, stacks) else {
                    address = (address + 1).next_multiple_of(WORD);
                    continue;
                };
                let end = holder.extent.end.min(written.end);
                self.touch(time, TouchKind::LibraryStore, address..end, Some(&holder));
                address = end;
            }
        }
    }

    fn note_call(&mut self, time: Time, stack_pointer: u64, stacks: &Stacks) {
        let Some(call) = stacks.around(stack_pointer) else { return };
        let Recording { calls, turns, .. } = &mut self.recording;
        if turns.last().is_none_or(|it| it.1 != call.number) {
            turns.push((time, call.number));
            self.registers.begin_turn(time, self.last_moments.get(call.number as usize).copied());
        }
        if call.number as usize == calls.len() {
            calls.push(RecordedCall {
                function: call.function as u32,
                top: call.top,
                caller: call.caller,
            });
            self.last_moments.push(time);
        }
        self.last_moments[call.number as usize] = time;
    }

    /// Gives the object that is loaded whole, if one is.
    fn note_accesses(
        &mut self,
        time: Time,
        site: &Site,
        moment: Moment,
        stacks: &Stacks,
    ) -> Option<ObjectId> {
        let mut loaded = None;
        for access in site.accesses(moment) {
            let extent = access.address..access.address.saturating_add(access.bytes);
            let holder = self.objects.holding(access.address, stacks);
            if access.reads {
                loaded = holder.as_ref().filter(|it| it.extent == extent).map(|it| it.id);
                self.touch(time, TouchKind::Load, extent.clone(), holder.as_ref());
            }
            if access.writes {
                self.touch(time, TouchKind::Store, extent, holder.as_ref());
            }
        }
        loaded
    }

    fn touch(&mut self, time: Time, kind: TouchKind, extent: Range<u64>, holder: Option<&Holder>) {
        if let Some(holder) = holder {
            self.objects.all[holder.id as usize].touches += 1;
        }
        self.recording.touches.push(Touch {
            time,
            kind,
            object: holder.map(|it| it.id),
            offset: holder.map_or(0, |it| (extent.start - it.extent.start) as u32),
            bytes: (extent.end - extent.start) as u32,
            address: extent.start,
        });
    }
}
