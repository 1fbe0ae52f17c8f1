//! Reading labelled text.

mod conllu_line;
mod sentence;

use std::io::Read;
use std::path::Path;

pub use self::conllu_line::{ConlluLine, TagColumn};
pub use self::sentence::Sentence;
use crate::error::{Result, error};
use crate::format::TextReader;

/// How a labelled corpus is written.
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
    /// CoNLL-U, with the tags of one column. Multiword ranges and empty nodes are passed over.
    Conllu(TagColumn),
    /// The words of CoNLL-U alone, for a segmenter: its tag columns may be empty.
    ConlluWords,
    /// A sentence a line, as `word/tag`. The last slash is the one that counts.
    Slash,
    /// A word and its tag a line, with blank lines between sentences.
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

    /// Reads every sentence. A bad row is an error with its file and line.
    pub fn read(self, mut reader: TextReader<impl Read>) -> Result<Vec<Sentence>> {
        let mut corpus = Collector::default();
        reader.for_each_line(|line| match self {
            Self::Conllu(column) => corpus.add_conllu(line, Some(column)),
            Self::ConlluWords => corpus.add_conllu(line, None),
            Self::Slash => corpus.add_slashed(line),
            Self::Columns => corpus.add_columns(line.trim()),
            Self::Words => {
                corpus.sentence = Sentence::untagged(line.split_whitespace());
                corpus.end_sentence();
                Ok(())
            }
        })?;
        corpus.end_sentence();
        Ok(corpus.sentences)
    }
}

#[derive(Default)]
struct Collector {
    sentences: Vec<Sentence>,
    sentence: Sentence,
}

impl Collector {
    fn end_sentence(&mut self) {
        if self.sentence.words().len() > 0 {
            self.sentences.push(std::mem::take(&mut self.sentence));
        }
    }

    /// The IDs say where sentences start, so stray or missing blank lines do no harm.
    fn add_conllu(&mut self, line: &str, column: Option<TagColumn>) -> Result<()> {
        let line = ConlluLine::parse(line)?;
        let Some(word) = line.word() else { return Ok(()) };
        if line.is_first_word() {
            self.end_sentence();
        }
        let tag = column.map(|column| {
            let name = format_args!("{column:?}");
            line.tag(column).ok_or_else(|| {
                error!(Syntax, "{word:?} has no {} tag", name.to_string().to_uppercase())
            })
        });
        self.sentence.push(word, tag.transpose()?);
        self.sentence.column = column.unwrap_or_default();
        if line.has_space_after() {
            self.sentence.push_space();
        }
        Ok(())
    }

    fn add_slashed(&mut self, line: &str) -> Result<()> {
        for token in line.split_whitespace() {
            let parts =
                token.rsplit_once('/').filter(|(word, tag)| !word.is_empty() && !tag.is_empty());
            let (word, tag) = parts.ok_or_else(|| error!(Syntax, "{token:?} is not `word/tag`"))?;
            self.sentence.push(word, Some(tag));
        }
        self.end_sentence();
        Ok(())
    }

    /// A word may hold spaces if a tab follows it.
    fn add_columns(&mut self, line: &str) -> Result<()> {
        let fields: Vec<&str> = match line.contains('\t') {
            true => line.split('\t').map(str::trim).filter(|field| !field.is_empty()).collect(),
            false => line.split_whitespace().collect(),
        };
        match fields[..] {
            [] => self.end_sentence(),
            [word, tag] => self.sentence.push(word, Some(tag)),
            _ => {
                return Err(error!(
                    Syntax,
                    "a row has 2 columns, a word and its tag, but this has {}",
                    fields.len()
                ));
            }
        }
        Ok(())
    }
}
