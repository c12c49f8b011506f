//! What `cmpss`, `cmpsd` and their packed kin compare for. The emulator and the grader of instructions
//! both run them.

/// The low two bits of `predicate` choose a test, and the third negates it.
pub fn float_predicate_holds(predicate: u64, left: f64, right: f64) -> bool {
    let test = match predicate & 3 {
        0 => left == right,
        1 => left < right,
        2 => left <= right,
        _ => left.is_nan() || right.is_nan(),
    };
    test != (predicate & 4 != 0)
}
