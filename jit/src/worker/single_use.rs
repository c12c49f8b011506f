//! Where workers come from when there is only the emulator, on a system that may have no `fork`.
//!
//! Each is the calling program started again. Its request is a line on stdin, and its answer is all of
//! stdout. It watches its own limits, and ends when stdin is closed, as it is when the caller ends.

use super::{ARGUMENT, CANNOT_WORK, COMPILER_BYTES, Worker, WorkerReply};
use cpu_time::ProcessTime;
use std::io::{self, Write};
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

/// The exit status of a worker that has run into a limit.
const EXHAUSTED: i32 = 76;
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// `request` must be one line. The emulator gives every run the same addresses.
pub fn ask(_: Worker, request: &str) -> io::Result<WorkerReply> {
    let mut worker = Command::new(env::current_exe()?)
        .arg(ARGUMENT)
        .env_clear()
        // Windows cannot start a program without this one.
        .envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut input = worker.stdin.take().expect("stdin is a pipe");
    // If this fails the worker has ended, and its status says why.
    _ = writeln!(input, "{request}");
    let output = worker.wait_with_output()?;
    let last_words = String::from_utf8_lossy(&output.stderr).into_owned();
    Ok(match output.status.code() {
        Some(0) => WorkerReply::Answer(output.stdout),
        Some(EXHAUSTED) => WorkerReply::Exhausted,
        Some(CANNOT_WORK) => WorkerReply::Unable(last_words),
        _ if last_words.is_empty() => WorkerReply::KilledFromOutside,
        _ => WorkerReply::Crashed { how: output.status.to_string(), last_words },
    })
}

/// Has this worker stopped once it has computed for so long, or holds too much memory.
pub fn confine(seconds: u64) -> io::Result<()> {
    let start = ProcessTime::try_now()?;
    let watch = move || {
        loop {
            thread::sleep(TIME_BETWEEN_LOOKS);
            let bytes = memory_stats::memory_stats().map_or(0, |it| it.physical_mem as u64);
            if start.elapsed().as_secs() >= seconds || bytes > COMPILER_BYTES {
                process::exit(EXHAUSTED);
            }
        }
    };
    thread::Builder::new().spawn(watch).map(drop)
}

/// Answers one request, and gives the exit status.
pub fn serve(answer: fn(&str) -> io::Result<Vec<u8>>) -> io::Result<i32> {
    let mut request = String::new();
    io::stdin().read_line(&mut request)?;
    thread::Builder::new().spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1)
    })?;
    let mut stdout = io::stdout();
    stdout.write_all(&answer(&request)?).and_then(|()| stdout.flush()).map(|()| 0)
}
