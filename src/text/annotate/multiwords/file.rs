//! What a segmenter's file holds of multiword tokens. All its text is [folded](fold).

use serde::{Deserialize, Serialize};

use crate::format::pairs::Pairs;
use crate::text::fold::{fold_quote, lower_case};
use crate::text::linear::{Class, Features, Weights, numeral};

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
    /// They choose for a form with several splits. A class is an index in the form's list.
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

/// What is seen of a form with several splits, and of the tokens beside it and their usual
/// tags. A saved segmenter depends on these names.
pub(super) fn describe(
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
