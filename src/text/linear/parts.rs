//! Classes that share weights. A bundle of features such as `Case=Gen|Number=Plur` has no weights of
//! its own, and scores as the sum of its parts, so a rare bundle learns from the frequent ones.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::features::Class;

/// For each class, the indices of its parts. Weights are then keyed by part instead of by class.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::text) struct Parts(Vec<Vec<Class>>);

impl Parts {
    /// Takes the names of each class's parts. Returns `None` if no class has several, since nothing
    /// is gained then, or if there are too many to number.
    pub fn named<'a>(
        classes: impl Iterator<Item = impl IntoIterator<Item = &'a str>>,
    ) -> Option<Self> {
        let mut names = IndexSet::<&str, RandomState>::default();
        let mut index = |name| Class::try_from(names.insert_full(name).0).ok();
        let parts = classes.map(|parts| parts.into_iter().map(&mut index).collect());
        let parts: Vec<Vec<Class>> = parts.collect::<Option<_>>()?;
        parts.iter().any(|parts| parts.len() > 1).then_some(Self(parts))
    }

    pub fn classes(&self) -> usize {
        self.0.len()
    }

    /// The number of distinct parts.
    pub fn count(&self) -> usize {
        self.0.iter().flatten().max().map_or(0, |&last| usize::from(last) + 1)
    }

    #[inline(always)]
    pub(super) fn of(&self, class: Class) -> impl Iterator<Item = usize> {
        self.0[usize::from(class)].iter().map(|&part| part.into())
    }
}
