//! Forking, and waiting for a child.

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::sys::signalfd::SignalFd;
use nix::unistd::{ForkResult, Pid, fork, getpid, getppid};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// Does `work` in a copy of this process, which must have no other threads, and waits for it. The
/// copy is killed if this process ends, or if the other end of `parents_pipe` is closed.
pub fn in_a_fork(
    parents_pipe: BorrowedFd,
    work: impl FnOnce() + std::panic::UnwindSafe,
) -> nix::Result<ExitStatus> {
    let (parent, child_ended) = (getpid(), SigSet::from(Signal::SIGCHLD));
    child_ended.thread_block()?;
    let ends = SignalFd::new(&child_ended)?;
    // SAFETY: there are no other threads, so the child inherits no held lock.
    let ForkResult::Parent { child } = (unsafe { fork()? }) else {
        drop(ends);
        let succeeded = die_with(parent).is_ok() && std::panic::catch_unwind(work).is_ok();
        std::process::exit(if succeeded { 0 } else { 1 });
    };
    loop {
        // A hang-up is reported without being asked for.
        let mut watched = [
            PollFd::new(ends.as_fd(), PollFlags::POLLIN),
            PollFd::new(parents_pipe, PollFlags::empty()),
        ];
        match poll(&mut watched, PollTimeout::NONE) {
            Err(Errno::EINTR) => continue,
            other => other?,
        };
        if watched[1].any() == Some(true) {
            kill(child, Signal::SIGKILL)?;
        }
        ends.read_signal()?;
        if let Some(status) = reap(child, libc::WNOHANG)? {
            return Ok(status);
        }
    }
}

/// Has this process killed when `parent` ends. It fails if that has already happened.
pub fn die_with(parent: Pid) -> nix::Result<()> {
    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    if getppid() == parent { Ok(()) } else { Err(Errno::ESRCH) }
}

pub fn reap(child: Pid, options: i32) -> nix::Result<Option<ExitStatus>> {
    let mut status = 0;
    // SAFETY: the call writes one integer. nix's own wrapper cannot report a real-time signal.
    let reaped = Errno::result(unsafe { libc::waitpid(child.as_raw(), &mut status, options) })?;
    Ok((reaped != 0).then(|| ExitStatus::from_raw(status)))
}
