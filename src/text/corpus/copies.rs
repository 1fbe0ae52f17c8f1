//! Leaving repeated sentences out of training.
//!
//! Training describes each part of a corpus by the words of the other parts, so that it meets
//! unknown words as often as use will. A copy of a sentence in another part makes all its words
//! known, and the model then never learns what to do with one that is not.

use foldhash::HashMap;

use super::sentence::Sentence;
use crate::error::Result;
use crate::memory;

/// About what a sentence takes in the two maps, as they grow.
const SENTENCE_BYTES: u64 = 128;

/// Each sentence once, in order. Where one text is labelled in several ways, the rarest way is
/// kept once and the others in proportion, so that the usual one still wins.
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
