//! Units in assembly.
//!
//! Such a function goes through the compiler as an empty one, and is given its own instructions at the
//! end. So it is linked, counted, listed and stepped through like any other. If another unit defines a
//! function of its name in C, that one is taken out first, so that no pass inlines it or reasons from it.

use asm::file::{Action, File};
use base::diagnostic::{Diagnostic, Result, closest};
use base::library;
use base::source::{FileId, SourceMap, Span};
use ir::link::{DefinitionKind, Entity, Linker};
use ir::{Function, Linkage, Module, Op, Origin, Position, Signature, Type};
use rustc_hash::FxHashMap;
use x64::{Authorship, MachineFunction, WrittenInstruction, WrittenKind};

pub struct AssembledUnit {
    file: FileId,
    contents: File,
    /// Those of its functions that C defined too.
    replacements: FxHashMap<String, Signature>,
}

impl AssembledUnit {
    /// `modules` are those of the units that are not in assembly.
    pub fn read(
        file: FileId,
        text: &str,
        modules: &mut [Module],
        sources: &SourceMap,
    ) -> Result<AssembledUnit> {
        let globals = || modules.iter().flat_map(|it| it.symbols.values());
        let is_function =
            |name: &str| globals().any(|it| it.name == name && it.attributes().is_some());
        let contents = asm::file::assemble(text, is_function)
            .map_err(|slip| Diagnostic::error(line_of(file, slip.line, sources), slip.why))?;
        let mut replacements = FxHashMap::default();
        for module in modules {
            for name in contents.functions.iter().map(|it| &it.name) {
                replacements.extend(take_out(module, name).map(|it| (name.clone(), it)));
            }
        }
        Ok(AssembledUnit { file, contents, replacements })
    }

    /// An empty function for each that it defines.
    pub fn stand_ins(&self, sources: &mut SourceMap) -> Result<Module> {
        let text: String = (self.contents.functions.iter())
            .map(|it| format!("define void @{}() {{\nentry:\n  ret void\n}}\n", it.name))
            .collect();
        let name = sources.files[self.file].name.to_string();
        let mut module = ir::parse::module(sources.add(&name, &text, false), sources)?;
        for function in &mut module.functions {
            let (symbol, span) = (function.symbol, function.span);
            if let Some(signature) = self.replacements.get(module.symbols[symbol].name.as_str()) {
                *function = Function::new(symbol, signature.clone(), span);
                let end = Position::End(function.entry());
                function.insert(end, Op::Trap, Type::Void, Origin::user(span));
            }
        }
        Ok(module)
    }

    pub fn install(
        &self,
        functions: &mut [MachineFunction],
        linker: &mut Linker,
        sources: &SourceMap,
    ) -> Result<()> {
        for function in &self.contents.functions {
            let mut written = Vec::new();
            for (line, action) in &function.actions {
                let span = line_of(self.file, *line, sources);
                written.push(
                    self.instruction(action, span, linker)
                        .map_err(|why| Diagnostic::error(span, why))?,
                );
            }
            let is_replacement = self.replacements.contains_key(&function.name);
            let authorship =
                if is_replacement { Authorship::Replacement } else { Authorship::Handwritten };
            let (entity, span) =
                (linker.exported(&function.name), line_of(self.file, function.line, sources));
            let machine =
                functions.iter_mut().find(|it| Some(it.entity) == entity && it.is_compiled());
            let taken = || {
                Diagnostic::error(
                    span,
                    format!("`{}` cannot be defined here as well", function.name),
                )
            };
            machine.ok_or_else(taken)?.rewrite(span, &written, authorship);
        }
        Ok(())
    }

    fn instruction(
        &self,
        action: &Action,
        span: Span,
        linker: &mut Linker,
    ) -> std::result::Result<WrittenInstruction, String> {
        let is_helper = |name: &String| {
            !self.replacements.contains_key(name)
                && self.contents.functions.iter().any(|it| it.name == *name)
        };
        let calls_out = match action {
            Action::Call(callee) => !is_helper(callee),
            Action::Plain(encoded) => encoded.decoded.is_call_near_indirect(),
            _ => false,
        };
        let is_variadic = matches!(action, Action::Call(it) | Action::TailCall(it) if it.ends_with("printf") && !it.starts_with('v'));
        let kind = match action {
            Action::Plain(encoded) if !emulator::knows_instruction(&encoded.decoded) => {
                let mnemonic = format!("{:?}", encoded.decoded.mnemonic()).to_lowercase();
                return Err(format!(
                    "asif cannot run this form of `{mnemonic}`. It has the ordinary integer and scalar floating-point instructions."
                ));
            }
            Action::Plain(encoded) => {
                let reference = encoded.reference.as_ref().map(|it| {
                    self.resolve(&it.symbol, linker).map(|entity| (entity, it.offset, it.at))
                });
                WrittenKind::Encoded(encoded.bytes.clone(), reference.transpose()?)
            }
            &Action::Jump { condition, to } => WrittenKind::Jump(condition, to),
            Action::Call(callee) => WrittenKind::Call(self.function(callee, linker)?),
            Action::TailCall(callee) => WrittenKind::TailCall(self.function(callee, linker)?),
            Action::Return => WrittenKind::Return,
        };
        Ok(WrittenInstruction { span, kind, calls_out, is_variadic })
    }

    fn function(&self, name: &str, linker: &mut Linker) -> std::result::Result<Entity, String> {
        let entity = self.resolve(name, linker)?;
        let is_function = matches!(
            linker[entity].kind,
            DefinitionKind::Function | DefinitionKind::LibraryFunction
        );
        if is_function { Ok(entity) } else { Err(format!("`{name}` is not a function.")) }
    }

    fn resolve(&self, name: &str, linker: &mut Linker) -> std::result::Result<Entity, String> {
        if let Some(bytes) = self.contents.constants.get(name) {
            // A constant is aligned to its size.
            let mut padded = bytes.clone();
            padded.resize(bytes.len().next_power_of_two(), 0);
            return Ok(linker.constant(&padded));
        }
        let known = linker
            .exported(name)
            .or_else(|| library::provides(name).then(|| linker.library_function(name)));
        match known.map(|it| (it, &linker[it].kind)) {
            Some((
                entity,
                DefinitionKind::Function
                | DefinitionKind::LibraryFunction
                | DefinitionKind::Data { .. },
            )) => Ok(entity),
            Some(_) => Err(format!("`{name}` cannot be reached from assembly here.")),
            None => {
                let names = linker
                    .entities
                    .values()
                    .map(|it| it.name.as_str())
                    .filter(|it| linker.exported(it).is_some());
                let advice = closest(name, names)
                    .map(|it| format!(" Did you mean `{it}`?"))
                    .unwrap_or_default();
                Err(format!(
                    "`{name}` is not a label of this function, a register, or a name that the program exports.{advice}"
                ))
            }
        }
    }
}

/// Leaves only a declaration of the function `name`, and gives its signature. The statics that it named
/// are exported, for the assembly to reach. It may be static itself, except beside `main`.
fn take_out(module: &mut Module, name: &str) -> Option<Signature> {
    let is_driver = module.functions.iter().any(|it| module.symbols[it.symbol].name == "main");
    let index = module.functions.iter().position(|it| {
        let global = &module.symbols[it.symbol];
        global.name == name && (!is_driver || global.linkage != Linkage::Internal)
    })?;
    let function = module.functions.remove(index);
    module.symbols[function.symbol].linkage = Linkage::External;
    for (symbol, _) in function.symbols() {
        let global = &mut module.symbols[symbol];
        if global.linkage == Linkage::Internal && !global.name.starts_with('.') {
            global.linkage = Linkage::External;
        }
    }
    Some(function.signature)
}

/// Without its indentation.
fn line_of(file: FileId, line: u32, sources: &SourceMap) -> Span {
    let (mut start, mut found) = (0, Span::new(file, 0, 0));
    for text in sources.files[file].text.split_inclusive('\n').take(line as usize) {
        let first = start + text.len() - text.trim_start().len();
        found = Span::new(
            file,
            first.min(start + text.trim_end().len()),
            start + text.trim_end().len(),
        );
        start += text.len();
    }
    found
}
