//! Why a request could not be carried out.

use crate::measurement::Message;
use serde::{Deserialize, Serialize};

/// Each displays as text that is ready to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// Any warnings, and then the error.
    #[error("{}", .0.iter().map(|message| message.rendered.as_str()).collect::<Vec<_>>().join("\n"))]
    Compile(Vec<Message>),
    /// A view was asked for of a function that is not there.
    #[error("{0}")]
    NoSuchFunction(String),
    /// A worker needed more processor time or memory for the program than it may have.
    #[error("{0}")]
    Exhausted(String),
    /// The program reached something that the emulator lacks. That is no fault of the program's.
    #[error("{0}")]
    Unsupported(String),
    /// The fault lies with the machine or with asif, not with the program.
    #[error("{0}")]
    System(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::System(error.to_string())
    }
}
