//! Who may stand at the desk, and how far their authority goes.

use super::audience::is_within;
use super::{Class, EnrolledStudent};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Serialize, Deserialize)]
pub struct Staff {
    /// As the log has it.
    pub name: String,
    pub role: Role,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Instructor,
    /// Sees and rules on the students of these sections, or with none named of all. An assistant sees a
    /// key no sooner than every student may.
    Assistant {
        sections: Vec<String>,
    },
}

impl Staff {
    pub fn is_instructor(&self) -> bool {
        self.role == Role::Instructor
    }

    pub fn oversees(&self, enrolled: &EnrolledStudent) -> bool {
        let Role::Assistant { sections } = &self.role else { return true };
        sections.is_empty() || sections.iter().any(|it| is_within(&enrolled.student.section, it))
    }

    /// `assistant for A, B`.
    pub fn post(&self) -> String {
        match &self.role {
            Role::Instructor => "instructor".into(),
            Role::Assistant { sections } if sections.is_empty() => {
                "assistant for the whole class".into()
            }
            Role::Assistant { sections } => format!("assistant for {}", sections.join(", ")),
        }
    }
}

impl Class {
    /// Compares hashes, so that the time it takes says nothing of a secret.
    pub fn staff_with(&self, secret: &str) -> Result<Option<Staff>> {
        let owner = Staff { name: "Instructor".into(), role: Role::Instructor };
        let mut all =
            self.records.staff()?.into_iter().chain([(owner, self.records.about()?.secret)]);
        Ok(all.find(|(_, own)| Sha256::digest(own) == Sha256::digest(secret)).map(|it| it.0))
    }
}
