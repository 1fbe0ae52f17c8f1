//! A second tagger, which gives XPOS and FEATS together, and whose candidates are those of the first
//! one's tag. One tagger for all three columns would be worse at the first.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize, Serializer};

use super::lemmatizer::{Lemmatizer, is_address};
use crate::error::{Result, error};
use crate::limits::MAX_STATES;
use crate::text::corpus::{Sentence, Strings, without_copies};
use crate::text::fold::{Folding, fold_word, unwrapped};
use crate::text::linear::{OnProgress, Parts};
use crate::text::tagger::{Tag, Tagger, TaggerFile, Wanted};
use crate::text::words::UserLists;

/// CoNLL-U's empty column.
const EMPTY: &str = "_";
/// A treebank with at most this many XPOS tags has weights for each.
const FEW_XPOS: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MorphologyFile {
    /// Its input words are prefixed with their guide: the index of the first tagger's tag. Each of its
    /// own tags is a guide, an XPOS and FEATS, separated by tabs.
    tagger: Arc<TaggerFile>,
    /// Words, each with one of the tagger's tags and its usual lemma under that, the commonest first.
    lemmas: Lemmas,
}

/// A list of (word, tag, lemma), without an allocation for each string.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Vec<(String, Tag, String)>")]
struct Lemmas {
    words: Strings,
    tags: Vec<Tag>,
    lemmas: Strings,
}

impl Lemmas {
    fn iter(&self) -> impl Iterator<Item = (&str, Tag, &str)> {
        self.tags
            .iter()
            .enumerate()
            .map(|(at, &tag)| (self.words.get(at), tag, self.lemmas.get(at)))
    }
}

impl From<Vec<(String, Tag, String)>> for Lemmas {
    fn from(rows: Vec<(String, Tag, String)>) -> Self {
        let mut flat = Self::default();
        for (word, tag, lemma) in rows {
            flat.words.push(&word);
            flat.tags.push(tag);
            flat.lemmas.push(&lemma);
        }
        flat
    }
}

impl Serialize for Lemmas {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// Gives tagged words their lemmas, their treebank's own tags and their morphological features. It
/// comes from a [segmenter](crate::text::Segmenter::morphology) that was trained with tags.
pub struct Morphology {
    model: Arc<MorphologyModel>,
    /// No lemma is guessed for these words.
    user_words: UserLists,
}

/// What a [`MorphologyFile`] is loaded as. Segmenters that differ only in their user words share it.
pub(crate) struct MorphologyModel {
    /// By the name of a tag of the first tagger: its index, as text.
    guides: HashMap<String, String>,
    tagger: Tagger,
    lemmatizer: Lemmatizer,
    /// Whether the treebank had any XPOS, and any FEATS.
    has_columns: [bool; 2],
}

/// What CoNLL-U says of a word beside its tag. A field is `None` where its column would have `_`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis<'m> {
    /// LEMMA: the word's form in a dictionary.
    pub lemma: Option<String>,
    /// XPOS: the treebank's own tag.
    pub xpos: Option<&'m str>,
    /// FEATS, such as `Number=Plur|Person=3`.
    pub feats: Option<&'m str>,
}

impl MorphologyFile {
    /// `None` if the corpus has none of these columns. `first` was trained on it too.
    pub(in crate::text) fn learn(
        corpus: &[&Sentence],
        first: &TaggerFile,
        progress: &mut OnProgress,
    ) -> Result<Option<Self>> {
        let guides: HashMap<&str, usize> = first.tags.iter().map(String::as_str).zip(0..).collect();
        let is_analysed = |sentence: &&&Sentence| {
            (0..sentence.words().len())
                .any(|at| sentence.analysis(at).is_some_and(|columns| columns != [EMPTY; 3]))
        };
        let mut tags = IndexSet::<String, RandomState>::default();
        let mut lemmas = IndexMap::<(&str, usize, Cow<str>), usize, RandomState>::default();
        let mut guided = Vec::new();
        for sentence in without_copies(corpus)?.iter().filter(is_analysed) {
            let words =
                sentence.words().zip(sentence.tags()).enumerate().map(|(at, (word, tag))| {
                    let [lemma, xpos, feats] = sentence.analysis(at).unwrap_or([EMPTY; 3]);
                    let guide = guides[tag];
                    let tag = format!("{guide}\t{xpos}\t{feats}");
                    // The later pieces of a broken word have no lemma, and its first has the whole word's.
                    let is_first_piece = is_typo(feats)
                        && sentence.analysis(at + 1).is_some_and(|[lemma, ..]| lemma == EMPTY);
                    if lemma != EMPTY && !is_first_piece && teaches_lemma(word, lemma, xpos, feats)
                    {
                        *lemmas
                            .entry((word, tags.insert_full(tag.clone()).0, fold_word(lemma)))
                            .or_default() += 1;
                    }
                    (format!("{guide} {word}"), tag)
                });
            let mut words = Sentence::tagged(words);
            for at in 0..sentence.words().len() {
                words.push_analysis(sentence.analysis(at).unwrap_or([EMPTY; 3]));
            }
            guided.push(words);
        }
        if guided.is_empty() {
            return Ok(None);
        }
        let distinct =
            IndexSet::<_, RandomState>::from_iter(guided.iter().flat_map(Sentence::tags)).len();
        if distinct > MAX_STATES {
            return Err(error!(
                LimitExceeded,
                "the corpus has {distinct} combinations of a tag, XPOS and FEATS: the limit is {MAX_STATES}"
            ));
        }
        let tagger =
            TaggerFile::learn_with(&Vec::from_iter(&guided), Some(first), parts_of, progress)?;
        let indices: HashMap<&str, Tag> = tagger.tags.iter().map(String::as_str).zip(0..).collect();
        lemmas.sort_by_cached_key(|_, &count| Reverse(count));
        let mut seen = HashSet::default();
        let usual = lemmas.into_keys().filter(|&(word, tag, _)| seen.insert((word, tag)));
        let lemmas: Vec<_> = usual
            .map(|(word, tag, lemma)| (word.into(), indices[&*tags[tag]], lemma.into()))
            .collect();
        Ok(Some(Self { lemmas: lemmas.into(), tagger: tagger.into() }))
    }
}

impl MorphologyModel {
    pub(in crate::text) fn new(file: &MorphologyFile, first: &TaggerFile) -> Result<Self> {
        let tags = &file.tagger.tags;
        if let Some((word, ..)) =
            file.lemmas.iter().find(|entry| usize::from(entry.1) >= tags.len())
        {
            return Err(error!(
                InvalidModel,
                "lemmas: the tag of {word:?} must be below {}",
                tags.len()
            ));
        }
        // Files of earlier releases hold rows that training now leaves out.
        let entries = file.lemmas.iter().filter_map(|(word, tag, lemma)| {
            let tag = &*tags[usize::from(tag)];
            let [guide, xpos, feats] = columns(tag);
            teaches_lemma(word, lemma, xpos, feats).then_some((word, [tag, guide], lemma))
        });
        Ok(Self {
            guides: first.tags.iter().cloned().zip((0..).map(|at: usize| at.to_string())).collect(),
            // This comes first, so that the tagger reuses the memory of its scratch space.
            lemmatizer: Lemmatizer::new(&Vec::from_iter(entries)),
            tagger: Tagger::with_lemmas(file.tagger.clone(), first.lemmas())?,
            has_columns: [1, 2].map(|column| tags.iter().any(|tag| columns(tag)[column] != EMPTY)),
        })
    }
}

impl Morphology {
    pub(crate) fn new(model: Arc<MorphologyModel>, user_words: UserLists) -> Self {
        Self { model, user_words }
    }

    /// An analysis for each word of a sentence, from the word and its tag, as [`Token::words`](crate::text::Token::words)
    /// gives them. A word without one of the segmenter's own tags is its own lemma, and has no more.
    /// An address is its own lemma too, and so is a user's word that the treebank does not have.
    ///
    /// [`Annotator::with_lemmas`](crate::text::Annotator::with_lemmas) does this for every sentence.
    pub fn analyse<'w>(
        &self,
        words: impl IntoIterator<Item = (&'w str, Option<&'w str>)>,
    ) -> Result<Vec<Analysis<'_>>> {
        self.analyse_marked(words, |_| false)
    }

    /// `is_kept` says, by its index, whether the caller marked a word. It then counts as a user's word.
    pub(in crate::text) fn analyse_marked<'w>(
        &self,
        words: impl IntoIterator<Item = (&'w str, Option<&'w str>)>,
        is_kept: impl Fn(usize) -> bool,
    ) -> Result<Vec<Analysis<'_>>> {
        let words = words
            .into_iter()
            .map(|(word, tag)| (unwrapped(word), tag.and_then(|tag| self.model.guides.get(tag))));
        let words = Vec::from_iter(words);
        let guided = words
            .iter()
            .map(|(word, guide)| [guide.map_or("", |guide| guide), " ", &fold_word(word)].concat());
        let mut classes = Vec::new();
        self.model.tagger.worker().classes(&Vec::from_iter(guided), Wanted::Tags, &mut classes)?;
        let analyses =
            words.iter().zip(classes).enumerate().map(|(at, ((word, guide), (class, _)))| {
                let tag = self.model.tagger.tag_name(class);
                let [_, xpos, feats] = columns(tag).map(|column| {
                    Some(column).filter(|&column| column != EMPTY && guide.is_some())
                });
                let lemma = (!self.model.lemmatizer.is_empty()).then(|| {
                    let folded = fold_word(word);
                    let lemma =
                        guide.and_then(|guide| self.lemma(&folded, [tag, guide], is_kept(at)));
                    // A word that is its own lemma keeps its kind of quotes.
                    lemma
                        .filter(|lemma| *lemma != folded)
                        .unwrap_or_else(|| Folding::Common.spelling(word).into_owned())
                });
                Analysis { lemma, xpos, feats }
            });
        Ok(analyses.collect())
    }

    /// `None` for a word that is its own lemma.
    fn lemma(&self, word: &str, tags: [&str; 2], is_kept: bool) -> Option<String> {
        let lemmatizer = &self.model.lemmatizer;
        lemmatizer.look_up(word, tags).or_else(|| {
            let is_users = self.user_words.frequency(word).is_some_and(|frequency| frequency > 0.0);
            if is_kept || is_users { None } else { lemmatizer.guess(word, tags) }
        })
    }

    /// The LEMMA, XPOS and FEATS columns for these values, with `None` for any that was never learned.
    pub(in crate::text) fn columns<'a>(
        &self,
        values: [Option<&'a str>; 3],
    ) -> [Option<&'a str>; 3] {
        let ([lemma, xpos, feats], [has_xpos, has_feats]) = (values, self.model.has_columns);
        [lemma, has_xpos.then(|| xpos.unwrap_or(EMPTY)), has_feats.then(|| feats.unwrap_or(EMPTY))]
    }
}

/// Whether a treebank's `lemma` holds for `word` in other texts. An address does not, and neither
/// does the lemma of a broken word, which its first piece carries: `any` of `any one` has `anyone`.
fn teaches_lemma(word: &str, lemma: &str, xpos: &str, feats: &str) -> bool {
    let is_piece = || {
        let rest = lemma
            .to_lowercase()
            .strip_prefix(&word.to_lowercase())
            .map(|rest| rest.chars().count());
        // `GW` is the Penn Treebank's "goes with". One missing letter is an ordinary typo.
        xpos == "GW" || rest.is_some_and(|letters| letters > 1)
    };
    !(is_address(word) || is_address(lemma) || is_typo(feats) && is_piece())
}

/// Divides each tag into its single features and its XPOS.
///
/// In some treebanks, XPOS spells out all the features, and its weights would undo their sharing. So
/// where there are many, an XPOS is a part only if it tells apart tags that are otherwise the same.
fn parts_of(tags: &[String]) -> Option<Parts> {
    let tags = tags.iter().map(|tag| columns(tag));
    let has_few_xpos = HashSet::from_iter(tags.clone().map(|[_, xpos, _]| xpos)).len() <= FEW_XPOS;
    let mut alike = HashMap::<[&str; 2], usize>::default();
    tags.clone().for_each(|[guide, _, feats]| *alike.entry([guide, feats]).or_default() += 1);
    Parts::named(tags.map(|[guide, xpos, feats]| {
        let xpos = (has_few_xpos || alike[&[guide, feats]] > 1).then_some(xpos);
        feats.split('|').chain(xpos).filter(|&part| part != EMPTY)
    }))
}

fn is_typo(feats: &str) -> bool {
    feats.split('|').any(|feature| feature == "Typo=Yes")
}

/// The guide, the XPOS and the FEATS of a tag.
fn columns(tag: &str) -> [&str; 3] {
    let mut columns = tag.splitn(3, '\t');
    [(); 3].map(|()| columns.next().unwrap_or(EMPTY))
}

impl fmt::Debug for Morphology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Morphology").field("tagger", &self.model.tagger).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::TextReader;
    use crate::text::{CorpusFormat, TagColumn};

    #[test]
    fn unseen_words_get_the_features_of_their_ending_and_tag() {
        let mut conllu = String::new();
        for stem in ["gat", "perr", "niñ", "amig", "herman", "abuel", "chic", "vecin"] {
            for (ending, feats) in [("o", "Masc"), ("a", "Fem")] {
                conllu +=
                    &format!("1\t{stem}{ending}\t{stem}o\tNOUN\tn\tGender={feats}\t_\t_\t_\t_\n\n");
            }
        }
        for stem in ["cant", "habl", "mir", "bail"] {
            conllu += &format!("1\t{stem}a\t{stem}ar\tVERB\tv\tPerson=3\t_\t_\t_\t_\n\n");
        }
        let reader = TextReader::new(conllu.as_bytes());
        let corpus = CorpusFormat::Conllu(TagColumn::Upos).read(reader).unwrap();
        let (corpus, progress) = (Vec::from_iter(&corpus), &mut |_| Ok(()));
        let first = TaggerFile::learn(&corpus, progress).unwrap();
        let file = MorphologyFile::learn(&corpus, &first, progress).unwrap().unwrap();
        let model = MorphologyModel::new(&file, &first).unwrap();
        let morphology = Morphology::new(model.into(), UserLists::default());
        for (word, tag, expected) in [
            ("lobo", "NOUN", ["lobo", "n", "Gender=Masc"]),
            ("loba", "NOUN", ["lobo", "n", "Gender=Fem"]),
            ("salta", "VERB", ["saltar", "v", "Person=3"]),
        ] {
            let found = morphology.analyse([(word, Some(tag))]).unwrap().remove(0);
            assert_eq!([found.lemma.as_deref(), found.xpos, found.feats], expected.map(Some));
        }
    }
}
