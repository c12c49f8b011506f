//! `-fprofile-generate`: a counter in every block, and the file that they are saved to.

use super::{FunctionProfile, Profile};
use base::source::{Name, SourceMap};
use ir::*;

const COUNTER_BYTES: u64 = 8;

/// The counters of one program.
pub struct Training {
    units: Vec<UnitCounters>,
}

struct UnitCounters {
    functions: Vec<FunctionProfile>,
    counters: Name,
}

impl Training {
    pub fn instrument(modules: &mut [Module], sources: &SourceMap) -> Training {
        let units = modules.iter_mut().enumerate().map(|(unit, module)| {
            let mut functions = FunctionProfile::blank(module, sources);
            for (profile, function) in functions.iter_mut().zip(&module.functions) {
                profile.counts = vec![0; function.blocks().count()];
            }
            let counters = Name::from(format!("__profile.{unit}"));
            add_counters(module, counters.clone());
            UnitCounters { functions, counters }
        });
        Training { units: units.collect() }
    }

    /// The global that holds each unit's counters, and how many they are.
    pub fn counters(&self) -> impl Iterator<Item = (&str, usize)> {
        self.units.iter().filter(|unit| !unit.functions.is_empty()).map(|unit| {
            (unit.counters.as_str(), unit.functions.iter().map(|it| it.counts.len()).sum())
        })
    }

    /// The text of the profile, given the values of all the [counters](Training::counters) in order.
    pub fn profile(&self, values: &[u64]) -> String {
        let mut functions: Vec<_> =
            self.units.iter().flat_map(|unit| unit.functions.clone()).collect();
        let counts = functions.iter_mut().flat_map(|function| &mut function.counts);
        for (count, value) in counts.zip(values) {
            *count = *value;
        }
        serde_json::to_string(&Profile::new(functions)).expect("a profile is plain data") + "\n"
    }
}

/// The counters are an exported global, so that no pass can decide that nobody reads them.
fn add_counters(module: &mut Module, name: Name) {
    let Some(span) = module.functions.first().map(|function| function.span) else { return };
    let blocks: usize = module.functions.iter().map(|function| function.blocks().count()).sum();
    let layout = Layout { size: blocks as u64 * COUNTER_BYTES, align: COUNTER_BYTES as u32 };
    let object = Object {
        layout,
        constant: false,
        thread_local: false,
        contents: Some(Contents::default()),
    };
    let counters = module.symbols.push(Global {
        name,
        linkage: Linkage::External,
        span,
        kind: GlobalKind::Object(object),
    });

    let mut offset = 0;
    for function in &mut module.functions {
        let (counters, one) = (function.address_of(counters), function.int(Type::I64, 1));
        for block in function.blocks().collect::<Vec<_>>() {
            let start = function
                .instructions(block)
                .find(|&value| !matches!(function[value].op, Op::Phi(_)));
            let mut builder = function.before(start.expect("a block has a terminator"));
            builder.origin.cause = Cause::Convention;
            let address = builder.offset(counters, offset);
            builder.insert(
                Op::AtomicUpdate { op: AtomicOp::Add, address, value: one, order: Order::Relaxed },
                Type::I64,
            );
            offset += COUNTER_BYTES as i64;
        }
    }
}
