//! Heuristics that reject a corpus which parses, but was probably read in the wrong format.

use foldhash::HashSet;
use unicode_script::{Script, UnicodeScript};

use super::characters;
use super::columns::END_OF_SENTENCE;
use super::format::UNIVERSAL_TAGS;
use super::sentence::Sentence;
use crate::error::{Error, Result, error};
use crate::text::fold::is_unspaced;
use crate::text::internals::span_tags::{self, Role};

/// The checks look at this many words from the start of the corpus.
const WORDS_CHECKED: usize = 20_000;

/// The commonest of the Penn Treebank's tags.
const PENN_TAGS: [&str; 14] =
    ["CC", "CD", "DT", "IN", "JJ", "NN", "NNP", "NNS", "PRP", "RB", "VB", "VBD", "VBP", "VBZ"];

/// What other layouts put between words, between a word and its notes, or around them.
const SEPARATORS: [&str; 15] = [
    "|",
    "｜",
    "#",
    "^",
    "/",
    "\\",
    ":",
    ",",
    ";",
    "+",
    "=",
    "\"",
    "<>",
    "()[]{}",
    "\u{1}\u{2}\u{1f}",
];

/// Korean particles and endings, and Arabic and Hebrew clitics, that are never written as separate
/// words.
const BOUND_MORPHEMES: &str = "은 는 을 를 의 에 에서 으로 었 았 습니다 ㄴ ㄹ ㄴ다 ㅂ니다 \
    ال لل ب ل ك ف ه ة ה ב ל ו ש";

const FORMAT_HINT: &str = "write a sentence a line, as words or `word/tag` with spaces between, or a \
    word and its tag a line with a blank line after each sentence";

/// The first words of a corpus, as they were read.
pub(super) struct Words<'a> {
    words: Vec<Word<'a>>,
    sentences: &'a [Sentence],
    is_columns: bool,
}

struct Word<'a> {
    text: &'a str,
    tag: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    /// `lines` has the line on which each sentence starts.
    pub fn of(sentences: &'a [Sentence], lines: &[usize], is_columns: bool) -> Self {
        let words = sentences.iter().zip(lines).flat_map(|(sentence, &line)| {
            sentence.words().enumerate().map(move |(at, text)| {
                let line = if is_columns { line + at } else { line };
                Word { text, tag: sentence.tag(at).unwrap_or_default(), line }
            })
        });
        Self { words: words.take(WORDS_CHECKED).collect(), sentences, is_columns }
    }

    /// The first word that passes `test`, if more than half of the words do.
    fn most(&self, test: impl Fn(&Word) -> bool) -> Option<&Word<'a>> {
        let mut passing = self.words.iter().filter(|word| test(word));
        passing.next().filter(|_| 2 * (1 + passing.count()) > self.words.len())
    }

    /// Like `most`, but a fifth of the words is enough once at least 20 of them pass.
    fn many(&self, test: impl Fn(&Word) -> bool) -> Option<&Word<'a>> {
        let count = self.words.iter().filter(|word| test(word)).count();
        let needed = match count {
            0..3 => self.words.len() / 2 + 1,
            3..20 => self.words.len().div_ceil(2),
            _ => self.words.len() / 5,
        };
        self.words.iter().find(|word| count >= needed && test(word))
    }

    /// How many different words and tags there are.
    fn distinct(&self) -> (usize, usize) {
        let words = HashSet::from_iter(self.words.iter().map(|word| word.text));
        (words.len(), HashSet::from_iter(self.words.iter().map(|word| word.tag)).len())
    }

    /// Rejects swapped word and tag columns. A language has more distinct words than tags. In a
    /// corpus too small to show that, the words are compared with well-known tags.
    pub fn check_order(&self) -> Result<()> {
        let (words, tags) = self.distinct();
        let pairs = self.words.iter().map(|word| (word.text, word.tag));
        let looks_swapped = |&Word { text, tag, .. }: &Word| {
            is_well_known_tag(text) && !is_well_known_tag(tag) || text.is_ascii() && !tag.is_ascii()
        };
        let is_swapped = characters::are_labelled(pairs.clone().map(|(word, tag)| (tag, word)))
            && !characters::are_labelled(pairs)
            || 2 * tags > 3 * words + 6
            || tags >= words && self.most(looks_swapped).is_some();
        refuse(self.words.first().filter(|word| is_swapped && !word.tag.is_empty()), |word| {
            error!(
                AmbiguousWordColumn,
                "the tags seem to stand before the words: as it is read, {:?} is a word with the \
                 tag {:?}, and there are {words} different words and {tags} different tags",
                word.text,
                word.tag
            )
        })
    }

    /// Refuses words that are really several words, or a word with its notes, or tags.
    pub fn check_words(&self) -> Result<()> {
        let misread = |word: &Word, cause: &str| {
            error!(Syntax, "{:.40?} would be one word, and {cause}: {FORMAT_HINT}", word.text)
        };
        for marks in SEPARATORS {
            let has_mark = |word: &Word| {
                word.text.contains(|c| marks.contains(c)) && word.text.contains(char::is_alphabetic)
            };
            refuse(self.many(has_mark), |word| {
                misread(word, &format!("many words hold {marks:?}"))
            })?;
        }
        // Vietnamese joins the syllables of a word with underscores.
        let is_joined = |word: &Word| {
            let parts = word.text.rsplit_once('_');
            parts.is_some_and(|(first, last)| {
                first.ends_with(is_unspaced) || is_well_known_tag(last)
            })
        };
        refuse(self.many(is_joined), |word| misread(word, "many words hold \"_\""))?;
        let has_position = |word: &Word| {
            let mut chars = word.text.chars();
            chars.next().is_some_and(is_unspaced) && chars.as_str().parse::<u8>().is_ok()
        };
        refuse(self.most(has_position), |word| misread(word, "most are a character and a number"))?;
        let mut bars = self.words.iter().filter(|word| ["|", "/"].contains(&word.text));
        let bar = bars.next().filter(|_| bars.count() >= (self.words.len() / 3).max(2));
        refuse(bar, |word| misread(word, "it seems to stand between the words"))?;
        let is_sentence = |word: &Word| {
            word.text.split_whitespace().count() > 3
                || word.tag.split_whitespace().count() > 1 && word.text.contains(' ')
                || word.text.chars().filter(|&c| is_unspaced(c)).count() > 20
                || word.text.ends_with(['。', '！', '？']) && word.text.chars().count() > 3
        };
        refuse(self.most(is_sentence), |word| misread(word, "most words are like sentences"))?;
        // `O` alone is also a word of several languages.
        let is_tag = |word: &Word| word.tag.is_empty() && is_well_known_tag(word.text);
        let has_others = self.words.iter().any(|word| is_tag(word) && word.text.len() > 1);
        refuse(self.many(is_tag).filter(|_| has_others), |word| {
            misread(word, "many words are like tags")
        })
    }

    /// Refuses a tag that is really several: those of a whole sentence, or of nested entities.
    pub fn check_tags_are_single(&self) -> Result<()> {
        refuse(self.words.iter().find(|word| word.tag.contains(char::is_whitespace)), |word| {
            error!(
                AmbiguousTagColumn,
                "{:.40?} would be one tag, but it holds white space: {FORMAT_HINT}", word.tag
            )
        })?;
        let is_span_tag = |tag: &str| {
            let (role, kind) = span_tags::parse(tag);
            tag == "O" || role != Role::Outside && !kind.is_empty()
        };
        let is_nested = |tag: &str| tag.contains(',') && tag.split(',').all(is_span_tag);
        refuse(self.words.iter().find(|word| is_nested(word.tag)), |word| {
            error!(
                InvalidInput,
                "{:.40?} would be one tag, but it marks nested entities: keep one tag for each \
                 word, such as that of the outermost entity",
                word.tag
            )
        })
    }

    /// Refuses tags that are really lemmas, readings or glosses.
    pub fn check_tags_are_classes(&self) -> Result<()> {
        let is_kana =
            |c: char| c == 'ー' || matches!(c.script(), Script::Hiragana | Script::Katakana);
        let respells = |word: &Word| {
            let text = word.text.to_lowercase();
            // In a toy corpus, `a/A` is a word and its tag.
            let repeats = word.tag.to_lowercase().split(',').any(|part| part == text);
            repeats && (self.is_columns || text.len() > 1) || word.tag.chars().all(is_kana)
        };
        refuse(self.most(respells), |word| {
            error!(
                AmbiguousTagColumn,
                "{:.40?} would be the tag of {:.40?}, and most tags respell their words, as lemmas \
                 and readings do: put each word's tag right after it",
                word.tag,
                word.text
            )
        })?;
        let number = |word: &Word| word.tag.parse::<u64>().ok();
        let rises =
            |pair: &&[Word]| number(&pair[0]).is_some() && number(&pair[0]) < number(&pair[1]);
        let rising = self.words.windows(2).filter(rises).count();
        refuse(
            self.words.first().filter(|_| rising >= 50 && 4 * rising > 3 * self.words.len()),
            |word| {
                error!(
                    AmbiguousTagColumn,
                    "{:.40?} would be a tag, and the tags rise from word to word, as offsets do",
                    word.tag
                )
            },
        )?;
        let (words, tags) = self.distinct();
        refuse(self.words.first().filter(|_| tags >= 100 && 4 * tags > 3 * words), |word| {
            error!(
                AmbiguousTagColumn,
                "{:.40?} would be a tag, and there are {tags} different tags for {words} different \
                 words: put each word's tag right after it",
                word.tag
            )
        })
    }

    /// Refuses words from which a segmenter could not learn to cut real text.
    pub fn check_segmentation(&self) -> Result<()> {
        let is_character = |word: &Word| word.text.chars().nth(1).is_none();
        let are_characters = self.words.len() >= 100 && self.words.iter().all(is_character);
        refuse(self.words.first().filter(|_| are_characters), |_| {
            error!(
                Syntax,
                "every word would be one character: label characters with B, M, E and S, or B and I"
            )
        })?;
        let is_compound =
            |word: &&Word| !word.text.is_ascii() && word.text.trim_matches('_').contains('_');
        let mut compounds = self.words.iter().filter(is_compound);
        let first =
            compounds.next().filter(|_| compounds.count() >= (self.words.len() / 20).max(20));
        refuse(first, |word| {
            error!(
                Syntax,
                "{:.40?} has `_` where real text has a space: keep the spaces inside words, in CoNLL-U or \
                 in columns with tabs",
                word.text
            )
        })
    }

    /// Refuses a corpus that is one long sentence, or whose sentences are really rows.
    pub fn check_sentences(&self) -> Result<()> {
        let refuse_all =
            |cause: &str| refuse(self.words.first(), |_| error!(Syntax, "{cause}: {FORMAT_HINT}"));
        let longest = if self.is_columns { 300 } else { 2000 };
        if self.sentences.len() == 1 && self.words.len() > longest {
            return refuse_all("the whole corpus would be one sentence");
        }
        if self.sentences.last().is_some_and(|last| last.words().eq([END_OF_SENTENCE])) {
            return refuse_all(
                "these are rows with `EOS` after each sentence, in the format `columns`",
            );
        }
        let sentences = &self.sentences[..self.sentences.len().min(WORDS_CHECKED)];
        let have = |count| {
            10 * sentences.iter().filter(|s| s.words().len() == count).count() > 9 * sentences.len()
        };
        let distinct =
            |at| HashSet::from_iter(sentences.iter().filter_map(|s| s.words().nth(at))).len();
        if self.words.iter().any(|word| !word.tag.is_empty()) || distinct(0) < 20 {
            Ok(())
        } else if have(1) {
            refuse_all("nearly every sentence would be one word")
        } else if have(2) && 2 * distinct(1) < distinct(0) {
            refuse_all("nearly every sentence would be two words, like a word and its tag")
        } else {
            Ok(())
        }
    }
}

fn refuse(word: Option<&Word>, error: impl FnOnce(&Word) -> Error) -> Result<()> {
    word.map_or(Ok(()), |word| Err(error(word).at_line(word.line)))
}

fn is_well_known_tag(text: &str) -> bool {
    let (role, kind) = span_tags::parse(text);
    UNIVERSAL_TAGS.contains(&text)
        || PENN_TAGS.contains(&text)
        || text == "O"
        || matches!(role, Role::Begin | Role::Inside) && !kind.is_empty()
}

/// Finds the first sentence in which a bound morpheme stands between spaces, if that is frequent. A
/// segmenter trained on such text would learn to cut only at spaces that real text lacks.
pub(super) fn spaced_morpheme<'a>(
    corpus: impl IntoIterator<Item = &'a Sentence>,
) -> Option<(usize, Error)> {
    let bound = HashSet::from_iter(BOUND_MORPHEMES.split_whitespace());
    let chunks = corpus.into_iter().enumerate().flat_map(|(at, sentence)| {
        sentence.text().split_whitespace().map(move |chunk| (at, chunk))
    });
    let chunks = Vec::from_iter(chunks.take(WORDS_CHECKED));
    let mut spaced = chunks.iter().filter(|(_, chunk)| bound.contains(chunk.trim_matches('+')));
    let &(at, morpheme) = spaced.next().filter(|_| 30 * (1 + spaced.count()) > chunks.len())?;
    let error = error!(
        InvalidInput,
        "{morpheme:?} is written joined to its word, but the corpus does not say where the spaces \
         were: a segmenter needs CoNLL-U with `SpaceAfter=No`, or with multiword tokens"
    );
    Some((at, error))
}

pub(in crate::text) fn check_spacing(corpus: &[&Sentence]) -> Result<()> {
    spaced_morpheme(corpus.iter().copied()).map_or(Ok(()), |(at, error)| Err(error.in_sequence(at)))
}

/// Drops the sentences in which every word is `_`, as in treebanks whose text may not be shared.
pub(super) fn drop_withheld(corpus: &mut Vec<Sentence>, lines: &mut Vec<usize>) -> Result<()> {
    let is_withheld = |sentence: &Sentence| sentence.words().all(|word| word == "_");
    if !corpus.is_empty() && corpus.iter().all(is_withheld) {
        return Err(error!(
            InvalidInput,
            "every word is \"_\", as when a treebank's text is withheld: put the words in first"
        ));
    }
    let is_kept = |sentence: &Sentence| sentence.words().len() == 1 || !is_withheld(sentence);
    let mut sentences = corpus.iter();
    lines.retain(|_| sentences.next().is_some_and(is_kept));
    corpus.retain(is_kept);
    Ok(())
}

pub(super) fn check_has_tags(corpus: &[Sentence]) -> Result<()> {
    if !corpus.is_empty() && corpus.iter().flat_map(Sentence::tags).all(|tag| tag == "_") {
        return Err(error!(AmbiguousTagColumn, "the column of tags is empty: every tag is \"_\""));
    }
    Ok(())
}
