//! What `why` found out, and how it is told.
//!
//! These types are also the JSON of `asif why`, so a field is never renamed or removed.

use base::Behaviour;
use base::checking::{self, Checked, Kind};
use base::measurement::{Place, Remark};
use serde::Serialize;
use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

const MOST_DIFF_LINES: usize = 60;
const MOST_REMARKS: usize = 6;

/// It displays as a report that is ready to print.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// The other compiler that was asked, with its version.
    pub compiler: Option<String>,
    pub verdict: Verdict,
    /// That of the optimized build, such as `-O2`.
    pub level: String,
    pub literal: Behaviour,
    pub optimized: Behaviour,
    /// Flags, each of which alone makes the two builds agree.
    pub hidden_by: Vec<String>,
    /// `None` if the builds do not differ, or differ before any pass has run.
    pub culprit: Option<Culprit>,
    /// For gcc, in place of a culprit: the flags that turn off what is to blame.
    pub guilty_flags: Vec<String>,
    pub cause: Option<Cause>,
    pub checked: Checked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Same,
    Differs,
    /// Two runs of the unoptimized build differ from each other.
    Unsteady,
}

/// The step of the optimizer after which the behaviour is first different.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Culprit {
    pub pass: String,
    pub function: String,
    pub diff: String,
    pub remarks: Vec<Remark>,
    /// The files and lines that the function's code came from before the step.
    #[serde(skip)]
    pub(super) lines: BTreeSet<(String, u32)>,
}

/// The undefined behaviour that allowed it.
#[derive(Clone, Debug, Serialize)]
pub struct Cause {
    pub kind: Kind,
    pub place: Place,
    /// The text of that line, unless it is in a header.
    pub source: Option<String>,
    pub licence: String,
    pub cure: String,
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Explanation { level, literal, optimized, checked, .. } = self;
        if let Some(compiler) = &self.compiler {
            writeln!(out, "With {compiler}:")?;
        }
        if self.verdict == Verdict::Same {
            let both = literal.beside(optimized);
            writeln!(out, "The program behaves the same at -O0 and at {level}: it {both}.")?;
            return match checked.status {
                checking::Status::Undefined => {
                    write!(out, "Nothing promises that it will, though:\n\n{checked}")?;
                    out.write_str(if self.compiler.is_none() { ASK_ANOTHER } else { "" })
                }
                _ => write!(out, "\n{checked}"),
            };
        }
        writeln!(out, "At -O0 the program {}.", literal.beside(optimized))?;
        writeln!(out, "At {level} it {}.\n", optimized.beside(literal))?;
        if self.verdict == Verdict::Unsteady {
            writeln!(
                out,
                "Two runs at -O0 differ from each other too, so no pass can be blamed. Look for a \
                 printed address, a clock, or threads whose order matters.\n"
            )?;
        } else {
            if self.compiler.is_some() {
                self.write_peers_culprit(out)?
            } else {
                self.write_culprit(out)?
            }
            self.write_remedies(out)?;
        }
        self.write_cause(out)
    }
}

impl Explanation {
    fn write_culprit(&self, out: &mut Formatter) -> fmt::Result {
        let Some(Culprit { pass, function, diff, remarks, .. }) = &self.culprit else {
            return writeln!(
                out,
                "No pass is to blame. The behaviour changes before any has run, with the layout of \
                 the frame, the use of registers or the macro `__OPTIMIZE__`.\n"
            );
        };
        let job = base::pass_job(pass).unwrap_or_default();
        writeln!(out, "The pass: `{pass}`, which {job}. It changed `{function}`:\n")?;
        let is_near = |remark: &Remark| {
            self.cause.as_ref().is_some_and(|cause| cause.place.line == remark.place.line)
        };
        let mut remarks: Vec<_> = remarks.iter().collect();
        remarks.sort_by_key(|remark| (!is_near(remark), remark.licence.is_none()));
        remarks.iter().take(MOST_REMARKS).try_for_each(|remark| writeln!(out, "    {remark}"))?;
        writeln!(out)?;
        diff.lines().take(MOST_DIFF_LINES).try_for_each(|line| writeln!(out, "    {line}"))?;
        if diff.lines().nth(MOST_DIFF_LINES).is_some() {
            writeln!(out, "    … `asif show --emit passes` has the rest")?;
        }
        writeln!(out)
    }

    fn write_peers_culprit(&self, out: &mut Formatter) -> fmt::Result {
        match (&self.culprit, self.guilty_flags.join(" ")) {
            (Some(Culprit { pass, function, .. }), _) => {
                writeln!(out, "The pass: `{pass}`, when it runs on `{function}`.\n")
            }
            (None, flags) if flags.is_empty() => {
                writeln!(out, "No pass that can be turned off is to blame.\n")
            }
            (None, flags) => {
                writeln!(out, "The optimization: with `{flags}`, it behaves as at -O0.\n")
            }
        }
    }

    fn write_remedies(&self, out: &mut Formatter) -> fmt::Result {
        let flags: Vec<_> = self.hidden_by.iter().map(|flag| format!("`{flag}`")).collect();
        if flags.is_empty() {
            writeln!(out, "No flag hides the symptom, short of -O0.\n")
        } else {
            writeln!(out, "The symptom is hidden by {}.\n", flags.join(", or by "))
        }
    }

    fn write_cause(&self, out: &mut Formatter) -> fmt::Result {
        let checked = &self.checked;
        let Some(Cause { kind, place, source, licence, cure }) = &self.cause else {
            return match (self.verdict, checked.status, &self.culprit) {
                (Verdict::Differs, checking::Status::Clean, _) if self.compiler.is_some() => {
                    write!(
                        out,
                        "{checked}\n\nIt may depend on something that C leaves unspecified, such as the order of arguments."
                    )
                }
                (Verdict::Differs, checking::Status::Clean, Some(_)) => out.write_str(OUR_BUG),
                (Verdict::Differs, checking::Status::Clean, None) => write!(
                    out,
                    "{OUR_BUG} First make sure that it does not depend on what C leaves unspecified, \
                     such as the distance between two variables."
                ),
                (_, checking::Status::Clean, _) => write!(out, "{checked}"),
                (Verdict::Differs, checking::Status::Undefined, _) => write!(
                    out,
                    "The licence could not be named, because the abstract machine stops at an \
                     earlier fault in other code. Mend that, and ask again.\n\n{checked}"
                ),
                _ => write!(out, "The licence could not be named.\n\n{checked}"),
            };
        };
        writeln!(out, "The licence: a compiler may assume that {licence} ({kind}).")?;
        writeln!(out, "    {}:{}: {}\n", place.file, place.line, source.as_deref().unwrap_or(""))?;
        write!(out, "{checked}\n\nThe cure: {cure}.")
    }
}

const ASK_ANOTHER: &str = "\n\nAnother compiler may use this licence. Ask yours, with `asif why --with gcc` or `--with clang`.";

const OUR_BUG: &str = "The abstract machine finds no undefined behaviour in this run. So either the \
                       program does something that `asif check` does not look for, such as \
                       breaking the promise of `must_write`, or the bug is asif's, in which case \
                       please report it, with the program.";
