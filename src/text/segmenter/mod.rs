//! Cutting text into words. `cutter.rs` has the flow: scan the text into runs, decode each run, and
//! emit its tokens.

mod alphabet;
mod chain;
mod clause;
mod confidence;
mod cutter;
mod lexicon;
mod marks;
mod model;
mod multiword;
mod n_best;
mod roles;
mod rules;
mod run;
mod scan;
mod subwords;
#[cfg(feature = "tantivy")]
mod tantivy;
mod token;
mod trained;
mod user_words;
mod worker;

pub use self::marks::Text;
pub use self::model::Segmenter;
pub use self::n_best::Segmentations;
#[cfg(feature = "tantivy")]
pub use self::tantivy::TantivyTokenizer;
pub use self::token::Token;
pub(super) use self::trained::SegmenterFile;
pub use self::user_words::UserWords;
pub use self::worker::SegmenterWorker;
