//! The values of `errno`, as Linux numbers them.

/// Those that the primitives give.
#[derive(Clone, Copy)]
pub enum Errno {
    TryAgain = 11,
    NoMemory = 12,
    Invalid = 22,
    Domain = 33,
    Range = 34,
}

/// What `strerror` says. `errors.txt` has a line for each number from 0, as programs see it natively.
pub fn describe_error(number: i32) -> String {
    let line =
        usize::try_from(number).ok().and_then(|at| include_str!("errors.txt").lines().nth(at));
    line.filter(|line| !line.is_empty())
        .map_or_else(|| format!("Unknown error {number}"), String::from)
}
