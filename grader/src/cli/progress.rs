//! The commands that carry progress out of this machine and into it.

use crate::disk;
use crate::store::Store;
use anyhow::{Context, Result};
use course::content::Course;
use course::progress::{Progress, Record};
use std::{io::Write, path::Path};

/// The file may be the only copy of what was done in a browser, so what it has stays in it.
pub fn export(course: &Course, file: &Path) -> Result<u8> {
    let mut record = Store::open_default(course)?.record()?;
    if file.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
        let left = || format!("{} is left as it was", file.display());
        record.merge(&Record::parse(&disk::read(file)?).with_context(left)?);
    }
    disk::write(file, record.to_json()?.as_bytes())?;
    writeln!(anstream::stderr(), "Your progress is in {}", file.display())?;
    Ok(0)
}

pub fn import(course: &Course, file: &Path) -> Result<u8> {
    let nothing = || format!("nothing was brought in from {}", file.display());
    let record = Record::parse(&disk::read(file)?).with_context(nothing)?;
    writeln!(anstream::stdout(), "{}", Store::open_default(course)?.merge(&record)?.sentence())?;
    Ok(0)
}
