//! The story of each function: its IR at first, then every pass that changed it, with the pass's
//! remarks and a diff, and at the end what the optimizer could not do.

use crate::diagnostic::Result;
use crate::flags::Flags;
use crate::ir::{self, Module, Symbol};
use crate::measurement::RemarkKind;
use crate::passes::{self, Record, Step};
use crate::source::SourceMap;
use rustc_hash::FxHashMap;
use similar::TextDiff;

#[derive(Default)]
struct Story {
    text: String,
    /// The function as last seen.
    listing: String,
    revision: u64,
}

/// `module` is not yet optimized.
pub fn show(
    mut module: Module,
    wanted: Option<&str>,
    flags: &Flags,
    sources: &SourceMap,
) -> Result<String> {
    let chosen = module.functions.iter().map(|function| function.symbol);
    let chosen: Vec<Symbol> =
        chosen.filter(|&it| wanted.is_none_or(|name| module.symbols[it].name == name)).collect();
    let mut stories: FxHashMap<Symbol, Story> =
        chosen.iter().map(|&it| (it, Story::default())).collect();
    let everything = || Some(".*".to_owned());
    let flags =
        Flags { passed_remarks: everything(), missed_remarks: everything(), ..flags.clone() };
    let records = passes::optimize(&mut module, &flags, sources, &mut |step| {
        stories.get_mut(&step.function.symbol).into_iter().for_each(|story| story.add(&step));
    })?;
    let mut misses = FxHashMap::<Symbol, String>::default();
    for Record { remark, function, .. } in
        records.iter().filter(|it| it.remark.kind == RemarkKind::Missed)
    {
        *misses.entry(*function).or_default() +=
            &format!("; line {}, {}: {}\n", remark.place.line, remark.pass, remark.message);
    }
    let told = chosen.iter().map(|symbol| {
        let name = &module.symbols[*symbol].name;
        let ending = misses.get(symbol).map(|misses| format!("\n=== {name}: missed ===\n{misses}"));
        format!("{}{}", stories[symbol].text, ending.unwrap_or_default())
    });
    Ok(super::paragraphs(told))
}

impl Story {
    fn add(&mut self, &Step { pass, function, unit, remarks, .. }: &Step) {
        if pass.is_some() && function.revision() == self.revision {
            return;
        }
        let name = &unit.symbols[function.symbol].name;
        let listing = ir::print::function(function, &unit.symbols);
        match pass {
            None => self.text = format!("=== {name}: before any pass ===\n{listing}"),
            Some(_) if listing == self.listing => {}
            Some(pass) => {
                self.text += &format!("\n=== {name}: {pass} ===\n");
                for Record { remark, .. } in
                    remarks.iter().filter(|it| it.remark.kind == RemarkKind::Passed)
                {
                    self.text += &format!("; line {}: {}\n", remark.place.line, remark.message);
                }
                self.text +=
                    &TextDiff::from_lines(&self.listing, &listing).unified_diff().to_string();
            }
        }
        (self.listing, self.revision) = (listing, function.revision());
    }
}
