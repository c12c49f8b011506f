//! The directives that become plain Markdown, and so work in an exercise's own text as in a chapter.

use crate::bench::Bench;
use crate::fact::{Condition, Fact};
use crate::grade::Value;
use crate::text::pattern;
use anyhow::{Error, Result, ensure};
use base::Job;
use compiler::View;
use strum::VariantNames;

pub const ASSEMBLY: &str = "x86asm";

#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum TextDirective {
    Remarks,
    Fact,
    Assert,
    #[strum(disabled)]
    Show(View),
}

pub enum Expansion {
    /// Within a sentence.
    Words(String),
    Block {
        language: &'static str,
        text: String,
    },
}

impl TextDirective {
    pub fn named(name: &str) -> Option<TextDirective> {
        name.parse().ok().or_else(|| name.parse().ok().map(TextDirective::Show))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        ["remarks", "fact", "assert"].into_iter().chain(View::VARIANTS.iter().copied())
    }

    /// Whether its job must be a whole program.
    pub fn runs(self) -> bool {
        matches!(self, TextDirective::Fact | TextDirective::Assert)
    }

    /// `what` follows the colon: a function, a fact or a condition.
    pub fn expand(self, job: Job, what: &str, bench: &dyn Bench) -> Result<Expansion> {
        let function = Some(what).filter(|name| !name.is_empty());
        let block = |language, text| Expansion::Block { language, text };
        let measure = |mut job: Job, fact: &Fact| {
            job.probes = fact.probe().into_iter().collect();
            job.flags.trace_facts |= fact.needs_trace();
            Value::of(fact, &*bench.run(job)?).map_err(Error::msg)
        };
        Ok(match self {
            TextDirective::Show(view) => {
                let language = match view {
                    View::Asm => ASSEMBLY,
                    View::Passes => "diff",
                    _ => "text",
                };
                block(language, bench.show(&job, view, function)?.text)
            }
            TextDirective::Remarks => {
                let messages = bench.show(&job, View::Ir, function)?.messages;
                ensure!(!messages.is_empty(), "these flags print no warning or remark");
                block("text", messages)
            }
            TextDirective::Fact => match measure(job, &what.parse().map_err(Error::msg)?)? {
                value @ Value::Code(_) => block(ASSEMBLY, value.to_string()),
                Value::Stdout(printed) => block("text", printed),
                value => Expansion::Words(value.to_string()),
            },
            TextDirective::Assert => {
                let condition: Condition = what.parse().map_err(Error::msg)?;
                let value = measure(job, &condition.fact)?;
                ensure!(
                    value.meets(&condition).map_err(Error::msg)?,
                    "this is not so: the measured value is {value}"
                );
                Expansion::Words(String::new())
            }
        })
    }
}

impl Expansion {
    pub fn markdown(&self) -> String {
        match self {
            Expansion::Words(words) => words.clone(),
            Expansion::Block { language, text } => fenced(language, text),
        }
    }
}

pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = pattern!("`+").find_iter(text).map(|run| run.len()).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("\n{fence}{language}\n{}\n{fence}\n", text.trim_end())
}
