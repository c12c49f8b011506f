//! One unit as a file for GNU as, which is what `-S` writes.
//!
//! The instructions are those of the listing. They differ only where asif's own loader and the
//! system's linker differ: in reaching a library's variables, and a thread's.

use super::assembly;
use crate::compile::LinkedProgram;
use base::flags::Flags;
use base::source::Name;
use ir::link::{DefinitionKind, Entity, Linker};
use ir::{Global, Linkage, Module, Object};
use rustc_hash::{FxHashMap, FxHashSet};
use x64::{Disassembler, Image, MachineFunction, Operand, Placed, Section};

/// What the C++ library calls the functions that asif names as the source does.
const RUNTIME: [(&str, &str); 4] = [
    ("operator new", "_Znwm"),
    ("operator new[]", "_Znam"),
    ("operator delete", "_ZdlPv"),
    ("operator delete[]", "_ZdaPv"),
];
const BYTES_IN_A_LINE: usize = 16;

/// `program` must have been compiled for the system's linker, from one source.
pub fn show(mut program: LinkedProgram, image: &Image, flags: &Flags) -> String {
    for definition in program.linker.entities.values_mut() {
        definition.name = symbol_for(&definition.name);
    }
    let (module, linker) = (&program.modules[0], &program.linker);
    let globals = module.symbols.iter().map(|(symbol, global)| (linker.resolve(0, symbol), global));
    let mut file =
        AssemblerFile { text: String::new(), module, linker, globals: globals.collect(), flags };
    file.text +=
        if flags.intel_syntax { "    .intel_syntax noprefix\n    .text\n" } else { "    .text\n" };
    let mut disassembler = Disassembler::new(image, linker);
    let mut tables = FxHashSet::<Name>::default();
    for (number, (function, placed)) in program.functions.iter().zip(&image.functions).enumerate() {
        file.function(number, function, placed, &mut disassembler);
        tables.extend(
            disassembler.jump_tables(function, placed).into_iter().map(|table| table.name.into()),
        );
    }
    for (entity, definition) in linker.entities.iter().filter(|it| !tables.contains(&it.1.name)) {
        match (file.globals.get(&entity).copied().and_then(Global::object), &definition.kind) {
            (Some(object), _) | (_, DefinitionKind::Data { object, .. }) => {
                file.object(entity, object)
            }
            _ => {}
        }
    }
    file.text + "\n    .section .note.GNU-stack,\"\",@progbits\n"
}

/// A name that an assembler takes. That of a C++ function keeps its words, and gains a fingerprint
/// of the rest. It is the same in each unit, but it is not what g++ would call the function.
fn symbol_for(name: &str) -> Name {
    let is_plain = |it: char| it.is_alphanumeric() || "_.$".contains(it);
    if let Some((_, known)) = RUNTIME.iter().find(|it| it.0 == name) {
        return (*known).into();
    } else if name.chars().all(is_plain) {
        return name.into();
    }
    let words: Vec<&str> = name.split(|it| !is_plain(it)).filter(|it| !it.is_empty()).collect();
    let fingerprint =
        name.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    format!("{}.{fingerprint:08x}", words.join(".")).into()
}

fn named(operand: &Operand) -> Option<Entity> {
    if let Operand::Import(entity) = *operand { Some(entity) } else { operand.entity() }
}

struct AssemblerFile<'a> {
    text: String,
    module: &'a Module,
    linker: &'a Linker,
    /// What the source says of each thing, unless the back end made it.
    globals: FxHashMap<Entity, &'a Global>,
    flags: &'a Flags,
}

impl AssemblerFile<'_> {
    fn line(&mut self, text: &str) {
        self.text += &format!("    {text}\n");
    }

    fn label(&mut self, entity: Entity, kind: &str) {
        let name = &self.linker[entity].name;
        match self.globals.get(&entity).map(|it| it.linkage) {
            Some(Linkage::External) => self.line(&format!(".globl {name}")),
            Some(Linkage::LinkOnce) => self.line(&format!(".weak {name}")),
            _ => {}
        }
        if !name.starts_with(".L") {
            self.line(&format!(".type {name}, @{kind}"));
        }
        let spelled = self.globals.get(&entity).map(|it| &it.name).filter(|&it| it != name);
        self.text +=
            &format!("{name}:{}\n", spelled.map(|it| format!(" # {it}")).unwrap_or_default());
    }

    fn function(
        &mut self,
        number: usize,
        function: &MachineFunction,
        placed: &Placed,
        disassembler: &mut Disassembler,
    ) {
        let name = &self.linker[function.entity].name;
        // A listing numbers the labels of each function from 1.
        let own = |text: &str| text.replacen(".L", &format!(".L{number}_"), 1);
        self.text += "\n    .p2align 4\n";
        self.label(function.entity, "function");
        for decoded in disassembler.function(function, placed) {
            self.text.extend(decoded.label.iter().map(|label| format!("{}:\n", own(label))));
            let inst = &function.insts[decoded.index];
            let text = if inst.target().is_some() { own(&decoded.text) } else { decoded.text };
            let lines = match inst.operands.iter().find_map(named) {
                Some(entity) => self.reaching(entity, text),
                None => vec![text],
            };
            lines.iter().for_each(|it| self.line(&assembly::spelled(it, self.flags)));
        }
        self.line(&format!(".size {name}, .-{name}"));
        for mut table in disassembler.jump_tables(function, placed) {
            table.targets.iter_mut().for_each(|target| *target = own(target));
            self.text += &format!("    .section .rodata\n    .p2align 2\n{}:\n", table.name);
            table.entries().for_each(|entry| self.line(&entry));
            self.line(".text");
        }
        let attributes = self.globals.get(&function.entity).and_then(|it| it.attributes());
        for (list, priority) in
            attributes.iter().flat_map(|it| [("init", it.constructor), ("fini", it.destructor)])
        {
            let Some(priority) = priority else { continue };
            let order =
                if priority == u16::MAX { String::new() } else { format!(".{priority:05}") };
            self.line(&format!(
                ".section .{list}_array{order},\"aw\"\n    .p2align 3\n    .quad {name}\n    .text"
            ));
        }
    }

    /// `text`, or what must stand for it if it takes an address that only the loader will know.
    fn reaching(&self, entity: Entity, text: String) -> Vec<String> {
        let (name, global) = (&self.linker[entity].name, self.globals.get(&entity));
        let register = text.rsplit(' ').next().unwrap_or_default();
        let is_thread_local = global.and_then(|it| it.object()).is_some_and(|it| it.thread_local);
        let is_foreign_function = !matches!(self.linker[entity].kind, DefinitionKind::Function)
            && global.is_some_and(|it| it.attributes().is_some());
        if is_thread_local {
            vec![
                format!("movq %fs:0, {register}"),
                format!("leaq {name}@tpoff({register}), {register}"),
            ]
        } else if text.starts_with("movabsq") || is_foreign_function && text.starts_with("lea") {
            vec![format!("movq {name}@GOTPCREL(%rip), {register}")]
        } else {
            vec![text]
        }
    }

    fn object(&mut self, entity: Entity, object: &Object) {
        let Some(contents) = &object.contents else { return };
        let section = match Section::of(object) {
            _ if object.thread_local => ".section .tdata,\"awT\",@progbits",
            Section::ReadOnly if contents.addresses.is_empty() => ".section .rodata",
            Section::ReadOnly => ".section .data.rel.ro,\"aw\"",
            Section::Data => ".data",
            Section::Zeroed => ".bss",
        };
        self.text += &format!("\n    {section}\n    .balign {}\n", object.layout.align);
        self.label(entity, "object");
        let mut bytes: Vec<(u64, u8)> = Vec::new();
        for (start, run) in contents.runs.iter().filter(|_| !contents.is_zero()) {
            bytes.extend((*start..).zip(run.iter().copied()));
        }
        let mut done = 0;
        for address in &contents.addresses {
            self.bytes(&bytes, done, address.offset);
            let target = symbol_for(&self.module.symbols[address.symbol].name);
            let addend =
                if address.addend == 0 { String::new() } else { format!("{:+}", address.addend) };
            self.line(&format!(".quad {target}{addend}"));
            done = address.offset + 8;
        }
        self.bytes(&bytes, done, object.layout.size.max(1));
        self.line(&format!(".size {}, {}", self.linker[entity].name, object.layout.size));
    }

    /// The bytes from `start` to `end`. Those that `given` does not mention are zeros.
    fn bytes(&mut self, given: &[(u64, u8)], mut start: u64, end: u64) {
        let [first, last] = [start, end].map(|at| given.partition_point(|it| it.0 < at));
        for run in given[first..last].chunk_by(|one, next| one.0 + 1 == next.0) {
            self.zeros(run[0].0 - start);
            let bytes: Vec<u8> = run.iter().map(|it| it.1).collect();
            start = run[0].0 + bytes.len() as u64;
            let text = bytes.strip_suffix(&[0]).unwrap_or(&bytes);
            if text.len() > 1
                && text.iter().all(|it| it.is_ascii_graphic() || b" \n\t".contains(it))
            {
                let directive = if text.len() < bytes.len() { ".string" } else { ".ascii" };
                self.line(&format!(
                    "{directive} \"{}\"",
                    text.escape_ascii().to_string().replace("\\'", "'")
                ));
                continue;
            }
            for line in bytes.chunks(BYTES_IN_A_LINE) {
                self.line(&format!(
                    ".byte {}",
                    line.iter().map(u8::to_string).collect::<Vec<_>>().join(", ")
                ));
            }
        }
        self.zeros(end - start);
    }

    fn zeros(&mut self, count: u64) {
        if count > 0 {
            self.line(&format!(".zero {count}"));
        }
    }
}
