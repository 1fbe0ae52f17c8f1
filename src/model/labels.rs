//! Labels, and their translation to indices.

use std::fmt::Debug;
use std::hash::Hash;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::dense::{Names, State, Symbol};
use crate::error::{Result, error};

/// A type that can name a state or a symbol: strings, characters, enums, tuples. `Debug` is for errors.
pub trait Label: Hash + Eq + Clone + Debug {}

impl<T: Hash + Eq + Clone + Debug> Label for T {}

/// A type that can be passed for a label of type `L`: the label, a reference to it, and for a
/// `String` also a `&str` or a `char`.
///
/// Only this crate can implement it.
pub trait Key<L> {
    #[doc(hidden)]
    fn index_in(&self, labels: &Labels<L>) -> Option<usize>;

    #[doc(hidden)]
    fn to_label(&self) -> L;
}

impl<L: Label> Key<L> for L {
    #[inline]
    fn index_in(&self, labels: &Labels<L>) -> Option<usize> {
        labels.0.get_index_of(self)
    }

    fn to_label(&self) -> L {
        self.clone()
    }
}

impl<L: Label> Key<L> for &L {
    #[inline]
    fn index_in(&self, labels: &Labels<L>) -> Option<usize> {
        labels.0.get_index_of(*self)
    }

    fn to_label(&self) -> L {
        (*self).clone()
    }
}

impl Key<String> for &str {
    #[inline]
    fn index_in(&self, labels: &Labels<String>) -> Option<usize> {
        labels.0.get_index_of(*self)
    }

    fn to_label(&self) -> String {
        (*self).to_owned()
    }
}

impl Key<String> for &&str {
    #[inline]
    fn index_in(&self, labels: &Labels<String>) -> Option<usize> {
        labels.0.get_index_of(**self)
    }

    fn to_label(&self) -> String {
        (**self).to_owned()
    }
}

impl Key<String> for char {
    #[inline]
    fn index_in(&self, labels: &Labels<String>) -> Option<usize> {
        labels.0.get_index_of(&*self.encode_utf8(&mut [0; 4]))
    }

    fn to_label(&self) -> String {
        self.to_string()
    }
}

/// Labels in order. Other crates cannot name this type, which seals [`Key`].
#[derive(Clone, Debug)]
pub struct Labels<L>(IndexSet<L, RandomState>);

impl<L> Default for Labels<L> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<L> Labels<L> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &L> + Clone {
        self.0.iter()
    }

    #[inline]
    pub(crate) fn of_state(&self, state: State) -> &L {
        &self.0[state.index()]
    }

    #[inline]
    pub(crate) fn of_symbol(&self, symbol: Symbol) -> &L {
        &self.0[symbol.index()]
    }

    /// Puts labels on values that are keyed by state.
    pub(crate) fn on_states<T>(&self, row: Vec<(State, T)>) -> Vec<(&L, T)> {
        row.into_iter().map(|(state, value)| (self.of_state(state), value)).collect()
    }
}

impl<L: Label> Labels<L> {
    /// The label's index, which is a new one if it was not there.
    pub(crate) fn intern(&mut self, label: L) -> usize {
        self.0.insert_full(label).0
    }

    /// [`Labels::intern`] that makes the label only if it is new.
    pub(crate) fn intern_key(&mut self, key: &impl Key<L>) -> usize {
        key.index_in(self).unwrap_or_else(|| self.intern(key.to_label()))
    }

    /// Adds a label that `table` must not list twice.
    pub(crate) fn add_new(&mut self, label: L, table: &str) -> Result<usize> {
        match self.0.insert_full(label) {
            (index, true) => Ok(index),
            (index, false) => {
                Err(error!(InvalidModel, "{table}: {:?} is listed twice", self.0[index]))
            }
        }
    }

    /// The state of that name. For any other, one that no model has.
    pub(crate) fn state_or_none(&self, key: &impl Key<L>) -> State {
        State::new(key.index_in(self).unwrap_or(usize::MAX))
    }

    pub(crate) fn state(&self, key: &impl Key<L>) -> Result<State> {
        let state = key.index_in(self).map(State::new);
        state.ok_or_else(|| error!(InvalidInput, "the model has no state {:?}", key.to_label()))
    }

    #[inline]
    pub(crate) fn symbol(&self, key: &impl Key<L>) -> Symbol {
        key.index_in(self).map_or(Symbol::UNKNOWN, Symbol::new)
    }

    pub(crate) fn to_owned_labels<Owned: Label>(&self) -> Labels<Owned>
    where
        L: Key<Owned>,
    {
        Labels(self.0.iter().map(<L as Key<Owned>>::to_label).collect())
    }

    /// The labels at `indices`, in that order.
    pub(crate) fn select(&self, indices: impl Iterator<Item = usize>) -> Self {
        Self(indices.map(|index| self.0[index].clone()).collect())
    }
}

impl<L: Label> FromIterator<L> for Labels<L> {
    fn from_iter<I: IntoIterator<Item = L>>(labels: I) -> Self {
        Self(labels.into_iter().collect())
    }
}

impl<L: PartialEq> PartialEq for Labels<L> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<S: Label, O: Label> Names for (&Labels<S>, &Labels<O>) {
    fn state(&self, state: State) -> String {
        format!("{:?}", self.0.of_state(state))
    }

    fn symbol(&self, symbol: Symbol) -> String {
        format!("{:?}", self.1.of_symbol(symbol))
    }
}
