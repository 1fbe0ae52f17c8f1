//! A list of words to keep whole.

use std::io::Read;

use aho_corasick::{AhoCorasick, Input, MatchKind};
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::alphabet::has_case;
use super::marks::{Span, Text, is_grapheme_edge};
use crate::error::{Result, error};
use crate::format::TextReader;

/// Words for a segmenter to keep whole, each with a tag or without.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::{Segmenter, UserWords};
///
/// let segmenter = Registry::new().load::<Segmenter>("jieba-seg")?;
/// let words = UserWords::new([("中国科学院", None), ("计算所", None)])?;
/// let tokens = segmenter.cut(words.mark("毕业于中国科学院计算所"));
/// assert_eq!(tokens[1].text(), "中国科学院");
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UserWords {
    searcher: AhoCorasick,
    tags: Vec<Option<Box<str>>>,
}

type Entries = IndexMap<Box<str>, Option<Box<str>>, RandomState>;

impl UserWords {
    /// A list of `(word, tag)` pairs. A word listed twice keeps its last tag.
    pub fn new<'a>(words: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> Result<Self> {
        let mut entries = Entries::default();
        words.into_iter().for_each(|(word, tag)| add(&mut entries, word.trim(), tag));
        Self::build(entries)
    }

    /// Reads a jieba user dictionary: `word [frequency] [tag]` on each line.
    ///
    /// The frequency plays no part, except that 0 takes the word off the list. A word may hold
    /// spaces. Without a frequency, the last field is a tag if it is in lower-case ASCII, or if
    /// what comes before it has no letter with case. So `New York` is a word, but
    /// `machine learning` needs a frequency after it.
    pub fn read(mut reader: TextReader<impl Read>) -> Result<Self> {
        let mut entries = Entries::default();
        reader.for_each_line(|line| {
            match parse_entry(line.trim()) {
                (word, Some(0.0), _) => _ = entries.swap_remove(word),
                (word, _, tag) => add(&mut entries, word, tag),
            }
            Ok(())
        })?;
        Self::build(entries).map_err(|error| error.in_optional_file(reader.file()))
    }

    fn build(entries: Entries) -> Result<Self> {
        let words = entries.keys().map(|word| word.as_bytes());
        let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(words);
        let searcher =
            searcher.map_err(|cause| error!(LimitExceeded, "too many user words: {cause}"))?;
        Ok(Self { searcher, tags: entries.into_values().collect() })
    }

    /// Marks the words in `text`: the leftmost first, and of those the longest.
    ///
    /// A match does not count if it would split a word of an alphabet, a number or a character:
    /// `cat` is not found in `concatenate`.
    pub fn mark<'t>(&self, text: &'t str) -> Text<'t, '_> {
        let mut marked = Text::new(text);
        let mut from = 0;
        while let Some(leftmost) = self.searcher.find(Input::new(text).range(from..)) {
            let start = leftmost.start();
            let shorter = |longer: &aho_corasick::Match| {
                self.searcher
                    .find(Input::new(text).range(start..longer.end() - 1))
                    .filter(|found| found.start() == start)
            };
            let candidates =
                std::iter::successors(is_edge(text, start).then_some(leftmost), shorter);
            from = match { candidates }.find(|found| is_edge(text, found.end())) {
                Some(found) => {
                    marked.add_span(Span {
                        bytes: found.range(),
                        tag: self.tags[found.pattern()].as_deref(),
                    });
                    found.end()
                }
                None => start + 1,
            };
        }
        marked
    }
}

fn add(entries: &mut Entries, word: &str, tag: Option<&str>) {
    if !word.is_empty() {
        let known = entries.entry(word.into()).or_default();
        *known = tag.map(Into::into).or(known.take());
    }
}

fn is_edge(text: &str, offset: usize) -> bool {
    let (before, after) = (text[..offset].chars().next_back(), text[offset..].chars().next());
    let both = |is: fn(char) -> bool| before.is_some_and(is) && after.is_some_and(is);
    !both(has_case) && !both(|c| c.is_ascii_digit()) && is_grapheme_edge(text, offset)
}

/// The word may hold spaces, so the optional fields are taken from the right.
fn parse_entry(line: &str) -> (&str, Option<f64>, Option<&str>) {
    fn last_field(text: &str) -> Option<(&str, &str)> {
        text.rsplit_once(char::is_whitespace).map(|(rest, field)| (rest.trim_end(), field))
    }
    fn frequency(text: &str) -> Option<(&str, f64)> {
        let (word, field) = last_field(text)
            .filter(|(_, field)| field.starts_with(|c: char| c.is_ascii_digit()))?;
        Some((word, field.parse().ok()?))
    }
    if let Some((word, frequency)) = frequency(line) {
        return (word, Some(frequency), None);
    }
    let Some((rest, tag)) = last_field(line) else {
        return (line, None, None);
    };
    match frequency(rest) {
        Some((word, frequency)) => (word, Some(frequency), Some(tag)),
        None if tag.bytes().all(|byte| byte.is_ascii_lowercase()) || !rest.contains(has_case) => {
            (rest, None, Some(tag))
        }
        None => (line, None, None),
    }
}
