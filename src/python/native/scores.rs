//! A network's scores for a batch of sequences.

use hmmkit::{Decoder, Entity, Logits, Path};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::label::Label;

/// The bytes of an array of `float32` or `float64` with the shape (batch, time, tags), and those of its
/// mask of (batch, time).
pub struct Scores {
    bytes: PyBackedBytes,
    is_double: bool,
    batch: usize,
    time: usize,
    tags: usize,
    mask: Vec<bool>,
}

impl<'py> FromPyObject<'_, 'py> for Scores {
    type Error = PyErr;

    fn extract(scores: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (bytes, item_size, (batch, time, tags), mask): (
            PyBackedBytes,
            usize,
            _,
            PyBackedBytes,
        ) = scores.extract()?;
        if mask.len() != batch * time || bytes.len() != mask.len() * tags * item_size {
            return Err(PyValueError::new_err("the scores do not have their shape"));
        }
        let mask = mask.iter().map(|&is_kept| is_kept != 0).collect();
        Ok(Self { bytes, is_double: item_size == 8, batch, time, tags, mask })
    }
}

impl Scores {
    pub fn len(&self) -> usize {
        self.mask.len() * self.tags
    }

    pub fn paths<'m>(
        &self,
        mut decoder: Decoder<'m, Label, Label>,
    ) -> hmmkit::Result<Vec<Path<&'m Label>>> {
        match self.is_double {
            true => self.answer_each(f64::from_ne_bytes, |logits| decoder.decode(logits)),
            false => self.answer_each(f32::from_ne_bytes, |logits| decoder.decode(logits)),
        }
    }

    pub fn entities<'m>(
        &self,
        mut decoder: Decoder<'m, Label, Label>,
    ) -> hmmkit::Result<Vec<Vec<Entity<'m>>>> {
        match self.is_double {
            true => self.answer_each(f64::from_ne_bytes, |logits| decoder.entities(logits)),
            false => self.answer_each(f32::from_ne_bytes, |logits| decoder.entities(logits)),
        }
    }

    fn answer_each<const SIZE: usize, T: Into<f64> + Copy, A>(
        &self,
        from_bytes: impl Fn([u8; SIZE]) -> T,
        mut answer: impl FnMut(Logits<T>) -> hmmkit::Result<A>,
    ) -> hmmkit::Result<Vec<A>> {
        let (all, len) = (self.bytes.as_chunks().0, self.time * self.tags);
        let mut scores = Vec::new();
        let of_sequence = |index: usize| {
            scores.clear();
            scores.extend(all[index * len..][..len].iter().map(|&bytes| from_bytes(bytes)));
            let mask = &self.mask[index * self.time..][..self.time];
            answer(Logits::new(&scores, self.tags).with_mask(mask))
                .map_err(|error| error.in_sequence(index))
        };
        (0..self.batch).map(of_sequence).collect()
    }
}
