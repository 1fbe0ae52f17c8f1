//! Cutting text into words. `cutter.rs` has the flow: scan the text into runs, decode each run, and
//! emit its tokens.

mod alphabet;
mod chain;
mod clause;
mod confidence;
mod cutter;
mod keep_whole;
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
mod token;
mod trained;
mod worker;

pub use self::marks::Text;
pub use self::model::Segmenter;
pub use self::n_best::Segmentations;
pub use self::token::Token;
pub(super) use self::trained::SegmenterFile;
pub use self::worker::SegmenterWorker;
