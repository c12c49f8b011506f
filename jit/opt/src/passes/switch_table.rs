//! A `switch` that only chooses among constants becomes a look-up in a table of them.
//!
//! One test of the range and one load replace the branches. So here the optimizer *adds* a load that
//! the source does not have, because it costs less than a jump that is hard to predict. If the
//! constants lie on a straight line, arithmetic does instead, and there is no table.
//!
//! The cases must be close together, and do nothing but give values.

use super::support::surgery::{distinct_successors, remove_unreachable_blocks};
use super::{Context, Remarks, UnitInProgress};
use crate::analysis::UnitSummary;
use base::flags::Flags;
use ir::*;

/// With fewer different outcomes than this, comparisons are as cheap.
const FEWEST_OUTCOMES: usize = 3;
/// How many rows a table may have for every two cases.
const MOST_ROWS_FOR_TWO: i128 = 5;

pub fn run(program: &mut UnitInProgress, flags: &Flags, remarks: &Remarks) {
    program.edit_each(|program, function| {
        for block in function.blocks().collect::<Vec<_>>() {
            let Some(table) = Table::of(function, &program.unit, block) else { continue };
            Context::new(program, flags, remarks).passed(
                function,
                function.terminator(block),
                |it| {
                    let columns = 0..table.rows[0].len();
                    let is_linear = columns
                        .into_iter()
                        .all(|it| line_through(function, &table.column(it)).is_some());
                    format!(
                        "the `switch` on {it} becomes {}",
                        if is_linear { "arithmetic" } else { "a load from a table" }
                    )
                },
            );
            table.replace(function, &mut program.unit, block);
        }
        remove_unreachable_blocks(function);
    });
}

/// Where a case's constants go.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    PhisOf(Block),
    Caller,
}

struct Table {
    destination: Destination,
    lowest: i64,
    /// The constants for each value from the lowest case to the highest.
    rows: Vec<Vec<Value>>,
}

impl Table {
    fn of(function: &Function, unit: &UnitSummary, block: Block) -> Option<Table> {
        let Op::Switch { ref cases, default, .. } = function[function.terminator(block)].op else {
            return None;
        };
        let (lowest, highest) =
            (cases.iter().map(|it| it.0).min()?, cases.iter().map(|it| it.0).max()?);
        let length = i128::from(highest) - i128::from(lowest) + 1;
        if 2 * length > MOST_ROWS_FOR_TWO * cases.len() as i128 {
            return None;
        }
        let (destination, first) = outcome(function, unit, block, cases[0].1)?;
        let row_for = |target| {
            outcome(function, unit, block, target).filter(|it| it.0 == destination).map(|it| it.1)
        };
        let in_gaps = if is_dead_end(function, default) { Some(first) } else { row_for(default) };
        let mut rows = vec![in_gaps; length as usize];
        for &(case, target) in cases {
            rows[case.abs_diff(lowest) as usize] = Some(row_for(target)?);
        }
        let rows: Vec<Vec<Value>> = rows.into_iter().collect::<Option<_>>()?;
        let mut different: Vec<_> =
            cases.iter().map(|it| &rows[it.0.abs_diff(lowest) as usize]).collect();
        different.sort_unstable();
        different.dedup();
        (different.len() >= FEWEST_OUTCOMES).then_some(Table { destination, lowest, rows })
    }

    fn column(&self, index: usize) -> Vec<Value> {
        self.rows.iter().map(|row| row[index]).collect()
    }

    fn replace(&self, function: &mut Function, unit: &mut UnitSummary, block: Block) {
        let switch = function.terminator(block);
        let Op::Switch { value, default, .. } = function[switch].op else { return };
        let lookup = function.add_block("switch.lookup");
        let mut builder = function.before(switch);
        let distance = builder.binary_with(BinaryOp::Sub, value, self.lowest);
        let last_row = builder.function.int(builder.function[value].ty, self.rows.len() as i64 - 1);
        let condition = builder.compare(Predicate::Ule, distance, last_row);
        let origin = builder.origin.because(Cause::Convention);
        let mut builder = function.at_end(lookup, origin);
        let columns = 0..self.rows[0].len();
        let found: Vec<Value> =
            columns.map(|it| look_up(&mut builder, unit, &self.column(it), distance)).collect();
        match self.destination {
            Destination::Caller => _ = builder.effect(Op::Return(found.into())),
            Destination::PhisOf(join) => {
                builder.effect(Op::Jump(join));
                for (phi, value) in function.phis(join).collect::<Vec<_>>().into_iter().zip(found) {
                    function.add_incoming(phi, lookup, value);
                }
            }
        }
        let op = if is_dead_end(function, default) {
            Op::Jump(lookup)
        } else {
            Op::Branch { condition, then: lookup, otherwise: default }
        };
        for target in distinct_successors(function, block).into_iter().filter(|&it| it != default) {
            function.remove_incoming(target, block);
        }
        function.set_op(switch, op);
    }
}

fn is_dead_end(function: &Function, block: Block) -> bool {
    function.first(block).is_some_and(|it| function[it].op == Op::Unreachable)
}

/// The constants that come of going from `switch` to `target`, if nothing else does.
fn outcome(
    function: &Function,
    unit: &UnitSummary,
    switch: Block,
    target: Block,
) -> Option<(Destination, Vec<Value>)> {
    let given_to = |join: Block, from: Block| {
        let values = function.phis(join).map(|phi| function.incoming(phi, from));
        Some((Destination::PhisOf(join), values.collect::<Option<Vec<_>>>()?))
    };
    let (destination, values) = match &function[function.first(target)?].op {
        Op::Phi(_) => given_to(target, switch)?,
        Op::Jump(join) => given_to(*join, target)?,
        Op::Return(values) => (Destination::Caller, values.to_vec()),
        _ => return None,
    };
    let fits_a_table = |&value: &Value| match function[value].op {
        Op::Int(_) | Op::Float(_) => !matches!(function[value].ty, Type::I1 | Type::F80),
        Op::Symbol(symbol) => unit.symbols[symbol].object().is_none_or(|it| !it.thread_local),
        _ => false,
    };
    values.iter().all(fits_a_table).then_some((destination, values))
}

/// The first value and the step, if each integer is as much more than the last.
fn line_through(function: &Function, column: &[Value]) -> Option<(i64, i64)> {
    let ints: Vec<i64> = column.iter().map(|&it| function.as_int(it)).collect::<Option<_>>()?;
    let step = ints[1].wrapping_sub(ints[0]);
    let is_straight = ints.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == step);
    (is_straight && function[column[0]].ty.is_integer()).then_some((ints[0], step))
}

fn look_up(builder: &mut Builder, unit: &mut UnitSummary, column: &[Value], row: Value) -> Value {
    let ty = builder.function[column[0]].ty;
    if let Some((first, step)) = line_through(builder.function, column) {
        let row = builder.resize(row, ty, false);
        let climbed = builder.binary_with(BinaryOp::Mul, row, step);
        return builder.binary_with(BinaryOp::Add, climbed, first);
    }
    let (mut bytes, mut addresses) = (Vec::new(), Vec::new());
    for &value in column {
        let bits = match builder.function[value].op {
            Op::Int(int) => int as u64,
            Op::Float(FloatBits(bits)) => bits as u64,
            _ => 0,
        };
        let offset = bytes.len() as u64;
        addresses.extend(builder.function.as_symbol(value).map(|symbol| Relocation {
            offset,
            symbol,
            addend: 0,
        }));
        bytes.extend(&bits.to_le_bytes()[..ty.bytes() as usize]);
    }
    let table = unit.add_constant(bytes, addresses, ty.bytes() as u32, builder.origin.span);
    let base = builder.function.address_of(table);
    let row = builder.resize(row, Type::I64, false);
    let offset = builder.binary_with(BinaryOp::Mul, row, ty.bytes() as i64);
    let address = builder.insert(Op::PtrAdd { base, offset, inbounds: true }, Type::Ptr);
    builder.load(ty, address, Access::default())
}
