//! Dividing a text into runs for the decoder, and tokens that rules decide.

use std::ops::Range;

use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::alphabet::{Alphabet, Class};
use super::marks::{Span, Text};
use super::run::Run;
use super::{Emissions, Segmenter, Token};

/// Takes the pieces of a text, in order.
pub(super) trait Sink<'t, 'g> {
    fn token(&mut self, token: Token<'t, 'g>);

    fn run(&mut self, run: &mut Run);
}

impl Segmenter {
    #[inline(always)]
    pub(super) fn scan<'t, 'g>(
        &self,
        text: &Text<'t, 'g>,
        run: &mut Run,
        sink: &mut impl Sink<'t, 'g>,
    ) {
        let mut start = 0;
        for span in text.spans.iter().filter(|span| !self.can_decode(text, span)) {
            self.scan_part(text, start..span.bytes.start, run, sink);
            sink.token(self.token_by_rule(text.text, span.bytes.clone(), span.tag));
            start = span.bytes.end;
        }
        self.scan_part(text, start..text.text.len(), run, sink);
    }

    /// Whether a span can stay inside a run, where it gives its neighbours their context.
    fn can_decode(&self, text: &Text, span: &Span) -> bool {
        let word = &text.text[span.bytes.clone()];
        let is_in_run = match &self.emissions {
            Emissions::Trained(_) => !word.contains(char::is_whitespace),
            Emissions::Listed(alphabet) => {
                word.chars().all(|c| matches!(alphabet.class(c), Class::Decoded(_)))
            }
        };
        is_in_run
            && span.tag.is_none_or(|tag| !self.has_tags() || self.roles.with_tag(tag).is_some())
    }

    #[inline(always)]
    fn scan_part<'t, 'g>(
        &self,
        text: &Text<'t, 'g>,
        bytes: Range<usize>,
        run: &mut Run,
        sink: &mut impl Sink<'t, 'g>,
    ) {
        match &self.emissions {
            Emissions::Listed(alphabet) => self.scan_characters(alphabet, text, bytes, run, sink),
            Emissions::Trained(trained) => {
                for chunk in unspaced_chunks(text.text, bytes) {
                    trained.fill(text, chunk, run);
                    sink.run(run);
                }
            }
        }
    }

    #[inline(always)]
    fn scan_characters<'t, 'g>(
        &self,
        alphabet: &Alphabet,
        text: &Text<'t, 'g>,
        bytes: Range<usize>,
        run: &mut Run,
        sink: &mut impl Sink<'t, 'g>,
    ) {
        let (source, mut at) = (&text.text[..bytes.end], bytes.start);
        while at < source.len() {
            run.clear();
            loop {
                at = run.push_three_byte_symbols(alphabet, source.as_bytes(), at);
                match alphabet.class_at(source, at) {
                    Some((Class::Decoded(symbol), next)) => {
                        run.push(std::mem::replace(&mut at, next), symbol)
                    }
                    Some((Class::Joined, next)) if run.len() > 0 => at = next,
                    _ => break,
                }
            }
            if run.len() > 0 {
                run.end_at(at);
                sink.run(run);
            }
            if at == source.len() {
                return;
            }

            let (start, mut count) = (at, 0);
            let after = loop {
                match alphabet.class_at(source, at) {
                    Some((Class::Joined | Class::Other, next)) => (at, count) = (next, count + 1),
                    Some((Class::Space, next)) => break next,
                    _ => break at,
                }
            };
            match count {
                0 => {}
                1 => sink.token(self.token_by_rule(source, start..at, None)),
                _ => self.cut_by_unicode(text, start..at, sink),
            }
            at = after;
        }
    }

    fn cut_by_unicode<'t, 'g>(
        &self,
        text: &Text<'t, 'g>,
        bytes: Range<usize>,
        sink: &mut impl Sink<'t, 'g>,
    ) {
        for part in text.parts(bytes) {
            let source = &text.text[part.clone()];
            if source.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                sink.token(self.token_by_rule(text.text, part, None));
                continue;
            }
            for (at, word) in source.split_word_bound_indices() {
                let start = part.start + at;
                sink.token(self.token_by_rule(text.text, start..start + word.len(), None));
            }
        }
    }

    /// A token that the decoder has no say in.
    #[inline(always)]
    pub(super) fn token_by_rule<'t, 'g>(
        &self,
        text: &'t str,
        bytes: Range<usize>,
        tag: Option<&'g str>,
    ) -> Token<'t, 'g> {
        let by_rule = || self.has_tags().then(|| tag_by_rule(&text[bytes.clone()]));
        Token::new(&text[bytes.clone()], bytes.start, tag.or_else(by_rule))
    }
}

/// jieba's tags for what is not Han.
fn tag_by_rule(word: &str) -> &'static str {
    const KEYCAP: char = '\u{20e3}';
    if word.contains(|c: char| c.is_alphabetic() && c.script() == Script::Latin) {
        "eng"
    } else if word.starts_with(char::is_numeric)
        && !word.contains(|c: char| c.is_alphabetic() || c == KEYCAP)
    {
        "m"
    } else {
        "x"
    }
}

/// The stretches of `bytes` that have no white space in them.
pub(super) fn unspaced_chunks(
    text: &str,
    bytes: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    text[bytes].split_whitespace().map(|chunk| {
        let start = chunk.as_ptr().addr() - text.as_ptr().addr();
        start..start + chunk.len()
    })
}
