//! What a learner believed when they predicted wrongly.
//!
//! The snippet is measured again under one changed assumption at a time, from the most specific to
//! the most sweeping. The first is told under which the answer would be right, and that has some
//! [bearing](relevance) on what was asked. Failing that the answer may be a common [slip](slips).
//! Otherwise nothing is said. A sentence names the assumption and a line, and never what was really
//! measured.

mod relevance;
mod slips;

use super::{Judgement, Key, Posed, Run};
use crate::course::fact::{Fact, Metric};
use crate::course::{Kind, Question};
use crate::text::{excerpt, pattern};
use anyhow::Result;
use asif_jit::Job;
use asif_jit::measurement::{AliasReason, Remark, RemarkKind, Status};
use relevance::{Effect, Experiment};

/// After this many experiments that hang, the learner has waited long enough.
const MOST_HANGS: usize = 3;

/// Flags, what they do to the optimizer, and what they would have had the learner believe.
const ASSUMPTIONS: [(&str, Effect, &str); 12] = [
    (
        "-fwrapv",
        Effect::Weakens,
        "if signed arithmetic wrapped round; the compiler may assume that it never overflows",
    ),
    (
        "-fno-delete-null-pointer-checks",
        Effect::Weakens,
        "if a pointer could still be null once it has been dereferenced",
    ),
    // This one also keeps some null checks, so it comes after the flag that is about them.
    (
        "-fno-strict-overflow",
        Effect::Weakens,
        "if pointer arithmetic could wrap round; the compiler may assume that it never does",
    ),
    (
        "-fno-strict-aliasing",
        Effect::Weakens,
        "if an access of any type could touch an object of any other; the type rules forbid that",
    ),
    (
        asif_jit::why::WITHOUT_RESTRICT,
        Effect::Weakens,
        "without `restrict`, which tells the compiler that nothing else touches those bytes",
    ),
    ("--assume-restrict", Effect::Separates, "as `restrict` would promise"),
    (
        "-Dvolatile= -D__volatile__=",
        Effect::Strengthens,
        "without `volatile`, whose accesses must each be made as written",
    ),
    (
        "-fno-builtin",
        Effect::Either,
        "if the compiler did not know what the library's functions do",
    ),
    (
        "-ftrivial-auto-var-init=uninitialized",
        Effect::Strengthens,
        "without automatic initialization",
    ),
    (
        "-fno-wrapv -fstrict-overflow",
        Effect::Strengthens,
        "if signed overflow were undefined; these flags make it wrap round",
    ),
    ("-fstrict-aliasing", Effect::Strengthens, "under the type rules, which these flags turn off"),
    (
        "-fdelete-null-pointer-checks",
        Effect::Strengthens,
        "if a dereference showed that a pointer is not null; these flags forbid that reasoning",
    ),
];

struct Hypothesis {
    flags: String,
    effect: Effect,
    /// Completes "That would be right ...".
    clause: String,
}

pub struct Diagnosis {
    /// The flags under which the answer would be right, or the name of a slip.
    pub misconception: String,
    pub sentence: String,
}

pub fn diagnose(posed: Posed, real: &Run, answer: &str) -> Result<Option<Diagnosis>> {
    let question = posed.question;
    if !can_be_diagnosed(question) {
        return Ok(None);
    }
    let needs_run = question.facts().into_iter().any(Fact::depends_on_run);
    let job =
        |more: &str| anyhow::Ok(Job { flags: real.job.flags.with(more)?, ..real.job.clone() });
    let remarks = |more: &str| {
        let job = Job { probes: Vec::new(), ..job(&format!("{more} -Rpass=.* -Rpass-missed=.*"))? };
        let run = posed.bench.compile(job)?;
        let is_own = |it: &&Remark| it.place.file == real.job.sources[0].name;
        anyhow::Ok(run.measurement.remarks.iter().filter(is_own).cloned().collect::<Vec<_>>())
    };
    let said = remarks("")?;
    let is_about_ending = question.facts().iter().any(|it| it.is_of_whole_run());
    let mut hangs = 0;
    for Hypothesis { flags, effect, clause } in hypotheses(question, real, &said) {
        let job = job(&flags)?;
        if job.flags == real.job.flags {
            continue;
        }
        let is_run = needs_run || is_about_ending;
        let supposed = if is_run { posed.bench.run(job)? } else { posed.bench.compile(job)? };
        // A count that a new crash cut short is nobody's belief.
        let is_comparable =
            is_about_ending || !is_run || supposed.measurement.status == real.measurement.status;
        let is_right =
            Key::new(question, &supposed).is_ok_and(|key| key.judge(answer) == Judgement::Correct);
        let experiment = Experiment { question, real, supposed: &supposed, said: &said };
        if is_comparable && is_right && experiment.goes_the_way_of(effect) {
            let clause = match effect {
                Effect::Omits(pass) => experiment.act_of(pass).map(|line| format!("{clause}; it acts on line {line}")),
                Effect::Separates => experiment.overlap(&remarks(&flags)?).map(|(access, other)| {
                    format!(
                        "if `{}` could not be the same memory as `{}`, {clause}; the {} on line {} may touch it",
                        other.text, access.text, other.kind, other.line
                    )
                }),
                _ => Some(clause),
            };
            if let Some(clause) = clause {
                let sentence = format!("{} would be right {clause}.", echo(question, answer));
                return Ok(Some(Diagnosis { misconception: flags, sentence }));
            }
        }
        hangs += usize::from(supposed.measurement.status == Status::Timeout);
        if hangs >= MOST_HANGS && !flags.starts_with("-f") {
            break;
        }
    }
    Ok(slips::find(question, real, answer))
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
    let mut all = Vec::new();
    let mut suppose = |flags: &str, effect, clause: &str| {
        all.push(Hypothesis { flags: flags.into(), effect, clause: clause.into() });
    };
    for (flags, effect, clause) in ASSUMPTIONS.into_iter().filter(|it| is_applicable(it.0)) {
        suppose(flags, effect, clause);
    }

    let rules = [
        (AliasReason::NotEscaped, "if a pointer could reach a local whose address has not escaped"),
        (AliasReason::FreshAllocation, "if an older pointer could point into a fresh allocation"),
        (
            AliasReason::AddressNeverTaken,
            "if a pointer could reach a `static` whose address is never taken",
        ),
    ];
    for (rule, clause) in rules {
        suppose(&format!("--disable-alias-rule {rule}"), Effect::Weakens, clause);
    }

    // A later pass is a narrower cause: without an early one, little else works either.
    for pass in asif_jit::pass_names().collect::<Vec<_>>().into_iter().rev() {
        if remarks.iter().any(|it| it.pass == pass && it.kind == RemarkKind::Passed) {
            let job = asif_jit::pass_job(pass).unwrap_or_default();
            let clause = format!("without the pass `{pass}`, which {job}");
            suppose(&format!("--disable-pass {pass}"), Effect::Omits(pass), &clause);
        }
    }

    for level in ["-O0", "-O2", "-O1", "-Og"] {
        let is_lower =
            real.job.flags.with(level).is_ok_and(|it| it.level() < real.job.flags.level());
        let effect = if is_lower { Effect::Weakens } else { Effect::Strengthens };
        suppose(
            level,
            effect,
            &format!("at `{level}`, but the flags here are `{}`", question.flags_text),
        );
    }
    all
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
