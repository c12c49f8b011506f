//! Where workers come from when programs run natively.
//!
//! Starting the binary and touching the compiler's pages takes longer than a small job does, so a
//! resident answers request after request. No program runs on the processor there, where it could look
//! about at what earlier jobs have left. That is for the resident's own [`fork_server`].

use super::pool::{self, Helper, Role};
use super::{COMPILER_BYTES, Worker, WorkerReply, fork_server};
use cpu_time::ProcessTime;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::Resource;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::time::Duration;

const ROLE: Role = Role {
    name: "resident",
    // Each job frees thousands of small blocks that the next will want. glibc would keep seven of a size.
    environment: &[(
        "GLIBC_TUNABLES",
        "glibc.malloc.tcache_count=4096:glibc.malloc.top_pad=4194304",
    )],
};
/// A resident retires once it has worked for so long, and gives back whatever memory it has come to hold.
const WORKING_LIFE: Duration = Duration::from_secs(4);

/// `request` must be one line.
pub fn ask(worker: Worker, request: &str) -> io::Result<WorkerReply> {
    match worker {
        Worker::Any => Helper::any(ROLE)?.ask(request, WORKING_LIFE),
        Worker::Fresh => Helper::new(ROLE)?.ask(request, Duration::ZERO),
    }
}

/// Has this worker stopped once it has computed for so much longer.
pub fn confine(seconds: u64) -> io::Result<()> {
    let used = ProcessTime::try_now()?.as_duration().as_secs_f64().round() as u64;
    Ok(native::limit(Resource::RLIMIT_CPU, seconds.saturating_add(used))?)
}

/// Serves until stdin is closed, and gives the exit status.
pub fn serve(answer: fn(&str) -> io::Result<Vec<u8>>) -> io::Result<i32> {
    native::limit(Resource::RLIMIT_CORE, 0)?;
    native::limit(Resource::RLIMIT_DATA, COMPILER_BYTES)?;
    if std::env::args_os().nth(2).is_some_and(|role| role == fork_server::ROLE.name) {
        return fork_server::serve();
    }
    // A hang-up is reported without being asked for.
    std::thread::Builder::new().spawn(|| {
        let stdin = io::stdin();
        while poll(&mut [PollFd::new(stdin.as_fd(), PollFlags::empty())], PollTimeout::NONE)
            .is_err()
        {}
        pool::dismiss();
        std::process::exit(0)
    })?;
    crate::host::keep_a_stack();
    let mut stdout = io::stdout();
    for request in io::stdin().lines() {
        let mut reply = answer(&request?)?;
        reply.push(0);
        stdout.write_all(&reply).and_then(|()| stdout.flush())?;
    }
    pool::dismiss();
    Ok(0)
}
