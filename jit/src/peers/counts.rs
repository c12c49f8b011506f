//! Counts a peer's loads, stores and calls as asif counts its own: how often each instruction ran,
//! which callgrind tells, times what its bytes say that it does.

use super::{Observed, source_name};
use iced_x86::{Decoder, Instruction, InstructionInfoFactory, Mnemonic};
use object::{
    Object, ObjectSection, ObjectSymbol, ObjectSymbolTable, RelocationTarget, SymbolKind,
};
use std::collections::BTreeMap;
use x64::memory_effects;

/// With these, a profile has a line `ADDRESS COUNT` for each instruction. A line `calls=COUNT
/// TARGET` is followed by one that begins with the address of the call.
pub const OPTIONS: [&str; 7] = [
    "--tool=callgrind",
    "--dump-instr=yes",
    "--dump-line=no",
    "--compress-pos=no",
    "--compress-strings=no",
    "--skip-plt=no",
    "--fair-sched=yes",
];

/// Adds the counts in `profile` to those of `functions` that the executable `elf` defines.
pub fn add(
    profile: &str,
    elf: &[u8],
    functions: &mut BTreeMap<String, Observed>,
) -> object::Result<()> {
    let executable = PeerExecutable::new(object::File::parse(elf)?);
    let (mut information, mut call) = (InstructionInfoFactory::new(), None);
    for line in profile.lines() {
        if let Some(record) = line.strip_prefix("calls=") {
            call = numbers(record);
            continue;
        }
        let Some([address, executions]) = numbers(line).filter(|_| line.starts_with("0x")) else {
            continue;
        };
        let owner = executable.function_holding(address);
        let Some([times, target]) = call.take() else {
            if let Some(function) = owner.and_then(|it| functions.get_mut(&source_name(it))) {
                let instruction = executable.instruction(address).unwrap_or_default();
                let (reads, writes) = memory_effects(&mut information, &instruction);
                function.loads += executions * u64::from(reads);
                function.stores += executions * u64::from(writes);
            }
            continue;
        };
        let Some(symbol) = executable.callee(address, target) else { continue };
        let callee = source_name(symbol);
        // A jump from a function to a piece that was split off it is not a call.
        if owner.is_some_and(|owner| owner != symbol && source_name(owner) == callee) {
            continue;
        }
        if let Some(function) = functions.get_mut(&callee) {
            function.calls += times;
        }
        if let Some(function) = owner.and_then(|it| functions.get_mut(&source_name(it))) {
            *function.callees.entry(callee).or_default() += times;
        }
    }
    Ok(())
}

/// The two numbers that `text` begins with, in decimal or with `0x`.
fn numbers(text: &str) -> Option<[u64; 2]> {
    let mut numbers = text.split_whitespace().map(|word| match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    });
    Some([numbers.next()??, numbers.next()??])
}

/// It is linked at a fixed address, above any offset that a profile gives for a shared library.
struct PeerExecutable<'a> {
    file: object::File<'a>,
    /// Each function's end and symbol, by its start.
    functions: BTreeMap<u64, (u64, &'a str)>,
    /// The library function whose address each word of the offset table holds.
    imports: BTreeMap<u64, &'a str>,
}

impl<'a> PeerExecutable<'a> {
    fn new(file: object::File<'a>) -> PeerExecutable<'a> {
        let code = file.symbols().filter(|it| it.kind() == SymbolKind::Text && it.size() > 0);
        let functions =
            code.filter_map(|it| Some((it.address(), (it.address() + it.size(), it.name().ok()?))));
        let imports = file.dynamic_relocations().into_iter().flatten().filter_map(|(word, it)| {
            let RelocationTarget::Symbol(index) = it.target() else { return None };
            Some((word, file.dynamic_symbol_table()?.symbol_by_index(index).ok()?.name().ok()?))
        });
        PeerExecutable { functions: functions.collect(), imports: imports.collect(), file }
    }

    fn function_holding(&self, address: u64) -> Option<&'a str> {
        let (_, &(end, name)) = self.functions.range(..=address).next_back()?;
        (address < end).then_some(name)
    }

    fn instruction(&self, address: u64) -> Option<Instruction> {
        let bytes = self.file.sections().find_map(|section| {
            let rest =
                section.data().ok()?.get(address.checked_sub(section.address())? as usize..)?;
            Some(rest).filter(|rest| !rest.is_empty() && section.address() > 0)
        })?;
        Some(Decoder::with_ip(64, bytes, address, 0).decode())
    }

    /// A function of the program, or one of a library, reached through a stub or directly.
    fn callee(&self, call: u64, target: u64) -> Option<&'a str> {
        let own = self.functions.get(&target).map(|function| function.1);
        own.or_else(|| self.import_used_at(target)).or_else(|| self.import_used_at(call))
    }

    fn import_used_at(&self, address: u64) -> Option<&'a str> {
        match self.instruction(address)? {
            marker if marker.mnemonic() == Mnemonic::Endbr64 => {
                self.import_used_at(marker.next_ip())
            }
            jump => self.imports.get(&jump.memory_displacement64()).copied(),
        }
    }
}
