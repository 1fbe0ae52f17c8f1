//! A network's scores as an input.

use super::sequence::{Resolver, Sequence};
use crate::dense::{self, State, path::Path};
use crate::error::{Result, error};
use crate::model::Label;
use crate::score::Scale;

/// The scores that a network gives one sequence: a row for each position, with a log score for each
/// state in the order of [`Model::states`](crate::Model::states). They need not be normalised.
///
/// It borrows the scores, and can be passed wherever a [`Sequence`] is asked for. That call checks it.
///
/// ```
/// use hmmkit::{Logits, Model};
///
/// let model = Model::from_tags(["O", "B-PER", "I-PER"])?;
/// let scores: [f32; 9] = [0.0, 1.0, 2.0, 9.0, 0.0, 0.0, 0.0, 0.0, 1.0];
/// let logits = Logits::new(&scores, 3).with_mask(&[true, false, true]);
/// assert_eq!(model.decoder().decode(logits)?.states(), ["B-PER", "I-PER"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Logits<'a, T = f32> {
    scores: &'a [T],
    columns: usize,
    mask: Option<&'a [bool]>,
}

impl<'a, T: Into<f64> + Copy> Logits<'a, T> {
    /// Takes the rows one after another, each of `columns` scores. For a padded sequence, slice the
    /// padding off or give a mask.
    pub fn new(scores: &'a [T], columns: usize) -> Self {
        Self { scores, columns, mask: None }
    }

    /// Passes over each row whose entry in `mask` is false, such as those of padding, special tokens and
    /// the later pieces of a word. Their scores are not read. Paths and posteriors then have a position
    /// for each row that is kept.
    pub fn with_mask(self, mask: &'a [bool]) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// How many rows there are, if the shapes are right for a model of so many `states`.
    fn check_shape(&self, states: usize) -> Result<usize> {
        let (len, columns) = (self.scores.len(), self.columns);
        let problem = match self.mask {
            _ if columns != states => {
                format!("the rows have {columns} scores, but the model has {states} states")
            }
            _ if !len.is_multiple_of(columns) => {
                format!("{len} scores are not whole rows of {columns}")
            }
            Some(mask) if mask.len() != len / columns => format!(
                "the mask has {} entries, but the scores have the shape ({}, {columns})",
                mask.len(),
                len / columns
            ),
            _ => return Ok(len / columns),
        };
        Err(error!(InvalidInput, "{problem}"))
    }

    /// The rows that the mask keeps, each with its index. The shapes must have been checked.
    pub(super) fn kept_rows(self) -> impl Iterator<Item = (usize, &'a [T])> {
        let rows = self.scores.chunks_exact(self.columns).enumerate();
        rows.filter(move |&(index, _)| self.mask.is_none_or(|mask| mask[index]))
    }
}

impl<S: Label, O: Label, T: Into<f64> + Copy> Sequence<S, O> for Logits<'_, T> {
    fn resolve(self, resolver: &mut Resolver<'_, S, O>) -> Result<()> {
        self.check_shape(resolver.state_count())?;
        for (index, row) in self.kept_rows() {
            // The decoder checks scores too, but it could not say which row was at fault under a mask.
            let objection = |&score: &T| Some((score.into(), Scale::Log.objection(score.into())?));
            if let Some((score, objection)) = row.iter().find_map(objection) {
                let error =
                    error!(InvalidInput, "position {index}: the score {score:?} is {objection}");
                return Err(error.at_position(index));
            }
            resolver.push_row(row);
        }
        Ok(())
    }

    fn try_decode(&self, decoder: &mut dense::Decoder, path: &mut Path<State>) -> Option<()> {
        let len = self.check_shape(decoder.state_count()).ok()?;
        decoder.try_decode_rows(self.kept_rows().map(|(_, row)| row), len, path)
    }
}
