//! Pass questions: the answer is a pass in C, which takes the place of one of asif's own.
//!
//! The compiler holds the trial, and `verdict` puts its report into words. `conviction` is the reverse
//! task, and `chain` strings together the passes that a learner has written.

mod chain;
mod conviction;
mod goal;
mod verdict;

pub use chain::ChainKeys;
pub use conviction::ConvictionKeys;

use super::Keys;
use crate::bench::{Bench, Run};
use crate::fact::Fact;
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::{Graded, Judgement};
use crate::kinds::not_a_text;
use crate::question::{
    AnswerField, Comparison, Filler, Posed, QuestionKind, Terms, ValidAnswer, Validation,
    ensure_built, unbuilt,
};
use crate::text::suggest;
use anyhow::{Context, Result, ensure};
use base::measurement::{Analysis, Finding, Probe, StopCause, Trial, TrialExtent, TrialReport};
use base::{Flags, Includes, Job, PassId, Source, pass_names};
use goal::Goal;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;
use std::sync::Arc;
use strum::VariantNames;

const FILE: &str = "pass.c";
const IDLE: &str = "#include <asif/pass.h>\n\nvoid run(void) {\n}\n";

#[derive(Debug, Deserialize, JsonSchema)]
pub struct PassKeys {
    /// Makes a pass question: the pass of the flags' pipeline whose place the answer takes.
    #[schemars(with = "Option<String>")]
    pass: Text,
    /// For a pass question, whole programs that tempt a pass to go wrong.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    cases: Vec<Text>,
    /// For a pass question, the analyses that an answer may not ask: `addresses`, `alias`, `escape`, `dominators`, `loops`.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    without: Vec<Text>,
    // Other kinds have these too, and describe them.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    require: Vec<Text>,
    #[schemars(with = "Option<String>")]
    starter: Option<Text>,
    #[schemars(with = "Option<String>")]
    solution: Option<Text>,
    #[schemars(with = "Option<String>")]
    hidden: Option<Text>,
}

impl Keys for PassKeys {
    fn fill(&self, filler: &Filler, _: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let (Some(solution), Some(hidden), [_, ..]) =
            (&self.solution, &self.hidden, &self.require[..])
        else {
            return Err(filler.fault(self.pass.span(), "a pass question needs a `solution`, a `hidden` program, and a count to `require` of that"));
        };
        let analysis = |name: &Text| {
            let unknown = || {
                format!(
                    "`{name}` is not an analysis{}",
                    suggest(name.get_ref(), Analysis::VARIANTS)
                )
            };
            name.get_ref().parse().map_err(|_| filler.fault(name.span(), &unknown()))
        };
        Ok(Arc::new(PassTask {
            place: Place::of(&self.pass, filler)?,
            starter: Source::new(
                FILE,
                self.starter.as_ref().map_or(IDLE.into(), |it| filler.file(it).text),
            ),
            solution: filler.file(solution).text,
            extent: TrialExtent::Everything {
                cases: self.cases.iter().map(|it| filler.file(it)).collect(),
                hidden: filler.file(hidden),
            },
            withheld: self.without.iter().map(analysis).collect::<Result<_, _>>()?,
            goals: filler.parse_all(&self.require)?,
        }))
    }

    fn files(&self) -> Vec<&Text> {
        self.solution.iter().chain(&self.hidden).chain(&self.starter).chain(&self.cases).collect()
    }

    fn span(&self) -> Option<Range<usize>> {
        Some(self.pass.span())
    }
}

/// The pass of asif's own that one in C stands in for.
#[derive(Clone, Copy, Debug)]
struct Place(PassId);

impl Place {
    fn of(name: &Text, filler: &Filler) -> Result<Place, Fault> {
        let unknown = || {
            filler.fault(
                name.span(),
                &format!("`{name}` is not a pass{}", suggest(name.get_ref(), pass_names())),
            )
        };
        name.get_ref()
            .parse()
            .ok()
            .filter(|&it| it != PassId::Plugin)
            .map(Place)
            .ok_or_else(unknown)
    }

    /// The question's flags, with the pass in its place.
    fn flags_text(self, posed: Posed) -> String {
        format!("{} --plugin {FILE},instead={}", posed.question.flags_text, self.0)
    }

    /// The exercise's program, with this subject, as `pass` compiles it.
    fn program(self, posed: Posed, subject: &Source, pass: &str) -> Job {
        let job = posed.variant.job_of(posed.question, subject, &posed.variant.driver);
        let flags = self.flags_text(posed).parse().expect("the question's own flags were read");
        with_files(Job { flags, ..job }, [Source::new(FILE, pass)])
    }

    /// The question's flags, with nothing in that place.
    fn vacant(self, posed: Posed) -> Flags {
        let mut flags = posed.question.flags.clone();
        flags.disabled_passes.push(self.0);
        flags
    }
}

fn with_files(mut job: Job, files: impl IntoIterator<Item = Source>) -> Job {
    if let Includes::Only(own) = &mut job.includes {
        own.extend(files);
    }
    job
}

/// The job that tries the passes of `program` against a build with the flags `plain`.
fn trial_job(
    program: Job,
    plain: Flags,
    reference: Option<&Flags>,
    withheld: &[Analysis],
    extent: TrialExtent,
) -> Job {
    let trial = Trial {
        flags: program.flags.clone(),
        reference: reference.cloned(),
        withheld: withheld.into(),
        extent,
    };
    Job { flags: plain, probes: vec![Probe::Trial(Box::new(trial))], ..program }
}

/// `None` if the trial took more time or memory than it may.
fn report_of(run: &Run) -> Result<Option<&TrialReport>> {
    if run.measurement.stop.as_ref().is_some_and(|it| it.cause == StopCause::CompilerLimit) {
        return Ok(None);
    }
    ensure_built(run, "a program of the trial")?;
    let report = run
        .measurement
        .findings
        .iter()
        .find_map(|it| if let Finding::Trial(report) = it { Some(report) } else { None });
    report.context("the trial was not held").map(Some)
}

#[derive(Debug)]
struct PassTask {
    place: Place,
    starter: Source,
    solution: String,
    extent: TrialExtent,
    withheld: Vec<Analysis>,
    /// For the hidden program.
    goals: Vec<Goal>,
}

impl PassTask {
    fn trial(&self, posed: Posed, pass: &str, extent: TrialExtent) -> Job {
        let program = self.place.program(posed, &posed.variant.subject, pass);
        trial_job(
            program,
            self.place.vacant(posed),
            Some(&posed.question.flags),
            &self.withheld,
            extent,
        )
    }
}

impl QuestionKind for PassTask {
    fn name(&self) -> &'static str {
        "pass"
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::File(&self.starter)
    }

    fn instructions(&self) -> &'static str {
        "The whole pass, in C"
    }

    fn facts(&self) -> Vec<&Fact> {
        Vec::new()
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        if let Some(flaw) = not_a_text(text, "the text of the pass") {
            return Ok(Validation::Invalid(flaw));
        }
        ensure_built(&*posed.bench.compile(posed.job())?, "the subject")?;
        let bench = posed.bench_for(text, &self.solution);
        Ok(match unbuilt(&*bench.compile(self.trial(posed, text, TrialExtent::Nothing))?) {
            Some(flaw) => Validation::Invalid(flaw),
            None => Validation::Valid(Box::new(ValidPass {
                posed,
                task: self,
                text: text.into(),
                bench,
            })),
        })
    }

    fn solution(&self, _: Posed) -> Result<String> {
        Ok(self.solution.clone())
    }

    fn is_task(&self) -> bool {
        true
    }

    fn always_earns_its_share(&self) -> bool {
        true
    }

    fn terms(&self) -> Terms<'_> {
        let mut requirements = vec!["every program behaves as before".to_owned()];
        requirements.extend(self.goals.iter().map(|it| format!("`{it}` on a hidden program")));
        requirements
            .extend(self.withheld.iter().map(|it| format!("do without the analysis `{it}`")));
        Terms { requirements, ..Terms::default() }
    }

    /// A trial does not lean on the solution, so that is tried only here, and not before every answer.
    fn vet(&self, posed: Posed) -> Result<String> {
        posed.try_as_authors("solution", &self.solution)?;
        let hidden = match &self.extent {
            TrialExtent::Everything { cases, hidden } => cases.iter().chain([hidden]).collect(),
            _ => Vec::new(),
        };
        for program in hidden {
            let checked =
                posed.bench.check(Job { sources: vec![program.clone()], ..posed.job() })?;
            let is_tamed = posed.question.flags.auto_init != Flags::default().auto_init;
            ensure!(
                checked.undefined.is_none() || is_tamed,
                "`{}` has undefined behaviour, so no pass can be held to it",
                program.name
            );
        }
        let starter = posed.grade_on_trust(&self.starter.text)?;
        ensure!(starter.judgement != Judgement::Correct, "the starter already passes");
        ensure!(
            !matches!(starter.judgement, Judgement::Invalid(_)),
            "the starter does not compile"
        );
        Ok("the solution passes, and the starter does not".into())
    }

    fn has_hidden_input(&self) -> bool {
        true
    }

    fn lends(&self) -> Option<&str> {
        Some(&self.solution)
    }

    fn program(&self, posed: Posed, answer: &str) -> Job {
        self.place.program(posed, &posed.variant.subject, answer)
    }

    fn program_flags(&self, posed: Posed, _: &str) -> String {
        self.place.flags_text(posed)
    }

    fn comparisons(&self, _: Posed) -> Vec<Comparison> {
        Vec::new()
    }
}

/// A pass that compiles.
struct ValidPass<'a> {
    posed: Posed<'a>,
    task: &'a PassTask,
    text: String,
    bench: &'a dyn Bench,
}

impl ValidAnswer for ValidPass<'_> {
    fn judge(&self) -> Result<Graded> {
        let run = self.bench.compile(self.task.trial(
            self.posed,
            &self.text,
            self.task.extent.clone(),
        ))?;
        let reference = format!("asif's {}", self.task.place.0);
        Ok(report_of(&run)?.map_or_else(verdict::too_slow, |it| {
            verdict::on_a_pass(it, &self.task.goals, &reference)
        }))
    }
}
