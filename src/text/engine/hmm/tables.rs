//! The HMM engine's tables. Those of a built-in model are built on first use, so that a program starts
//! at once.

use std::fmt::{self, Display};
use std::sync::Arc;
#[cfg(feature = "jieba")]
use std::sync::OnceLock;

use super::clauses::{Clauses, Symbols};
use super::labeller::{ANY_KERNEL, Labeller, Viterbi};
use crate::dense::Symbol;
use crate::error::{Result, error};
#[cfg(feature = "jieba")]
use crate::text::internals::PackedModel;
use crate::text::internals::{About, Labels};
use crate::text::scan::Alphabet;
use crate::{Label, Model};

pub(super) enum Tables {
    Built(FullModel, Option<Clauses>),
    #[cfg(feature = "jieba")]
    Packed {
        packed: &'static PackedModel,
        viterbi: Viterbi,
        full: OnceLock<FullModel>,
        clauses: OnceLock<Option<Clauses>>,
    },
}

/// The full model, for the general decoder and for saving.
pub(super) struct FullModel {
    pub symbols: Symbols,
    pub labeller: Labeller,
    state_names: Vec<String>,
    characters: Vec<char>,
    about: About,
}

#[cfg_attr(not(feature = "jieba"), expect(unused_variables))]
impl Tables {
    pub fn new<S: Label + Display>(model: &Model<S, char>, alphabet: &Alphabet) -> Result<Self> {
        let full = FullModel::new(model, alphabet, ANY_KERNEL)?;
        let Labeller { hmm, roles, .. } = &full.labeller;
        let emissions = (0..hmm.symbol_count()).map(Symbol::new).flat_map(|symbol| {
            let row = hmm.weights.candidates().of(symbol).iter();
            row.map(move |&(state, weight)| (symbol, state, weight))
        });
        let clauses = Clauses::new(hmm, roles, full.symbols.clone(), emissions);
        Ok(Self::Built(full, clauses))
    }

    #[cfg(feature = "jieba")]
    pub fn of_packed(packed: &'static PackedModel, viterbi: Viterbi) -> Self {
        Self::Packed { packed, viterbi, full: OnceLock::new(), clauses: OnceLock::new() }
    }

    #[inline]
    pub fn full(&self, alphabet: &Alphabet) -> &FullModel {
        match self {
            Self::Built(full, _) => full,
            #[cfg(feature = "jieba")]
            Self::Packed { packed, viterbi, full, .. } => full.get_or_init(|| {
                FullModel::new(&packed.model(), alphabet, *viterbi)
                    .expect("built-in states are B/M/E/S labels")
            }),
        }
    }

    /// The tables of the fast path, if the model has the shape for it.
    #[inline(always)]
    pub fn clauses(&self, alphabet: &Alphabet) -> Option<&Clauses> {
        match self {
            Self::Built(_, clauses) => clauses.as_ref(),
            #[cfg(feature = "jieba")]
            Self::Packed { packed, clauses, .. } => {
                clauses.get_or_init(|| clauses_of(packed, alphabet)).as_ref()
            }
        }
    }
}

/// It ignores allowed sets, since the only built-in model with those has tags, and so no fast path.
#[cfg(feature = "jieba")]
#[cold]
fn clauses_of(packed: &PackedModel, alphabet: &Alphabet) -> Option<Clauses> {
    let hmm = packed.without_symbols();
    let roles = super::states::Roles::new(&hmm, packed.states).ok()?;
    let rows = packed.emissions();
    let emissions =
        rows.flat_map(|(state, row)| row.map(move |(symbol, weight)| (symbol, state, weight)));
    Clauses::new(&hmm, &roles, Symbols::new(packed.characters.chars(), alphabet), emissions)
}

impl FullModel {
    fn new<S: Label + Display>(
        model: &Model<S, char>,
        alphabet: &Alphabet,
        viterbi: Viterbi,
    ) -> Result<Self> {
        let state_names: Vec<String> = model.states().map(S::to_string).collect();
        Ok(Self {
            symbols: Symbols::new(model.symbols().copied(), alphabet),
            labeller: Labeller::with_viterbi(Arc::clone(&model.hmm), &state_names, viterbi)?,
            characters: model.symbols().copied().collect(),
            about: model.about.clone(),
            state_names,
        })
    }

    pub fn model(&self) -> Result<Model<String, char>> {
        let states: Labels<String> = self.state_names.iter().cloned().collect();
        if states.len() < self.state_names.len() {
            return Err(error!(Unsupported, "a file cannot hold two states that display alike"));
        }
        Ok(Model {
            states,
            symbols: self.characters.iter().copied().collect(),
            hmm: Arc::clone(&self.labeller.hmm),
            about: self.about.clone(),
        })
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").finish_non_exhaustive()
    }
}
