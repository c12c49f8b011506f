//! Chains: the answer is a pipeline, made of the passes that the learner wrote for other exercises.

use super::goal::Goal;
use super::{report_of, trial_job, verdict, with_files};
use crate::fact::Fact;
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::evidence::words;
use crate::grade::{Exhibit, Graded, Judgement, Row, bare};
use crate::kinds::Keys;
use crate::question::{
    AnswerField, Comparison, Filler, Posed, QuestionKind, Terms, ValidAnswer, Validation,
};
use crate::text::{excerpt, pattern, suggest};
use anyhow::Result;
use base::measurement::TrialExtent;
use base::{Flags, Job};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

const LONGEST: usize = 24;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ChainKeys {
    /// Makes a question whose answer is a pipeline. Each name stands for the pass that was written for this exercise.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    chain: BTreeMap<String, Text>,
    /// For a chain, passes of asif's own that an answer may use too.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Vec<String>>")]
    lent: Vec<Text>,
    /// For a chain, one pipeline that meets the counts.
    #[schemars(with = "Option<String>")]
    pipeline: Option<Text>,
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    require: Vec<Text>,
}

impl Keys for ChainKeys {
    fn fill(&self, filler: &Filler, id: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let (Some(pipeline), [_, ..]) = (&self.pipeline, &self.require[..]) else {
            return Err(filler
                .fault(id, "a chain needs a count to `require`, and a `pipeline` that meets it"));
        };
        if let Some((_, exercise)) =
            self.chain.iter().find(|it| !pattern!("^[a-z][a-z0-9-]*$").is_match(it.0))
        {
            return Err(filler.fault(
                exercise.span(),
                "the name of a pass is made of small letters, digits and `-`",
            ));
        }
        Ok(Arc::new(Chain {
            own: self.chain.keys().cloned().collect(),
            lent: self
                .lent
                .iter()
                .map(|it| super::Place::of(it, filler).map(|it| it.0.to_string()))
                .collect::<Result<_, _>>()?,
            pipeline: filler.text(pipeline)?,
            goals: filler.parse_all(&self.require)?,
        }))
    }

    fn borrows(&self) -> Vec<(String, &Text)> {
        self.chain.iter().map(|(name, exercise)| (format!("{name}.c"), exercise)).collect()
    }
}

#[derive(Debug)]
struct Chain {
    own: Vec<String>,
    lent: Vec<String>,
    pipeline: String,
    goals: Vec<Goal>,
}

impl Chain {
    /// The passes that an answer names, as `--passes` takes them. An error is a sentence.
    fn passes(&self, answer: &str) -> Result<Vec<String>, String> {
        let mut passes = Vec::new();
        for word in pattern!(r"\w+(?:[-.]\w+)*")
            .find_iter(&bare(answer).to_lowercase())
            .map(|it| it.as_str().trim_end_matches(".c").to_owned())
        {
            match word {
                _ if self.own.contains(&word) => passes.push(word + ".c"),
                _ if self.lent.contains(&word) => passes.push(word),
                _ if ["and", "then"].contains(&&*word) => {}
                _ => {
                    return Err(format!(
                        "`{}` is not one of the passes{}",
                        excerpt(&word),
                        Some(suggest(&word, self.own.iter().chain(&self.lent)))
                            .filter(|it| !it.is_empty())
                            .unwrap_or(".".into())
                    ));
                }
            }
        }
        (1..=LONGEST)
            .contains(&passes.len())
            .then_some(passes)
            .ok_or(format!("Name from 1 to {LONGEST} passes, in order."))
    }
}

impl QuestionKind for Chain {
    fn name(&self) -> &'static str {
        "pass"
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::WideLine
    }

    fn instructions(&self) -> &'static str {
        "The names of passes, in order. One may come more than once"
    }

    fn facts(&self) -> Vec<&Fact> {
        Vec::new()
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        Ok(match self.passes(text) {
            Ok(_) => Validation::Valid(Box::new(Pipeline { posed, task: self, text: text.into() })),
            Err(why) => Validation::Invalid(Graded::invalid(why)),
        })
    }

    fn solution(&self, _: Posed) -> Result<String> {
        Ok(self.pipeline.clone())
    }

    fn is_task(&self) -> bool {
        true
    }

    fn terms(&self) -> Terms<'_> {
        let quoted = |names: &[String]| {
            names.iter().map(|it| format!("`{it}`")).collect::<Vec<_>>().join(", ")
        };
        let lent = if self.lent.is_empty() {
            String::new()
        } else {
            format!(", and asif's {}", quoted(&self.lent))
        };
        let goals = self.goals.iter().map(|it| format!("`{it}`"));
        Terms {
            requirements: goals
                .chain([format!("use only your {}{lent}", quoted(&self.own))])
                .collect(),
            ..Terms::default()
        }
    }

    /// With a learner's own passes the author's pipeline may fall short, so it is tried only here.
    fn vet(&self, posed: Posed) -> Result<String> {
        posed
            .try_as_authors("pipeline", &self.pipeline)
            .map(|()| "the pipeline meets the counts".into())
    }

    fn program(&self, posed: Posed, answer: &str) -> Job {
        let flags = self.program_flags(posed, answer).parse().expect("each pass is known");
        let job = Job { flags, ..posed.job() };
        let is_used = |name: &String| job.flags.plugins.iter().any(|it| it.file == *name);
        let files: Vec<_> = posed
            .variant
            .borrowed
            .iter()
            .map(|it| &it.file)
            .filter(|it| is_used(&it.name))
            .cloned()
            .collect();
        with_files(job, files)
    }

    fn program_flags(&self, posed: Posed, answer: &str) -> String {
        format!(
            "{} --passes={}",
            posed.question.flags_text,
            self.passes(answer).unwrap_or_default().join(",")
        )
    }

    fn comparisons(&self, _: Posed) -> Vec<Comparison> {
        Vec::new()
    }
}

struct Pipeline<'a> {
    posed: Posed<'a>,
    task: &'a Chain,
    text: String,
}

impl ValidAnswer for Pipeline<'_> {
    fn judge(&self) -> Result<Graded> {
        let Pipeline { posed, task, text } = self;
        let (program, reference) = (task.program(*posed, text), &posed.question.flags);
        let used =
            posed.variant.borrowed.iter().filter(|it| {
                program.flags.plugins.iter().any(|plugin| plugin.file == it.file.name)
            });
        let rows = used.map(|it| {
            Row::new([
                it.file.name.clone(),
                if it.is_own {
                    "yours".into()
                } else {
                    format!("the course's, until you solve {}", it.exercise)
                },
            ])
        });
        let authorship =
            Exhibit::new("Whose passes they are".into(), &[words("pass"), words("author")], rows);
        let plain = Flags { passes: Some(Vec::new()), ..reference.clone() };
        let run = posed.bench.for_answers().compile(trial_job(
            program,
            plain,
            Some(reference),
            &[],
            TrialExtent::Visible,
        ))?;
        let Some(report) = report_of(&run)? else { return Ok(verdict::too_slow()) };
        let mut evidence: Vec<_> =
            report.failures.first().into_iter().flat_map(verdict::exhibits).collect();
        evidence.extend(verdict::counts(
            &[("visible", &report.visible)],
            &task.goals,
            &posed.question.flags_text,
        ));
        evidence.extend(Some(authorship).filter(|it| !it.rows.is_empty()));
        let why = report
            .failures
            .first()
            .map(verdict::summary)
            .or_else(|| verdict::shortfall(&report.visible, &task.goals));
        Ok(Graded::new(
            why.map_or(Judgement::Correct, |it| Judgement::Incorrect(Some(it))),
            evidence,
        ))
    }
}
