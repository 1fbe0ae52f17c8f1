//! The DAG engine: it scans a run of text, finds the best route through its words, and emits them.

use std::ops::Range;
use std::sync::Arc;

use super::alternatives::Routes;
use super::confidence::clause_posteriors;
use super::full_mode::{all_words, all_words_like_jieba};
use super::lexicon::{Base, Lexicon};
use super::reader::{Reader, tag_of};
use super::route::Route;
use crate::SearchOptions;
use crate::error::Result;
use crate::lattice::Lattice;
use crate::text::engine::hmm::{self, HmmEngine};
use crate::text::engine::interface::{self, Engine, Part, Request};
use crate::text::scan::{JiebaRules, Run, Segment};
use crate::text::words::WordList;

/// Cloning is cheap, since the dictionary and the HMM are shared.
#[derive(Clone, Debug)]
pub(crate) struct DagEngine {
    pub lexicon: Lexicon,
    pub hmm: Arc<HmmEngine>,
    /// Without it, consecutive single characters stay single.
    pub uses_hmm: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Buffers {
    pub hmm: hmm::Buffers,
    route: Route,
    lattice: Option<Box<Lattice<()>>>,
}

impl DagEngine {
    pub(super) fn new(mut base: Base, hmm: Arc<HmmEngine>) -> Self {
        if base.len == 0 {
            base.folding = hmm.folding;
        }
        Self { lexicon: Lexicon::new(Arc::new(base), None), hmm, uses_hmm: true }
    }

    /// This engine with an empty dictionary and no user words.
    pub fn emptied(&self) -> Result<Self> {
        let base = Base::new(Vec::new(), &self.hmm.alphabet, None)?;
        let mut emptied = Self::new(base, Arc::clone(&self.hmm));
        emptied.lexicon.jieba_rules = self.lexicon.jieba_rules;
        Ok(Self { uses_hmm: self.uses_hmm, ..emptied })
    }

    /// This engine under jieba's own rules, without the user's words.
    pub fn like_jieba(&self) -> Self {
        let mut engine = self.without_user_words();
        let rules = if self.hmm.has_tags() { JiebaRules::Posseg } else { JiebaRules::Cut };
        engine.lexicon.jieba_rules = Some(rules);
        engine
    }

    pub fn without_hmm(&self) -> Self {
        Self { uses_hmm: false, ..self.clone() }
    }

    pub fn without_user_words(&self) -> Self {
        let lexicon = Lexicon::new(Arc::clone(&self.lexicon.base), self.lexicon.jieba_rules);
        Self { lexicon, hmm: Arc::clone(&self.hmm), uses_hmm: self.uses_hmm }
    }

    /// Adds the words one by one, as jieba's `add_word` does.
    pub fn add_words(&mut self, list: &WordList) -> Result<()> {
        let mut alone = self.without_hmm();
        let mut buffers = Buffers::default();
        alone.lexicon.user_lists.begin(list);
        for (index, row) in list.rows().enumerate() {
            let suggested = || alone.frequency_to_join(list.spelling(index), &mut buffers);
            let frequency = row.frequency.unwrap_or_else(suggested);
            alone.lexicon.admit(frequency);
        }
        self.lexicon = alone.lexicon;
        self.lexicon.user_lists.merge()
    }

    /// The least frequency at which `word` scores better than its current cut: jieba's `suggest_freq`.
    pub fn frequency_to_join(&self, word: &str, buffers: &mut Buffers) -> f64 {
        let options = &SearchOptions::default();
        let request = Request::plain(word, options);
        let mut parts = Vec::new();
        interface::cut(self, &request, buffers, &mut |part: Segment| {
            parts.push(&word[part.bytes()])
        });
        let of_parts = self.lexicon.expected_frequency(parts.into_iter());
        (of_parts + 1.0).max(self.lexicon.frequency(word).unwrap_or(1.0))
    }

    /// Full mode, for the first run of `bytes`. Returns where that ended.
    pub fn all_words<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        bytes: Range<usize>,
        Buffers { hmm, route, .. }: &mut Buffers,
        each: &mut dyn FnMut(Segment<'g>),
    ) -> usize {
        let end = self.find_route(request, bytes, &mut hmm.run, route);
        let reader = self.reader(request, &hmm.run, route);
        match self.lexicon.jieba_rules {
            None => all_words(reader, each),
            Some(_) => all_words_like_jieba(reader, each),
        }
        end
    }

    /// The tag that `word` would have on a route.
    pub fn tag(&self, word: &str) -> Option<&str> {
        tag_of(&self.lexicon, &self.hmm, word)
    }

    /// Scans the first run of `bytes`, finds its best route, and returns where it ends.
    #[inline(never)]
    fn find_route(
        &self,
        request: &Request,
        bytes: Range<usize>,
        run: &mut Run,
        route: &mut Route,
    ) -> usize {
        let bytes = bytes.start..request.constraints.next_boundary(bytes);
        let may_stop = |next| !self.lexicon.other_lists().any(|list| list.uses(next));
        let end = match self.lexicon.jieba_rules {
            None => request.scan(&self.hmm.alphabet, bytes, run, may_stop),
            Some(rules) => rules.fill(run, request.text, bytes),
        };
        route.find(&self.lexicon, request, run);
        end
    }

    #[inline(always)]
    fn reader<'a, 'g>(
        &'g self,
        request: &'a Request<'a, 'g>,
        run: &'a Run,
        route: &'a Route,
    ) -> Reader<'a, 'g> {
        let Self { ref lexicon, ref hmm, uses_hmm } = *self;
        Reader { lexicon, hmm, uses_hmm, request, run, positions: route.positions() }
    }
}

impl Engine for DagEngine {
    type Buffers = Buffers;
    type Cuts<'g> = Box<Routes<'g>>;

    #[inline(never)]
    fn best<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        mut bytes: Range<usize>,
        Buffers { hmm, route, .. }: &mut Buffers,
        each: &mut impl FnMut(Segment<'g>),
    ) -> usize {
        if self.lexicon.jieba_rules.is_none() {
            let is_in_no_list = |start| !self.lexicon.has_list_word_at(request, start);
            bytes.start = self.hmm.cut_ascii(request, bytes.clone(), is_in_no_list, each);
            if bytes.is_empty() {
                return bytes.end;
            }
        }
        let end = self.find_route(request, bytes, &mut hmm.run, route);
        let reader = self.reader(request, &hmm.run, route);
        reader.emit(0..hmm.run.len(), &mut hmm.decoding, each);
        end
    }

    fn confidence<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        bytes: Range<usize>,
        Buffers { hmm, route, lattice }: &mut Buffers,
        each: &mut dyn FnMut(Segment<'g>, f64),
    ) -> Result<usize> {
        let end = self.find_route(request, bytes, &mut hmm.run, route);
        let reader = self.reader(request, &hmm.run, route);
        let lattice = &mut **lattice.get_or_insert_default();
        *lattice = std::mem::take(lattice).with_options(*request.options);
        for clause in route.clauses() {
            match clause.len() {
                1 => reader.emit(clause, &mut None, &mut |word| each(word, 1.0)),
                _ => clause_posteriors(reader, clause, lattice, &mut hmm.decoding, each)?,
            }
        }
        Ok(end)
    }

    fn alternatives<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        bytes: Range<usize>,
        Buffers { hmm, route, .. }: &mut Buffers,
        each: &mut dyn FnMut(Part<'g, Self::Cuts<'g>>),
    ) -> Result<usize> {
        let end = self.find_route(request, bytes, &mut hmm.run, route);
        let reader = self.reader(request, &hmm.run, route);
        for clause in route.clauses() {
            match route.positions()[clause.start].is_separator {
                true => reader.word(clause).into_iter().for_each(|word| each(Part::Fixed(word))),
                false => Routes::of_clause(reader, route, clause)
                    .into_iter()
                    .for_each(|part| each(Part::Open(Box::new(part)))),
            }
        }
        Ok(end)
    }

    fn can_decode(&self, _: &str, _: Option<&str>) -> bool {
        false
    }

    fn tag_of_kept(&self, word: &str) -> Option<&str> {
        self.tag(word)
    }
}
