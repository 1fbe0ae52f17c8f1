//! Finding words that hold spaces, as Vietnamese `chủ tịch` does. A tagger gives each token its
//! B/M/E/S label, and is told which known words cover the token.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::error::{Result, error};
use crate::text::corpus::{Sentence, without_copies};
use crate::text::engine::Request;
use crate::text::fold::fold_word;
use crate::text::linear::{Class, Fingerprint, OnProgress, numeral};
use crate::text::scan::Bmes;
use crate::text::tagger::{Tagger, TaggerFile, TaggerWorker, Wanted, Word};

/// A corpus has words with spaces if one word in this many is such. Fewer are taken for annotation errors.
const SPACED_ONE_IN: usize = 2000;
/// The length of the longest known word, in tokens.
const MAX_WORD_TOKENS: usize = 4;
/// Jackknifing: each fold's features use only the other folds' words, so training meets unknown ones.
const FOLDS: usize = 10;
const FEATURE: &str = "known";

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct JoinerFile {
    /// The known words with spaces, in lower case.
    words: Vec<String>,
    tagger: Arc<TaggerFile>,
}

pub(crate) struct Joiner {
    /// It is kept for saving.
    pub file: JoinerFile,
    pub tagger: Tagger,
    words: HashSet<u64>,
    /// By tag: whether its token starts a word.
    opens: Vec<bool>,
}

impl JoinerFile {
    /// `None` for a corpus without such words. Those of `list` are known too.
    pub fn learn(
        corpus: &[&Sentence],
        list: &[(&str, Option<u64>)],
        progress: &mut OnProgress,
    ) -> Result<Option<Self>> {
        let is_spaced = |word: &&str| word.split_whitespace().nth(1).is_some();
        let all: usize = corpus.iter().map(|sentence| sentence.words().len()).sum();
        let spaced = corpus.iter().flat_map(|sentence| written(sentence)).filter(is_spaced).count();
        if spaced * SPACED_ONE_IN <= all {
            return Ok(None);
        }
        let corpus = without_copies(corpus)?;
        let fold_of = |sentence: usize| sentence * FOLDS / corpus.len();
        let lower = |word: &str| {
            Vec::from_iter(fold_word(word).to_lowercase().split_whitespace()).join(" ")
        };
        // By word: the only fold that has it, if it is in no other and in no list.
        let mut only_in: HashMap<String, Option<usize>> = list
            .iter()
            .map(|entry| entry.0)
            .filter(is_spaced)
            .map(|word| (lower(word), None))
            .collect();
        for (at, sentence) in corpus.iter().enumerate() {
            for word in written(sentence).filter(is_spaced) {
                let fold = only_in.entry(lower(word)).or_insert(Some(fold_of(at)));
                fold.take_if(|fold| *fold != fold_of(at));
            }
        }
        let folds: HashMap<u64, Option<usize>> =
            only_in.iter().map(|(word, &fold)| (key(word), fold)).collect();
        let labelled = corpus.iter().enumerate().map(|(at, sentence)| {
            let tokens = Vec::from_iter(written(sentence).flat_map(|word| {
                let last = word.split_whitespace().count().saturating_sub(1);
                word.split_whitespace()
                    .enumerate()
                    .map(move |(at, token)| (token, Bmes::new(at == 0, at == last).name()))
            }));
            let is_known = |key| folds.get(&key).is_some_and(|&fold| fold != Some(fold_of(at)));
            let covers = covers(tokens.iter().map(|token| token.0), is_known);
            Sentence::tagged(tokens).with_feature(FEATURE, covers)
        });
        let labelled: Vec<Sentence> = labelled.collect::<Result<_>>()?;
        let mut words = Vec::from_iter(only_in.into_keys());
        words.sort_unstable();
        let tagger = TaggerFile::learn(&Vec::from_iter(&labelled), progress)?.into();
        Ok(Some(Self { words, tagger }))
    }
}

impl Joiner {
    pub fn new(file: JoinerFile) -> Result<Self> {
        let tagger = Tagger::from_file(file.tagger.clone())?;
        let opens = tagger.tags().map(|tag| Some(Bmes::named(tag)?.opens())).collect::<Option<_>>();
        let opens = opens
            .ok_or_else(|| error!(InvalidModel, "spaced_words: the tags must be B, M, E and S"))?;
        Ok(Self { words: file.words.iter().map(|word| key(word)).collect(), file, opens, tagger })
    }

    /// Joins those of `tokens` that make one word, unless the request has a boundary inside it or the
    /// user has deleted it. Each token has its bytes in the request's text, and its confidence.
    pub fn join(
        &self,
        mut worker: TaggerWorker,
        request: &Request,
        tokens: &mut Vec<(Range<usize>, f64)>,
        wanted: Wanted,
    ) {
        let text = request.text;
        let written = || tokens.iter().map(|token| &text[token.0.clone()]);
        let covers = covers(written(), |key| self.words.contains(&key));
        let features = Vec::from_iter(covers.iter().map(|cover| [(FEATURE, cover.as_str())]));
        let mut labels: Vec<(Class, f64)> = Vec::new();
        // Cutting never fails. Without labels, the tokens stay as they are.
        _ = worker.classes(
            written().zip(&features).map(|(word, own)| Word::new(word).with_features(own)),
            wanted,
            &mut labels,
        );
        tokens.iter_mut().zip(&labels).for_each(|(token, label)| token.1 *= label.1);
        let goes_on =
            |at: usize| labels.get(at).is_some_and(|label| !self.opens[usize::from(label.0)]);
        let pieces = Vec::from_iter(tokens.drain(..).enumerate());
        let words = pieces.chunk_by(|(_, (last, _)), (at, (next, _))| {
            goes_on(*at)
                && last.end < next.start
                && request.constraints.is_free(last.start..next.end)
        });
        for word in words {
            let parts = word.iter().map(|(_, token)| token.clone());
            let joined = || Vec::from_iter(parts.clone().map(|part| &text[part.0])).join(" ");
            if word.len() > 1 && request.deletions.is_some_and(|lists| lists.is_deleted(&joined()))
            {
                tokens.extend(parts);
            } else {
                tokens.extend(
                    parts.reduce(|(first, p), (last, q)| (first.start..last.end, p.min(q))),
                );
            }
        }
    }
}

fn written(sentence: &Sentence) -> impl Iterator<Item = &str> {
    sentence.tokens().map(|token| &sentence.text()[token.span])
}

fn key(word: &str) -> u64 {
    Fingerprint::of(&[word]).key()
}

/// For each token, its label and the length of each known word that covers it, such as `B2E3`.
fn covers<'a>(
    tokens: impl Iterator<Item = &'a str>,
    is_known: impl Fn(u64) -> bool,
) -> Vec<String> {
    let tokens =
        Vec::from_iter(tokens.map(|token| Fingerprint::of(&[&fold_word(token).to_lowercase()])));
    let mut covers = vec![String::new(); tokens.len()];
    for start in 0..tokens.len() {
        let mut word = tokens[start];
        for last in (start + 1..tokens.len()).take(MAX_WORD_TOKENS - 1) {
            word = word.followed_by(Fingerprint::of(&[" "])).followed_by(tokens[last]);
            if is_known(word.key()) {
                for (at, cover) in (start..).zip(&mut covers[start..=last]) {
                    cover.push_str(Bmes::new(at == start, at == last).name());
                    cover.push_str(&numeral(last + 1 - start));
                }
            }
        }
    }
    covers
}
