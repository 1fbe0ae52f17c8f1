//! Reading labelled text.

mod collector;
mod column;
mod conllu;
mod conllu_line;
mod sentence;

use std::io::Read;
use std::path::Path;

use self::collector::Collector;
pub use self::column::{CorpusColumn, TagColumn};
use self::conllu::Conllu;
pub use self::conllu_line::{ConlluLine, ConlluParser};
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
        let mut conllu = Conllu::new(match self {
            Self::Conllu(column) => Some(column.into()),
            _ => None,
        });
        reader.for_each_line(|line| {
            corpus.make_room(line)?;
            match self {
                Self::Conllu(_) | Self::ConlluWords => conllu.add(line, &mut corpus),
                Self::Slash => corpus.add_slashed(line),
                Self::Columns => corpus.add_columns(line.trim()),
                Self::Words => {
                    corpus.open = Sentence::untagged(line.split_whitespace());
                    corpus.end_sentence();
                    Ok(())
                }
            }
        })?;
        conllu.end_token(&mut corpus)?;
        Ok(corpus.finish())
    }
}

impl Collector {
    fn add_slashed(&mut self, line: &str) -> Result<()> {
        for token in line.split_whitespace() {
            let parts =
                token.rsplit_once('/').filter(|(word, tag)| !word.is_empty() && !tag.is_empty());
            let (word, tag) = parts.ok_or_else(|| error!(Syntax, "{token:?} is not `word/tag`"))?;
            self.open.push(word, Some(tag));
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
            [word, tag] => self.open.push(word, Some(tag)),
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
