//! What each `{{#directive}}` becomes. Everything is produced by the compiler as the book is built,
//! so a chapter's listings and numbers cannot drift from it.

use super::profiled::Trained;
use super::{BookKind, PLACE, Publisher};
use crate::disk;
use anyhow::{Context, Error, Result, ensure};
use asif_jit::{Flags, Includes, Job, Source, View};
use course::api::{EditedProgram, Stepped};
use course::bench::Bench;
use course::directive::{ASSEMBLY, Expansion, TextDirective, fenced};
use course::fact::Fact;
use course::grade::{Detail, Value, evidence};
use course::html::{self, ExerciseMode, graph::graph};
use course::text::{self, pattern, suggest};
use course::tutor::Reply;
use maud::Markup;
use std::path::Path;
use strum::VariantNames;

/// mdBook's own directives.
const FOREIGN: [&str; 5] = ["include", "rustdoc_include", "playground", "playpen", "title"];

#[derive(Clone, Copy, strum::EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Directive {
    Exercise,
    Cfg,
    Evidence,
    Ranked,
    Curve,
    Stepper,
    /// The text of `<asif/pass.h>`.
    Header,
    #[strum(disabled)]
    Text(TextDirective),
}

/// Where a chapter's snippets are: in its named code blocks, or in files beside it.
pub struct Snippets<'a> {
    pub named: Vec<Source>,
    pub folder: &'a Path,
}

impl Directive {
    /// `None` for a directive that is mdBook's to expand.
    pub fn named(name: &str) -> Result<Option<Directive>> {
        let directive =
            name.parse().ok().or_else(|| TextDirective::named(name).map(Directive::Text));
        let known = Directive::VARIANTS
            .iter()
            .copied()
            .filter(|it| *it != "text")
            .chain(TextDirective::names())
            .chain(FOREIGN);
        ensure!(
            directive.is_some() || FOREIGN.contains(&name),
            "unknown directive `{name}`{}",
            suggest(name, known)
        );
        Ok(directive)
    }

    /// Markdown for the directive with these `arguments`.
    pub fn expand(
        self,
        arguments: &str,
        publisher: &Publisher,
        snippets: &Snippets,
    ) -> Result<String> {
        let (command, what) =
            arguments.split_once(':').map_or((arguments, ""), |(a, b)| (a, b.trim()));
        let trained = || Trained::new(snippets.program(command)?, &snippets.named, publisher.lab);
        Ok(match self {
            Directive::Exercise => block(exercise(arguments, publisher)?),
            Directive::Cfg => {
                // The text view is the one that explains a name that is wrong.
                TextDirective::Show(View::Cfg).expand(
                    snippets.job(command)?,
                    what,
                    publisher.lab,
                )?;
                block(graphs(&snippets.job(command)?, what, publisher.lab)?)
            }
            Directive::Text(directive) => {
                let job = if directive.runs() {
                    snippets.program(command)?
                } else {
                    snippets.job(command)?
                };
                match directive.expand(job, what, publisher.lab)? {
                    Expansion::Block { language: ASSEMBLY, text } if text.contains('%') => {
                        listing(&text)
                    }
                    other => other.markdown(),
                }
            }
            Directive::Evidence => {
                let (fact, mut job) =
                    (what.parse::<Fact>().map_err(Error::msg)?, snippets.program(command)?);
                job.probes.extend(fact.probe());
                job.flags.trace_facts |= fact.needs_trace();
                let run = publisher.lab.run(job)?;
                Value::of(&fact, &run).map_err(Error::msg)?;
                block(html::exhibits(&evidence(&[&fact], &run, Detail::Full)))
            }
            Directive::Header => fenced("c", asif_jit::PASS_HEADER),
            Directive::Ranked => fenced("text", &trained()?.ranked(what)?),
            Directive::Curve => block(trained()?.curve(what)?),
            Directive::Stepper => {
                block(html::unsearchable::wrap(stepper(command, what, snippets, publisher.lab)?))
            }
        })
    }
}

fn exercise(id: &str, publisher: &Publisher) -> Result<Markup> {
    let exercise = publisher.course.exercise(id)?;
    match publisher.edition {
        BookKind::Live(seeds) => {
            let seed = seeds.of(exercise.id());
            return Ok(html::exercise(
                &exercise.variant(seed)?.shown(publisher.lab)?,
                ExerciseMode::Live { seed },
            ));
        }
        BookKind::Site => {
            return Ok(html::exercise(
                &exercise.variant(0)?.shown(publisher.lab)?,
                ExerciseMode::Provisional,
            ));
        }
        BookKind::Class { .. } => {
            return Ok(maud::html! { div class=(PLACE) data-exercise=(exercise.id()) {} });
        }
        BookKind::Static => {}
    }
    let variant = exercise.variant(0)?.shown(publisher.lab)?;
    let replies = variant.questions.iter().map(|question| {
        let reply = Reply { hints: question.hints.clone(), ..Reply::default() };
        let reply = reply.revealing(publisher.lab.pose(&variant, question));
        reply.with_context(|| format!("question `{}`", question.id))
    });
    Ok(html::exercise(&variant, ExerciseMode::Static(&replies.collect::<Result<Vec<_>>>()?)))
}

/// `command` is flags and files, with `vs` between the flags of two builds.
fn stepper(
    command: &str,
    function: &str,
    snippets: &Snippets,
    bench: &dyn Bench,
) -> Result<Markup> {
    let (first, rest) = command.split_once(" vs ").map_or((None, command), |it| (Some(it.0), it.1));
    let job = snippets.job(rest)?;
    let is_file = |word: &&str| job.sources.iter().any(|it| it.name == *word);
    let last = rest.split_whitespace().filter(|it| !is_file(it)).collect::<Vec<_>>().join(" ");
    let headers = snippets.named.iter().filter(|it| it.name.ends_with(".h"));
    let program = EditedProgram {
        files: job.sources.iter().chain(headers).cloned().collect(),
        flags: first.map_or(last.clone(), |it| it.trim().into()),
        against: first.map(|_| last),
        milliseconds: None,
    };
    for flags in program.builds().filter(|_| !function.is_empty()) {
        let is_called = bench.record(program.job(flags)?)?.entry(function).is_some();
        ensure!(is_called, "the run at `{flags}` never calls `{function}`");
    }
    Stepped { program, function: Some(function.into()) }.drawn(bench)
}

/// The control-flow graph of the function with this name or, given none, of each.
fn graphs(job: &Job, name: &str, bench: &dyn Bench) -> Result<Markup> {
    let functions = bench.dissect(job, None)?.functions;
    let mut drawn = Vec::new();
    for entry in functions.iter().filter(|entry| name.is_empty() || entry.key == name) {
        let chosen = bench.dissect(job, Some(&entry.key))?.chosen;
        let code = chosen.and_then(|chosen| chosen.code);
        drawn.extend(code.map(|code| (&entry.key, graph(&entry.key, &code.blocks, &[]))));
    }
    ensure!(!drawn.is_empty(), "there is no function to draw");
    Ok(maud::html! { @for (name, graph) in drawn {
        figure.asif-exhibit { figcaption { "The control-flow graph of " code { (name) } } (graph) }
    } })
}

impl Snippets<'_> {
    /// The job for flags and file names such as `-O2 area.c`.
    fn job(&self, command: &str) -> Result<Job> {
        let (flags, names) = Flags::extract(command.split_whitespace().map(str::to_owned))?;
        ensure!(!names.is_empty(), "name a file, as in `{{{{#asm -O2 area.c: area}}}}`");
        let sources = names.iter().map(|name| self.source(name)).collect::<Result<_>>()?;
        Ok(Job { includes: Includes::Only(self.named.clone()), ..Job::new(sources, flags) })
    }

    /// The same, made whole with an empty `main` if it has none.
    fn program(&self, command: &str) -> Result<Job> {
        let mut job = self.job(command)?;
        if !job.sources.iter().any(|source| pattern!(r"\bmain\s*\(").is_match(&source.text)) {
            job.sources.push(Source::new("empty-main.c", "int main(void) { return 0; }\n"));
        }
        Ok(job)
    }

    fn source(&self, name: &str) -> Result<Source> {
        let mut blocks = self.named.iter().filter(|source| source.name == name);
        if let Some(block) = blocks.next() {
            ensure!(blocks.next().is_none(), "two code blocks of the chapter say `file={name}`");
            return Ok(block.clone());
        }
        let bytes = disk::read(&self.folder.join(name)).with_context(|| {
            let advice = suggest(name, self.named.iter().map(|source| &source.name));
            format!("no code block says `file={name}`{advice}")
        })?;
        Ok(Source::new(name, text::decode(&bytes)))
    }
}

/// Instructions in both syntaxes, of which the page shows the one that its reader has chosen.
fn listing(text: &str) -> String {
    let [as_asked, in_intel] =
        [text, &base::intel::respell(text)].map(|text| fenced(ASSEMBLY, text));
    format!(
        "\n\n<div class=\"asif-either\">{}<div class=\"asif-att\">\n{as_asked}\n\
         </div><div class=\"asif-intel\">\n{in_intel}\n</div></div>\n\n",
        html::unsearchable::wrap(html::syntax_switch()).into_string()
    )
}

/// HTML on one line, because a blank line would hand the rest of it back to the Markdown parser.
fn block(markup: Markup) -> String {
    format!("\n\n{}\n\n", markup.into_string().replace('\n', "&#10;"))
}
