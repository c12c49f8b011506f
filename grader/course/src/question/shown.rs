//! A variant as it is put before a learner, with its directives expanded.
//!
//! That takes the compiler, so it is left until a variant is about to be read.

use super::{Posed, Question, Variant};
use crate::bench::Bench;
use crate::directive::TextDirective;
use crate::text::{pattern, suggest};
use anyhow::{Context, Result};
use base::{Flags, Job};
use pulldown_cmark::{Event, Parser, Tag};

impl Variant {
    pub fn shown(&self, bench: &dyn Bench) -> Result<Variant> {
        let intro =
            self.intro.as_ref().map(|it| self.expand(it, &self.flags_text, bench)).transpose()?;
        let show = |question: &Question| {
            let expand = |text: &String| self.expand(text, &question.flags_text, bench);
            anyhow::Ok(Question {
                ask: expand(&question.ask)?,
                supplement: expand(&question.kind.supplement(Posed {
                    variant: self,
                    question,
                    bench,
                })?)?,
                hints: question.hints.iter().map(expand).collect::<Result<_>>()?,
                explanation: question.explanation.as_ref().map(expand).transpose()?,
                ..question.clone()
            })
        };
        Ok(Variant {
            intro,
            questions: self.questions.iter().map(show).collect::<Result<_>>()?,
            ..self.clone()
        })
    }

    /// Inside code spans and code blocks, directives are left as they are.
    fn expand(&self, text: &str, flags: &str, bench: &dyn Bench) -> Result<String> {
        let (mut expanded, mut copied) = (String::new(), 0);
        for found in pattern!(r"\{\{ *#(\w+) *([^\n]*?) *\}\}").captures_iter(text) {
            let range = found.get_match().range();
            let mut elements = Parser::new(text).into_offset_iter();
            if elements.any(|(it, at)| {
                matches!(it, Event::Code(_) | Event::Start(Tag::CodeBlock(_)))
                    && at.contains(&range.start)
            }) {
                continue;
            }
            let expansion = self
                .directive(&found[1], &found[2], flags, bench)
                .with_context(|| format!("in `{}`", &found[0]))?;
            expanded.extend([&text[copied..range.start], &expansion]);
            copied = range.end;
        }
        Ok(expanded + &text[copied..])
    }

    /// Without flags of its own it has `flags`. Without files it is about the subject, or the whole program.
    fn directive(
        &self,
        name: &str,
        arguments: &str,
        flags: &str,
        bench: &dyn Bench,
    ) -> Result<String> {
        let directive = TextDirective::named(name).with_context(|| {
            format!(
                "an exercise has no directive `{name}`{}",
                suggest(name, TextDirective::names())
            )
        })?;
        let (command, what) = arguments.split_once(':').unwrap_or((arguments, ""));
        let (own, names) = Flags::extract(command.split_whitespace().map(str::to_owned))?;
        let has_flags = names.len() < command.split_whitespace().count();
        let mut job =
            self.program(if has_flags { own } else { flags.parse()? }, &self.subject, &self.driver);
        if !names.is_empty() {
            let files = || self.files().chain(&self.extras);
            let named = |name: &String| {
                let advice = || {
                    format!(
                        "the exercise has no file `{name}`{}",
                        suggest(name, files().map(|it| &it.name))
                    )
                };
                files().find(|it| it.name == *name).cloned().with_context(advice)
            };
            job = Job { sources: names.iter().map(named).collect::<Result<_>>()?, ..job };
        } else if !directive.runs() && what.trim().is_empty() {
            job.sources.truncate(1);
        }
        Ok(directive.expand(job, what.trim(), bench)?.markdown())
    }
}
