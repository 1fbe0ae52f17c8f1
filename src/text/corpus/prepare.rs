//! Preparing a corpus for training: removing duplicates, folding spellings, and rebuilding paragraphs.

use std::borrow::Cow;

use foldhash::HashMap;

use super::sentence::Sentence;
use crate::error::Result;
use crate::memory;

/// The estimated memory for each sentence in the two maps of `without_copies`.
const SENTENCE_BYTES: u64 = 128;

/// Removes duplicate sentences, keeping their order. If one text is labelled in several ways, the
/// rarest labelling is kept once and the others in proportion, so that the most frequent still
/// wins.
///
/// Training computes the features of each fold from the words of the other folds, so that it meets
/// unknown words as often as real use will. A duplicate in another fold would make all the words of
/// a sentence known, and the model would never learn to handle unknown ones.
pub(in crate::text) fn without_copies<'a>(corpus: &[&'a Sentence]) -> Result<Vec<&'a Sentence>> {
    memory::check(corpus.len() as u64 * SENTENCE_BYTES)?;
    let mut copies = HashMap::<&Sentence, usize>::default();
    corpus.iter().for_each(|&sentence| *copies.entry(sentence).or_default() += 1);
    let mut fewest = HashMap::<&str, usize>::default();
    for (sentence, &count) in &copies {
        let least = fewest.entry(sentence.text()).or_insert(count);
        *least = count.min(*least);
    }
    copies.iter_mut().for_each(|(sentence, count)| *count /= fewest[sentence.text()]);
    let mut kept = corpus.to_vec();
    kept.retain(|sentence| {
        let left = copies.entry(sentence).or_default();
        left.checked_sub(1).map(|fewer| *left = fewer).is_some()
    });
    Ok(kept)
}

/// The estimated memory for each word of a sentence, excluding its text.
const WORD_BYTES: usize = 32;

/// Calls `learn` with the folded (normalised) corpus. Only the sentences that change are copied.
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

/// The sentences of each paragraph.
pub(in crate::text) fn paragraphs<'c, 's>(
    corpus: &'c [&'s Sentence],
) -> impl Iterator<Item = &'c [&'s Sentence]> {
    corpus.chunk_by(|_, next| next.placement.is_some_and(|placement| !placement.starts_paragraph))
}

/// Concatenates `sentences` as they were written. Also returns the byte offset of each.
pub(in crate::text) fn running_text(sentences: &[&Sentence]) -> (String, Vec<usize>) {
    let mut text = String::new();
    let mut starts = Vec::new();
    for sentence in sentences {
        starts.push(text.len());
        text += sentence.text();
        if sentence.placement.is_none_or(|placement| !placement.touches_next) {
            text.push(' ');
        }
    }
    (text, starts)
}
