//! The author's table or listing, cut at its gaps.

use crate::fact::{Fact, Metric};
use crate::format::Fault;
use crate::format::values::Text;
use crate::question::Filler;
use crate::text::pattern;
use base::Flags;

const MOST_BLANKS: usize = 26;

#[derive(Debug)]
pub struct Template {
    pub pieces: Vec<Piece>,
    pub blanks: Vec<Blank>,
    /// Each with its spelling. `None` is the question's own.
    pub builds: Vec<Option<(Flags, String)>>,
}

#[derive(Debug)]
pub enum Piece {
    Markdown(String),
    /// The index of a blank.
    Gap(usize),
    /// A function's instructions, in which these blanks lie.
    Listing(std::ops::Range<usize>),
}

#[derive(Debug)]
pub struct Blank {
    /// Its place among the builds.
    pub build: usize,
    pub fact: Fact,
    /// If the fact is a function's instructions, the index of the one that is left out.
    pub instruction: Option<usize>,
}

impl Template {
    pub fn read(written: &Text, filler: &Filler) -> Result<Template, Fault> {
        let text = filler.text(written)?;
        let mut template = Template { pieces: Vec::new(), blanks: Vec::new(), builds: Vec::new() };
        let mut copied = 0;
        for found in pattern!(r"\{\{ *\? *(?:(-[^:\n]*):)?([^\n]*?)\}\}").captures_iter(&text) {
            let whole = found.get_match();
            template.pieces.push(Piece::Markdown(text[copied..whole.start()].into()));
            copied = whole.end();
            let gap = template.add(found.get(1).map(|it| it.as_str().trim()), found[2].trim());
            gap.map_err(|why| {
                filler.fault(written.span(), &format!("in `{}`: {why}", whole.as_str()))
            })?;
        }
        template.pieces.push(Piece::Markdown(text[copied..].into()));
        if !(1..=MOST_BLANKS).contains(&template.blanks.len()) {
            let why =
                format!("give from 1 to {MOST_BLANKS} blanks, each written as `{{{{? f.loads}}}}`");
            return Err(filler.fault(written.span(), &why));
        }
        Ok(template)
    }

    fn add(&mut self, flags: Option<&str>, what: &str) -> Result<(), String> {
        let flags =
            flags.map(|it| it.parse::<Flags>().map(|flags| (flags, it.to_owned()))).transpose();
        let flags = flags.map_err(|error| error.to_string())?;
        let build = self.builds.iter().position(|it| *it == flags).unwrap_or_else(|| {
            self.builds.push(flags);
            self.builds.len() - 1
        });
        let first = self.blanks.len();
        let Some(listing) = pattern!(r"^(.*\.asm)\s*(?:\[([\d\s,]*)\])?$").captures(what) else {
            self.blanks.push(Blank { build, fact: what.parse()?, instruction: None });
            self.pieces.push(Piece::Gap(first));
            return Ok(());
        };
        let numbers = pattern!(r"\d+").find_iter(listing.get(2).map_or("", |it| it.as_str()));
        let indices: Option<Vec<usize>> =
            numbers.map(|it| it.as_str().parse::<usize>().ok()?.checked_sub(1)).collect();
        let indices =
            indices.filter(|it| !it.is_empty() && it.is_sorted_by(|one, next| one < next));
        for index in indices.ok_or(
            "say which instructions to leave out, in order and from 1, as in `f.asm[2, 4]`",
        )? {
            self.blanks.push(Blank { build, fact: listing[1].parse()?, instruction: Some(index) });
        }
        self.pieces.push(Piece::Listing(first..self.blanks.len()));
        Ok(())
    }
}

impl Blank {
    /// The function that it is an instruction of.
    pub fn listed_function(&self) -> Option<&str> {
        if let Fact::Function(name, Metric::Asm) = &self.fact { Some(name) } else { None }
    }
}
