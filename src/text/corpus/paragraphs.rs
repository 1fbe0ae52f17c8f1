//! The running text that the sentences of a treebank were taken from.

use super::sentence::Sentence;

/// The sentences of each paragraph.
pub(in crate::text) fn paragraphs<'c, 's>(
    corpus: &'c [&'s Sentence],
) -> impl Iterator<Item = &'c [&'s Sentence]> {
    corpus.chunk_by(|_, next| next.placement.is_some_and(|placement| !placement.starts_paragraph))
}

/// The text of `sentences` in a row, and the byte at which each starts.
pub(in crate::text) fn running_text(sentences: &[&Sentence]) -> (String, Vec<usize>) {
    let mut text = String::new();
    let mut starts = Vec::new();
    for sentence in sentences {
        starts.push(text.len());
        text += sentence.text();
        if sentence.placement.is_none_or(|placement| !placement.touches_next) {
            text.push(' ');
        }
    }
    (text, starts)
}
