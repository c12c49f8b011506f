//! Drawing a variant of an exercise, and the checks that need its parameters filled in.

use super::Exercise;
use crate::fact::{Fact, Metric};
use crate::format::exercise::QuestionEntry;
use crate::format::values::scalar;
use crate::format::{Draw, Fault};
use crate::kinds::Keys;
use crate::question::{Borrowed, Filler, Question, Variant};
use crate::text::{pattern, suggest};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use toml::{Spanned, Value};

/// Of one exercise, that are kept once they have been filled in.
const MOST_VARIANTS: usize = 64;

/// Functions that a compiler may call although the source never names them.
const IMPLIED_CALLEES: [&str; 10] = [
    "memset", "memcpy", "memmove", "strcpy", "calloc", "puts", "putchar", "fputs", "fputc",
    "fwrite",
];

impl Exercise {
    /// The variant that `seed` draws.
    pub fn variant(&self, seed: u64) -> Result<Variant, Fault> {
        self.instantiate(self.draw(seed))
    }

    /// The values of its parameters that `seed` gives.
    pub fn draw(&self, seed: u64) -> Draw {
        self.parameters.draw(self.id(), seed)
    }

    pub fn instantiate(&self, draw: Draw) -> Result<Variant, Fault> {
        self.shared(draw).map(Arc::unwrap_or_clone)
    }

    /// The same, for a caller that will not change it.
    pub fn shared(&self, draw: Draw) -> Result<Arc<Variant>, Fault> {
        let variants = || self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = variants().iter().find(|it| it.draw == draw) {
            return Ok(known.clone());
        }
        let (variant, mut known) = (Arc::new(self.fill_in(draw)?), variants());
        if known.len() < MOST_VARIANTS {
            known.push(variant.clone());
        }
        Ok(variant)
    }

    pub(super) fn lend(&mut self, borrowed: Vec<Borrowed>) {
        (self.borrowed, self.variants) = (borrowed, Mutex::default());
    }

    fn fill_in(&self, draw: Draw) -> Result<Variant, Fault> {
        let Exercise { document, parameters, extras, .. } = self;
        let whole = parameters.complete(document, &draw)?;
        let filler = Filler {
            document,
            parameters,
            draw: &whole,
            sources: self.sources().collect(),
            extras,
        };
        let entries = self.file.questions.iter().zip(&self.kinds);
        let questions = entries.map(|(entry, keys)| self.question(entry, &**keys, &filler));
        Ok(Variant {
            id: self.id().to_owned(),
            title: whole.fill(&self.file.title),
            intro: filler.optional(&self.file.intro)?,
            flags_text: filler.optional(&self.file.flags)?.unwrap_or_default(),
            subject: filler.source(&self.subject),
            driver: filler.source(&self.driver),
            others: self.others.iter().map(|it| filler.source(it)).collect(),
            extras: self.extras.iter().map(|it| filler.source(it)).collect(),
            borrowed: self.borrowed.clone(),
            headers: self.headers.iter().map(|header| filler.source(header)).collect(),
            questions: questions.collect::<Result<_, _>>()?,
            timeout: self.timeout,
            record: self.record.clone(),
            draw,
        })
    }

    fn question(
        &self,
        entry: &QuestionEntry,
        keys: &dyn Keys,
        filler: &Filler,
    ) -> Result<Question, Fault> {
        let flags = entry.flags.as_ref().or(self.file.flags.as_ref());
        let flags = flags.filter(|flags| !flags.get_ref().trim().is_empty());
        let question = Question {
            id: entry.id.get_ref().clone(),
            ask: filler.text(&entry.ask)?,
            supplement: String::new(),
            kind: keys.fill(filler, entry.id.span())?,
            flags: flags.map(|flags| filler.parse(flags)).transpose()?.unwrap_or_default(),
            flags_text: flags.map_or(Ok("-O0".into()), |flags| filler.text(flags))?,
            points: entry.points.map_or(1.0, |points| points.0),
            hints: filler.parse_all(&entry.hints)?,
            explanation: filler.optional(&entry.explain)?,
            expect: entry.expect.as_ref().map(|value| expectation(value, filler)).transpose()?,
            span: keys.span().unwrap_or(entry.id.span()),
        };
        check_callees(&question, filler)?;
        Ok(question)
    }
}

fn expectation(value: &Spanned<Value>, filler: &Filler) -> Result<Spanned<String>, Fault> {
    let text = match value.get_ref() {
        Value::Array(lines) => {
            lines.iter().map(scalar).collect::<Option<Vec<_>>>().map(|lines| lines.join("\n"))
        }
        single => scalar(single),
    };
    let text = text.ok_or_else(|| filler.fault(value.span(), "expected a number or a string"))?;
    Ok(Spanned::new(value.span(), filler.text(&Spanned::new(value.span(), text))?))
}

/// A call that was optimized away counts zero, and so would a mistyped one: only the source can
/// tell them apart.
fn check_callees(question: &Question, filler: &Filler) -> Result<(), Fault> {
    for fact in question.facts() {
        let Fact::Function(_, Metric::Callee(callee)) = fact else { continue };
        let sources = filler.sources.iter().copied().chain(filler.extras);
        let texts: Vec<_> = sources.map(|s| filler.draw.fill(&s.text)).collect();
        let words = texts.iter().flat_map(|text| pattern!(r"\w+").find_iter(text));
        let known: BTreeSet<_> = words.map(|w| w.as_str()).chain(IMPLIED_CALLEES).collect();
        let name = pattern!(r"\w+").find(callee).map_or("", |word| word.as_str());
        if !known.contains(name) && !name.starts_with("__") && name != "operator" {
            let message = format!("the source never names `{callee}`{}", suggest(name, known));
            return Err(filler.fault(question.span.clone(), &message));
        }
    }
    Ok(())
}
