//! Other tools' files.

mod cppjieba;
mod jieba;
mod json;
mod matrices;
mod sheet;

pub use self::cppjieba::{export_cppjieba, import_cppjieba};
pub use self::jieba::import_jieba;
pub use self::json::{export_json, import_json};
pub use self::matrices::MatrixImport;
