//! The edit that broke a program: the one without which, all else being done again, it is right.

use super::proving_ground::ProvingGround;
use base::Source;
use base::diagnostic::{Diagnostic, Result};
use base::measurement::ExplainedEdit;
use opt::passes::plugin::{Edit, Plugin, Workshop};
use std::cell::Cell;
use std::rc::Rc;

/// How many edits are left out in turn.
const MOST_SUSPECTS: usize = 60;

type Log = Vec<(String, Vec<Edit>)>;

/// Does again what a pass did on each of its runs.
struct Replay {
    log: Rc<Log>,
    /// A run, and an edit of it.
    omitted: (usize, usize),
    next_run: Cell<usize>,
    needs_loops: bool,
}

impl Plugin for Replay {
    fn needs_loops(&self) -> bool {
        self.needs_loops
    }

    fn run(&self, workshop: &mut Workshop) -> Result<()> {
        let (run, (changed_run, omitted)) =
            (self.next_run.replace(self.next_run.get() + 1), self.omitted);
        // A later run began with another function than it would now.
        let is_stale = |name: &String| run > changed_run && *name == self.log[changed_run].0;
        let Some((_, edits)) =
            self.log.get(run).filter(|it| it.0 == workshop.function_name() && !is_stale(&it.0))
        else {
            return Ok(());
        };
        workshop
            .replay(edits, Some(omitted).filter(|_| run == changed_run))
            .map_err(|why| Diagnostic::error(None, why))
    }
}

/// With whether it is one edit to blame, and not simply all of them.
pub fn find(ground: &mut ProvingGround, program: &[Source]) -> Result<(Vec<ExplainedEdit>, bool)> {
    let passes = ground.passes.clone();
    if passes.iter().any(|it| it.file != passes[0].file) {
        return Ok((Vec::new(), false));
    }
    passes[0].is_explaining.set(true);
    ground.try_program(program)?;
    passes[0].is_explaining.set(false);
    let log = Rc::new(passes[0].log.take());
    let mut suspects = Vec::new();
    for (run, (_, edits)) in log.iter().enumerate() {
        suspects.extend(
            edits.iter().enumerate().filter(|it| it.1.matters()).map(|(index, _)| (run, index)),
        );
    }
    suspects.truncate(MOST_SUSPECTS);
    let mut culprit = None;
    for &omitted in &suspects {
        let replay: Rc<dyn Plugin> = Rc::new(Replay {
            log: log.clone(),
            omitted,
            next_run: Cell::new(0),
            needs_loops: passes[0].needs_loops(),
        });
        if ground.try_with(program, vec![replay; passes.len()])?.is_none() {
            culprit = Some(omitted);
            break;
        }
    }
    let explain = |(run, index): (usize, usize)| {
        let Edit { site, description, subject, .. } = &log[run].1[index];
        let place = |span: &Option<_>| span.map(|it| ground.sources.place(it));
        ExplainedEdit {
            made_at: place(site),
            description: description.clone(),
            subject: place(subject),
        }
    };
    Ok((
        culprit.map_or(suspects, |it| vec![it]).into_iter().map(explain).collect(),
        culprit.is_some(),
    ))
}
