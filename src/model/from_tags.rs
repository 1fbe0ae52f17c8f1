//! A model for decoding a network's scores, made from the names of its tags.

use super::labelled::Model;
use super::span_tags::TagScheme;
use crate::dense::tables::given::ENTRY_BYTES;
use crate::error::{Result, error};
use crate::limits::MAX_ENTRIES;
use crate::score::Scale;

impl Model {
    /// A model whose states are `tags`, for decoding [`Logits`](crate::Logits). If their names mark spans
    /// in BIO, BIOES, BILOU or BMES, it allows only the legal sequences, and otherwise any sequence.
    /// Every legal step has the score 0.
    ///
    /// ```
    /// let model = hmmkit::Model::from_tags(["O", "B-PER", "I-PER"])?;
    /// assert_eq!(model.transition("B-PER", "I-PER").prob(), 1.0);
    /// assert_eq!(model.transition("O", "I-PER").prob(), 0.0);
    /// # Ok::<(), hmmkit::Error>(())
    /// ```
    pub fn from_tags(tags: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let tags = Vec::from_iter(tags);
        Self::from_tags_in(TagScheme::of_names(tags.iter().map(AsRef::as_ref)), tags)
    }

    /// [`from_tags`](Self::from_tags) in the scheme that you name: IOB1, which the names cannot tell from
    /// BIO, or [`TagScheme::Free`] to allow every sequence, as a plain CRF layer does.
    ///
    /// A tag that no legal sequence could hold is an error, such as `I-PER` without `B-PER` in BIO.
    pub fn from_tags_in(
        scheme: TagScheme,
        tags: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let tags = Vec::from_iter(tags.into_iter().map(|tag| tag.as_ref().to_owned()));
        let (count, limit) = (tags.len(), MAX_ENTRIES.isqrt());
        if count > limit {
            return Err(error!(LimitExceeded, "{count} tags are too many: the limit is {limit}"));
        }
        crate::memory::check(ENTRY_BYTES * count.pow(2) as u64)?;
        let legal = |is_legal: &dyn Fn(Option<&str>) -> bool| {
            let legal = tags.iter().filter(|tag| is_legal(Some(tag)));
            Vec::from_iter(legal.map(|tag| (tag.clone(), 0.0)))
        };
        let mut builder = Self::builder()
            .scale(Scale::Log)
            .states(tags.iter().cloned())
            .start(legal(&|to| scheme.allows(None, to)))
            .end(legal(&|from| scheme.allows(from, None)));
        for tag in &tags {
            let others = tags.iter().filter(|&other| other != tag).map(|other| Some(&**other));
            let neighbours = others.chain([None]);
            if !neighbours.clone().any(|from| scheme.allows(from, Some(tag)))
                || !neighbours.clone().any(|to| scheme.allows(Some(tag), to))
            {
                return Err(error!(
                    InvalidModel,
                    "no sequence that is legal in the scheme {scheme:?} has the tag {tag:?}: add the \
                     tags that begin and end its span, or name another scheme, such as Iob1 or Free"
                ));
            }
            builder = builder.transition(tag.clone(), legal(&|to| scheme.allows(Some(tag), to)));
        }
        builder.build()
    }

    /// This model of tags with a CRF layer's learned log scores added to its own. What it does not allow
    /// stays impossible. `start` and `end` have a score for each state, and `transition` has a row for
    /// each state that a step comes from, one row after another, as pytorch-crf's `transitions` does.
    pub fn with_crf_scores<T: Into<f64> + Copy>(
        &self,
        start: &[T],
        transition: &[T],
        end: &[T],
    ) -> Result<Self> {
        let count = self.states().len();
        if self.symbols().len() > 0 {
            return Err(error!(WrongKind, "the wrong kind of model: it has emissions of its own"));
        }
        for (name, scores, len) in [
            ("start", start, count),
            ("transition", transition, count * count),
            ("end", end, count),
        ] {
            if scores.len() != len {
                let given = scores.len();
                return Err(error!(
                    InvalidInput,
                    "{name}: {given} scores, but {count} tags need {len}"
                ));
            }
            for (at, score) in scores.iter().map(|&score| score.into()).enumerate() {
                if let Some(objection) = Scale::Log.objection(score) {
                    return Err(error!(
                        InvalidInput,
                        "{name}: score {at}, {score:?}, is {objection}"
                    ));
                }
            }
        }
        let added = |scores: &[T], own: &dyn Fn(&String) -> f64| {
            let sums =
                self.states().zip(scores).map(|(tag, &score)| (tag, own(tag) + score.into()));
            let possible = sums.filter(|(_, sum)| *sum > f64::NEG_INFINITY);
            Vec::from_iter(possible.map(|(tag, sum)| (tag.clone(), sum)))
        };
        let mut builder = Self::builder()
            .scale(Scale::Log)
            .states(self.states().cloned())
            .start(added(start, &|tag| self.start(tag).log_prob()))
            .end(added(end, &|tag| self.end(tag).log_prob()));
        for (from, row) in self.states().zip(transition.chunks(count)) {
            let row = added(row, &|to| self.transition(from, to).log_prob());
            builder = builder.transition(from.clone(), row);
        }
        Ok(Self { about: self.about.clone(), ..builder.build()? })
    }
}
