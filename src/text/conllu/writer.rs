//! A segmenter's tokens as CoNLL-U.

use std::io::Write;

use crate::error::{Result, error};
use crate::text::corpus::{TokenRow, WordRow, is_space, write_sentence};
use crate::text::fold::{is_blank, is_line_break, is_seamless, paragraph_end};
use crate::text::{Analysis, CorpusColumn, Morphology, Segmenter, TagColumn, Tagger, Token};

/// The number of the FEATS column.
const FEATS: usize = 6;

/// Writes a segmenter's tokens as sentences of CoNLL-U, with each tag in the column that it fits, and
/// with any lemmas, XPOS and FEATS that the segmenter has learned.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::{ConlluWriter, Segmenter};
///
/// let segmenter = Registry::new().load::<Segmenter>("jieba-seg")?;
/// let tokens = segmenter.cut("北京。");
/// let mut output = Vec::new();
/// ConlluWriter::new(&segmenter)?.write(&mut output, 1, tokens.iter().map(|&t| (t, None)))?;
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
    morphology: Option<&'a Morphology>,
}

impl<'a> ConlluWriter<'a> {
    /// A writer for the tokens of `segmenter`.
    pub fn new(segmenter: &'a Segmenter) -> Result<Self> {
        let universal = segmenter.tagger().filter(|tagger| tagger.column() == TagColumn::Upos);
        let column = segmenter.tagger().map(Tagger::conllu_column);
        let are_features = matches!(column, Some(CorpusColumn::Number(n)) if n.get() == FEATS);
        Ok(Self {
            has_tags: segmenter.has_tags(),
            universal,
            are_features,
            morphology: segmenter.morphology()?,
        })
    }

    /// Writes the sentence `id`, or nothing if it has no tokens. The tokens are those of one cut,
    /// in order, each with its confidence if that is to be written. Any gap between two is written
    /// as a space: [`write_line`](Self::write_line) can tell one from an invisible character.
    pub fn write<'t>(
        self,
        output: &mut impl Write,
        id: usize,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<()> {
        self.write_line(output, id, "", tokens)
    }

    /// [`write`](Self::write) for tokens whose offsets point into `line`. Invisible characters that are
    /// all there is between two tokens stay with the first, since CoNLL-U has no other place for them.
    pub fn write_line<'t>(
        self,
        output: &mut impl Write,
        id: usize,
        line: &'t str,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<()> {
        self.write_rows(output, id, line, tokens, |token, next| (next == Some(token.end()), None))
    }

    /// [`write`](Self::write) for a sentence of running text, with `SpacesAfter` wherever the white space
    /// is not one plain space. The tokens' offsets point into `document`.
    pub fn write_running<'t>(
        self,
        output: &mut impl Write,
        id: usize,
        document: &'t str,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<()> {
        let Some((first, _)) = tokens.clone().next() else { return Ok(()) };
        if tokens.clone().any(|(token, _)| document.get(token.range()).is_none()) {
            return Err(error!(InvalidInput, "the tokens are not those of this document"));
        }
        let before = document[..first.start()].trim_end_matches(is_blank);
        if before.is_empty() || paragraph_end(&document[before.len()..first.start()]).is_some() {
            writeln!(output, "# newpar")?;
        }
        self.write_rows(output, id, document, tokens, |token, next| {
            let rest = &document[token.end()..];
            let after = next.map_or_else(
                || rest.trim_start_matches(is_blank),
                |next| &document[next.max(token.end())..],
            );
            let gap = &rest[..rest.len() - after.len()];
            let is_wrap = gap.contains(is_line_break) && paragraph_end(gap).is_none();
            let touches_next = gap.is_empty() && !after.is_empty()
                || is_wrap && is_seamless(token.text(), gap, after);
            (touches_next, Some(gap).filter(|&gap| gap != " " && !gap.is_empty()))
        })
    }

    /// `spacing` takes a token and the start of the next. It says whether they touch, and any white
    /// space to record.
    fn write_rows<'t>(
        self,
        output: &mut impl Write,
        id: usize,
        text: &'t str,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
        spacing: impl Fn(Token, Option<usize>) -> (bool, Option<&'t str>),
    ) -> Result<()> {
        let tokens = tokens.filter(|(token, _)| !token.text().chars().all(is_space));
        let words = tokens.clone().flat_map(|(token, _)| token.words());
        let analyses = self
            .morphology
            .map(|morphology| morphology.analyse(words))
            .transpose()?
            .unwrap_or_default();
        let next_starts = tokens.clone().skip(1).map(|(next, _)| Some(next.start())).chain([None]);
        let mut words_before = 0;
        let (analyses, spacing) = (&analyses, &spacing);
        let rows = tokens.zip(next_starts).map(move |((token, confidence), next_start)| {
            let is_invisible = |gap: &str| !gap.is_empty() && !gap.contains(is_space);
            let with_invisible = next_start
                .filter(|&next| text.get(token.end()..next).is_some_and(is_invisible))
                .and_then(|next| text.get(token.start()..next));
            let (touches_next, spaces_after) =
                if with_invisible.is_some() { (true, None) } else { spacing(token, next_start) };
            let own_form = with_invisible.filter(|_| !token.is_multiword());
            let indices = words_before..;
            words_before += token.words().count();
            TokenRow {
                form: with_invisible.unwrap_or(token.text()),
                touches_next,
                spaces_after,
                confidence,
                is_multiword: token.is_multiword(),
                words: token.words().zip(indices).map(move |((form, tag), at)| {
                    self.word_row(own_form.unwrap_or(form), tag, analyses.get(at))
                }),
            }
        });
        Ok(write_sentence(output, id, rows)?)
    }

    fn word_row<'t>(
        self,
        form: &'t str,
        tag: Option<&'t str>,
        analysis: Option<&'t Analysis>,
    ) -> WordRow<'t> {
        let columns = analysis.map(|own| [own.lemma.as_deref(), own.xpos, own.feats]);
        let [lemma, xpos, feats] = columns.unwrap_or_default().map(Option::unwrap_or_default);
        // UD allows no word without UPOS, and has `X` for one that is not known.
        let row = WordRow { form, lemma, upos: "X", xpos, feats };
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
