//! Finding the words of a tagger that was trained without folding.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::format::pairs::Pairs;
use crate::text::fold::fold_word;
use crate::text::tagger::counts::SavedCounts;

/// By folded word, the commonest of its other spellings in the corpus.
pub(super) type Respellings = HashMap<Box<str>, Box<str>>;

/// There are none if the corpus was folded.
pub(super) fn respellings(words: &Pairs<Box<str>, SavedCounts>) -> Respellings {
    let mut unfolded = Vec::from_iter(words.0.iter().filter(|(word, _)| fold_word(word) != **word));
    unfolded.sort_by_key(|(_, counts)| Reverse(counts.0.iter().map(|entry| entry.1).sum::<u64>()));
    let mut respellings = Respellings::default();
    for (word, _) in unfolded {
        respellings.entry(fold_word(word).into()).or_insert_with(|| word.clone());
    }
    respellings
}
