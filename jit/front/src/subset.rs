//! How asif refuses the parts of C++ that it leaves out.

use base::diagnostic::Diagnostic;
use base::source::Span;

/// `what` is the subject of the sentence: "inheritance", "a lambda".
pub fn outside(span: Span, what: &str) -> Box<Diagnostic> {
    Diagnostic::unsupported(span, format!("{what} is outside the subset of C++ that asif supports"))
        .help("the manual's page \"The C++ subset\" says what is in it")
}
