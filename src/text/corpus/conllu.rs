//! Reading CoNLL-U and CoNLL-X into sentences.

use super::collector::Collector;
use super::conllu_line::{ConlluLine, ConlluParser, Id, comment, starts_paragraph};
use super::format::{CorpusColumn, TagColumn, TagSource};
use super::sentence::{Placement, Sentence};
use crate::error::{Result, Setting, error};
use crate::text::fold::is_unspaced;

pub(super) struct Conllu {
    parser: ConlluParser,
    /// Where the tags are, if they are wanted.
    column: Option<CorpusColumn>,
    multiword: Option<OpenMultiword>,
    is_space_due: bool,
    is_paragraph_due: bool,
    /// Whether the file has shown that it says where the spaces were. CoNLL-X never does.
    records_spacing: bool,
}

/// A range row, and those of its words that have been read.
struct OpenMultiword {
    form: String,
    next: u64,
    last: u64,
    words: Sentence,
}

impl Conllu {
    pub fn new(column: Option<CorpusColumn>) -> Self {
        let parser = ConlluParser::default();
        Self {
            parser,
            column,
            multiword: None,
            is_space_due: false,
            is_paragraph_due: false,
            records_spacing: false,
        }
    }

    /// The IDs say where sentences start, so stray or missing blank lines do no harm.
    pub fn add(&mut self, line: &str, corpus: &mut Collector) -> Result<()> {
        let row = self.parser.parse(line)?;
        match row.id {
            Id::None => {
                self.is_paragraph_due |= starts_paragraph(line);
                self.records_spacing |= comment(line, "text").is_some_and(|t| t.contains(' '));
            }
            Id::Range(next, last) => {
                self.start_token(&row, next, corpus)?;
                let (form, words) = (row.form().into(), Sentence::default());
                self.multiword = Some(OpenMultiword { form, next, last, words });
            }
            Id::Word(id) => {
                let tag = self.column.map(|column| self.tag(&row, column)).transpose()?;
                match &mut self.multiword {
                    Some(token) if id == token.next && id <= token.last => {
                        token.words.push(row.form(), tag);
                        token.next = id.saturating_add(1);
                    }
                    _ => {
                        self.start_token(&row, id, corpus)?;
                        corpus.open.push(row.form(), tag);
                    }
                }
                if let Some(column) = self.column {
                    corpus.open.push_analysis(row.analysis());
                    corpus.add_features(row.index_of(column).unwrap_or_default(), |index| {
                        row.cell(index)
                    })?;
                    let name = row.name_of(column);
                    corpus.open.column = name.unwrap_or(TagColumn::Xpos);
                    if let (None, CorpusColumn::Number(number)) = (name, column) {
                        corpus.open.source = Some(TagSource::Conllu(number));
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds the multiword token that was being read, if there is one.
    pub fn end_token(&mut self, corpus: &mut Collector) -> Result<()> {
        let Some(OpenMultiword { form, words, .. }) = self.multiword.take() else { return Ok(()) };
        if words.words().len() == 0 {
            return Err(error!(
                Syntax,
                "the multiword token {form:?} is not followed by its words"
            ));
        }
        corpus.open.push_multiword(&form, &words);
        Ok(())
    }

    fn start_token(&mut self, row: &ConlluLine, id: u64, corpus: &mut Collector) -> Result<()> {
        self.end_token(corpus)?;
        if id == 1 {
            corpus.end_sentence();
        }
        if let Some(before) = corpus.open.text().chars().next_back() {
            let mut neighbours = row.form().chars().take(1).chain([before]);
            if self.is_space_due && (self.records_spacing || !neighbours.any(is_unspaced)) {
                corpus.open.push_space();
            }
        }
        self.is_space_due = row.has_space_after();
        self.records_spacing |= !self.is_space_due;
        let starts_paragraph = std::mem::take(&mut self.is_paragraph_due);
        let placement = corpus
            .open
            .placement
            .get_or_insert(Placement { starts_paragraph, touches_next: false });
        placement.touches_next =
            !self.is_space_due || !self.records_spacing && row.form().ends_with(is_unspaced);
        Ok(())
    }

    fn tag<'a>(&self, row: &ConlluLine<'a>, column: CorpusColumn) -> Result<&'a str> {
        self.parser.check_column(column)?;
        // In the other columns, such as FEATS, `_` is a value like any other.
        let is_tag = |tag: &&str| !tag.is_empty() && (*tag != "_" || row.name_of(column).is_none());
        row.field(column).filter(is_tag).ok_or_else(|| {
            error!(Syntax, "{:?} has no {column} tag", row.form()).about(Setting::TagColumn)
        })
    }
}
