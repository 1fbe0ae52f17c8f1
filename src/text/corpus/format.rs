//! The ways in which a labelled corpus is written.

use std::path::Path;

use super::column::TagColumn;

/// How a labelled corpus is written. A [`CorpusReader`](super::CorpusReader) can tell by itself.
///
/// ```
/// use hmmkit::format::TextReader;
/// use hmmkit::text::CorpusFormat;
///
/// let corpus = CorpusFormat::Slash.read(TextReader::new("and/or/CCONJ so/ADV".as_bytes()))?;
/// assert_eq!(corpus[0].words().collect::<Vec<_>>(), ["and/or", "so"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CorpusFormat {
    /// CoNLL-U or CoNLL-X, with the tags of one column. Empty nodes are passed over.
    Conllu(TagColumn),
    /// The words of CoNLL-U alone, for a segmenter: its tag columns may be empty.
    ConlluWords,
    /// A sentence a line, as `word/tag`. The last slash is the one that counts.
    Slash,
    /// A sentence a line, as `word_TAG`. The last underscore is the one that counts.
    Underscore,
    /// A word a line, followed by its tag and perhaps more, with blank lines between sentences.
    Columns,
    /// A sentence a line, as words separated by white space, for a segmenter.
    Words,
}

impl CorpusFormat {
    /// The format that a file's extension stands for: `.conllu`; `.tsv` or `.conll` for columns;
    /// `.pos` or `.tagged` for slashes; `.seg` for words.
    pub fn of_extension(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "conllu" => Some(Self::Conllu(TagColumn::Upos)),
            "tsv" | "conll" => Some(Self::Columns),
            "pos" | "tagged" => Some(Self::Slash),
            "seg" => Some(Self::Words),
            _ => None,
        }
    }

    /// What a message calls the format, and its short name.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Conllu(_) | Self::ConlluWords => ("CoNLL-U", "conllu"),
            Self::Slash => ("word/tag", "slash"),
            Self::Underscore => ("word_TAG", "underscore"),
            Self::Columns => ("a word and its tag a line", "columns"),
            Self::Words => ("words and spaces", "words"),
        }
    }
}
