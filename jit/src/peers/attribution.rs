//! Which loop and which expression a peer's loads and stores belong to.
//!
//! asif knows, since each of its instructions keeps its origin. For a peer there is only the line
//! table, which gives each instruction one line and column, or none. So a count is given only where
//! that, with the form of the address, leaves no doubt.

use super::{Addressing, Executed, Observed};
use base::Source;
use base::measurement::{ExpressionFacts, Extent, FunctionFacts, LoopFacts, Place, spelling};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Load,
    Store,
}

impl Observed {
    pub fn instructions_executed(&self) -> u64 {
        self.executed.iter().map(|it| it.executions).sum()
    }

    /// The counts of one of the loops of `ours`, numbered from 0. A loop is the code that a jump,
    /// written in it, goes back over. `None` if there is no such jump, and yet some of its accesses.
    pub fn in_loop(&self, ours: &FunctionFacts, number: usize) -> Option<LoopFacts> {
        let LoopFacts { line, extent, .. } = ours.loops.get(number)?.clone();
        let mut facts = LoopFacts { line, extent: extent.clone(), ..LoopFacts::default() };
        let Some(cycle) = self.cycle_of(ours, number) else {
            let is_written_inside =
                |it: &&Executed| it.place.as_ref().is_some_and(|place| holds(&extent, place));
            let is_gone =
                self.executed.iter().filter(is_written_inside).all(|it| !it.reads && !it.writes);
            return is_gone.then_some(facts);
        };
        let body: Vec<&Executed> =
            self.executed.iter().filter(|it| cycle.contains(&it.address)).collect();
        // One end is the test, which may run once more than the body does.
        facts.iterations = body.first()?.executions.min(body.last()?.executions);
        let inner = (number + 1..ours.loops.len()).filter_map(|it| self.cycle_of(ours, it));
        let inner: Vec<_> = inner.collect();
        for instruction in body {
            let is_nested = inner.iter().any(|it| it.contains(&instruction.address));
            let times = instruction.executions;
            facts.executed += times;
            let share = if is_nested { times } else { times.min(facts.iterations) } as f64;
            if instruction.reads {
                facts.loads += times;
                facts.loads_per_iteration += share;
            }
            if instruction.writes {
                facts.stores += times;
                facts.stores_per_iteration += share;
            }
        }
        facts.loads_per_iteration /= facts.iterations.max(1) as f64;
        facts.stores_per_iteration /= facts.iterations.max(1) as f64;
        Some(facts)
    }

    fn cycle_of(&self, ours: &FunctionFacts, number: usize) -> Option<RangeInclusive<u64>> {
        let innermost = |place: &Place| ours.loops.iter().rposition(|it| holds(&it.extent, place));
        let own =
            self.executed.iter().filter(|it| it.place.as_ref().and_then(innermost) == Some(number));
        let jumps = own.filter_map(|it| Some(it.jumps_back_to?..=it.address));
        jumps.reduce(|one, other| *one.start().min(other.start())..=*one.end().max(other.end()))
    }

    /// The loads or the stores of `expression`. `None` if an instruction may or may not be one.
    pub fn of_expression(
        &self,
        ours: &FunctionFacts,
        sources: &[Source],
        expression: &str,
        direction: Direction,
    ) -> Option<u64> {
        let (wanted, mut total) = (spelling(expression), 0);
        let does = |it: &&Executed| if direction == Direction::Load { it.reads } else { it.writes };
        // What comes before the first expression saves registers and parameters.
        let first_line = ours.expressions.iter().map(|it| it.line).min();
        let is_prologue = |it: &Executed| {
            it.addressing == Addressing::Frame
                && it.writes
                && it.place.as_ref().is_some_and(|it| Some(it.line) < first_line)
        };
        for instruction in self.executed.iter().filter(does).filter(|it| !is_prologue(it)) {
            let fits = |it: &&ExpressionFacts| {
                may_be(it, ours, instruction) && is_used_so(it, sources, instruction, direction)
            };
            let candidates =
                self.through_its_base(ours.expressions.iter().filter(fits).collect(), instruction);
            let candidates = nearest(candidates, instruction);
            let spellings: BTreeSet<String> =
                candidates.iter().map(|it| spelling(&it.expression)).collect();
            match (spellings.contains(&wanted), spellings.len()) {
                (false, _) => {}
                (true, 1) => total += instruction.executions,
                (true, _) => return None,
            }
        }
        Some(total)
    }

    /// Those of `candidates` that agree with which variables the address's register holds.
    fn through_its_base<'a>(
        &self,
        mut candidates: Vec<&'a ExpressionFacts>,
        instruction: &Executed,
    ) -> Vec<&'a ExpressionFacts> {
        let Addressing::Pointer(base) = instruction.addressing else { return candidates };
        let registers_of = |name: &str| {
            let namesakes = self.variables.iter().flatten().filter(|it| it.name == name);
            let held = namesakes
                .flat_map(|it| &it.registers)
                .filter(|it| it.1.contains(&instruction.address));
            held.map(|it| it.0).collect::<Vec<u16>>()
        };
        // `*p` and `p->member` go through `p` itself, where `p[i]` may have a pointer of its own.
        let plain_pointer = |it: &ExpressionFacts| {
            let text = spelling(&it.expression);
            let name = text
                .strip_prefix('*')
                .or(text.split_once("->").filter(|it| !it.1.contains(['[', '-'])).map(|it| it.0));
            name.map(registers_of).unwrap_or_default()
        };
        if candidates.iter().any(|it| plain_pointer(it).contains(&base)) {
            candidates.retain(|it| plain_pointer(it).contains(&base));
        } else if candidates.iter().any(|it| plain_pointer(it).is_empty()) {
            candidates.retain(|it| plain_pointer(it).is_empty());
        }
        candidates
    }
}

fn is_same_file(one: &Place, other: &Place) -> bool {
    one.file.rsplit('/').next() == other.file.rsplit('/').next()
}

fn holds(extent: &Option<Extent>, place: &Place) -> bool {
    extent.as_ref().is_some_and(|Extent { start, end }| {
        is_same_file(start, place)
            && ((start.line, start.column)..(end.line, end.column))
                .contains(&(place.line, place.column))
    })
}

/// Whether the instruction's address has a form that the expression's could have.
fn may_be(expression: &ExpressionFacts, ours: &FunctionFacts, instruction: &Executed) -> bool {
    let text = spelling(&expression.expression);
    let (root, rest) = text
        .split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len()));
    let is_local = ours.variables.iter().any(|it| it.name == root);
    let follows_a_pointer = root.is_empty() || rest.contains("->");
    let is_array = || ours.frame.iter().any(|it| it.name.as_deref() == Some(root) && it.bytes != 8);
    match &instruction.addressing {
        Addressing::Frame => {
            is_local && !follows_a_pointer && (!rest.starts_with('[') || is_array())
        }
        Addressing::Static(name) => name.rsplit(['.', ':']).next() == Some(root),
        Addressing::Constant => false,
        Addressing::Pointer(_) => {
            follows_a_pointer
                || rest.contains('[')
                || !is_local && ours.references.iter().all(|it| it != root)
        }
    }
}

/// Whether the source reads the expression there, or writes it, as the instruction does.
fn is_used_so(
    expression: &ExpressionFacts,
    sources: &[Source],
    instruction: &Executed,
    direction: Direction,
) -> bool {
    let around = |Extent { start, end }: &Extent| {
        let text = &sources.iter().find(|it| it.name == start.file)?.text;
        let line = |place: &Place| text.lines().nth(place.line as usize - 1);
        let before: String = line(start)?.chars().take(start.column as usize - 1).collect();
        Some((before, line(end)?.chars().skip(end.column as usize - 1).collect::<String>()))
    };
    let Some((before, after)) = expression.extent.as_ref().and_then(around) else { return true };
    let (before, after) =
        (before.trim_end_matches([' ', '(']), after.trim_start_matches([' ', ')']));
    let is_assigned = after.starts_with('=') && !after.starts_with("==");
    let is_updated = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="]
        .iter()
        .any(|it| after.starts_with(it))
        || ["++", "--"].iter().any(|it| after.starts_with(it) || before.ends_with(it));
    match direction {
        Direction::Load if !instruction.writes => !is_assigned,
        Direction::Load | Direction::Store => is_assigned || is_updated,
    }
}

/// Those of `candidates` that the instruction's place points to best.
fn nearest<'a>(
    candidates: Vec<&'a ExpressionFacts>,
    instruction: &Executed,
) -> Vec<&'a ExpressionFacts> {
    let Some(place) = &instruction.place else { return candidates };
    let is_on_the_line = |it: &&ExpressionFacts| {
        it.extent.as_ref().is_some_and(|it| {
            is_same_file(&it.start, place) && (it.start.line..=it.end.line).contains(&place.line)
        })
    };
    let on_the_line: Vec<_> = candidates.iter().copied().filter(is_on_the_line).collect();
    let around = on_the_line.iter().copied().filter(|it| holds(&it.extent, place));
    match around.min_by_key(|it| it.expression.len()) {
        Some(innermost) => vec![innermost],
        // Code that was moved may have taken the line of the place where it went.
        None if on_the_line.is_empty() => candidates,
        None => on_the_line,
    }
}
