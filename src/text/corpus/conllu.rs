//! Parsing the lines of CoNLL-U and CoNLL-X, and reading them into sentences.

use std::fmt;

use super::collector::Collector;
use super::format::{CorpusColumn, TagColumn, TagSource};
use super::sentence::{Placement, Sentence};
use crate::error::{Result, Setting, error};
use crate::text::fold::is_unspaced;

const MAX_COLUMNS: usize = 1000;

/// Where the columns stand, counted from 0.
#[derive(Clone, Copy, Debug)]
struct Layout {
    count: usize,
    id: Option<usize>,
    form: usize,
    lemma: Option<usize>,
    upos: Option<usize>,
    xpos: Option<usize>,
    feats: Option<usize>,
    misc: Option<usize>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            count: 10,
            id: Some(0),
            form: 1,
            lemma: Some(2),
            upos: Some(3),
            xpos: Some(4),
            feats: Some(5),
            misc: Some(9),
        }
    }
}

impl Layout {
    /// The layout that a `# global.columns` comment gives.
    fn declared(names: &str) -> Result<Self> {
        let find = |name| names.split_whitespace().position(|n| n.eq_ignore_ascii_case(name));
        let count = names.split_whitespace().count();
        if count > MAX_COLUMNS {
            return Err(error!(LimitExceeded, "too many columns: the limit is {MAX_COLUMNS}"));
        }
        let form = find("FORM").ok_or_else(|| error!(Syntax, "global.columns has no FORM"))?;
        let (upos, xpos) = (find("UPOS").or(find("UPOSTAG")), find("XPOS").or(find("XPOSTAG")));
        Ok(Self {
            count,
            id: find("ID"),
            form,
            lemma: find("LEMMA"),
            upos,
            xpos,
            feats: find("FEATS"),
            misc: find("MISC"),
        })
    }

    /// Where LEMMA, XPOS and FEATS stand.
    fn analysis(&self) -> [Option<usize>; 3] {
        [self.lemma, self.xpos, self.feats]
    }

    /// Where `column` stands, if it can hold tags.
    fn tag_index(&self, column: CorpusColumn) -> Option<usize> {
        let index = match column {
            CorpusColumn::Named(TagColumn::Upos) => self.upos?,
            CorpusColumn::Named(TagColumn::Xpos) => self.xpos?,
            CorpusColumn::Number(number) => number.get() - 1,
        };
        (index < self.count && index != self.form && Some(index) != self.id).then_some(index)
    }
}

/// The value of the comment `# key = value`.
fn comment<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let after_key = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix(key)?;
    Some(after_key.trim_start().strip_prefix('=')?.trim())
}

/// Whether `line` is `# newpar` or `# newdoc`, with an ID or without.
fn starts_paragraph(line: &str) -> bool {
    let key = line
        .trim_start_matches('\u{feff}')
        .trim_start()
        .strip_prefix('#')
        .and_then(|rest| rest.split([' ', '=']).find(|part| !part.is_empty()));
    matches!(key, Some("newpar" | "newdoc"))
}

/// Parses the lines of a CoNLL-U file in order, with the columns that `# global.columns` declares.
#[derive(Clone, Debug, Default)]
pub struct ConlluParser {
    layout: Layout,
    is_in_sentence: bool,
}

impl ConlluParser {
    /// Whether a text that starts with `lines` is CoNLL-U or CoNLL-X: it declares its columns, or
    /// its first row has an ID and ten columns.
    pub fn recognizes<'a>(lines: impl IntoIterator<Item = &'a str>) -> bool {
        for line in lines {
            match ConlluLine::parse(line) {
                _ if comment(line, "global.columns").is_some() => return true,
                Ok(line) if line.fields.is_empty() => {}
                row => return row.is_ok(),
            }
        }
        false
    }

    /// Checks the next line, which has no line ending.
    pub fn parse<'a>(&mut self, line: &'a str) -> Result<ConlluLine<'a>> {
        // Files that were joined end to end keep their byte-order marks.
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.contains('\r') {
            return Err(error!(
                Syntax,
                "a carriage return inside a line: end lines with LF or CRLF"
            ));
        }
        if let Some(names) = comment(line, "global.columns") {
            self.layout = Layout::declared(names)?;
        }
        let (layout, fields) = (self.layout, Vec::new());
        let mut parsed = ConlluLine { line, fields, id: Id::None, layout, confidence: None };
        self.is_in_sentence &= !line.is_empty();
        let found = line.bytes().filter(|&byte| byte == b'\t').count() + 1;
        let may_be_word = layout.form == 0 && found == layout.count && found > 1;
        if line.is_empty() || (line.starts_with('#') && !may_be_word) {
            return Ok(parsed);
        }
        if found != layout.count {
            return Err(error!(
                Syntax,
                "a CoNLL-U row has {} columns separated by tabs, but this has {found}",
                layout.count
            ));
        }
        parsed.fields.extend(line.split('\t').map(str::trim));
        if parsed.fields[layout.form].is_empty() {
            return Err(error!(Syntax, "the FORM column is empty"));
        }
        parsed.id = match layout.id {
            Some(index) => Id::parse(parsed.fields[index])?,
            None => Id::Word(1 + u64::from(self.is_in_sentence)),
        };
        self.is_in_sentence = true;
        Ok(parsed)
    }

    /// Fails unless the rows have `column`, and it can hold tags.
    pub fn check_column(&self, column: impl Into<CorpusColumn>) -> Result<()> {
        let column = column.into();
        self.layout.tag_index(column).map(drop).ok_or_else(|| {
            error!(InvalidOption, "these rows have no {column} for tags").about(Setting::TagColumn)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Id {
    Word(u64),
    /// A multiword token, with its first word and its last.
    Range(u64, u64),
    /// A comment, an empty node, or nothing.
    None,
}

impl Id {
    fn parse(id: &str) -> Result<Self> {
        let number = |text: &str| {
            let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
            let number = text.parse().ok().filter(|_| is_plain);
            number.ok_or_else(|| error!(Syntax, "{id:?} is not a CoNLL-U ID"))
        };
        match (id.split_once('-'), id.split_once('.')) {
            (Some((first, last)), _) => Ok(Self::Range(number(first)?, number(last)?)),
            (_, Some((word, node))) => number(word).and(number(node)).map(|_| Self::None),
            _ => number(id).map(Self::Word),
        }
    }
}

/// One line of a CoNLL-U file, which can be written back with a tag filled in.
///
/// ```
/// use hmmkit::text::{ConlluLine, TagColumn};
///
/// let line = ConlluLine::parse("1\tHello\t_\t_\t_\t_\t_\t_\t_\t_")?;
/// assert_eq!(line.word(), Some("Hello"));
/// assert!(line.with_tag(TagColumn::Upos, "INTJ").to_string().starts_with("1\tHello\t_\tINTJ\t"));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConlluLine<'a> {
    line: &'a str,
    fields: Vec<&'a str>,
    id: Id,
    layout: Layout,
    confidence: Option<f64>,
}

impl<'a> ConlluLine<'a> {
    /// Checks a line of the usual ten columns, without its line ending.
    pub fn parse(line: &'a str) -> Result<Self> {
        ConlluParser::default().parse(line)
    }

    /// Whether this is the first word of a sentence: its ID is 1.
    pub fn is_first_word(&self) -> bool {
        self.id == Id::Word(1)
    }

    /// The word, which may hold spaces. Comments, multiword ranges and empty nodes have none.
    pub fn word(&self) -> Option<&'a str> {
        matches!(self.id, Id::Word(_)).then(|| self.form())
    }

    /// This line with `tag` in `column`, if it is a word's and has that column.
    #[must_use]
    pub fn with_tag(mut self, column: impl Into<CorpusColumn>, tag: &'a str) -> Self {
        if let Some(index) = self.word().and(self.layout.tag_index(column.into())) {
            self.fields[index] = tag;
        }
        self
    }

    /// This line with `Confidence=…` in its MISC column, if it is a word's and has that column.
    #[must_use]
    pub fn with_confidence(self, confidence: f64) -> Self {
        Self { confidence: Some(confidence), ..self }
    }

    /// Whether this is a row with a MISC column.
    pub fn has_misc(&self) -> bool {
        self.misc().is_some()
    }

    fn form(&self) -> &'a str {
        self.fields[self.layout.form]
    }

    /// What a word's row has in `column`, which may be `_`.
    pub(super) fn field(&self, column: CorpusColumn) -> Option<&'a str> {
        self.word().and(self.layout.tag_index(column)).map(|index| self.fields[index])
    }

    /// A word's LEMMA, XPOS and FEATS, with `_` for any that it lacks.
    fn analysis(&self) -> [&'a str; 3] {
        let cells = self.layout.analysis().map(|index| self.cell(index?));
        cells.map(|cell| cell.filter(|cell| !cell.is_empty()).unwrap_or("_"))
    }

    /// This word's row with those of LEMMA, XPOS and FEATS that are given.
    pub(in crate::text) fn with_analysis(mut self, cells: [Option<&'a str>; 3]) -> Self {
        for pair in self.layout.analysis().into_iter().zip(cells) {
            if let (Some(index), Some(cell)) = pair {
                self.fields[index] = cell;
            }
        }
        self
    }

    pub(in crate::text) fn cell(&self, index: usize) -> Option<&'a str> {
        self.fields.get(index).copied()
    }

    /// The name of `column`, if it is UPOS or XPOS.
    fn name_of(&self, column: CorpusColumn) -> Option<TagColumn> {
        let index = self.layout.tag_index(column);
        let names = [TagColumn::Upos, TagColumn::Xpos];
        names.into_iter().find(|&name| self.layout.tag_index(name.into()) == index)
    }

    fn has_space_after(&self) -> bool {
        self.misc().is_none_or(|misc| !misc.split('|').any(|item| item == "SpaceAfter=No"))
    }

    fn misc(&self) -> Option<&'a str> {
        self.fields.get(self.layout.misc?).copied()
    }
}

impl fmt::Display for ConlluLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.word().is_none() {
            return f.write_str(self.line);
        }
        for (index, field) in self.fields.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\t" })?;
            let Some(confidence) = self.confidence.filter(|_| Some(index) == self.layout.misc)
            else {
                f.write_str(field)?;
                continue;
            };
            let mut kept =
                field.split('|').filter(|item| *item != "_" && !item.starts_with("Confidence="));
            kept.try_for_each(|item| write!(f, "{item}|"))?;
            write!(f, "Confidence={confidence:.4}")?;
        }
        Ok(())
    }
}

/// Reads the lines of a file into a corpus.
#[derive(Default)]
pub(super) struct Conllu {
    parser: ConlluParser,
    /// Where the tags are, if they are wanted.
    column: Option<CorpusColumn>,
    multiword: Option<OpenMultiword>,
    /// Whether the previous token lacks `SpaceAfter=No`.
    is_space_due: bool,
    /// Whether `# newpar` or `# newdoc` has been read since the previous token.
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
        Self { column, ..Self::default() }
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
                    let tag_index = row.layout.tag_index(column).unwrap_or_default();
                    corpus.add_features(tag_index, |index| row.cell(index))?;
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

    /// Ends the previous token, and its sentence if `id` is 1, and adds the space between the two.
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
