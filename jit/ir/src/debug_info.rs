//! What `-g` adds to the IR's text, so that it loses nothing: the source, where in it each thing
//! came from, the variables and the loops, and the abstract machine's annotations.
//!
//! Each addition is a line of its own or follows a `!`, so the rest reads as it does without them.
//! `parse::debug_info` reads them back.

use super::print::{self, Printer};
use super::tokens::{quoted, spelled};
use super::*;
use base::source::{FileId, SourceMap, Span};
use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn module(module: &Module, sources: &SourceMap) -> String {
    let mut writer = Writer::new(sources);
    let defined: FxHashSet<Symbol> = module.functions.iter().map(|body| body.symbol).collect();
    let mut items = String::new();
    for (symbol, global) in module.symbols.iter().filter(|(it, _)| !defined.contains(it)) {
        items += &print::declaration(global, &module.symbols);
        items += &format!(" !at({})", writer.span(global.span));
        if let Some(shape) = module.shapes.get(&symbol) {
            items += &format!(" !shape({})", writer.shape(shape));
        }
        items.push('\n');
    }
    for function in &module.functions {
        items += &writer.function(function, &module.symbols);
    }
    let mut text = String::from(if module.is_annotated { "annotated\n" } else { "" });
    text += &writer.tables;
    for (name, fingerprint) in &module.untagged {
        text += &format!("untagged {} {fingerprint}\n", spelled(name));
    }
    text + &items
}

struct Writer<'a> {
    sources: &'a SourceMap,
    /// The lines for the files and the shapes, each of which is numbered when it is first needed.
    tables: String,
    files: FxHashMap<FileId, usize>,
    shapes: FxHashMap<*const Shape, usize>,
}

impl<'a> Writer<'a> {
    fn new(sources: &'a SourceMap) -> Writer<'a> {
        let (tables, files, shapes) = Default::default();
        Writer { sources, tables, files, shapes }
    }

    fn function(&mut self, function: &Function, symbols: &Symbols) -> String {
        let printer = Printer::new(function, symbols);
        let mut text = format!("\n{} !at({}) {{\n", printer.heading(), self.span(function.span));
        for variable in function.variables.values() {
            let word = if variable.is_parameter { "parameter" } else { "variable" };
            let origin = self.origin(&variable.origin);
            text += &format!("  {word} {}{origin}\n", spelled(&variable.name));
        }
        for &span in &function.loops {
            text += &format!("  loop !at({})\n", self.span(span));
        }
        for &parameter in function.parameters() {
            if let Some(Annotation::Object(shape)) = function.annotations.get(&parameter) {
                text += &format!("  byval {} {}\n", printer.value(parameter), self.shape(shape));
            }
        }
        for (line, instruction) in print::lines(function, symbols).into_iter().skip(1) {
            text += &line;
            if let Some(instruction) = instruction {
                text += &self.origin(&function[instruction].origin);
                if let Op::Alloca { variable: Some(id), .. }
                | Op::DynamicAlloca { variable: Some(id), .. } = function[instruction].op
                {
                    text += &format!(" !variable({})", id.index());
                }
                if let Some(annotation) = function.annotations.get(&instruction) {
                    text += &format!(" !{}", self.annotation(annotation, &printer));
                }
            }
            text.push('\n');
        }
        text
    }

    fn origin(&mut self, origin: &Origin) -> String {
        let mut text = format!(" !at({}", self.span(origin.span));
        for site in origin.sites() {
            text += &format!(", {} {}", spelled(&site.callee), self.span(site.call.span));
        }
        text + ")"
    }

    /// The file's number, and the first and the last offsets in it.
    fn span(&mut self, span: Span) -> String {
        let next = self.files.len();
        let number = *self.files.entry(span.file).or_insert(next);
        if number == next {
            let file = &self.sources.files[span.file];
            let kind = if file.built_in { "header" } else { "file" };
            self.tables += &format!("{kind} {number} {}\n", quoted(file.name.as_bytes()));
            for line in file.text.split_inclusive('\n') {
                self.tables += &format!("  {}\n", quoted(line.as_bytes()));
            }
        }
        format!("{number} {} {}", span.start, span.end)
    }

    fn shape(&mut self, shape: &Shape) -> usize {
        if let Some(&number) = self.shapes.get(&std::ptr::from_ref(shape)) {
            return number;
        }
        let parts = match &shape.parts {
            Parts::Scalar(class) => format!("scalar({})", class.unwrap_or_default()),
            Parts::Array(element) => format!("array({})", self.shape(element)),
            Parts::Untyped => "untyped()".into(),
            Parts::Struct(fields) => {
                let field = |ShapeField { name, offset, end, shape }: &ShapeField| {
                    format!("{} {offset} {end} {}", spelled(name), self.shape(shape))
                };
                format!("struct({})", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
        };
        let constant = if shape.constant { " const" } else { "" };
        let partly = if shape.has_constant_part { " has_const" } else { "" };
        let volatile = if shape.volatile { " volatile" } else { "" };
        let packed = if shape.packed { " packed" } else { "" };
        let words = [constant, partly, volatile, packed].concat();
        let (number, spelling) = (self.shapes.len(), quoted(shape.spelling.as_bytes()));
        self.tables += &format!("shape {number} {spelling} {}{words} {parts}\n", shape.size);
        self.shapes.insert(shape, number);
        number
    }

    fn annotation(&mut self, annotation: &Annotation, printer: &Printer) -> String {
        match annotation {
            Annotation::Object(shape) => format!("shape({})", self.shape(shape)),
            Annotation::Read => "read".into(),
            Annotation::Shift { count, is_count_signed, may_overflow } => {
                format!("shift({}, {is_count_signed}, {may_overflow})", printer.typed(*count))
            }
            Annotation::ReadWithin(low, high) => format!("read_within({low}, {high})"),
            Annotation::Require(it) => {
                format!("require(\"{}\", {})", it.kind, quoted(it.complaint.as_bytes()))
            }
            Annotation::Mark(mark, amount) => format!("mark({mark}, {amount})"),
            Annotation::Related(relation, other) => {
                format!("related({relation}, {})", printer.typed(*other))
            }
            Annotation::DefinedAs(ty) => format!("defined_as({})", quoted(ty.as_bytes())),
            Annotation::CalledAs(ty) => format!("called_as({})", quoted(ty.as_bytes())),
            Annotation::Variadic(ty) => format!("variadic({ty})"),
            Annotation::Unsequenced(UnsequencedAccess { number, bytes, is_write, rivals }) => {
                let rivals: String = rivals.iter().map(|it| format!(", {it}")).collect();
                format!("unsequenced({number}, {bytes}, {is_write}{rivals})")
            }
            Annotation::Evaluating(numbers) => {
                let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
                format!("evaluating({})", numbers.join(", "))
            }
            Annotation::Declared => "declared".into(),
            Annotation::Initializing => "initializing".into(),
            Annotation::Padded(bytes) => format!("padded({bytes})"),
            Annotation::Initialized => "initialized".into(),
            Annotation::PromiseBegins => "restrict_begins".into(),
            Annotation::PromiseEnds => "restrict_ends".into(),
            Annotation::BasedOn(slot) => format!("based_on({})", printer.typed(*slot)),
            Annotation::Array(size) => format!("array({})", printer.typed(*size)),
            Annotation::Entered => "entered".into(),
            Annotation::WholeObject => "whole".into(),
            Annotation::AccessedAs(assumed_type) => {
                let classes: String =
                    assumed_type.classes.iter().map(|it| format!(", {it}")).collect();
                let word = if assumed_type.is_read { "read_as" } else { "accessed_as" };
                format!("{word}({}{classes})", quoted(assumed_type.spelling.as_bytes()))
            }
        }
    }
}
