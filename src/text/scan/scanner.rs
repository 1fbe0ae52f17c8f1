//! Dividing a text into runs for the decoder, and tokens that rules decide.

use super::alphabet::{ALONE, Alphabet, Class, Signs};
use super::rules::{stands_alone, tag_by_rule, token_by_rule, word_len};
use super::run::Run;
use crate::text::engine::dictionary::Router;
use crate::text::engine::hmm::decode::Chain;
use crate::text::engine::trained::Trained;
use crate::text::segmenter::text::{Span, Text};
use crate::text::segmenter::token::Token;

/// What the positions of a run are, and where their emission scores come from.
pub(crate) enum Units {
    /// The characters of a model's own scripts, which are its symbols.
    Characters(Alphabet),
    Trained(Trained),
}

pub(crate) enum Piece<'t, 'g> {
    Token(Token<'t, 'g>),
    /// The scanner has filled the run that it was given.
    Run,
}

/// Gives the pieces of a text in order.
pub(crate) struct Scanner<'a, 't, 'g> {
    units: &'a Units,
    chain: &'g Chain,
    /// A dictionary's runs also take what its words may hold, such as the `T` of `T恤`.
    router: Option<Router<'g>>,
    signs: Signs,
    text: &'a Text<'t, 'g>,
    pub at: usize,
    /// Up to here, the text is known to be cut by rule.
    by_rule_until: usize,
    /// The caller's spans from the next one that cannot stay inside a run.
    spans: &'a [Span<'g>],
}

impl<'a, 't, 'g> Scanner<'a, 't, 'g> {
    #[inline(always)]
    pub fn new(
        units: &'a Units,
        chain: &'g Chain,
        router: Option<Router<'g>>,
        text: &'a Text<'t, 'g>,
    ) -> Self {
        let mut scanner = Self {
            units,
            chain,
            router,
            signs: Signs::End,
            text,
            at: 0,
            by_rule_until: 0,
            spans: &text.spans,
        };
        scanner.pass_decodable_spans();
        scanner
    }

    /// Lets a dictionary's runs hold many clauses, where that changes no token of the best route.
    #[inline(always)]
    pub fn joining_clauses(self) -> Self {
        let is_safe = |router: Router| !router.lexicon.uses_signs && !router.chain.roles.has_tags;
        let joins = self.router.is_some_and(is_safe) && !self.text.is_marked();
        Self { signs: if joins { Signs::GoOn } else { Signs::End }, ..self }
    }

    #[inline(always)]
    pub fn next_piece(&mut self, run: &mut Run) -> Option<Piece<'t, 'g>> {
        loop {
            let mut limit =
                self.spans.first().map_or(self.text.text.len(), |span| span.bytes.start);
            if self.at == limit {
                let span = self.spans.split_off_first()?;
                return Some(self.take_span(span));
            }
            if self.router.is_some() && self.text.is_marked() {
                limit = self.text.next_boundary(self.at);
            }
            let piece = match self.units {
                Units::Characters(alphabet) => {
                    self.scan_characters(alphabet, &self.text.text[..limit], run)
                }
                Units::Trained(trained) => self.scan_chunk(trained, limit, run),
            };
            if let Some(Piece::Run) = piece
                && self.text.is_marked()
            {
                run.constrain(self.text, &self.chain.roles);
            }
            if piece.is_some() {
                return piece;
            }
        }
    }

    #[inline(always)]
    fn token_until(&mut self, end: usize, tag: Option<&'g str>) -> Piece<'t, 'g> {
        let start = std::mem::replace(&mut self.at, end);
        Piece::Token(token_by_rule(self.text.text, start..end, tag, self.chain.roles.has_tags))
    }

    #[cold]
    fn take_span(&mut self, span: &Span<'g>) -> Piece<'t, 'g> {
        self.pass_decodable_spans();
        let word = &self.text.text[span.bytes.clone()];
        let tag = span.tag.or_else(|| match self.router {
            Some(router) => router.tag(word),
            // The rules would tag a name with a dot in it as they tag a sign.
            None => (tag_by_rule(word) == "x").then(|| self.chain.guess_tag(word)).flatten(),
        });
        self.token_until(span.bytes.end, tag)
    }

    /// Takes a run, a word by rule, or white space, which makes no piece.
    #[inline(always)]
    fn scan_characters(
        &mut self,
        alphabet: &Alphabet,
        source: &str,
        run: &mut Run,
    ) -> Option<Piece<'t, 'g>> {
        let router = self.router;
        let is_used = |c: char| router.is_some_and(|router| router.lexicon.uses(c));
        run.clear();
        loop {
            if self.at >= self.by_rule_until {
                self.at = run.extend(alphabet, source, self.at, self.signs);
            }
            let Some(next) = source[self.at..].chars().next() else { break };
            let (may_join, is_space) = (is_used(next), next.is_whitespace());
            let goes_on = self.signs == Signs::GoOn && !is_space && run.has_room_for_a_clause();
            if run.len() > 0 && !may_join && !goes_on {
                break;
            }
            let end =
                if is_space { self.at + next.len_utf8() } else { self.word_end(alphabet, source) };
            if may_join && source[self.at..end].chars().all(is_used) {
                run.push_by_rule(std::mem::replace(&mut self.at, end));
            } else if goes_on {
                run.push(std::mem::replace(&mut self.at, end), ALONE);
            } else if run.len() > 0 {
                break;
            } else if is_space {
                self.at = end;
                return None;
            } else {
                return Some(self.token_until(end, None));
            }
        }
        run.end_at(self.at);
        Some(Piece::Run)
    }

    /// Where the word by rule ends that starts here.
    #[inline(always)]
    fn word_end(&mut self, alphabet: &Alphabet, source: &str) -> usize {
        if self.at >= self.by_rule_until {
            // Most are plain numbers and Latin words, between Han and its signs.
            let rest = &source.as_bytes()[self.at..];
            let len = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            let next = rest[len..]
                .first_chunk()
                .copied()
                .and_then(alphabet.three_byte_symbols(Signs::GoOn));
            if len > 0 && next.is_some() && !alphabet.has_ascii && !self.text.is_marked() {
                return self.at + len;
            }
            let (mut end, mut count, is_alone) = (self.at, 0, stands_alone(source, self.at));
            while let Some((class, next)) = alphabet.class_at(source, end) {
                match class {
                    Class::Other if count > 0 && (is_alone || stands_alone(source, end)) => break,
                    Class::Joined | Class::Other => (end, count) = (next, count + 1),
                    Class::Space | Class::Decoded(_) => break,
                }
            }
            if count == 1 {
                return end;
            }
            self.by_rule_until = end;
        }
        let limit = self.text.next_boundary(self.at).min(self.by_rule_until);
        self.at + word_len(&source[self.at..limit])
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
            _ if self.router.is_some() => false,
            Units::Trained(_) => !word.contains(char::is_whitespace),
            Units::Characters(alphabet) => {
                word.chars().all(|c| matches!(alphabet.class(c), Class::Decoded(_)))
            }
        };
        let has_tag = |tag| !self.chain.roles.has_tags || self.chain.roles.with_tag(tag).is_some();
        is_in_run && span.tag.is_none_or(has_tag)
    }
}
