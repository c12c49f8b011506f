//! Passes that are written in C, against `<asif/pass.h>`.
//!
//! Whoever runs that C is a [`Plugin`]. It turns each call of the header's into a [`Request`] to a
//! [`Workshop`], which holds the function. `queries` and `analyses` answer, and `edits` go through the
//! IR's own editing functions, so origins survive and every view works on the result. Each handle is
//! checked first, and a mistake is laid on the line of C that made it.

mod analyses;
mod edits;
mod queries;
mod request;

pub use edits::Edit;
pub use request::Request;

use super::Context;
use super::support::nest::LoopNest;
use super::support::surgery::remove_unreachable_blocks;
use crate::analysis::Aliases;
use base::diagnostic::{Diagnostic, Result};
use base::source::{SourceMap, Span};
use cranelift_entity::EntityRef;
use ir::print::Printer;
use ir::{Block, Function, Value, verify};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

pub trait Plugin {
    /// Whether loops must have preheaders and exits of their own.
    fn needs_loops(&self) -> bool;

    fn run(&self, workshop: &mut Workshop) -> Result<()>;
}

/// A value or a block, as the C has it. Blocks come first, from 1, and 0 is none.
type Handle = i64;

/// An error is a clause about the request.
type Answer<T = Handle> = std::result::Result<T, String>;

/// One function, while a plugin works on it.
pub struct Workshop<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    /// As they were at the start. No edit adds an edge, so what they say stays true.
    nest: &'a LoopNest,
    aliases: Aliases<'a>,
    frontiers: OnceCell<Vec<Vec<Handle>>>,
    /// What is left of each list that is being walked, last first.
    lists: Vec<Vec<Handle>>,
    notes: FxHashMap<Handle, i64>,
    /// For each instruction, the line of C that last changed it.
    changed_at: FxHashMap<Value, Option<Span>>,
    site: Option<Span>,
    /// Whether each edit is to be put into words, which takes time.
    pub is_explaining: bool,
    pub edits: Vec<Edit>,
    /// What the last request has to print.
    pub printed: String,
    /// What the requests have cost, in steps of the plugin's own.
    pub work: u64,
}

pub fn run(plugin: &dyn Plugin, function: &mut Function, context: &Context) -> Result<()> {
    let mut work = None;
    if plugin.needs_loops() {
        LoopNest::visit(function, |function, nest| {
            work = Some(attend(plugin, function, context, nest))
        });
    }
    let changed_at = work.unwrap_or_else(|| {
        let nest = LoopNest::new(function);
        attend(plugin, function, context, &nest)
    })?;
    if changed_at.is_empty() {
        return Ok(());
    }
    remove_unreachable_blocks(function);
    verify::function(function, &context.unit.symbols)
        .map_err(|fault| blame(&fault, function, context, &changed_at))
}

fn attend(
    plugin: &dyn Plugin,
    function: &mut Function,
    context: &Context,
    nest: &LoopNest,
) -> Result<FxHashMap<Value, Option<Span>>> {
    let mut workshop = Workshop {
        aliases: context.aliases(function, &nest.cfg),
        function,
        context,
        nest,
        frontiers: OnceCell::new(),
        lists: Vec::new(),
        notes: FxHashMap::default(),
        changed_at: FxHashMap::default(),
        site: None,
        is_explaining: false,
        edits: Vec::new(),
        printed: String::new(),
        work: 0,
    };
    plugin.run(&mut workshop)?;
    Ok(workshop.changed_at)
}

/// The fault lies with whatever erased an operand of the instruction that `fault` quotes, or else with
/// whatever last changed that instruction or an operand.
fn blame(
    fault: &str,
    function: &Function,
    context: &Context,
    changed_at: &FxHashMap<Value, Option<Span>>,
) -> Box<Diagnostic> {
    let printer = Printer::new(function, &context.unit.symbols);
    let quoted = function
        .all_instructions()
        .find(|&it| fault.starts_with(&format!("`{}`", printer.instruction(it))));
    let operands = quoted.map(|it| function[it].op.operands()).unwrap_or_default();
    let erased = operands.iter().copied().filter(|&it| function.block_of(it).is_none());
    let mut suspects = erased.chain(quoted).chain(operands.iter().copied());
    let site = suspects.find_map(|it| changed_at.get(&it).copied().flatten());
    let name = &context.unit.symbols[function.symbol].name;
    Diagnostic::error(site, format!("the pass leaves `{name}` invalid: {fault}"))
}

impl<'a> Workshop<'a> {
    pub fn sources(&self) -> &'a SourceMap {
        self.context.remarks.sources
    }

    pub fn function_name(&self) -> &str {
        &self.context.unit.symbols[self.function.symbol].name
    }

    /// `text` is the request's string, if it has one, and `site` the line that makes it. An error is a clause.
    pub fn serve(
        &mut self,
        request: Request,
        arguments: [i64; 4],
        text: &str,
        site: Option<Span>,
    ) -> Answer<i64> {
        self.site = site;
        let [first, second, ..] = arguments;
        match request {
            Request::Next => self.next_of_list(first),
            Request::NoteOf => {
                self.either(first).map(|()| self.notes.get(&first).copied().unwrap_or(0))
            }
            Request::SetNote => {
                self.either(first).map(|()| self.notes.insert(first, second).unwrap_or(0))
            }
            Request::Query(query) => self.query(query, first, second, text),
            Request::Analysis(question) => self.analyse(question, first, second),
            Request::Edit(change) => self.edit(change, arguments),
        }
    }

    fn blocks(&self) -> &'a [Block] {
        self.nest.cfg.reverse_postorder()
    }

    fn handle(&self, value: Value) -> Handle {
        (self.blocks().len() + 1 + value.index()) as Handle
    }

    fn block_handle(&self, block: Block) -> Handle {
        self.nest.cfg.rank(block).map_or(0, |rank| Handle::from(rank) + 1)
    }

    fn is_block(&self, handle: Handle) -> bool {
        (1..=self.blocks().len() as Handle).contains(&handle)
    }

    /// It may have been erased.
    fn any_value(&self, handle: Handle) -> Answer<Value> {
        let index = usize::try_from(handle.saturating_sub(self.blocks().len() as Handle + 1)).ok();
        index.filter(|&it| it < self.function.value_count()).map(Value::new).ok_or_else(|| {
            match handle {
                0 => "is given NONE, and needs a value".into(),
                _ if self.is_block(handle) => "is given a block, and needs a value".into(),
                _ => format!("is given {handle}, which is no value"),
            }
        })
    }

    fn is_erased(&self, value: Value) -> bool {
        let op = &self.function[value].op;
        self.function.block_of(value).is_none()
            && !op.is_constant()
            && !matches!(op, ir::Op::Parameter(_))
    }

    fn value(&self, handle: Handle) -> Answer<Value> {
        let value = self.any_value(handle)?;
        if !self.is_erased(value) {
            return Ok(value);
        }
        let site = self.changed_at.get(&value).copied().flatten();
        let line = site.map(|it| format!(" on line {}", self.sources().place(it).line));
        Err(format!("is given an instruction that was erased{}", line.unwrap_or_default()))
    }

    fn instruction(&self, handle: Handle) -> Answer<Value> {
        let value = self.value(handle)?;
        self.function
            .block_of(value)
            .map(|_| value)
            .ok_or_else(|| self.unfit(value, "an instruction"))
    }

    fn block(&self, handle: Handle) -> Answer<Block> {
        match handle {
            _ if self.is_block(handle) => Ok(self.blocks()[handle as usize - 1]),
            0 => Err("is given NONE, and needs a block".into()),
            _ if self.any_value(handle).is_ok() => {
                Err("is given a value, and needs a block".into())
            }
            _ => Err(format!("is given {handle}, which is no block")),
        }
    }

    fn either(&self, handle: Handle) -> Answer<()> {
        if self.is_block(handle) { Ok(()) } else { self.any_value(handle).map(drop) }
    }

    fn unfit(&self, value: Value, wanted: &str) -> String {
        format!("is given `{}`, and needs {wanted}", self.spelled(value))
    }

    fn spelled(&self, value: Value) -> String {
        let printer = Printer::new(self.function, &self.context.unit.symbols);
        if self.function.block_of(value).is_some() {
            printer.instruction(value)
        } else {
            printer.typed(value)
        }
    }

    fn list(&mut self, mut handles: Vec<Handle>) -> Answer {
        handles.reverse();
        self.work += handles.len() as u64;
        self.lists.push(handles);
        Ok(self.lists.len() as Handle - 1)
    }

    fn list_of_values(&mut self, values: Vec<Value>) -> Answer {
        self.list(values.into_iter().map(|it| self.handle(it)).collect())
    }

    /// Each is listed once.
    fn list_of_blocks(&mut self, blocks: &[Block]) -> Answer {
        let mut handles: Vec<Handle> = blocks.iter().map(|&it| self.block_handle(it)).collect();
        handles.sort_unstable();
        handles.dedup();
        self.list(handles)
    }

    fn next_of_list(&mut self, list: Handle) -> Answer {
        loop {
            let rest = self.lists.get_mut(list as usize).ok_or("is given no list")?;
            let Some(next) = rest.pop() else {
                *rest = Vec::new();
                return Ok(0);
            };
            if self.is_block(next) || !self.is_erased(self.any_value(next)?) {
                return Ok(next);
            }
        }
    }
}
