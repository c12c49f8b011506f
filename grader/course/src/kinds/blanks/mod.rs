//! Blanks: several short answers in one table or listing, each a measured fact or an instruction.
//!
//! The author's [`template`] says where they are and under which flags. A [`sheet`] has their values.

mod sheet;
mod template;

use super::Keys;
use crate::bench::Run;
use crate::directive::{ASSEMBLY, fenced};
use crate::fact::Fact;
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::evidence::words;
use crate::grade::{Detail, Exhibit, Graded, Judgement, Row, Value, evidence};
use crate::peers::PeerRun;
use crate::question::{
    AnswerField, Comparison, Filler, Key, Posed, QuestionKind, ValidAnswer, Validation, gap,
    letter, letters,
};
use anyhow::{Error, Result};
use base::Job;
use schemars::JsonSchema;
use serde::Deserialize;
use sheet::AnswerSheet;
use std::ops::Range;
use std::sync::Arc;
use template::{Blank, Piece, Template};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct BlanksKeys {
    /// Makes a question with blanks: Markdown, with each written as `{{? FACT}}` or `{{? FLAGS: FACT}}`.
    #[schemars(with = "Option<String>")]
    blanks: Text,
}

impl Keys for BlanksKeys {
    fn fill(&self, filler: &Filler, _: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        Ok(Arc::new(Blanks(Arc::new(Template::read(&self.blanks, filler)?))))
    }

    fn span(&self) -> Option<Range<usize>> {
        Some(self.blanks.span())
    }
}

#[derive(Debug)]
struct Blanks(Arc<Template>);

impl Blanks {
    fn jobs(&self, posed: Posed) -> impl Iterator<Item = Job> {
        let own = posed.job();
        self.0.builds.iter().map(move |build| {
            let mut job = own.clone();
            if let Some((flags, _)) = build {
                job.flags = flags.clone();
                job.flags.trace_facts |= own.flags.trace_facts;
            }
            job
        })
    }

    fn runs(&self, posed: Posed) -> Result<Vec<Arc<Run>>> {
        self.jobs(posed).map(|job| posed.bench.run(job)).collect()
    }

    fn sheet(&self, runs: &[&Run]) -> Result<AnswerSheet, String> {
        AnswerSheet::new(&self.0, runs, |blank| Value::of(&blank.fact, runs[blank.build]))
    }

    fn measure(&self, posed: Posed) -> Result<(AnswerSheet, Vec<Arc<Run>>)> {
        let runs = self.runs(posed)?;
        let sheet =
            self.sheet(&runs.iter().map(|it| &**it).collect::<Vec<_>>()).map_err(Error::msg)?;
        Ok((sheet, runs))
    }

    fn spelling<'a>(&'a self, posed: Posed<'a>, build: usize) -> &'a str {
        self.0.builds[build].as_ref().map_or(&posed.question.flags_text, |it| &it.1)
    }

    /// For the blanks with these indices.
    fn evidence(
        &self,
        posed: Posed,
        runs: &[Arc<Run>],
        indices: &[usize],
        detail: Detail,
    ) -> Vec<Exhibit> {
        let mut exhibits = Vec::new();
        for (build, run) in runs.iter().enumerate() {
            let blanks =
                indices.iter().map(|&it| &self.0.blanks[it]).filter(|it| it.build == build);
            for mut exhibit in evidence(&blanks.map(|it| &it.fact).collect::<Vec<_>>(), run, detail)
            {
                if runs.len() > 1 {
                    exhibit.title =
                        format!("At `{}`: {}", self.spelling(posed, build), exhibit.title);
                }
                exhibits.push(exhibit);
            }
        }
        exhibits
    }
}

impl QuestionKind for Blanks {
    fn name(&self) -> &'static str {
        "blanks"
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::Blanks(self.0.blanks.len())
    }

    fn instructions(&self) -> &'static str {
        "Fill in the blanks. Each that is right earns its share"
    }

    fn facts(&self) -> Vec<&Fact> {
        self.0.blanks.iter().map(|it| &it.fact).collect()
    }

    fn supplement(&self, posed: Posed) -> Result<String> {
        let mut text = String::new();
        for piece in &self.0.pieces {
            match piece {
                Piece::Markdown(markdown) => text += markdown,
                Piece::Gap(index) => text += &gap(*index),
                Piece::Listing(indices) => {
                    let blank = &self.0.blanks[indices.start];
                    let (_, runs) = self.measure(posed)?;
                    let function = &runs[blank.build].measurement.functions
                        [blank.listed_function().unwrap_or_default()];
                    let mut lines = String::new();
                    for (at, listed) in function.listing.iter().enumerate() {
                        lines.extend(listed.label.as_ref().map(|label| format!("{label}:\n")));
                        let hidden =
                            indices.clone().find(|&it| self.0.blanks[it].instruction == Some(at));
                        lines += &format!("    {}\n", hidden.map_or(listed.text.clone(), gap));
                    }
                    text += &fenced(ASSEMBLY, &lines);
                }
            }
        }
        Ok(text)
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        let (sheet, runs) = self.measure(posed)?;
        Ok(match sheet.read(text) {
            Ok(given) => {
                Validation::Valid(Box::new(Filled { posed, blanks: self, sheet, runs, given }))
            }
            Err(why) => Validation::Invalid(Graded::invalid(why)),
        })
    }

    fn key(&self, posed: Posed, own: &Run) -> Result<Box<dyn Key>> {
        let runs = self.runs(posed)?;
        let runs: Vec<&Run> =
            runs.iter().map(|it| if it.job.flags == own.job.flags { own } else { it }).collect();
        Ok(Box::new(self.sheet(&runs).map_err(Error::msg)?))
    }

    fn share_under(&self, peer: &[PeerRun], answer: &str) -> f64 {
        let runs: Vec<&Run> = peer.iter().map(|it| it.ours).collect();
        let sheet = AnswerSheet::new(&self.0, &runs, |blank| peer[blank.build].value(&blank.fact));
        sheet.and_then(|sheet| Ok(share(&sheet.marks(&sheet.read(answer)?)))).unwrap_or(0.0)
    }

    fn proof(&self, posed: Posed) -> Result<Vec<Exhibit>> {
        let (sheet, runs) = self.measure(posed)?;
        let row = |((index, blank), value): ((usize, &Blank), &str)| {
            let what = blank
                .instruction
                .map_or(blank.fact.to_string(), |at| format!("{}[{}]", blank.fact, at + 1));
            Row::new([
                letter(index).into(),
                self.spelling(posed, blank.build).into(),
                what,
                value.into(),
            ])
        };
        let rows = self.0.blanks.iter().enumerate().zip(sheet.texts()).map(row);
        let table = Exhibit::new(
            "What was measured".into(),
            &["blank", "flags", "fact", "value"].map(words),
            rows,
        );
        let all: Vec<usize> = (0..self.0.blanks.len()).collect();
        Ok([table].into_iter().chain(self.evidence(posed, &runs, &all, Detail::Full)).collect())
    }

    fn comparisons(&self, posed: Posed) -> Vec<Comparison> {
        let compare = |(build, job): (usize, Job)| {
            let facts = self
                .0
                .blanks
                .iter()
                .filter(|it| it.build == build)
                .map(|it| (it.fact.clone(), None));
            Comparison {
                job,
                build: self.0.builds[build].as_ref().map(|it| it.1.clone()),
                facts: facts.collect(),
            }
        };
        self.jobs(posed).enumerate().map(compare).collect()
    }
}

fn share(marks: &[bool]) -> f64 {
    marks.iter().filter(|&&it| it).count() as f64 / marks.len() as f64
}

struct Filled<'a> {
    posed: Posed<'a>,
    blanks: &'a Blanks,
    sheet: AnswerSheet,
    runs: Vec<Arc<Run>>,
    given: Vec<String>,
}

impl ValidAnswer for Filled<'_> {
    fn judge(&self) -> Result<Graded> {
        let Filled { posed, blanks, sheet, runs, given } = self;
        let marks = sheet.marks(given);
        let wrong: Vec<usize> = (0..marks.len()).filter(|&it| !marks[it]).collect();
        if wrong.is_empty() {
            return Ok(Graded::new(Judgement::Correct, blanks.proof(*posed)?));
        }
        let why = format!(
            "That is {} of {}. Look again at {}.",
            marks.len() - wrong.len(),
            marks.len(),
            letters(wrong.clone())
        );
        // The code that ran would give away any instruction that is left out.
        let has_listing = blanks.0.blanks.iter().any(|it| it.instruction.is_some());
        let clues = if has_listing {
            Vec::new()
        } else {
            blanks.evidence(*posed, runs, &wrong, Detail::Clue)
        };
        Ok(Graded { partial_credit: share(&marks), ..Graded::incorrect(why, clues) })
    }
}
