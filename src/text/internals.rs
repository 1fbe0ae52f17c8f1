//! What `text` takes from the decoder beyond its public API, and why. Anything here that another
//! backend would need is a candidate for that API.
//!
//! Some public types also have private members that are used here:
//! - `dense::Decoder`'s `best_path`, `rank_paths` and `posteriors_of` take a [`BoundInput`], and its
//!   `buffers` and `recycle` keep memory between the clauses of a text.
//! - Its `best_path_by_butterfly` lets a program with only jieba's HMM link no other fast kernel.
//! - `Posteriors::may_touch_the_floor` tells whether a word's confidence is that of a single path.
//! - The fields of `Hmm`, `Model` and `SearchOptions` are read to build tables and pick fast paths.
//!   A tagger also frees the transitions that its `Hmm` keeps for saving.

// Workers keep their buffers in an `Owned`, and have the same setters and batch calls as a decoder.
pub(super) use crate::decode::owned::Reusable;
pub(super) use crate::dense::query::decoder::Buffers as DecoderBuffers;
#[cfg(feature = "parallel")]
pub(super) use crate::search::batch::answer_all;
pub(super) use crate::search::{options::option_setters, scratch::Scratch};

// A segmenter's input is valid by construction, so it skips the checks. After a dead end it goes on
// from the position of the failure, which keeps its time linear.
pub(super) use crate::dense::input::bound::BoundInput;
pub(super) use crate::dense::query::posteriors::check_memory as check_posteriors_memory;
pub(super) use crate::dense::tables::index::StateSet;
pub(super) use crate::search::failure::SearchFailure;

// The fast paths for short clauses and dictionary routes must add and break ties as the kernels do.
pub(super) use crate::dense::viterbi::butterfly::{Lanes, Layout, SOURCES};
pub(super) use crate::dense::viterbi::kernel::last_best;
pub(super) use crate::score::{IMPOSSIBLE, larger};

// Taggers and segmenters keep labels and descriptions as models do, and refuse a file that is too
// large before it fills memory.
pub(super) use crate::dense::tables::given::check_table_size;
pub(super) use crate::dense::{CountRow, check_state_count};
pub(super) use crate::model::{About, Labels};

// BIO and similar tags are parsed in one place.
pub(super) use crate::model::span_tags;

// jieba's HMMs are read in place from the built-in tables, without building a `Model` first.
#[cfg(feature = "jieba")]
pub(super) use crate::registry::{JIEBA_POS, JIEBA_SEG, PackedModel};
