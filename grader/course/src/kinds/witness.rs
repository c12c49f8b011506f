//! Witness questions: the answer is a call that makes two builds behave differently.
//!
//! The difference must be the subject's doing. So the answer is one call and no more, it cannot ask
//! which build it is in, and it may break only the rule that the author's own call breaks. That also
//! keeps out calls that print garbage, whose grade would be a matter of luck.

use super::Keys;
use crate::bench::{Bench, Run, STEPS_OF_A_HANG};
use crate::fact::Fact;
use crate::format::Fault;
use crate::format::values::Text;
use crate::grade::{Exhibit, Graded, Judgement};
use crate::question::{
    AnswerField, Comparison, Filler, Posed, QuestionKind, Terms, ValidAnswer, Validation,
    ensure_built, unbuilt,
};
use crate::text::{pattern, plain_punctuation};
use anyhow::Result;
use base::checking::Checked;
use base::measurement::Status;
use base::{Assumption, Behaviour, Flags, Job, Source};
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;
use std::sync::Arc;

/// Where the call goes in the harness.
const GAP: &str = "{{call}}";

#[derive(Debug, Deserialize, JsonSchema)]
pub struct WitnessKeys {
    /// Makes a witness question: a driver with `{{call}}` where the answer goes.
    #[schemars(with = "Option<String>")]
    witness: Text,
    /// For a witness, the other build's flags. The default is `-O0`.
    #[schemars(with = "Option<String>")]
    against: Option<Text>,
    /// For a witness, one call that works.
    #[schemars(with = "Option<String>")]
    call: Option<Text>,
}

impl Keys for WitnessKeys {
    fn fill(&self, filler: &Filler, _: Range<usize>) -> Result<Arc<dyn QuestionKind>, Fault> {
        let harness = filler.file(&self.witness);
        let fault = |message: &str| filler.fault(self.witness.span(), message);
        if !harness.text.contains(GAP) {
            return Err(fault(&format!("`{}` needs `{GAP}` where the call goes", self.witness)));
        }
        let call = self.call.as_ref().ok_or_else(|| fault("give one `call` that works"))?;
        let (against, against_text) = match &self.against {
            Some(flags) => (filler.parse(flags)?, filler.text(flags)?),
            None => (Flags::default(), "-O0".into()),
        };
        Ok(Arc::new(Witness { harness, against, against_text, call: filler.text(call)? }))
    }

    fn files(&self) -> Vec<&Text> {
        vec![&self.witness]
    }
}

#[derive(Debug)]
struct Witness {
    harness: Source,
    /// The other build's flags, and their spelling.
    against: Flags,
    against_text: String,
    /// One call that works.
    call: String,
}

impl Witness {
    fn driver(&self, call: &str) -> Source {
        Source::new(&self.harness.name, self.harness.text.replace(GAP, call))
    }

    /// The two programs that `call` makes: the one to compare against, and the question's own.
    fn builds(&self, Posed { variant, question, .. }: Posed, call: &str) -> [Job; 2] {
        let job = variant.job_of(question, &variant.subject, &self.driver(call));
        [Job { flags: self.against.clone(), ..job.clone() }, job]
    }

    /// The flags of those two, as they were written.
    fn spellings<'a>(&'a self, posed: Posed<'a>) -> [&'a String; 2] {
        [&self.against_text, &posed.question.flags_text]
    }
}

impl QuestionKind for Witness {
    fn name(&self) -> &'static str {
        "witness"
    }

    fn field(&self) -> AnswerField<'_> {
        AnswerField::WideLine
    }

    fn instructions(&self) -> &'static str {
        "One call, to take the place of “your call”"
    }

    fn facts(&self) -> Vec<&Fact> {
        Vec::new()
    }

    fn validate<'a>(&'a self, posed: Posed<'a>, text: &str) -> Result<Validation<'a>> {
        let invalid = |why: &str| Ok(Validation::Invalid(Graded::invalid(why)));
        let call = plain_call(text);
        let Some(callee) = callee(&call) else {
            return invalid("Give one call and nothing else, such as `f(&x, 2)`.");
        };
        let subject = &posed.variant.subject.name;
        for (own, authors) in
            self.builds(posed, &call).into_iter().zip(self.builds(posed, &self.call))
        {
            ensure_built(&*posed.bench.compile(authors)?, "the `call`")?;
            let built = posed.bench.for_answers().compile(own)?;
            if let Some(flaw) = unbuilt(&built) {
                return Ok(Validation::Invalid(flaw));
            }
            if built.measurement.functions.get(callee).is_none_or(|it| it.file != *subject) {
                return invalid(&format!("Call a function that `{subject}` defines."));
            }
        }
        let bench = posed.bench_for(text, &self.call);
        Ok(Validation::Valid(Box::new(ValidCall { posed, task: self, call, bench })))
    }

    fn solution(&self, _: Posed) -> Result<String> {
        Ok(self.call.clone())
    }

    fn is_task(&self) -> bool {
        true
    }

    fn terms(&self) -> Terms<'_> {
        let harness = Some(self.driver("/* your call */"));
        Terms { against: Some(&self.against_text), harness, ..Terms::default() }
    }

    fn authors_answer(&self) -> Option<(&'static str, &str)> {
        Some(("call", &self.call))
    }

    fn invites_undefined_behaviour(&self) -> bool {
        true
    }

    fn program(&self, posed: Posed, answer: &str) -> Job {
        let [_, own] = self.builds(posed, &plain_call(answer));
        own
    }

    fn comparisons(&self, posed: Posed) -> Vec<Comparison> {
        let builds = self.builds(posed, &self.call).into_iter().zip(self.spellings(posed));
        let facts = vec![(Fact::Status, None), (Fact::Stdout, None)];
        builds
            .map(|(job, flags)| Comparison {
                job,
                build: Some(flags.clone()),
                facts: facts.clone(),
            })
            .collect()
    }
}

struct ValidCall<'a> {
    posed: Posed<'a>,
    task: &'a Witness,
    call: String,
    /// Where it is run.
    bench: &'a dyn Bench,
}

impl ValidAnswer for ValidCall<'_> {
    fn judge(&self) -> Result<Graded> {
        let &ValidCall { posed, task, bench, .. } = self;
        let [against, own] = task.builds(posed, &self.call).map(|job| bench.run(job));
        let runs = [against?, own?];
        let [model, _] = task.builds(posed, &task.call);
        let model_run = posed.bench.run(model)?;
        let check_both = |assumption| {
            anyhow::Ok((
                check(bench, &runs[0], assumption)?,
                check(posed.bench, &model_run, assumption)?,
            ))
        };
        let (checked, model) = check_both(None)?;
        if let Some(graded) = another_bug(&checked, &model) {
            return Ok(graded);
        }
        // The machine stops at the first fault, so it looks behind that one with the rule lifted.
        if let Some(lifted) =
            checked.undefined.as_ref().and_then(|it| Assumption::defining(it.kind))
        {
            let (checked, model) = check_both(Some(lifted))?;
            if let Some(graded) = another_bug(&checked, &model) {
                return Ok(graded);
            }
        }
        let [one, other] = runs.each_ref().map(|run| Behaviour::from(&run.measurement));
        let objection = match (&checked.undefined, &model.undefined) {
            (None, Some(_)) if one == other => {
                Some("That call is well defined, so the builds agree.")
            }
            (Some(_), _) if one == other => {
                Some("That call is undefined, but the two builds happen to agree. Make it show.")
            }
            _ if one == other => Some("The two builds agree."),
            (None, Some(_)) if checked.incomplete.is_none() => {
                Some("The builds differ, but not because of anything that the optimizer assumed.")
            }
            _ if Behaviour::from(&bench.run_afresh(runs[0].job.clone())?.measurement) != one => {
                Some("One build already differs from run to run, so that shows nothing.")
            }
            _ => None,
        };
        let endings = runs.iter().zip(task.spellings(posed)).map(|(run, flags)| {
            let ending = Exhibit::ending(&run.measurement);
            Exhibit { title: format!("At `{flags}`: {}", ending.title), ..ending }
        });
        let report = checked.undefined.as_ref().map(|_| Exhibit::checked(&checked));
        let judgement =
            objection.map_or(Judgement::Correct, |it| Judgement::Incorrect(Some(it.into())));
        let ran_away = objection.is_some() && runs.iter().any(|run| run.was_stopped());
        Ok(Graded { ran_away, ..Graded::new(judgement, endings.chain(report).collect()) })
    }
}

fn another_bug(checked: &Checked, model: &Checked) -> Option<Graded> {
    let own = checked.undefined.as_ref()?;
    let is_models =
        model.undefined.as_ref().is_some_and(|it| (it.kind, &it.file) == (own.kind, &own.file));
    let why = format!("That call has another bug ({}). Find one without it.", own.kind);
    (!is_models).then(|| Graded::incorrect(why, vec![Exhibit::checked(checked)]))
}

fn check(bench: &dyn Bench, run: &Run, assumption: Option<Assumption>) -> Result<Arc<Checked>> {
    let mut job = run.job.clone();
    if let Some(assumption) = assumption {
        job.flags = job.flags.assuming(assumption);
    }
    if run.measurement.status == Status::Timeout {
        job.limits.steps = STEPS_OF_A_HANG;
    }
    bench.check(job)
}

/// An answer without what people put around a call.
fn plain_call(answer: &str) -> String {
    plain_punctuation(answer)
        .trim()
        .trim_matches('`')
        .trim_end_matches([';', ' '])
        .replace('\n', " ")
}

/// The name that `call` begins with, if its first parenthesis closes at its end.
fn callee(call: &str) -> Option<&str> {
    let literal = pattern!(r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#);
    let code = literal.replace_all(call, "0");
    let arguments = pattern!(r"^[\w:]+\s*\((.*)\)$").captures(&code)?.get(1)?.as_str();
    let depth = arguments.chars().try_fold(0u32, |depth, character| match character {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    let is_more_than_a_call = pattern!(r"[;#\\\r]|__|_Pragma|/[/*]").is_match(arguments);
    (depth? == 0 && !is_more_than_a_call).then(|| call.split('(').next().unwrap_or(call).trim())
}

#[cfg(test)]
mod tests {
    use super::callee;

    #[test]
    fn only_one_call_is_a_call() {
        for call in ["f(&x, &x)", "f ((int[]){1, 2}, 0)", r#"f(";)", ')')"#, "f()"] {
            assert_eq!(callee(call), Some("f"), "{call}");
        }
        for other in ["f", "f(1), g(2)", "f(({ g(); 1; }))", "f(__OPTIMIZE__)", "f(1 /*)*/", "f(()"]
        {
            assert_eq!(callee(other), None, "{other}");
        }
    }
}
