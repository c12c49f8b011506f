//! Runs an image on the processor, in a process that holds nothing else: not even its source.
//!
//! The fork server forks a supervisor for each request, and never reads one itself, so no program
//! inherits another's. When a supervisor fails, the fork server ends too.

use super::pool::{Helper, Role, SIGNALLED};
use super::{answer_in, decoded};
use base::Error;
use base::library::{ASKS_THE_SYSTEM, SETS_HANDLERS, STARTS_THREADS};
use native::{Native, Streams};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::Resource;
use std::cell::RefCell;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;
use uluru::LRUCache;
use x64::{End, Execution, Executor, Image, Invocation, Pointer};

pub const ROLE: Role = Role { name: "fork-server", environment: &[] };

const MOST_KEPT: usize = 64;
const LONGEST_KEPT: usize = 64 << 10;

struct Exchange {
    request: String,
    answer: Vec<u8>,
}

thread_local! {
    /// However a class names and lays out a short function, its machine code comes in few kinds.
    static KEPT: RefCell<Box<LRUCache<Exchange, MOST_KEPT>>> = RefCell::default();
}

/// The executor of a process that has threads or secrets.
pub struct Remote;

impl Executor for Remote {
    fn run(&self, image: &Image, invocation: &Invocation) -> Result<Execution, Error> {
        let request = serde_json::to_string(&(image, invocation)).map_err(io::Error::from)?;
        let known = KEPT
            .with_borrow_mut(|kept| Some(kept.find(|it| it.request == request)?.answer.clone()));
        if let Some(answer) = known {
            return decoded(&answer);
        }
        let reply = Helper::any(ROLE)?.ask(&request, Duration::MAX)?;
        let too_large = || Error::Exhausted("the program is too large to load".into());
        let answer = answer_in(reply)?.ok_or_else(too_large)?;
        let execution: Execution = decoded(&answer)?;
        let is_short = request.len() + answer.len() <= LONGEST_KEPT;
        if is_short && matches!(execution.end, End::Exited(_)) && runs_alike_each_time(image) {
            KEPT.with_borrow_mut(|kept| kept.insert(Exchange { request, answer }));
        }
        Ok(execution)
    }
}

/// Its addresses aside, which only a fresh worker promises to change.
fn runs_alike_each_time(image: &Image) -> bool {
    let brings_chance = |name: &str| {
        STARTS_THREADS.contains(&name)
            || SETS_HANDLERS.contains(&name)
            || ASKS_THE_SYSTEM.contains(&name)
    };
    !image
        .pointers
        .iter()
        .any(|it| matches!(&it.1, Pointer::Import(name, _) if brings_chance(name)))
}

/// Serves until stdin is closed or a supervisor fails, and gives the exit status.
pub fn serve() -> io::Result<i32> {
    // It has inherited the limit of whichever job was first to need it.
    native::limit(Resource::RLIMIT_CPU, u64::MAX)?;
    let (stdin, mut stdout) = (io::stdin(), io::stdout());
    loop {
        let mut watched = [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
        poll(&mut watched, PollTimeout::NONE)?;
        if watched[0].revents() != Some(PollFlags::POLLIN) {
            return Ok(0);
        }
        let serve_one = || supervise().expect("a supervisor can talk to its parent");
        let status = native::in_a_fork(stdin.as_fd(), serve_one)?;
        if !status.success() {
            return Ok(status.signal().map_or(1, |signal| SIGNALLED + signal));
        }
        stdout.write_all(&[0]).and_then(|()| stdout.flush())?;
    }
}

fn supervise() -> io::Result<()> {
    let (mut request, mut stdout) = (String::new(), io::stdout());
    io::stdin().read_line(&mut request)?;
    // The program must find its stdin empty, and not wait for somebody else's request.
    let (empty, _) = io::pipe()?;
    nix::unistd::dup2_stdin(empty)?;
    let (image, invocation) = serde_json::from_str(&request)?;
    let outcome = Native { streams: Streams::Captured, meanwhile: || () }.run(&image, &invocation);
    stdout.write_all(&serde_json::to_vec(&outcome)?).and_then(|()| stdout.flush())
}
