//! A function's control-flow graph: each block, the lines it came from, and where it goes.

use super::{counted, table};
use base::source::SourceMap;
use ir::flow::{Cfg, Dominators, Loops};
use ir::print::Printer;
use ir::{Block, Function, Op, Symbols};

pub fn show(function: &Function, symbols: &Symbols, sources: &SourceMap) -> String {
    let printer = Printer::new(function, symbols);
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let row = |&block: &Block| {
        let is_header = loops.headed_by(block).is_some();
        let nesting = "| ".repeat(loops.enclosing(block).count());
        let name = format!(
            "{nesting}{}{}",
            printer.block_name(block),
            if is_header { " (loop header)" } else { "" }
        );
        [name, lines(function, block, sources), exits(function, block, &printer)]
    };
    let rows: Vec<_> = cfg.reverse_postorder().iter().map(row).collect();
    format!(
        "{}: {}\n{}",
        symbols[function.symbol].name,
        counted(rows.len() as u64, "block"),
        table(&rows)
    )
}

fn lines(function: &Function, block: Block, sources: &SourceMap) -> String {
    let lines =
        || function.instructions(block).map(|one| sources.line(function[one].origin.outermost()));
    match lines().min().zip(lines().max()) {
        Some((first, last)) if first < last => format!("lines {first}-{last}"),
        only => only.map(|(line, _)| format!("line {line}")).unwrap_or_default(),
    }
}

fn exits(function: &Function, block: Block, printer: &Printer) -> String {
    let name = |&target: &Block| printer.block_name(target);
    match &function[function.terminator(block)].op {
        Op::Jump(target) => format!("-> {}", name(target)),
        Op::Branch { condition, then, otherwise } => {
            format!("-> {} if {}, else {}", name(then), printer.value(*condition), name(otherwise))
        }
        Op::Switch { cases, default, .. } => {
            let cases: String = cases
                .iter()
                .map(|(case, target)| format!("{} if {case}, ", name(target)))
                .collect();
            format!("-> {cases}else {}", name(default))
        }
        Op::Return(_) => "returns".into(),
        Op::Trap => "traps".into(),
        _ => "never finishes".into(),
    }
}
