//! A segmenter's words, row by row: giving them, and asking about them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::model::Segmenter;
use super::pipeline::Pipeline;
use crate::Model;
use crate::error::{Result, error};
use crate::text::engine::hmm::HmmEngine;
use crate::text::engine::{AnyEngine, dag};
use crate::text::words::UserWord;

/// A word of a segmenter's dictionary, or of a user's list.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedWord<'a> {
    text: Cow<'a, str>,
    frequency: f64,
    tag: Option<&'a str>,
}

impl<'a> ListedWord<'a> {
    /// The word.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its frequency, as given or worked out. Without a dictionary, one that was given none has 1.
    pub fn frequency(&self) -> f64 {
        self.frequency
    }

    /// The latest tag that a user gave it, or else the dictionary's.
    pub fn tag(&self) -> Option<&'a str> {
        self.tag
    }
}

impl Segmenter {
    /// [`from_dictionary`](Self::from_dictionary), for rows that are already parsed.
    pub fn from_words<'a>(
        words: impl IntoIterator<Item = impl Into<UserWord<'a>>>,
        hmm: &Model<String, char>,
    ) -> Result<Self> {
        let rows = Vec::from_iter(words.into_iter().map(Into::into));
        let engine = dag::file::of_rows(&rows, HmmEngine::new(hmm)?)?;
        Ok(Self::of(Pipeline { engine: AnyEngine::Dag(engine), annotator: None }))
    }

    /// Adds each word as if by a [`with_words`](Self::with_words) of its own, in far less time. As
    /// with jieba's `add_word`, every row of a repeated word counts toward the total frequency.
    pub fn with_words_in_turn<'a>(
        &self,
        words: impl IntoIterator<Item = impl Into<UserWord<'a>>>,
    ) -> Result<Self> {
        let mut pipeline = self.pipeline().clone();
        pipeline.engine.add_in_turn(words.into_iter().map(Into::into))?;
        Ok(Self::of(pipeline))
    }

    /// This segmenter with the user words of `other` in place of its own. They are shared, not
    /// copied, and keep their frequencies. Both need dictionaries that fold text alike.
    pub fn with_user_words_of(&self, other: &Self) -> Result<Self> {
        let mut engine = self.engine().need_dictionary()?.clone();
        engine
            .lexicon
            .set_user_lists(other.engine().need_dictionary()?.lexicon.user_lists().clone());
        if self.engine().folding() != other.engine().folding() {
            return Err(error!(
                InvalidInput,
                "segmenters that fold text differently cannot share words"
            ));
        }
        Ok(Self::of(Pipeline { engine: AnyEngine::Dag(engine), annotator: None }))
    }

    /// The user's words as they were given, in the order in which they were added.
    pub fn user_words(&self) -> impl Iterator<Item = UserWord<'_>> {
        self.engine().user_lists().rows()
    }

    /// The sum of the frequencies of the dictionary's rows and the user's, if there is a dictionary.
    pub fn total_frequency(&self) -> Option<f64> {
        Some(self.engine().dictionary()?.lexicon.total)
    }

    /// What is listed of `word`, in any spelling that a cut would take for it. `None` if it is not
    /// listed, or was taken away.
    ///
    /// ```
    /// let jieba = hmmkit::text::Segmenter::jieba();
    /// let word = jieba.look_up("北京").unwrap();
    /// assert_eq!((word.frequency(), word.tag()), (34488.0, Some("ns")));
    /// ```
    pub fn look_up<'a>(&'a self, word: &'a str) -> Option<ListedWord<'a>> {
        self.listed(word.into())
    }

    /// Every listed word, the dictionary's and the user's, sorted.
    pub fn words(&self) -> impl Iterator<Item = ListedWord<'_>> {
        let engine = self.engine();
        let own =
            engine.dictionary().into_iter().flat_map(|dictionary| dictionary.lexicon.base.words());
        let added = engine.user_lists().rows().map(|row| row.word.to_owned());
        BTreeSet::from_iter(own.chain(added))
            .into_iter()
            .filter_map(|word| self.listed(word.into()))
    }

    fn listed<'a>(&'a self, text: Cow<'a, str>) -> Option<ListedWord<'a>> {
        let engine = self.engine();
        let of = |word: &str| match engine.dictionary() {
            Some(dictionary) => {
                Some((dictionary.lexicon.frequency(word)?, dictionary.lexicon.tag(word)))
            }
            None => Some((engine.user_lists().frequency(word)?, engine.user_lists().tag(word))),
        };
        let (frequency, tag) = of(&engine.folding().spelling(&text)).or_else(|| of(&text))?;
        (frequency > 0.0).then_some(ListedWord { text, frequency, tag })
    }

    /// The frequency at which `word` holds together, as jieba's `suggest_freq` gives it. A user's
    /// word without a frequency gets this one. It is an error for a segmenter without a dictionary.
    pub fn frequency_to_join(&self, word: &str) -> Result<u64> {
        let word = self.engine().folding().spelling(word);
        let engine = self.engine().need_dictionary()?.without_hmm();
        Ok(engine.frequency_to_join(&word, &mut Default::default()) as u64)
    }

    /// The frequency at which the word that `parts` spell falls into them, as `suggest_freq` gives it
    /// for a tuple. It is an error for a segmenter without a dictionary.
    pub fn frequency_to_part(
        &self,
        parts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<u64> {
        let lexicon = &self.engine().need_dictionary()?.lexicon;
        let folding = self.engine().folding();
        let parts = Vec::from_iter(
            parts.into_iter().map(|part| folding.spelling(part.as_ref()).into_owned()),
        );
        let of_parts = lexicon.expected_frequency(parts.iter().map(String::as_str));
        Ok(of_parts.min(lexicon.frequency(&parts.concat()).unwrap_or(0.0)) as u64)
    }
}
