//! Files: reading text as people save it, writing whole or not at all, and other tools' models.
//!
//! This crate's own RON files go through [`Load`](crate::Load) and [`Save`](crate::Save).

mod counts_file;
#[cfg(feature = "interchange")]
mod cppjieba;
pub(crate) mod document;
#[cfg(feature = "interchange")]
mod jieba;
#[cfg(feature = "interchange")]
mod json;
mod label;
#[cfg(feature = "interchange")]
mod matrices;
mod model_file;
#[cfg(feature = "files")]
mod output;
pub(crate) mod pairs;
#[cfg(feature = "files")]
mod text_reader;
mod unquoted;

#[cfg(feature = "interchange")]
pub use self::cppjieba::{export_cppjieba, import_cppjieba};
#[cfg(feature = "interchange")]
pub use self::jieba::import_jieba;
#[cfg(feature = "interchange")]
pub use self::json::{export_json, import_json};
#[cfg(feature = "interchange")]
pub use self::matrices::MatrixImport;
#[cfg(feature = "files")]
pub use self::output::write_file;
#[cfg(feature = "files")]
pub use self::text_reader::{Encoding, Lines, TextReader};
