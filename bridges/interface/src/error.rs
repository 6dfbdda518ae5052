use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::abi::Failure;

/// What went wrong, for programs to branch on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A Rust type doesn't match its C++ component, or a name or type is bound twice.
    Mismatch,
    /// The engine can't do it.
    Unsupported,
    /// The world is in use, or isn't there to be used.
    Busy,
    /// Rust code panicked, or C++ code failed or threw.
    Failed,
}

/// Why a call across the boundary failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// `message` is one line for a person.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// Its sort. The wording of the message may change, and this doesn't.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn write_to(&self, failure: &mut Failure) {
        let size = self.message.floor_char_boundary(failure.text.len());
        for (to, from) in failure.text.iter_mut().zip(&self.message.as_bytes()[..size]) {
            to.write(*from);
        }
        failure.kind = self.kind as u32;
        failure.size = size as u32;
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Runs `work`, and turns a panic into an error.
#[inline]
pub(crate) fn contain<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        let error =
            Error::new(ErrorKind::Failed, format!("Rust panicked: {}", text.unwrap_or("?")));
        // Dropping what was thrown may panic in turn.
        if let Err(second) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
            std::mem::forget(second);
        }
        Err(error)
    })
}
