//! Witness questions: the answer is a call that makes two builds behave differently.
//!
//! The difference must be the subject's doing. So the answer is one call and no more, it cannot ask
//! which build it is in, and it may break only the rule that the author's own call breaks. That also
//! keeps out calls that print garbage, whose grade would be a matter of luck.

use super::{Bench, Exhibit, Graded, Judgement, Posed, Run, form};
use crate::course::Witness;
use crate::text::{pattern, plain_punctuation};
use anyhow::Result;
use asif_jit::Job;
use asif_jit::checking::{Checked, Kind};
use asif_jit::measurement::Status;
use asif_jit::why::{Behaviour, WITHOUT_RESTRICT};

/// An answer without what people put around a call.
pub fn call(answer: &str) -> String {
    plain_punctuation(answer)
        .trim()
        .trim_matches('`')
        .trim_end_matches([';', ' '])
        .replace('\n', " ")
}

pub fn flaw(posed: Posed, task: &Witness, answer: &str) -> Result<Option<Graded>> {
    let call = call(answer);
    let Some(callee) = callee(&call) else {
        return Ok(Some(Graded::invalid("Give one call and nothing else, such as `f(&x, 2)`.")));
    };
    let subject = &posed.variant.subject.name;
    for (own, authors) in
        builds(posed, task, &call).into_iter().zip(builds(posed, task, &task.call))
    {
        form::ensure_built(&*posed.bench.compile(authors)?, "the `call`")?;
        let built = posed.bench.for_answers().compile(own)?;
        if let Some(flaw) = form::unbuilt(&built) {
            return Ok(Some(flaw));
        }
        if built.measurement.functions.get(callee).is_none_or(|it| it.file != *subject) {
            return Ok(Some(Graded::invalid(format!("Call a function that `{subject}` defines."))));
        }
    }
    Ok(None)
}

pub fn grade(posed: Posed, task: &Witness, answer: &str) -> Result<Graded> {
    if let Some(flaw) = flaw(posed, task, answer)? {
        return Ok(flaw);
    }
    let (call, authors) = (call(answer), posed.bench);
    let bench = if answer == task.call { authors } else { authors.for_answers() };
    let [against, own] = builds(posed, task, &call).map(|job| bench.run(job));
    let runs = [against?, own?];
    let [model, _] = builds(posed, task, &task.call);
    let model_run = authors.run(model)?;
    let (checked, model) = (check(bench, &runs[0], "")?, check(authors, &model_run, "")?);
    let fault = |checked: &Checked| checked.undefined.as_ref().map(|it| (it.kind, it.file.clone()));
    let another_bug = |checked: &Checked, model: &Checked| {
        let (kind, _) = fault(checked).filter(|own| Some(own) != fault(model).as_ref())?;
        let why = format!("That call has another bug ({kind}). Find one without it.");
        Some(Graded::new(Judgement::Incorrect(Some(why)), vec![Exhibit::checked(checked)]))
    };
    if let Some(graded) = another_bug(&checked, &model) {
        return Ok(graded);
    }
    // The machine stops at the first fault, so it looks behind that one with the rule lifted.
    if let Some(pardon) = checked.undefined.as_ref().and_then(|it| pardon(it.kind))
        && let Some(graded) =
            another_bug(&*check(bench, &runs[0], pardon)?, &*check(authors, &model_run, pardon)?)
    {
        return Ok(graded);
    }
    let [one, other] = runs.each_ref().map(|run| Behaviour::from(&run.measurement));
    let objection = match (fault(&checked), fault(&model)) {
        (None, Some(_)) if one == other => Some("That call is well defined, so the builds agree."),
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
    let spellings = [&task.against.1, &posed.question.flags_text];
    let endings = runs.iter().zip(spellings).map(|(run, flags)| {
        let ending = Exhibit::ending(&run.measurement);
        Exhibit { title: format!("At `{flags}`: {}", ending.title), ..ending }
    });
    let report = checked.undefined.as_ref().map(|_| Exhibit::checked(&checked));
    let judgement =
        objection.map_or(Judgement::Correct, |it| Judgement::Incorrect(Some(it.into())));
    let ran_away = objection.is_some() && runs.iter().any(|run| run.was_stopped());
    Ok(Graded { ran_away, ..Graded::new(judgement, endings.chain(report).collect()) })
}

/// The two programs that `call` makes: the one to compare against, and the question's own.
pub fn builds(Posed { variant, question, .. }: Posed, task: &Witness, call: &str) -> [Job; 2] {
    let job = variant.job_of(question, &variant.subject, &task.driver(call));
    [Job { flags: task.against.0.clone(), ..job.clone() }, job]
}

/// The flags under which undefined behaviour of this kind has a meaning.
fn pardon(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::SignedOverflow => Some("-fwrapv"),
        Kind::StrictAliasing => Some("-fno-strict-aliasing"),
        Kind::Restrict => Some(WITHOUT_RESTRICT),
        _ => None,
    }
}

fn check(bench: &dyn Bench, run: &Run, more_flags: &str) -> Result<std::sync::Arc<Checked>> {
    let mut job = Job { flags: run.job.flags.with(more_flags)?, ..run.job.clone() };
    if run.measurement.status == Status::Timeout {
        job.limits.steps = super::STEPS_OF_A_HANG;
    }
    bench.check(job)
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
