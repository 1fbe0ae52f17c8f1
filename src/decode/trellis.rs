//! The textbook's tables by label.

use crate::dense::exact::trellis::Cell;
use crate::dense::path::Path;
use crate::dense::{self, Hmm};
use crate::model::{Key, Label, Labels};
use crate::score::Score;

/// Alpha, beta, delta, psi and gamma for every live state of one input. Made by
/// [`Decoder::trellis`](crate::Decoder::trellis).
///
/// It is meant for inspection: [`Posteriors`](crate::Posteriors) is smaller and much faster.
///
/// ```
/// use hmmkit::{Model, Registry};
///
/// let model = Registry::new().load::<Model<String, String>>("boxes")?;
/// let trellis = model.decoder().trellis(["Red", "White", "Red"])?;
/// let cell = trellis.cell(1, "1").expect("box 1 is live");
/// assert!((cell.alpha.prob() - 0.077).abs() < 1e-12);
/// assert!((cell.beta.prob() - 0.54).abs() < 1e-12);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trellis<'m, S> {
    pub(super) labels: &'m Labels<S>,
    pub(super) hmm: &'m Hmm,
    pub(super) tables: dense::Trellis<'m>,
}

impl<'m, S: Label> Trellis<'m, S> {
    /// How many positions there are.
    pub fn len(&self) -> usize {
        self.tables.len()
    }

    /// Whether the input was empty.
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// The cell of `state`, if it is live at `position`.
    pub fn cell(&self, position: usize, state: impl Key<S>) -> Option<Cell<&'m S>> {
        let cell = self.tables.cell(position, self.labels.state_or_none(&state))?;
        Some(cell.map(|state| self.labels.of_state(state)))
    }

    /// The cells of the states that are live at `position`, in state order.
    pub fn column(&self, position: usize) -> impl Iterator<Item = Cell<&'m S>> {
        self.tables.column(position).map(|cell| cell.map(|state| self.labels.of_state(state)))
    }

    /// The scale factor at `position`: the sum of its alphas over the sum of those before.
    pub fn scale_factor(&self, position: usize) -> Option<Score> {
        self.tables.scale_factor(position)
    }

    /// The likelihood, from the last column of alphas.
    pub fn forward_likelihood(&self) -> Score {
        self.tables.forward_likelihood()
    }

    /// The likelihood, from the first column of betas.
    pub fn backward_likelihood(&self) -> Score {
        self.tables.backward_likelihood()
    }

    /// The path that [`Decoder::decode`](crate::Decoder::decode) gives, read back through `psi`.
    pub fn best_path(&self) -> Path<&'m S> {
        self.tables.best_path().map(|state| self.labels.of_state(state))
    }
}
