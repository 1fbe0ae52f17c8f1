//! Turning a route into words. Dictionary words are emitted as they are, and the HMM cuts the unknown
//! ones.

use std::ops::Range;

use super::lexicon::Lexicon;
use super::route::Position;
use super::trie::with_steps;
use crate::text::engine::hmm::{Decoding, HmmEngine};
use crate::text::engine::interface::Request;
use crate::text::scan::{JiebaRules, Kind, Run, Segment, tag_by_rule};

/// One piece of a route, by its units.
pub(super) enum Step {
    Word(Range<usize>),
    /// Single characters in a row, for the HMM.
    Unknown(Range<usize>),
    /// Single characters that jieba's rules make one word, with its tag.
    ByRule(Range<usize>, &'static str),
}

/// Reads the routes of one run.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, 'g> {
    pub lexicon: &'g Lexicon,
    pub hmm: &'g HmmEngine,
    pub uses_hmm: bool,
    pub request: &'a Request<'a, 'g>,
    pub run: &'a Run,
    pub positions: &'a [Position],
}

impl<'g> Reader<'_, 'g> {
    /// Calls `each` with the words of the route through `units`.
    #[inline(always)]
    pub fn emit(
        &self,
        units: Range<usize>,
        decoding: &mut Option<Box<Decoding>>,
        each: &mut impl FnMut(Segment<'g>),
    ) {
        let joins_latin = !self.uses_hmm && self.lexicon.jieba_rules.is_some();
        let mut start = units.start;
        while start < units.end {
            start = match self.hmm.has_tags() {
                _ if joins_latin => start,
                true => self.emit_dictionary_words::<true>(start..units.end, each),
                false => self.emit_dictionary_words::<false>(start..units.end, each),
            };
            if start < units.end {
                start = self.step(start..units.end, |step| match step {
                    Step::Word(units) => self.word(units).into_iter().for_each(&mut *each),
                    Step::ByRule(units, tag) => each(self.word_by_rule(units, tag)),
                    Step::Unknown(units) => {
                        self.hmm.cut_clause(self.request, self.run, units, decoding, each)
                    }
                });
            }
        }
    }

    /// Emits words until one needs the HMM or a user list, and returns its unit. Most words take this
    /// loop.
    #[inline(never)]
    fn emit_dictionary_words<const HAS_TAGS: bool>(
        &self,
        units: Range<usize>,
        each: &mut impl FnMut(Segment<'g>),
    ) -> usize {
        let positions = &self.positions[..=units.end];
        let all = &self.run.units()[..positions.len()];
        let mut start = units.start;
        while start < positions.len() - 1 {
            let (here, next) = (&positions[start], &positions[start + 1]);
            // One branch tests whether both units are single characters. Two branches would be hard to
            // predict.
            let separators = u16::from(here.is_separator | next.is_separator);
            if (here.len | next.len) + separators == 1 || here.is_marked {
                break;
            }
            if all[start].is(Kind::Space) {
                start += 1;
                continue;
            }
            let end = start + here.len as usize;
            let own = || self.lexicon.base.tag(here.frequency_index);
            let tag = HAS_TAGS.then(|| own().or_else(|| self.tag(start..end))).flatten();
            each(Segment::new(all[start].start()..all[end].start(), tag));
            start = end;
        }
        start
    }

    /// Calls `each` with the steps of the route through `units`.
    pub fn read(&self, mut units: Range<usize>, mut each: impl FnMut(Step)) {
        while !units.is_empty() {
            units.start = self.step(units.clone(), &mut each);
        }
    }

    /// Calls `each` with the first word of the route through `units`, or with the steps of the single
    /// characters that it starts with. Returns where those end.
    #[inline(always)]
    fn step(&self, units: Range<usize>, mut each: impl FnMut(Step)) -> usize {
        let start = units.start;
        let following = self.positions[units.clone()].iter().zip(&self.run.units()[units]);
        let singles = start
            ..start + following.take_while(|(at, unit)| (at.len == 1) & unit.is_decoded()).count();
        if singles.is_empty() {
            let end = start + self.positions[start].len as usize;
            each(Step::Word(start..end));
            return end;
        }
        let is_unknown =
            self.uses_hmm && singles.len() > 1 && !self.is_dictionary_word(singles.clone());
        let has_ascii =
            || self.run.units()[singles.clone()].iter().any(|unit| unit.first().is_ascii());
        match self.lexicon.jieba_rules.filter(|_| has_ascii()) {
            Some(rules) if is_unknown => self.divide(rules, singles.clone(), &mut each),
            Some(_) if !self.uses_hmm => self.join_latin(singles.clone(), &mut each),
            _ if is_unknown => each(Step::Unknown(singles.clone())),
            _ => singles.clone().for_each(|unit| each(Step::Word(unit..unit + 1))),
        }
        singles.end
    }

    #[inline(never)]
    fn divide(&self, rules: JiebaRules, singles: Range<usize>, each: &mut dyn FnMut(Step)) {
        rules.divide(self.run.units(), singles, &mut |units, tag| match tag {
            None => each(Step::Unknown(units)),
            Some(tag) => each(Step::ByRule(units, tag)),
        });
    }

    /// Under jieba's rules without its HMM, single letters and digits in a row are still one word.
    #[inline(never)]
    fn join_latin(&self, mut singles: Range<usize>, each: &mut dyn FnMut(Step)) {
        let is_latin = |&unit: &usize| self.run.units()[unit].first().is_ascii_alphanumeric();
        while !singles.is_empty() {
            let latin = singles.clone().take_while(is_latin).count();
            let word = singles.start..singles.start + latin.max(1);
            singles.start = word.end;
            each(if latin > 0 { Step::ByRule(word, "eng") } else { Step::Word(word) });
        }
    }

    pub fn word_by_rule(&self, units: Range<usize>, tag: &'static str) -> Segment<'g> {
        Segment::new(self.run.bytes(units), self.hmm.has_tags().then_some(tag))
    }

    pub fn tag_of(&self, bytes: Range<usize>) -> Option<&'g str> {
        tag_of(self.lexicon, self.hmm, &self.request.spelling()[bytes])
    }

    #[inline(always)]
    fn is_dictionary_word(&self, units: Range<usize>) -> bool {
        let base = &self.lexicon.base;
        let own = &self.run.units()[units.clone()];
        if self.positions[units.start].is_marked || own.iter().any(|unit| unit.may_be_long()) {
            return self.lexicon.has(&self.request.spelling()[self.run.bytes(units)]);
        }
        with_steps!(base.words, |steps| {
            let characters = own.iter().map(|unit| steps.character(unit.code_point()));
            base.is_word(steps.frequency_index_of(characters))
        })
    }

    /// A word of a route, unless it is white space.
    #[inline(never)]
    pub fn word(&self, units: Range<usize>) -> Option<Segment<'g>> {
        let may_have_tag = self.hmm.has_tags() | self.positions[units.start].is_marked;
        let tag = if may_have_tag { self.tag(units.clone()) } else { None };
        let is_space = units.len() == 1 && self.run.units()[units.start].is(Kind::Space);
        (!is_space).then(|| Segment::new(self.run.bytes(units), tag))
    }

    #[inline(never)]
    fn tag(&self, units: Range<usize>) -> Option<&'g str> {
        let position = &self.positions[units.start];
        let bytes = self.run.bytes(units.clone());
        if position.is_separator {
            let is_word = self.run.units()[units.start].may_be_long();
            return self
                .hmm
                .has_tags()
                .then(|| if is_word { tag_by_rule(&self.request.text[bytes]) } else { "x" });
        }
        let own = self
            .lexicon
            .base
            .tag(position.frequency_index)
            .filter(|_| units.len() == usize::from(position.len));
        own.or_else(|| self.tag_of(bytes))
    }
}

/// The tag of a word that did not come from the HMM. If the HMM has no tags, only user words have any.
pub(super) fn tag_of<'g>(lexicon: &'g Lexicon, hmm: &'g HmmEngine, word: &str) -> Option<&'g str> {
    if !hmm.has_tags() {
        return lexicon.user_lists.tag(word);
    }
    lexicon.tag(word).or_else(|| {
        if lexicon.jieba_rules.is_some() {
            return Some("x");
        }
        // jieba tags an unknown single character as `x`, like punctuation.
        let is_word = word.chars().nth(1).is_some() || lexicon.has(word);
        Some(is_word.then(|| hmm.guess_tag(word)).flatten().unwrap_or_else(|| tag_by_rule(word)))
    })
}
