//! `lab check --compare`: each graded fact as other compilers have it, and the record of that.

use super::side_by_side;
use crate::comparison::{ComparedFact, Peers};
use crate::lab::Lab;
use anyhow::{Context, Result, ensure};
use course::content::{Course, Exercise};
use course::peers::record;
use std::io::Write;
use std::path::PathBuf;

pub struct Request {
    /// The compilers to ask. With none, gcc and clang.
    pub names: Vec<String>,
    pub record: bool,
}

pub struct Comparer {
    peers: Peers,
    /// The course's folder, if records are to be written.
    recording_in: Option<PathBuf>,
}

/// The graded facts so far, by what the other compilers say of them.
#[derive(Default)]
pub struct Agreement {
    agreed: usize,
    differing: usize,
    unknown: usize,
}

impl Comparer {
    pub fn new(request: &Request, course: &Course) -> Result<Comparer> {
        let peers = Peers::find(&request.names);
        if !request.record {
            return Ok(Comparer { peers, recording_in: None });
        }
        ensure!(
            course.root.is_some(),
            "`--record` writes beside each exercise, so it needs `--course DIR`"
        );
        // A record that lacked a compiler or the counts would quietly replace one that has them.
        let missing: Vec<String> = peers.notes().into_iter().collect();
        ensure!(
            missing.is_empty(),
            "nothing was recorded: {}; `--with` names those to ask",
            missing.join(", and ")
        );
        ensure!(asif_jit::peers::can_count(), "nothing was recorded: counting needs valgrind");
        Ok(Comparer { peers, recording_in: course.root.clone() })
    }

    pub fn records(&self) -> bool {
        self.recording_in.is_some()
    }

    pub fn compare(&self, lab: &Lab, exercise: &Exercise) -> Result<Vec<ComparedFact>> {
        let record = lab.record(exercise, &self.peers, self.records())?;
        if let Some(root) = &self.recording_in {
            let path = root.join(exercise.path_of(record::FILE));
            if path.exists() || !record.builds.is_empty() {
                std::fs::write(&path, record.to_json()?)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        lab.compared(exercise, &record)
    }

    pub fn show(
        &self,
        out: &mut impl Write,
        lines: &[ComparedFact],
        tally: &mut Agreement,
    ) -> Result<()> {
        for line in lines {
            *match line.peers.iter().flatten().next() {
                None => &mut tally.unknown,
                Some(_) if line.parts() => &mut tally.differing,
                Some(_) => &mut tally.agreed,
            } += 1;
        }
        if !lines.is_empty() {
            writeln!(out)?;
            side_by_side::table(out, &self.peers.found, lines)?;
            writeln!(out)?;
        }
        Ok(())
    }

    pub fn summarize(&self, out: &mut impl Write, tally: &Agreement) -> Result<()> {
        let Agreement { agreed, differing, unknown } = tally;
        writeln!(
            out,
            "\nOf the graded facts, other compilers agree on {agreed}, differ (≠) on {differing}, and \
             cannot tell {unknown}."
        )?;
        Ok(self.peers.notes().iter().try_for_each(|note| writeln!(out, "note: {note}"))?)
    }
}
