//! A student as a registrar knows them.

use course::text::{excerpt, pattern};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, fmt};

/// Every identifier is kept as the roster spelled it, and is empty if the roster had none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    /// The first of the identifiers below that they have.
    pub id: String,
    pub name: String,
    pub canvas_id: String,
    /// The institution's: Canvas's SIS User ID, and Moodle's ID number.
    pub number: String,
    pub login: String,
    pub email: String,
    pub section: String,
}

impl Student {
    /// Somebody known only from their submission.
    pub fn named(id: &str, name: Option<&str>) -> Student {
        let (id, name) = (id.trim().to_owned(), name.unwrap_or(id).trim().to_owned());
        if id.contains('@') {
            Student { email: id.clone(), id, name, ..Student::default() }
        } else {
            Student { number: id.clone(), id, name, ..Student::default() }
        }
    }

    /// The identifier that staff look a student up by, which Canvas's own is not.
    pub fn known_as(&self) -> &str {
        self.by_kind().skip(1).find(|it| !it.is_empty()).unwrap_or(&self.id)
    }

    pub fn identifiers(&self) -> impl Iterator<Item = &String> {
        self.by_kind().filter(|it| !it.is_empty())
    }

    /// One of each kind, empty or not, from the most lasting to the least.
    fn by_kind(&self) -> impl Iterator<Item = &String> {
        [&self.canvas_id, &self.number, &self.login, &self.email].into_iter()
    }

    pub fn answers_to(&self, identifier: &str) -> bool {
        let wanted = identifier.trim().to_lowercase();
        self.identifiers().any(|own| own.to_lowercase() == wanted)
    }

    /// Whether this is the same person, perhaps as another roster or none has them. The first kind of
    /// identifier that both have decides, but a lone identifier may be of any kind, unless the names
    /// speak against it.
    pub fn is(&self, other: &Student) -> bool {
        let is_bare = |student: &Student| student.identifiers().count() == 1;
        let is_other_kind = is_bare(other) && self.answers_to(&other.id)
            || is_bare(self) && other.answers_to(&self.id);
        match self.agrees_with(other) {
            Some(agrees) => agrees || is_other_kind && self.may_be_called_as(other),
            None => is_other_kind || self.id.to_lowercase() == other.id.to_lowercase(),
        }
    }

    /// On the first kind of identifier that both have, if there is one.
    pub(super) fn agrees_with(&self, other: &Student) -> Option<bool> {
        let mut pairs = self.by_kind().zip(other.by_kind());
        let (own, theirs) = pairs.find(|(own, theirs)| !own.is_empty() && !theirs.is_empty())?;
        Some(own.to_lowercase() == theirs.to_lowercase())
    }

    /// Whether either has no name, or the names have the same words.
    pub(super) fn may_be_called_as(&self, other: &Student) -> bool {
        let words = |student: &Student| -> BTreeSet<String> {
            pattern!(r"\w+").find_iter(&student.name).map(|it| it.as_str().to_lowercase()).collect()
        };
        self.name == self.id || other.name == other.id || words(self) == words(other)
    }
}

/// An identifier as a spreadsheet that takes it for a number would leave it, in lower case.
pub fn without_zeros(identifier: &str) -> String {
    pattern!(r"^0+(\d+)$").replace(identifier.trim(), "$1").to_lowercase()
}

/// For a terminal, where a name from a file must not carry control characters.
impl fmt::Display for Student {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.name == self.id {
            out.pad(&excerpt(self.known_as()))
        } else {
            out.pad(&format!("{} ({})", excerpt(&self.name), excerpt(self.known_as())))
        }
    }
}
