//! Decides which undefined behaviour a difference rests on.
//!
//! The abstract machine is the best witness, but it stops at the first fault, which may be a
//! harmless one, and it may run out of steps before the one that matters. So it is sent past faults
//! that the symptom does not depend on. The guilty pass's own remarks and the flags that hide the
//! symptom settle what is left.

use super::{Cause, Culprit};
use crate::worker;
use base::checking::{Checked, Kind, Status, Undefined};
use base::measurement::{Licence, Place};
use base::{Assumption, Error, Job};

/// How many unrelated faults the machine is sent past.
const MOST_PASSED: usize = 12;

/// The kinds that have a flag which withdraws that licence and little else.
const NARROWLY_REMEDIED: [Kind; 4] =
    [Kind::SignedOverflow, Kind::StrictAliasing, Kind::Restrict, Kind::NullDereference];

/// What the experiments have shown.
#[derive(Clone, Copy)]
struct Symptom<'a> {
    culprit: Option<&'a Culprit>,
    hidden_by: &'a [Assumption],
}

impl Symptom<'_> {
    fn confirms(self, kind: Kind) -> bool {
        Assumption::hiding(kind).is_some_and(|remedy| self.hidden_by.contains(&remedy))
            || kind == Kind::OutOfBounds
                && self.hidden_by.contains(&Assumption::LoopsKeepTheirExits)
    }

    /// Whether a fault lies in the code that the guilty pass changed.
    fn is_near(self, fault: &Undefined) -> bool {
        self.culprit.is_some_and(|it| it.lines.contains(&(fault.file.clone(), fault.line)))
    }

    /// Whether the flags point to another kind of fault, in other code.
    fn rules_out(self, fault: &Undefined) -> bool {
        !self.confirms(fault.kind)
            && !self.is_near(fault)
            && NARROWLY_REMEDIED.into_iter().any(|kind| self.confirms(kind))
    }
}

pub fn find(
    job: &Job,
    culprit: Option<&Culprit>,
    hidden_by: &[Assumption],
) -> Result<(Checked, Option<Cause>), Error> {
    let symptom = Symptom { culprit, hidden_by };
    let checked = relevant_check(job, symptom)?;
    let remarks = culprit.iter().flat_map(|culprit| &culprit.remarks);
    let claimed: Vec<_> =
        remarks.filter_map(|it| Some((kind_of(it.licence?), it.place.clone()))).collect();
    let found = checked.undefined.as_ref().filter(|fault| !symptom.rules_out(fault));
    let found = found.map(|it| (it.kind, place_used(it, culprit)));
    let confirmed_claim = claimed.iter().find(|claim| symptom.confirms(claim.0));
    let cause = match found {
        Some(found) if symptom.confirms(found.0) => Some(found),
        // A fresh block holds what was left in a freed one, and that may be the pass's doing.
        Some(found @ (Kind::Uninitialized, _)) if claimed.iter().all(|it| it.0 != found.0) => {
            Some(confirmed_claim.or(claimed.first()).cloned().unwrap_or(found))
        }
        Some(found) => Some(confirmed_claim.cloned().unwrap_or(found)),
        None if checked.status == Status::Clean => None,
        None => confirmed_claim.or(claimed.first()).cloned(),
    };
    let cause = cause.map(|(kind, place)| Cause {
        kind,
        source: source_line(job, &place),
        place,
        licence: kind.rule().into(),
        cure: cure(kind).into(),
    });
    Ok((checked, cause))
}

/// The machine's report, past any fault that the symptom does not seem to depend on.
fn relevant_check(job: &Job, symptom: Symptom) -> Result<Checked, Error> {
    let (mut job, mut checked) = (job.clone(), worker::check(job)?);
    let mut likeliest: Option<Checked> = None;
    for _ in 0..MOST_PASSED {
        let Some(fault) = checked.undefined.as_ref() else { break };
        if symptom.confirms(fault.kind) {
            return Ok(checked);
        }
        let flags = Assumption::defining(fault.kind)
            .map(|it| job.flags.assuming(it))
            .filter(|it| *it != job.flags);
        // A fault whose own flag does not hide the symptom is the least likely of all.
        let rank = |it: &Checked| it.undefined.as_ref().is_some_and(|it| symptom.is_near(it));
        if flags.is_none() && likeliest.as_ref().is_none_or(|best| rank(&checked) && !rank(best)) {
            likeliest = Some(checked.clone());
        }
        let place = Place { file: fault.file.clone(), line: fault.line, column: fault.column };
        let is_computation =
            matches!(fault.kind, Kind::Shift | Kind::FloatConversion | Kind::Uninitialized);
        match flags {
            Some(flags) => job.flags = flags,
            None if is_computation
                && symptom.culprit.is_some()
                && !job.limits.overlooked.contains(&place) =>
            {
                job.limits.overlooked.push(place);
            }
            None => break,
        }
        match worker::check(&job)? {
            later if later.undefined.is_some() => checked = later,
            _ => break,
        }
    }
    Ok(likeliest.unwrap_or(checked))
}

/// Of the two accesses in a race, the one that the pass changed.
fn place_used(undefined: &Undefined, culprit: Option<&Culprit>) -> Place {
    let is_changed = |place: &&Place| {
        let mut remarks = culprit.iter().flat_map(|culprit| &culprit.remarks);
        remarks.any(|it| (&it.place.file, it.place.line) == (&place.file, place.line))
    };
    let Undefined { kind, file, line, column, related, .. } = undefined.clone();
    let own = Place { file, line, column };
    let other = related.map(|related| related.place).filter(|_| kind == Kind::DataRace);
    [&own].into_iter().chain(&other).find(is_changed).unwrap_or(&own).clone()
}

fn source_line(job: &Job, place: &Place) -> Option<String> {
    let source = job.sources.iter().find(|source| source.name == place.file)?;
    Some(source.text.lines().nth(place.line as usize - 1)?.trim().to_owned())
}

fn kind_of(licence: Licence) -> Kind {
    match licence {
        Licence::SignedOverflow => Kind::SignedOverflow,
        Licence::PointerOverflow | Licence::OutOfBounds => Kind::OutOfBounds,
        Licence::NullDereference | Licence::Nonnull => Kind::NullDereference,
        Licence::Uninitialized => Kind::Uninitialized,
        Licence::Unreachable => Kind::Unreachable,
        Licence::EndedLifetime => Kind::UseAfterFree,
    }
}

fn cure(kind: Kind) -> &'static str {
    match kind {
        Kind::SignedOverflow => {
            "test before the arithmetic, do it in an unsigned or wider type, or use \
             `__builtin_add_overflow` and its kin"
        }
        Kind::DivisionByZero => "test the divisor before dividing",
        Kind::Shift => "keep the count below the type's width, and shift an unsigned value",
        Kind::NullDereference => "test the pointer before its first use",
        Kind::OutOfBounds => "compare the index with the array's length before forming the address",
        Kind::UseAfterFree => {
            "finish with the block before freeing it; to wipe it, use `explicit_bzero`"
        }
        Kind::DanglingStack => "give the object a longer life, or copy its value out",
        Kind::InvalidFree => "free each allocation once, through the pointer that `malloc` gave",
        Kind::Uninitialized => "give it a value on every path before it is read",
        Kind::StrictAliasing => "copy the bytes with `memcpy`, or access them through a union",
        Kind::Restrict => "pass memory that does not overlap, or take `restrict` away",
        Kind::WriteToConst => "take `const` off the object's definition, or write to a copy",
        Kind::DataRace => "make the object `_Atomic`, or hold a mutex at every access",
        Kind::FloatConversion => "test the range before converting",
        Kind::InvalidCall => "declare the function as it is defined, in one header",
        Kind::Unreachable => "handle the case, or call `abort`",
        Kind::FalseAttribute => "take the attribute away",
        Kind::Misaligned => "copy the bytes to a variable of that type with `memcpy`",
        Kind::InvalidValue => "read the bytes as an integer, and test it before converting",
        Kind::InvalidArgument => "test for that case before the call",
        Kind::WrongFormat => "make the conversion and the argument agree; `-Wall` says how",
        Kind::MissingReturn => "return a value on every path, or make the function `void`",
        Kind::UnrelatedPointers => "convert both to `uintptr_t` first, or keep them in one array",
        Kind::Unsequenced => "make each change in a statement of its own",
        Kind::UseAfterDestructor => "copy out what you need before the object is destroyed",
        Kind::InvalidIterator => "go on from the iterator that `erase` or `insert` returns",
        Kind::LostVolatile => "keep `volatile` in the pointer's type",
    }
}
