//! What a unit's text uses and declares, for an author who forbids or requires something.

use super::token::{Token, TokenKind};
use super::typed::Unit;
use base::measurement::Outline;
use base::source::{FileId, SourceMap};

const COMPOUND_ASSIGNMENTS: [&str; 10] =
    ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

/// Notes the words and the attributes of those `tokens` that come from `file`.
pub fn note_words(outline: &mut Outline, tokens: &[Token], file: FileId, sources: &SourceMap) {
    // How many brackets are open inside an attribute list, whose names stand within two.
    let mut in_attributes: Option<usize> = None;
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.span.file == file) {
        let expansions =
            std::iter::successors(token.span.expansion, |&it| sources.expansions[it].parent);
        outline.words.extend(expansions.map(|it| sources.expansions[it].name.to_string()));
        let (text, next) = (token.text.as_str(), tokens.get(at + 1).map(|it| it.text.as_str()));
        match (&mut in_attributes, token.kind, text) {
            (_, TokenKind::Pack(limit), _) => {
                outline.attributes.extend(limit.map(|_| "packed".into()))
            }
            (None, _, "__attribute__" | "__attribute") => in_attributes = Some(0),
            (None, _, "[") if next == Some("[") => in_attributes = Some(1),
            (Some(depth), _, "(" | "[") => *depth += 1,
            (Some(0 | 1), _, ")" | "]") => in_attributes = None,
            (Some(depth), _, ")" | "]") => *depth -= 1,
            (Some(2), TokenKind::Identifier, _) => outline.attributes.extend([plain(text).into()]),
            (None, TokenKind::Identifier, _) => {
                outline.words.extend([text, plain(text)].map(String::from))
            }
            (None, TokenKind::Punctuator, _) => {
                let operator =
                    text.strip_suffix('=').filter(|_| COMPOUND_ASSIGNMENTS.contains(&text));
                outline.words.extend([text].into_iter().chain(operator).map(String::from));
            }
            _ => {}
        }
    }
}

/// `packed` for `__packed__`, and `abs` for `__builtin_abs`.
fn plain(name: &str) -> &str {
    let bare = name.strip_prefix("__").map(|rest| rest.strip_suffix("__").unwrap_or(rest));
    name.strip_prefix("__builtin_").or(bare).unwrap_or(name)
}

pub fn note_types(outline: &mut Outline, unit: &Unit) {
    for global in unit.globals.values() {
        let name = global.short_name.as_ref().or(global.name.as_ref());
        if let Some(name) = name {
            outline.types.insert(name.to_string(), global.ty.to_string());
        }
    }
    for record in &unit.records {
        let Some(body) = record.body() else { continue };
        let mut members = Vec::new();
        for member in &body.members {
            let width = member.bit_field.as_ref().map(|it| format!(" : {}", it.width));
            let name = member.name.as_deref().unwrap_or_default();
            members.push(format!("{name} as {}{}", member.ty, width.unwrap_or_default()));
        }
        members.sort();
        let members = members.join(", ");
        let names = record
            .tag
            .iter()
            .flat_map(|tag| [format!("{} {tag}", record.keyword()), tag.to_string()]);
        for name in names.chain(record.alias.get().map(ToString::to_string)) {
            outline.types.entry(name).or_insert_with(|| format!("{} {members}", record.keyword()));
        }
    }
}
