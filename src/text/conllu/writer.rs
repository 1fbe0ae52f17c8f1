//! A segmenter's tokens as CoNLL-U.

use std::io::Write;

use crate::error::Result;
use crate::text::corpus::{TokenRow, WordRow, write_sentence};
use crate::text::{CorpusColumn, Segmenter, TagColumn, Tagger, Token};

/// The number of the FEATS column.
const FEATS: usize = 6;

/// Writes a segmenter's tokens as sentences of CoNLL-U, with each tag in the column that it fits.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::{ConlluWriter, Segmenter};
///
/// let segmenter = Registry::new().load::<Segmenter>("jieba-seg")?;
/// let tokens = segmenter.cut("北京。");
/// let mut output = Vec::new();
/// ConlluWriter::new(&segmenter).write(&mut output, 1, tokens.iter().map(|&t| (t, None)))?;
/// assert!(output.starts_with("# sent_id = 1\n# text = 北京。\n1\t北京\t".as_bytes()));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ConlluWriter<'a> {
    has_tags: bool,
    /// The segmenter's tagger, if its tags are universal ones. Others go into XPOS.
    universal: Option<&'a Tagger>,
    /// Whether the tags were learned from FEATS, and so go there.
    are_features: bool,
}

impl<'a> ConlluWriter<'a> {
    /// A writer for the tokens of `segmenter`.
    pub fn new(segmenter: &'a Segmenter) -> Self {
        let universal = segmenter.tagger().filter(|tagger| tagger.column() == TagColumn::Upos);
        let column = segmenter.tagger().map(Tagger::conllu_column);
        let are_features = matches!(column, Some(CorpusColumn::Number(n)) if n.get() == FEATS);
        Self { has_tags: segmenter.has_tags(), universal, are_features }
    }

    /// Writes the sentence `id`, or nothing if it has no tokens. The tokens are those of one cut,
    /// in order, each with its confidence if that is to be written.
    pub fn write<'t>(
        self,
        output: &mut impl Write,
        id: usize,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<()> {
        let next_starts = tokens.clone().skip(1).map(|(next, _)| Some(next.start())).chain([None]);
        let rows = tokens.zip(next_starts).map(|((token, confidence), next_start)| TokenRow {
            form: token.text(),
            touches_next: next_start == Some(token.end()),
            confidence,
            is_multiword: token.is_multiword(),
            words: token.words().map(move |(form, tag)| self.word_row(form, tag)),
        });
        Ok(write_sentence(output, id, rows)?)
    }

    fn word_row<'t>(self, form: &'t str, tag: Option<&'t str>) -> WordRow<'t> {
        // UD allows no word without UPOS, and has `X` for one that is not known.
        let row = WordRow { form, upos: "X", ..WordRow::default() };
        match tag.filter(|tag| self.has_tags && !tag.is_empty()) {
            Some(upos) if self.universal.is_some_and(|own| own.has_tag(upos)) => {
                WordRow { upos, ..row }
            }
            Some(feats) if self.are_features => WordRow { feats, ..row },
            Some(xpos) => WordRow { xpos, ..row },
            None => row,
        }
    }
}
