//! An exercise with its parameters filled in, and the checks that need them to be.

use super::fact::{Metric, Relation};
use super::format::{OptionEntry, QuestionEntry, Text, scalar};
use super::parameters::{Draw, placeholder};
use super::{Choice, Condition, Exercise, Fact, Fault, Kind, Question, Rewrite, Truth, Witness};
use crate::text::{pattern, suggest};
use anyhow::anyhow;
use asif_jit::{Flags, Includes, Job, Source};
use std::{collections::BTreeSet, fmt::Display, ops::Range, str::FromStr, time::Duration};
use toml::{Spanned, Value};

/// Functions that a compiler may call although the source never names them.
const IMPLIED_CALLEES: [&str; 6] = ["memset", "memcpy", "memmove", "calloc", "puts", "putchar"];

/// How far the abstract machine follows an exercise: about a second's work.
const STEPS: u64 = 50_000_000;

// An answer may be anybody's. The author's programs get the same limits, in every face, so a task
// that passes `lab check` can be marked.
const TASK_MEMORY_BYTES: u64 = 512 << 20;
const TASK_COMPILER_SECONDS: u64 = 20;

#[derive(Clone, Debug)]
pub struct Variant {
    pub id: String,
    pub title: String,
    pub intro: Option<String>,
    pub draw: Draw,
    pub subject: Source,
    pub driver: Source,
    pub headers: Vec<Source>,
    pub questions: Vec<Question>,
    timeout: Duration,
}

impl Variant {
    pub(super) fn new(exercise: &Exercise, draw: Draw) -> Result<Variant, Fault> {
        let filler = Filler { exercise, draw: &draw };
        let source = |source: &Source| Source::new(&source.name, draw.fill(&source.text));
        let questions = exercise.file.questions.iter().map(|entry| filler.question(entry));
        Ok(Variant {
            id: exercise.id().to_owned(),
            title: draw.fill(&exercise.file.title),
            intro: filler.optional(&exercise.file.intro)?,
            subject: source(&exercise.subject),
            driver: source(&exercise.driver),
            headers: exercise.headers.iter().map(source).collect(),
            questions: questions.collect::<Result<_, _>>()?,
            timeout: exercise.timeout,
            draw,
        })
    }

    pub fn question(&self, id: &str) -> anyhow::Result<&Question> {
        self.questions.iter().find(|question| question.id == id).ok_or_else(|| {
            let known = self.questions.iter().map(|question| &question.id);
            anyhow!("`{}` has no question `{id}`{}", self.id, suggest(id, known))
        })
    }

    /// The program whose run answers `question`.
    pub fn job(&self, question: &Question) -> Job {
        self.job_of(question, &self.subject, &self.driver)
    }

    /// An answer to a rewrite question, as a subject.
    pub fn rewritten(&self, answer: &str) -> Source {
        Source::new(&self.subject.name, crate::text::plain_code(answer))
    }

    /// The same with another subject or driver.
    pub fn job_of(&self, question: &Question, subject: &Source, driver: &Source) -> Job {
        let mut job = Job::new(vec![subject.clone(), driver.clone()], question.flags.clone());
        job.limits.steps = STEPS;
        if question.is_task() {
            job.limits.memory_bytes = TASK_MEMORY_BYTES;
            job.limits.compiler_seconds = TASK_COMPILER_SECONDS;
        }
        job.includes = Includes::Only(self.headers.clone());
        job.limits.time = Some(self.timeout);
        job.probes = question.facts().into_iter().filter_map(Fact::probe).collect();
        job
    }
}

struct Filler<'a> {
    exercise: &'a Exercise,
    draw: &'a Draw,
}

impl Filler<'_> {
    fn question(&self, entry: &QuestionEntry) -> Result<Question, Fault> {
        let flags = entry.flags.as_ref().or(self.exercise.file.flags.as_ref());
        let flags = flags.filter(|flags| !flags.get_ref().trim().is_empty());
        let key_span = entry.measure.as_ref().map(Spanned::span);
        let question = Question {
            id: entry.id.get_ref().clone(),
            ask: self.text(&entry.ask)?,
            kind: self.kind(entry)?,
            flags: flags.map(|flags| self.parse(flags)).transpose()?.unwrap_or_default(),
            flags_text: flags.map_or(Ok("-O0".into()), |flags| self.text(flags))?,
            points: entry.points.map_or(1.0, |points| points.0),
            hints: entry.hints.iter().map(|hint| self.text(hint)).collect::<Result<_, _>>()?,
            explanation: self.optional(&entry.explain)?,
            expect: entry.expect.as_ref().map(|value| self.expectation(value)).transpose()?,
            span: key_span.unwrap_or(entry.id.span()),
        };
        self.check_callees(&question)?;
        Ok(question)
    }

    fn kind(&self, entry: &QuestionEntry) -> Result<Kind, Fault> {
        let fact = entry.measure.as_ref().map(|text| self.parse(text)).transpose()?;
        if let Some(harness) = &entry.witness {
            return self.witness(entry, harness).map(|task| Kind::Witness(Box::new(task)));
        }
        let has_terms = entry.forbid.len() + entry.must_use.len() + entry.keep.len() > 0;
        let conditions = entry.require.as_deref().or(has_terms.then_some(&[]));
        match (fact, &entry.options, conditions) {
            (Some(fact), None, None) => Ok(Kind::Prediction(fact)),
            (fact, Some(options), None) => {
                if !(2..=26).contains(&options.get_ref().len()) {
                    return Err(self.fault(options.span(), "give from 2 to 26 options"));
                }
                let options = options.get_ref().iter().map(|each| self.option(each, fact.as_ref()));
                let options = options.collect::<Result<_, _>>()?;
                Ok(Kind::Choice { options, several: entry.several })
            }
            (None, None, Some(conditions)) if has_terms || !conditions.is_empty() => {
                let conditions = conditions.iter().map(|condition| self.parse(condition));
                let solution = entry.solution.as_ref().map(|name| self.file(name).text);
                Ok(Kind::Rewrite(Rewrite {
                    conditions: conditions.collect::<Result<_, _>>()?,
                    forbidden: entry
                        .forbid
                        .iter()
                        .map(|it| self.parse(it))
                        .collect::<Result<_, _>>()?,
                    demanded: entry
                        .must_use
                        .iter()
                        .map(|it| self.parse(it))
                        .collect::<Result<_, _>>()?,
                    kept: entry.keep.iter().map(|it| self.text(it)).collect::<Result<_, _>>()?,
                    solution: solution.map(|text| Source::new(&self.exercise.subject.name, text)),
                    hidden: entry.hidden.as_ref().map(|name| self.file(name)),
                }))
            }
            _ => {
                let message =
                    "a question needs either `measure`, `options`, `require` or `witness`";
                Err(self.fault(entry.id.span(), message))
            }
        }
    }

    fn witness(&self, entry: &QuestionEntry, name: &Text) -> Result<Witness, Fault> {
        let harness = self.file(name);
        let fault = |message: &str| self.fault(name.span(), message);
        if entry.measure.is_some() || entry.options.is_some() || entry.require.is_some() {
            return Err(fault("a witness question has no `measure`, `options` or `require`"));
        }
        if !harness.text.contains(Witness::GAP) {
            return Err(fault(&format!("`{name}` needs `{}` where the call goes", Witness::GAP)));
        }
        let call = entry.call.as_ref().ok_or_else(|| fault("give one `call` that works"))?;
        let against = match &entry.against {
            Some(flags) => (self.parse(flags)?, self.text(flags)?),
            None => (Flags::default(), "-O0".into()),
        };
        Ok(Witness { harness, against, call: self.text(call)? })
    }

    fn option(&self, value: &Spanned<Value>, measured: Option<&Fact>) -> Result<Choice, Fault> {
        let entry: OptionEntry = match scalar(value.get_ref()) {
            Some(text) => OptionEntry { text, ..OptionEntry::default() },
            None => (value.get_ref().clone().try_into())
                .map_err(|error: toml::de::Error| self.fault(value.span(), error.message()))?,
        };
        let spanned = |text: String| Spanned::new(value.span(), text);
        let text = self.text(&spanned(entry.text))?;
        let truth = match (entry.when, entry.correct, measured) {
            (Some(condition), false, _) => Truth::Measured(self.parse(&spanned(condition))?),
            (None, correct, None) => Truth::Stated(correct),
            (None, false, Some(fact)) => Truth::Measured(Condition {
                fact: fact.clone(),
                relation: Relation::Equal,
                value: text.clone(),
                text: format!("{fact} == {text}"),
            }),
            _ => return Err(self.fault(value.span(), "a measured option cannot say `correct`")),
        };
        Ok(Choice { text, truth, why: self.optional(&entry.why.map(spanned))? })
    }

    fn expectation(&self, value: &Spanned<Value>) -> Result<Spanned<String>, Fault> {
        let text = match value.get_ref() {
            Value::Array(lines) => {
                lines.iter().map(scalar).collect::<Option<Vec<_>>>().map(|lines| lines.join("\n"))
            }
            single => scalar(single),
        };
        let text = text.ok_or_else(|| self.fault(value.span(), "expected a number or a string"))?;
        Ok(Spanned::new(value.span(), self.text(&Spanned::new(value.span(), text))?))
    }

    fn file(&self, name: &Text) -> Source {
        let file = self.exercise.extras.iter().find(|file| file.name == *name.get_ref());
        let file = file.expect("each file that a question names was loaded");
        Source::new(&file.name, self.draw.fill(&file.text))
    }

    /// A call that was optimized away counts zero, and so would a mistyped one: only the source can
    /// tell them apart.
    fn check_callees(&self, question: &Question) -> Result<(), Fault> {
        for fact in question.facts() {
            let Fact::Function(_, Metric::Callee(callee)) = fact else { continue };
            let sources = self.exercise.sources().chain(&self.exercise.extras);
            let texts: Vec<_> = sources.map(|s| self.draw.fill(&s.text)).collect();
            let words = texts.iter().flat_map(|text| pattern!(r"\w+").find_iter(text));
            let known: BTreeSet<_> = words.map(|w| w.as_str()).chain(IMPLIED_CALLEES).collect();
            let name = pattern!(r"\w+").find(callee).map_or("", |word| word.as_str());
            if !known.contains(name) && !name.starts_with("__") && name != "operator" {
                let message = format!("the source never names `{callee}`{}", suggest(name, known));
                return Err(self.fault(question.span.clone(), &message));
            }
        }
        Ok(())
    }

    /// Fills in a text. Braces that are left over are a slip, unless they quote the source.
    fn text(&self, template: &Text) -> Result<String, Fault> {
        let filled = self.draw.fill(template.get_ref());
        let is_quoted = |braces: &str| self.exercise.sources().any(|s| s.text.contains(braces));
        if let Some(stray) = placeholder().captures_iter(&filled).find(|it| !is_quoted(&it[0])) {
            let advice = suggest(&stray[1], self.exercise.parameters.0.keys());
            let message = format!("unknown parameter `{}`{advice}", &stray[1]);
            return Err(self.fault(template.span(), &message));
        }
        Ok(filled.trim().to_owned())
    }

    fn optional(&self, template: &Option<Text>) -> Result<Option<String>, Fault> {
        template.as_ref().map(|template| self.text(template)).transpose()
    }

    fn parse<T: FromStr<Err: Display>>(&self, template: &Text) -> Result<T, Fault> {
        let parsed = self.text(template)?.parse();
        parsed.map_err(|error: T::Err| self.fault(template.span(), &error.to_string()))
    }

    fn fault(&self, span: Range<usize>, message: &str) -> Fault {
        self.exercise.document.fault(span, message)
    }
}
