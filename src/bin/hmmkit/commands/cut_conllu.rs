//! The output of `hmmkit cut --conllu`.

use std::io::{self, Write};

use hmmkit::text::{CorpusColumn, Segmenter, TagColumn, Tagger, Token};

const FEATS: usize = 6;

/// Writes tokens as sentences of CoNLL-U.
#[derive(Clone, Copy)]
pub struct SentenceWriter<'a> {
    has_tags: bool,
    /// The segmenter's tagger, if its tags are universal ones. Others go into XPOS.
    universal: Option<&'a Tagger>,
    /// Whether the tags were learned from FEATS, and so go there.
    are_features: bool,
}

impl<'a> SentenceWriter<'a> {
    pub fn new(segmenter: &'a Segmenter) -> Self {
        let universal = segmenter.tagger().filter(|tagger| tagger.column() == TagColumn::Upos);
        let column = segmenter.tagger().map(Tagger::conllu_column);
        let are_features = matches!(column, Some(CorpusColumn::Number(n)) if n.get() == FEATS);
        Self { has_tags: segmenter.has_tags(), universal, are_features }
    }

    /// Writes nothing if there are no tokens.
    pub fn write<'t>(
        self,
        output: &mut impl Write,
        id: usize,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> io::Result<()> {
        let next_starts = tokens.clone().skip(1).map(|(next, _)| Some(next.start())).chain([None]);
        let mut tokens = tokens.zip(next_starts).peekable();
        if tokens.peek().is_none() {
            return Ok(());
        }
        write!(output, "# sent_id = {id}\n# text = ")?;
        for ((token, _), next) in tokens.clone() {
            let space = if next.is_some_and(|next| next > token.end()) { " " } else { "" };
            write!(output, "{}{space}", Field(token.text()))?;
        }
        writeln!(output)?;
        let mut number = 1;
        for ((token, confidence), next) in tokens {
            let misc = match (confidence, next == Some(token.end())) {
                (None, false) => "_".into(),
                (None, true) => "SpaceAfter=No".into(),
                (Some(p), false) => format!("Confidence={p:.4}"),
                (Some(p), true) => format!("Confidence={p:.4}|SpaceAfter=No"),
            };
            let mut misc: &str = &misc;
            if token.is_multiword() {
                let (last, form) = (number + token.words().count() - 1, Field(token.text()));
                writeln!(output, "{number}-{last}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}")?;
                misc = "_";
            }
            for (word, tag) in token.words() {
                let [upos, xpos, feats] = self.columns(tag).map(Field);
                // UD's evaluator reads only trees, so every word hangs from the first.
                let head = if number == 1 { "0\troot" } else { "1\tdep" };
                writeln!(
                    output,
                    "{number}\t{}\t_\t{upos}\t{xpos}\t{feats}\t{head}\t_\t{misc}",
                    Field(word)
                )?;
                number += 1;
            }
        }
        writeln!(output)
    }

    /// UPOS, XPOS and FEATS. UD allows no word without UPOS, and has `X` for one that is not known.
    fn columns(self, tag: Option<&str>) -> [&str; 3] {
        let is_universal = |tag| self.universal.is_some_and(|own| own.tags().any(|own| own == tag));
        match tag.filter(|tag| self.has_tags && !tag.is_empty()) {
            Some(tag) if is_universal(tag) => [tag, "_", "_"],
            Some(tag) if self.are_features => ["X", "_", tag],
            tag => ["X", tag.unwrap_or("_"), "_"],
        }
    }
}

/// Text in which any white space is one plain space, so that it ends no column and no line.
struct Field<'a>(&'a str);

impl std::fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut parts = self.0.split_whitespace();
        f.write_str(parts.next().unwrap_or("_"))?;
        parts.try_for_each(|part| write!(f, " {part}"))
    }
}
