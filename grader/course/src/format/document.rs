//! An author's slips, each with the file and line to mend.

use crate::text::{pattern, suggest};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::de::DeserializeOwned;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

/// Something wrong with a course, ready to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

impl Fault {
    /// A fault of a whole file or folder.
    pub fn of(path: &str, message: &str) -> Fault {
        Fault(format!("error: {path}: {message}"))
    }
}

/// A file that an author wrote.
#[derive(Clone, Debug)]
pub struct Document {
    /// The path to show in messages.
    pub path: String,
    pub text: String,
}

impl Document {
    /// The newest version of the exercise and quiz formats.
    const VERSION: i64 = 1;

    pub fn fault(&self, span: Range<usize>, message: &str) -> Fault {
        let (title, detail) = message.split_once('\n').unwrap_or((message, ""));
        let span = span.start.min(self.text.len())..span.end.min(self.text.len());
        let place = AnnotationKind::Primary.span(span);
        let snippet = Snippet::source(&self.text).path(&self.path).annotation(place);
        let report = [Level::ERROR.primary_title(title).element(snippet)];
        Fault(format!("{}\n{detail}", Renderer::plain().render(&report)).trim_end().to_owned())
    }

    /// Reads the file as TOML. The version comes first, since a newer file may have any keys.
    pub fn table(&self) -> Result<Spanned<DeValue<'_>>, Fault> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: Option<Spanned<i64>>,
        }
        let table = DeTable::parse(&self.text).map_err(|error| self.fault_in_toml(&error))?;
        let table = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        let version = self.read::<Versioned>(&table)?.version;
        if let Some(version) = version.filter(|v| !(1..=Self::VERSION).contains(v.get_ref())) {
            let message = format!(
                "this asif reads version {} of the format; version {} needs a newer asif",
                Self::VERSION,
                version.get_ref()
            );
            return Err(self.fault(version.span(), &message));
        }
        Ok(table)
    }

    /// `value` is the file's [table](Document::table), or a part of it.
    pub fn read<T: DeserializeOwned>(&self, value: &Spanned<DeValue>) -> Result<T, Fault> {
        T::deserialize(ValueDeserializer::from(value.clone()))
            .map_err(|error| self.fault_in_toml(&error))
    }

    fn fault_in_toml(&self, error: &toml::de::Error) -> Fault {
        self.fault(error.span().unwrap_or(0..0), &reword(error.message()))
    }

    /// Double braces that would be shown as they are, though they look as if they would be filled in:
    /// arithmetic on one of the `parameters`. Those that are `quoted` are meant.
    pub fn unfilled_braces(
        &self,
        parameters: &[&String],
        quoted: impl Fn(&str) -> bool,
    ) -> Vec<Fault> {
        let mut faults = Vec::new();
        for found in pattern!(r"(`?)\{\{([^{}\n]*)\}\}").captures_iter(&self.text) {
            let (braces, inner) = (found.get_match(), found[2].trim());
            let is_comment = self.text[..braces.start()]
                .rsplit('\n')
                .next()
                .is_some_and(|it| it.trim_start().starts_with('#'));
            let mut words = pattern!(r"\w+").find_iter(inner);
            let named = words.find(|word| parameters.iter().any(|name| *name == word.as_str()));
            let message = match named {
                _ if is_comment
                    || inner.starts_with(['#', '?'])
                    || quoted(&braces.as_str()[found[1].len()..]) =>
                {
                    continue;
                }
                Some(name) if parameters.iter().all(|it| *it != inner) => {
                    format!(
                        "braces hold one parameter's name and no arithmetic; derive another in `[parameters]`, as in `bytes = \"{} * 4\"`",
                        name.as_str()
                    )
                }
                _ => continue,
            };
            faults.push(self.fault(braces.range(), &message));
        }
        faults
    }

    pub fn check_id(&self, id: &Spanned<String>) -> Result<(), Fault> {
        if is_id(id.get_ref()) {
            return Ok(());
        }
        Err(self.fault(id.span(), "an ID is made of letters, digits, `-`, `_` and `.`"))
    }
}

/// Whether a name is fit for a command line, a directive and a URL.
pub fn is_id(name: &str) -> bool {
    pattern!(r"^\w[\w.-]*$").is_match(name)
}

/// serde's message about a key, in TOML's terms and with a suggestion.
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => {
            format!("unknown key `{key}`{}", suggest(key, quoted))
        }
        _ => message.replace("missing field", "missing key"),
    }
}
