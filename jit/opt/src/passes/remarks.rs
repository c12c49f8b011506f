//! What the passes say about their work.
//!
//! A pass offers a remark as a closure, so nothing is formatted unless someone is listening. A
//! miss is provisional: a later run of the pass replaces it, and it is dropped if its instruction
//! goes away in the end.

use super::{Context, UnitInProgress};
use base::PassId;
use base::flags::Flags;
use base::measurement::{AliasReason, Cited, CitedKind, Licence, Remark, RemarkKind};
use base::source::{SourceMap, Span};
use cranelift_entity::EntityRef;
use ir::{Cause, Function, Instruction, Op, Origin, Symbol, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};

/// How many characters of source a remark quotes.
const QUOTED: usize = 60;

/// A remark, with the origin of the code that it is about.
#[derive(Clone)]
pub struct RemarkRecord {
    pub remark: Remark,
    pub function: Symbol,
    pub origin: Origin,
}

pub struct Remarks<'a> {
    pub(super) sources: &'a SourceMap,
    /// The passes whose successes, and whose misses, are wanted.
    listened_to: [Vec<PassId>; 2],
    pass: Cell<PassId>,
    wanted: Cell<[bool; 2]>,
    /// The one that the message now being written has named.
    blocker: Cell<Option<Cited>>,
    pub(super) records: RefCell<Vec<RemarkRecord>>,
    /// Where among the records each pass's standing miss about an instruction is.
    misses: RefCell<FxHashMap<(PassId, Symbol, Value), usize>>,
}

impl<'a> Remarks<'a> {
    pub fn new(flags: &Flags, sources: &'a SourceMap) -> Remarks<'a> {
        Remarks {
            sources,
            listened_to: [flags.passed_remarks.clone(), flags.missed_remarks.clone()],
            pass: Cell::new(PassId::Builtins),
            wanted: Cell::default(),
            blocker: Cell::default(),
            records: RefCell::default(),
            misses: RefCell::default(),
        }
    }

    /// For work that may yet be thrown away.
    pub fn discarded(&self) -> Remarks<'a> {
        Remarks::new(&Flags::default(), self.sources)
    }

    /// Attributes the remarks that follow to `pass`.
    pub fn begin(&self, pass: PassId) {
        self.pass.set(pass);
        self.wanted.set(self.listened_to.each_ref().map(|passes| passes.contains(&pass)));
    }

    /// The remarks that are still true of the finished program, each once, in source order.
    pub fn finish(self, program: &UnitInProgress) -> Vec<RemarkRecord> {
        let survives = |&(&(_, function, instruction), _): &(&(_, Symbol, Value), _)| {
            program.functions[function]
                .as_ref()
                .is_some_and(|it| it.block_of(instruction).is_some())
        };
        let misses = self.misses.into_inner();
        let standing: FxHashSet<usize> = misses.iter().filter(survives).map(|it| *it.1).collect();
        let mut said = FxHashSet::default();
        let is_worth_saying =
            |(index, RemarkRecord { remark, function, origin, .. }): &(usize, RemarkRecord)| {
                (remark.kind == RemarkKind::Passed || standing.contains(index))
                    && said.insert((
                        *function,
                        origin.span,
                        origin.outermost(),
                        remark.message.clone(),
                    ))
            };
        let records = self.records.into_inner().into_iter().enumerate().filter(is_worth_saying);
        let mut records: Vec<RemarkRecord> = records.map(|(_, record)| record).collect();
        records.sort_by_key(|record| (record.origin.span.file, record.origin.span.start));
        records
    }
}

impl Context<'_> {
    /// Reports a change to `instruction`. `message` is given the instruction's source, quoted.
    pub fn passed(
        &self,
        function: &Function,
        instruction: Value,
        message: impl FnOnce(&str) -> String,
    ) {
        self.remark(RemarkKind::Passed, None, function, instruction, message);
    }

    /// Reports a change that is right only because the program is assumed to be well defined.
    pub fn licensed(
        &self,
        licence: Licence,
        function: &Function,
        instruction: Value,
        message: impl FnOnce(&str) -> String,
    ) {
        let because = |it: &str| format!("{}, because {licence}", message(it));
        self.remark(RemarkKind::Passed, Some(licence), function, instruction, because);
    }

    pub fn missed(
        &self,
        function: &Function,
        instruction: Value,
        message: impl FnOnce(&str) -> String,
    ) {
        self.remark(RemarkKind::Missed, None, function, instruction, message);
    }

    /// Reports something about a whole function or global. `message` is given its name, quoted.
    pub fn passed_symbol(&self, symbol: Symbol, message: impl FnOnce(&str) -> String) {
        let global = &self.program.unit.symbols[symbol];
        let is_built_in = self.remarks.sources.files[global.span.file].built_in;
        if self.wants(RemarkKind::Passed) && !is_built_in && !global.name.starts_with('.') {
            let message = message(&format!("`{}`", global.name));
            self.record(RemarkKind::Passed, None, symbol, Origin::user(global.span), message, None);
        }
    }

    /// Whether anyone is listening, for a pass that must do extra work to explain itself.
    pub fn wants(&self, kind: RemarkKind) -> bool {
        self.remarks.wanted.get()[kind as usize]
    }

    /// Whether `instruction` computes the value of the expression that it quotes. A conversion, or
    /// anything that a pass made, has the span of an expression without standing for it.
    pub fn is_written(&self, function: &Function, instruction: Value) -> bool {
        let Instruction { op, ty, .. } = &function[instruction];
        instruction.index() < self.program.written_values[function.symbol]
            && *ty != Type::Void
            && !matches!(op, Op::Cast { .. } | Op::Phi(_) | Op::PtrAdd { .. })
    }

    /// What the source calls `instruction`, in backquotes.
    pub fn quote(&self, function: &Function, instruction: Value) -> String {
        match function[instruction].op {
            Op::Alloca { variable: Some(id), .. } => format!("`{}`", function.variables[id].name),
            Op::Alloca { .. } => {
                format!("the temporary {}", self.quote_span(function[instruction].origin.span))
            }
            _ => self.quote_span(function[instruction].origin.span),
        }
    }

    /// Another instruction than the remark's own: "the store to `out[i]` on line 4".
    pub fn describe(&self, function: &Function, instruction: Value) -> String {
        let line = self.remarks.sources.line(function[instruction].origin.span);
        format!("{} on line {line}", self.name(function, instruction))
    }

    /// `instruction` as the subject of a sentence: "the store to `out[i]`".
    pub fn name(&self, function: &Function, instruction: Value) -> String {
        let Instruction { op, origin, .. } = &function[instruction];
        let it = self.quote(function, instruction);
        match op {
            Op::Store { .. } | Op::MemSet { .. } if origin.cause == Cause::AutoInit => {
                format!("the automatic initialization of {it}")
            }
            Op::Load { .. } => format!("the load of {it}"),
            Op::Store { .. } => format!("the store to {it}"),
            Op::MemCopy { .. } => format!("the copy {it}"),
            Op::MemSet { .. } => format!("the fill {it}"),
            Op::Call(call) => match function.as_symbol(call.callee) {
                Some(callee) => format!("the call to `{}`", self.program.unit.symbols[callee].name),
                None => format!("the call {it}"),
            },
            Op::Barrier { .. } => "the `asm` statement".into(),
            Op::Fence(_) => "the fence".into(),
            Op::Return(_) => "the return".into(),
            Op::LifetimeStart(object) => {
                format!("the declaration of {}", self.quote(function, *object))
            }
            Op::LifetimeEnd(object) => {
                format!("the end of {}'s scope", self.quote(function, *object))
            }
            _ => it,
        }
    }

    /// Says that `blocker` may `verb` the memory in question, and why that cannot be ruled out.
    pub fn blocked_by(
        &self,
        function: &Function,
        blocker: Value,
        verb: &str,
        reason: AliasReason,
    ) -> String {
        self.remarks.blocker.set(Some(self.cite(function, blocker)));
        let blocker = self.describe(function, blocker);
        match reason {
            AliasReason::Call => format!("{blocker} may {verb} it"),
            AliasReason::Barrier => format!("{blocker} is a barrier"),
            AliasReason::Unknown => format!("{blocker} may alias it"),
            AliasReason::SameAddress | AliasReason::Overlap => format!("{blocker} {verb}s it"),
            _ => format!("{blocker} may alias it ({})", reason.explanation()),
        }
    }

    fn cite(&self, function: &Function, instruction: Value) -> Cited {
        let Instruction { op, origin, .. } = &function[instruction];
        let kind = match op {
            Op::Load { .. } => CitedKind::Load,
            Op::Store { .. } | Op::MemSet { .. } | Op::MemCopy { .. } => CitedKind::Store,
            Op::Alloca { .. } => CitedKind::Slot,
            Op::Call(_) => CitedKind::Call,
            _ => CitedKind::Other,
        };
        let sources = self.remarks.sources;
        let text = match *op {
            Op::Alloca { variable: Some(id), .. } => function.variables[id].name.to_string(),
            _ => self.quote_span(origin.span).trim_matches('`').to_owned(),
        };
        Cited { kind, text, line: sources.line(origin.span) }
    }

    fn quote_span(&self, span: Span) -> String {
        let text = self.remarks.sources.text(span);
        let shown = span.start + text.floor_char_boundary(QUOTED) as u32;
        let ellipsis = if text.len() > QUOTED { "…" } else { "" };
        format!("`{}{ellipsis}`", self.remarks.sources.quote(Span { end: shown, ..span }))
    }

    fn remark(
        &self,
        kind: RemarkKind,
        licence: Option<Licence>,
        function: &Function,
        instruction: Value,
        message: impl FnOnce(&str) -> String,
    ) {
        if self.wants(RemarkKind::Missed) {
            let key = (self.remarks.pass.get(), function.symbol, instruction);
            let mut misses = self.remarks.misses.borrow_mut();
            match kind {
                RemarkKind::Missed => misses.insert(key, self.remarks.records.borrow().len()),
                RemarkKind::Passed => misses.remove(&key),
            };
        }
        if self.wants(kind) {
            let message = message(&self.quote(function, instruction));
            let origin = function[instruction].origin.clone();
            let subject = Some(self.cite(function, instruction));
            self.record(kind, licence, function.symbol, origin, message, subject);
        }
    }

    fn record(
        &self,
        kind: RemarkKind,
        licence: Option<Licence>,
        function: Symbol,
        origin: Origin,
        message: String,
        subject: Option<Cited>,
    ) {
        let remark = Remark {
            pass: self.remarks.pass.get().name().into(),
            kind,
            function: self.program.unit.symbols[function].name.to_string(),
            place: self.remarks.sources.place(origin.span),
            message,
            licence,
            hotness: None,
            subject,
            blocker: self.remarks.blocker.take(),
        };
        self.remarks.records.borrow_mut().push(RemarkRecord { remark, function, origin });
    }
}
