//! Reads the text that [`print`](super::print) writes, and verifies it.
//!
//! This file reads what a module holds; `body` reads what a function holds. An instruction's origin
//! is its own text, unless `debug_info` finds another.

mod annotations;
mod body;
mod debug_info;

use super::tokens::Tokens;
use super::*;
use base::diagnostic::{Diagnostic, Result};
use base::source::{FileId, Name, SourceMap, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

const MAX_OBJECT_BYTES: u64 = 1 << 30;
const MAX_ALIGNMENT: u32 = 1 << 12;

pub fn module(file: FileId, sources: &mut SourceMap) -> Result<Module> {
    let text = sources.files[file].text.clone();
    let mut parser = ModuleParser {
        tokens: Tokens::new(file, &text),
        sources,
        tables: debug_info::Tables::default(),
        module: Module::default(),
        symbols: FxHashMap::default(),
        described: FxHashSet::default(),
    };
    while !parser.tokens.peek().is_empty() {
        parser.item()?;
    }
    let module = parser.module;
    for function in &module.functions {
        verify::function(function, &module.symbols).map_err(|fault| {
            Diagnostic::error(function.span, format!("this function is not valid IR: {fault}"))
        })?;
    }
    Ok(module)
}

struct ModuleParser<'a> {
    tokens: Tokens<'a>,
    sources: &'a mut SourceMap,
    tables: debug_info::Tables,
    module: Module,
    symbols: FxHashMap<Name, Symbol>,
    /// The symbols that have had their own line. Any other is taken for an external function.
    described: FxHashSet<Symbol>,
}

impl ModuleParser<'_> {
    fn item(&mut self) -> Result<()> {
        if self.table_entry()? {
            Ok(())
        } else if self.tokens.eat("declare") {
            let (symbol, span) = self.symbol()?;
            let attributes = self.attributes()?;
            self.describe(symbol, span, Linkage::External, GlobalKind::Function(attributes))
        } else if self.tokens.eat("define") {
            self.definition()
        } else if self.tokens.peek() == "@" {
            self.object()
        } else {
            Err(self.tokens.expected("`define`, `declare` or a global"))
        }
    }

    fn symbol(&mut self) -> Result<(Symbol, Span)> {
        self.tokens.expect("@")?;
        let span = self.tokens.span();
        let name = self.tokens.name()?;
        let symbol = *self.symbols.entry(name.clone()).or_insert_with(|| {
            let kind = GlobalKind::Function(Attributes::default());
            self.module.symbols.push(Global { name, linkage: Linkage::External, span, kind })
        });
        Ok((symbol, span))
    }

    fn describe(
        &mut self,
        id: Symbol,
        span: Span,
        linkage: Linkage,
        kind: GlobalKind,
    ) -> Result<()> {
        let name = self.module.symbols[id].name.clone();
        if !self.described.insert(id) {
            return Err(Diagnostic::error(span, format!("`@{name}` is declared twice")));
        }
        self.module.symbols[id] = Global { name, linkage, span, kind };
        self.symbol_suffixes(id)
    }

    fn object(&mut self) -> Result<()> {
        let (symbol, span) = self.symbol()?;
        self.tokens.expect("=")?;
        let external = self.tokens.eat("external");
        let linkage = if external { None } else { self.tokens.eat_as() };
        let thread_local = self.tokens.eat("thread_local");
        let constant = self.tokens.eat("constant");
        if !constant {
            self.tokens.expect("global")?;
        }
        let layout = self.layout()?;
        let contents = if external { None } else { Some(self.contents(layout.size)?) };
        let object = Object { layout, constant, thread_local, contents };
        self.describe(
            symbol,
            span,
            linkage.unwrap_or(Linkage::External),
            GlobalKind::Object(object),
        )
    }

    fn contents(&mut self, size: u64) -> Result<Contents> {
        let mut contents = Contents::default();
        let (mut runs_end, mut addresses_end) = (0, 0);
        self.tokens.expect("{")?;
        while self.tokens.continues("}", contents == Contents::default())? {
            let span = self.tokens.span();
            let offset: u64 = self.tokens.parse::<u32>("an offset")?.into();
            self.tokens.expect(":")?;
            let (end, length) = if self.tokens.peek() == "@" {
                let symbol = self.symbol()?.0;
                let addend = if self.tokens.eat("+") { self.tokens.parse("a number")? } else { 0 };
                contents.addresses.push(Relocation { offset, symbol, addend });
                (&mut addresses_end, Type::Ptr.bytes())
            } else {
                let bytes = self.tokens.bytes()?;
                let length = bytes.len() as u64;
                contents.runs.push((offset, bytes));
                (&mut runs_end, length)
            };
            if offset < *end || offset + length > size {
                return Err(Diagnostic::error(span, "this is out of order or outside the object"));
            }
            *end = offset + length;
        }
        Ok(contents)
    }

    fn layout(&mut self) -> Result<Layout> {
        let span = self.tokens.span();
        let size = self.tokens.parse("a size")?;
        if size > MAX_OBJECT_BYTES {
            return Err(Diagnostic::error(span, "an object may take at most 1 GiB"));
        }
        Ok(Layout { size, align: self.alignment()? })
    }

    fn alignment(&mut self) -> Result<u32> {
        self.tokens.expect(",")?;
        self.tokens.expect("align")?;
        let span = self.tokens.span();
        let align: u32 = self.tokens.parse("an alignment")?;
        if !align.is_power_of_two() || align > MAX_ALIGNMENT {
            let message = format!("an alignment is a power of two up to {MAX_ALIGNMENT}");
            return Err(Diagnostic::error(span, message));
        }
        Ok(align)
    }

    fn definition(&mut self) -> Result<()> {
        let linkage = self.tokens.eat_as().unwrap_or(Linkage::External);
        let results = self.results()?;
        let (symbol, span) = self.symbol()?;
        let mut names = Vec::new();
        let mut signature = Signature { results, ..Signature::default() };
        self.tokens.expect("(")?;
        while self.next_parameter(&mut signature)?.is_some() {
            names.push(self.local_name()?);
        }
        let attributes = self.attributes()?;
        self.describe(symbol, span, linkage, GlobalKind::Function(attributes))?;
        let span = self.module.symbols[symbol].span;
        let function = body::parse(self, Function::new(symbol, signature, span), names)?;
        self.module.functions.push(function);
        Ok(())
    }

    fn local_name(&mut self) -> Result<(Name, Span)> {
        self.tokens.expect("%")?;
        let span = self.tokens.span();
        Ok((self.tokens.name()?, span))
    }

    fn ty(&mut self) -> Result<Type> {
        self.tokens.parse("a type")
    }

    fn results(&mut self) -> Result<SmallVec<[Type; 2]>> {
        if self.tokens.eat("void") {
            return Ok(smallvec![]);
        }
        if !self.tokens.eat("{") {
            return Ok(smallvec![self.ty()?]);
        }
        let first = self.ty()?;
        self.tokens.expect(",")?;
        let second = self.ty()?;
        self.tokens.expect("}")?;
        Ok(smallvec![first, second])
    }

    /// Adds the next parameter to `signature` and returns its type, or takes the closing `)`.
    fn next_parameter(&mut self, signature: &mut Signature) -> Result<Option<Type>> {
        if !self.tokens.continues(")", signature.parameters.is_empty())? {
            return Ok(None);
        }
        if self.tokens.eat("...") {
            signature.variadic = true;
            return self.tokens.expect(")").map(|()| None);
        }
        let ty = self.ty()?;
        let passing = if self.tokens.eat("noalias") {
            Passing::NoAlias
        } else if self.tokens.eat("sret") {
            Passing::Result(self.parenthesized(Self::layout)?)
        } else if self.tokens.eat("byval") {
            Passing::ByValue(self.parenthesized(Self::layout)?)
        } else {
            Passing::Plain
        };
        signature.parameters.push(Parameter { ty, passing });
        Ok(Some(ty))
    }

    fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.tokens.expect("(")?;
        let parsed = inner(self)?;
        self.tokens.expect(")")?;
        Ok(parsed)
    }

    fn attributes(&mut self) -> Result<Attributes> {
        let mut known = Attributes::default();
        let priority = |parser: &mut Self| parser.tokens.parse("a priority").map(Some);
        let parameter = |parser: &mut Self| parser.tokens.parse("a parameter's number");
        while !matches!(self.tokens.peek(), "" | "{" | "@" | "!" | "define" | "declare") {
            let unknown = self.tokens.expected("an attribute");
            match self.tokens.advance() {
                "inlinehint" => known.inlining = Inlining::Hinted,
                "alwaysinline" => known.inlining = Inlining::Always,
                "noinline" => known.inlining = Inlining::Never,
                "pure" => known.purity = Purity::Pure,
                "const" => known.purity = Purity::Const,
                "noreturn" => known.no_return = true,
                "returns_twice" => known.returns_twice = true,
                "malloc" => known.returns_fresh = true,
                "used" => known.used = true,
                "returns_nonnull" => known.returns_nonnull = true,
                "nonnull" => known.nonnull.push(self.parenthesized(parameter)?),
                "constructor" => known.constructor = self.parenthesized(priority)?,
                "destructor" => known.destructor = self.parenthesized(priority)?,
                "must_write" => known.must_write.push(self.must_write(false)?),
                "must_write_if_true" => known.must_write.push(self.must_write(true)?),
                _ => return Err(unknown),
            }
        }
        Ok(known)
    }

    fn must_write(&mut self, only_if_true: bool) -> Result<MustWrite> {
        self.parenthesized(|parser| {
            let parameter = parser.tokens.parse("a parameter's number")?;
            parser.tokens.expect(",")?;
            let bytes = parser.tokens.parse::<u32>("a size")?.into();
            Ok(MustWrite { parameter, bytes, only_if_true })
        })
    }
}
