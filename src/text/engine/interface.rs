//! The interface of an engine, and the loop that takes one through a text.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::OnceLock;

use crate::SearchOptions;
use crate::error::Result;
use crate::text::fold::simplified;
use crate::text::scan::{Alphabet, Constraints, Run, Segment};
use crate::text::words::UserLists;

/// A folded text, with its constraints and options.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a, 'g> {
    /// The text to scan. Words are looked up in its [`spelling`](Self::spelling).
    pub text: &'a str,
    /// The cache for that spelling. `None` if `text` has no traditional characters to fold.
    pub simplified: Option<&'a OnceLock<String>>,
    pub constraints: &'a Constraints<'g>,
    /// The user's lists, if they delete any word.
    pub deletions: Option<&'a UserLists>,
    pub options: &'a SearchOptions,
}

impl<'a> Request<'a, '_> {
    /// A request for a text that is folded and simplified already, and has no marks.
    pub fn plain(text: &'a str, options: &'a SearchOptions) -> Self {
        Self { text, simplified: None, constraints: Constraints::NONE, deletions: None, options }
    }

    /// The text with traditional characters simplified, at the same offsets. The scanner folds those in
    /// its units, which is all that most cuts look at, so this copy is made only when it is asked for.
    #[inline]
    pub fn spelling(&self) -> &'a str {
        self.simplified.map_or(self.text, |cell| cell.get_or_init(|| simplified(self.text)))
    }

    /// Scans the first run of `bytes`, and returns where it ends. See [`Run::fill`].
    #[inline(always)]
    pub fn scan(
        &self,
        alphabet: &Alphabet,
        bytes: Range<usize>,
        run: &mut Run,
        may_stop: impl Fn(char) -> bool,
    ) -> usize {
        let end = run.fill(alphabet, self.text, bytes, self.constraints, may_stop);
        if self.simplified.is_some() {
            run.simplify();
        }
        end
    }

    /// Whether no constraint and no deleted word affects `bytes`.
    #[inline]
    pub fn is_plain(&self, bytes: Range<usize>) -> bool {
        self.deletions.is_none() && self.constraints.is_free(bytes)
    }

    /// Whether the user deleted this word, and has not marked it to be kept here.
    pub fn is_deleted(&self, bytes: Range<usize>) -> bool {
        self.deletions.is_some_and(|lists| lists.is_deleted(&self.spelling()[bytes.clone()]))
            && self.constraints.span_over(bytes.start).is_none()
    }
}

/// A part of a text that is cut independently of the others.
pub(crate) enum Part<'g, C> {
    Fixed(Segment<'g>),
    /// Its cuts, best first.
    Open(C),
}

/// Each method handles the first run of `bytes`, and returns the byte at which that run ends.
pub(crate) trait Engine {
    type Buffers;
    type Cuts<'g>
    where
        Self: 'g;

    /// The best cut.
    fn best<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        bytes: Range<usize>,
        buffers: &mut Self::Buffers,
        each: &mut impl FnMut(Segment<'g>),
    ) -> usize;

    /// The best cut, with the posterior probability of each word.
    fn confidence<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        bytes: Range<usize>,
        buffers: &mut Self::Buffers,
        each: &mut dyn FnMut(Segment<'g>, f64),
    ) -> Result<usize>;

    /// Every cut, part by part.
    fn alternatives<'g>(
        &'g self,
        request: &Request<'_, 'g>,
        bytes: Range<usize>,
        buffers: &mut Self::Buffers,
        each: &mut dyn FnMut(Part<'g, Self::Cuts<'g>>),
    ) -> Result<usize>;

    /// Whether a kept word can stay inside a run, as a constraint on the decoder.
    fn can_decode(&self, word: &str, tag: Option<&str>) -> bool;

    /// The tag of a kept word that is not decoded, and to which the caller gave no tag.
    fn tag_of_kept(&self, word: &str) -> Option<&str>;
}

/// Takes an engine through a text. `kept` is called with each span that is kept whole, and `ask` with
/// the text between those, one run at a time. Both write to `output`.
#[inline(always)]
pub(super) fn for_each_run<'g, O: ?Sized, E>(
    engine: &'g impl Engine,
    request: &Request<'_, 'g>,
    output: &mut O,
    kept: impl Fn(&mut O, Segment<'g>),
    mut ask: impl FnMut(&mut O, Range<usize>) -> Result<usize, E>,
) -> Result<(), E> {
    let text = request.text;
    let can_decode = |span: &Segment| engine.can_decode(&text[span.bytes()], span.tag);
    // A span that the engine can decode stays in its run, where it gives its neighbours their context.
    let mut spans = (!request.constraints.is_empty())
        .then(|| request.constraints.spans().filter(|span| !can_decode(span)));
    let mut start = 0;
    loop {
        let span = spans.as_mut().and_then(Iterator::next).copied();
        let end = span.map_or(text.len(), |span| span.start);
        while start < end {
            start = ask(output, start..end)?;
        }
        let Some(span) = span else { break };
        let tag = span.tag.or_else(|| engine.tag_of_kept(&request.spelling()[span.bytes()]));
        kept(output, Segment { tag, ..span });
        start = span.end;
    }
    Ok(())
}

#[inline]
pub(super) fn cut<'g, E: Engine, F: FnMut(Segment<'g>)>(
    engine: &'g E,
    request: &Request<'_, 'g>,
    buffers: &mut E::Buffers,
    each: &mut F,
) {
    let best = |each: &mut F, bytes| Ok(engine.best(request, bytes, buffers, each));
    let Ok(()) =
        for_each_run::<_, Infallible>(engine, request, each, |each, word| each(word), best);
}

pub(super) fn cut_with_confidence<'g, E: Engine>(
    engine: &'g E,
    request: &Request<'_, 'g>,
    buffers: &mut E::Buffers,
    each: &mut dyn FnMut(Segment<'g>, f64),
) -> Result<()> {
    for_each_run(
        engine,
        request,
        each,
        |each, word| each(word, 1.0),
        |each, bytes| engine.confidence(request, bytes, buffers, each),
    )
}

/// Divides a text into independent parts for n-best. `wrap` converts each engine's cuts to one type.
pub(super) fn parts<'g, E: Engine, C>(
    engine: &'g E,
    request: &Request<'_, 'g>,
    buffers: &mut E::Buffers,
    wrap: fn(E::Cuts<'g>) -> C,
) -> Result<Vec<Part<'g, C>>> {
    let mut parts = Vec::new();
    let ask = |parts: &mut Vec<_>, bytes| {
        engine.alternatives(request, bytes, buffers, &mut |part| match part {
            Part::Fixed(word) => parts.push(Part::Fixed(word)),
            Part::Open(cuts) => parts.push(Part::Open(wrap(cuts))),
        })
    };
    for_each_run(engine, request, &mut parts, |parts, word| parts.push(Part::Fixed(word)), ask)?;
    Ok(parts)
}
