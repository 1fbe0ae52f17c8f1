//! Reading text in any encoding, writing files atomically, and importing and exporting other tools'
//! models.
//!
//! This crate's own RON files go through [`Load`](crate::Load) and [`Save`](crate::Save).

#[cfg(feature = "interchange")]
mod foreign;
mod native;

#[cfg(feature = "interchange")]
pub use self::foreign::*;
#[cfg(feature = "text")]
pub(crate) use self::native::pairs;
pub(crate) use self::native::{document, kind};
#[cfg(feature = "encodings")]
pub use crate::io::{Encoding, Lines, TextReader};
#[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
pub use crate::io::{check_writable, write_file};
