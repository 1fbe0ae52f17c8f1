//! Writing annotated sentences as CoNLL-U.

use std::borrow::Cow;
use std::fmt;
use std::io::Write;

use crate::error::{Result, error};
use crate::text::fold::{is_blank, is_line_break, is_seamless, paragraph_end, unwrapped};
use crate::text::{
    AnnotatedSentence, AnnotatedToken, AnnotatedWord, CorpusColumn, Morphology, Segmenter,
    TagColumn, Tagger, Token,
};

/// The number of the FEATS column.
const FEATS: usize = 6;

/// Writes sentences as CoNLL-U, with each tag in the column that it fits.
///
/// ```
/// use hmmkit::text::{Annotator, ConlluWriter, Input, Segmenter};
///
/// let jieba = Segmenter::jieba();
/// let writer = ConlluWriter::new(&jieba)?;
/// let mut output = Vec::new();
/// for (id, sentence) in (1..).zip(Annotator::new(&jieba).annotate(Input::line("北京。"))) {
///     writer.write_sentence(&mut output, id, &sentence?)?;
/// }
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

    /// Writes `sentence` with the number `id`, or nothing if it has no tokens. A sentence of running
    /// text also gets `# newpar`, and `SpacesAfter` wherever the white space is not one plain space.
    pub fn write_sentence(
        self,
        output: &mut impl Write,
        id: usize,
        sentence: &AnnotatedSentence,
    ) -> Result<()> {
        let tokens = sentence.tokens().filter(|token| !token.text().chars().all(is_space));
        let next_starts = tokens.clone().skip(1).map(|next| Some(next.start())).chain([None]);
        let rows = tokens.zip(next_starts).map(|(token, next)| Row::new(sentence, token, next));
        let rows = Vec::from_iter(rows);
        if rows.is_empty() {
            return Ok(());
        }
        if sentence.starts_paragraph() {
            writeln!(output, "# newpar")?;
        }
        write!(output, "# sent_id = {id}\n# text = ")?;
        let mut space = "";
        for row in &rows {
            write!(output, "{space}{}", Field(row.form))?;
            space = if row.touches_next { "" } else { " " };
        }
        writeln!(output)?;
        let mut number = 1;
        for row in &rows {
            let mut misc: &str = &row.misc();
            if row.token.is_multiword() {
                let (last, form) = (number + row.token.words().count() - 1, Field(row.form));
                writeln!(output, "{number}-{last}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}")?;
                misc = "_";
            }
            for word in row.token.words() {
                let form = Field(if row.token.is_multiword() { word.text } else { row.form });
                let [lemma, upos, xpos, feats] =
                    self.columns(word).map(|column| Field(column.unwrap_or_default()));
                // UD's evaluator reads only trees, so every word depends on the first.
                let head = if number == 1 { "0\troot" } else { "1\tdep" };
                writeln!(
                    output,
                    "{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t{feats}\t{head}\t_\t{misc}"
                )?;
                number += 1;
            }
        }
        Ok(writeln!(output)?)
    }

    /// [`write_sentence`](Self::write_sentence) for the bare tokens of one cut, to which any lemmas and
    /// features are added first. All of them have a confidence, or none. Any gap is written as a space.
    pub fn write<'t>(
        self,
        output: &mut impl Write,
        id: usize,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<()> {
        self.write_sentence(output, id, &self.annotate(None, tokens)?)
    }

    /// [`write`](Self::write) for a sentence of running text, whose offsets point into `document`.
    pub fn write_running<'t>(
        self,
        output: &mut impl Write,
        id: usize,
        document: &'t str,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<()> {
        if tokens.clone().any(|(token, _)| document.get(token.range()).is_none()) {
            return Err(error!(InvalidInput, "the tokens are not those of this document"));
        }
        self.write_sentence(output, id, &self.annotate(Some(document), tokens)?)
    }

    fn annotate<'t: 'g, 'g>(
        self,
        document: Option<&'t str>,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<AnnotatedSentence<'t, 'g>>
    where
        'a: 'g,
    {
        let has_confidence = tokens.clone().any(|(_, confidence)| confidence.is_some());
        if has_confidence && tokens.clone().any(|(_, confidence)| confidence.is_none()) {
            return Err(error!(InvalidInput, "only some of the tokens have a confidence"));
        }
        let tokens = Vec::from_iter(tokens.map(|(token, p)| (token, p.unwrap_or(1.0))));
        let range = tokens.first().zip(tokens.last()).map(|(a, b)| a.0.start()..b.0.end());
        let mut sentence = match document.zip(range) {
            Some((document, range)) => AnnotatedSentence::in_document(document, range, tokens),
            None => AnnotatedSentence::new("".into(), tokens),
        };
        sentence.has_confidence = has_confidence;
        self.morphology.map_or(Ok(()), |morphology| sentence.analyse(morphology, |_| false))?;
        Ok(sentence)
    }

    /// A word's LEMMA, UPOS, XPOS and FEATS.
    fn columns(self, word: AnnotatedWord<'_>) -> [Option<&str>; 4] {
        let AnnotatedWord { lemma, mut xpos, mut feats, .. } = word;
        // UD allows no word without UPOS, and has `X` for one that is not known.
        let mut upos = "X";
        match word.tag.filter(|tag| self.has_tags && !tag.is_empty()) {
            Some(tag) if self.universal.is_some_and(|own| own.has_tag(tag)) => upos = tag,
            Some(tag) if self.are_features => feats = Some(tag),
            Some(tag) => xpos = Some(tag),
            None => {}
        }
        [lemma, Some(upos), xpos, feats]
    }
}

/// A token, and how it is separated from the next.
struct Row<'a> {
    token: AnnotatedToken<'a>,
    form: &'a str,
    touches_next: bool,
    /// The white space after it in running text, unless that is one plain space.
    spaces_after: Option<&'a str>,
}

impl<'a> Row<'a> {
    /// `next` is the start of the sentence's next token.
    fn new(
        sentence: &'a AnnotatedSentence,
        token: AnnotatedToken<'a>,
        next: Option<usize>,
    ) -> Self {
        let touches_next = next == Some(token.end());
        let row = Self { token, form: token.text(), touches_next, spaces_after: None };
        let Some(rest) = sentence.text_from(token.end()) else { return row };
        let gap = match next {
            Some(next) => sentence.slice(token.end()..next).unwrap_or_default(),
            None => &rest[..rest.len() - rest.trim_start_matches(is_blank).len()],
        };
        if let Some(next) = next.filter(|_| !gap.is_empty() && !gap.contains(is_space)) {
            // CoNLL-U has no place for invisible characters between tokens, so the first keeps them.
            let form = sentence.slice(token.start()..next).unwrap_or(row.form);
            return Self { form, touches_next: true, ..row };
        }
        if !sentence.is_running {
            return row;
        }
        let after = &rest[gap.len()..];
        let is_wrap = gap.contains(is_line_break) && paragraph_end(gap).is_none();
        let touches_next =
            gap.is_empty() && !after.is_empty() || is_wrap && is_seamless(row.form, gap, after);
        Self {
            touches_next,
            spaces_after: Some(gap).filter(|gap| !matches!(*gap, "" | " ")),
            ..row
        }
    }

    fn misc(&self) -> Cow<'static, str> {
        let spacing: Cow<str> = match self.spaces_after {
            _ if self.touches_next => "SpaceAfter=No".into(),
            Some(spaces) => {
                spaces.chars().fold("SpacesAfter=".to_owned(), |text, c| text + &escape(c)).into()
            }
            None => "_".into(),
        };
        match self.token.confidence() {
            None => spacing,
            Some(p) if spacing == "_" => format!("Confidence={p:.4}").into(),
            Some(p) => format!("Confidence={p:.4}|{spacing}").into(),
        }
    }
}

/// White space as the tools of Universal Dependencies see it. They are written in Python, which
/// counts ASCII's four separators too.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{1c}'..='\u{1f}')
}

/// A character of white space as `SpacesAfter` has it.
fn escape(c: char) -> Cow<'static, str> {
    match c {
        ' ' => "\\s".into(),
        '\t' => "\\t".into(),
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        _ => format!("\\u{:04X}", u32::from(c)).into(),
    }
}

/// Text in which any white space is one plain space, so that it ends no column and no line.
struct Field<'a>(&'a str);

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = unwrapped(self.0);
        let mut parts = text.split(is_space).filter(|part| !part.is_empty());
        f.write_str(parts.next().unwrap_or("_"))?;
        parts.try_for_each(|part| write!(f, " {part}"))
    }
}
