//! The functions that have no machine code, because the emulator itself does their work.

use base::source::Name;
use clib::{Maths, Primitive};
use x64::Forbidden;

#[derive(Clone, Copy)]
pub enum Service {
    Primitive(Primitive),
    Process(ProcessPrimitive),
    Maths(Maths),
    /// The sandbox would stop the program here.
    Forbidden(Forbidden),
    Lacking,
}

/// The primitives that the abstract machine has no use for. The library's files say what they do.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum ProcessPrimitive {
    #[strum(serialize = "__sigsetjmp")]
    SetJumpWithMask,
    MallocUsableSize,
    Sqrtl,
    Fegetround,
    Fesetround,
    MachineClose,
    /// What a signal's handler returns to.
    MachineResume,
}

impl Service {
    fn named(name: &str) -> Service {
        let own = name.parse().ok().map(Service::Process);
        own.or_else(|| name.parse().ok().map(Service::Primitive))
            .or_else(|| Maths::find(name).map(Service::Maths))
            .or_else(|| forbidden(name).map(Service::Forbidden))
            .unwrap_or(Service::Lacking)
    }
}

fn forbidden(name: &str) -> Option<Forbidden> {
    Some(match name {
        "machine_forbid_opening" | "open" | "openat" | "creat" | "opendir" | "mkstemp" => {
            Forbidden::OpenFile
        }
        "machine_forbid_changing" | "unlink" | "mkdir" | "rmdir" | "chmod" => Forbidden::ChangeFile,
        "fork" | "vfork" | "system" | "popen" | "posix_spawn" | "execl" | "execle" | "execlp"
        | "execv" | "execve" | "execvp" => Forbidden::StartProcess,
        "socket" | "socketpair" | "connect" => Forbidden::UseNetwork,
        "machine_forbid_signalling" | "ptrace" => Forbidden::Signal,
        "machine_forbid_mapping" => Forbidden::MapMemory,
        _ => return None,
    })
}

/// The services that a program and its library import, each at an offset of its own.
#[derive(Default)]
pub struct ServiceTable(Vec<(Name, Service)>);

const SPACING: u64 = 16;

impl ServiceTable {
    pub fn offset(&mut self, name: &str) -> u64 {
        let index = self.0.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.0.push((name.into(), Service::named(name)));
            self.0.len() - 1
        });
        index as u64 * SPACING
    }

    pub fn at(&self, offset: u64) -> Option<&(Name, Service)> {
        self.0.get((offset / SPACING) as usize)
    }
}
