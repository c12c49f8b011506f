//! Convictions: the answer is a well-defined subject that a wrong pass miscompiles.
//!
//! A program can tell builds apart without any fault of a pass's, by looking at its own addresses. So it
//! must also behave as before under the mended pass.

use super::{FILE, Place, report_of, trial_job, verdict};
use crate::bench::Bench;
use crate::fact::Fact;
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::{Exhibit, Graded, Judgement};
use crate::kinds::Keys;
use crate::kinds::not_a_text;
use crate::question::{
    AnswerField, Comparison, Filler, Posed, QuestionKind, Terms, ValidAnswer, Validation,
    ensure_built, unbuilt,
};
use anyhow::{Result, ensure};
use base::checking::Status;
use base::measurement::Status as Ending;
use base::measurement::{Criterion, TrialExtent};
use base::{Job, Source};
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;
use std::sync::Arc;

/// On the abstract machine. A program that takes no more is short enough for a trial.
const STEPS: u64 = 200_000;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ConvictionKeys {
    /// Makes a conviction: a wrong pass, which is shown. The answer is a subject that it miscompiles.
    #[schemars(with = "Option<String>")]
    convict: Text,
    /// For a conviction, the same pass without its fault.
    #[schemars(with = "Option<String>")]
    mended: Option<Text>,
    #[schemars(with = "Option<String>")]
    pass: Option<Text>,
    #[schemars(with = "Option<String>")]
    solution: Option<Text>,
}

impl Keys for ConvictionKeys {
    fn fill(&self, filler: &Filler, _: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let (Some(mended), Some(pass), Some(solution)) = (&self.mended, &self.pass, &self.solution)
        else {
            return Err(filler.fault(self.convict.span(), "a conviction needs the `pass` whose place it takes, the `mended` pass, and a `solution`"));
        };
        Ok(Arc::new(Conviction {
            place: Place::of(pass, filler)?,
            accused: Source::new(FILE, filler.file(&self.convict).text),
            mended: filler.file(mended).text,
            starter: filler.source(filler.sources[0]),
            solution: filler.file(solution).text,
        }))
    }

    fn files(&self) -> Vec<&Text> {
        [&self.convict].into_iter().chain(&self.mended).chain(&self.solution).collect()
    }

    fn span(&self) -> Option<Range<usize>> {
        Some(self.convict.span())
    }
}

#[derive(Debug)]
struct Conviction {
    place: Place,
    accused: Source,
    mended: String,
    starter: Source,
    solution: String,
}

impl Conviction {
    fn subject(&self, answer: &str) -> Source {
        Source::new(&self.starter.name, answer)
    }

    fn plain(&self, posed: Posed, answer: &str) -> Job {
        let mut job =
            posed.variant.job_of(posed.question, &self.subject(answer), &posed.variant.driver);
        (job.flags, job.limits.steps) = (self.place.vacant(posed), STEPS);
        job
    }

    fn trial(&self, posed: Posed, answer: &str, pass: &str) -> Job {
        trial_job(
            self.place.program(posed, &self.subject(answer), pass),
            self.place.vacant(posed),
            None,
            &[],
            TrialExtent::Visible,
        )
    }
}

impl QuestionKind for Conviction {
    fn name(&self) -> &'static str {
        "witness"
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::File(&self.starter)
    }

    fn instructions(&self) -> &'static str {
        "The whole file"
    }

    fn facts(&self) -> Vec<&Fact> {
        Vec::new()
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        if let Some(flaw) = not_a_text(text, "the text of the new file") {
            return Ok(Validation::Invalid(flaw));
        }
        ensure_built(
            &*posed.bench.compile(self.program(posed, &self.solution))?,
            "the pass to convict, or the `solution`,",
        )?;
        let bench = posed.bench_for(text, &self.solution);
        Ok(match unbuilt(&*bench.compile(self.plain(posed, text))?) {
            Some(flaw) => Validation::Invalid(flaw),
            None => Validation::Valid(Box::new(Accusation {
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

    fn terms(&self) -> Terms<'_> {
        let requirements = ["no undefined behaviour", "the pass below changes how it behaves"];
        Terms {
            requirements: requirements.map(String::from).into(),
            harness: Some(self.accused.clone()),
            ..Terms::default()
        }
    }

    fn authors_answer(&self) -> Option<(&'static str, &str)> {
        Some(("solution", &self.solution))
    }

    fn vet(&self, posed: Posed) -> Result<String> {
        ensure!(
            posed.grade_on_trust(&self.starter.text)?.judgement != Judgement::Correct,
            "the subject already convicts the pass"
        );
        Ok("the solution convicts the pass, and the subject does not".into())
    }

    fn program(&self, posed: Posed, answer: &str) -> Job {
        self.place.program(posed, &self.subject(answer), &self.accused.text)
    }

    fn program_flags(&self, posed: Posed, _: &str) -> String {
        self.place.flags_text(posed)
    }

    fn comparisons(&self, _: Posed) -> Vec<Comparison> {
        Vec::new()
    }
}

/// A subject that compiles.
struct Accusation<'a> {
    posed: Posed<'a>,
    task: &'a Conviction,
    text: String,
    bench: &'a dyn Bench,
}

impl ValidAnswer for Accusation<'_> {
    fn judge(&self) -> Result<Graded> {
        let Accusation { posed, task, text, bench } = self;
        let checked = bench.check(task.plain(*posed, text))?;
        if checked.status != Status::Clean {
            let why = match checked.undefined {
                Some(_) => "It has undefined behaviour, so no pass owes it anything.",
                None => {
                    "It cannot be followed to its end, so it may not be well defined. A short one will do."
                }
            };
            return Ok(Graded::incorrect(why, vec![Exhibit::checked(&checked)]));
        }
        let [accused, mended] = [&task.accused.text, &task.mended]
            .map(|pass| bench.compile(task.trial(*posed, text, pass)));
        let (accused, mended) = (accused?, mended?);
        if [&accused, &mended].iter().any(|it| it.measurement.status == Ending::CompileError) {
            return Ok(Graded::incorrect(
                "It does not run to a normal end, even without the pass.",
                vec![Exhibit::ending(&accused.measurement)],
            ));
        }
        let (Some(accused), Some(mended)) = (report_of(&accused)?, report_of(&mended)?) else {
            return Ok(verdict::too_slow());
        };
        let Some(failure) = accused.failures.iter().find(|it| it.criterion == Criterion::Faithful)
        else {
            let why = "It behaves as before. Does the pass make its mistake here, and does this run depend on that? The inspector shows what the pass changed.";
            return Ok(Graded::incorrect(why, Vec::new()));
        };
        if !mended.failures.is_empty() {
            let why = "A sound pass changes how it behaves too, so it must be looking at something that a compiler may choose, such as an address.";
            return Ok(Graded::incorrect(why, Vec::new()));
        }
        Ok(Graded::new(Judgement::Correct, verdict::exhibits(failure)))
    }
}
