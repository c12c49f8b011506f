//! A student as a registrar knows them.

use crate::text::{excerpt, pattern};
use serde::{Deserialize, Serialize};
use std::fmt;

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
        match id.contains('@') {
            true => Student { email: id.clone(), id, name, ..Student::default() },
            false => Student { number: id.clone(), id, name, ..Student::default() },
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
    /// identifier that both have decides, but a lone identifier may be of any kind. A name is no evidence.
    pub fn is(&self, other: &Student) -> bool {
        let is_bare = |student: &Student| student.identifiers().count() == 1;
        let mut pairs = self.by_kind().zip(other.by_kind());
        let shared = pairs.find(|(own, theirs)| !own.is_empty() && !theirs.is_empty());
        let (own, theirs) = shared.unwrap_or((&self.id, &other.id));
        own.to_lowercase() == theirs.to_lowercase()
            || is_bare(other) && self.answers_to(&other.id)
            || is_bare(self) && other.answers_to(&self.id)
    }
}

/// An identifier as a spreadsheet that takes it for a number would leave it, in lower case.
pub fn without_zeros(identifier: &str) -> String {
    pattern!(r"^0+(\d+)$").replace(identifier.trim(), "$1").to_lowercase()
}

/// For a terminal, where a name from a file must not carry control characters.
impl fmt::Display for Student {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.name == self.id {
            true => out.pad(&excerpt(&self.id)),
            false => out.pad(&format!("{} ({})", excerpt(&self.name), excerpt(&self.id))),
        }
    }
}
