//! Counting a tagged corpus into a tagger.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::lexicon::{Lexicon, Tag, WordCounts};
use super::states::{Kind, States};
use super::{Tagger, guess};
use crate::dense::{self, State, Symbol, check_state_count};
use crate::error::{Result, error};
use crate::model::Labels;
use crate::text::{Sentence, TagColumn};

/// So many of the commonest words get states of their own, if they were seen this often.
const COMMON_WORDS: usize = 200;
const COMMON_FROM: u64 = 20;

impl Tagger {
    /// Learns to tag words as `corpus` tags them.
    pub fn train<'a>(corpus: impl IntoIterator<Item = &'a Sentence>) -> Result<Self> {
        let (mut tags, mut words) = (Labels::<String>::default(), WordCounts::default());
        let mut sentences: Vec<Vec<(usize, Tag)>> = Vec::new();
        let mut column = TagColumn::default();
        for (at, sentence) in corpus.into_iter().enumerate() {
            column = sentence.column;
            sentence.check_tagged().map_err(|error| error.in_sequence(at))?;
            let count = |(word, tag): (&str, &str)| {
                let tag = tags.intern_key(&tag) as Tag;
                let known = words.get_index_of(word);
                let word =
                    known.unwrap_or_else(|| words.insert_full(word.into(), Default::default()).0);
                words[word].add(tag, 1);
                (word, tag)
            };
            sentences.push(sentence.words().zip(sentence.tags()).map(count).collect());
            check_state_count(tags.len())?;
        }
        if words.is_empty() {
            return Err(error!(
                InvalidInput,
                "there is nothing to train on: the corpus has no words"
            ));
        }
        let lexicon = Lexicon::new(words);
        let states = count_states(&lexicon, &sentences, tags.len())?;
        let guesser = guess::learn(&lexicon, tags.len());
        Self::assemble(tags, column, lexicon, states, guesser)
    }
}

fn count_states(lexicon: &Lexicon, sentences: &[Vec<(usize, Tag)>], tags: usize) -> Result<States> {
    let mut common: Vec<_> =
        lexicon.caseless.iter().map(|(word, counts)| (Reverse(counts.total()), &**word)).collect();
    common.sort_unstable();
    let common = common.into_iter().take(COMMON_WORDS).filter(|(count, _)| count.0 >= COMMON_FROM);
    let common: HashSet<&str> = common.map(|(_, word)| word).collect();

    let mut kinds = Labels::default();
    (0..tags).for_each(|tag| _ = kinds.intern(Kind::Plain(tag as Tag)));
    let mut states_of_word: Vec<Vec<(Tag, State)>> = Vec::new();
    for (word, counts) in &lexicon.words {
        let own = common.get(&*word.to_lowercase());
        let kind =
            |tag| own.map_or(Kind::of_spelling(word, tag), |&lower| Kind::Word(tag, lower.into()));
        states_of_word.push(
            counts.iter().map(|(tag, _)| (tag, State::new(kinds.intern(kind(tag))))).collect(),
        );
    }

    let mut counts = dense::Counts::new();
    for sentence in sentences {
        let state =
            |&(word, tag): &(usize, Tag)| states_of_word[word].iter().find(|entry| entry.0 == tag);
        counts.add(sentence.iter().filter_map(state).map(|&(_, state)| (state, Symbol::UNKNOWN)));
    }
    States::new(kinds.iter().cloned().collect(), counts, tags)
}
