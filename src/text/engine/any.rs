//! Dispatch to the engine that a segmenter uses: an HMM, a dictionary's DAG or a trained model.

use std::convert::Infallible;
use std::sync::Arc;

use super::dag::{self, DagEngine, Routes};
use super::hmm::{HmmEngine, Paths};
use super::interface::{Part, Request, cut, cut_with_confidence, for_each_run, parts};
use super::trained::{self, AnyScorer, TrainedEngine};
use crate::Score;
use crate::error::{Result, error};
use crate::text::fold::Folding;
use crate::text::scan::{JiebaRules, Segment};
use crate::text::words::{UserLists, UserWord, WordList};

/// An engine with its user words. The DAG engine weighs them by frequency, and the others keep them
/// whole.
#[derive(Clone)]
pub(crate) enum AnyEngine {
    Hmm(Arc<HmmEngine>, UserLists),
    Dag(DagEngine),
    Trained(Arc<TrainedEngine>, UserLists),
}

/// What the engines reuse from text to text.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// The HMM engine uses the `hmm` part of these.
    dictionary: dag::Buffers,
    trained: Option<Box<trained::Buffers>>,
}

/// The cuts of one part of a text, best first.
#[derive(Clone, Debug)]
pub(crate) enum AnyCuts<'g> {
    Paths(Box<Paths<'g>>),
    Routes(Box<Routes<'g>>),
}

impl<'g> AnyCuts<'g> {
    pub fn next(&mut self, request: &Request<'_, 'g>) -> Option<(Vec<Segment<'g>>, Score)> {
        match self {
            Self::Paths(paths) => paths.next(request),
            Self::Routes(routes) => routes.next(request),
        }
    }
}

impl AnyEngine {
    pub fn hmm(engine: HmmEngine) -> Self {
        Self::Hmm(Arc::new(engine), UserLists::default())
    }

    pub fn trained(scorer: AnyScorer) -> Result<Self> {
        Ok(Self::Trained(Arc::new(TrainedEngine::new(scorer)?), UserLists::default()))
    }

    #[inline(always)]
    pub fn cut<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        buffers: &mut Buffers,
        mut each: impl FnMut(Segment<'g>),
    ) {
        let each = &mut each;
        match self {
            Self::Hmm(engine, _) => cut(&**engine, request, &mut buffers.dictionary.hmm, each),
            Self::Dag(engine) => cut(engine, request, &mut buffers.dictionary, each),
            Self::Trained(engine, _) => {
                cut(&**engine, request, buffers.trained.get_or_insert_default(), each)
            }
        }
    }

    pub fn cut_with_confidence<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        Buffers { dictionary, trained }: &mut Buffers,
        each: &mut dyn FnMut(Segment<'g>, f64),
    ) -> Result<()> {
        match self {
            Self::Hmm(engine, _) => {
                cut_with_confidence(&**engine, request, &mut dictionary.hmm, each)
            }
            Self::Dag(engine) => cut_with_confidence(engine, request, dictionary, each),
            Self::Trained(engine, _) => {
                cut_with_confidence(&**engine, request, trained.get_or_insert_default(), each)
            }
        }
    }

    pub fn alternatives<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        Buffers { dictionary, trained }: &mut Buffers,
    ) -> Result<Vec<Part<'g, AnyCuts<'g>>>> {
        match self {
            Self::Hmm(engine, _) => parts(&**engine, request, &mut dictionary.hmm, AnyCuts::Paths),
            Self::Dag(engine) => parts(engine, request, dictionary, AnyCuts::Routes),
            Self::Trained(engine, _) => {
                parts(&**engine, request, trained.get_or_insert_default(), AnyCuts::Paths)
            }
        }
    }

    /// Full mode. An engine without a dictionary gives its best cut.
    pub fn cut_all<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        buffers: &mut Buffers,
        each: &mut dyn FnMut(Segment<'g>),
    ) {
        let Self::Dag(engine) = self else { return self.cut(request, buffers, each) };
        let Ok(()) = for_each_run::<_, Infallible>(
            engine,
            request,
            each,
            |each, word| each(word),
            |each, bytes| Ok(engine.all_words(request, bytes, &mut buffers.dictionary, each)),
        );
    }

    #[inline]
    pub fn jieba_rules(&self) -> Option<JiebaRules> {
        self.dictionary()?.lexicon.jieba_rules
    }

    pub fn without_user_words(&self) -> Self {
        match self {
            Self::Hmm(engine, _) => Self::Hmm(Arc::clone(engine), UserLists::default()),
            Self::Dag(engine) => Self::Dag(engine.without_user_words()),
            Self::Trained(engine, _) => Self::Trained(Arc::clone(engine), UserLists::default()),
        }
    }

    /// Adds the rows in order, as repeated calls of jieba's `add_word` would.
    pub fn add_in_turn<'a>(&mut self, rows: impl IntoIterator<Item = UserWord<'a>>) -> Result<()> {
        WordList::in_turn(rows, self.folding())?.iter().try_for_each(|list| self.add_words(list))
    }

    #[inline]
    pub fn user_lists(&self) -> &UserLists {
        match self {
            Self::Hmm(_, lists) | Self::Trained(_, lists) => lists,
            Self::Dag(engine) => &engine.lexicon.user_lists,
        }
    }

    #[inline]
    pub fn dictionary(&self) -> Option<&DagEngine> {
        match self {
            Self::Dag(engine) => Some(engine),
            Self::Hmm(..) | Self::Trained(..) => None,
        }
    }

    #[inline]
    pub fn folding(&self) -> Folding {
        match self {
            Self::Hmm(engine, _) => engine.folding,
            Self::Dag(engine) => match engine.lexicon.jieba_rules {
                Some(_) => Folding::AsWritten,
                None => engine.lexicon.base.folding,
            },
            Self::Trained(..) => Folding::Common,
        }
    }

    /// Calls `each` with the end of every dictionary word that starts at byte `start`.
    #[inline]
    pub fn for_each_dictionary_word(&self, text: &str, start: usize, mut each: impl FnMut(usize)) {
        match self {
            Self::Dag(engine) => engine.lexicon.for_each_word(text, start, |end, _| each(end)),
            Self::Hmm(_, lists) | Self::Trained(_, lists) => {
                let ends = lists.lists().flat_map(|list| list.ends(text, start));
                ends.filter(|&end| lists.frequency(&text[start..end]) != Some(0.0)).for_each(each)
            }
        }
    }

    pub fn add_words(&mut self, list: &WordList) -> Result<()> {
        if list.len() == 0 {
            return Ok(());
        }
        let list = &list.folded_by(self.folding())?;
        match self {
            Self::Hmm(_, lists) | Self::Trained(_, lists) => lists.add_whole(list),
            Self::Dag(engine) => engine.add_words(list),
        }
    }

    pub fn without_hmm(&self) -> Result<Self> {
        Ok(Self::Dag(self.require_dictionary()?.without_hmm()))
    }

    pub fn require_dictionary(&self) -> Result<&DagEngine> {
        self.dictionary().ok_or_else(|| {
            error!(WrongKind, "the wrong kind of model: this segmenter has no dictionary")
        })
    }

    pub fn has_tags(&self) -> bool {
        match self {
            Self::Hmm(engine, _) => engine.has_tags(),
            Self::Dag(engine) => engine.hmm.has_tags(),
            Self::Trained(..) => false,
        }
    }
}
