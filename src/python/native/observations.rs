//! A model's input: one sequence with the options of its search, or a batch of a network's scores.

use hmmkit::{Decoder, Entity, Floor, Input, Logits, Path, SearchOptions, UnknownSymbols};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict, PyList};

use crate::errors::{Count, choice};
use crate::label::Label;

/// An array comes as its bytes, so that this module need not link to numpy.
pub enum Observations {
    /// From the bytes of an array of `int64`.
    Integers(Vec<i64>),
    /// From a list of symbols and of scores, or from the bytes and the width of a matrix of `float64`.
    Any(Input<Label, Label>),
}

impl Observations {
    pub fn len(&self) -> usize {
        match self {
            Self::Integers(symbols) => symbols.len(),
            Self::Any(input) => input.len(),
        }
    }

    pub fn into_input(self) -> Input<Label, Label> {
        match self {
            Self::Integers(symbols) => Input::from_symbols(symbols.into_iter().map(Label::Integer)),
            Self::Any(input) => input,
        }
    }
}

impl<'py> FromPyObject<'_, 'py> for Observations {
    type Error = PyErr;

    fn extract(observations: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(array) = observations.cast::<PyBytes>() {
            return Ok(Self::Integers(
                array.as_bytes().as_chunks().0.iter().copied().map(i64::from_ne_bytes).collect(),
            ));
        }
        let mut input = Input::new();
        let Ok(list) = observations.cast::<PyList>() else {
            let (matrix, width): (Bound<PyBytes>, std::num::NonZeroUsize) =
                observations.extract()?;
            for row in matrix.as_bytes().as_chunks().0.chunks(width.get()) {
                input.push_row(&Vec::from_iter(row.iter().copied().map(f64::from_ne_bytes)));
            }
            return Ok(Self::Any(input));
        };
        for item in list.iter() {
            if let Ok(scores) = item.cast::<PyDict>() {
                input.push_candidates(scores.items().extract::<Vec<(Label, f64)>>()?);
            } else if item.is_instance_of::<PyList>() {
                input.push_row(&item.extract::<Vec<f64>>()?);
            } else {
                input.push(item.extract::<Label>()?);
            }
        }
        Ok(Self::Any(input))
    }
}

/// Observations, and the options of their search.
pub struct Query {
    pub observations: Observations,
    pub options: SearchOptions,
}

impl<'py> FromPyObject<'_, 'py> for Query {
    type Error = PyErr;

    fn extract(query: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        type Constraints = Vec<(Count, Vec<Label>)>;
        let (mut observations, constraints, top_k, beam, floor, unknown): (
            Observations,
            Constraints,
            Option<Count>,
            Option<f64>,
            String,
            String,
        ) = query.extract()?;
        if !constraints.is_empty() {
            let mut input = observations.into_input();
            for (Count(position), states) in constraints {
                input.constrain(position, states);
            }
            observations = Observations::Any(input);
        }
        let floors = [("count", Floor::Count), ("absorb", Floor::Absorb)];
        let policies = [("floor", UnknownSymbols::Floor), ("reject", UnknownSymbols::Reject)];
        let mut options = SearchOptions::new()
            .floor(choice("floor", &floor, &floors)?)
            .unknown_symbols(choice("unknown_symbols", &unknown, &policies)?);
        if let Some(Count(top_k)) = top_k {
            options = options.top_k(top_k);
        }
        if let Some(beam) = beam {
            options = options.beam(beam);
        }
        Ok(Self { observations, options })
    }
}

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
