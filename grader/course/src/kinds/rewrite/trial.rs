//! The three versions of a subject, and their runs under one driver.

use super::Rewrite;
use crate::bench::{Bench, Run};
use crate::fact::{Fact, Metric};
use crate::question::Posed;
use crate::question::{QuestionKind, ensure_built};
use anyhow::Result;
use base::checking::Checked;
use base::measurement::{Census, Finding, Outline, Probe, Status};
use base::{Job, Source};
use std::collections::BTreeMap;
use std::{sync::Arc, time::Duration};

/// An exercise's own limit may be short, because its original is meant to hang.
const LEAST_TIME: Duration = Duration::from_secs(2);

/// One text of the subject, compiled with the visible driver.
#[derive(Clone)]
pub struct Subject<'a> {
    pub bench: &'a dyn Bench,
    pub built: Arc<Run>,
}

pub struct Subjects<'a> {
    pub answer: Subject<'a>,
    pub starter: Subject<'a>,
    pub solution: Option<Subject<'a>>,
}

impl<'a> Subjects<'a> {
    /// Fails if the author's own do not compile.
    pub fn compile(posed: Posed<'a>, task: &Rewrite, answer: &str) -> Result<Subjects<'a>> {
        let Posed { question, bench: authors, .. } = posed;
        let compile = |bench: &'a dyn Bench, text: &str| {
            let mut job = task.program(posed, text);
            job.probes = vec![Probe::Outline];
            for fact in question.facts() {
                if let Fact::Function(_, Metric::Ir { after, .. }) = fact {
                    job.probes.push(Probe::Census { pass: after.clone() });
                }
            }
            anyhow::Ok(Subject { bench, built: bench.compile(job)? })
        };
        let starter = compile(authors, &task.starter.text)?;
        ensure_built(&starter.built, "the starter")?;
        let solution = task.solution.as_ref().map(|it| compile(authors, &it.text)).transpose()?;
        solution.iter().try_for_each(|it| ensure_built(&it.built, "the `solution`"))?;
        let is_authors =
            [&task.starter].into_iter().chain(&task.solution).any(|it| it.text == answer);
        let answer = compile(if is_authors { authors } else { authors.for_answers() }, answer)?;
        Ok(Subjects { answer, starter, solution })
    }

    pub fn authors(&self) -> impl Iterator<Item = &Subject<'a>> {
        [&self.starter].into_iter().chain(&self.solution)
    }
}

impl Subject<'_> {
    pub fn source(&self) -> &Source {
        &self.built.job.sources[0]
    }

    /// It must have compiled.
    pub fn outline(&self) -> &Outline {
        match self.built.measurement.findings.first() {
            Some(Finding::Outline(outline)) => outline,
            _ => unreachable!("the first probe asks for it"),
        }
    }

    /// The IR of each of its functions after `pass`, if a condition is about that.
    pub fn census(&self, pass: &Option<String>) -> Option<&BTreeMap<String, Census>> {
        let probe = Probe::Census { pass: pass.clone() };
        let position = self.built.job.probes.iter().position(|it| *it == probe)?;
        match self.built.measurement.findings.get(position)? {
            Finding::Census(census) => Some(census),
            _ => None,
        }
    }
}

/// One subject under one driver.
#[derive(Clone)]
pub struct Version<'a> {
    pub subject: Subject<'a>,
    pub run: Arc<Run>,
    /// The abstract machine's audit. There is none of a starter that does not exit.
    pub checked: Option<Arc<Checked>>,
}

impl Version<'_> {
    pub fn exits(&self) -> bool {
        self.run.measurement.status == Status::Exited
    }
}

/// What an answer is tried against: one driver, and the author's versions under it.
pub struct Setting<'a> {
    pub posed: Posed<'a>,
    pub answer: Subject<'a>,
    pub driver: Source,
    pub starter: Version<'a>,
    pub solution: Option<Version<'a>>,
}

impl<'a> Setting<'a> {
    pub fn new(posed: Posed<'a>, subjects: &Subjects<'a>, driver: &Source) -> Result<Setting<'a>> {
        let version = |subject: &Subject<'a>, job: Job, what: &str, must_exit: bool| {
            let run = subject.bench.run(job)?;
            ensure_built(&run, what)?;
            let is_worth_checking = !must_exit || run.measurement.status == Status::Exited;
            let checked = is_worth_checking.then(|| subject.bench.check(audited(&run.job)));
            anyhow::Ok(Version { subject: subject.clone(), checked: checked.transpose()?, run })
        };
        let job = |it: &Subject| posed.variant.job_of(posed.question, it.source(), driver);
        // A gain is measured from the starter's counts, so for those it must be given time to finish.
        let is_counted = |fact: &&Fact| fact.depends_on_run() && !fact.is_of_whole_run();
        let mut starters = job(&subjects.starter);
        if posed.question.facts().iter().any(is_counted) {
            starters = patient(starters);
        }
        let starter =
            version(&subjects.starter, starters, "the starter", subjects.solution.is_some())?;
        let solve = |it: &Subject<'a>| version(it, patient(job(it)), "the `solution`", false);
        let solution = subjects.solution.as_ref().map(solve).transpose()?;
        Ok(Setting {
            posed,
            answer: subjects.answer.clone(),
            driver: driver.clone(),
            starter,
            solution,
        })
    }

    pub fn answers_job(&self) -> Job {
        let Posed { variant, question, .. } = self.posed;
        patient(variant.job_of(question, self.answer.source(), &self.driver))
    }
}

/// An answer that has run soundly under one driver, beside the author's versions.
pub struct Trial<'a> {
    pub answer: Version<'a>,
    pub starter: Version<'a>,
    pub solution: Option<Version<'a>>,
}

impl<'a> Trial<'a> {
    pub fn authors(&self) -> impl Iterator<Item = &Version<'a>> {
        [&self.starter].into_iter().chain(&self.solution)
    }
}

pub fn patient(mut job: Job) -> Job {
    job.limits.time = job.limits.time.max(Some(LEAST_TIME));
    job
}

pub fn audited(job: &Job) -> Job {
    let mut job = patient(job.clone());
    job.limits.audit = true;
    job
}
