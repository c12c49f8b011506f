//! Forking, and waiting for a child.

use nix::errno::Errno;
use nix::unistd::{ForkResult, Pid, fork};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// Does `work` in a copy of this process, which must have no other threads, and waits for it.
pub fn in_a_fork(work: impl FnOnce() + std::panic::UnwindSafe) -> nix::Result<ExitStatus> {
    // SAFETY: there are no other threads, so the child inherits no held lock.
    let ForkResult::Parent { child } = (unsafe { fork()? }) else {
        std::process::exit(std::panic::catch_unwind(work).map_or(1, |()| 0));
    };
    Ok(reap(child, 0)?.expect("a blocking wait has a result"))
}

pub fn reap(child: Pid, options: i32) -> nix::Result<Option<ExitStatus>> {
    let mut status = 0;
    // SAFETY: the call writes one integer. nix's own wrapper cannot report a real-time signal.
    let reaped = Errno::result(unsafe { libc::waitpid(child.as_raw(), &mut status, options) })?;
    Ok((reaped != 0).then(|| ExitStatus::from_raw(status)))
}
