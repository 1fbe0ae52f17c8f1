//! Folding a corpus, so that its spelling makes no difference to what is learned.

use std::borrow::Cow;

use super::sentence::Sentence;
use crate::error::Result;
use crate::memory;

/// About what a word takes in a sentence, besides its text.
const WORD_BYTES: usize = 32;

/// Calls `learn` with `corpus` as a model sees it. Only the sentences that change are copied.
pub(in crate::text) fn with_folded<T>(
    corpus: &[&Sentence],
    learn: impl FnOnce(&[&Sentence]) -> Result<T>,
) -> Result<T> {
    let mut bytes = corpus.len() * size_of::<Sentence>();
    memory::check(bytes as u64)?;
    let mut growth = memory::Growth::default();
    let mut folded = Vec::with_capacity(corpus.len());
    for sentence in corpus.iter().map(|sentence| sentence.folded()) {
        if let Cow::Owned(copy) = &sentence {
            bytes += copy.text().len() + WORD_BYTES * copy.words().len();
            growth.check(bytes as u64)?;
        }
        folded.push(sentence);
    }
    learn(&Vec::from_iter(folded.iter().map(Cow::as_ref)))
}
