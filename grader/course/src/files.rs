//! A tree of files held in memory, so that the built-in course and one on disk are read alike.

use crate::text;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Contents by relative path, with `/` between the parts.
#[derive(Clone, Default, PartialEq)]
pub struct Files(BTreeMap<String, Cow<'static, [u8]>>);

impl Files {
    pub fn insert(&mut self, path: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) {
        self.0.insert(path.into(), bytes.into());
    }

    pub fn bytes(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(AsRef::as_ref)
    }

    pub fn text(&self, path: &str) -> Option<String> {
        self.bytes(path).map(text::decode)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The paths of everything under `folder`, relative to it.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = format!("{folder}/");
        self.0.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix))
    }
}
