//! What a learner believed when they predicted wrongly.
//!
//! The snippet is measured again under one changed assumption at a time, from the most specific to
//! the most sweeping. The first is told under which the answer would be right, and that has some
//! [bearing](relevance) on what was asked. A sentence names the assumption and a line, and never what
//! was really measured.

mod relevance;

use crate::bench::Run;
use crate::fact::{Fact, Metric};
use crate::grade::{Graded, Judgement};
use crate::question::{Posed, Question};
use anyhow::Result;
use base::Assumption::{self, *};
use base::measurement::{AliasReason, Remark, RemarkKind, Status};
use base::{Flags, Includes, Job, Level, PassId};
use relevance::{Effect, Experiment};
use std::{sync::Arc, time::Duration};

/// After this many experiments that hang, the learner has waited long enough.
const MOST_HANGS: usize = 3;
/// An experiment first gets a tenth of the exercise's time, or this much.
const SHORTEST_TRIAL: Duration = Duration::from_millis(300);

/// What each does to the optimizer, and what it would have had the learner believe.
const ASSUMPTIONS: [(Assumption, Effect, &str); 12] = [
    (
        SignedOverflowWraps,
        Effect::Weakens,
        "if signed arithmetic wrapped round; the compiler may assume that it never overflows",
    ),
    (
        NullChecksStay,
        Effect::Weakens,
        "if a pointer could still be null once it has been dereferenced",
    ),
    // This one also keeps some null checks, so it comes after the flag that is about them.
    (
        AllOverflowWraps,
        Effect::Weakens,
        "if pointer arithmetic could wrap round; the compiler may assume that it never does",
    ),
    (
        AnyTypesAlias,
        Effect::Weakens,
        "if an access of any type could touch an object of any other; the type rules forbid that",
    ),
    (
        NothingIsRestrict,
        Effect::Weakens,
        "without `restrict`, which tells the compiler that nothing else touches those bytes",
    ),
    (EverythingIsRestrict, Effect::Separates, "as `restrict` would promise"),
    (
        NothingIsVolatile,
        Effect::Strengthens,
        "without `volatile`, whose accesses must each be made as written",
    ),
    (NoBuiltins, Effect::Either, "if the compiler did not know what the library's functions do"),
    (LocalsAreUninitialized, Effect::Strengthens, "without automatic initialization"),
    (
        OverflowIsUndefined,
        Effect::Strengthens,
        "if signed overflow were undefined; these flags make it wrap round",
    ),
    (StrictAliasing, Effect::Strengthens, "under the type rules, which these flags turn off"),
    (
        NullChecksMayGo,
        Effect::Strengthens,
        "if a dereference showed that a pointer is not null; these flags forbid that reasoning",
    ),
];

struct Hypothesis {
    assumption: Assumption,
    effect: Effect,
    /// Completes "That would be right ...".
    clause: String,
}

pub struct Diagnosis {
    /// The flags under which the answer would be right, or the name of a slip.
    pub misconception: String,
    pub sentence: String,
}

/// `graded`, with what `diagnose` finds if it is the judgement of a wrong answer.
pub fn add_to(
    graded: Graded,
    diagnose: impl FnOnce() -> Result<Option<Diagnosis>>,
) -> Result<Graded> {
    let Judgement::Incorrect(remark) = &graded.judgement else { return Ok(graded) };
    let Some(Diagnosis { misconception, sentence }) = diagnose()? else { return Ok(graded) };
    let message = remark.as_ref().map_or(sentence.clone(), |remark| format!("{remark} {sentence}"));
    Ok(Graded {
        judgement: Judgement::Incorrect(Some(message)),
        misconception: Some(misconception),
        ..graded
    })
}

/// The assumption under which `answer` would be right. `echo` stands for the answer in a sentence.
pub fn belief(posed: Posed, real: &Run, answer: &str, echo: &str) -> Result<Option<Diagnosis>> {
    let question = posed.question;
    if !can_be_diagnosed(question) {
        return Ok(None);
    }
    let needs_run = question.facts().into_iter().any(Fact::depends_on_run);
    let remarks = |flags: &Flags| {
        let flags =
            Flags { passed_remarks: PassId::all(), missed_remarks: PassId::all(), ..flags.clone() };
        let job = Job { flags, probes: Vec::new(), ..real.job.clone() };
        let run = posed.bench.compile(job)?;
        let is_own = |it: &&Remark| it.place.file == real.job.sources[0].name;
        anyhow::Ok(run.measurement.remarks.iter().filter(is_own).cloned().collect::<Vec<_>>())
    };
    let said = remarks(&real.job.flags)?;
    let is_about_ending = question.facts().iter().any(|it| it.is_of_whole_run());
    let mut hangs = 0;
    for Hypothesis { assumption, effect, clause } in hypotheses(question, real, &said) {
        let job = Job { flags: real.job.flags.assuming(assumption), ..real.job.clone() };
        if job.flags == real.job.flags {
            continue;
        }
        let is_run = needs_run || is_about_ending;
        let explains = |supposed: &Run| {
            // A count that a new crash cut short is nobody's belief.
            let is_comparable = is_about_ending
                || !is_run
                || supposed.measurement.status == real.measurement.status;
            let key = question.kind.key(posed, supposed);
            is_comparable && key.is_ok_and(|key| key.judge(answer) == Judgement::Correct)
        };
        let supposed =
            if is_run { run_briefly(posed, job, explains)? } else { posed.bench.compile(job)? };
        let experiment = Experiment { question, real, supposed: &supposed, said: &said };
        if explains(&supposed) && experiment.goes_the_way_of(effect) {
            let clause = match effect {
                Effect::Omits(pass) => experiment.act_of(pass).map(|line| format!("{clause}; it acts on line {line}")),
                Effect::Separates => experiment.overlap(&remarks(&supposed.job.flags)?).map(|(access, other)| {
                    format!(
                        "if `{}` could not be the same memory as `{}`, {clause}; the {} on line {} may touch it",
                        other.text, access.text, other.kind, other.line
                    )
                }),
                _ => Some(clause),
            };
            if let Some(clause) = clause {
                let sentence = format!("{echo} would be right {clause}.");
                return Ok(Some(Diagnosis { misconception: assumption.to_string(), sentence }));
            }
        }
        hangs += usize::from(supposed.measurement.status == Status::Timeout);
        if hangs >= MOST_HANGS && !is_about_the_language(assumption) {
            break;
        }
    }
    Ok(None)
}

/// A run that seems to hang gets all of its time only if that would explain the answer.
fn run_briefly(posed: Posed, job: Job, explains: impl Fn(&Run) -> bool) -> Result<Arc<Run>> {
    let mut brief = job.clone();
    brief.limits.time = job.limits.time.map(|time| time.min(SHORTEST_TRIAL.max(time / 10)));
    let run = posed.bench.run(brief)?;
    if run.measurement.status == Status::Timeout && explains(&run) {
        return posed.bench.run(job);
    }
    Ok(run)
}

/// Makes every experiment that [`belief`] could.
pub fn prepare(posed: Posed) -> Result<()> {
    const NOBODYS_ANSWER: &str = "\0";
    belief(posed, &*posed.measured()?, NOBODYS_ANSWER, "").map(drop)
}

/// These few are tried however long they take.
fn is_about_the_language(assumption: Assumption) -> bool {
    let is_of_the_optimizer = matches!(
        assumption,
        WithoutAliasRule(_) | WithoutPass(_) | AtLevel(_) | EverythingIsRestrict
    );
    !is_of_the_optimizer && assumption.erased_keyword().is_empty()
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
        let headers = if let Includes::Only(headers) = includes { &headers[..] } else { &[] };
        sources.iter().chain(headers).any(|source| source.text.contains(word))
    };
    let mut all = Vec::new();
    let mut suppose = |assumption, effect, clause: &str| {
        all.push(Hypothesis { assumption, effect, clause: clause.into() });
    };
    for (assumption, effect, clause) in ASSUMPTIONS {
        if assumption.erased_keyword().first().is_none_or(|keyword| mentions(keyword)) {
            suppose(assumption, effect, clause);
        }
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
        suppose(WithoutAliasRule(rule), Effect::Weakens, clause);
    }

    // A later pass is a narrower cause: without an early one, little else works either.
    for pass in PassId::all().into_iter().rev() {
        if remarks.iter().any(|it| it.is_from(pass) && it.kind == RemarkKind::Passed) {
            let clause = format!("without the pass `{pass}`, which {}", pass.job());
            suppose(WithoutPass(pass), Effect::Omits(pass), &clause);
        }
    }

    for level in [Level::O0, Level::O2, Level::O1, Level::Og] {
        let effect =
            if level < real.job.flags.level { Effect::Weakens } else { Effect::Strengthens };
        suppose(
            AtLevel(level),
            effect,
            &format!("at `{level}`, but the flags here are `{}`", question.flags_text),
        );
    }
    all
}
