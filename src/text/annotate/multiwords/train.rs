//! Learning which tokens hold several words, and which clitics carry over to unseen forms.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::splitter::{MAX_SPLITS, MultiwordsFile, Split, add_features, fold};
use crate::error::Result;
use crate::text::Sentence;
use crate::text::linear::{Chain, Class, Examples, OnProgress, Schedule};
use crate::text::tagger::TaggerFile;

/// The most clitics that are tried, and the most letters of a host that one may ask for.
const MAX_CLITICS: usize = 1024;
const HOST_LETTERS: usize = 2;
/// A clitic of letters alone must have been seen on this many hosts.
const MIN_HOSTS: usize = 4;
/// The most words in one token.
const MAX_WORDS: usize = 16;

/// The share of the work that each of the two passes over the corpus takes. Fitting takes the rest.
const PASS: f64 = 0.25;

const SCHEDULE: Schedule = Schedule {
    epochs: 10,
    rate: 0.3,
    damping: 0.5,
    margin: 1.0,
    dropout: 0.0,
    min_count: 1,
    min_new_gradient: 0.05,
    min_weight: 0.05,
};

/// A token as a segmenter can cut it: its bytes in the sentence's text, and its words.
pub(crate) struct Written {
    pub span: Range<usize>,
    words: Range<usize>,
}

/// The tokens of a sentence. One that starts at a byte in `uncut`, which no segmenter could
/// find, makes a multiword token with the one before it.
pub(crate) fn written_tokens(sentence: &Sentence, uncut: &[usize]) -> Vec<Written> {
    let mut tokens: Vec<Written> = Vec::new();
    for token in sentence.tokens() {
        match tokens.last_mut().filter(|_| uncut.binary_search(&token.span.start).is_ok()) {
            Some(last) => (last.span.end, last.words.end) = (token.span.end, token.words.end),
            None => tokens.push(Written { span: token.span, words: token.words }),
        }
    }
    tokens
}

type Map<K, V> = IndexMap<K, V, RandomState>;

/// By form: how often it held each list of words. The empty list is for staying whole.
type Forms = Map<String, Map<Vec<String>, usize>>;

fn commonest_first<K: Hash + Eq>(counts: &mut Map<K, usize>) {
    counts.sort_by(|_, a, _, b| b.cmp(a));
}

impl Written {
    fn read(&self, sentence: &Sentence) -> (String, Vec<String>) {
        let is_split = (2..=MAX_WORDS).contains(&self.words.len())
            && self.words.clone().all(|at| !sentence.word(at).is_empty());
        let words = self.words.clone().filter(|_| is_split);
        let form = fold(&sentence.text()[self.span.clone()]).collect();
        (form, words.map(|at| fold(sentence.word(at)).collect()).collect())
    }
}

impl MultiwordsFile {
    /// `tagger` was trained on the same sentences.
    pub fn learn(
        corpus: &[(&Sentence, Vec<Written>)],
        tagger: &TaggerFile,
        progress: &mut OnProgress,
    ) -> Result<Self> {
        let mut forms = Forms::default();
        for (done, (sentence, tokens)) in corpus.iter().enumerate() {
            if done % 1024 == 0 {
                progress(PASS * done as f64 / corpus.len() as f64)?;
            }
            for (form, words) in tokens.iter().map(|token| token.read(sentence)) {
                *forms.entry(form).or_default().entry(words).or_default() += 1;
            }
        }
        for readings in forms.values_mut() {
            commonest_first(readings);
            readings.truncate(MAX_SPLITS);
        }
        let (splits, chosen) = choose_splits(&forms);

        let tags: HashMap<&str, Class> = tagger.tags.iter().map(String::as_str).zip(0..).collect();
        let usual_tags: HashMap<&str, Class> = tagger.usual_tags(1).collect();
        let usual_tag = |word| usual_tags.get(word).copied();
        let mut seen_tags = vec![Map::<Vec<Class>, usize>::default(); splits.len()];
        let mut examples = Examples::default();
        for (done, (sentence, tokens)) in corpus.iter().enumerate() {
            if done % 1024 == 0 {
                progress(PASS + PASS * done as f64 / corpus.len() as f64)?;
            }
            let text = |at: usize| tokens.get(at).map_or("", |t| &sentence.text()[t.span.clone()]);
            for (at, token) in tokens.iter().enumerate() {
                let (form, words) = token.read(sentence);
                let Some((options, gold)) =
                    chosen.get(&form).zip(forms[&form].get_index_of(&words))
                else {
                    continue;
                };
                if let Some(split) = options[gold] {
                    let own = token.words.clone().filter_map(|at| Some(tags[sentence.tag(at)?]));
                    *seen_tags[split].entry(own.collect()).or_default() += 1;
                }
                if options.len() > 1 {
                    let around = [at.wrapping_sub(1), at, at + 1].map(text);
                    add_features(
                        &form,
                        around,
                        [around[0], around[2]].map(usual_tag),
                        &mut examples,
                    );
                    let candidates = (0..options.len() as Class).map(|class| (class, 0.0));
                    examples.end_position(gold as Class, candidates)?;
                    examples.end_sequence();
                }
            }
        }
        seen_tags.iter_mut().for_each(commonest_first);
        let seen_tags = seen_tags.into_iter().map(|seen| seen.into_keys().collect());
        let fitting = &mut |done| progress(2.0 * PASS + (1.0 - 2.0 * PASS) * done);
        Ok(Self {
            clitics: clitics(&forms, &chosen, &splits),
            splits: splits.into_iter().zip(seen_tags).collect(),
            forms: chosen.into_iter().collect(),
            weights: examples.fit(Chain::independent(MAX_SPLITS), SCHEDULE, fitting)?.weights,
        })
    }
}

/// The splits that would make `words` of `form`: one for each word that could be the host, and
/// last one without a host.
fn possible_splits(form: &str, words: &[String]) -> Vec<Split> {
    let with_host = words.iter().enumerate().filter_map(|(host, word)| {
        let (before, after) =
            if host == 0 { form.split_once(word)? } else { form.rsplit_once(word)? };
        let mut words = words.to_vec();
        words[host].clear();
        Some(Split { before: before.into(), after: after.into(), words })
    });
    with_host
        .chain([Split { before: form.into(), after: String::new(), words: words.into() }])
        .collect()
}

/// Gives each reading of a form the split that most other forms could share. Returns the splits,
/// and the places among them of each form's readings.
fn choose_splits(forms: &Forms) -> (Vec<Split>, Map<String, Vec<Option<usize>>>) {
    let split_forms =
        || forms.iter().filter(|(_, readings)| readings.keys().any(|w| !w.is_empty()));
    let mut sharers = HashMap::<Split, usize>::default();
    for (form, readings) in split_forms() {
        for split in readings.keys().flat_map(|words| possible_splits(form, words)) {
            *sharers.entry(split).or_default() += 1;
        }
    }
    let (mut splits, mut chosen) = (Map::<Split, ()>::default(), Map::default());
    for (form, readings) in split_forms() {
        let options = readings.keys().map(|words| {
            let possible = possible_splits(form, words).into_iter().filter(|_| !words.is_empty());
            let best = possible.min_by_key(|split| Reverse(sharers[split]))?;
            Some(splits.insert_full(best, ()).0)
        });
        chosen.insert(form.clone(), options.collect());
    }
    (splits.into_keys().collect(), chosen)
}

/// A clitic carries over if most forms that look as if they had it are split.
fn clitics(
    forms: &Forms,
    chosen: &Map<String, Vec<Option<usize>>>,
    splits: &[Split],
) -> Vec<(String, usize)> {
    let mut hosts = Map::<(&str, usize), usize>::default();
    for (form, options) in chosen {
        let Some(split) = options[0].filter(|&split| splits[split].host().is_some()) else {
            continue;
        };
        let Split { before, after, .. } = &splits[split];
        let host = &form[before.len()..form.len() - after.len()];
        let letters = host.char_indices().rev().take(HOST_LETTERS * usize::from(!after.is_empty()));
        for at in [host.len()].into_iter().chain(letters.map(|(at, _)| at)) {
            *hosts.entry((&form[before.len() + at..], split)).or_default() += 1;
        }
    }
    hosts.retain(|&(ending, split), &mut count| {
        let Split { before, after, .. } = &splits[split];
        let has_sign = before.chars().chain(after.chars()).any(|c| !c.is_alphanumeric());
        count >= MIN_HOSTS || has_sign && ending == after
    });
    commonest_first(&mut hosts);
    let mut clitics: Vec<(String, usize)> = Vec::new();
    for &(ending, split) in hosts.keys().take(MAX_CLITICS) {
        let alike =
            forms.iter().filter(|(form, _)| form.ends_with(ending) && splits[split].fits(form));
        let stays_whole = |readings: &Map<Vec<String>, usize>| readings.keys()[0].is_empty();
        let lead: isize =
            alike.map(|(_, readings)| if stays_whole(readings) { -1 } else { 1 }).sum();
        let is_covered = clitics.iter().any(|other| other.1 == split && ending.ends_with(&other.0));
        if lead > 0 && !is_covered {
            clitics.push((ending.into(), split));
        }
    }
    clitics
        .sort_by_key(|&(_, split)| Reverse(splits[split].before.len() + splits[split].after.len()));
    clitics
}
