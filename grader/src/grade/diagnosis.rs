//! What a learner believed when they predicted wrongly.
//!
//! The snippet is measured again under one changed assumption at a time, from the most specific to
//! the most sweeping. The first under which the answer would be right is told. If there is none,
//! nothing is. A sentence names the assumption and a line, and never what was really measured.

use super::{Judgement, Key, Posed, Run};
use crate::course::fact::{Fact, Metric};
use crate::course::{Kind, Question};
use crate::text::{excerpt, pattern};
use anyhow::Result;
use asif_jit::Job;
use asif_jit::measurement::{AliasReason, Remark, RemarkKind, Status};
use std::time::Duration;

/// After this many experiments that hang, the learner has waited long enough.
const MOST_HANGS: usize = 3;
/// A fact about the code needs no run, so the program is stopped at once.
const NO_TIME: Duration = Duration::from_millis(1);

const ASSUME_RESTRICT: &str = "--assume-restrict";

/// Flags, and what they would have had the learner believe.
const ASSUMPTIONS: [(&str, &str); 12] = [
    (
        "-fwrapv",
        "if signed arithmetic wrapped round; the compiler may assume that it never overflows",
    ),
    (
        "-fno-delete-null-pointer-checks",
        "if a pointer could still be null once it has been dereferenced",
    ),
    // This one also keeps some null checks, so it comes after the flag that is about them.
    (
        "-fno-strict-overflow",
        "if pointer arithmetic could wrap round; the compiler may assume that it never does",
    ),
    (
        "-fno-strict-aliasing",
        "if an access of any type could touch an object of any other; the type rules forbid that",
    ),
    (
        asif_jit::why::WITHOUT_RESTRICT,
        "without `restrict`, which tells the compiler that nothing else touches those bytes",
    ),
    (
        ASSUME_RESTRICT,
        "if the pointer parameters could not overlap, as `restrict` would promise; here they may",
    ),
    (
        "-Dvolatile= -D__volatile__=",
        "without `volatile`, whose accesses must each be made as written",
    ),
    ("-fno-builtin", "if the compiler did not know what the library's functions do"),
    ("-ftrivial-auto-var-init=uninitialized", "without automatic initialization"),
    (
        "-fno-wrapv -fstrict-overflow",
        "if signed overflow were undefined; these flags make it wrap round",
    ),
    ("-fstrict-aliasing", "under the type rules, which these flags turn off"),
    (
        "-fdelete-null-pointer-checks",
        "if a dereference showed that a pointer is not null; these flags forbid that reasoning",
    ),
];

struct Hypothesis {
    flags: String,
    /// Completes "That would be right ...".
    clause: String,
}

/// The flags under which `answer` would be right, and a sentence that says so.
pub fn diagnose(posed: Posed, real: &Run, answer: &str) -> Result<Option<(String, String)>> {
    let question = posed.question;
    if !can_be_diagnosed(question) {
        return Ok(None);
    }
    let needs_run = question.facts().into_iter().any(Fact::depends_on_run);
    let job = |more: &str, needs_run: bool| {
        let mut job = Job { flags: real.job.flags.with(more)?, ..real.job.clone() };
        job.limits.time = if needs_run { job.limits.time } else { Some(NO_TIME) };
        anyhow::Ok(job)
    };
    let remarks = |more: &str| {
        let run = posed.bench.run(job(&format!("{more} -Rpass=.* -Rpass-missed=.*"), false)?)?;
        let own =
            run.measurement.remarks.iter().filter(|it| it.place.file == real.job.sources[0].name);
        anyhow::Ok(own.cloned().collect::<Vec<_>>())
    };
    let said = remarks("")?;
    let is_about_ending = question.facts().iter().any(|it| it.is_of_whole_run());
    let mut hangs = 0;
    for Hypothesis { flags, mut clause } in hypotheses(question, real, &said) {
        let job = job(&flags, needs_run)?;
        if job.flags == real.job.flags {
            continue;
        }
        let run = posed.bench.run(job)?;
        // A count that a new crash cut short is nobody's belief.
        let is_comparable =
            is_about_ending || !needs_run || run.measurement.status == real.measurement.status;
        let is_right =
            Key::new(question, &run).is_ok_and(|key| key.judge(answer) == Judgement::Correct);
        if is_comparable && is_right {
            if flags == ASSUME_RESTRICT {
                clause = lifted_obstacle(&said, &remarks(&flags)?).unwrap_or(clause);
            }
            return Ok(Some((
                flags,
                format!("{} would be right {clause}.", echo(question, answer)),
            )));
        }
        hangs += usize::from(needs_run && run.measurement.status == Status::Timeout);
        if hangs >= MOST_HANGS && !flags.starts_with("-f") {
            break;
        }
    }
    Ok(None)
}

/// To name the assumption behind an alias verdict or a kind of undefined behaviour is to answer.
fn can_be_diagnosed(question: &Question) -> bool {
    let is_its_own_reason = |fact: &&Fact| {
        matches!(fact, Fact::Undefined | Fact::UndefinedLine | Fact::Function(_, Metric::Alias(..)))
    };
    !question.facts().is_empty() && !question.facts().iter().any(is_its_own_reason)
}

fn hypotheses(question: &Question, real: &Run, remarks: &[Remark]) -> Vec<Hypothesis> {
    let mentions = |word: &str| {
        let Job { sources, includes, .. } = &real.job;
        let headers =
            if let asif_jit::Includes::Only(headers) = includes { &headers[..] } else { &[] };
        sources.iter().chain(headers).any(|source| source.text.contains(word))
    };
    let is_applicable = |flags: &str| match flags.strip_prefix("-D") {
        Some(definition) => mentions(definition.split('=').next().unwrap_or(definition)),
        None => true,
    };
    let assumptions = ASSUMPTIONS.into_iter().filter(|(flags, _)| is_applicable(flags));
    let assumptions = assumptions.map(|(flags, clause)| (flags.to_owned(), clause.to_owned()));

    let rules = [
        (AliasReason::NotEscaped, "if a pointer could reach a local whose address has not escaped"),
        (AliasReason::FreshAllocation, "if an older pointer could point into a fresh allocation"),
        (
            AliasReason::AddressNeverTaken,
            "if a pointer could reach a `static` whose address is never taken",
        ),
    ];
    let rules =
        rules.map(|(rule, clause)| (format!("--disable-alias-rule {rule}"), clause.to_owned()));

    // A later pass is a narrower cause: without an early one, little else works either.
    let passes: Vec<_> = asif_jit::pass_names().collect();
    let passes = passes.into_iter().rev().filter_map(|pass| {
        let own = || remarks.iter().filter(|it| it.pass == pass && it.kind == RemarkKind::Passed);
        let is_asked = |remark: &&Remark| {
            question
                .facts()
                .iter()
                .any(|it| matches!(it, Fact::Function(f, _) if *f == remark.function))
        };
        let line = own().find(is_asked).or(own().next())?.place.line;
        let job = asif_jit::pass_job(pass)?;
        let clause = format!("without the pass `{pass}`, which {job}; it acts on line {line}");
        Some((format!("--disable-pass {pass}"), clause))
    });

    let asked = &question.flags_text;
    let levels = ["-O0", "-O2", "-O1", "-Og"]
        .map(|level| (level.to_owned(), format!("at `{level}`, but the flags here are `{asked}`")));
    let all = assumptions.chain(rules).chain(passes).chain(levels);
    all.map(|(flags, clause)| Hypothesis { flags, clause }).collect()
}

/// The access that only a possible overlap holds back, told as the belief that there is none.
fn lifted_obstacle(really: &[Remark], with_restrict: &[Remark]) -> Option<String> {
    let blocked =
        pattern!(r"(`[^`]+`).*the (store|load) (?:to|of) (`[^`]+`) on line (\d+) may alias it");
    let lifted =
        really.iter().filter(|it| it.kind == RemarkKind::Missed && !with_restrict.contains(it));
    let found = lifted.rev().find_map(|remark| blocked.captures(&remark.message))?;
    let (_, [access, verb, other, line]) = found.extract();
    Some(format!(
        "if {other} could not be the same memory as {access}, as `restrict` would promise; the \
         {verb} on line {line} may touch it"
    ))
}

/// The answer as the subject of a sentence.
fn echo(question: &Question, answer: &str) -> String {
    match question.kind {
        Kind::Prediction(_) if pattern!(r"^[\d,.]+$").is_match(answer.trim()) => {
            excerpt(answer.trim())
        }
        _ => "That".into(),
    }
}
