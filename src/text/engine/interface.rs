//! What is asked of an engine, and the one loop that takes it through a text.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::OnceLock;

use crate::error::Result;
use crate::search::options::SearchOptions;
use crate::text::fold::simplified;
use crate::text::scan::{Alphabet, Constraints, Run, Segment};
use crate::text::words::UserLists;

/// A text, and all that bears on how it is cut.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a, 'g> {
    /// For scanning. Words are looked up in its [`spelling`](Self::spelling).
    pub text: &'a str,
    /// Room for that spelling, if `text` may have traditional characters that the model folds.
    pub simplified: Option<&'a OnceLock<String>>,
    pub constraints: &'a Constraints<'g>,
    /// The user's lists, if they take any word away.
    pub removals: Option<&'a UserLists>,
    pub options: &'a SearchOptions,
}

impl<'a> Request<'a, '_> {
    /// A request for a text that is folded and simplified already, and has no marks.
    pub fn plain(text: &'a str, options: &'a SearchOptions) -> Self {
        Self { text, simplified: None, constraints: Constraints::NONE, removals: None, options }
    }

    /// The text with traditional characters simplified, at the same offsets. The scanner folds those in
    /// its units, which is all that most cuts look at, so this copy is made only when it is asked for.
    #[inline]
    pub fn spelling(&self) -> &'a str {
        self.simplified.map_or(self.text, |cell| cell.get_or_init(|| simplified(self.text)))
    }

    /// Scans the first run of `bytes`, and says where it ends. See [`Run::fill`].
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

    /// Whether the model alone decides the words of `bytes` and their tags.
    #[inline]
    pub fn is_plain(&self, bytes: Range<usize>) -> bool {
        self.removals.is_none() && self.constraints.leave_free(bytes)
    }

    /// Whether the user took this word away, and has not marked it to be kept here.
    pub fn is_taken_away(&self, bytes: Range<usize>) -> bool {
        self.removals.is_some_and(|lists| lists.take_away(&self.spelling()[bytes.clone()]))
            && self.constraints.span_over(bytes.start).is_none()
    }
}

/// A part of a text, whose cut does not depend on that of any other.
pub(crate) enum Part<'g, C> {
    Fixed(Segment<'g>),
    /// Its cuts, best first.
    Open(C),
}

/// Each question takes the first run of `bytes`, answers for it, and says where it ended.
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

    /// The tag of a kept word that cannot, and that was given none.
    fn tag_of_kept(&self, word: &str) -> Option<&str>;
}

/// Takes an engine through a text. `kept` gets each word that is settled beforehand, and `ask` the
/// rest, one run at a time. Both write to `output`.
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

/// `wrap` gives the cuts of every engine one type.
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
