//! Tries a pass that is written in C: builds many programs with it and without, and compares the runs.
//!
//! `traps.c` has a program for each classic mistake, and `generated` makes others. A generated one that
//! goes wrong is shrunk, and `culprit` finds the edit to blame. All runs are on the emulator, so a verdict
//! is the same on every host.

mod culprit;
mod generated;
mod proving_ground;

use crate::compile::Compilation;
use base::Source;
use base::diagnostic::Result;
use base::measurement::{Criterion, Failure, Trial, TrialExtent, TrialReport};
use generated::GeneratedProgram;
use proving_ground::{Mishap, ProvingGround};

const TRAPS: &str = include_str!("traps.c");
const GENERATED: u64 = 24;

/// An error is the fault of a program, or of a pass that does not compile.
pub fn hold(trial: &Trial, compilation: &Compilation) -> Result<TrialReport> {
    let mut ground = ProvingGround::new(trial, compilation)?;
    let (visible, mut report) = (&compilation.job.sources, TrialReport::default());
    let (cases, hidden) = match &trial.extent {
        TrialExtent::Nothing => return Ok(report),
        TrialExtent::Visible => (&[][..], None),
        TrialExtent::Everything { cases, hidden } => {
            (&cases[..], Some(std::slice::from_ref(hidden)))
        }
    };
    let own_traps = TRAPS
        .split("\n\n\n")
        .filter(|_| hidden.is_some())
        .map(|it| Source::new("trap.c", it.trim_end().to_owned() + "\n"));
    for trap in own_traps.chain(cases.iter().cloned()).map(|it| [it]) {
        report.tried[1] += 1;
        if let Some(mishap) = ground.try_program(&trap)? {
            record(&mut report, &mut ground, Criterion::Restrained, mishap, Some(&trap))?;
            break;
        }
    }
    if report.failures.iter().any(|it| it.criterion == Criterion::Valid) {
        return Ok(report);
    }

    for seed in (0..GENERATED).filter(|_| hidden.is_some()) {
        let program = GeneratedProgram::new(seed);
        report.tried[0] += 1;
        let Some(mut mishap) = ground.try_program(&program.sources())? else { continue };
        // Only the first failure is shown, and a fault may have taken all of the pass's steps.
        let is_worth_shrinking = report.failures.is_empty() && matches!(mishap, Mishap::Differs(_));
        let program = if is_worth_shrinking {
            program.shrunk(|smaller| match ground.try_program(&smaller.sources()) {
                Ok(Some(found @ Mishap::Differs(_))) => {
                    mishap = found;
                    true
                }
                _ => false,
            })
        } else {
            program
        };
        record(&mut report, &mut ground, Criterion::Faithful, mishap, Some(&program.sources()))?;
        break;
    }
    if report.failures.iter().any(|it| it.criterion == Criterion::Valid) {
        return Ok(report);
    }

    for (program, is_hidden) in
        [(&visible[..], false)].into_iter().chain(hidden.map(|it| (it, true)))
    {
        report.tried[0] += 1;
        if let Some(mishap) = ground.try_program(program)? {
            record(
                &mut report,
                &mut ground,
                Criterion::Faithful,
                mishap,
                Some(program).filter(|_| !is_hidden),
            )?;
            break;
        } else if is_hidden {
            report.hidden = ground.totals(program)?;
        } else {
            if report.failures.is_empty() {
                report.printed = ground.take_printed();
            }
            report.visible = ground.totals(program)?;
        }
    }
    Ok(report)
}

/// `program` is `None` if it must not be shown.
fn record(
    report: &mut TrialReport,
    ground: &mut ProvingGround,
    criterion: Criterion,
    mishap: Mishap,
    program: Option<&[Source]>,
) -> Result<()> {
    let mut failure = Failure {
        criterion,
        program: program.map(Vec::from),
        fault: None,
        runs: None,
        edits: Vec::new(),
        is_narrowed: false,
    };
    let is_shown = report.failures.is_empty();
    if matches!(mishap, Mishap::Differs(_))
        && report.failures.iter().any(|it| it.criterion == criterion)
    {
        return Ok(());
    }
    match (mishap, program) {
        (Mishap::Fault(fault), Some(_)) => {
            (failure.criterion, failure.fault) = (Criterion::Valid, Some(fault))
        }
        // Its message may quote the program.
        (Mishap::Fault(mut fault), None) => {
            (fault.message, fault.rendered) = Default::default();
            (failure.criterion, failure.fault) = (Criterion::Valid, Some(fault));
        }
        (Mishap::Differs(runs), Some(program)) if is_shown => {
            failure.runs = Some(runs);
            (failure.edits, failure.is_narrowed) = culprit::find(ground, program)?;
        }
        (Mishap::Differs(_), _) => {}
    }
    if program.is_some() && is_shown {
        report.printed = ground.take_printed();
    }
    report.failures.push(failure);
    Ok(())
}
