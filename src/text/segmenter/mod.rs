//! Cutting text into words. `cutter.rs` has the flow: scan the text into runs, decode each run, and
//! emit its tokens.

mod cutter;
mod keep_whole;
mod model;
mod n_best;
mod subwords;
pub(crate) mod text;
pub(crate) mod token;
mod worker;

pub use self::model::Segmenter;
pub use self::n_best::Segmentations;
pub use self::text::Text;
pub use self::token::Token;
pub use self::worker::SegmenterWorker;
pub(crate) use super::engine::trained::SegmenterFile;
