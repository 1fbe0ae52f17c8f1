//! Splitting multiword tokens, by what a segmenter's file holds of them. All its text is [folded](fold).

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::error::{Result, error};
use crate::format::pairs::Pairs;
use crate::text::Tagger;
use crate::text::annotate::label::{Multiword, Offset, Part};
use crate::text::fold::{fold_quote, lower_case};
use crate::text::linear::{Class, Features, Weights, numeral};

/// The most splits of one form.
pub(super) const MAX_SPLITS: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MultiwordsFile {
    /// Each way to split a token, with the tags that its words were seen with, commonest first.
    pub(super) splits: Vec<(Split, Vec<Vec<Class>>)>,
    /// For each form that the corpus splits: its indices in `splits`, commonest first. `None` is
    /// for a form that also stays whole.
    pub(super) forms: Pairs<String, Vec<Option<usize>>>,
    /// For unseen forms, in the order in which they are tried: an ending, and the split that it
    /// calls for. The ending may take in the last letters of the host.
    pub(super) clitics: Vec<(String, usize)>,
    /// The classifier for a form with several splits. A class is an index in the form's list.
    pub(super) weights: Weights,
}

/// A token is `before`, a host, and `after`. The host may be any word, and is the empty one in
/// `words`. Without a host, `before` is the whole token.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Split {
    pub before: String,
    pub after: String,
    pub words: Vec<String>,
}

impl Split {
    pub fn host(&self) -> Option<usize> {
        self.words.iter().position(String::is_empty)
    }

    pub fn fits(&self, form: &str) -> bool {
        self.host_in(form).is_some_and(|host| host.is_empty() == self.host().is_none())
    }

    /// Whether it fits a form that the corpus does not have. Punctuation hosts no clitic.
    pub fn fits_unseen(&self, form: &str) -> bool {
        self.fits(form)
            && self.host_in(form).is_some_and(|host| host.contains(char::is_alphanumeric))
    }

    fn host_in<'a>(&self, form: &'a str) -> Option<&'a str> {
        form.strip_prefix(&self.before)?.strip_suffix(&self.after)
    }
}

/// Folds case, apostrophes and quotes, one character for one.
pub(super) fn fold(text: &str) -> impl Iterator<Item = char> {
    lower_case(text).map(|c| if matches!(c, '´' | '`') { '\'' } else { fold_quote(c) })
}

/// The features of a form with several splits: itself, its neighbours and their usual
/// tags. A saved segmenter depends on these names.
pub(super) fn add_features(
    form: &str,
    [left, token, right]: [&str; 3],
    [left_tag, right_tag]: [Option<Class>; 2],
    features: &mut impl Features,
) {
    features.add(&[form]);
    features.add(&[form, " as ", token]);
    for (side, word, tag) in [(" -1", left, left_tag), (" +1", right, right_tag)] {
        features.add(&[form, side, "w ", word]);
        features.add(&[form, side, "t ", &tag.map(numeral).unwrap_or_default()]);
        for (at, _) in word.char_indices().rev().take(3) {
            features.add(&[form, side, "ends ", &word[at..]]);
        }
    }
}

/// The most lists of tags that one split is given beyond those that it was seen with.
const MAX_UNSEEN: usize = 256;

#[derive(Debug)]
pub(crate) struct Splitter {
    splits: Vec<Expansion>,
    forms: HashMap<String, Vec<Option<usize>>>,
    clitics: Vec<(String, usize)>,
    weights: Weights,
}

/// One way to split a token.
#[derive(Debug)]
pub(crate) struct Expansion {
    split: Split,
    pub parts: Arc<[Part]>,
    /// A token holds only a reference, so each list of tags that it can have is made beforehand.
    tagged: Vec<(Vec<Class>, Multiword)>,
}

impl Splitter {
    pub fn new(file: &MultiwordsFile, tagger: &Tagger) -> Result<Self> {
        check(file, tagger.tags().len())?;
        let mut host_tags = IndexSet::<Class, RandomState>::default();
        for (split, seen) in &file.splits {
            host_tags.extend(seen.iter().filter_map(|tags| Some(tags[split.host()?])));
        }
        let mut is_clitic = vec![false; file.splits.len()];
        file.clitics.iter().for_each(|&(_, split)| is_clitic[split] = true);
        let splits = file.splits.iter().zip(is_clitic).map(|((split, seen), is_clitic)| {
            // An unseen host may have any tag that some host has had.
            let host = split.host().filter(|_| is_clitic);
            let unseen =
                seen.iter().filter_map(|tags| Some((tags, host?))).flat_map(|(tags, host)| {
                    host_tags
                        .iter()
                        .map(move |&tag| [&tags[..host], &[tag], &tags[host + 1..]].concat())
                });
            let lists: IndexSet<_, RandomState> =
                seen.iter().cloned().chain(unseen.take(MAX_UNSEEN)).collect();
            let parts: Arc<[Part]> = parts(split).into();
            let tagged = lists.into_iter().map(|tags| {
                let multiword =
                    Multiword::new(&parts, tags.iter().map(|&tag| tagger.tag_name(tag)));
                (tags, multiword)
            });
            Expansion { split: split.clone(), tagged: tagged.collect(), parts }
        });
        Ok(Self {
            splits: splits.collect(),
            forms: file.forms.0.iter().cloned().collect(),
            clitics: file.clitics.clone(),
            weights: file.weights.clone(),
        })
    }

    /// Which way the middle one of `tokens` is split, if at all. `form` is a buffer.
    pub fn choose(&self, tokens: [&str; 3], tagger: &Tagger, form: &mut String) -> Option<usize> {
        if self.splits.is_empty() {
            return None;
        }
        form.clear();
        form.extend(fold(tokens[1]));
        let Some(options) = self.forms.get(form) else {
            if tagger.knows(tokens[1]) || tagger.knows(form) {
                return None;
            }
            let mut fitting = self.clitics.iter().filter(|(ending, _)| form.ends_with(ending));
            return fitting
                .find(|clitic| self.splits[clitic.1].split.fits_unseen(form))
                .map(|clitic| clitic.1);
        };
        let mut scores = [0_i32; MAX_SPLITS];
        if options.len() > 1 {
            let tags = [tokens[0], tokens[2]].map(|word| tagger.usual_tag(word));
            let tokens = tokens.map(|token| tagger.spelling(token));
            add_features(
                form,
                tokens.each_ref().map(|token| &**token),
                tags,
                &mut |name: &[&str]| {
                    for &(class, weight) in self.weights.of(name) {
                        scores[usize::from(class)] += i32::from(weight);
                    }
                },
            );
        }
        *options.iter().zip(scores).min_by_key(|&(_, score)| Reverse(score))?.0
    }

    pub fn expansion(&self, split: usize) -> &Expansion {
        &self.splits[split]
    }
}

impl Expansion {
    /// The list of tags that agrees best with the tagger's, and of those the commonest.
    pub fn nearest(&self, wanted: &[(Class, f64)]) -> &(Vec<Class>, Multiword) {
        let misses = |tags: &[Class]| tags.iter().zip(wanted).filter(|(a, b)| **a != b.0).count();
        self.tagged.iter().min_by_key(|(tags, _)| misses(tags)).unwrap_or(&self.tagged[0])
    }
}

/// A word that the token spells out is taken from it, and so keeps its case.
fn parts(split: &Split) -> Vec<Part> {
    let count = |text: &str| text.chars().count();
    let (mut rest, mut is_after) = (&*split.before, false);
    let mut parts = Vec::new();
    for word in &split.words {
        let offset = |rest: &str| match is_after {
            true => Offset::FromEnd(count(rest)),
            false => Offset::FromStart(count(&split.before) - count(rest)),
        };
        if word.is_empty() {
            parts.push(Part::Written(offset(""), Offset::FromEnd(count(&split.after))));
            (rest, is_after) = (&split.after, true);
        } else if let Some(at) = rest.find(word) {
            parts.push(Part::Written(offset(&rest[at..]), offset(&rest[at + word.len()..])));
            rest = &rest[at + word.len()..];
        } else {
            parts.push(Part::restored(word));
        }
    }
    parts
}

fn check(file: &MultiwordsFile, tags: usize) -> Result<()> {
    file.weights.check_classes(MAX_SPLITS)?;
    for (at, (Split { words, .. }, seen)) in file.splits.iter().enumerate() {
        let fits = |list: &Vec<Class>| {
            list.len() == words.len() && list.iter().all(|&tag| usize::from(tag) < tags)
        };
        let hosts = words.iter().filter(|word| word.is_empty()).count();
        if words.len() < 2 || hosts > 1 || seen.is_empty() || !seen.iter().all(fits) {
            return Err(error!(
                InvalidModel,
                "splits[{at}]: it needs several words, at most one host, and a tag for each word"
            ));
        }
    }
    let split = |at: usize| file.splits.get(at).map(|entry| &entry.0);
    for (form, options) in &file.forms.0 {
        if !options.iter().flatten().all(|&at| split(at).is_some_and(|split| split.fits(form))) {
            return Err(error!(
                InvalidModel,
                "forms[{form:?}]: a split is missing or does not fit"
            ));
        }
    }
    match file.clitics.iter().find(|clitic| split(clitic.1).is_none()) {
        Some((_, at)) => Err(error!(InvalidModel, "clitics: there is no split {at}")),
        None => Ok(()),
    }
}
