//! Decides which undefined behaviour a difference rests on.
//!
//! The abstract machine is the best witness, but it stops at the first fault, which may be a
//! harmless one, and it may run out of steps before the one that matters. The guilty pass's own
//! remarks and the flags that hide the symptom settle those cases.

use super::{Cause, Culprit};
use crate::checking::{Checked, Kind, Status, Undefined};
use crate::measurement::{Licence, Place};
use crate::{Error, Job, worker};

/// The kinds that a flag can give a meaning to, so that the machine can be sent past them.
const EXCUSABLE: [(Kind, &str); 2] =
    [(Kind::SignedOverflow, "-fwrapv"), (Kind::StrictAliasing, "-fno-strict-aliasing")];

pub fn find(
    job: &Job,
    culprit: Option<&Culprit>,
    hidden_by: &[String],
) -> Result<(Checked, Option<Cause>), Error> {
    let checked = relevant_check(job, hidden_by)?;
    let remarks = culprit.iter().flat_map(|culprit| &culprit.remarks);
    let claimed: Vec<_> =
        remarks.filter_map(|it| Some((kind_of(it.licence?), it.place.clone()))).collect();
    let is_confirmed = |kind: Kind| hidden_by.iter().any(|flag| Some(&**flag) == remedy(kind));
    let found = checked.undefined.as_ref().map(|it| (it.kind, place_used(it, culprit)));
    let confirmed_claim = claimed.iter().find(|claim| is_confirmed(claim.0));
    let cause = match found {
        Some(found) if is_confirmed(found.0) => Some(found),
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

/// The machine's report, past any fault that the symptom is known not to depend on.
fn relevant_check(job: &Job, hidden_by: &[String]) -> Result<Checked, Error> {
    let (mut job, mut checked) = (job.clone(), worker::check(job)?);
    while let Some(undefined) = &checked.undefined
        && let Some((_, flag)) = EXCUSABLE.iter().find(|(kind, _)| *kind == undefined.kind)
        && !hidden_by.iter().any(|hiding| hiding == flag)
        && let Some(flags) = job.flags.with(flag).ok().filter(|flags| *flags != job.flags)
    {
        job.flags = flags;
        match worker::check(&job)? {
            later if later.undefined.is_some() => checked = later,
            _ => break,
        }
    }
    Ok(checked)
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
        Licence::PointerOverflow => Kind::OutOfBounds,
        Licence::NullDereference => Kind::NullDereference,
        Licence::Uninitialized => Kind::Uninitialized,
        Licence::Unreachable => Kind::Unreachable,
        Licence::EndedLifetime => Kind::UseAfterFree,
    }
}

/// The flag that withdraws the licence.
fn remedy(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::SignedOverflow => "-fwrapv",
        Kind::OutOfBounds => "-fno-strict-overflow",
        Kind::NullDereference => "-fno-delete-null-pointer-checks",
        Kind::Uninitialized => "-ftrivial-auto-var-init=zero",
        Kind::StrictAliasing => "-fno-strict-aliasing",
        Kind::Restrict => "-Drestrict=",
        _ => return None,
    })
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
    }
}
