//! Cutting text into words with a B/M/E/S model.

mod alphabet;
mod confidence;
mod decode;
mod marks;
mod n_best;
mod roles;
mod run;
mod scan;
mod token;
mod trained;
mod user_words;
mod worker;

use std::fmt;
use std::sync::Arc;

use self::alphabet::Alphabet;
pub use self::marks::Text;
pub use self::n_best::Segmentations;
use self::roles::{Bmes, StateRoles};
pub use self::token::Token;
use self::trained::Trained;
pub use self::user_words::UserWords;
pub use self::worker::SegmenterWorker;
use super::Sentence;
use crate::dense::Hmm;
use crate::error::{Result, error};
use crate::format::document::{Document, Load, Save, kind_of};
use crate::model::{Label, Model};

/// Cuts text into words. It is immutable: share it, and make a [worker](Segmenter::worker) for
/// each thread.
///
/// It loads from a trained segmenter's file, or from any model that [`Segmenter::new`] takes.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::Segmenter;
///
/// let segmenter = Registry::new().load::<Segmenter>("jieba-seg")?;
/// let tokens = segmenter.worker().cut("小明硕士毕业于 MIT。");
/// let words: Vec<_> = tokens.iter().map(|token| token.text()).collect();
/// assert_eq!(words, ["小明", "硕士", "毕业", "于", "MIT", "。"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone)]
pub struct Segmenter {
    hmm: Arc<Hmm>,
    roles: StateRoles,
    emissions: Emissions,
}

#[derive(Clone)]
enum Emissions {
    /// The model's own, one character at a time.
    Listed(Alphabet),
    Trained(Trained),
}

impl Segmenter {
    /// A segmenter for a model whose states display as `B`, `M`, `E` and `S`, or with a tag, as
    /// `B-nr`.
    ///
    /// Runs of the scripts that the model's symbols are written in go to the decoder; if most of
    /// them are Han, its signs, digits and letters with case do not count. The rest of a text
    /// follows Unicode's word boundaries and, if the model has tags, gets jieba's: `m` for numbers,
    /// `eng` for words in Latin letters and `x` for all else.
    pub fn new<S: Label + fmt::Display>(model: &Model<S, char>) -> Result<Self> {
        Ok(Self {
            roles: StateRoles::new(&model.hmm, model.states())?,
            hmm: Arc::clone(&model.hmm),
            emissions: Emissions::Listed(Alphabet::new(model.symbols().copied())),
        })
    }

    /// Learns to cut text as `corpus` is cut. Its tags, if it has any, are not used.
    pub fn train<'a>(corpus: impl IntoIterator<Item = &'a Sentence>) -> Result<Self> {
        Self::from_trained(Trained::learn(&Vec::from_iter(corpus))?)
    }

    fn from_trained(trained: Trained) -> Result<Self> {
        let hmm = Arc::new(trained::legal_moves()?);
        Ok(Self {
            roles: StateRoles::new(&hmm, Bmes::NAMES.iter())?,
            hmm,
            emissions: Emissions::Trained(trained),
        })
    }

    /// Whether the model gives words tags.
    pub fn has_tags(&self) -> bool {
        self.roles.has_tags
    }
}

impl Document for Segmenter {}

impl Load for Segmenter {
    fn from_ron(text: &str) -> Result<Self> {
        if kind_of(text).is_some_and(|kind| kind != "Model") {
            return Self::from_trained(Trained::from_ron(text)?);
        }
        Self::new(&Model::<String, char>::from_ron(text)?)
    }
}

/// Only a trained segmenter has a file of its own. For any other, save its model.
impl Save for Segmenter {
    fn to_ron(&self) -> Result<String> {
        match &self.emissions {
            Emissions::Trained(trained) => trained.to_ron(),
            Emissions::Listed(_) => {
                Err(error!(Unsupported, "this segmenter was made from a model: save that model"))
            }
        }
    }
}

impl fmt::Debug for Segmenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segmenter").field("states", &self.hmm.state_count()).finish_non_exhaustive()
    }
}
