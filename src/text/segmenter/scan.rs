//! Dividing a text into runs for the decoder, and tokens that rules decide.

use super::alphabet::{Alphabet, Class};
use super::marks::{Span, Text};
use super::roles::StateRoles;
use super::rules::{stands_alone, token_by_rule, word_len};
use super::run::Run;
use super::token::Token;
use super::trained::Trained;

/// What the positions of a run are, and where their emission scores come from.
pub(super) enum Units {
    /// The characters of a model's own scripts, which are its symbols.
    Characters(Alphabet),
    Trained(Trained),
}

pub(super) enum Piece<'t, 'g> {
    Token(Token<'t, 'g>),
    /// The scanner has filled the run that it was given.
    Run,
}

/// Gives the pieces of a text in order.
pub(super) struct Scanner<'a, 't, 'g> {
    units: &'a Units,
    roles: &'a StateRoles,
    text: &'a Text<'t, 'g>,
    at: usize,
    /// Up to here, the text is known to be cut by rule.
    by_rule_until: usize,
    /// The caller's spans from the next one that cannot stay inside a run.
    spans: &'a [Span<'g>],
}

impl<'a, 't, 'g> Scanner<'a, 't, 'g> {
    #[inline(always)]
    pub fn new(units: &'a Units, roles: &'a StateRoles, text: &'a Text<'t, 'g>) -> Self {
        let mut scanner = Self { units, roles, text, at: 0, by_rule_until: 0, spans: &text.spans };
        scanner.pass_decodable_spans();
        scanner
    }

    #[inline(always)]
    pub fn next_piece(&mut self, run: &mut Run) -> Option<Piece<'t, 'g>> {
        loop {
            let source = self.text.text;
            if self.at < self.by_rule_until {
                let end = self.text.next_boundary(self.at).min(self.by_rule_until);
                return Some(self.token_until(self.at + word_len(&source[self.at..end]), None));
            }
            let limit = self.spans.first().map_or(source.len(), |span| span.bytes.start);
            if self.at == limit {
                let span = self.spans.split_off_first()?;
                self.pass_decodable_spans();
                return Some(self.token_until(span.bytes.end, span.tag));
            }
            let piece = match self.units {
                Units::Characters(alphabet) => {
                    self.scan_characters(alphabet, &source[..limit], run)
                }
                Units::Trained(trained) => self.scan_chunk(trained, limit, run),
            };
            if let Some(Piece::Run) = piece
                && self.text.is_marked()
            {
                run.constrain(self.text, self.roles);
            }
            if piece.is_some() {
                return piece;
            }
        }
    }

    #[inline(always)]
    fn token_until(&mut self, end: usize, tag: Option<&'g str>) -> Piece<'t, 'g> {
        let start = std::mem::replace(&mut self.at, end);
        Piece::Token(token_by_rule(self.text.text, start..end, tag, self.roles.has_tags))
    }

    /// Takes a run of the alphabet's characters, a lone character of another kind, or white space,
    /// or else finds how far the text is cut by rule.
    #[inline(always)]
    fn scan_characters(
        &mut self,
        alphabet: &Alphabet,
        source: &str,
        run: &mut Run,
    ) -> Option<Piece<'t, 'g>> {
        self.at = run.fill(alphabet, source, self.at);
        if run.len() > 0 {
            return Some(Piece::Run);
        }
        let (mut end, mut count, mut is_alone) = (self.at, 0, false);
        while let Some((class, next)) = alphabet.class_at(source, end) {
            match class {
                Class::Space if count == 0 => (self.at, end) = (next, next),
                Class::Joined => (end, count) = (next, count + 1),
                Class::Other if count == 0 => {
                    (is_alone, end, count) = (stands_alone(source, end), next, 1)
                }
                Class::Other if is_alone || stands_alone(source, end) => break,
                Class::Other => (end, count) = (next, count + 1),
                Class::Space | Class::Decoded(_) => break,
            }
        }
        self.by_rule_until = end;
        (count == 1).then(|| self.token_until(end, None))
    }

    /// Takes the next stretch without white space, if there is one before `limit`.
    fn scan_chunk(
        &mut self,
        trained: &Trained,
        limit: usize,
        run: &mut Run,
    ) -> Option<Piece<'t, 'g>> {
        let end = run.fill_scored(trained, self.text, self.at..limit);
        self.at = end.unwrap_or(limit);
        end.map(|_| Piece::Run)
    }

    #[inline(always)]
    fn pass_decodable_spans(&mut self) {
        while self.spans.first().is_some_and(|span| self.can_decode(span)) {
            self.spans = &self.spans[1..];
        }
    }

    /// Whether a span can stay inside a run, where it gives its neighbours their context.
    fn can_decode(&self, span: &Span) -> bool {
        let word = &self.text.text[span.bytes.clone()];
        let is_in_run = match self.units {
            Units::Trained(_) => !word.contains(char::is_whitespace),
            Units::Characters(alphabet) => {
                word.chars().all(|c| matches!(alphabet.class(c), Class::Decoded(_)))
            }
        };
        let has_tag = |tag| !self.roles.has_tags || self.roles.with_tag(tag).is_some();
        is_in_run && span.tag.is_none_or(has_tag)
    }
}
