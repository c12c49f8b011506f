//! What can be wrong with the conduct of a learner's code, and how much of that each driver lets a learner see.

use crate::bench::Run;
use crate::grade::{Exhibit, Graded, Judgement};
use crate::text::counted;
use base::Behaviour;
use base::checking::{Checked, Kind};
use base::measurement::Status;
use std::sync::Arc;

pub enum Objection {
    Undefined(Arc<Checked>),
    Differs {
        run: Arc<Run>,
        model: Behaviour,
    },
    Oversleeps,
    /// It is right only if the threads happen to take their turns kindly.
    DependsOnTiming,
    Leaks,
    /// It defines this function, which the driver means to take from the library.
    Intercepts(String),
    /// It calls a function of the driver less often than the original does.
    SkipsCalls {
        callee: String,
        made: u64,
        due: u64,
    },
    Unlinkable,
    Uncheckable(String),
}

impl Objection {
    /// With all the evidence, for the driver that the learner can read.
    pub fn in_public(self) -> Graded {
        let ran_away = self.is_runaway();
        let (why, evidence) = match self {
            Objection::Undefined(checked) => {
                let kind = checked.undefined.as_ref().map(|it| it.kind.to_string());
                let why = format!("It has undefined behaviour ({}).", kind.unwrap_or_default());
                (why, vec![Exhibit::checked(&checked)])
            }
            Objection::Differs { run, model } => {
                let actual = Behaviour::from(&run.measurement);
                let [actual, wanted] = [actual.beside(&model), model.beside(&actual)];
                let why = "It does not behave as it should.".to_owned();
                let contrast = format!("With yours the program {actual}.\nA right one {wanted}.");
                let contrast = Exhibit::lines("The two runs", "behaviour", &contrast);
                (why, vec![contrast, Exhibit::ending(&run.measurement)])
            }
            Objection::Oversleeps => (
                "It hangs: it is still sleeping or waiting when its time is up.".into(),
                Vec::new(),
            ),
            Objection::DependsOnTiming => {
                let why = "It goes wrong if a thread is interrupted at an awkward moment.";
                (why.into(), Vec::new())
            }
            Objection::Leaks => ("It leaks memory that should be freed.".into(), Vec::new()),
            Objection::Intercepts(name) => (
                format!("It defines `{name}`, which the driver takes from the library."),
                Vec::new(),
            ),
            Objection::SkipsCalls { callee, made, due } => {
                let due = counted(due, "call");
                let why = format!(
                    "The original makes {due} to `{callee}`, and yours makes {made}. Keep them."
                );
                (why, Vec::new())
            }
            Objection::Unlinkable => {
                return Graded::invalid(
                    "Keep every function that the original defines, by its name.",
                );
            }
            Objection::Uncheckable(why) => {
                return Graded::invalid(format!(
                    "It cannot be checked for undefined behaviour: {why}."
                ));
            }
        };
        Graded { ran_away, ..Graded::new(Judgement::Incorrect(Some(why)), evidence) }
    }

    /// For the hidden driver. No value, output or line of it is told.
    pub fn in_private(self, subject: &str) -> Graded {
        let ran_away = self.is_runaway();
        let deed = match self {
            Objection::Undefined(checked)
                if checked.undefined.as_ref().is_some_and(|it| it.kind == Kind::FalseAttribute) =>
            {
                "goes wrong: a function that it declares `const` or `pure` is not".into()
            }
            Objection::Undefined(checked) => {
                let undefined = checked.undefined.as_ref().expect("that is the objection");
                let place = Some(undefined.line).filter(|_| undefined.file == subject);
                let place = place.map(|line| format!(" on line {line}")).unwrap_or_default();
                format!("has undefined behaviour ({}){place}", undefined.kind)
            }
            _ if ran_away => "does not finish".into(),
            Objection::Differs { run, .. } if run.measurement.status == Status::Signal => {
                "crashes".into()
            }
            Objection::Differs { .. } | Objection::Oversleeps => "gives different results".into(),
            Objection::DependsOnTiming => "depends on when its threads are interrupted".into(),
            Objection::Leaks => "leaks memory".into(),
            Objection::Intercepts(_) => "replaces a function of the library".into(),
            Objection::SkipsCalls { .. } => {
                "leaves out calls that the original makes to the driver".into()
            }
            Objection::Unlinkable => return self.in_public(),
            Objection::Uncheckable(_) => {
                return Graded::invalid("It cannot be checked for undefined behaviour to its end.");
            }
        };
        let why =
            format!("It works for the driver that you can see, but with other inputs it {deed}.");
        Graded {
            ran_away,
            failed_in_private: true,
            ..Graded::new(Judgement::Incorrect(Some(why)), Vec::new())
        }
    }

    fn is_runaway(&self) -> bool {
        match self {
            Objection::Oversleeps => true,
            Objection::Differs { run, .. } => run.was_stopped(),
            _ => false,
        }
    }
}
