//! Rewrite questions: the answer is a new subject. It is never compared with the author's text.
//!
//! It must keep to the author's [`terms`]. Under each driver it is then run in a [`trial`] beside
//! the starter and the solution, and its [`conduct`] must be sound. Last, it must earn the [`gain`]
//! that the conditions ask for, with any work that it has only [`moved`] counted against it.
//!
//! With a `listing`, the starter is a stub, and the learner writes the C that a listing came from.

mod call_tree;
mod conduct;
mod construct;
mod counterexample;
mod gain;
mod inputs;
mod judge;
mod moved;
mod terms;
mod trial;

use super::Keys;
use crate::directive::{ASSEMBLY, fenced};
use crate::fact::{Condition, Fact};
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::{Exhibit, Judgement};
use crate::kinds::not_a_text;
use crate::question::{
    AnswerField, Comparison, Filler, Posed, QuestionKind, Terms, Validation, unbuilt,
};
use crate::text::{pattern, plain_code};
use anyhow::{Context, Result, ensure};
use base::{Job, Source};
use compiler::View;
use construct::Construct;
use judge::ValidRewrite;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;
use std::sync::Arc;
use trial::Subjects;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct RewriteKeys {
    /// Conditions for an answer to meet, such as `fill.loads <= 1`. Alone, they make a rewrite question.
    #[schemars(with = "Option<Vec<String>>")]
    require: Option<Vec<Text>>,
    /// What an answer may not use: a name, keyword, operator, attribute or mnemonic, `loop` or `branch`.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    forbid: Vec<Text>,
    /// What an answer must use, written as in `forbid`.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    must_use: Vec<Text>,
    /// For a rewrite, the structs, functions and globals whose types it may not change.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    keep: Vec<Text>,
    /// A file that passes, where the answer is one.
    #[schemars(with = "Option<String>")]
    solution: Option<Text>,
    /// A second driver for the answer, which is never shown.
    #[schemars(with = "Option<String>")]
    hidden: Option<Text>,
    /// For a rewrite, which of the `sources` to change, if not the subject.
    #[schemars(with = "Option<String>")]
    file: Option<Text>,
    /// Shows this function of the `solution` as instructions, and asks for C that does the same.
    #[schemars(with = "Option<String>")]
    listing: Option<Text>,
}

impl Keys for RewriteKeys {
    fn fill(&self, filler: &Filler, id: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let starter = match &self.file {
            Some(name) => filler.shown_file(name)?,
            None => filler.source(filler.sources[0]),
        };
        if let Some(name) = self.file.as_ref().filter(|_| !is_editable(&starter, filler)) {
            return Err(filler.fault(
                name.span(),
                "an answer takes the place of the subject, or of one of the `sources`",
            ));
        }
        let listing = match (&self.listing, &self.solution) {
            (Some(function), Some(_)) => Some(filler.text(function)?),
            (Some(function), None) => {
                return Err(filler.fault(function.span(), "a `listing` is made from a `solution`"));
            }
            (None, _) => None,
        };
        let subject = &starter.name;
        let task = Rewrite {
            conditions: filler.parse_all(self.require.as_deref().unwrap_or_default())?,
            forbidden: filler.parse_all(&self.forbid)?,
            demanded: filler.parse_all(&self.must_use)?,
            kept: filler.parse_all(&self.keep)?,
            solution: self
                .solution
                .as_ref()
                .map(|name| Source::new(subject, filler.file(name).text)),
            hidden: self.hidden.as_ref().map(|name| filler.file(name)),
            listing,
            starter,
        };
        if task.terms().requirements.is_empty() {
            return Err(filler.fault(id, &super::needs_one_kind()));
        }
        Ok(Arc::new(task))
    }

    fn files(&self) -> Vec<&Text> {
        self.solution.iter().chain(&self.hidden).collect()
    }
}

fn is_editable(file: &Source, filler: &Filler) -> bool {
    file.name != filler.sources[1].name && pattern!(r"\.(c|cc|cpp|ir)$").is_match(&file.name)
}

/// Asks for a new subject that behaves like the old one and meets some conditions.
#[derive(Debug)]
pub struct Rewrite {
    starter: Source,
    /// The function of the solution that is shown as instructions.
    listing: Option<String>,
    conditions: Vec<Condition>,
    forbidden: Vec<Construct>,
    demanded: Vec<Construct>,
    /// The structs, functions and globals whose types must stay.
    kept: Vec<String>,
    /// One answer that passes, under the subject's name.
    solution: Option<Source>,
    /// A second driver. Nothing of it, or of what it prints, may reach a learner.
    hidden: Option<Source>,
}

impl QuestionKind for Rewrite {
    fn name(&self) -> &'static str {
        if self.listing.is_some() { "assembly" } else { "rewrite" }
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::File(&self.starter)
    }

    fn instructions(&self) -> &'static str {
        match self.listing {
            Some(_) => "The whole file. It need not compile to the same instructions",
            None => "The whole file, which must still do what it was written to do",
        }
    }

    /// The helpers and constants that the function names come with it, since it cannot be read without them.
    fn supplement(&self, posed: Posed) -> Result<String> {
        let Some((function, solution)) = self.listing.as_ref().zip(self.solution.as_ref()) else {
            return Ok(String::new());
        };
        let mut job = posed.variant.job_of(posed.question, solution, &posed.variant.driver);
        job.sources.truncate(1);
        let own = posed.bench.show(&job, View::Asm, Some(function))?.text;
        let whole = posed.bench.show(&job, View::Assembler, None)?.text;
        let defined =
            pattern!(r"(?m)^([\w.]+):").captures_iter(&whole).map(|it| it.extract::<1>().1[0]);
        let mut others = defined.filter(|it| it != function);
        let needs_more =
            others.any(|name| pattern!(r"[\w.]+").find_iter(&own).any(|it| it.as_str() == name));
        let bookkeeping =
            pattern!(r"(?m)^ +\.(text|data|bss|section|globl|weak|type|size|p2align|balign)\b.*\n");
        let text =
            if needs_more { bookkeeping.replace_all(&whole, "").trim().to_owned() } else { own };
        Ok(fenced(ASSEMBLY, &text))
    }

    fn facts(&self) -> Vec<&Fact> {
        self.conditions.iter().map(|condition| &condition.fact).collect()
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        if let Some(flaw) = not_a_text(text, "the text of the new file") {
            return Ok(Validation::Invalid(flaw));
        }
        let subjects = Subjects::compile(posed, self, text)?;
        if let Some(flaw) = unbuilt(&subjects.answer.built) {
            return Ok(Validation::Invalid(flaw));
        }
        if let Some(flaw) = conduct::unknown_function(&subjects)? {
            return Ok(Validation::Invalid(flaw));
        }
        let is_unchanged = text.split_whitespace().eq(self.starter.text.split_whitespace());
        Ok(Validation::Valid(Box::new(ValidRewrite { posed, task: self, subjects, is_unchanged })))
    }

    fn solution(&self, _: Posed) -> Result<String> {
        Ok(self.solution.as_ref().context("a rewrite question needs a `solution`")?.text.clone())
    }

    fn is_task(&self) -> bool {
        true
    }

    fn terms(&self) -> Terms<'_> {
        let mut all: Vec<_> = self.conditions.iter().map(|it| format!("`{}`", it.text)).collect();
        all.extend(self.listing.iter().map(|it| format!("`{it}` behaves as the listing does")));
        all.extend(self.demanded.iter().map(|it| format!("use {it}")));
        all.extend(self.forbidden.iter().map(|it| format!("do without {it}")));
        all.extend(self.kept.iter().map(|name| format!("keep the types in `{name}`")));
        Terms { requirements: all, ..Terms::default() }
    }

    fn authors_answer(&self) -> Option<(&'static str, &str)> {
        Some(("solution", &self.solution.as_ref()?.text))
    }

    fn vet(&self, posed: Posed) -> Result<String> {
        QuestionKind::solution(self, posed)?;
        let starter = posed.grade_on_trust(&self.starter.text)?.judgement;
        ensure!(starter != Judgement::Correct, "the starter already passes");
        Ok("the solution passes, and the starter does not".into())
    }

    fn advice(&self, _: Posed) -> Option<&'static str> {
        self.hidden.is_none().then_some("has no `hidden` driver, so a hard-coded answer passes")
    }

    fn has_hidden_input(&self) -> bool {
        self.hidden.is_some()
    }

    fn failing_input(&self, posed: Posed, answer: &str) -> Result<Vec<Exhibit>> {
        counterexample::find(
            posed,
            &Subjects::compile(posed, self, answer)?,
            self.listing.is_some(),
        )
    }

    fn authors_programs<'a>(
        &'a self,
        Posed { variant, .. }: Posed<'a>,
    ) -> Vec<(&'a Source, &'a Source)> {
        let mut pairs = Vec::new();
        for subject in [&self.starter].into_iter().chain(&self.solution) {
            pairs.extend(
                [&variant.driver].into_iter().chain(&self.hidden).map(|driver| (subject, driver)),
            );
        }
        pairs
    }

    fn program(&self, Posed { variant, question, .. }: Posed, answer: &str) -> Job {
        let subject = Source::new(&self.starter.name, plain_code(answer));
        variant.job_of(question, &subject, &variant.driver)
    }

    /// Those of the author's solution.
    fn comparisons(&self, posed: Posed) -> Vec<Comparison> {
        let subject = self.solution.as_ref().unwrap_or(&self.starter);
        vec![Comparison::of_conditions(self.program(posed, &subject.text), self.conditions.iter())]
    }
}
