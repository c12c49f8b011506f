//! Drawing questions, verdicts and evidence as text, and reading what is typed. `anstream` drops the
//! colours where they are not wanted.

use anstyle::{AnsiColor, Style};
use asif_jit::Source;
use course::grade::Exhibit;
use course::question::Terms;
use course::question::letter;
use course::question::{AnswerField, Question, Variant};
use course::text::{self, pattern, shortened};
use course::tutor::{Reply, Verdict};
use rustyline::{DefaultEditor, error::ReadlineError};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::iter::repeat_n;
use std::sync::atomic::{AtomicBool, Ordering};
use textwrap::core::display_width;

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const CODE: Style = AnsiColor::Cyan.on_default();

const MAX_PROSE_WIDTH: usize = 96;

/// Writes to stderr, where a failure has nowhere left to be reported.
pub fn complain(message: impl Display) {
    let message = message.to_string();
    if !message.is_empty() {
        let _ = writeln!(anstream::stderr(), "{}", message.strip_suffix('\n').unwrap_or(&message));
    }
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(value)?)?)
}

/// The next line, or `None` when the user has left.
pub fn read_line(editor: &mut DefaultEditor, prompt: &str) -> anyhow::Result<Option<String>> {
    let line = match editor.readline(prompt) {
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(None),
        line => line?,
    };
    editor.add_history_entry(&line)?;
    Ok(Some(text::decode(line.as_bytes())))
}

/// Markdown reads well as it is, so it is only filled to the terminal's width and its code coloured.
pub fn prose(markdown: &str) -> String {
    let respelled = |found: &regex::Captures| format!("```x86asm\n{}```", instruction(&found[1]));
    let markdown = &*pattern!("```x86asm\n([^`]*%[^`]*)```").replace_all(markdown, respelled);
    let is_plain = |paragraph: &str| !pattern!(r"(?m)^(\s|```|[-*|>] |\d+\. )").is_match(paragraph);
    let is_filled = io::stdout().is_terminal() && !markdown.contains("```");
    let paragraphs = markdown.split("\n\n").map(|paragraph| {
        if is_filled && is_plain(paragraph) {
            let options = textwrap::Options::new(textwrap::termwidth().min(MAX_PROSE_WIDTH));
            textwrap::fill(
                &paragraph.replace('\n', " "),
                options.word_splitter(textwrap::WordSplitter::NoHyphenation),
            )
        } else {
            paragraph.to_owned()
        }
    });
    let text = paragraphs.collect::<Vec<_>>().join("\n\n");
    if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never {
        return text;
    }
    pattern!("```(?s:.*?)```|`[^`]+`")
        .replace_all(&text, format!("{CODE}${{0}}{CODE:#}"))
        .into_owned()
}

/// The subject comes last, so that it is still on the screen when the question is.
pub fn exercise(out: &mut impl Write, variant: &Variant) -> io::Result<()> {
    if let Some(intro) = &variant.intro {
        writeln!(out, "{}\n", prose(intro))?;
    }
    let mut files = variant
        .headers
        .iter()
        .chain([&variant.driver])
        .chain(&variant.others)
        .chain([&variant.subject]);
    files.try_for_each(|file| source(out, file))
}

fn source(out: &mut impl Write, source: &Source) -> io::Result<()> {
    writeln!(out, "{FAINT}     ╭─{FAINT:#} {}", source.name)?;
    for (line, number) in source.text.trim_end().lines().zip(1..) {
        writeln!(out, "{FAINT}{number:>4} │{FAINT:#} {line}")?;
    }
    writeln!(out)
}

/// `options` are the question's, in the order to show them.
pub fn question(out: &mut impl Write, question: &Question, options: &[String]) -> io::Result<()> {
    writeln!(out, "{}", prose(&question.ask))?;
    if !question.supplement.is_empty() {
        writeln!(out, "\n{}\n", prose(question.supplement.trim()))?;
    }
    for (index, option) in options.iter().enumerate() {
        let text = prose(option).replace('\n', "\n     ");
        writeln!(out, "  {BOLD}{}){BOLD:#} {text}", letter(index))?;
    }
    let Terms { requirements, against, harness } = question.kind.terms();
    for requirement in requirements {
        writeln!(out, "  • {}", prose(&requirement))?;
    }
    if let Some(against) = against {
        let own = &question.flags_text;
        writeln!(out, "The two builds are {CODE}{against}{CODE:#} and {CODE}{own}{CODE:#}.\n")?;
    }
    if let Some(harness) = &harness {
        source(out, harness)?;
    }
    let manner = match question.kind.field() {
        AnswerField::Blanks(_) => " Give them in order, with ; between them.".into(),
        AnswerField::SourceLine(file) => format!(" Give its number in {}.", file.name),
        _ => String::new(),
    };
    writeln!(out, "{FAINT}{}.{manner}{FAINT:#}", question.kind.instructions())
}

pub fn reply(out: &mut impl Write, reply: &Reply) -> io::Result<()> {
    let message = reply.message.as_deref().unwrap_or_default();
    let headline = match reply.verdict {
        Some(Verdict::Correct) => format!("{GOOD}Correct.{GOOD:#}"),
        Some(Verdict::Incorrect) if message.is_empty() && !reply.evidence.is_empty() => {
            format!("{BAD}Incorrect.{BAD:#} Read the code that ran.")
        }
        Some(Verdict::Incorrect) => format!("{BAD}Incorrect.{BAD:#} {message}"),
        Some(Verdict::Invalid) => {
            format!("{NOTICE}Invalid, so no attempt is spent.{NOTICE:#} {message}")
        }
        None if let Some(solution) = &reply.solution => {
            format!("{BOLD}One answer is{BOLD:#}\n{}", textwrap::indent(solution, "    "))
        }
        None => {
            let answer = reply.measured.as_deref().unwrap_or_default();
            let answer = if reply.is_code { instruction(answer) } else { answer.into() };
            if answer.contains('\n') {
                format!("{BOLD}The answer is{BOLD:#}\n{}", textwrap::indent(&answer, "    "))
            } else {
                format!("{BOLD}The answer is{BOLD:#} {answer}")
            }
        }
    };
    writeln!(out, "{}\n", prose(headline.trim_end()))?;
    if let Some(explanation) = &reply.explanation {
        writeln!(out, "{}\n", prose(explanation))?;
    }
    exhibits(out, &reply.evidence)
}

/// The hints from the `first` on, or word that there are no more.
pub fn hints(out: &mut impl Write, reply: &Reply, first: usize) -> io::Result<()> {
    let total = reply.hints.len() + reply.hints_left;
    for (hint, number) in reply.hints.iter().zip(1..).skip(first) {
        writeln!(out, "{}", prose(&format!("{NOTICE}Hint {number} of {total}.{NOTICE:#} {hint}")))?;
    }
    match total {
        0 => writeln!(out, "This question has no hints."),
        _ if first >= total => writeln!(out, "There are no more hints."),
        _ => Ok(()),
    }
}

pub fn exhibits(out: &mut impl Write, exhibits: &[Exhibit]) -> io::Result<()> {
    for exhibit in exhibits {
        writeln!(out, "{}", prose(&exhibit.title))?;
        if !exhibit.rows.is_empty() {
            table(out, exhibit)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Set by `-masm=intel`, which every command takes.
pub static WANTS_INTEL: AtomicBool = AtomicBool::new(false);

pub fn instruction(text: &str) -> String {
    if WANTS_INTEL.load(Ordering::Relaxed) { base::intel::respell(text) } else { text.into() }
}

pub fn table(out: &mut impl Write, exhibit: &Exhibit) -> io::Result<()> {
    let mut exhibit = exhibit.clone();
    for row in &mut exhibit.rows {
        let code = row.cells.iter_mut().zip(&exhibit.columns).filter(|it| it.1.is_code);
        code.for_each(|(cell, _)| *cell = instruction(cell));
    }
    let names: Vec<_> = exhibit.columns.iter().map(|column| column.name.to_string()).collect();
    let all_rows = || exhibit.rows.iter().map(|row| &row.cells).chain([&names]);
    let width =
        |index: usize| all_rows().map(|cells| display_width(&cells[index])).max().unwrap_or(0);
    let widths: Vec<_> = (0..names.len()).map(width).collect();
    let room = if io::stdout().is_terminal() {
        textwrap::termwidth().saturating_sub(3)
    } else {
        usize::MAX
    };
    let line = |cells: &[String]| {
        let mut line = String::with_capacity(widths.iter().map(|width| width + 2).sum());
        for ((cell, column), width) in cells.iter().zip(&exhibit.columns).zip(&widths) {
            // `format!` would count characters and not columns, and panics past 65,535.
            let gap = width - display_width(cell);
            let (before, after) = if column.numeric { (gap, 2) } else { (0, gap + 2) };
            line.extend(repeat_n(' ', before));
            line.push_str(cell);
            line.extend(repeat_n(' ', after));
        }
        line.truncate(line.trim_end().len());
        // A wrapped row would break the columns; a lone column has none to break.
        if cells.len() > 1 && line.len() > room { shortened(&line, room) } else { line }
    };
    writeln!(out, "  {FAINT}{}{FAINT:#}", line(&names))?;
    for row in &exhibit.rows {
        let (mark, style) = if row.marked { ('>', BOLD) } else { (' ', Style::new()) };
        writeln!(out, "{style}{mark} {}{style:#}", line(&row.cells))?;
    }
    Ok(())
}
