//! Writing a sentence of CoNLL-U from plain words.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use crate::text::fold::unwrapped;

/// A token as the text has it, with its words: itself, or those of a multiword token.
pub(in crate::text) struct TokenRow<'a, W> {
    pub form: &'a str,
    /// Whether the next token follows without a space.
    pub touches_next: bool,
    /// The white space after it, if that is to be recorded and is not one plain space.
    pub spaces_after: Option<&'a str>,
    pub confidence: Option<f64>,
    pub is_multiword: bool,
    pub words: W,
}

/// A word's columns. An empty one is written as `_`.
#[derive(Clone, Copy, Default)]
pub(in crate::text) struct WordRow<'a> {
    pub form: &'a str,
    pub lemma: &'a str,
    pub upos: &'a str,
    pub xpos: &'a str,
    pub feats: &'a str,
}

/// Writes nothing if there are no tokens.
pub(in crate::text) fn write_sentence<'a, W: Iterator<Item = WordRow<'a>> + Clone>(
    output: &mut impl Write,
    id: usize,
    tokens: impl Iterator<Item = TokenRow<'a, W>> + Clone,
) -> io::Result<()> {
    if tokens.clone().next().is_none() {
        return Ok(());
    }
    write!(output, "# sent_id = {id}\n# text = ")?;
    let mut space = "";
    for token in tokens.clone() {
        write!(output, "{space}{}", Field(token.form))?;
        space = if token.touches_next { "" } else { " " };
    }
    writeln!(output)?;
    let mut number = 1;
    for token in tokens {
        let mut misc: &str = &token.misc();
        if token.is_multiword {
            let last = number + token.words.clone().count() - 1;
            let form = Field(token.form);
            writeln!(output, "{number}-{last}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}")?;
            misc = "_";
        }
        for word in token.words {
            let [form, lemma, upos, xpos, feats] =
                [word.form, word.lemma, word.upos, word.xpos, word.feats].map(Field);
            // UD's evaluator reads only trees, so every word hangs from the first.
            let head = if number == 1 { "0\troot" } else { "1\tdep" };
            writeln!(
                output,
                "{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t{feats}\t{head}\t_\t{misc}"
            )?;
            number += 1;
        }
    }
    writeln!(output)
}

impl<W> TokenRow<'_, W> {
    fn misc(&self) -> Cow<'static, str> {
        let spacing: Cow<str> = match self.spaces_after {
            _ if self.touches_next => "SpaceAfter=No".into(),
            Some(spaces) => {
                spaces.chars().fold("SpacesAfter=".to_owned(), |text, c| text + &escape(c)).into()
            }
            None => "_".into(),
        };
        match self.confidence {
            None => spacing,
            Some(p) if spacing == "_" => format!("Confidence={p:.4}").into(),
            Some(p) => format!("Confidence={p:.4}|{spacing}").into(),
        }
    }
}

/// White space as the tools of Universal Dependencies see it. They are written in Python, which
/// counts ASCII's four separators too.
pub(in crate::text) fn is_space(c: char) -> bool {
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
