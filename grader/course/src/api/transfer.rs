//! The requests that carry progress out of a host and into it.

use super::Refusal;
use crate::progress::Record;
use crate::tutor::Tutor;
use anyhow::Result;
use http::StatusCode;
use serde::Serialize;

/// A file's text, or a sentence about one.
#[derive(Serialize)]
pub struct Transfer {
    text: String,
}

pub fn export(tutor: &Tutor) -> Result<Transfer> {
    Ok(Transfer { text: tutor.progress.record()?.to_json()? })
}

pub fn import(tutor: &Tutor, file: &[u8]) -> Result<Transfer, Refusal> {
    let unreadable = |error: anyhow::Error| {
        let error = error.context("Nothing was brought in from that file");
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error)
    };
    let record = Record::parse(file).map_err(unreadable)?;
    Ok(Transfer { text: tutor.progress.merge(&record)?.sentence() })
}
