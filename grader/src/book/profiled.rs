//! The directives that need a training run: remarks ranked by it, and what acting on them buys.

use anyhow::Error;
use anyhow::{Context, Result, ensure};
use asif_jit::PassId;
use asif_jit::measurement::{Place, Remark, Status};
use asif_jit::{Flags, Includes, Job, Measurement, Source};
use course::bench::Bench;
use maud::{Markup, html};
use std::{cmp::Reverse, fs, path::Path};

const PROFILE: &str = "training.profile";
/// A longer list is cut short, since a page is not a terminal.
const REMARKS_SHOWN: usize = 10;
const OPT_OUT: &str = "__attribute__((uninitialized)) ";

/// A program, with the profile of one run of it among its files.
pub struct Trained<'a> {
    job: Job,
    bench: &'a dyn Bench,
}

impl<'a> Trained<'a> {
    /// `named` are the files that `job` may include.
    pub fn new(job: Job, named: &[Source], bench: &'a dyn Bench) -> Result<Self> {
        // Only a job that may read files writes a profile, so this one gets a folder of its own.
        let folder = tempfile::tempdir().context("cannot make a folder for the profile")?;
        for source in named {
            let name = Path::new(&source.name).file_name().context("a block's file has no name")?;
            fs::write(folder.path().join(name), &source.text)?;
        }
        let path = folder.path().join(PROFILE);
        let mut flags = Flags { profile_generate: Some(path.clone()), ..job.flags.clone() };
        flags.include_paths.push(folder.path().into());
        let training = Job { flags, includes: Includes::FileSystem, ..job.clone() };
        ensure_it_exited(&bench.run(training)?.measurement)?;

        let profile = Source::new(PROFILE, fs::read_to_string(path)?);
        let includes = Includes::Only(named.iter().cloned().chain([profile]).collect());
        let flags = Flags { profile_use: Some(PROFILE.into()), ..job.flags.clone() };
        Ok(Trained { job: Job { flags, includes, ..job }, bench })
    }

    /// The hottest remarks, as `asif show` prints them, and how many more pass the threshold.
    pub fn ranked(&self, threshold: &str) -> Result<String> {
        let threshold = if threshold.is_empty() { "0" } else { threshold };
        let hotness_threshold = Some(threshold.parse().map_err(Error::msg)?);
        let remarks = self.remarks(Flags { hotness_threshold, ..self.job.flags.clone() })?;
        ensure!(!remarks.is_empty(), "these flags print no remark");
        let mut lines: Vec<_> = remarks.iter().take(REMARKS_SHOWN).map(Remark::to_string).collect();
        if remarks.len() > REMARKS_SHOWN {
            lines.push(format!("... and {} more", remarks.len() - REMARKS_SHOWN));
        }
        Ok(lines.join("\n"))
    }

    /// A bar for each of `counts`: what is still filled once that many variables have opted out.
    pub fn curve(&self, counts: &str) -> Result<Markup> {
        let variables = self.hottest_variables()?;
        let whole = self.bytes_without(&[])?;
        ensure!(whole > 0, "no automatic initialization runs under these flags");
        let mut bars = Vec::new();
        for word in ["0"].into_iter().chain(counts.split_whitespace()) {
            let chosen = word.parse().ok().and_then(|count| variables.get(..count));
            let chosen = chosen.with_context(|| {
                format!("`{word}` is not a number of variables from 0 to {}", variables.len())
            })?;
            let left = self.bytes_without(chosen)?;
            bars.push((chosen.len(), left, (100.0 * left as f64 / whole as f64).round()));
        }
        Ok(html! { figure.asif-exhibit {
            figcaption {
                "Bytes filled in one run, as the hottest of the " (variables.len()) " variables opt out"
            }
            div tabindex="0" { table {
                thead { tr {
                    @for name in ["opted out", "bytes", "left"] { th.asif-numeric scope="col" { (name) } }
                    th aria-hidden="true" {}
                } }
                tbody { @for (count, left, percent) in bars { tr {
                    td.asif-numeric { (count) }
                    td.asif-numeric { (left) }
                    td.asif-numeric { (percent) "%" }
                    td aria-hidden="true" style="width: 100%; white-space: normal" {
                        div style={ "height: 1em; background: var(--links); width: " (percent) "%" } {}
                    }
                } } }
            } }
        } })
    }

    fn remarks(&self, flags: Flags) -> Result<Vec<Remark>> {
        let run = self.bench.run(Job { flags, ..self.job.clone() })?;
        ensure_it_exited(&run.measurement)?;
        Ok(run.measurement.remarks.clone())
    }

    /// Where each variable whose fill survives is declared. Inlining may have copied it.
    fn hottest_variables(&self) -> Result<Vec<Place>> {
        let mut places = Vec::new();
        let missed_remarks = vec![PassId::AnnotationRemarks];
        for remark in self.remarks(Flags { missed_remarks, ..self.job.flags.clone() })? {
            if remark.is_from(PassId::AnnotationRemarks) && !places.contains(&remark.place) {
                places.push(remark.place);
            }
        }
        Ok(places)
    }

    /// Writes the attribute into the source, as a programmer would, and measures again.
    fn bytes_without(&self, variables: &[Place]) -> Result<u64> {
        let (mut job, mut variables) = (self.job.clone(), variables.to_vec());
        variables.sort_by_key(|place| Reverse(place.column));
        for Place { file, line, column } in variables {
            let source = job.sources.iter_mut().find(|source| source.name == file);
            let source = source.with_context(|| format!("a variable is in the header {file}"))?;
            let above = source.text.split_inclusive('\n').take(line as usize - 1);
            let before = above.flat_map(str::chars).count() + column as usize - 1;
            let offset = source.text.chars().take(before).map(char::len_utf8).sum();
            source.text.insert_str(offset, OPT_OUT);
        }
        let run = self.bench.run(job)?;
        ensure_it_exited(&run.measurement)?;
        let bytes = run.measurement.functions.values().map(|function| function.auto_init_bytes);
        bytes.sum::<Option<u64>>().context("an object's size is known only at run time")
    }
}

fn ensure_it_exited(measurement: &Measurement) -> Result<()> {
    let messages = measurement.diagnostics.iter().map(|message| message.rendered.as_str());
    ensure!(
        measurement.status == Status::Exited,
        "the program must run to its end, and its status is {}\n{}",
        measurement.status,
        messages.collect::<String>()
    );
    Ok(())
}
