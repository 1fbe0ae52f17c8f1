//! Paths in order of score, by label.

use crate::dense;
use crate::dense::shared::Path;
use crate::model::Labels;

/// Every path of an input, distinct and best first. Made by
/// [`Decoder::n_best`](crate::Decoder::n_best).
///
/// ```
/// use hmmkit::{Model, Registry};
///
/// let model = Registry::new().load::<Model<String, String>>("weather")?;
/// let paths: Vec<_> = model.decoder().n_best(["walk", "shop", "clean"])?.take(2).collect();
/// assert_eq!(paths[1].states(), ["Sunny", "Sunny", "Rainy"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NBest<'m, S> {
    pub(super) labels: &'m Labels<S>,
    pub(super) paths: dense::NBest<'m>,
}

impl<'m, S> Iterator for NBest<'m, S> {
    type Item = Path<&'m S>;

    fn next(&mut self) -> Option<Self::Item> {
        self.paths.next_as(|state| self.labels.of_state(state))
    }
}

impl<S> std::iter::FusedIterator for NBest<'_, S> {}
