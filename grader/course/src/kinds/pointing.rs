//! Pointing at a line of a file: where the abstract machine stops, or one that the author names.

use super::Keys;
use crate::bench::Run;
use crate::fact::Fact;
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::{Graded, Judgement, Value};
use crate::question::{
    AnswerField, Comparison, Filler, Key, Posed, QuestionKind, ValidAnswer, Validation, line_named,
};
use anyhow::Result;
use base::Source;
use base::measurement::Finding;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct PointingKeys {
    /// Makes a question whose answer is a line of this file.
    #[schemars(with = "Option<String>")]
    point_at: Text,
    #[schemars(with = "Option<String>")]
    measure: Option<Text>,
    /// For `point_at`, each right line, by some text that only it has. Or `measure` finds the line.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    lines: Vec<Text>,
}

impl Keys for PointingKeys {
    fn fill(&self, filler: &Filler, _: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let file = filler.shown_file(&self.point_at)?;
        let target = match (&self.measure, &self.lines[..]) {
            (Some(fact), []) if filler.parse::<Fact>(fact)? == Fact::UndefinedLine => {
                Target::Measured(Fact::UndefinedLine)
            }
            (None, [_, ..]) => Target::Stated(
                self.lines
                    .iter()
                    .map(|it| line_with(it, &file, filler))
                    .collect::<Result<_, _>>()?,
            ),
            _ => {
                return Err(filler.fault(
                    self.point_at.span(),
                    "`point_at` needs either `lines` or `measure = \"undefined.line\"`",
                ));
            }
        };
        Ok(Arc::new(Pointing { file, target }))
    }

    fn span(&self) -> Option<Range<usize>> {
        Some(self.point_at.span())
    }
}

/// A line is named by its text, since its number would go wrong unnoticed at the next edit.
fn line_with(quotation: &Text, file: &Source, filler: &Filler) -> Result<usize, Fault> {
    let text = filler.text(quotation)?;
    let found: Vec<usize> =
        (1..).zip(file.text.lines()).filter(|it| it.1.contains(&text)).map(|it| it.0).collect();
    match found[..] {
        [only] => Ok(only),
        [] => {
            Err(filler
                .fault(quotation.span(), &format!("no line of `{}` has this text", file.name)))
        }
        [first, second, ..] => Err(filler.fault(
            quotation.span(),
            &format!("lines {first} and {second} both have this text; quote more"),
        )),
    }
}

#[derive(Debug)]
struct Pointing {
    file: Source,
    target: Target,
}

#[derive(Debug)]
enum Target {
    Measured(Fact),
    Stated(Vec<usize>),
}

impl QuestionKind for Pointing {
    fn name(&self) -> &'static str {
        match self.target {
            Target::Measured(_) => "prediction",
            Target::Stated(_) => "choice",
        }
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::SourceLine(&self.file)
    }

    fn instructions(&self) -> &'static str {
        "Choose one line"
    }

    fn facts(&self) -> Vec<&Fact> {
        match &self.target {
            Target::Measured(fact) => vec![fact],
            Target::Stated(_) => Vec::new(),
        }
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        Ok(match line_named(&self.file, text) {
            Ok(_) => Validation::Valid(Box::new(Pointed { posed, text: text.into() })),
            Err(why) => Validation::Invalid(Graded::invalid(why)),
        })
    }

    fn key(&self, _: Posed, run: &Run) -> Result<Box<dyn Key>> {
        let right = match &self.target {
            Target::Stated(lines) => lines.clone(),
            Target::Measured(fact) => {
                if let Some(Finding::Checked(checked)) = run.finding(fact)
                    && let Some(undefined) =
                        checked.undefined.as_ref().filter(|it| it.file != self.file.name)
                {
                    anyhow::bail!(
                        "the undefined behaviour is in `{}`, not `{}`",
                        undefined.file,
                        self.file.name
                    );
                }
                let value = Value::of(fact, run).map_err(anyhow::Error::msg)?;
                value.number().map(|line| line as usize).into_iter().collect()
            }
        };
        Ok(Box::new(RightLines { file: self.file.clone(), right }))
    }

    /// The line is the language's doing, and no compiler's.
    fn comparisons(&self, _: Posed) -> Vec<Comparison> {
        Vec::new()
    }
}

struct Pointed<'a> {
    posed: Posed<'a>,
    text: String,
}

impl ValidAnswer for Pointed<'_> {
    fn judge(&self) -> Result<Graded> {
        let (key, run) = self.posed.key()?;
        Ok(self.posed.evidenced(key.judge(&self.text), &run))
    }
}

struct RightLines {
    file: Source,
    /// There is at least one.
    right: Vec<usize>,
}

impl Key for RightLines {
    fn judge(&self, answer: &str) -> Judgement {
        line_named(&self.file, answer)
            .map_or_else(Judgement::Invalid, |line| Judgement::of(self.right.contains(&line)))
    }

    fn text(&self) -> String {
        format!("line {}", self.right[0])
    }
}
