//! Fills one draw of an exercise's parameters into what its author wrote.

use crate::format::values::Text;
use crate::format::{Document, Draw, Fault, Parameters, placeholder};
use crate::text::suggest;
use base::Source;
use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

pub struct Filler<'a> {
    pub document: &'a Document,
    pub parameters: &'a Parameters,
    pub draw: &'a Draw,
    /// The subject, the driver, the other sources and the headers, as they were written.
    pub sources: Vec<&'a Source>,
    /// The other files that the questions name.
    pub extras: &'a [Source],
}

impl Filler<'_> {
    pub fn source(&self, source: &Source) -> Source {
        Source::new(&source.name, self.draw.fill(&source.text))
    }

    pub fn file(&self, name: &Text) -> Source {
        let file = self.extras.iter().find(|file| file.name == *name.get_ref());
        self.source(file.expect("each file that a question names was loaded"))
    }

    /// One of the files that the learner is shown.
    pub fn shown_file(&self, name: &Text) -> Result<Source, Fault> {
        let file = self.sources.iter().find(|it| it.name == *name.get_ref()).ok_or_else(|| {
            let advice = suggest(name.get_ref(), self.sources.iter().map(|it| &it.name));
            self.fault(
                name.span(),
                &format!("`{name}` is not among the exercise's sources{advice}"),
            )
        })?;
        Ok(self.source(file))
    }

    pub fn parse_all<T: FromStr<Err: Display>>(&self, templates: &[Text]) -> Result<Vec<T>, Fault> {
        templates.iter().map(|template| self.parse(template)).collect()
    }

    /// Fills in a text. Braces that are left over are a slip, unless they quote the source.
    pub fn text(&self, template: &Text) -> Result<String, Fault> {
        let filled = self.draw.fill(template.get_ref());
        let is_quoted = |braces: &str| self.sources.iter().any(|s| s.text.contains(braces));
        if let Some(stray) = placeholder().captures_iter(&filled).find(|it| !is_quoted(&it[0])) {
            let advice = suggest(&stray[1], self.parameters.names());
            let message = format!("unknown parameter `{}`{advice}", &stray[1]);
            return Err(self.fault(template.span(), &message));
        }
        Ok(filled.trim().to_owned())
    }

    pub fn optional(&self, template: &Option<Text>) -> Result<Option<String>, Fault> {
        template.as_ref().map(|template| self.text(template)).transpose()
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, template: &Text) -> Result<T, Fault> {
        let parsed = self.text(template)?.parse();
        parsed.map_err(|error: T::Err| self.fault(template.span(), &error.to_string()))
    }

    pub fn fault(&self, span: Range<usize>, message: &str) -> Fault {
        self.document.fault(span, message)
    }
}
