//! A decoder's buffers, which may outlive it.

use std::ops::{Deref, DerefMut};
use std::panic::UnwindSafe;

/// Buffers that are a decoder's own, or borrowed from an [`Owned`](crate::Owned).
#[derive(Debug)]
pub(crate) enum Scratch<'a, T> {
    Own(T),
    Borrowed(&'a mut T),
}

impl<T: Default> Default for Scratch<'_, T> {
    #[inline]
    fn default() -> Self {
        Self::Own(T::default())
    }
}

/// No answer depends on what the buffers hold, so a copy starts with empty ones.
impl<T: Default> Clone for Scratch<'_, T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> UnwindSafe for Scratch<'_, T> {}

impl<T> Deref for Scratch<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Own(buffers) => buffers,
            Self::Borrowed(buffers) => buffers,
        }
    }
}

impl<T> DerefMut for Scratch<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        match self {
            Self::Own(buffers) => buffers,
            Self::Borrowed(buffers) => buffers,
        }
    }
}
