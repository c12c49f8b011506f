//! The ways in which a run ends, and the report that each becomes.

use super::machine::Machine;
use super::program::Site;
use base::checking::{Checked, Incomplete, Kind, Obstacle, Related, Status, Undefined};
use base::diagnostic::Diagnostic;

/// How many characters of source a message quotes.
const QUOTED: usize = 60;

/// What a clean run does not vouch for.
const NOT_LOOKED_FOR: [&str; 9] = [
    "what other inputs, or another order of the threads, would do",
    "a mix-up of two types of one size in `printf` or `va_arg`, and a missing `va_end`",
    "a flag or a precision that its conversion has no use for, as in `%#d`",
    "an array out of order for `bsearch`, and a comparison that contradicts itself",
    "a call of the library from a signal's handler",
    "an untrue `malloc` or `must_write`, and a pointer to a member of a packed variable",
    "definitions of one type or inline function that differ between files",
    "in C++, a read of a union's other member, and a use of an object before its constructor",
    "the type of a bit-field in allocated memory and, in C++, of a whole object or a union's member",
];

pub type Outcome<T = ()> = Result<T, Box<Halt>>;

pub enum Halt {
    Exit(i32),
    /// `action` completes a sentence whose subject is the expression that is being evaluated.
    Undefined {
        kind: Kind,
        action: String,
        related: Option<(Site, String)>,
    },
    Incomplete(Obstacle, String),
}

impl Halt {
    pub fn undefined(kind: Kind, action: impl Into<String>) -> Box<Halt> {
        Box::new(Halt::Undefined { kind, action: action.into(), related: None })
    }

    pub fn incomplete(obstacle: Obstacle, message: impl Into<String>) -> Box<Halt> {
        Box::new(Halt::Incomplete(obstacle, message.into()))
    }

    /// Names the other place that matters.
    pub fn note(mut self: Box<Halt>, site: Site, message: impl Into<String>) -> Box<Halt> {
        if let Halt::Undefined { related, .. } = &mut *self {
            *related = Some((site, message.into()));
        }
        self
    }
}

/// "1 byte", "4 bytes".
pub fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

impl Machine<'_> {
    pub fn report(&self, halt: Halt) -> Checked {
        let clean = Checked {
            status: Status::Clean,
            undefined: None,
            incomplete: None,
            exit_code: None,
            not_looked_for: Vec::new(),
            stdout: String::from_utf8_lossy(&self.streams.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&self.streams.stderr).into_owned(),
            steps: self.steps,
            leaked: self.memory.leaked(),
            calls: self.audit.as_ref().map(|audit| audit.calls.clone()).unwrap_or_default(),
        };
        match halt {
            Halt::Exit(_) if !self.program.is_annotated => {
                let message = "this IR does not say what types its objects have, where its arrays \
                               end or what `restrict` promises, so most faults cannot be seen. \
                               Check the source, or write the IR with `asif show -O0 -g --emit ir`";
                let incomplete = Incomplete::of_the_whole(Obstacle::Unannotated, message);
                Checked { status: Status::Incomplete, incomplete: Some(incomplete), ..clean }
            }
            Halt::Exit(code) => {
                let not_looked_for = NOT_LOOKED_FOR.map(String::from).into();
                Checked { exit_code: Some(code & 0xff), not_looked_for, ..clean }
            }
            Halt::Undefined { kind, action, related } => {
                let undefined = Some(self.undefined(kind, &action, related).0);
                Checked { status: Status::Undefined, undefined, ..clean }
            }
            Halt::Incomplete(obstacle, message) => {
                let incomplete = Some(self.incomplete(obstacle, message));
                Checked { status: Status::Incomplete, incomplete, ..clean }
            }
        }
    }

    pub fn undefined(
        &self,
        kind: Kind,
        action: &str,
        related: Option<(Site, String)>,
    ) -> (Undefined, Box<Diagnostic>) {
        let sources = self.program.sources;
        let routine = self.innermost_own_routine();
        let span = self.program.span(self.site).unwrap_or(routine.function.span);
        let mut subject = sources.quote(span);
        if subject.len() > QUOTED {
            subject.replace_range(subject.floor_char_boundary(QUOTED).., "…");
        }
        // "`x` reads `x`" would be a riddle. What the language does unasked has no text to quote.
        let message = format!("`{subject}` {action}")
            .replace("`` ", "this ")
            .replace(&format!("`{subject}` reads `{subject}`"), &format!("`{subject}` is read"))
            .replace(
                &format!("`{subject}` writes `{subject}`"),
                &format!("`{subject}` is written"),
            );
        let related = related.and_then(|(site, note)| Some((self.program.span(site)?, note)));
        let mut diagnostic =
            Diagnostic::error(span, format!("undefined behaviour ({kind}): {message}"))
                .help(format!("a compiler may assume that {}", kind.rule()));
        diagnostic.notes.extend(related.clone());
        let place = sources.place(span);
        let undefined = Undefined {
            kind,
            file: place.file,
            line: place.line,
            column: place.column,
            function: routine.name.to_owned(),
            message,
            related: related.map(|(span, message)| Related { place: sources.place(span), message }),
            rendered: diagnostic.render(sources).rendered,
        };
        (undefined, diagnostic)
    }

    fn incomplete(&self, obstacle: Obstacle, message: String) -> Incomplete {
        let title = format!("the check is incomplete: {message}");
        let shown = Diagnostic::warning(self.program.span(self.site), title)
            .help("nothing undefined happened before this, but the rest of the run is unchecked")
            .render(self.program.sources);
        Incomplete { obstacle, message, place: shown.place, rendered: shown.rendered }
    }
}
