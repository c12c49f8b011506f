//! The C library as machine code, compiled by asif for each program from the functions that it imports.
//!
//! Most of the text is shared with the abstract machine. The file beside this one adds what only a
//! running process has.

use base::diagnostic::Result;
use base::source::SourceMap;
use base::{Flags, Level};
use ir::link::{DefinitionKind, Linker};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use x64::{Counting, Image};

const MOST_KEPT: usize = 32;

const PARTS: [&str; 1] = [include_str!("system.c")];

pub struct Library {
    pub image: Image,
    linker: Linker,
}

impl Library {
    /// Compiling it takes longer than most runs, and the programs of one exercise import much the same.
    pub fn providing(imports: &[&str]) -> Rc<Library> {
        thread_local! {
            static KEPT: RefCell<BTreeMap<String, Rc<Library>>> = RefCell::default();
        }
        let mut imports = imports.to_vec();
        imports.sort_unstable();
        imports.dedup();
        let compile = || {
            let mut sources = SourceMap::default();
            let compiled = Library::compile(&imports, &mut sources);
            Rc::new(compiled.unwrap_or_else(|error| panic!("{}", error.render(&sources).rendered)))
        };
        KEPT.with_borrow_mut(|kept| {
            if kept.len() >= MOST_KEPT {
                kept.clear();
            }
            kept.entry(imports.join(",")).or_insert_with(compile).clone()
        })
    }

    fn compile(imports: &[&str], sources: &mut SourceMap) -> Result<Library> {
        // A program may hand it anything, and should fare as it would with glibc's.
        let flags = Flags {
            level: Level::O1,
            builtins: false,
            strict_aliasing: false,
            signed_overflow_wraps: true,
            pointer_overflow_wraps: true,
            delete_null_checks: false,
            ..Flags::default()
        };
        let mut modules = [clib::translate(imports, &PARTS, flags.clone(), sources)];
        opt::passes::optimize(&mut modules[0], &flags, &[], sources, &mut |_| {})?;
        let mut linker = Linker::new(&modules)?;
        // The primitives are imports that only the library may have.
        for definition in linker.entities.values_mut() {
            if let DefinitionKind::Undefined = definition.kind {
                definition.kind = DefinitionKind::LibraryFunction;
            }
        }
        let [module] = modules;
        let mut functions = Vec::new();
        for function in module.functions {
            functions.push(x64::compile(function, &module.symbols, 0, &mut linker, &flags)?);
        }
        Ok(Library { image: Image::assemble(&functions, &linker, Counting::Off)?, linker })
    }

    /// Where in the image a function or an object is.
    pub fn offset(&self, name: &str) -> Option<u64> {
        self.linker.exported(name).map(|entity| self.image.offsets[entity])
    }

    /// Where `errno` is in a thread's block.
    pub fn errno(&self) -> u64 {
        match self.linker.exported(clib::ERRNO).map(|entity| &self.linker[entity].kind) {
            Some(DefinitionKind::ThreadLocal { offset, .. }) => u64::from(*offset),
            _ => unreachable!("the library always has errno"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_compiles_alone_and_all_do_together() {
        let names: Vec<_> = base::library::names().collect();
        let whole = Library::providing(&names);
        for part in PARTS.into_iter().chain(clib::RARE) {
            let own: Vec<_> = clib::functions(part).filter(|it| names.contains(it)).collect();
            let alone = Library::providing(&own);
            assert!(!own.is_empty());
            for name in own {
                assert!(alone.offset(name).is_some() && whole.offset(name).is_some(), "{name}");
            }
        }
    }
}
