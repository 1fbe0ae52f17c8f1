//! The tagger's feature templates, over a word and a window of two words on each side.
//!
//! A saved tagger depends on these names: they are part of the file format.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::lexicon::{self, AffixFeatures, Entry, Lexicon, SharedPrefix};
use crate::text::linear::{Features, last_characters, numeral};
use crate::text::scan::looks_like_address;
use crate::text::tagger::counts::Tag;

/// The slots of a word's neighbours in a window of five.
pub(super) const NEIGHBOURS: [usize; 4] = [0, 1, 3, 4];

/// A word that was seen this often gets no spelling features, since its tag counts are reliable.
const FREQUENT_WORD_COUNT: u64 = 20;
/// The most n-grams of each length that are taken from one word.
const MAX_GRAMS: usize = 16;

/// The attributes of a word that multi-word features combine, as text or as fingerprints. Each text
/// starts with a space, which separates it from the previous one in a feature's name.
#[derive(Clone, Debug, Default)]
pub(super) struct Attributes<T> {
    word: T,
    ending: T,
    shape: T,
    /// The likeliest tag.
    tag: T,
    /// Every likely tag: the word's ambiguity class.
    class: T,
    /// The letter cases of this word alone.
    pub style: Style,
    is_known: bool,
}

/// The letter cases in a stretch of text. They let a model tell ordinary text, where a capital
/// means something, from text in one case.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    has_capitals: bool,
    has_small_letters: bool,
}

impl Style {
    pub fn add(&mut self, other: Self) {
        self.has_capitals |= other.has_capitals;
        self.has_small_letters |= other.has_small_letters;
    }
}

/// What the features of a word take from its sentence, beyond the window.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// The style of the sentence up to the end of the window. Later words are not waited for, so
    /// that tagging needs no buffer for a whole sentence.
    pub style: Style,
    pub is_first: bool,
}

impl<T> Attributes<T> {
    pub fn map<'a, U>(&'a self, each: impl Fn(&'a T) -> U) -> Attributes<U> {
        let Self { word, ending, shape, tag, class, style, is_known } = self;
        let [word, ending, shape, tag, class] = [word, ending, shape, tag, class].map(each);
        Attributes { word, ending, shape, tag, class, style: *style, is_known: *is_known }
    }
}

impl Attributes<String> {
    /// The attributes of the padding before and after a sentence.
    pub fn padding() -> Self {
        Attributes::<()>::default().map(|()| " ".into())
    }

    pub fn set(&mut self, entry: &Entry) {
        let Entry { word, lower, case, likely, .. } = entry;
        let set = |text: &mut String, value: &str| {
            text.clear();
            text.push(' ');
            text.push_str(value);
        };
        self.is_known = entry.count + entry.others.total() > 0;
        self.style = Style {
            has_capitals: matches!(*case, "U" | "C"),
            has_small_letters: matches!(*case, "C" | "l"),
        };
        set(&mut self.word, if self.is_known { lower } else { "<?>" });
        set(&mut self.ending, last_characters(lower, 2));
        set(&mut self.tag, &numeral(likely[0].0));
        set(&mut self.class, &numeral(likely[0].0));
        for &(tag, _) in likely[1..].iter().take(2).filter(|entry| entry.1 > 0.2) {
            self.class.extend(["/", &numeral(tag)]);
        }
        set(&mut self.shape, entry.guide);
        self.shape.push_str(case);
        if !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            let flags = [
                (word.contains(char::is_numeric), '9'),
                (word.contains('-'), '-'),
                (word.contains('.'), '.'),
                (looks_like_address(word), '@'),
            ];
            self.shape.extend(flags.into_iter().filter_map(|(has, flag)| has.then_some(flag)));
        }
    }
}

/// Adds the features of a word that do not depend on its context.
pub(super) fn of_word(
    lexicon: &Lexicon,
    entry: &Entry,
    attributes: &Attributes<String>,
    features: &mut impl Features,
) {
    let Entry { word, lower, case, count, others, .. } = entry;
    let seen = ["0", "1", "2", "2", "2", "5"].get(*count as usize).unwrap_or(&"5");
    features.add(&["seen ", seen]);
    features.add(&["w", &attributes.word]);
    if word != lower && *count > 0 {
        features.add(&["exactly ", word]);
    }
    features.add(&["class ", seen, &attributes.class]);
    features.add(&["shape", &attributes.shape]);
    if *count < FREQUENT_WORD_COUNT {
        let usual_tag = |part: &str| lexicon.commonest_tag(entry.guide, part);
        of_spelling(&usual_tag, lower, &attributes.shape, features);
        let is_extended = lexicon.affixes == AffixFeatures::Extended && may_have_affixes(lower);
        of_inner_grams(lower, if is_extended { 2..=4 } else { 3..=4 }, features);
        of_pieces(&usual_tag, entry, features);
        if *count == 0 && is_extended {
            of_shared_prefix(lexicon.shared_prefix(lower), entry, attributes, features);
        }
    }
    match entry.by_paradigm.as_deref() {
        Some([]) => features.add(&["no paradigm ", case, " ", seen]),
        Some(tags @ [(best, _), ..]) => {
            let total: f32 = tags.iter().map(|entry| entry.1).sum();
            let name = if *count > 0 { "paradigm seen " } else { "paradigm " };
            for &(tag, weight) in tags.iter().take(3) {
                features.add(&[name, &numeral(tag), how_often(weight / total)]);
            }
            features.add(&["paradigm ends ", &numeral(*best), &attributes.ending]);
        }
        None => {}
    }
    match others.commonest() {
        Some(tag) => features.add(&["mostly ", case, " ", &numeral(tag)]),
        None => features.add(&["mostly ", case, " seen ", seen]),
    }
    of_likely_tags("likely ", entry, features);
}

/// Adds the length, suffix and prefix features of a rare word. `usual_tag` gives the most frequent
/// tag of a substring that is itself a known word.
fn of_spelling(
    usual_tag: &impl Fn(&str) -> Option<Tag>,
    lower: &str,
    shape: &str,
    features: &mut impl Features,
) {
    let len = lower.chars().take(8).count();
    features.add(&["length ", &numeral(len), shape]);
    let mut has_stem = false;
    for (taken, (at, _)) in (1..=5).zip(lower.char_indices().rev()) {
        let (stem, ending) = lower.split_at(at);
        features.add(&["ends ", ending]);
        if taken <= 2 {
            features.add(&["ends", shape, " ", ending]);
        }
        // Three bytes are three letters of Latin, or one character of Han.
        if let Some(tag) = (!has_stem && stem.len() >= 3).then(|| usual_tag(stem)).flatten() {
            features.add(&["stem ", &numeral(tag), " ", ending]);
            has_stem = true;
        }
    }
    if len > 1 && !lower.is_ascii() {
        of_parts(usual_tag, lower, len, features);
    }
    for (at, c) in lower.char_indices().take(4) {
        let end = at + c.len_utf8();
        features.add(&["starts ", &lower[..end]]);
        if len <= 4 && !c.is_ascii_alphabetic() && !lower[..at].contains(c) {
            features.add(&["has ", &lower[at..end]]);
        }
    }
}

/// Whether a word is long enough for a root and affixes. Most words of Chinese are not, and a word with
/// spaces is a compound.
fn may_have_affixes(lower: &str) -> bool {
    lower.chars().nth(4).is_some() && !lower.contains(' ')
}

/// Adds the runs of a few characters inside a word, where stacked suffixes lie.
fn of_inner_grams(lower: &str, sizes: RangeInclusive<usize>, features: &mut impl Features) {
    let cuts = lower.char_indices().map(|(at, _)| at).chain([lower.len()]).skip(1);
    let cuts = SmallVec::<[usize; MAX_GRAMS + 4]>::from_iter(cuts.take(MAX_GRAMS + 4));
    for size in sizes {
        for gram in cuts.windows(size + 1).take(MAX_GRAMS) {
            features.add(&["gram ", &lower[gram[0]..gram[size]]]);
        }
    }
}

/// Adds the usual tag of the known words that start as an unseen word does.
fn of_shared_prefix(
    prefix: Option<SharedPrefix>,
    entry: &Entry,
    attributes: &Attributes<String>,
    features: &mut impl Features,
) {
    let Some(SharedPrefix { characters, tag }) = prefix else {
        return features.add(&["no prefix ", entry.case]);
    };
    let tag = numeral(tag);
    features.add(&["prefix ", &tag, " ", &numeral(characters.min(7))]);
    // Three characters are often shared by chance.
    if characters > 3 {
        let rest = entry.lower.chars().skip(characters).take(5).count();
        features.add(&["prefix rest ", &tag, " ", &numeral(rest)]);
        features.add(&["prefix ends ", &tag, &attributes.ending]);
    }
}

/// Adds the first and last pieces of a word with spaces or hyphens, such as the syllables of a
/// Vietnamese word, and their tags.
fn of_pieces(
    usual_tag: &impl Fn(&str) -> Option<Tag>,
    Entry { word, lower, case, .. }: &Entry,
    features: &mut impl Features,
) {
    let pieces = lower.split_once([' ', '-']).zip(lower.rsplit_once([' ', '-']));
    let Some(((first, _), (_, last))) = pieces else { return };
    features.add(&["first piece ", first]);
    features.add(&["final piece ", last]);
    let tags = [first, last].map(|piece| usual_tag(piece).map(numeral).unwrap_or_default());
    features.add(&["first tag ", &tags[0]]);
    features.add(&["final tag ", &tags[1]]);
    features.add(&["piece tags ", &tags[0], " ", &tags[1]]);
    if let Some((_, written)) = word.rsplit_once(' ') {
        let count = numeral(lower.split(' ').count());
        features.add(&["piece cases ", case, lexicon::case(written), &count]);
        let alliterates = first.chars().next() == last.chars().next();
        features.add(&["alliterates ", if alliterates { "yes" } else { "no" }]);
    }
}

/// Adds the tags of a word's first character, last character and remainder. These help in scripts
/// such as Han, where a character is a morpheme.
fn of_parts(
    usual_tag: &impl Fn(&str) -> Option<Tag>,
    lower: &str,
    len: usize,
    features: &mut impl Features,
) {
    let (head, tail) = lower.split_at(lower.chars().next().map_or(0, char::len_utf8));
    let last = last_characters(lower, 1);
    features.add(&["starts ", head, " length ", &numeral(len)]);
    features.add(&["ends ", last, " length ", &numeral(len)]);
    let [head, last, tail] =
        [head, last, tail].map(|part| usual_tag(part).map(numeral).unwrap_or_default());
    features.add(&["head ", &head]);
    features.add(&["last ", &last]);
    features.add(&["tail ", &tail]);
    features.add(&["parts ", &head, " ", &last]);
}

#[inline(always)]
fn of_likely_tags(name: &str, entry: &Entry, features: &mut impl Features) {
    for &(tag, share) in entry.likely.iter().take(3).filter(|entry| entry.1 > 0.1) {
        features.add(&[name, &numeral(tag), how_often(share)]);
    }
}

#[inline(always)]
fn how_often(share: f32) -> &'static str {
    match share {
        _ if share > 0.9 => " always",
        _ if share > 0.4 => " often",
        _ => " at times",
    }
}

/// Adds the features that the neighbour at `slot` contributes to the middle word of a window.
/// `entry` is `None` for the padding around a sentence.
#[inline(always)]
pub(super) fn of_neighbour(
    slot: usize,
    entry: Option<&Entry>,
    attributes: &Attributes<String>,
    features: &mut impl Features,
) {
    let name = ["-2", "-1", "", "+1", "+2"][slot];
    features.add(&[name, "w", &attributes.word]);
    features.add(&[name, "class", &attributes.class]);
    if let Some(entry) = entry.filter(|_| slot.abs_diff(2) == 1) {
        features.add(&[name, "shape", &attributes.shape]);
        features.add(&[name, "ends ", last_characters(&entry.lower, 2)]);
        features.add(&[name, "last ", last_characters(&entry.lower, 1)]);
        of_likely_tags(if slot == 1 { "-1likely " } else { "+1likely " }, entry, features);
    }
}

/// How many features [`of_window`] adds.
pub(super) const OF_WINDOW: usize = 16;

/// Adds the features that combine several words, each as a template name and up to three
/// attributes.
#[inline(always)]
pub(super) fn of_window<T>(window: [&Attributes<T>; 5], mut add: impl FnMut(&str, &[&T])) {
    let [far_left, left, here, right, far_right] = window;
    add("-1w,w", &[&left.word, &here.word]);
    add("w,+1w", &[&here.word, &right.word]);
    add("-1w,class", &[&left.word, &here.class]);
    add("class,+1w", &[&here.class, &right.word]);
    add("-1t,w", &[&left.tag, &here.word]);
    add("w,+1t", &[&here.word, &right.tag]);
    add("-2t,-1t,w", &[&far_left.tag, &left.tag, &here.word]);
    add("w,+1t,+2t", &[&here.word, &right.tag, &far_right.tag]);
    add("-1t,class", &[&left.tag, &here.class]);
    add("class,+1t", &[&here.class, &right.tag]);
    add("-1t,ends", &[&left.tag, &here.ending]);
    add("-1t,+1t", &[&left.tag, &right.tag]);
    add("-2t,-1t", &[&far_left.tag, &left.tag]);
    add("+1t,+2t", &[&right.tag, &far_right.tag]);
    add("-1s,s,class", &[&left.shape, &here.shape, &here.class]);
    add("s,+1s,+2s", &[&here.shape, &right.shape, &far_right.shape]);
}

/// How many features [`of_place`] adds.
pub(super) const OF_PLACE: usize = 3;

/// Adds the features that combine a word's shape with the style of its sentence, each as the two
/// halves of a template name and up to two attributes.
#[inline(always)]
pub(super) fn of_place<T>(
    here: &Attributes<T>,
    place: Place,
    mut add: impl FnMut([&str; 2], &[&T]),
) {
    let style = match (place.style.has_capitals, place.style.has_small_letters) {
        (true, true) => "mixed",
        (true, false) => "upper",
        (false, true) => "lower",
        (false, false) => "caseless",
    };
    let role = match (here.is_known, place.is_first) {
        (true, true) => ",known,first,s",
        (true, false) => ",known,s",
        (false, true) => ",new,first,s",
        (false, false) => ",new,s",
    };
    add([style, ",s"], &[&here.shape]);
    add([style, ",s,class"], &[&here.shape, &here.class]);
    add([style, role], &[&here.shape]);
}

/// Adds the templates for one user-supplied feature, from its `name` and its `values` in a window
/// of five words. Each value starts with a space.
pub(super) fn of_user_feature<T>(
    name: &T,
    values: [&T; 5],
    here: &Attributes<T>,
    mut add: impl FnMut(&str, &[&T]),
) {
    for (slot, value) in
        ["-2given", "-1given", "given", "+1given", "+2given"].into_iter().zip(values)
    {
        add(slot, &[name, value]);
    }
    add("-1given,given", &[name, values[1], values[2]]);
    add("given,+1given", &[name, values[2], values[3]]);
    add("given,class", &[name, values[2], &here.class]);
    add("given,t", &[name, values[2], &here.tag]);
    add("given,s", &[name, values[2], &here.shape]);
    add("given,w", &[name, values[2], &here.word]);
}
