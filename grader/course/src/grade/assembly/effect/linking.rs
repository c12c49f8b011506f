//! Gives each name in a program its address, and each constant its bytes.
//!
//! A variable or a function has one address in both programs. So do two constants with the same
//! bytes, whatever their labels. An answer may use a label without saying what it holds. It then stands
//! for one of the emitted code's constants, and since nothing says which, each reading is tried.

use super::super::names::spells;
use super::Interface;
use asm::data::Constant;
use asm::operand::{MemoryOperand, Operand};
use asm::statements::Statements;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// An instruction's address is its index from here.
pub const CODE: Range<u64> = 0x0800_0000..0x0900_0000;
/// All of it lies within reach of 32 bits, as in a program that is not position-independent.
const SYMBOLS: Range<u64> = 0x1000_0000..0x7000_0000;
/// Each symbol has this much to itself, and begins a quarter of the way in.
const PLOT: u64 = 1 << 22;
/// Every order of six constants.
const MOST_READINGS: usize = 720;

#[derive(Clone)]
pub struct Linked<'a> {
    pub program: &'a Statements,
    is_an_answer: bool,
    addresses: BTreeMap<String, u64>,
    /// What each plot is called, and its bytes if they are known.
    plots: Vec<(String, Option<Vec<u8>>)>,
    /// The labels that were taken to stand for the emitted code's constants.
    guessed: Vec<String>,
    /// The instructions that its jump tables lead to.
    pub cases: BTreeSet<usize>,
}

impl<'a> Linked<'a> {
    /// `None` if it has more names than there is room for.
    pub fn emitted(program: &'a Statements, interface: &Interface) -> Option<Linked<'a>> {
        let (addresses, plots, guessed, cases) = Default::default();
        let mut linked = Linked { program, is_an_answer: false, addresses, plots, guessed, cases };
        for name in names_in(program, &interface.constants) {
            linked.place(&name, interface.constants.get(&name))?;
        }
        linked.lay_down(&interface.constants);
        Some(linked)
    }

    /// The ways in which `answer` may be meant, the likeliest first.
    pub fn readings_of<'b>(
        &'b self,
        answer: &'b Statements,
        interface: &'b Interface,
    ) -> impl Iterator<Item = Linked<'b>> {
        let is_the_sources = |name: &str| {
            let mut known = interface.source_names.iter().chain(self.own_names());
            known.any(|it| spells(it, name, false))
        };
        let mut data = answer.data();
        // A pasted listing defines the program's variables too.
        data.retain(|name, _| !self.own_names().any(|it| spells(it, name, false)));
        let names = names_in(answer, &data);
        let is_undefined = |name: &&String| {
            let target = [Operand::Target(name.to_string())];
            !data.contains_key(*name)
                && answer.instructions.iter().all(|it| it.operands != target)
                && answer.labelled(name).is_none()
                && !is_the_sources(name)
                && self.meant_by(name, answer).is_none()
        };
        let undefined: Vec<String> = names.iter().filter(is_undefined).cloned().collect();
        let is_label = |it: &String| it.starts_with('.');
        let labels = names_in(self.program, &BTreeMap::new()).into_iter().filter(is_label);
        let labels: Vec<String> = labels.collect();
        let count = undefined.len().min(labels.len());
        labels.into_iter().permutations(count).take(MOST_READINGS).filter_map(move |labels| {
            let mut linked = Linked {
                program: answer,
                is_an_answer: true,
                addresses: BTreeMap::new(),
                plots: self.plots.clone(),
                guessed: undefined.clone(),
                cases: BTreeSet::new(),
            };
            let mut data = data.clone();
            for name in &names {
                let guess =
                    undefined.iter().position(|it| it == name).and_then(|it| labels.get(it));
                match guess.or_else(|| self.meant_by(name, answer)) {
                    Some(ours) => _ = linked.addresses.insert(name.clone(), self.addresses[ours]),
                    None => linked.place(name, data.get(name))?,
                }
                data.extend(guess.and_then(|it| borrowed_table(it, name, interface)));
            }
            linked.lay_down(&data);
            Some(linked)
        })
    }

    /// Those that came from the source, and are not the compiler's labels.
    fn own_names(&self) -> impl Iterator<Item = &String> {
        self.addresses.keys().filter(|it| !it.starts_with('.'))
    }

    fn meant_by(&self, name: &str, answer: &Statements) -> Option<&String> {
        let ignores_case = answer.instructions.iter().any(|it| it.is_in_capitals);
        let exact = self.own_names().find(|it| *it == name);
        exact.or_else(|| self.own_names().find(|it| spells(it, name, ignores_case)))
    }

    fn place(&mut self, name: &str, constant: Option<&Constant>) -> Option<()> {
        if let Some(at) = self.program.labelled(name).filter(|_| constant.is_none()) {
            self.addresses.insert(name.into(), CODE.start + at as u64);
            return Some(());
        }
        let bytes = constant.filter(|it| it.references.is_empty()).map(|it| it.bytes.clone());
        // Two objects of the source have two addresses, even if they hold the same.
        let may_be_shared = bytes.is_some() && (name.starts_with('.') || self.is_an_answer);
        let is_twin = |it: &(String, Option<Vec<u8>>)| {
            may_be_shared && it.1 == bytes && it.0.starts_with('.')
        };
        let plot = self.plots.iter().position(is_twin).unwrap_or_else(|| {
            self.plots.push((name.into(), bytes.clone()));
            self.plots.len() - 1
        });
        let address = SYMBOLS.start + plot as u64 * PLOT + PLOT / 4;
        self.addresses.insert(name.into(), address);
        SYMBOLS.contains(&address).then_some(())
    }

    /// Fills in the constants that hold addresses, now that those are known.
    fn lay_down(&mut self, constants: &BTreeMap<String, Constant>) {
        for (name, constant) in constants.iter().filter(|it| !it.1.references.is_empty()) {
            let Some((plot, _)) = self.address_of(name).and_then(plot_of) else { continue };
            let mut bytes = constant.bytes.clone();
            for reference in &constant.references {
                let at = self.program.labelled(&reference.symbol);
                let in_code = at.map(|it| CODE.start + it as u64);
                let address = self.address_of(&reference.symbol).or(in_code).unwrap_or(0);
                self.cases.extend(at.filter(|_| CODE.contains(&address)));
                let origin = reference.origin.as_ref().and_then(|it| self.address_of(it));
                let field = &mut bytes[reference.at.clone()];
                let addend = field.iter().rev().fold(0, |sum, &it| sum << 8 | u64::from(it));
                let value = address.wrapping_add(addend).wrapping_sub(origin.unwrap_or(0));
                field.copy_from_slice(&value.to_le_bytes()[..field.len()]);
            }
            self.plots[plot].1 = Some(bytes);
        }
    }

    pub fn address_of(&self, name: &str) -> Option<u64> {
        self.addresses.get(name).copied()
    }

    /// The constant nearest to `address`, and how far past its start that is.
    pub fn constant_near(&self, address: u64) -> Option<(&[u8], i64)> {
        let (plot, distance) = plot_of(address)?;
        Some((self.plots.get(plot)?.1.as_ref()?, distance))
    }

    /// Whether it is in one of the compiler's own constants, even one too large to be known.
    pub fn is_in_a_label(&self, address: u64) -> bool {
        let plot = plot_of(address).and_then(|it| self.plots.get(it.0));
        plot.is_some_and(|it| it.0.starts_with('.'))
    }

    pub fn constants(&self) -> impl Iterator<Item = &[u8]> {
        self.plots.iter().filter_map(|it| it.1.as_deref())
    }

    /// In bytes, which is no fewer than its rows.
    pub fn longest_table(&self) -> usize {
        self.constants().map(<[u8]>::len).max().unwrap_or(0)
    }

    /// `total` or `total+4`, if the address is near a symbol.
    pub fn name_of(&self, address: u64) -> Option<String> {
        let (plot, distance) = plot_of(address).filter(|it| (0..4096).contains(&it.1))?;
        let own = self.addresses.iter().find(|it| *it.1 == address - distance as u64);
        let name = own.map(|it| it.0).or(self.plots.get(plot).map(|it| &it.0))?;
        Some(if distance == 0 { name.clone() } else { format!("{name}+{distance}") })
    }

    /// A sentence to follow a difference that may come of a guess.
    pub fn caveat(&self) -> String {
        self.guessed.first().map_or(String::new(), |name| {
            format!(
                " Your answer does not say what `{name}` holds. If that is not one of asif's own constants, define it, as in `{name}: .long 1, 2`."
            )
        })
    }
}

fn plot_of(address: u64) -> Option<(usize, i64)> {
    let distance = address.checked_sub(SYMBOLS.start).filter(|_| SYMBOLS.contains(&address))?;
    Some(((distance / PLOT) as usize, (distance % PLOT) as i64 - PLOT as i64 / 4))
}

/// The emitted jump table `ours` under the answer's name for it. It leads to the answer's own labels.
fn borrowed_table(ours: &str, name: &str, interface: &Interface) -> Option<(String, Constant)> {
    let is_jump_table = |it: &&Constant| it.references.iter().any(|it| it.origin.is_some());
    let mut table = interface.constants.get(ours).filter(is_jump_table)?.clone();
    for reference in &mut table.references {
        reference.origin = Some(name.into());
    }
    Some((name.into(), table))
}

/// What the instructions name and then what those constants do, each once.
fn names_in(program: &Statements, constants: &BTreeMap<String, Constant>) -> Vec<String> {
    let mut names = Vec::<String>::new();
    for (at, instruction) in program.instructions.iter().enumerate() {
        for operand in &instruction.operands {
            names.extend(match operand {
                Operand::Immediate(sum) | Operand::Memory(MemoryOperand { address: sum, .. }) => {
                    sum.symbol.clone()
                }
                Operand::Target(name) if !program.is_own_jump(at) => Some(name.clone()),
                _ => None,
            });
        }
    }
    let mut seen = BTreeSet::new();
    names.retain(|it| seen.insert(it.clone()));
    for next in 0.. {
        let Some(name) = names.get(next) else { break };
        let references = constants.get(name).into_iter().flat_map(|it| &it.references);
        names.extend(references.map(|it| it.symbol.clone()).filter(|it| seen.insert(it.clone())));
    }
    names
}
