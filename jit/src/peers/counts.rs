//! Counts a peer's loads, stores and calls as asif counts its own: how often each instruction ran,
//! which callgrind tells, times what its bytes say that it does.

use super::debug_info::{DebugInfo, Variable};
use super::{Addressing, Executed, Observed, source_name};
use iced_x86::{Decoder, Instruction, InstructionInfoFactory, Mnemonic, OpKind, Register};
use object::{
    Object, ObjectSection, ObjectSymbol, ObjectSymbolTable, RelocationTarget, SymbolKind,
};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use x64::memory_effects;

/// The registers that DWARF numbers otherwise than the processor does.
const DWARF_ORDER: [Register; 7] = [
    Register::RAX,
    Register::RDX,
    Register::RCX,
    Register::RBX,
    Register::RSI,
    Register::RDI,
    Register::RBP,
];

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

/// The two numbers that `text` begins with, in decimal or with `0x`.
fn numbers(text: &str) -> Option<[u64; 2]> {
    let mut numbers = text.split_whitespace().map(|word| match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    });
    Some([numbers.next()??, numbers.next()??])
}

/// It is linked at a fixed address, above any offset that a profile gives for a shared library.
pub struct PeerExecutable<'a> {
    debug_info: DebugInfo,
    file: object::File<'a>,
    /// Each function's end and symbol, by its start.
    functions: BTreeMap<u64, (u64, &'a str)>,
    /// The library function whose address each word of the offset table holds.
    imports: BTreeMap<u64, &'a str>,
}

impl Observed {
    /// Whether it takes more addresses in its frame than its variables there account for, as it does for a
    /// temporary. A variable larger than a word may have many.
    fn has_unnamed_slot(&self) -> bool {
        let address = |text: &'_ String| match text.split_once(", ")? {
            (from, _)
                if from.starts_with("lea")
                    && (from.ends_with("(%rsp)")
                        || from.ends_with("(%rbp)") && self.has_frame_pointer()) =>
            {
                Some(from.to_owned())
            }
            (from @ "movq %rsp", to) if to != "%rbp" => Some(from.to_owned()),
            _ => None,
        };
        let addresses: BTreeSet<_> =
            self.instructions.iter().filter_map(|it| address(&it.1)).collect();
        let named = self.variables.iter().flatten().filter_map(|it| it.slot_bytes);
        addresses.len() as u64 > named.map(|bytes| if bytes > 8 { bytes } else { 1 }).sum()
    }

    fn has_frame_pointer(&self) -> bool {
        self.instructions.iter().take(3).any(|it| it.1 == "movq %rsp, %rbp")
    }
}

impl<'a> PeerExecutable<'a> {
    pub fn read(elf: &'a [u8]) -> io::Result<PeerExecutable<'a>> {
        let file = object::File::parse(elf).map_err(io::Error::other)?;
        let debug_info = DebugInfo::read(&file).map_err(io::Error::other)?;
        let code = file.symbols().filter(|it| it.kind() == SymbolKind::Text && it.size() > 0);
        let functions =
            code.filter_map(|it| Some((it.address(), (it.address() + it.size(), it.name().ok()?))));
        let imports = file.dynamic_relocations().into_iter().flatten().filter_map(|(word, it)| {
            let RelocationTarget::Symbol(index) = it.target() else { return None };
            Some((word, file.dynamic_symbol_table()?.symbol_by_index(index).ok()?.name().ok()?))
        });
        Ok(PeerExecutable {
            debug_info,
            functions: functions.collect(),
            imports: imports.collect(),
            file,
        })
    }

    pub fn add_variables(&self, functions: &mut BTreeMap<String, Observed>) {
        for (&address, variables) in &self.debug_info.variables {
            let owner = self.function_holding(address);
            if let Some(function) = owner.and_then(|it| functions.get_mut(&source_name(it))) {
                function.variables.get_or_insert_default().extend(variables.iter().cloned());
            }
        }
        for function in functions.values_mut() {
            let in_frame = |all: &Vec<Variable>| {
                all.iter().filter(|it| it.slot_bytes.is_some()).count() as u64
            };
            let named = function.variables.as_ref().map(in_frame);
            function.slots = function.slots.or(named.filter(|_| !function.has_unnamed_slot()));
        }
    }

    /// Adds the counts in `profile` to those of `functions` that the executable defines.
    pub fn add_counts(&self, profile: &str, functions: &mut BTreeMap<String, Observed>) {
        let (mut information, mut call) = (InstructionInfoFactory::new(), None);
        for line in profile.lines() {
            if let Some(record) = line.strip_prefix("calls=") {
                call = numbers(record);
                continue;
            }
            let Some([address, executions]) = numbers(line).filter(|_| line.starts_with("0x"))
            else {
                continue;
            };
            let owner = self.function_holding(address);
            let Some([times, target]) = call.take() else {
                if let Some(function) = owner.and_then(|it| functions.get_mut(&source_name(it))) {
                    let executed = self.executed(address, executions, &mut information);
                    function.loads += executions * u64::from(executed.reads);
                    function.stores += executions * u64::from(executed.writes);
                    function.executed.push(executed);
                }
                continue;
            };
            let Some(symbol) = self.callee(address, target) else { continue };
            let callee = source_name(symbol);
            // A jump from a function to a piece that was split off it is not a call.
            if owner.is_some_and(|owner| owner != symbol && source_name(owner) == callee) {
                continue;
            }
            // Nor is one that closes a loop which begins with the function.
            let is_call =
                self.instruction(address).is_some_and(|it| it.mnemonic() == Mnemonic::Call);
            if owner == Some(symbol) && !is_call {
                continue;
            }
            if let Some(function) = functions.get_mut(&callee) {
                function.calls += times;
            }
            if let Some(function) = owner.and_then(|it| functions.get_mut(&source_name(it))) {
                *function.callees.entry(callee).or_default() += times;
            }
        }
        for function in functions.values_mut() {
            // A recursive function's instructions are listed once for each depth.
            function.executed.sort_by_key(|it| it.address);
            function.executed.dedup_by(|again, first| {
                first.executions +=
                    if again.address == first.address { again.executions } else { 0 };
                again.address == first.address
            });
        }
    }

    fn executed(
        &self,
        address: u64,
        executions: u64,
        information: &mut InstructionInfoFactory,
    ) -> Executed {
        let instruction = self.instruction(address).unwrap_or_default();
        let (reads, writes) = memory_effects(information, &instruction);
        let start = self.functions.range(..=address).next_back().map_or(address, |it| *it.0);
        let is_jump = instruction.op0_kind() == OpKind::NearBranch64
            && instruction.mnemonic() != Mnemonic::Call;
        let jumps_back_to = Some(instruction.near_branch_target())
            .filter(|it| is_jump && (start..=address).contains(it));
        let addressing = match instruction.memory_base() {
            Register::RSP => Addressing::Frame,
            Register::RBP if self.keeps_a_frame_pointer(start) => Addressing::Frame,
            Register::RIP => self
                .object_at(instruction.memory_displacement64())
                .map_or(Addressing::Constant, Addressing::Static),
            base => {
                let number = DWARF_ORDER.iter().position(|&it| it == base);
                Addressing::Pointer(number.unwrap_or(base.number()) as u16)
            }
        };
        Executed {
            address,
            executions,
            reads,
            writes,
            addressing,
            jumps_back_to,
            place: self.debug_info.place_of(address),
        }
    }

    fn keeps_a_frame_pointer(&self, function: u64) -> bool {
        let opening =
            std::iter::successors(self.instruction(function), |it| self.instruction(it.next_ip()));
        opening
            .take(3)
            .any(|it| (it.op0_register(), it.op1_register()) == (Register::RBP, Register::RSP))
    }

    fn object_at(&self, address: u64) -> Option<String> {
        let holds = |it: &object::Symbol| {
            it.kind() == SymbolKind::Data
                && (it.address()..it.address() + it.size()).contains(&address)
        };
        Some(source_name(self.file.symbols().find(holds)?.name().ok()?))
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
