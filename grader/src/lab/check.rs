//! `asif lab check`: holds each exercise against what its programs really do.

use super::Lab;
use super::portability::{self, Portability, summary};
use anyhow::{Error, Result, bail, ensure};
use asif_jit::Job;
use asif_jit::checking::{self, Undefined};
use asif_jit::measurement::Status;
use base::{Assumption, Level};
use course::bench::{Bench, Run};
use course::content::Exercise;
use course::fact::Fact;
use course::format::Fault;
use course::grade::Judgement;
use course::question::{Key, Posed, Question, Variant, for_author};
use std::collections::HashSet;
use std::time::Duration;
use toml::Spanned;

/// How many variants of one exercise a check tries.
const MAX_VARIANTS: usize = 32;
/// How many more times the first variant is run, to see whether its answers hold still. One that
/// hangs is run only once more.
const REPEATS: usize = 3;
/// A program that calls one of these may vary only from one second to the next.
const CLOCKS: [&str; 4] = ["time", "clock_gettime", "gettimeofday", "timespec_get"];

/// What checking an exercise found.
#[derive(Default)]
pub struct ExerciseReport {
    pub variants: usize,
    /// Each question's ID, with its distinct answers across the variants.
    pub answers: Vec<(String, Vec<String>)>,
    /// What the author should know, though it is no fault.
    pub notes: Vec<String>,
    pub faults: Vec<Fault>,
}

/// What is wrong, and where in `exercise.toml`.
type Slip = Spanned<String>;

impl Lab {
    /// Reports each question's first fault only, since the other variants tend to repeat it, and a
    /// fault that several questions share, such as a compile error, once.
    pub fn audit(&self, exercise: &Exercise) -> ExerciseReport {
        let draws = exercise.parameters.sample(exercise.id(), MAX_VARIANTS);
        let variants = draws.into_iter().map(|draw| exercise.instantiate(draw));
        let variants = match variants.collect::<Result<Vec<_>, _>>() {
            Ok(variants) => variants,
            Err(fault) => {
                return ExerciseReport { faults: vec![fault], ..ExerciseReport::default() };
            }
        };
        let faults = exercise.unfilled_braces();
        let mut audit =
            ExerciseReport { variants: variants.len(), faults, ..ExerciseReport::default() };
        let mut reported = HashSet::new();
        for (index, question) in variants[0].questions.iter().enumerate() {
            let mut answers = Vec::new();
            for (variant, number) in variants.iter().zip(0..) {
                let posed = self.pose(variant, &variant.questions[index]);
                let checked = check_question(posed, (number == 0).then_some(self));
                match checked.and_then(|answer| check_portability(posed, answer, &mut audit.notes))
                {
                    Ok(answer) if answers.contains(&answer) => {}
                    Ok(answer) => answers.push(answer),
                    Err(slip) => {
                        let is_new = reported.insert(root_cause(posed, &slip));
                        let subject = format!("question `{}` of ", question.id);
                        audit
                            .faults
                            .extend(is_new.then(|| fault(exercise, variant, &subject, &slip)));
                        break;
                    }
                }
            }
            audit.answers.push((question.id.clone(), answers));
            let advice = variants.iter().find_map(|variant| {
                question.kind.advice(self.pose(variant, &variant.questions[index]))
            });
            audit.notes.extend(advice.map(|advice| format!("`{}` {advice}", question.id)));
        }
        if audit.faults.is_empty() {
            self.check_definedness(exercise, &variants, &mut audit);
            audit.faults.extend(variants.iter().find_map(|it| self.check_directives(exercise, it)));
        }
        audit
    }

    fn check_directives(&self, exercise: &Exercise, variant: &Variant) -> Option<Fault> {
        let message = format!("{:#}", variant.shown(self).err()?);
        // The message begins by quoting the directive.
        let quoted = message.split('`').nth(1).unwrap_or_default();
        let start = exercise.document.text.find(quoted).filter(|_| !quoted.is_empty());
        let span = start.map_or(variant.questions[0].span.clone(), |it| it..it + quoted.len());
        Some(fault(exercise, variant, "", &Spanned::new(span, message)))
    }

    fn check_steadiness(&self, posed: Posed, key: &dyn Key, run: &Run) -> Result<()> {
        let question = posed.question;
        if !question.facts().into_iter().any(Fact::depends_on_run) {
            return Ok(());
        }
        let repeats = self.repeats.recall_or(run.job.clone(), |job| {
            let mut callees = run.measurement.functions.values().flat_map(|it| it.callees.keys());
            if callees.any(|callee| CLOCKS.contains(&callee.as_str())) {
                std::thread::sleep(Duration::from_secs(1));
            }
            let count = if run.measurement.status == Status::Timeout { 1 } else { REPEATS };
            (0..count).map(|_| self.run_afresh(job.clone())).collect()
        })?;
        for again in repeats.iter() {
            let (first, second) = (
                key.text(),
                question
                    .kind
                    .key(posed, again)
                    .map_or_else(|why| format!("{why:#}"), |it| it.text()),
            );
            ensure!(
                first == second,
                "the answer varies between runs\nfirst: {first}\nthen:  {second}"
            );
        }
        Ok(())
    }

    /// The undefined behaviour that the variants have must be what the exercise declares.
    fn check_definedness(
        &self,
        exercise: &Exercise,
        variants: &[Variant],
        audit: &mut ExerciseReport,
    ) {
        let declared = &exercise.undefined;
        let (mut met, mut is_complete) = (Vec::new(), true);
        for variant in variants {
            let mut facts = variant.questions.iter().flat_map(Question::facts);
            let is_asked_for = facts.any(|it| matches!(it, Fact::Undefined | Fact::UndefinedLine));
            for job in
                variant.questions.iter().flat_map(|question| programs(self.pose(variant, question)))
            {
                // One that does not compile has already been vouched for by `expect`.
                let Ok(checked) = self.check(job) else { continue };
                if let Some(incomplete) = checked.incomplete.as_ref().filter(|_| is_complete) {
                    let why = &incomplete.message;
                    audit
                        .notes
                        .push(format!("not checked to its end for undefined behaviour: {why}"));
                    is_complete = false;
                }
                let Some(undefined) = &checked.undefined else { continue };
                met.push(undefined.kind);
                if !is_asked_for && !declared.get_ref().contains(&undefined.kind) {
                    let slip = Spanned::new(declared.span(), undeclared(undefined));
                    return audit.faults.push(fault(exercise, variant, "", &slip));
                }
            }
        }
        // An answer's undefined behaviour needs no declaration, but may well be what one is for.
        let is_invited =
            variants[0].questions.iter().any(|it| it.kind.invites_undefined_behaviour());
        let is_absent = |kind: &&checking::Kind| is_complete && !is_invited && !met.contains(kind);
        if let Some(kind) = declared.get_ref().iter().find(is_absent) {
            let message = format!("`{}` declares `{kind}`, but no run meets it", exercise.id());
            audit.faults.push(exercise.document.fault(declared.span(), &message));
        }
    }
}

/// The author's programs that a question runs. The level makes no difference to the machine.
fn programs(posed: Posed) -> Vec<Job> {
    let Posed { variant, question, .. } = posed;
    let flags = question.flags.assuming(Assumption::AtLevel(Level::O0));
    let job = |(subject, driver)| Job {
        flags: flags.clone(),
        ..variant.job_of(question, subject, driver)
    };
    question.kind.authors_programs(posed).into_iter().map(job).collect()
}

/// The error in the exercise's own program, if it has one, since every question will run into it.
fn root_cause(posed: Posed, slip: &Slip) -> String {
    let built = posed.bench.compile(posed.job()).ok();
    let failed =
        built.as_ref().map(|it| &it.measurement).filter(|it| it.status == Status::CompileError);
    failed
        .and_then(|it| it.diagnostics.last())
        .map_or(slip.get_ref(), |error| &error.rendered)
        .clone()
}

fn undeclared(Undefined { kind, rendered, .. }: &Undefined) -> String {
    format!(
        "the program has undefined behaviour; if that is the lesson, add `undefined = \"{kind}\"`\n\
         {rendered}"
    )
}

fn fault(exercise: &Exercise, variant: &Variant, subject: &str, slip: &Slip) -> Fault {
    let when = variant.draw.describe().map(|draw| format!(" with {draw}")).unwrap_or_default();
    exercise.document.fault(slip.span(), &format!("{subject}`{}`{when}: {slip}", variant.id))
}

fn slip_of(question: &Question, error: &Error) -> Slip {
    Spanned::new(question.span.clone(), for_author(error))
}

/// Gives `answer` back if it is the same under both executors.
fn check_portability(
    posed: Posed,
    answer: String,
    notes: &mut Vec<String>,
) -> Result<String, Slip> {
    match portability::compare(posed, &answer).map_err(|error| slip_of(posed.question, &error))? {
        Portability::NativeOnly(why) if !notes.contains(&why) => notes.push(why),
        Portability::NativeOnly(_) | Portability::Agrees => {}
    }
    Ok(answer)
}

/// The answer on one line. With a `repeater`, it must also hold still from run to run.
fn check_question(posed: Posed, repeater: Option<&Lab>) -> Result<String, Slip> {
    let question = posed.question;
    let slip = |error| slip_of(question, &error);
    let answer = summary(posed).map_err(slip)?;
    if question.is_task() {
        return Ok(answer);
    }
    let (key, run) = posed.key().map_err(slip)?;
    repeater.map(|lab| lab.check_steadiness(posed, &*key, &run)).transpose().map_err(slip)?;
    let Some(expect) = &question.expect else {
        return check_ending(question, &run).map(|()| answer).map_err(slip);
    };
    let problem = match key.judge_expectation(expect.get_ref()) {
        Judgement::Correct => return Ok(answer),
        Judgement::Incorrect(_) => {
            format!("`expect` says {expect}, but the measured answer is {answer}")
        }
        Judgement::Invalid(why) => format!("`expect` cannot be read. {why}"),
    };
    Err(Spanned::new(expect.span(), problem))
}

/// Some endings can be graded but are more often a slip, so `expect` must vouch for them.
fn check_ending(question: &Question, Run { measurement, .. }: &Run) -> Result<()> {
    let is_cut_short = |fact: &&Fact| fact.depends_on_run() && **fact != Fact::Status;
    let detail = match measurement.status {
        Status::CompileError => measurement.diagnostics.last().map(|it| &it.rendered),
        Status::Signal if question.facts().iter().any(is_cut_short) => {
            measurement.stop.as_ref().map(|stop| &stop.message)
        }
        _ => None,
    };
    let Some(detail) = detail else { return Ok(()) };
    let status = measurement.status;
    bail!("the program ends in `{status}`; add `expect` if that is the lesson\n{detail}")
}
